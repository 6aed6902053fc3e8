package hashing

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/twmb/murmur3"
)

func TestFingerprintIsMurmurHash3(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 5000 {
		seed, key := random.Uint64(), make([]byte, trial%100)
		for i := range key {
			key[i] = byte(random.Uint32())
		}
		want, _ := murmur3.SeedSum128(seed, seed, key)
		if got := Fingerprint(seed, key); got != want {
			t.Fatalf("%d bytes: %#x, want %#x", len(key), got, want)
		}
		if len(key) == 8 && FingerprintInt(seed, int64(binary.LittleEndian.Uint64(key))) != want {
			t.Fatalf("the integer %x differs from its bytes", key)
		}
	}
}

func BenchmarkFingerprint(b *testing.B) {
	random, data := rand.New(rand.NewPCG(1, 2)), make([]byte, 20)
	lengths := make([]uint8, 1<<18)
	for i := range lengths {
		lengths[i] = uint8(13 + random.IntN(8))
	}
	for i := 0; b.Loop(); i++ {
		Fingerprint(9001, data[:lengths[i%(1<<18)]])
	}
}
