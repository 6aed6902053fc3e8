package stream

import (
	"slices"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/internal/kernel"
)

// A reader's batch is valid only for one call. These functions work on batches of our own.

// rowCount returns the number of keys or values in a batch.
func rowCount(b *keys.Batch) int { return max(len(b.Keys.Fingerprints), len(b.Values)) }

func hasWeights(round []*keys.Batch) bool {
	return slices.ContainsFunc(round, func(b *keys.Batch) bool { return len(b.Weights) > 0 })
}

// clearRows empties a batch of our own, and keeps its memory. Weights become nil, which stands for all 1.
func clearRows(b *keys.Batch) {
	b.Keys.Data, b.Keys.Spans, b.Keys.Fingerprints = b.Keys.Data[:0], b.Keys.Spans[:0], b.Keys.Fingerprints[:0]
	b.Groups.Data, b.Groups.Spans, b.Values = b.Groups.Data[:0], b.Groups.Spans[:0], b.Values[:0]
	b.EmptyGroups.Data, b.EmptyGroups.Spans, b.Weights = b.EmptyGroups.Data[:0], b.EmptyGroups.Spans[:0], nil
}

// batchBytes is about the memory that a batch of our own takes.
func batchBytes(b *keys.Batch) int {
	return len(b.Keys.Data) + len(b.Groups.Data) + len(b.EmptyGroups.Data) + 8*(b.EmptyGroups.Len()+b.Keys.Len()+b.Groups.Len()+rowCount(b)+len(b.Weights))
}

func appendKey(l *keys.List, key []byte) {
	start := len(l.Data)
	l.Data = append(l.Data, key...)
	l.Spans = append(l.Spans, kernel.Span{Start: uint32(start), End: uint32(len(l.Data))})
}

// appendRows appends some keys of a batch, with their groups.
func appendRows(dst, src *keys.Batch, r rowRun) {
	dst.Keys.Fingerprints = append(dst.Keys.Fingerprints, rowsOf(src.Keys.Fingerprints, r)...)
	for _, span := range rowsOf(src.Keys.Spans, r) {
		appendKey(&dst.Keys, src.Keys.Data[span.Start:span.End])
	}
	for _, span := range rowsOf(src.Groups.Spans, r) {
		appendKey(&dst.Groups, src.Groups.Data[span.Start:span.End])
	}
}

// rowRun is some consecutive rows of a batch of a round, and the sketch that they are for.
type rowRun struct{ sketch, batch, from, to uint32 }

func (r rowRun) len() int { return int(r.to - r.from) }

// viewRows makes dst show the rows of a run where they are, less their groups.
func viewRows(dst *keys.Batch, round []*keys.Batch, r rowRun) {
	b := round[r.batch]
	dst.Keys.Data, dst.Keys.Spans, dst.Keys.Fingerprints = b.Keys.Data, rowsOf(b.Keys.Spans, r), rowsOf(b.Keys.Fingerprints, r)
	dst.Values, dst.Weights = rowsOf(b.Values, r), rowsOf(b.Weights, r)
}

// rowsOf is nil for a column that the batch does not have.
func rowsOf[T any](column []T, r rowRun) []T {
	if len(column) == 0 {
		return nil
	}
	return column[r.from:r.to]
}

// gatherRows makes dst a copy of some runs of a round, less their groups.
func gatherRows(dst *keys.Batch, round []*keys.Batch, runs []rowRun) {
	clearRows(dst)
	for _, r := range runs {
		b := round[r.batch]
		dst.Values = appendFew(dst.Values, rowsOf(b.Values, r))
		dst.Keys.Fingerprints = appendFew(dst.Keys.Fingerprints, rowsOf(b.Keys.Fingerprints, r))
		dst.Weights = appendFew(dst.Weights, rowsOf(b.Weights, r))
		for _, span := range rowsOf(b.Keys.Spans, r) {
			appendKey(&dst.Keys, b.Keys.Data[span.Start:span.End])
		}
	}
}

// appendFew spares the call that append makes to copy a slice.
func appendFew[T any](dst, src []T) []T {
	for _, x := range src { //nolint:staticcheck // the loop is the point
		dst = append(dst, x)
	}
	return dst
}

// gather returns the elements of src in the order given, in the memory of dst. It is empty if src is.
func gather[T any](dst, src []T, order []uint32) []T {
	if len(src) == 0 {
		return dst[:0]
	}
	dst = resize(dst, len(order))
	for to, from := range order {
		dst[to] = src[from]
	}
	return dst
}

// gatherList is gather for a list's keys, whose text it also puts in the new order.
func gatherList(dst, src *keys.List, order []uint32) {
	data, spans := dst.Data[:0], gather(dst.Spans, src.Spans, order)
	for i, span := range spans {
		start := len(data)
		if key := src.Data[span.Start:span.End]; len(key) <= shortKey && cap(key) >= shortKey && cap(data)-start >= shortKey {
			// A copy of a fixed size needs no call.
			*(*[shortKey]byte)(data[start : start+shortKey]) = [shortKey]byte(key[:shortKey])
			data = data[:start+len(key)]
		} else {
			data = append(data, key...)
		}
		spans[i] = kernel.Span{Start: uint32(start), End: uint32(len(data))}
	}
	dst.Data, dst.Spans, dst.Fingerprints = data, spans, gather(dst.Fingerprints, src.Fingerprints, order)
}

// shortKey is the size of one SIMD move.
const shortKey = 16

// resize returns a slice of length n, with any content.
func resize[T any](slice []T, n int) []T { return slices.Grow(slice[:0], n)[:n] }
