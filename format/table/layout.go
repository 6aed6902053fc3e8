package table

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/escape"
)

// top is the first record below any title, and what it is.
type top struct {
	at      int
	verdict headerVerdict
	// guessed is set unless the options said so.
	guessed bool
	// continues is the earlier table that it is one more row of, if any.
	continues *Heading
}

// findLayout sets the dialect, the columns and the sample, and consumes what lies above the first data row.
func (t *Table) findLayout(head []byte, s sample) error {
	t.dialect = s.dialect
	s, first, err := t.findTop(s)
	if err != nil {
		return err
	}
	var leftOut source.Account
	for _, title := range s.records[:first.at] {
		t.notef("line %d, %s, was skipped as a title", t.lineOf(title), title)
		leftOut.Title += int64(title.span)
	}
	s.records = s.records[first.at:]
	if t.HasHeader = first.verdict != isData; t.HasHeader {
		leftOut.Header = int64(s.records[0].span)
		t.takeHeader(s, first)
		if s.records = s.records[1:]; s.isUnits() {
			t.notef("line %d, %s, was skipped as the units of the columns", t.lineOf(s.records[0]), s.records[0])
			leftOut.Header, s.records = leftOut.Header+int64(s.records[0].span), s.records[1:]
		}
	} else if h := first.continues; h != nil {
		if t.Columns = h.Columns; allText(h.Columns) && !h.doubtful {
			t.names = newNameFilter(h.Columns)
		}
		t.notef("it starts with a row, so it was read under the header of %s", h.Name)
	} else if len(s.records) > 0 {
		t.numberColumns(s, first)
	}
	for _, r := range s.records {
		if len(r.cells) >= len(t.Columns) && r.filled() <= len(t.Columns) {
			t.Sample = append(t.Sample, r.cells[:len(t.Columns)])
		}
	}
	dataStart := s.end
	if len(s.records) > 0 {
		dataStart, t.shape = s.records[0].offset, t.shapeOf(s)
	}
	for _, comment := range s.commentsAbove(dataStart) {
		t.Preamble = append(t.Preamble, string(bytes.TrimSpace(comment.raw)))
		leftOut.Comment++
	}
	t.skip(head, dataStart, leftOut)
	return nil
}

// findTop also settles which marked lines are rows. Below a header they all are, unless the file has shown
// above it that it has comments. Otherwise those are that have the shape of one.
func (t *Table) findTop(s sample) (sample, top, error) {
	if s = t.withCommentedHeader(s); len(s.records) == 0 {
		return s, top{}, nil
	}
	unpromoted := s
	s = t.withMarkedRows(unpromoted, s.records[0].offset)
	first, err := t.findFirstRow(s)
	if (err != nil || first.verdict != isHeader) && len(unpromoted.marked) > 0 {
		// With no firm header, the marked lines above the first record may be rows too.
		s = t.withMarkedRows(unpromoted, 0)
		first, err = t.findFirstRow(s)
	}
	if header := s.records[first.at]; first.verdict != isData && t.guessesComments() && !t.HeaderInComment && len(s.commentsAbove(header.offset)) == 0 {
		t.dialect.marks = ""
		s = s.promote(func(record) bool { return true })
	}
	return s, first, err
}

func (t *Table) takeHeader(s sample, first top) {
	header := s.records[0]
	t.Columns = header.cells
	if s.hasRowNames(0) {
		t.Columns = append([]string{""}, header.cells...)
	} else if used := s.usedWidth(); len(header.cells) >= used {
		t.Columns = header.cells[:max(used, header.filled())]
	}
	// A row may well have the same numbers as the header, unless they are numbers that no row is like.
	if countFunc(t.Columns, LooksNumeric) < len(t.Columns) || (header.cells[0] != "0" && len(t.Columns) > 1 && judgeHeader(header.cells, s.without(header).below(0)) == isHeader) {
		t.names = newNameFilter(t.Columns)
	}
	if first.verdict == isDoubtful {
		t.doubtful = &source.Chunk{Data: bytes.Clone(header.raw), Line: t.lineOf(header)}
	} else if first.guessed {
		t.notef("line %d was read as the header", t.lineOf(header))
	}
}

func (t *Table) numberColumns(s sample, first top) {
	row := s.records[0]
	width := row.filled()
	if len(row.cells) >= s.width || t.options.Ragged {
		width = max(s.usedWidth(), 1)
	} else if s.regular > 1 {
		width = s.width
	}
	t.Columns = NumberedColumns("", 1, width)
	if first.guessed && (allText(row.cells) || nameMarks(row.cells, s.below(0)).doubt()) {
		t.notef("line %d, %s, was read as data; if it names the columns, give Options{Header: HeaderPresent}", t.lineOf(row), row)
	}
}

