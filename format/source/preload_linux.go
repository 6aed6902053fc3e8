package source

import (
	"os"

	"golang.org/x/sys/unix"
)

// Preload maps the pages of bytes that Map returned, from an offset on, so that reading them takes no faults.
func Preload(mapped []byte, from int) {
	_ = unix.Madvise(mapped[from-from%os.Getpagesize():], unix.MADV_POPULATE_READ) // advice only
}
