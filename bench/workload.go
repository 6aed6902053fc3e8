package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
)

// scratch returns a path for a command's output.
func (b *bench) scratch(name string) string { return filepath.Join(b.work, "out-"+name) }

// shared returns the path of public data beside the checkout.
func (b *bench) shared(name string) string {
	path, err := filepath.Abs(filepath.Join("..", "..", "shared", "data", name))
	b.check(err)
	_, err = os.Stat(path)
	b.check(err)
	return path
}

// workload returns the path of an input, which build writes if it is not there yet.
// The path given to build has the same extension.
func (b *bench) workload(name string, build func(path string)) string {
	path := filepath.Join(b.work, name)
	if _, err := os.Stat(path); err != nil {
		fmt.Fprintln(os.Stderr, "making", name)
		unfinished := filepath.Join(b.work, "unfinished-"+name)
		build(unfinished)
		b.check(os.Rename(unfinished, path))
	}
	return path
}

// writtenWorkload is workload for an input made in Go.
func (b *bench) writtenWorkload(name string, write func(*bufio.Writer)) string {
	return b.workload(name, func(path string) {
		file, err := os.Create(path)
		b.check(err)
		w := bufio.NewWriterSize(file, 1<<20)
		write(w)
		b.check(w.Flush())
		b.check(file.Close())
	})
}