func (t *Table) findFirstRow(s sample) (top, error) {
	used, first := s.usedWidth(), 0
	for first < min(len(s.records)-1, maxTitleRows) && s.couldBeTitle(first, used) {
		first++
	}
	// Further down than the titles reach, a wanted name may be only a value.
	if at := s.findNames(t.wantedNames()); at >= 0 && (at <= first || judgeHeader(s.records[at].cells, s.below(at)) == isHeader) {
		return top{at: at, verdict: isHeader}, nil
	}
	earlier, err := t.continued(s, first)
	if err != nil {
		return top{}, err
	}
	if earlier == nil && (t.options.Header == HeaderPresent || len(t.namesAmong(t.options.Wanted)) > 0) {
		if first > 0 && !allText(s.records[first].cells) && s.records[first-1].filled() > 1 {
			first-- // a header of the wrong width: the rows will say so
		}
		return top{at: first, verdict: isHeader}, nil
	}
	guessing := earlier == nil && t.options.Header != HeaderAbsent
	if guessing {
		if guess, err := t.guessHeader(s, first); guess.verdict != isData || err != nil {
			return guess, err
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
	if first == 1 && s.delimiter == ',' && s.width == 2 && t.options.Delimiter == 0 && s.couldBeDecimals(1) {
		return top{}, t.src.Errorf(t.lineOf(s.records[1]),
			"%s could be two columns or one number with a decimal comma; say which with Options{Delimiter: ','} or Options{Delimiter: ';'}",
			escape.Quote(strings.Join(s.records[1].cells, ",")))
	}
	return top{at: first, guessed: guessing, continues: earlier}, nil
}

// guessHeader judges the first record below the titles, or one a little further down.
func (t *Table) guessHeader(s sample, first int) (top, error) {
	guess := top{at: first, verdict: judgeHeader(s.records[first].cells, s.below(first)), guessed: true}
	// A title can have as many words as the table has columns.
	for next := first + 1; next < min(len(s.records), first+4) && allText(s.records[next-1].cells); next++ {
		if !hasUsualNames(s.records[guess.at].cells, nil) && hasUsualNames(s.records[next].cells, s.below(next)) {
			guess.at, guess.verdict = next, isHeader
		}
	}
	if s.hasRowNames(first) {
		guess.at, guess.verdict = first, isHeader
	}
	r := s.records[guess.at]
	if guess.verdict == isData && s.delimiter != Blanks && (t.options.IsValue == nil || !slices.ContainsFunc(r.cells, t.options.IsValue)) {
		// Only CSV and TSV are expected to have a header, as pandas and DuckDB expect.
		if guess.verdict = judgeWords(r.cells[:min(len(r.cells), s.usedWidth())], s.below(first)); guess.verdict == isDoubtful && t.named() == nil && t.options.Header != HeaderLikely {
			guess.verdict = isData
		}
	}
	if guess.verdict == unclear {
		return guess, t.src.Errorf(t.lineOf(r), "%s could be a row or the names of the columns; give Options{Header: HeaderPresent} if it names them, or Options{Header: HeaderAbsent}", r)
	}
	return guess, nil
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
	if len(r.cells) != s.width-1 || len(rest) == 0 || len(rest[0].cells) != s.width {
		return false
	}
	if r.quoted() && rest[0].quoted() && !allText(rest[0].cells[1:]) && (allText(r.cells) || bytes.Count(r.raw, []byte{'"'}) > bytes.Count(rest[0].raw, []byte{'"'})) {
		return true
	}
	if !allText(r.cells) {
		return false
	}
	// pandas prints its index from 0, and leaves a gap above it.
	first, printed := 1, s.delimiter == Blanks && r.raw[0] == ' ' && rest[0].raw[0] == '0'
	if printed {
		first = 0
	}
	counted, named, seen := true, len(r.cells) > 1 && !isUsualName(r.cells[0]), map[string]bool{}
	for i, below := range rest {
		name := below.cells[0]
		counted, named, seen[name] = counted && name == strconv.Itoa(first+i), named && !seen[name], true
	}
	if counted {
		return len(rest) > 1 && (len(r.cells) > 1 || r.quoted()) && (s.delimiter != Blanks || r.quoted() || printed)
	}
	// Words between blanks are as often a title, so there every column must be one of numbers.
	numeric := s.numericColumns()
	return named && !numeric[0] && s.usedWidth() == s.width && !allText(rest[0].cells) && judgeHeader(rest[0].cells, s.below(at+1)) == isData &&
		(s.delimiter != Blanks || !slices.Contains(numeric[1:], false))
}

// couldBeDecimals reports whether the records from first on read as numbers if the comma is a decimal mark.
func (s sample) couldBeDecimals(first int) bool {
	return !slices.ContainsFunc(s.records[first:], func(r record) bool {
		_, err := strconv.ParseFloat(strings.Join(r.cells, "."), 64)
		return err != nil
	})
}
