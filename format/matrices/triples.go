package matrices

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/option"
)

// triples collects a list of cells, each given by the name of its row, the name of its column and its value.
type triples struct {
	reader *Reader
	// sides are the rows and the columns.
	sides  [2]side
	values []float64
	// nameless counts the lines that were dropped for an empty name.
	nameless int
}

// side is the rows or the columns. Each name gets a number as it first appears.
type side struct {
	title string
	// field is the place of its names among the kept cells.
	field   int
	numbers map[string]int32
	names   []string
	types   []table.CellType
	// of has the number of each triple's name.
	of []int32
}

// openTriples makes one sparse matrix of all the parts.
func openTriples(ctx context.Context, parts []dataset, options Options) (in *input, err error) {
	valued := len(options.Triples) == 3
	list, err := newReader(ctx, parts, Options{
		Table: options.Table, Array: options.Array, Renumber: options.Renumber, Missing: options.Missing,
		Keep: options.Triples[:2], Columns: options.Triples[2:], noValues: !valued, listsCells: true,
	})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, list.Close()) }()
	if len(list.kept) != 2 || list.Cols() != len(options.Triples)-2 {
		return nil, option.Invalidf("Triples", "Options.Triples needs two different columns of names, and at most one of values")
	}
	t := &triples{reader: list}
	for field, title := range list.kept {
		if _, err := strconv.Atoi(title); err == nil || title == "" {
			title = []string{"user", "item"}[field]
		}
		t.sides[field] = side{title: title, field: field, numbers: map[string]int32{}}
	}
	rows, cols := &t.sides[0], &t.sides[1]
	if options.Transpose {
		*rows, *cols = *cols, *rows
	}
	if slices.ContainsFunc(options.Keep, func(name string) bool { return fold(name) != fold(rows.title) && name != options.Triples[rows.field] }) {
		return nil, option.Invalidf("Keep", "a row is made of many triples, so Options.Keep has nothing to copy but %s, which is kept anyway", escape.Quote(rows.title))
	}
	if err := list.Each(ctx, t.add); err != nil {
		// A triple cannot be filled in, so no mean is offered.
		return nil, mismatch{errors.New(strings.Replace(err.Error(), missingAdvice, `Options{Missing: "drop"} leaves such triples out`, 1)), err}
	}
	if len(t.values) == 0 {
		return nil, list.inputs[0].src.Errorf(0, "has no triple with both its names")
	} else if t.nameless > 0 {
		list.note(fmt.Sprintf("triples dropped for an empty name: %d", t.nameless))
	}
	if rows.sort(); options.Match.Names == nil {
		cols.sort()
	} else if err := t.matchColumns(options.Match.Names); err != nil {
		return nil, err
	}
	values, reading := t.assemble(options.Repeats, valued)
	return list.rearranged(ctx, &inMemory{
		values: values, reading: &reading, names: cols.names,
		aliases: []alias{{rows.title, labelColumn(0), true}}, labels: keptRows{rowsOf(rows.names, 1), rowsOf(rows.types, 1)},
	})
}

func (t *triples) add(b Block) error {
	values, kept := matrix.AsDense(b.Values), b.kept()
	// Doubling copies far less than the small steps of append.
	if more := max(b.Rows(), len(t.values), t.reader.Rows()-len(t.values)); cap(t.values)-len(t.values) < b.Rows() {
		if err := limit.Memory(bytesPerTriple*float64(len(t.values)+more), fmt.Sprintf("making room for %d triples", len(t.values)+more)); err != nil {
			return err
		}
		t.values, t.sides[0].of, t.sides[1].of = slices.Grow(t.values, more), slices.Grow(t.sides[0].of, more), slices.Grow(t.sides[1].of, more)
	}
	for i, cells := range b.Kept {
		var names [2]string
		for at := range t.sides {
			s := &t.sides[at]
			if names[at] = cells[s.field]; kept.typeAt(i, s.field) == (table.CellType{}) {
				names[at] = plainName(names[at])
			}
		}
		if empty := slices.Index(names[:], ""); empty >= 0 {
			if t.nameless++; t.reader.options.Missing == MissingDrop {
				continue
			}
			return option.Errorf("triple %d has no %s; Options{Missing: \"drop\"} leaves such triples out", b.RowNumber(i)+1, escape.Quote(t.sides[empty].title))
		}
		for at := range t.sides {
			t.sides[at].add(names[at], kept.typeAt(i, t.sides[at].field))
		}
		if t.values = append(t.values, 1); values.Cols > 0 {
			t.values[len(t.values)-1] = values.At(i, 0)
		}
	}
	if max(len(t.sides[0].names), len(t.sides[1].names)) > math.MaxInt32-mostBlockRows {
		return fmt.Errorf("a sparse matrix has at most %d rows and columns", math.MaxInt32)
	}
	return limit.Memory(bytesPerEntry*float64(len(t.values))+bytesPerColumn*float64(len(t.sides[0].names)+len(t.sides[1].names)),
		fmt.Sprintf("holding the first %d triples", len(t.values)))
}

