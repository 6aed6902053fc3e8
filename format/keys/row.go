package keys

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/circa/circa/format/times"
	"github.com/circa/circa/internal/escape"
)

// addCell is addRow for a simple layout. It is small enough to be inlined into the loop over the rows.
func (b *Batch) addCell(cell []byte) {
	if len(cell) == 0 {
		b.Empty++
	} else {
		b.Keys.add(cell)
	}
}

// cell returns a column of a row, or of the path.
func (l *layout) cell(cells [][]byte, column int) []byte {
	if column >= l.pathAt {
		return l.path[column-l.pathAt]
	}
	return cells[column]
}

// prepare gives a new batch its clock.
func (l *layout) prepare(b *Batch) {
	if b.clock == nil {
		b.scratch = l.newScratch()
	}
}

func (l *layout) newScratch() scratch {
	all := slices.Concat(l.buckets, l.keyBuckets)
	s := scratch{clock: times.NewClock(l.zone), buckets: make([]*times.Buckets, len(all)), key: make([][]byte, len(l.keyBuckets)), group: make([][]byte, len(l.buckets))}
	for i, b := range all {
		if b.operand != nil {
			s.buckets[i] = s.clock.Buckets(b.unit)
		}
	}
	return s
}

// addRow adds a row whose weight, unless a cell has it, is sign. A bad row leaves the batch as it was.
func (l *layout) addRow(b *Batch, cells [][]byte, sign int64) (err error) {
	if len(l.filters) > 0 {
		if passes, err := l.passes(b, cells); !passes {
			return err
		}
	}
	if l.names != nil {
		l.addEach(b, cells)
		return nil
	}
	l.prepare(b)
	var v value
	key := l.cell(cells, l.key[0])
	empty := len(key) == 0 && !slices.ContainsFunc(l.key, func(column int) bool { return len(l.cell(cells, column)) > 0 })
	if l.value != nil {
		if l.value.more != nil {
			key = l.joinTime(&b.scratch, l.value, key, cells)
		}
		if v, err = l.readValue(b, key); err != nil && !errors.Is(err, errNoValue) {
			return l.value.blame(err)
		}
		empty = err != nil
	} else if l.keyBuckets != nil {
		if err := l.findParts(&b.scratch, cells, true); err != nil {
			return err
		}
		empty = !slices.ContainsFunc(b.key, func(part []byte) bool { return len(part) > 0 })
	}
	if empty {
		if b.Empty++; l.value != nil && len(l.group) > 0 && l.findParts(&b.scratch, cells, false) == nil {
			b.EmptyGroups.addJoined(b.group)
		}
		return nil
	}
	weight := sign
	if l.weight >= 0 {
		if weight, err = parseInteger("weight", cells[l.weight]); err != nil {
			if !l.skipBad && isMissing(cells[l.weight]) {
				return fmt.Errorf("%w; Options.SkipBad leaves out the rows that have no weight", err)
			}
			return err
		}
	}
	if len(l.group) > 0 {
		if err := l.findParts(&b.scratch, cells, false); err != nil {
			return err
		}
	}
	switch {
	case l.value != nil:
		err = l.addValue(b, v)
	case len(l.key) == 1 && !l.integer && !l.byValue && l.keyBuckets == nil:
		b.Keys.add(key)
	default:
		err = l.addKey(b, cells)
	}
	if err != nil {
		return err
	}
	if len(l.group) > 0 {
		b.Groups.addJoined(b.group)
	}
	if l.weighted {
		b.Weights = append(b.Weights, weight)
	}
	return nil
}

// addEach adds each cell to its own column.
func (l *layout) addEach(b *Batch, cells [][]byte) {
	b.Rows++
	for i, column := range l.key {
		if cell := l.cell(cells, column); len(cell) > 0 {
			b.Columns[i].Keys.add(cell)
		}
	}
}

// findParts sets the parts of the row's group, or of a key that has buckets.
func (l *layout) findParts(s *scratch, cells [][]byte, ofKey bool) error {
	parts, columns, buckets, first := s.group, l.group, l.buckets, 0
	if ofKey {
		parts, columns, buckets, first = s.key, l.key, l.keyBuckets, len(l.buckets)
	}
	for i, bucket := range buckets {
		if bucket.operand == nil {
			parts[i] = l.cell(cells, columns[i])
			continue
		}
		cell := l.cell(cells, bucket.at)
		if bucket.more != nil {
			cell = l.joinTime(s, bucket.operand, cell, cells)
		}
		if t, err := bucket.time(s, cell); err == nil {
			parts[i] = s.buckets[first+i].Key(t)
		} else if parts[i] = nil; !errors.Is(err, errNoValue) {
			return bucket.blame(err)
		}
	}
	return nil
}

// addKey adds a key that is more than one cell as it stands.
func (l *layout) addKey(b *Batch, cells [][]byte) error {
	if l.integer {
		key, err := parseInteger("key", l.cell(cells, l.key[0]))
		if err == nil {
			b.Keys.add(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), uint64(key)))
		}
		return err
	}
	if l.keyBuckets == nil {
		b.key = b.key[:0]
		for _, column := range l.key {
			b.key = append(b.key, l.cell(cells, column))
		}
	}
	if l.byValue {
		b.addByValue(b.key, l.decimalComma)
	} else {
		b.Keys.addJoined(b.key)
	}
	return nil
}

// addJoined adds one cell as it is, or several as a row of CSV, which no other cells give.
func (l *List) addJoined(cells [][]byte) {
	if len(cells) == 1 {
		l.add(cells[0])
		return
	}
	start := len(l.own)
	for i, cell := range cells {
		if i > 0 {
			l.own = append(l.own, ',')
		}
		l.own = appendQuoted(l.own, cell)
	}
	l.endKey(start)
}

func appendQuoted(out, cell []byte) []byte {
	if !slices.ContainsFunc(cell, func(b byte) bool { return b == ',' || b == '"' || b == '\n' || b == '\r' }) {
		return append(out, cell...)
	}
	out = append(out, '"')
	for _, b := range cell {
		if out = append(out, b); b == '"' {
			out = append(out, b)
		}
	}
	return append(out, '"')
}

// cutSign splits the leading + or - from a signed line.
func cutSign(line []byte) (rest []byte, sign int64, err error) {
	switch {
	case bytes.HasPrefix(line, []byte("+")):
		return line[1:], 1, nil
	case bytes.HasPrefix(line, []byte("-")):
		return line[1:], -1, nil
	}
	return nil, 0, fmt.Errorf("a signed line starts with + or -, and this is %s", escape.Quote(string(line)))
}
