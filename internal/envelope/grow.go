package envelope

import "slices"

// Grow makes room for so many more bytes and the checksum, which spares a large file its copies.
func (w *Writer) Grow(bytes int) { w.data = slices.Grow(w.data, bytes+checksumSize) }
