package keys

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var jsonSamples = []string{
	`{"time":1700000000,"a":"user-\u00e9\n\"0123456789","amount":-0.25e+10,"a long name for a member":[1,{"a":[]},"x"]}`,
	` { "a" : 12.5 , "b" : null, "c":{ } ,"d":true,"e":false, "f": 0} `,
	`[[], 10, "é"]`,
	`{"n": -10.50, "a": "é, and a text that is longer than a vector", "z": 0, "a name as long as the longest":0.1,"a":1}`,
	`{"digits":1234567890123456789012345678901.1234567890123456789012345678901,"a":-0}`,
}

// agreeWithLibrary checks the scanner, in whatever state earlier lines have left it, against encoding/json.
func agreeWithLibrary(t *testing.T, s *jsonScanner, line []byte) {
	// What follows a line in its chunk must not complete it.
	after := strings.Repeat([]string{`",`, "1}", `,"a":1`}[len(line)%3], 50)
	_, err := s.scan(append(slices.Clip(line), after...)[:len(line)])
	if valid := json.Valid(line); valid != (err == nil) {
		t.Fatalf("%q: valid is %v, and the scanner says %v", line, valid, err)
	}
	if err != nil {
		return
	}
	var want json.RawMessage
	decoder := json.NewDecoder(bytes.NewReader(line))
	for token, _ := decoder.Token(); token == json.Delim('{') && decoder.More() && want == nil; {
		name, _ := decoder.Token()
		if _ = decoder.Decode(&want); name != "a" {
			want = nil
		}
	}
	if got, plain := s.value(0); !bytes.Equal(got, want) || plain && bytes.ContainsRune(got, '\\') {
		t.Fatalf("%q: got %q, plain %v; want %q", line, got, plain, want)
	}
}

func TestJSONScannerAgreesWithTheLibraryOnEditedLines(t *testing.T) {
	const alphabet = "{}[]\",:\\ \t\x00\x1f\xba\xff!#/019.eE+-uan"
	random, scanner := rand.New(rand.NewPCG(1, 2)), newJSONScanner([]string{"a"})
	for trial := range 100_000 {
		// Runs of one sample let the scanner learn its members.
		line := []byte(jsonSamples[trial/10%len(jsonSamples)])
		for range random.IntN(3) {
			at := random.IntN(len(line))
			line = slices.Replace(line, at, at+random.IntN(2), []byte(alphabet[random.IntN(len(alphabet)):][:random.IntN(2)])...)
		}
		if random.IntN(8) == 0 {
			line = line[:random.IntN(len(line))]
		}
		agreeWithLibrary(t, scanner, line)
	}
}

func FuzzJSONScanner(f *testing.F) {
	f.Add(strings.Join(jsonSamples, "\n"))
	f.Fuzz(func(t *testing.T, content string) {
		scanner := newJSONScanner([]string{"a"})
		// The library allows deeper nesting.
		for line := range strings.SplitSeq(content[:min(len(content), maxNesting)], "\n") {
			agreeWithLibrary(t, scanner, []byte(line))
		}
	})
}
