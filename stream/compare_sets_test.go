package stream

import (
	"context"
	"fmt"
	"testing"
)

func TestTheSidesOfTwoSetsAddUpToTheChangedKeys(t *testing.T) {
	lines := func(from, to int) (rows []string) {
		for i := from; i < to; i++ {
			rows = append(rows, fmt.Sprintln("key", i))
		}
		return rows
	}
	a, b := lines(0, 20_000), lines(1000, 21_000)
	c := must(Compare(context.Background(), text("a", a...), text("b", b...), Options{Eps: 0.1}))
	if c.OnlyA.Width() == 0 || c.OnlyA.Value+c.OnlyB.Value != c.ChangedKeys.Value || !c.OnlyA.Contains(1000) || !c.OnlyB.Contains(1000) || !c.ChangedKeys.Contains(2000) {
		t.Errorf("sets give %+v and %+v", c.Overlap, c.ChangedKeys)
	}
	// With each key of A twice, all have changed.
	c = must(Compare(context.Background(), text("a", append(a, a...)...), text("b", b...), Options{Eps: 0.1}))
	if c.OnlyA.Value == c.OnlyA.High || !c.OnlyA.Contains(1000) || !c.ChangedKeys.Contains(21_000) {
		t.Errorf("repeated keys give %+v and %+v", c.Overlap, c.ChangedKeys)
	}
}
