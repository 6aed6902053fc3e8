// Package limit refuses a job that cannot fit in memory before it starts, since Go cannot
// recover from a failed allocation.
package limit

import (
	"fmt"
	"math"
	"runtime/debug"
	"sync"
)

// alwaysFits spares small jobs the system calls.
const alwaysFits = 16 << 20

// Memory returns an error, which gives both sizes, if a job needs more bytes than this process
// may use. The size is a float64 so that a product of claimed dimensions cannot overflow.
func Memory(need float64, job string) error {
	if need <= alwaysFits {
		return nil
	}
	if have := min(systemLimit(), float64(debug.SetMemoryLimit(-1))); !(need <= have) {
		return fmt.Errorf("%s needs about %s of memory, and this process may use %s", job, Bytes(need), Bytes(have))
	}
	return nil
}

var systemLimit = sync.OnceValue(func() float64 { return min(systemMemory(), math.MaxInt, 1<<46) })

// Bytes writes a size for people: "1.5 GB".
func Bytes(size float64) string {
	units := []string{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"}
	for size >= 999.5 && len(units) > 1 {
		size, units = size/1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", size, units[0])
}
