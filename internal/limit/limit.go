// Package limit refuses a job that cannot fit in memory before it starts, since Go cannot
// recover from a failed allocation.
package limit

import (
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// ErrMemory is wrapped by every refusal of this package.
var ErrMemory = errors.New("there is not enough memory")

type memoryError struct {
	job, qualifier string
	need, have     float64
}

func (e memoryError) Error() string {
	return fmt.Sprintf("%s needs %s %s of memory, and this process may use %s", e.job, e.qualifier, Bytes(e.need), Bytes(e.have))
}

func (memoryError) Unwrap() error { return ErrMemory }

// Memory returns an error, which gives both sizes, if a job needs more bytes than this process
// may use. The size is a float64 so that a product of claimed dimensions cannot overflow.
func Memory(need float64, job string) error {
	if need <= alwaysFits {
		return nil
	}
	if have := allowed(); !(need <= have) {
		return memoryError{job, "about", need, have}
	}
	return nil
}

var systemLimit = sync.OnceValue(func() float64 { return max(min(systemMemory(), math.MaxInt, mostAddressable), 0) })

// collectorLimit is the runtime's limit as TellCollector set it. Any other value is the user's GOMEMLIMIT.
var collectorLimit atomic.Int64

// TellCollector keeps garbage from taking the process past the system's limit. It is for a program's
// start, and leaves a lower GOMEMLIMIT as it is.
func TellCollector() {
	if soft := max(int64(collectorShare*systemLimit()), alwaysFits); soft < debug.SetMemoryLimit(-1) {
		collectorLimit.Store(soft)
		debug.SetMemoryLimit(soft)
	}
}

// Ballast returns memory to keep alive and never touch, which lets as much more garbage gather between collections.
// It counts against a limit all the same, so it is at most a small share of that.
func Ballast(size int) []byte {
	const mostShare = 1.0 / 64
	return make([]byte, int(min(float64(size), mostShare*allowed())))
}

func allowed() float64 {
	if chosen := debug.SetMemoryLimit(-1); chosen != collectorLimit.Load() {
		return min(systemLimit(), float64(chosen))
	}
	return systemLimit()
}

// Bytes writes a size for people: "1.5 GB".
func Bytes(size float64) string {
	units := []string{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"}
	for size >= 999.5 && len(units) > 1 {
		size, units = size/1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", size, units[0])
}
