package envelope

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func sample() []byte {
	w := NewWriter("test", 2)
	Put(w, int64(-7))
	w.Text("name")
	PutSlice(w, []float64{0.5, 2})
	return w.Seal()
}

func TestFieldsComeBack(t *testing.T) {
	r, err := Open(sample(), "test", 3)
	if err != nil {
		t.Fatal(err)
	}
	if r.Version != 2 || Get[int64](r) != -7 || r.Text() != "name" || !slices.Equal(GetSlice[float64](r), []float64{0.5, 2}) || r.Close() != nil {
		t.Errorf("the fields differ: %v", r.Close())
	}
}

func TestAnyFlippedBitOrCutIsRefused(t *testing.T) {
	for i := range 8 * len(sample()) {
		data := sample()
		if _, err := Kind(data[:i/8]); err == nil {
			t.Errorf("accepted the first %d bytes", i/8)
		}
		data[i/8] ^= 1 << (i % 8)
		if _, err := Kind(data); err == nil {
			t.Errorf("accepted a flip of bit %d", i)
		}
	}
}

func TestOtherKindsAndNewerVersionsAreNamed(t *testing.T) {
	if _, err := Open(sample(), "other", 2); err == nil || !strings.Contains(err.Error(), `"test", not "other"`) {
		t.Error(err)
	}
	if _, err := Open(sample(), "test", 1); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Error(err)
	}
}

func TestAFalseCountAllocatesNothing(t *testing.T) {
	r, _ := Open(sample(), "test", 2)
	if values := GetSlice[uint64](r); values != nil || !errors.Is(r.Close(), ErrDamaged) {
		t.Errorf("read %d values, %v", len(values), r.Close())
	}
}
