package frequency

import (
	"encoding"
	"strconv"
	"testing"

	"github.com/circa/circa/generate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func saved(s encoding.BinaryMarshaler) string { return string(must(s.MarshalBinary())) }

type adder interface {
	Add(key []byte, weight int64) error
}

// counts is the truth about a stream.
type counts map[string]int64

func (c counts) Add(key []byte, weight int64) error {
	c[string(key)] += weight
	return nil
}

func add(t interface{ Fatal(...any) }, key string, weight int64, to ...adder) {
	for _, summary := range to {
		if err := summary.Add([]byte(key), weight); err != nil {
			t.Fatal(err)
		}
	}
}

func addZipf(t testing.TB, items int, prefix string, weight int64, to ...adder) {
	for rank := range must(generate.Zipf{Items: items, Keys: 100_000, Exponent: 1.1}.All()) {
		add(t, prefix+strconv.FormatUint(rank, 10), weight, to...)
	}
}

// fault returns a key about which the ranking says something false.
func (c counts) fault(r Ranking) (key string, found bool) {
	listed := map[string]bool{}
	for _, entry := range r.Top {
		if listed[entry.Key] || c[entry.Key] == 0 || !entry.Count.Contains(float64(c[entry.Key])) {
			return entry.Key, true
		}
		listed[entry.Key] = true
	}
	for key, count := range c {
		if !listed[key] && count > r.UnlistedMax {
			return key, true
		}
	}
	return "", false
}
