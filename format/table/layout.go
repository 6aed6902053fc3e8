package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/circa/circa/internal/escape"
)

const maxTitleRows = 20

// filled returns the number of cells up to the last that is not empty.
func (r record) filled() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

func (r record) quote() string { return escape.Quote(strings.Join(r.cells[:r.filled()], " ")) }

// usedWidth is the table's width less the empty columns that spreadsheets leave on the right.
func (s sample) usedWidth() int {
	used := 0
	for _, r := range s.records {
		if len(r.cells) == s.width {
			used = max(used, r.filled())
		}
	}
	return used
}

// findLayout sets the columns and the sample, and returns the offset of the first data row.
func (t *Table) findLayout(s sample) (int, error) {
	if len(s.records) == 0 {
		return s.end, nil
	}
	first, header, err := t.findFirstRow(s)
	if err != nil {
		return 0, err
	}
	for _, title := range s.records[:first] {
		t.notef("line %d, %s, was skipped as a title", t.firstLine+title.line, title.quote())
	}
	s.records = s.records[first:]
	if t.HasHeader = header; header {
		top := s.records[0]
		t.Columns = top.cells
		if s.hasRowNames(0) {
			t.Columns = append([]string{""}, top.cells...)
		} else if used := s.usedWidth(); len(top.cells) >= used {
			t.Columns = top.cells[:max(used, top.filled())]
		}
		s.records = s.records[1:]
	} else {
		width := s.records[0].filled()
		if len(s.records[0].cells) >= s.width || t.options.Ragged {
			width = max(s.usedWidth(), 1)
		} else if s.regular > 1 {
			width = s.width
		}
		t.Columns = NumberedColumns("", 1, width)
	}
	for _, r := range s.records {
		if len(r.cells) >= len(t.Columns) && r.filled() <= len(t.Columns) {
			t.Sample = append(t.Sample, r.cells[:len(t.Columns)])
		}
	}
	if len(s.records) == 0 {
		return s.end, nil
	}
	return s.records[0].offset, nil
}

// findFirstRow returns the first record below any title, and whether it is a header.
func (t *Table) findFirstRow(s sample) (first int, header bool, err error) {
	used := s.usedWidth()
	for first < min(len(s.records)-1, maxTitleRows) && s.couldBeTitle(first, used) {
		first++
	}
	// Further down than the titles reach, a wanted name may be only a value.
	names := t.wantedNames()
	if at := s.findNames(names); at >= 0 && (at <= first || judgeHeader(s.records[at].cells, s.below(at)) == isHeader) {
		return at, true, nil
	}
	if t.options.Header == HeaderPresent || len(names) > 0 {
		if first > 0 && !allText(s.records[first].cells) && s.records[first-1].filled() > 1 {
			first-- // a header of the wrong width: the rows will say so
		}
		return first, true, nil
	}
	guessing := t.options.Header != HeaderAbsent
	if guessing {
		if at, err := t.guessHeader(s, first); at >= 0 || err != nil {
			return at, true, err
		}
	}
	// With no header to vouch for them, only lines that cannot be damaged data are titles.
	numbersBelow := LooksNumeric(s.records[first].cells[0])
	if slices.ContainsFunc(s.records[:first], func(r record) bool {
		lone := r.filled() == 1 && (len(r.cells) == 1 || numbersBelow)
		return !lone && (s.delimiter != Blanks || !numbersBelow)
	}) {
		first = 0
	}
	top := s.records[first]
	if first == 1 && s.delimiter == ',' && s.width == 2 && t.options.Delimiter == 0 && s.couldBeDecimals(1) {
		return 0, false, t.src.Errorf(t.firstLine+top.line,
			"%s could be two columns or one number with a decimal comma; say which with --delimiter ',' or --delimiter ';'",
			escape.Quote(strings.Join(top.cells, ",")))
	}
	if guessing && allText(top.cells) {
		t.notef("line %d, %s, was read as data; if it names the columns, give --header",
			t.firstLine+top.line, top.quote())
	}
	return first, false, nil
}

// guessHeader returns the header's record, which is first or a little below it, or −1.
func (t *Table) guessHeader(s sample, first int) (int, error) {
	at := first
	verdict := judgeHeader(s.records[at].cells, s.below(at))
	// A title can have as many words as the table has columns.
	for next := first + 1; next < min(len(s.records), first+4) && allText(s.records[next-1].cells); next++ {
		if !hasUsualNames(s.records[at].cells, nil) && hasUsualNames(s.records[next].cells, s.below(next)) {
			at, verdict = next, isHeader
		}
	}
	if s.hasRowNames(first) || (verdict == isData && t.options.Header == HeaderLikely && hasLoneWords(s.records[first].cells, s.below(first))) {
		at, verdict = first, isHeader
	}
	line, text := t.firstLine+s.records[at].line, s.records[at].quote()
	switch verdict {
	case isData:
		return -1, nil
	case unclear:
		return -1, t.src.Errorf(line, "%s mixes words and numbers above columns of numbers; give --header if it names the columns, or --no-header", text)
	case isHeader:
	}
	t.notef("line %d was read as the header", line)
	return at, nil
}

// below returns the rows under a record that have as many cells as it has.
func (s sample) below(at int) (rows [][]string) {
	for _, r := range s.records[at+1:] {
		if len(r.cells) >= s.records[at].filled() {
			rows = append(rows, r.cells)
		}
	}
	return rows
}

// couldBeTitle reports whether a record is words that do not line up with the columns.
func (s sample) couldBeTitle(at, used int) bool {
	r := s.records[at]
	if s.hasRowNames(at) || (r.filled() > 0 && LooksNumeric(r.cells[0]) && !slices.ContainsFunc(r.cells, isText)) {
		return false
	}
	return len(r.cells) < used || r.filled() > s.width || (used > 1 && 2*r.filled() <= used)
}

// hasRowNames recognises R's write.table, whose header has no cell above the row names.
func (s sample) hasRowNames(at int) bool {
	r, rest := s.records[at], s.records[at+1:]
	if len(r.cells) != s.width-1 || len(rest) == 0 || !allText(r.cells) || len(rest[0].cells) != s.width {
		return false
	}
	if r.quoted && rest[0].quoted && !allText(rest[0].cells[1:]) {
		return true
	}
	for i, below := range rest {
		if below.cells[0] != strconv.Itoa(i+1) {
			return false
		}
	}
	return len(rest) > 1 && (len(r.cells) > 1 || r.quoted) && (s.delimiter != Blanks || r.quoted)
}

// couldBeDecimals reports whether the records from first on read as numbers if the comma is a decimal mark.
func (s sample) couldBeDecimals(first int) bool {
	return !slices.ContainsFunc(s.records[first:], func(r record) bool {
		_, err := strconv.ParseFloat(strings.Join(r.cells, "."), 64)
		return err != nil
	})
}
