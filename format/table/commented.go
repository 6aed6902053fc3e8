package table

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// withCommentedHeader returns the sample with a first record of names, if the comment just above
// its rows is a header, as numpy.savetxt writes one.
func (t *Table) withCommentedHeader(s sample) sample {
	if t.options.Header == HeaderAbsent || len(s.records) == 0 {
		return s
	}
	top, above := s.records[0], s.commentsAbove(s.records[0].offset)
	if len(above) == 0 || above[len(above)-1].line != top.line-1 {
		return s
	}
	comment := above[len(above)-1]
	line := bytes.TrimSpace(comment.raw)
	names, separator := splitComment(line, s.dialect)
	wanted := t.wantedNames()
	if len(names) != len(top.cells) || s.findNames(wanted) == 0 || judgeHeader(top.cells, s.below(0)) != isData {
		return s
	}
	rows := s.promote(func(r record) bool { return r.offset == comment.offset })
	rows.records[0].cells = names
	// The last of several comments often only describes the columns, as in SNAP's edge lists, which are narrow or whole.
	likely := (line[0] == '#' || s.delimiter != Blanks) && (len(above) == 1 || len(names) > 4 && hasFractions(top.cells) || !isSpaced(comment.raw) && s.delimiter != Blanks || separator == ',' || separator == ';') &&
		allText(names) && areNames(names, separator, bytes.Contains(line, []byte{separator, ' '})) && judgeHeader(names, rows.below(0)) == isHeader
	// A row of fractions is not the header that was promised.
	promised := t.options.Header == HeaderPresent && allText(names) &&
		((!slices.ContainsFunc(names, isProse) && hasFractions(top.cells)) || (!isSpaced(comment.raw) && s.delimiter != Blanks))
	if likely || promised || rows.findNames(wanted) == 0 {
		t.HeaderInComment = true
		return rows
	}
	return s
}

// splitComment returns a comment's cells and what separates them. Above blank-separated rows, that
// may be tabs or commas.
func splitComment(line []byte, d dialect) (cells []string, separator byte) {
	delimiter := d.delimiter
	// The mark is part of a name such as "#", "# of items" or "% change".
	isName := bytes.HasPrefix(line, []byte("# of ")) || (delimiter != Blanks && (line[0] == '%' || bytes.IndexByte(line, delimiter) == 1))
	if !isName {
		line = bytes.TrimLeft(line[1:], " ")
	}
	separator = Blanks
	for _, candidate := range []byte{delimiter, '\t', ','} {
		if candidate != Blanks && (candidate == delimiter || delimiter == Blanks) && bytes.IndexByte(line, candidate) >= 0 {
			separator = candidate
			break
		}
	}
	if s := readSample(append(slices.Clip(line), '\n'), dialect{delimiter: separator, quote: d.quote}); len(s.records) > 0 {
		cells = s.records[0].cells
	}
	return cells, separator
}

// areNames tells names from a remark with as many parts. spaced says that a space follows a separator, as in prose.
func areNames(cells []string, separator byte, spaced bool) bool {
	if separator != Blanks && !spaced {
		return true
	}
	if slices.ContainsFunc(cells, isProse) {
		return false
	}
	telling := 0
	for _, cell := range cells {
		if isUsualName(cell) || utf8.RuneCountInString(cell) <= 2 || strings.ContainsAny(cell, "0123456789_([") {
			telling++
		}
	}
	return separator != Blanks || 2*telling > len(cells) || (len(cells) > 2 && isUsualName(cells[len(cells)-1]))
}

var (
	// oneWord may have a unit after it.
	oneWord   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\pL([\pL\pN_./-]*[\pL\pN])?( ?[(\[].*[)\]])?$`) })
	linkWords = strings.Fields("an and are as at by for in is of on or per the this with")
)

func isProse(cell string) bool {
	return !oneWord().MatchString(cell) || slices.Contains(linkWords, strings.ToLower(cell))
}
