package keys

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/circa/circa/format/table"
	"github.com/circa/circa/format/times"
	"github.com/circa/circa/internal/escape"
)

// MaxColumns is the most columns that are read one by one.
const MaxColumns = 1 << 14

// layout says where a row's cells go.
type layout struct {
	key, group []int
	// weight is −1 if no cell holds it.
	weight int
	// names are those of the key's cells, under EachColumn.
	names             []string
	weighted, integer bool
	// byValue is Options.ByValue, and decimalComma says how the input spells its numbers.
	byValue, decimalComma bool
	skipBad               bool
	numbers               *table.Numbers
	zone                  *time.Location

	// The columns from pathAt on are not in the row. They are path, which are the same for all rows.
	pathAt int
	path   [][]byte
	// buckets has an entry for each of group.
	buckets []bucket
	// keyBuckets has an entry for each of key, if any of those is made from a time.
	keyBuckets []bucket
	filters    []filter
	// value is nil unless Options.Values is set. It stands for the key's one column.
	value *operand
}

// bucket is a part of a group or key that is made from a time. Its operand is nil if the part is a cell as it stands.
type bucket struct {
	*operand
	unit times.Unit
}

// layoutOf finds the selected columns among a table's. rowNumbers is the column, if not −1, in which
// pandas or R has numbered the rows.
func (r *Reader) layoutOf(name string, columns []string, rowNumbers int) (l layout, err error) {
	l, err = r.resolveAmong(len(columns), func(ref string) (int, error) { return table.FindColumn(columns, ref) })
	if err != nil {
		return layout{}, err
	}
	if len(l.key) == 0 {
		for i := range columns {
			if i == rowNumbers && len(columns) > 1 && !r.options.EachColumn {
				r.Notices = append(r.Notices, name+": the column of row numbers was left out of the key")
			} else if i != l.weight {
				l.key = append(l.key, i)
			}
		}
	}
	if len(r.options.keyColumns()) == 0 || r.options.EachColumn {
		columns = r.matchFirst(name, slices.Concat(columns, r.input.pathNames), l.key)
	}
	if len(l.key) == 0 && !r.options.EachColumn {
		return layout{}, errors.New("has no column to be the key")
	}
	if l.integer && len(l.key) != 1 {
		return layout{}, fmt.Errorf("an integer key is a single column, and the table has %d; choose one", len(l.key))
	}
	if l.value != nil && len(l.key) != 1 {
		return layout{}, fmt.Errorf("the values are a single column, and the table has %d; choose one with Options.Columns", len(l.key))
	}
	if r.options.EachColumn {
		if len(l.key) > MaxColumns {
			return layout{}, ErrTooManyColumns
		}
		l.names = uniqueNames(columns, l.key)
	}
	return l, nil
}

// ErrTooManyColumns is the error for more than MaxColumns.
var ErrTooManyColumns = fmt.Errorf("there are more columns than the limit of %d; choose some", MaxColumns)

// resolve finds the selected columns in a format that has no list of them. The key is left empty if none is selected.
func (r *Reader) resolve(find func(ref string) (int, error)) (layout, error) {
	return r.resolveAmong(math.MaxInt32/2, find)
}

// resolveAmong is resolve for rows of fewer than width cells.
func (r *Reader) resolveAmong(width int, find func(ref string) (int, error)) (layout, error) {
	o, c := r.options, columnFinder{input: r.input, find: find, pathAt: width}
	l := layout{
		weight: -1, weighted: o.Weighted(), integer: o.KeyType == Int, byValue: o.ByValue, skipBad: o.Table.SkipBad,
		numbers: r.input.numbers, zone: r.zone, pathAt: width, path: r.input.pathCells,
	}
	refs := o.keyColumns()
	if o.Values && len(refs) > 1 {
		refs = []string{strings.Join(refs, "+")}
	}
	for _, ref := range refs {
		switch {
		case o.Values:
			l.value = c.timeOperand(ref)
			l.key = append(l.key, l.value.at)
		case o.EachColumn || l.integer:
			l.key = append(l.key, c.column(ref))
		default:
			at, b := c.group(ref)
			l.key, l.keyBuckets = append(l.key, at), append(l.keyBuckets, b)
		}
	}
	if !slices.ContainsFunc(l.keyBuckets, func(b bucket) bool { return b.operand != nil }) {
		l.keyBuckets = nil
	}
	if o.Values && l.value == nil {
		l.value = c.operand("", -1)
	}
	for _, entry := range o.By {
		at, b := c.group(entry)
		l.group, l.buckets = append(l.group, at), append(l.buckets, b)
	}
	if o.Weight != "" {
		l.weight = c.own(o.Weight)
	}
	for _, condition := range r.conditions {
		l.filters = append(l.filters, newFilter(condition, c.compared(condition), r.zone, r.input.isLog))
	}
	// A regular expression costs the most, so other conditions get the chance to spare it.
	slices.SortStableFunc(l.filters, func(a, b filter) int { return int(a.as) - int(b.as) })
	if c.err != nil {
		return layout{}, c.err
	}
	return l, nil
}

// columnFinder looks for columns in the rows, and then in the path. It keeps its first error.
type columnFinder struct {
	*input
	find   func(ref string) (int, error)
	pathAt int
	err    error
}

// own returns a column of the rows.
func (c *columnFinder) own(ref string) int {
	at, err := c.find(ref)
	if c.err == nil {
		c.err = err
	}
	return at
}

// isOwn reports whether the rows have a column, or two, of this name. In JSON, find takes any name.
func (c *columnFinder) isOwn(ref string) bool {
	if c.isJSON {
		return c.hasMember(ref)
	}
	_, err := c.find(ref)
	return err == nil || errors.Is(err, table.ErrTwoColumns)
}

