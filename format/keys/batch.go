package keys

import (
	"slices"

	"github.com/circa/circa/hashing"
)

// Batch holds the rows of one piece of the input, in order. It is valid only until the function
// that received it returns.
type Batch struct {
	Keys List
	// Groups has each key's group, if Selection.By is set. It has no fingerprints.
	Groups List
	// Weights has each key's weight, or is nil if rows have none.
	Weights []int64
	// Empty counts the rows left out for an empty or null key, and Bad those skipped as malformed.
	Empty, Bad int64

	// Columns and Rows take the place of the above under Options.EachColumn.
	Columns []Column
	Rows    int64
}

// Column holds the cells of one column that are not empty.
type Column struct {
	Name string
	Keys List
}

// List is a sequence of keys.
type List struct {
	// Fingerprints has each key's hashing.Fingerprint.
	Fingerprints []uint64

	// data is own, or a chunk of the input.
	data, own []byte
	spans     []span
	ends      []uint32
}

type span struct{ start, end uint32 }

// Len returns the number of keys.
func (l *List) Len() int { return len(l.spans) }

// At returns a key. One of type Int is its 8 bytes; Type.Format gives its text.
func (l *List) At(i int) []byte { return l.data[l.spans[i].start:l.spans[i].end] }

func (l *List) reset() { l.own, l.spans = l.own[:0], l.spans[:0] }

// endKey makes a key of the bytes appended to own since start.
func (l *List) endKey(start int) {
	l.data, l.spans = l.own, append(l.spans, span{uint32(start), uint32(len(l.own))})
}

func (l *List) add(key []byte) {
	start := len(l.own)
	l.own = append(l.own, key...)
	l.endKey(start)
}

func (l *List) fingerprint(seed uint64) {
	fingerprints, data := slices.Grow(l.Fingerprints[:0], len(l.spans))[:len(l.spans)], l.data
	for i, s := range l.spans {
		fingerprints[i] = hashing.Fingerprint(seed, data[s.start:s.end])
	}
	l.Fingerprints = fingerprints
}

func (b *Batch) reset() {
	b.Keys.reset()
	b.Groups.reset()
	for i := range b.Columns {
		b.Columns[i].Keys.reset()
	}
	b.Weights, b.Empty, b.Bad, b.Rows = b.Weights[:0], 0, 0, 0
}

func (b *Batch) fingerprint(seed uint64) {
	b.Keys.fingerprint(seed)
	for i := range b.Columns {
		b.Columns[i].Keys.fingerprint(seed)
	}
}
