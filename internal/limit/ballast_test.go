package limit

import (
	"runtime/debug"
	"testing"
)

func TestBallastLeavesASmallLimitForTheJob(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(64 << 20))
	if large, small := len(Ballast(32<<20)), len(Ballast(1000)); large != 1<<20 || small != 1000 {
		t.Errorf("the ballasts have %d and %d bytes", large, small)
	}
}
