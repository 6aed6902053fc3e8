package cluster_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/circa/circa/cluster"
)

func TestCompareKnownValues(t *testing.T) {
	for _, c := range []struct {
		a, b     []int32
		ari, nmi float64
	}{
		{nil, nil, 1, 1},
		{[]int32{0, 0, 0}, []int32{5, 5, 5}, 1, 1},
		{[]int32{0, 1, 2}, []int32{2, -1, 0}, 1, 1},
		{[]int32{0, 0, 0, 0}, []int32{0, 1, 2, 3}, 0, 0},
		{[]int32{0, 0, 1, 1}, []int32{0, 1, 0, 1}, -0.5, 0},
		{[]int32{0, 0, 1, 1}, []int32{0, 0, 1, 2}, 4.0 / 7, 0.8},
	} {
		got, err := cluster.Compare(c.a, c.b)
		if err != nil || !(math.Abs(got.ARI-c.ari) < 1e-15 && math.Abs(got.NMI-c.nmi) < 1e-15) {
			t.Errorf("%v and %v: %+v, %v; want %v and %v", c.a, c.b, got, err, c.ari, c.nmi)
		}
	}
	if _, err := cluster.Compare([]int32{0}, nil); err == nil {
		t.Error("partitions of different lengths were compared")
	}
}

func TestARIMatchesCountedPairs(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for range 50 {
		a, b := make([]int32, 30), make([]int32, 30)
		for i := range a {
			a[i] = r.Int32N(4) - 1
			b[i] = a[i] * r.Int32N(3)
		}
		count := map[[2]bool]float64{}
		for i := range a {
			for j := range i {
				count[[2]bool{a[i] == a[j], b[i] == b[j]}]++
			}
		}
		both, neither := count[[2]bool{true, true}], count[[2]bool{false, false}]
		onlyA, onlyB := count[[2]bool{true, false}], count[[2]bool{false, true}]
		want := 2 * (both*neither - onlyA*onlyB) / ((both+onlyA)*(onlyA+neither) + (both+onlyB)*(onlyB+neither))
		if got := ari(t, a, b); math.Abs(got-want) > 1e-12 {
			t.Errorf("ARI %v, want %v", got, want)
		}
	}
}
