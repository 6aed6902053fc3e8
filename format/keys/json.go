package keys

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/escape"
)

// jsonField is a dotted path that was asked for. Each dot may lead into a member or be part of a member's name,
// as in labels.app.k8s.io/name. The shortest name that leads to a value counts.
type jsonField struct {
	ref string
	// escaped[i][j] is parts i to i + j of the path as one name, in gjson's spelling.
	escaped [][]string
	// outer[j] indexes, among the scanner's names, parts 0 to j as one.
	outer []int
	seen  atomic.Bool
}

// newJSONField adds the members that the path needs to names.
func newJSONField(ref string, names *[]string) *jsonField {
	f, parts := &jsonField{ref: ref}, strings.Split(ref, ".")
	for i := range parts {
		name := strings.Join(parts[:i+1], ".")
		if !slices.Contains(*names, name) {
			*names = append(*names, name)
		}
		f.outer, f.escaped = append(f.outer, slices.Index(*names, name)), append(f.escaped, nil)
		for j := i; j < len(parts); j++ {
			f.escaped[i] = append(f.escaped[i], gjson.Escape(strings.Join(parts[i:j+1], ".")))
		}
	}
	return f
}

// cell returns cellOf the field in the record that s has scanned, or nothing if it has none.
func (f *jsonField) cell(space *[]byte, s *jsonScanner, record []byte) []byte {
	value, plain := s.value(f.outer[len(f.outer)-1])
	if len(f.outer) > 1 || record[0] == '[' {
		if nested := f.follow(s, record); len(nested) > 0 {
			value, plain = nested, false
		}
	}
	if len(value) > 0 && !f.seen.Load() {
		f.seen.Store(true)
	}
	if plain && value[0] == '"' {
		return value[1 : len(value)-1]
	}
	return cellOf(space, value)
}

func (f *jsonField) follow(s *jsonScanner, record []byte) []byte {
	if record[0] == '[' {
		return f.within(record, 0)
	}
	for j, name := range f.outer[:len(f.outer)-1] {
		outer, _ := s.value(name)
		if found := f.within(outer, j+1); len(found) > 0 {
			return found
		}
	}
	return nil
}

// within returns what the path leads to in a value, from part i on.
func (f *jsonField) within(value []byte, i int) []byte {
	if i == len(f.escaped) {
		return value
	}
	if !isContainer(value) {
		return nil
	}
	for j, name := range f.escaped[i] {
		if found := f.within(rawOf(parseJSON(value).Get(name)), i+j+1); len(found) > 0 {
			return found
		}
	}
	return nil
}

func isContainer(value []byte) bool { return byteAt(value, 0) == '{' || byteAt(value, 0) == '[' }

// parseJSON and rawOf share the bytes, which are only to be read.
func parseJSON(valid []byte) gjson.Result {
	return gjson.Parse(unsafe.String(unsafe.SliceData(valid), len(valid)))
}

func rawOf(value gjson.Result) []byte {
	return unsafe.Slice(unsafe.StringData(value.Raw), len(value.Raw))
}

// cellOf returns a string unescaped, nothing for null, and any other value as it is spelt.
func cellOf(space *[]byte, value []byte) []byte {
	switch byteAt(value, 0) {
	case '"':
		return unquote(space, value)
	case 'n':
		return nil
	}
	return value
}

// eachLeaf visits the values that are not objects, with their dotted paths.
func eachLeaf(path []byte, object gjson.Result, visit func(path []byte, value gjson.Result)) {
	object.ForEach(func(name, value gjson.Result) bool {
		if inner := append(path, name.Str...); value.IsObject() { //nolint:gocritic // siblings share the buffer
			eachLeaf(append(inner, '.'), value, visit)
		} else {
			visit(inner, value)
		}
		return true
	})
}

// jsonRecords notes, for all threads, whether a file has any record.
type jsonRecords struct{ seen atomic.Bool }

func (j *jsonRecords) scan(s *jsonScanner, line []byte) ([]byte, error) {
	record, err := s.scan(line)
	if err == nil && !j.seen.Load() {
		j.seen.Store(true)
	}
	return record, err
}

// isDocument reports whether a value could be a whole table: an array, or an object of nothing but containers.
func isDocument(value []byte) (document bool) {
	if value[0] != '{' {
		return value[0] == '['
	}
	parseJSON(value).ForEach(func(_, member gjson.Result) bool {
		document = isContainer(rawOf(member))
		return document
	})
	return document
}

// ErrNoField is wrapped by the error for a column that no record of JSON has.
var ErrNoField = errors.New("no record has the field")

