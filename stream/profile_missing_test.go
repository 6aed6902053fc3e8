package stream

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const gapsHeader = "number,time,named,zip,country,none\n"

var gapsRows = []string{
	"NA,NA,NA,NA,NA,NA\n", "NA,2026-03-01T14:00:00Z,Mar 1 2026,00501,NA,NA\n", "null,,NA,-,1,NA\n",
	"-20,2026-03-02,Mar 1 2026,10001,US,NA\n", "-20,NaN,Mar 2 2026,10001,US,NA\n",
}

func checkGaps(t *testing.T, how string, r Result) {
	t.Helper()
	var got []string
	for _, c := range r.Columns {
		got = append(got, fmt.Sprint(c.Empty, c.Distinct.Low, c.Distinct.High, " ", c.Top[0].Key, " ", len(c.Top), c.UnlistedMax, c.Numeric))
	}
	const want = "3 1 1 -20 1 0 true|3 2 2 2026-03-01T14:00:00Z 1 1 false|2 2 2 Mar 1 2026 1 1 false|2 2 2 10001 1 1 false|0 3 3 NA 1 2 false|0 1 1 NA 1 0 false"
	if strings.Join(got, "|") != want {
		t.Errorf("%s gives %q", how, got)
	}
}

func TestProfileCountsNAAsEmptyOnlyAmongFigures(t *testing.T) {
	of := func(rows []string) Result {
		return ask(Profile, Options{K: 1}, text("a.csv", gapsHeader, strings.Join(rows, "")))
	}
	checkGaps(t, "one pass", of(gapsRows))
	for cut := 1; cut < len(gapsRows); cut++ {
		a, b := of(gapsRows[:cut]), of(gapsRows[cut:])
		checkGaps(t, "a merge", ask(Merge, Options{K: 1}, savedAs("a", a), savedAs("b", b)))
		checkGaps(t, "the other merge", ask(Merge, Options{K: 1}, savedAs("b", b), savedAs("a", a)))
	}
}

func TestGoldenProfileWithGaps(t *testing.T) {
	path := filepath.Join("testdata", "v3", "profile-gaps.circa")
	written := must(ask(Profile, Options{Eps: 0.3}, text("a.csv", gapsHeader, strings.Join(gapsRows, ""))).Summary.MarshalBinary())
	if _, err := os.Stat(path); err != nil && *addGolden {
		must(0, os.WriteFile(path, written, 0o666))
	}
	if checkGaps(t, path, ask(Merge, Options{K: 1}, Files(path)...)); !bytes.Equal(must(os.ReadFile(path)), written) {
		t.Error("the golden file differs from what is now written")
	}
}