// plainName takes from a name in delimited text its padding, and the .0 that pandas gives integers in a column with gaps.
func plainName(cell string) string {
	name := strings.TrimSpace(cell)
	if whole, ok := strings.CutSuffix(name, ".0"); ok && whole != "" && strings.Trim(whole, "0123456789") == "" {
		return whole
	}
	return name
}

func (s *side) add(name string, typed table.CellType) {
	// Lists are mostly sorted by one of their names.
	if last := len(s.of) - 1; last >= 0 && s.names[s.of[last]] == name {
		s.of = append(s.of, s.of[last])
		return
	}
	number, known := s.numbers[name]
	if !known {
		// The copies let go of the block that the cell came in.
		name, typed.Stored, number = strings.Clone(name), strings.Clone(typed.Stored), int32(len(s.names))
		s.numbers[name], s.names, s.types = number, append(s.names, name), append(s.types, typed)
	}
	s.of = append(s.of, number)
}

// sort puts the names in order, as integers if all are. The matrix then does not depend on the order of the lines.
func (s *side) sort() {
	order, integers := make([]int32, len(s.names)), make([]int64, len(s.names))
	for i := range order {
		order[i] = int32(i)
	}
	for i, name := range s.names {
		var err error
		if integers[i], err = strconv.ParseInt(name, 10, 64); err != nil {
			clear(integers)
			break
		}
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(integers[a], integers[b]), strings.Compare(s.names[a], s.names[b]))
	})
	places, names, types := make([]int32, len(order)), make([]string, len(order)), make([]table.CellType, len(order))
	for place, number := range order {
		places[number], names[place], types[place] = int32(place), s.names[number], s.types[number]
	}
	s.renumber(places, names)
	s.types = types
}

func (s *side) renumber(places []int32, names []string) {
	for p, number := range s.of {
		s.of[p] = places[number]
	}
	s.names, s.numbers = names, nil
}

// matchColumns takes exactly the wanted columns. Those that no triple names are empty, and the other triples are left out.
func (t *triples) matchColumns(want []string) error {
	rows, cols := &t.sides[0], &t.sides[1]
	places := slices.Repeat([]int32{-1}, len(cols.names))
	for place, name := range want {
		if number, known := cols.numbers[name]; known {
			places[number] = int32(place)
		}
	}
	var unknown []string
	for number, place := range places {
		if place < 0 {
			unknown = append(unknown, cols.names[number])
		}
	}
	if len(unknown) == len(places) {
		return t.reader.inputs[0].src.Errorf(0, "has no %s that the saved file knows: it has %s, and that has %s",
			escape.Quote(cols.title), escape.List(unknown, 3, escape.Quote), escape.List(want, 3, escape.Quote))
	}
	cols.renumber(places, want)
	count, filled := 0, make([]bool, len(rows.names))
	for p, j := range cols.of {
		if j >= 0 {
			rows.of[count], cols.of[count], t.values[count], filled[rows.of[p]] = rows.of[p], j, t.values[p], true
			count++
		}
	}
	if len(unknown) > 0 {
		t.reader.note(fmt.Sprintf("names in %s that are unknown to the saved file: %d (%s); their triples were left out: %d of %d",
			escape.Quote(cols.title), len(unknown), escape.List(unknown, 10, escape.Quote), len(t.values)-count, len(t.values)))
	}
	if empty := len(slices.DeleteFunc(filled, func(has bool) bool { return has })); empty > 0 {
		t.reader.note(fmt.Sprintf("rows that have only unknown names, and so are all zeros: %d", empty))
	}
	rows.of, cols.of, t.values = rows.of[:count], cols.of[:count], t.values[:count]
	return nil
}

