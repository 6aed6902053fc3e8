//go:build !unix

package source

import (
	"os"

	"github.com/circa/circa/internal/limit"
)

func mapFile(file *os.File, size int64) (data []byte, unmap func() error, err error) {
	if err := limit.Memory(float64(size), "reading the file"); err != nil {
		return nil, nil, err
	}
	data = make([]byte, size)
	_, err = file.ReadAt(data, 0)
	return data, func() error { return nil }, err
}
