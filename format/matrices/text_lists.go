package matrices

// Lists in the cells of delimited text, as pandas, DuckDB and NumPy print them: "[0.1, 0.2]" or "[0.1 0.2]".

import (
	"bytes"
	"slices"

	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/option"
)

// appendElements appends those of a list, and reports whether the cell is one.
func appendElements(out [][]byte, cell []byte) (_ [][]byte, isList bool) {
	inside, opens := bytes.CutPrefix(bytes.TrimSpace(cell), []byte("["))
	inside, closes := bytes.CutSuffix(inside, []byte("]"))
	if !opens || !closes {
		return out, false
	} else if bytes.IndexByte(inside, ',') < 0 {
		return slices.AppendSeq(out, bytes.FieldsSeq(inside)), true
	}
	for element := range bytes.SplitSeq(inside, []byte(",")) {
		out = append(out, bytes.TrimSpace(element))
	}
	return out, true
}

// listLength returns the length that a column's lists of numbers share in the first rows, or 0.
func listLength(sample [][]string, j int) (length int) {
	for _, row := range sample {
		elements, isList := appendElements(nil, []byte(row[j]))
		switch {
		case len(elements) == 0 && (isList || table.IsMissing(row[j])):
		case !isList || (length > 0 && len(elements) != length):
			return 0
		case length == 0 && slices.ContainsFunc(elements, func(e []byte) bool { return !table.LooksNumeric(string(e)) && !table.IsMissing(string(e)) }):
			return 0
		default:
			length = len(elements)
		}
	}
	return length
}

// findLists adds columns, after the table's own, for each list that is asked for, is long and has most of the numbers,
// or has them all. Any other, such as a bounding box, stays text, and so does one that is kept or dropped.
func (t *text) findLists(options Options) {
	names := func(refs []string, j int) bool {
		return slices.ContainsFunc(refs, func(ref string) bool {
			at, err := table.FindColumn(t.table.Columns, ref)
			return err == nil && at == j
		})
	}
	if t.shape.Names == nil {
		return
	}
	shape, measurements := &t.shape, 0
	for j, text := range shape.text {
		if !text && !shape.isLabel(j) {
			measurements++
		}
	}
	for j, name := range t.table.Columns {
		if !shape.text[j] {
			continue
		}
		length := listLength(t.table.Sample, j)
		unasked := (length >= max(leastListedDims, measurements) || measurements == 0) && len(options.Columns) == 0 && !options.noValues && !names(slices.Concat(options.Keep, options.Drop), j)
		if length == 0 || (!unasked && !names(options.Columns, j)) {
			continue
		}
		if shape.spreadFrom == nil {
			shape.spreadFrom = map[int]vector{}
		}
		list := vector{name, shape.Cols, length}
		shape.lists, shape.spreadFrom[j], t.listed = append(shape.lists, list), list, append(t.listed, j)
		shape.Names, shape.Cols = slices.Concat(shape.Names, elementNames(name, length)), shape.Cols+length
		shape.text, shape.fractions = append(shape.text, make([]bool, length)...), append(shape.fractions, make([]bool, length)...)
	}
}

var withPoints = table.NewNumbers('.')

// number reads a cell of column j. The numbers of a list have decimal points, whatever the other cells have.
func (t *text) number(j int, cell []byte) (float64, error) {
	if j >= len(t.table.Columns) {
		return withPoints.Number(cell)
	}
	return t.table.Number(cell)
}

// spread appends a row's fields to out, and then the elements of its lists. One that is absent or empty has empty cells.
func (t *text) spread(out, fields [][]byte) ([][]byte, error) {
	out = append(out, fields...)
	for _, j := range t.listed {
		list, isList := t.shape.spreadFrom[j], false
		out, isList = appendElements(out, fields[j])
		if length := len(out) - list.first; length == 0 && (isList || table.IsMissing(string(fields[j]))) {
			out = append(out, make([][]byte, list.width)...)
		} else if length != list.width {
			return out, option.Errorf("%s is not a list of %d numbers, as it is in the first rows; leave it out with Options.Drop", escape.Quote(list.name), list.width)
		}
	}
	return out, nil
}
