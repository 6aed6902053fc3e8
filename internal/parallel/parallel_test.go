package parallel

import (
	"context"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/circa/circa/internal/testenv"
)

func TestSumIsTheSameAtAnyThreadCount(t *testing.T) {
	testenv.SameAtAnyThreadCount(t, func() []byte {
		sum := Sum(10001, 7, func(lo, hi int) (part float64) {
			for i := lo + 1; i <= hi; i++ {
				part += 1 / float64(i*(i+1))
			}
			return part
		})
		if math.Abs(sum-10001.0/10002) > 1e-13 {
			t.Errorf("the telescoping sum is %v", sum)
		}
		return fmt.Append(nil, sum)
	})
}

func counting(n int, work func(int) error, emitted *[]int) Pipeline[*int] {
	next := 0
	return Pipeline[*int]{
		NewSlot: func() *int { return new(int) },
		Fetch: func(slot *int) error {
			if *slot, next = next, next+1; *slot == n {
				return io.EOF
			}
			return nil
		},
		Work: func(slot *int) error {
			for range *slot % 5 {
				runtime.Gosched()
			}
			return work(*slot)
		},
		Emit: func(slot *int) error { *emitted = append(*emitted, *slot); return nil },
	}
}

func TestPipelineEmitsInOrderUpToTheEarliestError(t *testing.T) {
	testenv.SameAtAnyThreadCount(t, func() []byte {
		var emitted []int
		err := counting(1000, func(i int) error {
			if i >= 704 {
				return fmt.Errorf("piece %d", i)
			}
			return nil
		}, &emitted).Run(context.Background())
		if fmt.Sprint(err) != "piece 704" || len(emitted) != 704 || !slices.IsSorted(emitted) {
			t.Errorf("emitted %d pieces, then %v", len(emitted), err)
		}
		return fmt.Append(nil, emitted)
	})
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	defer func() {
		if cause := recover(); cause != "boom" {
			t.Errorf("recovered %v", cause)
		}
	}()
	err := counting(1000, func(i int) error {
		if i == 50 {
			panic("boom")
		}
		return nil
	}, new([]int)).Run(context.Background())
	t.Errorf("returned %v", err)
}
