package atomicfile

import (
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// createUnnamed makes a file in dir that has no name until link gives it one, so that not even a
// kill leaves it behind. It returns nil where the file system cannot.
func createUnnamed(dir string, mode fs.FileMode) (file *os.File, link func(name string) error) {
	file, err := os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, mode)
	if err != nil {
		return nil, nil
	}
	handle := fmt.Sprintf("/proc/self/fd/%d", file.Fd())
	if _, err := os.Stat(handle); err != nil {
		file.Close()
		return nil, nil
	}
	return file, func(name string) error {
		return unix.Linkat(unix.AT_FDCWD, handle, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
	}
}
