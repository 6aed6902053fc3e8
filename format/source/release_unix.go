//go:build unix

package source

import "golang.org/x/sys/unix"

// Release gives back the memory of bytes that Map returned, which stay readable. Calling it as a pass
// goes along keeps a process small however large the file is.
func Release(mapped []byte) {
	_ = unix.Madvise(mapped, unix.MADV_DONTNEED) // advice only
}
