// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// File collects bytes under a hidden name beside its destination, until Commit.
type File struct {
	path   string // as the user gave it
	target string // with links followed; empty if the destination is written directly
	hidden string
	file   *os.File
	// link, if not nil, gives the file its hidden name, which it does not have yet.
	link func(name string) error
}

// Create starts a file that will replace path, keeping its permissions and any link to it.
// A device or named pipe cannot be replaced, so it is written directly.
func Create(path string) (*File, error) {
	f := &File{path: path, target: path}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.file, err = f.createHidden(0o666)
	case err == nil && !old.Mode().IsRegular():
		f.target = ""
		f.file, err = os.OpenFile(path, os.O_WRONLY, 0)
	case err == nil:
		err = f.startReplacing(old.Mode().Perm())
	}
	if err != nil {
		return nil, f.failed(err)
	}
	return f, nil
}

func (f *File) startReplacing(mode fs.FileMode) (err error) {
	if mode&0o222 == 0 {
		return errors.New("the file is read-only")
	}
	if f.target, err = filepath.EvalSymlinks(f.path); err != nil {
		return err
	}
	if f.file, err = f.createHidden(mode); err != nil {
		return err
	}
	// The umask may have taken bits away. Some file systems have no modes, which is no reason to fail.
	_ = f.file.Chmod(mode)
	return nil
}

func (f *File) createHidden(mode fs.FileMode) (*os.File, error) {
	dir := filepath.Dir(f.target)
	f.hidden = filepath.Join(dir, ".circa-"+rand.Text()[:12]+".tmp")
	if file, link := createUnnamed(dir, mode); file != nil {
		f.link = link
		return file, nil
	}
	return os.OpenFile(f.hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.failed(err)
}

// WriteAt lets a header be completed once the length of what follows is known.
func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	n, err := f.file.WriteAt(p, offset)
	return n, f.failed(err)
}

// Commit puts files in place, and none of them unless all were written in full.
func Commit(files ...*File) error {
	for _, f := range files {
		if err := f.finish(); err != nil {
			return f.failed(err)
		}
	}
	for _, f := range files {
		if f.target != "" {
			if err := os.Rename(f.hidden, f.target); err != nil {
				return f.failed(err)
			}
		}
	}
	return nil
}

func (f *File) finish() error {
	// Without this, a power cut just after the rename could lose both the old file and the new.
	if _, err := os.Stat(f.target); err == nil {
		if err := f.file.Sync(); err != nil {
			return err
		}
	}
	if f.link != nil {
		if err := f.link(f.hidden); err != nil {
			return err
		}
	}
	return f.file.Close()
}

// Discard removes what was written. After Commit it does nothing.
func (f *File) Discard() {
	_ = f.file.Close()
	if f.target != "" {
		_ = os.Remove(f.hidden)
	}
}

// failed names the destination in place of the hidden file.
func (f *File) failed(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", f.path, err)
}

// Stdout returns standard output as a File, which needs no Commit.
func Stdout() *File { return &File{path: "standard output", file: os.Stdout} }
