package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFieldEndsAreEveryLineFeedAndDelimiter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 400 {
		// From nothing but line feeds to almost none, at any length and alignment.
		data, rarity := make([]byte, 7+random.IntN(1<<(trial%15)))[trial%8:], 1<<random.IntN(9)
		want, delimiter := []uint32{42}, "\n,\xfe"[trial%3]
		for i := range data {
			if data[i] = byte(random.Uint32()); random.IntN(rarity) == 0 || data[i] == '\n' || data[i] == delimiter {
				data[i], want = []byte{'\n', delimiter}[random.IntN(2)], append(want, uint32(i))
			}
		}
		if !slices.Equal(AppendFieldEnds([]uint32{42}, data, delimiter), want) || !slices.Equal(appendFieldEndsGo([]uint32{42}, data, 0, delimiter), want) {
			t.Fatalf("wrong ends in %d bytes, with a line feed in every %d", len(data), rarity)
		}
	}
}

func TestMurmurMatchesItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 400 {
		var spans []Span
		size := uint32(0)
		for range random.IntN(60) {
			start := size + random.Uint32N(3)
			size = start + random.Uint32N(4<<(trial%7))
			spans = append(spans, Span{start, size})
		}
		data, seed := make([]byte, size), random.Uint64()
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		got, want := make([]uint64, len(spans)), make([]uint64, len(spans))
		Murmur(got, data, spans, seed)
		if murmurGo(want, data, spans, seed); !slices.Equal(got, want) {
			t.Fatalf("spans %v: got %x, want %x", spans, got, want)
		}
	}
}
