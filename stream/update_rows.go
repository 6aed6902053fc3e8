package stream

// Rounds of a fixed number of rows, for a summary whose bytes depend on where the rounds end. Each ends at a row that
// depends on the keys and groups alone, and not on how they came in batches. Long text ends it early.

import "github.com/circa/circa/format/keys"

// addByRows takes keys without weights.
func (u *updater) addByRows(b *keys.Batch) error {
	if len(u.filling.batches) == 0 {
		u.filling.batches = append(u.filling.batches, new(keys.Batch))
	}
	first := u.filling.batches[0]
	first.Empty, first.Bad, first.Filtered = first.Empty+b.Empty, first.Bad+b.Bad, first.Filtered+b.Filtered
	rows, restBytes := b.Keys.Len(), b.KeyBytes()
	for _, span := range b.Groups.Spans {
		restBytes += int(span.End - span.Start)
	}
	fits := func(rows int) bool { return u.rows+rows <= u.roundRows && u.size+restBytes < mostRoundText }
	// A large batch is kept whole, and the rounds only point into it. A small or sparse one is copied.
	// So is one of groups that two rounds share, since a round reorders such a batch.
	kept := rows >= fewRows && len(b.Keys.Data) <= denseBytesPerKey*rows && (b.Groups.Len() == 0 || fits(rows))
	if kept {
		own := u.spareBatch()
		b.MoveTo(own, true)
		b, own.Empty, own.Bad, own.Filtered = own, 0, 0, 0
	}
	for from := 0; from < rows; {
		to, size := rows, u.size+restBytes
		if !fits(rows - from) {
			to, size = u.roundEnd(b, from)
		}
		run := rowRun{from: uint32(from), to: uint32(to)}
		switch {
		case !kept:
			appendRows(u.batchWithRoom(), b, run)
		case run.len() == rows:
			u.filling.batches = append(u.filling.batches, b)
		default:
			view := new(keys.Batch)
			viewRows(view, []*keys.Batch{b}, run)
			u.filling.batches = append(u.filling.batches, view)
		}
		if kept && to == rows {
			u.filling.memory = append(u.filling.memory, b)
		}
		from, restBytes = to, restBytes-(size-u.size)
		if u.rows, u.size = u.rows+run.len(), size; u.rows == u.roundRows || size >= mostRoundText {
			if err := u.start(); err != nil {
				return err
			}
		}
	}
	return nil
}

// roundEnd returns the first row of a batch, from a given one on, that the next round has no room for, and the round's size up to it.
func (u *updater) roundEnd(b *keys.Batch, from int) (row, size int) {
	spans, groups := b.Keys.Spans[:min(b.Keys.Len(), from+u.roundRows-u.rows)], b.Groups.Spans
	for row, size = from, u.size; row < len(spans) && size < mostRoundText; row++ {
		if size += int(spans[row].End - spans[row].Start); row < len(groups) {
			size += int(groups[row].End - groups[row].Start)
		}
	}
	return row, size
}

// batchWithRoom returns the last batch of the next round if that has few rows and memory of its own, and otherwise a new one.
func (u *updater) batchWithRoom() *keys.Batch {
	if r := u.filling; len(r.memory) > 0 {
		if last := r.batches[len(r.batches)-1]; last == r.memory[len(r.memory)-1] && last.Keys.Len() < fewRows {
			return last
		}
	}
	return u.newBatch()
}
