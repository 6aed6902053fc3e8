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
func (t *Table) withCommentedHeader(head []byte, s sample) sample {
	if t.options.Header == HeaderAbsent || len(s.records) == 0 {
		return s
	}
	rows := s
	// Where there are no comments, such a line has been read as a row.
	if s.comments == "" && len(s.records) > 1 && bytes.HasPrefix(head, []byte("# ")) {
		rows.records = s.records[1:]
	}
	top := rows.records[0]
	above := bytes.TrimSuffix(head[:top.offset], []byte("\n"))
	start := bytes.LastIndexByte(above, '\n') + 1
	line := bytes.TrimSpace(above[start:])
	if len(line) < 2 || (s.comments == "" && start > 0) || !strings.Contains(s.comments+"#", string(line[:1])) {
		return s
	}
	names, separator := splitComment(line, s.delimiter)
	wanted := t.wantedNames()
	if len(names) != len(top.cells) || rows.findNames(wanted) == 0 || judgeHeader(top.cells, rows.below(0)) != isData {
		return s
	}
	rows.records = slices.Concat([]record{{cells: names, offset: start, line: top.line - 1}}, rows.records)
	// The last of several comments often only describes the columns, as in SNAP's edge lists.
	likely := line[0] == '#' && (start == 0 || separator == ',' || separator == ';') && allText(names) &&
		areNames(names, separator, bytes.Contains(line, []byte{separator, ' '})) && judgeHeader(names, rows.below(0)) == isHeader
	// A row of fractions is not the header that was promised.
	promised := t.options.Header == HeaderPresent && allText(names) && !slices.ContainsFunc(names, isProse) && hasFractions(top.cells)
	if likely || promised || rows.findNames(wanted) == 0 {
		t.HeaderInComment = true
		return rows
	}
	return s
}

// splitComment returns a comment's cells and what separates them. Above blank-separated rows, that
// may be tabs or commas.
func splitComment(line []byte, delimiter byte) (cells []string, separator byte) {
	// The mark is part of a name such as "# of items".
	if !bytes.HasPrefix(line, []byte("# of ")) {
		line = bytes.TrimLeft(line[1:], " ")
	}
	separator = Blanks
	for _, candidate := range []byte{delimiter, '\t', ','} {
		if candidate != Blanks && (candidate == delimiter || delimiter == Blanks) && bytes.IndexByte(line, candidate) >= 0 {
			separator = candidate
			break
		}
	}
	if s := readSample(append(slices.Clip(line), '\n'), dialect{delimiter: separator}); len(s.records) > 0 {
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
