package limit

import (
	"runtime/debug"
	"testing"
)

func TestMemoryNamesBothSizes(t *testing.T) {
	if Memory(1e18, "the job") == nil {
		t.Error("an exabyte fits")
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(100e6))
	if err := Memory(90e6, "the job"); err != nil {
		t.Error(err)
	}
	const want = "the job needs about 1.5 GB of memory, and this process may use 100 MB"
	if err := Memory(1.5e9, "the job"); err == nil || err.Error() != want {
		t.Error(err)
	}
}
