package table

// A table may come as several files. Each may repeat the header, or only the first may have it, as split leaves them.

import (
	"fmt"
	"slices"

	"github.com/circa/circa/internal/escape"
)

// Heading is what the files after a table with named columns need to know of it.
type Heading struct {
	// Name is that of its file.
	Name    string
	Columns []string

	sample [][]string
	// delimiter is 0 for a format such as Parquet, which no text continues.
	delimiter byte
	doubtful  bool
}

// Heading is nil unless the table has a header of its own. It must be called before Scan.
func (t *Table) Heading() *Heading {
	if !t.HasHeader {
		return nil
	}
	return &Heading{t.src.Name, t.Columns, t.Sample, t.Delimiter(), t.doubtful != nil}
}

func judgeRow(row []string, below [][]string) headerVerdict {
	if verdict := judgeHeader(row, below); verdict != isData {
		return verdict
	}
	return judgeWords(row, below)
}

// continued returns the earlier table, if this file is as wide and the first record below any title is a row.
func (t *Table) continued(s sample, first int) (*Heading, error) {
	h, r := t.earlier(), s.records[first]
	if h == nil || h.delimiter == 0 || t.HeaderInComment || t.options.Header == HeaderAbsent || len(r.cells) < len(h.Columns) || s.usedWidth() > len(h.Columns) {
		return nil, nil
	}
	row, told := r.cells[:len(h.Columns)], t.options.Header == HeaderPresent
	// Where the first header looks like a row, so may this one.
	if slices.Equal(row, h.Columns) || slices.ContainsFunc(row, func(cell string) bool { return isText(cell) && h.has(cell) }) ||
		told && judgeRow(h.Columns, h.sample) == isData {
		return nil, nil
	}
	// The earlier rows count too, since the last part may have a single one.
	below := slices.Concat(s.below(first), h.sample)
	switch verdict := judgeRow(row, below); {
	case verdict == isData || !told && sharesAValue(row, below):
		return h, nil
	case verdict == isHeader || told || h.doubtful:
		return nil, nil
	}
	return nil, t.src.Errorf(t.lineOf(r), "%s could be a header or one more row of %s; if it is a row, put that file's header above it, and otherwise give Options{Header: HeaderPresent}", r, h.Name)
}

// sharesAValue reports whether a row has a word that comes again in its column, and none above numbers.
// That outweighs a cell that looks like a name, as Idaho's ID does.
func sharesAValue(row []string, below [][]string) (shares bool) {
	for column, cell := range row {
		if !isText(cell) {
			continue
		}
		if mostlyNumeric(below, column) {
			return false
		}
		shares = shares || slices.ContainsFunc(below, func(other []string) bool {
			return column < len(other) && other[column] == cell && !slices.Equal(other, row)
		})
	}
	return shares
}

func (h *Heading) has(name string) bool {
	return slices.ContainsFunc(h.Columns, func(own string) bool { return sameName(own, name) })
}

// CheckSame looks for a reference that picks columns of two names here and in an earlier table, as a position can.
// That is an error if the column has moved, and a notice if it may only have been renamed.
func (h *Heading) CheckSame(earlier *Heading, refs []string) (notices []string, err error) {
	for _, ref := range refs {
		at, errHere := FindColumn(h.Columns, ref)
		was, errThere := FindColumn(earlier.Columns, ref)
		if errHere != nil || errThere != nil || sameName(h.Columns[at], earlier.Columns[was]) {
			continue
		}
		change := fmt.Sprintf("column %s is %s here and %s in %s", ref, escape.Quote(h.Columns[at]), escape.Quote(earlier.Columns[was]), earlier.Name)
		if h.has(earlier.Columns[was]) || earlier.has(h.Columns[at]) {
			return nil, fmt.Errorf("%s; the columns have moved, so give a name and not a position", change)
		}
		notices = append(notices, h.Name+": "+change+"; they were read as one")
	}
	return notices, nil
}