func (c *columnFinder) column(ref string) int {
	if at := pathColumn(c.pathNames, ref); at >= 0 && !c.isOwn(ref) {
		return c.pathAt + at
	}
	failed := c.err != nil
	at := c.own(ref)
	if !failed && c.err != nil && c.pathNames != nil {
		c.err = fmt.Errorf("%w; its path gives %s", c.err, escape.List(c.pathNames, 10, escape.Quote))
	}
	return at
}

// group finds an entry of Selection.By, or a part of the key.
func (c *columnFinder) group(entry string) (int, bucket) {
	ref, unit := ParseBy(entry)
	if unit == "" || c.isOwn(entry) {
		failed := c.err != nil
		at := c.column(entry)
		if !failed && c.err != nil && strings.Contains(entry, ":") {
			c.err = fmt.Errorf("%w; for buckets of time, the units are %s", c.err, escape.List(times.Units(), 10, func(u times.Unit) string { return string(u) }))
		}
		return at, bucket{}
	}
	o := c.timeOperand(ref)
	return o.at, bucket{o, unit}
}

// compared finds the column of a condition.
func (c *columnFinder) compared(by condition) *operand {
	if by.as == asTime {
		return c.timeOperand(by.column)
	}
	o := c.operand(by.column, c.column(by.column))
	if by.needsWords() {
		o.word = &by
	}
	// JSON's members are known only to scanJSON.
	if c.err == nil {
		c.err = by.checkNotColumn(func(name string) bool { return pathColumn(c.pathNames, name) >= 0 || !c.isJSON && c.isOwn(name) })
	}
	return o
}

func (c *columnFinder) operand(ref string, at int) *operand {
	o := &operand{ref: ref, at: at, addsTries: isUpstreamTime(ref)}
	c.operands = append(c.operands, o)
	return o
}

// movePath makes room for rows of width cells.
func (l *layout) movePath(width int) {
	move := func(at *int) {
		if *at >= l.pathAt {
			*at += width - l.pathAt
		}
	}
	for i := range l.key {
		move(&l.key[i])
	}
	for i := range l.group {
		move(&l.group[i])
	}
	for _, o := range l.operands() {
		move(&o.at)
		for i := range o.more {
			move(&o.more[i])
		}
	}
	l.pathAt = width
}

func (l *layout) operands() (all []*operand) {
	for _, b := range slices.Concat(l.buckets, l.keyBuckets) {
		all = append(all, b.operand)
	}
	for _, f := range l.filters {
		all = append(all, f.operand)
	}
	return slices.DeleteFunc(append(all, l.value), func(o *operand) bool { return o == nil })
}

// columns returns those of a row that anything is made of, so that a format can spare the work for the others.
func (l *layout) columns() []int {
	used := slices.Concat(l.key, l.group, []int{l.weight})
	for _, o := range l.operands() {
		used = append(append(used, o.at), o.more...)
	}
	slices.Sort(used)
	return slices.DeleteFunc(slices.Compact(used), func(column int) bool { return column < 0 || column >= l.pathAt })
}

// uses reports whether a column is among columns.
func (l *layout) uses(column int) bool { return slices.Contains(l.columns(), column) }

// matchFirst returns the columns' names as the first table spelt them. If the chosen ones are those
// that it gave, it puts them in that table's order.
func (r *Reader) matchFirst(name string, columns []string, chosen []int) []string {
	if len(r.firstColumns) == 0 {
		for _, i := range chosen {
			r.firstColumns = append(r.firstColumns, columns[i])
		}
		return columns
	}
	// Case and padding matter only where they tell two columns apart.
	fold := func(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
	alike := map[string][]int{}
	for _, i := range chosen {
		alike[fold(columns[i])] = append(alike[fold(columns[i])], i)
	}
	spelt, order := slices.Clone(columns), make([]int, 0, len(chosen))
	for _, first := range r.firstColumns {
		unmatched := alike[fold(first)]
		at := slices.IndexFunc(unmatched, func(i int) bool { return columns[i] == first })
		if at < 0 && len(unmatched) == 1 && !slices.Contains(r.firstColumns, columns[unmatched[0]]) {
			at = 0
		}
		if at >= 0 {
			spelt[unmatched[at]], order = first, append(order, unmatched[at])
			alike[fold(first)] = slices.Delete(unmatched, at, at+1)
		}
	}
	if len(order) == len(chosen) && len(order) == len(r.firstColumns) {
		copy(chosen, order)
	} else if !r.options.EachColumn {
		r.Notices = append(r.Notices, name+": its columns are not named as the first table's are, so whole rows were matched by position")
	}
	return spelt
}

// uniqueNames tells columns of one name apart by their positions.
func uniqueNames(columns []string, chosen []int) []string {
	names, seen := make([]string, len(chosen)), map[string]bool{}
	for i, column := range chosen {
		for names[i] = columns[column]; seen[names[i]]; {
			names[i] += fmt.Sprintf(" (column %d)", column+1)
		}
		seen[names[i]] = true
	}
	return names
}

// newBatch returns a batch that has the layout's columns, even if no row comes.
func (l *layout) newBatch() Batch {
	var b Batch
	for _, name := range l.names {
		b.Columns = append(b.Columns, Column{Name: name, numbers: l.numbers})
	}
	return b
}

// isSimple reports whether the key is one cell as it stands, and nothing else of the row matters.
func (l *layout) isSimple() bool {
	return len(l.key) == 1 && l.key[0] < l.pathAt && l.names == nil && len(l.group) == 0 && len(l.filters) == 0 &&
		!l.weighted && !l.integer && !l.byValue && l.value == nil && l.keyBuckets == nil
}
