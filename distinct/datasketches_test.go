package distinct

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/apache/datasketches-go/theta"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/internal/testenv"
)

func thetaOfIntegers(n int) *Theta {
	t := must(NewTheta(Options{}))
	for i := range n {
		t.AddInt(int64(i))
	}
	return t
}

func TestGoldenSketchesOfJavaAndCppAreReadAndWritten(t *testing.T) {
	read := func(name string) []byte { return must(os.ReadFile(testenv.Shared(t, "theta/theta_"+name+".sk"))) }
	large := thetaOfIntegers(100000)
	for _, language := range []string{"java", "cpp"} {
		for name, n := range map[string]int{"n0": 0, "n1": 1, "n10": 10, "n1000": 1000, "compressed_n10": 10} {
			got := must(ParseDataSketches(read(name+"_"+language), Options{}))
			want := read(fmt.Sprintf("n%d_cpp", n))
			if got.Estimate() != bound.Exactly(float64(n)) || !bytes.Equal(got.MarshalDataSketches(), want) || !bytes.Equal(thetaOfIntegers(n).MarshalDataSketches(), want) {
				t.Errorf("%s from %s: %v", name, language, got.Estimate())
			}
		}
		for _, name := range []string{"n100000_", "compressed_n100000_"} {
			got := must(ParseDataSketches(read(name+language), Options{}))
			if e := got.Estimate(); e.Value != math.Round(97891.786) || !e.Contains(100000) || !slices.Equal(got.sample(fullTheta), large.sample(got.theta)) {
				t.Errorf("%s%s: %v", name, language, e)
			}
		}
		// Sampled at 1%, and nothing kept: up to several hundred keys could have been missed.
		if e := must(ParseDataSketches(read("non_empty_no_entries_"+language), Options{})).Estimate(); e.Value != 0 || e.High < 527 || e.Basis != bound.Probability {
			t.Errorf("no entries from %s: %v", language, e)
		}
	}
}

func TestExchangesSketchesWithDataSketchesGo(t *testing.T) {
	for _, keys := range []int{0, 1, 2, 999, 20000} {
		peer := must(theta.NewQuickSelectUpdateSketch(theta.WithUpdateSketchSeed(77)))
		for i := range keys {
			_ = peer.UpdateBytes(key(i)) // its error says only that the key was not kept
		}
		ours := thetaOf(Options{Seed: 77, Eps: 0.02}, 0, keys)
		for _, form := range []struct{ ordered, compressed bool }{{true, false}, {true, true}, {false, false}} {
			var file bytes.Buffer
			encoder := theta.NewEncoder(&file, form.compressed)
			check(t, encoder.Encode(peer.Compact(form.ordered)))
			got := must(ParseDataSketches(file.Bytes(), Options{Seed: 77}))
			if got.Estimate().Value != math.Round(peer.Estimate()) || !slices.Equal(got.sample(fullTheta), ours.sample(got.theta)) {
				t.Errorf("%d keys, %+v: %v, and the peer has %v", keys, form, got.Estimate(), peer.Estimate())
			}
		}
		decoded := must(theta.Decode(ours.MarshalDataSketches(), 77))
		if decoded.Theta64() != ours.theta || !slices.Equal(slices.Collect(decoded.All()), ours.sample(fullTheta)) {
			t.Errorf("%d keys: the peer reads another sketch", keys)
		}
	}
}

func thetaFile(words, version, flags byte, seedHash uint16, rest ...uint64) []byte {
	data := binary.LittleEndian.AppendUint16([]byte{words, version, 3, 0, 0, flags}, seedHash)
	return must(binary.Append(data, binary.LittleEndian, rest))
}

func TestReadsSerialVersionsOneAndTwo(t *testing.T) {
	const quarter = 1 << 61
	for want, files := range map[float64][][]byte{
		0: {thetaFile(3, 1, 0, 0, 0, fullTheta), thetaFile(1, 2, 0x1e, 0x93cc), thetaFile(2, 2, 0x1a, 0x93cc, 0)},
		2: {thetaFile(3, 1, 0, 0, 2, fullTheta, 5, 9), thetaFile(2, 2, 0x1a, 0x93cc, 2, 5, 9)},
		8: {thetaFile(3, 1, 0, 0, 2, quarter, 5, 9), thetaFile(3, 2, 0x1a, 0x93cc, 2, quarter, 5, 9)},
	} {
		for _, file := range files {
			if got := must(ParseDataSketches(file, Options{})).Estimate().Value; got != want || must(theta.Decode(file, 9001)).Estimate() != want {
				t.Errorf("% x: %v, want %v", file, got, want)
			}
		}
	}
}

func TestBadThetaFilesAreRefused(t *testing.T) {
	for cause, file := range map[string][]byte{
		"0x1234, and seed 9001 has 0x93cc": thetaFile(2, 3, 0x1a, 0x1234, 1, 5),
		"cut short":                        thetaFile(2, 3, 0x1a, 0x93cc, math.MaxUint32, 5),
		"follow its end":                   thetaFile(2, 3, 0x1a, 0x93cc, 1, 5, 9),
		"out of order":                     thetaFile(2, 3, 0x1a, 0x93cc, 2, 9, 5),
		"repeated":                         thetaFile(2, 3, 0x1a, 0x93cc, 2, 5, 5),
		"out of range":                     thetaFile(3, 3, 0x1a, 0x93cc, 1, 5, 9),
		"serial version 5":                 thetaFile(1, 5, 0x1e, 0),
		"not a compact Theta":              []byte("one\ntwo\nthree\n"),
	} {
		if _, err := ParseDataSketches(file, Options{}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func FuzzParseDataSketches(f *testing.F) {
	f.Add(thetaOf(Options{Eps: 0.5}, 0, 100).MarshalDataSketches())
	f.Add([]byte{1, 4, 3, 4, 1, 0x1a, 0xcc, 0x93, 2, 0x12})
	f.Fuzz(func(t *testing.T, data []byte) {
		sketch, err := ParseDataSketches(data, Options{})
		if err != nil {
			return
		}
		e := sketch.Estimate()
		if again := must(ParseDataSketches(sketch.MarshalDataSketches(), Options{})).Estimate(); again != e || !e.Contains(e.Value) {
			t.Errorf("%v became %v", e, again)
		}
	})
}
