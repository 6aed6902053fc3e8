// Package testenv holds what the tests of many packages need.
package testenv

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Root returns the directory of the module under test.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for err == nil {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	t.Fatalf("no go.mod above the test's directory: %v", err)
	return ""
}

// Shared returns the path of a file or folder of the public test data, which lives beside the checkout.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", "data", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "public test data "+name)
	}
	return path
}

// Missing skips a test that needs something absent, or fails it when CI is set.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is missing", what)
	}
	t.Skipf("%s is missing; see CONTRIBUTING.md", what)
}

// SameAtAnyThreadCount fails unless run returns the same bytes at 1, 2 and 16 threads.
// The test must not be parallel.
func SameAtAnyThreadCount(t testing.TB, run func() []byte) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := run()
	if len(want) == 0 {
		t.Fatal("there is no result to compare")
	}
	for _, threads := range []int{2, 16} {
		runtime.GOMAXPROCS(threads)
		if !bytes.Equal(run(), want) {
			t.Errorf("the result at %d threads differs from that at 1", threads)
		}
	}
}
