//go:build unix

package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestReplacingKeepsModeAndLinkAndWaitsForCommit(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, []byte("old"), 0o600), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
	expect := func(want string) {
		t.Helper()
		got, _ := os.ReadFile(target)
		if info, _ := os.Stat(target); string(got) != want || info.Mode().Perm() != 0o600 {
			t.Errorf("the file holds %q with mode %v, want %q", got, info.Mode(), want)
		}
	}
	for _, commit := range []bool{false, true} {
		f, err := Create(link)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := f.Write([]byte("new")); err != nil {
			t.Fatal(err)
		}
		expect("old")
		if commit {
			if err := Commit(f); err != nil {
				t.Fatal(err)
			}
		}
		f.Discard()
		if left, _ := os.ReadDir(dir); len(left) != 2 {
			t.Errorf("the directory holds %v", left)
		}
	}
	expect("new")
}
