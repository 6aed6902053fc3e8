package sketch

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/circa/circa/hashing"
)

func TestStagedKeysOfEveryLengthKeepTheirFingerprintsAndOrder(t *testing.T) {
	var got, want []uint64
	stage, random := Stage{Seed: 5}, rand.NewChaCha8([32]byte{})
	for i := range 10*StagedKeys + 7 {
		key := make([]byte, i*7%(2*longestStaged))
		if i < StagedKeys {
			key = make([]byte, longestStaged)
		}
		_, _ = random.Read(key)
		want = append(want, hashing.Fingerprint(stage.Seed, key))
		if stage.Add(key) {
			got = append(got, stage.Drain()...)
		}
	}
	if !slices.Equal(append(got, stage.Drain()...), want) {
		t.Error("the fingerprints differ from those of the keys one by one")
	}
}