func (r *Reader) scanJSON(src *source.Source, emit func(*Batch) error) error {
	var (
		records jsonRecords
		fields  []*jsonField
		names   []string
	)
	l, err := r.resolve(func(ref string) (int, error) {
		fields = append(fields, newJSONField(ref, &names))
		return len(fields) - 1, nil
	})
	for _, c := range r.conditions {
		err = cmp.Or(err, c.checkNotColumn(func(name string) bool {
			member := gjson.Escape(name)
			return headHas(src, member) || strings.Contains(name, ".") && headHas(src, strings.ReplaceAll(member, `\.`, "."))
		}))
	}
	if err != nil {
		return src.Errorf(0, "%w", err)
	}
	parser := func() lineParser { return jsonRowParser(&l, fields, newJSONScanner(names), &records) }
	switch {
	case r.options.EachColumn && len(l.key) == 0:
		parser = func() lineParser { return jsonColumnParser(&l, fields, newJSONScanner(names), &records) }
	case r.options.EachColumn:
		positions := make([]int, len(l.key))
		for i := range positions {
			positions[i] = i
		}
		l.names = uniqueNames(r.options.Columns, positions)
	case len(l.key) == 0 && l.weight >= 0:
		return src.Errorf(0, "a weight in JSON needs the key's columns to be named")
	case len(l.key) == 0:
		l.key = []int{len(fields)}
	}
	example, err := firstLine(src)
	if err != nil {
		return err
	}
	if err := r.scanLines(src, parser, emit); err != nil || !records.seen.Load() {
		return err
	}
	// A field that no record has is far more likely misspelt than always absent.
	if i := slices.IndexFunc(fields, func(f *jsonField) bool { return !f.seen.Load() }); i >= 0 {
		return src.Errorf(0, "%w %s%s", ErrNoField, escape.Quote(fields[i].ref), listFields(example))
	}
	return nil
}

func jsonRowParser(l *layout, fields []*jsonField, scanner *jsonScanner, records *jsonRecords) lineParser {
	// The last cell is the whole record.
	cells, space := make([][]byte, len(fields)+1), []byte(nil)
	simple := l.isSimple() && len(fields) == 1
	return lineParser{batch: l.newBatch(), add: func(b *Batch, line []byte, sign int64) error {
		record, err := records.scan(scanner, line)
		if err != nil {
			return err
		}
		if space = space[:0]; simple {
			b.addCell(fields[0].cell(&space, scanner, record))
			return nil
		}
		for i, field := range fields {
			cells[i] = field.cell(&space, scanner, record)
		}
		cells[len(fields)] = record
		return l.addRow(b, cells, sign)
	}}
}

func isJSONObject(line []byte) bool {
	record, err := newJSONScanner(nil).scan(line)
	return err == nil && record[0] == '{'
}

func listFields(line []byte) string {
	const most = 40
	var names []string
	if isJSONObject(line) {
		eachLeaf(nil, parseJSON(line), func(path []byte, _ gjson.Result) {
			if len(names) < most {
				names = append(names, escape.Quote(string(path)))
			}
		})
	}
	if names == nil {
		return "; JSON Lines has one object on each line"
	}
	return "; the first has " + strings.Join(names, ", ")
}

// jsonColumnParser makes a column of each path that it meets. It starts afresh with every batch,
// so that the columns are in order of first appearance whichever thread had the batch before.
// The fields are those of the layout's filters.
func jsonColumnParser(l *layout, fields []*jsonField, scanner *jsonScanner, records *jsonRecords) lineParser {
	var (
		index   = map[string]int{}
		cells   = make([][]byte, len(fields))
		lastRow []int64
		space   []byte
		path    = make([]byte, 0, 256)
	)
	return lineParser{add: func(b *Batch, line []byte, _ int64) error {
		record, err := records.scan(scanner, line)
		if err != nil {
			return err
		}
		object := parseJSON(record)
		if !object.IsObject() {
			return errors.New("the JSON value is not an object, so it has no columns")
		}
		space = space[:0]
		for i, field := range fields {
			cells[i] = field.cell(&space, scanner, record)
		}
		if passes, err := l.passes(b, cells); !passes {
			return err
		}
		if b.Rows++; b.Rows == 1 {
			clear(index)
			b.Columns, lastRow = b.Columns[:0], lastRow[:0]
		}
		eachLeaf(path, object, func(path []byte, value gjson.Result) {
			i, known := index[string(path)]
			if !known {
				if i = len(b.Columns); i == MaxColumns {
					err = ErrTooManyColumns
					return
				}
				b.Columns, lastRow = slices.Grow(b.Columns, 1)[:i+1], append(lastRow, 0)
				b.Columns[i].Name, index[string(path)] = string(path), i
				b.Columns[i].Keys.reset()
			}
			// Of two values with one name, the first counts.
			space = space[:0]
			if cell := cellOf(&space, rawOf(value)); lastRow[i] != b.Rows && len(cell) > 0 {
				b.Columns[i].Keys.add(cell)
			}
			lastRow[i] = b.Rows
		})
		return err
	}}
}
