package keys

// Where a time is wanted, a reference may be more than a column's name: date+time or year+month+day joins columns, and
// date:dmy or date:mdy says whether the day or the month comes first. A column that is really so named wins.

import (
	"bytes"
	"slices"
	"strings"

	"github.com/circa/circa/format/times"
)

// cutOrder takes the order of day and month, if any, from the end of a reference.
func cutOrder(ref string) (string, times.Order) {
	for _, order := range []times.Order{times.DayFirst, times.MonthFirst} {
		if column, found := strings.CutSuffix(ref, ":"+string(order)); found && column != "" {
			return column, order
		}
	}
	return ref, ""
}

// timeParts returns the columns that a reference joins.
func timeParts(ref string) []string {
	ref, _ = cutOrder(ref)
	if parts := strings.Split(ref, "+"); !slices.Contains(parts, "") {
		return parts
	}
	return []string{ref}
}

// isTimeRef reports whether a reference is written as a time's parts or bucket.
func isTimeRef(ref string) bool {
	_, unit := ParseBy(ref)
	return unit != "" || timeParts(ref)[0] != ref
}

// timeOperand finds a column that may hold times.
func (c *columnFinder) timeOperand(ref string) *operand {
	o, parts := c.operand(ref, -1), timeParts(ref)
	if o.isTime = parts[0] != ref && !c.isOwn(ref); !o.isTime {
		o.at = c.column(ref)
		return o
	}
	column, order := cutOrder(ref)
	if len(parts) > 1 && c.isOwn(column) {
		parts = []string{column}
	}
	o.at, o.order = c.column(parts[0]), order
	for _, part := range parts[1:] {
		o.more = append(o.more, c.column(part))
	}
	return o
}

// joinTime puts an operand's further columns after its first cell. If any has no value, neither has the time.
func (l *layout) joinTime(s *scratch, o *operand, first []byte, cells [][]byte) []byte {
	if isMissing(first) {
		return nil
	}
	s.joined = append(s.joined[:0], asWhole(first)...)
	for _, column := range o.more {
		cell := l.cell(cells, column)
		if isMissing(cell) {
			return nil
		}
		s.joined = appendTimePart(s.joined, asWhole(cell))
	}
	return s.joined
}

// asWhole takes off padding, and undoes the 2013.0 that pandas writes in a column with gaps.
func asWhole(cell []byte) []byte { return bytes.TrimSuffix(bytes.TrimSpace(cell), []byte(".0")) }

// appendTimePart puts a number of one or two digits in the next place of 2026-03-01 14:05:00, and anything else after a space.
func appendTimePart(joined, part []byte) []byte {
	const marks = "....-..-.. ..:..:"
	at := len(joined)
	if len(part) > 2 || at == 0 || at >= len(marks) || marks[at] == '.' || joined[at-1]-'0' > 9 || digitsEnd(part, 0) < len(part) {
		return append(append(joined, ' '), part...)
	}
	if joined = append(joined, marks[at]); len(part) == 1 {
		joined = append(joined, '0')
	}
	return append(joined, part...)
}
