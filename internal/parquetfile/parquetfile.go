// Package parquetfile holds what the readers of keys and of matrices share: opening a Parquet file,
// surviving its damage, and spelling its values.
package parquetfile

import (
	"errors"

	"github.com/parquet-go/parquet-go"

	"github.com/circa/circa/format/source"
)

// Open reads the file's index. A pipe is first copied to a temporary file, since that is at its end.
func Open(src *source.Source) (file *parquet.File, err error) {
	content, err := src.Spool()
	if err != nil {
		return nil, err
	}
	err = Guard(src, func() (err error) {
		file, err = parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(1<<16))
		return err
	})
	return file, err
}

// Guard names the file in a failure of the Parquet library, which panics on some damage.
func Guard(src *source.Source, read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = src.Errorf(0, "is damaged Parquet: %v", cause)
		}
	}()
	err = read()
	if _, named := errors.AsType[*source.Error](err); err == nil || named {
		return err
	}
	// Not wrapped: an io.EOF in there would pass for the end of the rows.
	return src.Errorf(0, "cannot be read as Parquet: %s", err.Error())
}
