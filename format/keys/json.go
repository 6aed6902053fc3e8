package keys

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/escape"
)

// MaxNesting is the deepest that arrays and objects may nest in a line of JSON.
const MaxNesting = 1000

// jsonField is a dotted path that was asked for.
type jsonField struct {
	ref string
	// nested goes down at each dot. flat is for a name that has the dots in it.
	nested, flat string
	seen         atomic.Bool
}

func newJSONField(ref string) *jsonField {
	parts := strings.Split(ref, ".")
	for i, part := range parts {
		parts[i] = gjson.Escape(part)
	}
	return &jsonField{ref: ref, nested: strings.Join(parts, "."), flat: gjson.Escape(ref)}
}

func (f *jsonField) get(record string) []byte {
	value := gjson.Get(record, f.nested)
	if !value.Exists() && f.flat != f.nested {
		value = gjson.Get(record, f.flat)
	}
	if value.Exists() && !f.seen.Load() {
		f.seen.Store(true)
	}
	return cellOf(value)
}

// cellOf returns a string unescaped, nothing for null, and any other value as it is spelt.
// The bytes are only to be read.
func cellOf(value gjson.Result) []byte {
	text := value.Raw
	if value.Type == gjson.String || value.Type == gjson.Null {
		text = value.Str
	}
	return unsafe.Slice(unsafe.StringData(text), len(text))
}

// checkJSON returns a valid line as a string that shares its bytes.
func checkJSON(line []byte) (string, error) {
	if tooDeep(line) {
		return "", fmt.Errorf("the JSON nests deeper than the limit of %d", MaxNesting)
	}
	if !gjson.ValidBytes(line) {
		return "", fmt.Errorf("%s is not valid JSON; JSON Lines has one whole value on each line", escape.Quote(string(line)))
	}
	return unsafe.String(unsafe.SliceData(line), len(line)), nil
}

// tooDeep guards the validator, which recurses.
func tooDeep(line []byte) bool {
	if len(line) <= MaxNesting || bytes.Count(line, []byte("["))+bytes.Count(line, []byte("{")) <= MaxNesting {
		return false
	}
	depth, quoted := 0, false
	for i := 0; i < len(line) && depth <= MaxNesting; i++ {
		switch b := line[i]; {
		case b == '"':
			quoted = !quoted
		case b == '\\':
			i++
		case quoted:
		case b == '[' || b == '{':
			depth++
		case b == ']' || b == '}':
			depth--
		}
	}
	return depth > MaxNesting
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

func (r *Reader) scanJSON(src *source.Source, emit func(*Batch) error) error {
	if r.options.EachColumn && len(r.options.Columns) == 0 {
		return r.scanLines(src, jsonColumnParser, emit)
	}
	var fields []*jsonField
	l, _ := r.resolve(func(ref string) (int, error) {
		fields = append(fields, newJSONField(ref))
		return len(fields) - 1, nil
	})
	if r.options.EachColumn {
		l.names = uniqueNames(r.options.Columns, l.key)
	}
	if len(l.key) == 0 {
		if l.weight >= 0 {
			return src.Errorf(0, "a weight in JSON needs the key's columns to be named")
		}
		l.key = []int{len(fields)}
	}
	if err := src.AsText(); err != nil {
		return err
	}
	head, _ := src.PeekUntil(func(head []byte) bool { return bytes.IndexByte(head, '\n') >= 0 || len(head) > 1<<16 })
	firstLine, _, _ := bytes.Cut(head, []byte("\n"))
	example, records := bytes.Clone(firstLine), atomic.Bool{}
	err := r.scanLines(src, func() lineParser {
		// The last cell is the whole record.
		cells := make([][]byte, len(fields)+1)
		return lineParser{batch: l.newBatch(), add: func(b *Batch, line []byte, sign int64) error {
			record, err := checkJSON(line)
			if err != nil {
				return err
			}
			if !records.Load() {
				records.Store(true)
			}
			for i, field := range fields {
				cells[i] = field.get(record)
			}
			cells[len(fields)] = bytes.TrimSpace(line)
			return l.addRow(b, cells, sign)
		}}
	}, emit)
	// A field that no record has is far more likely misspelt than always absent.
	if i := slices.IndexFunc(fields, func(f *jsonField) bool { return !f.seen.Load() }); err == nil && i >= 0 && records.Load() {
		return src.Errorf(0, "no record has the field %s%s", escape.Quote(fields[i].ref), listFields(example))
	}
	return err
}

func listFields(line []byte) string {
	const most = 40
	var names []string
	if record, err := checkJSON(line); err == nil && gjson.Parse(record).IsObject() {
		eachLeaf(nil, gjson.Parse(record), func(path []byte, _ gjson.Result) {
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
func jsonColumnParser() lineParser {
	var (
		index   = map[string]int{}
		lastRow []int64
		path    = make([]byte, 0, 256)
	)
	return lineParser{add: func(b *Batch, line []byte, _ int64) error {
		record, err := checkJSON(line)
		if err != nil {
			return err
		}
		object := gjson.Parse(record)
		if !object.IsObject() {
			return errors.New("the JSON value is not an object, so it has no columns")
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
			if cell := cellOf(value); lastRow[i] != b.Rows && len(cell) > 0 {
				b.Columns[i].Keys.add(cell)
			}
			lastRow[i] = b.Rows
		})
		return err
	}}
}