// byRow returns the triples by row and then column, with the repeats of a cell still there, in the order that they came.
func (t *triples) byRow() matrix.Sparse[float64] {
	rows, cols := &t.sides[0], &t.sides[1]
	// A counting sort by column, of which the transpose is one by row.
	next := make([]int, len(cols.names)+2)
	for _, j := range cols.of {
		next[int(j)+2]++
	}
	for j := 2; j < len(next); j++ {
		next[j] += next[j-1]
	}
	m := matrix.Sparse[float64]{
		Rows: len(cols.names), Cols: len(rows.names), Start: next[:len(cols.names)+1], Col: make([]int32, len(t.values)), Val: make([]float64, len(t.values)),
	}
	for p, j := range cols.of {
		at := &next[int(j)+1]
		m.Col[*at], m.Val[*at] = rows.of[p], t.values[p]
		*at++
	}
	rows.of, cols.of, t.values = nil, nil, nil
	return m.Transpose()
}

// assemble makes one value of each cell's repeats, and says what it did.
func (t *triples) assemble(rule Repeats, valued bool) (matrix.Sparse[float64], matrix.Reading) {
	if rule == RepeatsAuto {
		rule = map[bool]Repeats{true: RepeatsMean, false: RepeatsSum}[valued]
	}
	m, reading := t.byRow(), matrix.Reading{Relative: t.reader.Reading().Relative}
	total, count, repeated, first := len(m.Val), 0, 0, ""
	for i := range m.Rows {
		cols, values := m.Row(i)
		for m.Start[i] = count; len(cols) > 0; count++ {
			j, value, n := cols[0], values[0], 1
			for n < len(cols) && cols[n] == j {
				n++
			}
			if n > 1 {
				if repeated++; first == "" {
					first = escape.Quote(t.sides[0].names[i]) + " with " + escape.Quote(t.sides[1].names[j])
				}
				value = rule.combine(values[:n], &reading, int(j), m.Cols)
			}
			m.Col[count], m.Val[count], cols, values = j, value, cols[n:], values[n:]
		}
	}
	if m.Start[m.Rows], m.Col, m.Val = count, m.Col[:count], m.Val[:count]; !valued {
		reading = matrix.Reading{}
	}
	if repeated > 0 {
		t.reader.note(fmt.Sprintf("pairs that are repeated: %d, in %d of %d triples, such as %s; %s", repeated, total-count+repeated, total, first, rule.describe(valued)))
	}
	return m, reading
}

// combine returns the value of a cell in column j, and adds its error to the reading.
func (rule Repeats) combine(values []float64, reading *matrix.Reading, j, cols int) (value float64) {
	if rule == RepeatsLast {
		return values[len(values)-1]
	}
	size := 0.0
	for _, x := range values {
		value, size = value+x, size+math.Abs(x)
	}
	// One rounding in reading each value, one for each addition, one for the division, and one to spare.
	relative := float64(len(values)+2) * matrix.Roundoff
	if math.Abs(value) == size {
		reading.Relative = max(reading.Relative, 2*relative)
	} else {
		// Values of both signs may cancel, and leave a sum far smaller than its error.
		if reading.Absolute == nil {
			reading.Absolute = make([]float64, cols)
		}
		reading.Absolute[j] = math.Hypot(reading.Absolute[j], 2*relative*size)
	}
	if rule == RepeatsMean {
		value /= float64(len(values))
	}
	return value
}

func (rule Repeats) describe(valued bool) string {
	switch {
	case !valued && rule == RepeatsSum:
		return `each has the sum of its lines, their count; Options{Repeats: "last"} makes it 1`
	case !valued:
		return "each counts once"
	case rule == RepeatsSum:
		return "each has the sum of its values"
	case rule == RepeatsLast:
		return "each has the last of its values"
	}
	return `each has the mean of its values; Options{Repeats: "sum"} suits counts, and Options{Repeats: "last"} corrections`
}
