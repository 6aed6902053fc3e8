package table

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/circa/circa/format"
)

var delimiterNames = map[byte]string{',': "commas", ';': "semicolons", '\t': "tabs", '|': "bars", Blanks: "spaces"}

// chooseDelimiter reads the head with each usual delimiter and keeps the likeliest reading.
func (t *Table) chooseDelimiter(head []byte) sample {
	read := func(delimiter byte) sample { return t.withSomeRows(readSample(head, t.options.dialect(delimiter))) }
	if t.options.Delimiter != 0 {
		return read(t.options.Delimiter)
	}
	// A part with no header shows little, so the delimiter of the table before it is kept if it gives as many columns.
	if h := t.earlier(); h != nil && h.delimiter != 0 && h.delimiter != Blanks && len(h.Columns) > 1 {
		if s := read(h.delimiter); s.width == len(h.Columns) && s.regular == len(s.records) {
			return s
		}
	}
	expected, named := byte('\t'), t.named() != nil
	if t.named() == format.CSV {
		expected = ','
	}
	best := read(expected)
	bestMerit := t.merit(best)
	for _, delimiter := range []byte{'\t', ',', ';', '|', Blanks} {
		if delimiter == expected || bytes.IndexByte(head, delimiter) < 0 {
			continue
		}
		s := read(delimiter)
		if s.width < 2 || (delimiter == Blanks && s.spacesAreText(named)) {
			continue
		}
		if merit := t.merit(s); slices.Compare(merit, bestMerit) > 0 {
			best, bestMerit = s, merit
		}
	}
	if (named && best.delimiter != expected) || (best.delimiter == Blanks && t.options.Header == HeaderLikely) {
		t.notef("the fields are separated by %s", delimiterNames[best.delimiter])
	}
	// Files that mix tabs and spaces between numbers are common.
	if !named && best.delimiter == '\t' && best.numericShare() == 1 && !best.hasSpacesOrGaps() {
		best.delimiter = Blanks
	}
	return best
}

// spacesAreText reports whether blanks are more likely to stand between the words of one cell than between cells.
// They are in a file that is named CSV or TSV and has any words, and in lines of a varying number of words.
func (s sample) spacesAreText(named bool) bool {
	varying := len(s.records) > 2*maxTitleRows && 2*s.regular < len(s.records)
	return (named || varying) && s.numericShare() < 1
}

// merit ranks readings: by the wanted columns found, then by having columns at all, by how many
// rows agree on their number, by leaving no other delimiter unexplained, and by how many cells are numbers.
func (t *Table) merit(s sample) []float64 {
	found := 0.0
	if at := s.findNames(t.wantedNames()); at >= 0 {
		if found = 1; len(s.records[at].cells) == s.width {
			found = 2
		}
	}
	divided := 0.0
	if s.width > 1 {
		divided = 1
	}
	numeric := s.numericShare()
	if s.delimiter == Blanks && numeric < 1 {
		numeric = 0 // "Route 66" is one cell
	}
	explained := 1.0
	if slices.ContainsFunc(s.records, func(r record) bool { return slices.ContainsFunc(leading(r.cells), holdsDelimiter) }) {
		explained = 0
	}
	return []float64{found, divided, float64(s.regular) / float64(max(len(s.records), 1)), explained, numeric}
}

// holdsDelimiter overlooks the commas of numbers and of prose.
func holdsDelimiter(cell string) bool {
	return strings.ContainsAny(cell, ";\t|") || (strings.Count(cell, ",") > strings.Count(cell, ", ") && !LooksNumeric(cell))
}

// numericShare is the share of numbers among the cells of the later half of the records,
// which is clear of any title or header.
func (s sample) numericShare() float64 {
	numbers, cells := 0, 0
	for _, r := range s.records[len(s.records)/2:] {
		for _, cell := range leading(r.cells) {
			if cells++; LooksNumeric(cell) {
				numbers++
			}
		}
	}
	return float64(numbers) / float64(max(cells, 1))
}

func (s sample) hasSpacesOrGaps() bool {
	return slices.ContainsFunc(s.records, func(r record) bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool { return cell == "" || strings.Contains(cell, " ") })
	})
}

// wantedNames returns the wanted and possible columns that are not positions or ranges of them.
func (t *Table) wantedNames() []string {
	return t.namesAmong(slices.Concat(t.options.Wanted, t.options.Possible))
}

func (t *Table) namesAmong(refs []string) []string {
	if t.options.Header == HeaderAbsent {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(refs), func(ref string) bool {
		_, err := strconv.Atoi(strings.NewReplacer("-", "", ":", "", "..", "").Replace(ref))
		return err == nil
	})
}

// findNames returns the first record near the top that has one of the names, or −1.
// One of the table's width is preferred, since a title may mention a name too.
func (s sample) findNames(names []string) int {
	found := -1
	for i, r := range s.records[:min(len(s.records), maxTitleRows+1)] {
		has := slices.ContainsFunc(names, func(name string) bool {
			return slices.ContainsFunc(r.cells, func(cell string) bool { return sameName(cell, name) })
		})
		if has && len(r.cells) == s.width {
			return i
		}
		if has && found < 0 {
			found = i
		}
	}
	return found
}
