package keys

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/circa/circa/format/table"
	"github.com/circa/circa/format/times"
	"github.com/circa/circa/internal/escape"
)

// filter is a condition that is ready for the rows of one input.
type filter struct {
	condition
	*operand
	// bytes is the value.
	bytes []byte
	// from and until are the ends of the period.
	from, until times.Time
	// isLiteral is set for a pattern with no special characters, and isNull for a value that an empty cell equals.
	isLiteral, isNull bool
	// folds and notesKind are the condition's ignoresCase and needsWords.
	folds, notesKind bool
	// trims says that spaces around a cell are padding, as they are unless the value has some too.
	trims bool
}

func newFilter(c condition, o *operand, zone *time.Location, isLog bool) filter {
	f := filter{condition: c, operand: o, bytes: []byte(c.value), isLiteral: regexp.QuoteMeta(c.value) == c.value}
	f.trims = strings.Trim(c.value, " ") == c.value
	// A null has become an empty cell by now, but people write what they see in the file.
	f.isNull = c.meansNoValue() || !c.orders() && c.value == "-" && isLog
	f.folds, f.notesKind = c.ignoresCase(), c.needsWords()
	if c.as == asTime {
		f.from, f.until = c.period.In(zone)
	}
	return f
}

// compare returns how a cell compares with the value.
func (f *filter) compare(l *layout, s *scratch, cell []byte) (outcomes, error) {
	switch f.as {
	case asNumber:
		x, text, err := f.operand.number(l, s, cell)
		switch {
		case err != nil:
			return 0, err
		case x < f.condition.number.value:
			return less, nil
		case x > f.condition.number.value:
			return greater, nil
		case isCode(text) && bytes.ContainsAny(text, "eE"):
			// 08 is a padded 8, but no program writes 100 as 0001E2.
			return 0, fmt.Errorf("%s %w", escape.Quote(string(text)), table.ErrNotNumber)
		}
		return outcomeOf(f.breakTie(s, cell, text)), nil
	case asTime:
		t, err := f.time(s, cell)
		switch {
		case t.Before(f.from):
			return less, err
		case t.Before(f.until):
			return equal, err
		}
		return greater, err
	case asPattern:
		if cell = f.text(s, cell); f.isLiteral && bytes.Contains(cell, f.bytes) || !f.isLiteral && f.pattern.Match(cell) {
			return equal, nil
		}
		return less, nil
	default:
		if cell = f.text(s, cell); f.trims {
			cell = bytes.Trim(cell, " ")
		}
		if f.notesKind {
			f.noteKind(s, cell)
		}
		if len(cell) == 0 && f.isNull || f.folds && bytes.EqualFold(cell, f.bytes) {
			return equal, nil
		} else if len(cell) == 0 && f.orders() {
			return 0, errNoValue
		}
		return outcomeOf(bytes.Compare(cell, f.bytes)), nil
	}
}

// breakTie orders a cell and the value, which round to one float64. text is as operand.number gives it.
func (f *filter) breakTie(s *scratch, cell, text []byte) int {
	value := f.condition.number
	if !value.rounded && !isRounded(text, value.value) {
		return 0
	}
	if text == nil {
		text = f.text(s, cell)
	}
	return compareClose(text, f.bytes, value.value)
}

// passes reports whether a row meets every condition, and counts it if not. Their order does not matter: a row that
// fails one is left out whatever its other cells hold, and only a row whose fate hangs on a cell that cannot be compared is bad.
func (l *layout) passes(b *Batch, cells [][]byte) (bool, error) {
	var (
		bad     error
		noValue bool
	)
	l.prepare(b)
	for i := range l.filters {
		f := &l.filters[i]
		cell := l.cell(cells, f.at)
		if f.more != nil {
			cell = l.joinTime(&b.scratch, f.operand, cell, cells)
		}
		switch outcome, err := f.compare(l, &b.scratch, cell); {
		case err == nil && outcome&f.accepts == 0:
			b.Filtered++
			return false, nil
		case err == nil:
		case errors.Is(err, errNoValue):
			noValue = true
		case bad == nil:
			bad = f.explain(err)
		}
	}
	if noValue {
		b.Filtered, b.noValue = b.Filtered+1, b.noValue+1
		return false, nil
	}
	return bad == nil, bad
}

// pathFails reports whether the path alone fails a condition, and so all the rows do.
func (l *layout) pathFails(b *Batch) bool {
	l.prepare(b)
	return slices.ContainsFunc(l.filters, func(f filter) bool {
		if f.at < l.pathAt || f.more != nil {
			return false
		}
		outcome, err := f.compare(l, &b.scratch, l.cell(nil, f.at))
		return err == nil && outcome&f.accepts == 0
	})
}

func (f *filter) explain(err error) error {
	advice := ""
	if errors.Is(err, table.ErrNotNumber) && !f.orders() {
		advice = "; to compare it as text, put the condition's value in quotes"
	}
	return fmt.Errorf("%w, so it cannot be tested for %s%s", err, escape.Quote(f.typed), advice)
}
