package keys

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/circa/circa/internal/kernel"
)

// maxParquetText is the most text that one column of a batch holds.
const maxParquetText = 1 << 30

var errTooMuchText = fmt.Errorf("a batch of rows holds more than the limit of %d MiB in one column", maxParquetText>>20)

// parquetColumn is a column that is read.
type parquetColumn struct {
	index int
	leaf  parquet.LeafColumn
	text  func(out []byte, value parquet.Value) []byte
}

// columnReader gives the cells of one column of one row group as text. A null is empty.
type columnReader struct {
	parquetColumn
	pages parquet.Pages
	page  parquet.Page
	// left is the number of the page's cells still to come.
	left int

	// values are those of a page that has to be spelt.
	values parquet.ValueReader
	buffer []parquet.Value

	// A page of strings has data, cut at offsets, and levels if it has nulls. If the strings are a
	// dictionary's, the page has their indices. next counts the values that were used.
	data    []byte
	offsets []uint32
	levels  []byte
	indices []int32
	next    int
}

func closeColumns(columns []*columnReader) {
	for _, c := range columns {
		parquet.Release(c.page)
		_ = c.pages.Close() // only read
	}
}

// read makes cells the column's next rows.
func (c *columnReader) read(cells *List, rows int) (err error) {
	cells.reset()
	cells.Spans = slices.Grow(cells.Spans, rows)
	for dictionaryAt := -1; err == nil && cells.Len() < rows; {
		switch n := min(c.left, rows-cells.Len()); {
		case n == 0:
			err = c.nextPage()
		case c.text != nil:
			err = c.spell(cells, n)
		case c.indices != nil && len(c.offsets) <= rows+1:
			// One copy of a small dictionary serves all the rows.
			if dictionaryAt < 0 {
				dictionaryAt, cells.own = len(cells.own), append(cells.own, c.data...)
			}
			c.pointAt(cells, n, uint32(dictionaryAt))
		case c.indices != nil:
			c.copyEach(cells, n)
		default:
			c.copyRun(cells, n)
		}
		if len(cells.own) > maxParquetText {
			return errTooMuchText
		}
	}
	cells.Data = append(cells.own, make([]byte, kernel.MurmurPadding)...) //nolint:gocritic // own gets it next
	cells.own = cells.Data
	return err
}

func (c *columnReader) nextPage() error {
	parquet.Release(c.page)
	c.page = nil
	page, err := c.pages.ReadPage()
	if err != nil {
		return fmt.Errorf("a column ends before its row group does: %w", err)
	}
	c.page, c.left = page, int(page.NumValues())
	if c.text != nil {
		c.values = page.Values()
		return nil
	}
	c.levels, c.indices, c.next = nil, nil, 0
	if page.NumNulls() > 0 {
		c.levels = page.DefinitionLevels()
	}
	values := page.Data()
	if dictionary := page.Dictionary(); dictionary != nil {
		c.indices, values = values.Int32(), dictionary.Page().Data()
	}
	c.data, c.offsets = values.ByteArray()
	return nil
}

// spell makes text of up to n values at once, since the next read may reuse their memory.
func (c *columnReader) spell(cells *List, n int) error {
	const most = 256
	c.buffer = slices.Grow(c.buffer[:0], min(n, most))[:min(n, most)]
	n, err := c.values.ReadValues(c.buffer)
	if n == 0 {
		return fmt.Errorf("a page has fewer values than it claims: %w", err)
	}
	for _, value := range c.buffer[:n] {
		start := len(cells.own)
		if !value.IsNull() {
			cells.own = c.text(cells.own, value)
		}
		cells.endKey(start)
	}
	c.left -= n
	return nil
}

// nextString returns where the next cell lies in the page's data. A null is empty.
func (c *columnReader) nextString() (start, end uint32) {
	if c.levels != nil {
		level := c.levels[0]
		if c.levels = c.levels[1:]; int(level) != c.leaf.MaxDefinitionLevel {
			return 0, 0
		}
	}
	i := c.next
	if c.next++; c.indices != nil {
		i = int(c.indices[i])
	}
	return c.offsets[i], c.offsets[i+1]
}

// pointAt adds n cells, given that the page's data, or the part that they need, is in the list at base.
func (c *columnReader) pointAt(cells *List, n int, base uint32) {
	spans, own := cells.Spans[cells.Len():][:n], slices.Clip(cells.own)
	for i := range spans {
		if start, end := c.nextString(); start == end {
			spans[i] = kernel.Span{}
		} else {
			// The slicing panics, for the guard to catch, if a damaged file points outside.
			_ = own[base+start : base+end]
			spans[i] = kernel.Span{Start: base + start, End: base + end}
		}
	}
	cells.Spans, c.left = cells.Spans[:cells.Len()+n], c.left-n
}

// copyRun adds n cells whose strings follow one another.
func (c *columnReader) copyRun(cells *List, n int) {
	filled := n
	if c.levels != nil {
		filled = bytes.Count(c.levels[:n], []byte{byte(c.leaf.MaxDefinitionLevel)})
	}
	var base uint32
	if filled > 0 {
		start, end := c.offsets[c.next], c.offsets[c.next+filled]
		base, cells.own = uint32(len(cells.own))-start, append(cells.own, c.data[start:end]...)
	}
	c.pointAt(cells, n, base)
}

func (c *columnReader) copyEach(cells *List, n int) {
	for ; n > 0 && len(cells.own) <= maxParquetText; n, c.left = n-1, c.left-1 {
		start, end := c.nextString()
		cells.add(c.data[start:end])
	}
}
