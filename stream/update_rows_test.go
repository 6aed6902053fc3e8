package stream

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/generate"
	"github.com/circa/circa/internal/testenv"
)

// Two days have most of the rows, in turn, so threads share their updates. Long keys end one round early.
func TestAGroupWithMostOfARoundIsRightHoweverItsRowsCome(t *testing.T) {
	const items = 2*frequency.RoundKeys + 1000
	var rows []string
	counts := map[[2]string]float64{}
	for rank := range must(generate.Zipf{Items: items, Keys: 1 << 16, Exponent: 1.1}.All()) {
		row := len(rows)
		group, key := fmt.Sprint("day", row/150_000), fmt.Sprint(rank)
		if row%5 == 0 {
			group = fmt.Sprint("small", row%3001)
		}
		if row/1000 == 180 {
			key += strings.Repeat("k", mostRoundText/900)
		}
		rows = append(rows, key+","+group+"\n")
		counts[[2]string{group, key}]++
	}
	const header = "key,group\n"
	options := Options{K: 100, Selection: keys.Selection{Columns: []string{"key"}, By: []string{"group"}}}
	whole := ask(Top, options, text("all.csv", header, strings.Join(rows, "")))
	listed := map[[2]string]bool{}
	for _, g := range whole.Groups {
		for _, top := range g.Top {
			pair := [2]string{g.Key, top.Key}
			if listed[pair] = true; !top.Count.Contains(counts[pair]) {
				t.Errorf("%v has %v, and truly %v", pair, top.Count, counts[pair])
			}
		}
	}
	for _, g := range whole.Groups[:2] {
		for pair, count := range counts {
			if pair[0] == g.Key && !listed[pair] && count > float64(g.UnlistedMax) {
				t.Errorf("%v is not listed, though it has %v", pair, count)
			}
		}
	}
	if whole.Items != items || whole.Total != items {
		t.Errorf("there are %d items, and their total is %d", whole.Items, whole.Total)
	}
	want := must(whole.Summary.MarshalBinary())
	testenv.SameAtAnyThreadCount(t, func() []byte {
		var parts []Input
		for from, size := 0, 3; from < items; from, size = from+size, 2*size {
			parts = append(parts, text(fmt.Sprint(from, ".csv"), header, strings.Join(rows[from:min(from+size, items)], "")))
		}
		got := must(ask(Top, options, parts...).Summary.MarshalBinary())
		if !bytes.Equal(got, want) {
			t.Error("the parts differ from one file")
		}
		return got
	})
}
