package rng

import "testing"

// Saved maps and sketches are rebuilt from these streams.
func TestGoldenStreams(t *testing.T) {
	got := [3]uint64{New(0, "a").Uint64(), New(DefaultSeed, "a", 1).Uint64(), New(2, "b").Uint64()}
	if got != [3]uint64{0x5cd93bb21e202461, 0xdfeee87da6b0d9ed, 0x884cf90ca98f07b1} {
		t.Errorf("the streams changed: %#x", got)
	}
}
