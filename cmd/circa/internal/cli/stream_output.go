package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/parallel"
)

// listing is what --output writes, if the answer has a list.
type listing struct {
	columns []string
	// The list has so many items, and rows writes those from lo up to hi. Several calls may run at once.
	items int
	rows  func(w listWriter, lo, hi int) error
}

// listOf returns the listing whose rows are some leading cells and an estimate.
func listOf[T any](items []T, columns []string, cells func(*table.Writer, T) bound.Estimate) listing {
	return listing{slices.Concat(columns, intervalColumns), len(items), func(w listWriter, lo, hi int) error {
		for _, item := range items[lo:hi] {
			if err := w.endWithEstimate(cells(w.Writer, item)); err != nil {
				return err
			}
		}
		return nil
	}}
}

// intervalColumns follow that of an estimate's value.
var intervalColumns = []string{"low", "high", "confidence", "basis"}

type listWriter struct {
	*table.Writer
	// asText says that a whole number is spelt alike as an integer, which is much faster to write.
	asText bool
	// last, if not nil, writes the cells that follow an interval.
	last func()
}

func (w listWriter) endWithEstimate(e bound.Estimate) error {
	for _, x := range [...]float64{e.Value, e.Low, e.High, e.Confidence} {
		if w.asText && x >= 1 && x < 1<<53 && x == math.Trunc(x) {
			w.Int(int64(x))
		} else {
			w.Float(x, 64)
		}
	}
	if w.Text(e.Basis.String()); w.last != nil {
		w.last()
	}
	return w.EndRow()
}

// itemsPerPiece is how many items of a list one thread spells at a time.
const itemsPerPiece = 1 << 12

// writeListing spells a long list on every thread, if its format is lines of text.
func (r *run) writeListing(path string, list listing) error {
	format := outputFormat(path, tableFormats[0])
	if list.items <= itemsPerPiece || !slices.Contains([]string{"csv", "tsv", "jsonl"}, format) {
		return r.writeTable(path, list.columns, func(w *table.Writer) error { return list.rows(listWriter{Writer: w}, 0, list.items) })
	}
	type piece struct {
		lo, hi, neutralized int
		text                bytes.Buffer
		// buffer is kept, since a writer would otherwise make its own for each piece.
		buffer *bufio.Writer
	}
	newPiece := func() *piece {
		p := new(piece)
		p.buffer = bufio.NewWriterSize(&p.text, table.WriterBuffer)
		return p
	}
	raw := r.raw()
	// spell makes a whole table of a piece, so only the first keeps its header.
	spell := func(p *piece) error {
		p.text.Reset()
		w, err := table.NewWriter(p.buffer, format, list.columns)
		if err != nil {
			return err
		}
		w.Raw = raw
		err = cmp.Or(list.rows(listWriter{Writer: w, asText: true}, p.lo, p.hi), w.Flush())
		p.neutralized = w.Neutralized
		return err
	}
	header := newPiece()
	file, err := r.create(path)
	if err := cmp.Or(err, spell(header)); err != nil {
		return err
	}
	next, neutralized := 0, 0
	err = parallel.Pipeline[*piece]{
		NewSlot: newPiece,
		Fetch: func(p *piece) error {
			if p.lo, p.hi = next, min(next+itemsPerPiece, list.items); p.lo == p.hi {
				return io.EOF
			}
			next = p.hi
			return nil
		},
		Work: spell,
		Emit: func(p *piece) error {
			if neutralized += p.neutralized; p.lo > 0 {
				p.text.Next(header.text.Len())
			}
			_, err := p.text.WriteTo(file)
			return err
		},
	}.Run(context.WithoutCancel(r.ctx)) // a partial answer is written after the interrupt
	r.noteNeutralized(path, neutralized)
	return err
}
