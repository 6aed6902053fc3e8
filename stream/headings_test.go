package stream

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/format/table"
)

// packed writes each text as a compressed CSV file. Those are read side by side, if there are several threads.
func packed(t *testing.T, texts ...string) (inputs []Input) {
	dir := t.TempDir()
	for i, content := range texts {
		var data bytes.Buffer
		w := gzip.NewWriter(&data)
		must(w.Write([]byte(content)))
		must(0, w.Close())
		inputs = append(inputs, Input{Name: filepath.Join(dir, fmt.Sprintf("%d.csv.gz", i))})
		must(0, os.WriteFile(inputs[i].Name, data.Bytes(), 0o666))
	}
	return inputs
}

func TestLaterFilesAreJudgedByTheHeaderBefore(t *testing.T) {
	const first, words = "origin,dest,delay\nJFK,LAX,3\nEWR,ORD,5\n", "fruit,shade\napple,red\npear,green\n"
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, c := range []struct {
		files  []string
		column string
		header table.Header
		// want is the keys and counts, or a part of the error.
		want, notice string
	}{
		{[]string{first, "JFK,BOS,7\nLGA,ATL,9\n", "", "JFK,,NA\n"}, "origin", 0, "JFK 3 EWR 1 LGA 1", "under the header of"},
		{[]string{first, "JFK,BOS,7\nLGA,ATL,9\n"}, "1", table.HeaderPresent, "JFK 2 EWR 1 LGA 1", "under the header of"},
		{[]string{"origin,dest,delay\n", "JFK,BOS,7\n"}, "origin", 0, "JFK 1", "under the header of"},
		{[]string{first, "dest,origin,delay\nBOS,JFK,7\n", "ATL,JFK,1\n"}, "origin", 0, "JFK 3 EWR 1", "1.csv.gz"},
		{[]string{first, "port,goal,late\nJFK,BOS,7\n"}, "1", 0, "JFK 2 EWR 1", `column 1 is "port" here and "origin" in`},
		{[]string{first, "port,goal,late\n"}, "1", table.HeaderPresent, "EWR 1 JFK 1", "were read as one"},
		{[]string{first, "port,goal,late\nJFK,BOS,7\n"}, "origin", 0, `there is no column "origin"`, ""},
		{[]string{first, "JFK,BOS,7,1\n"}, "origin", 0, `there is no column "origin"`, ""},
		{[]string{first, "JFK,BOS,7\n", "dest,origin,delay\nBOS,JFK,7\n"}, "1", 0, "the columns have moved", ""},
		{[]string{words, "plum,red\nfig,brown\n"}, "fruit", 0, "apple 1 fig 1 pear 1 plum 1", "under the header of"},
		{[]string{"town,state,land\nReno,NV,USA\n", "McCall,ID,USA\nEly,UT,USA\n"}, "1", 0, "Ely 1 McCall 1 Reno 1", "under the header of"},
		{[]string{words, "plum,blue\nfig,brown\n"}, "fruit", 0, "could be a header or one more row of", ""},
		{[]string{words, "obst,farbe\nfig,brown\n"}, "1", table.HeaderPresent, "apple 1 fig 1 pear 1", "were read as one"},
		{[]string{"7,9\n1,5\n", "4,2\n1,6\n"}, "1", table.HeaderPresent, "1 2", "were read as one"},
	} {
		inputs, notices := packed(t, c.files...), [][]string{}
		for _, threads := range []int{1, 4} {
			runtime.GOMAXPROCS(threads)
			r, err := Top(context.Background(), inputs, Options{Selection: keys.Selection{Columns: []string{c.column}}, Table: table.Options{Header: c.header}})
			var got []string
			for _, listed := range r.Top {
				got = append(got, fmt.Sprint(listed.Key, " ", listed.Count.Value))
			}
			right := err == nil && strings.Join(got, " ") == c.want || err != nil && strings.Contains(err.Error(), c.want)
			if notices = append(notices, r.Notices); !right || !strings.Contains(strings.Join(r.Notices, "\n"), c.notice) {
				t.Errorf("%q on %d threads gives %v, %q, %v", c.files, threads, got, r.Notices, err)
			}
		}
		if !slices.Equal(notices[0], notices[1]) {
			t.Errorf("%q has the notices %q", c.files, notices)
		}
	}
}

func TestPartsHaveTheProfileOfTheirWhole(t *testing.T) {
	rows := append([]string{header}, events(300)...)
	whole := ask(Profile, Options{}, text("all.csv", rows...))
	for _, size := range []int{1, 7, 200} {
		var parts []Input
		for part := range slices.Chunk(rows, size) {
			parts = append(parts, text("part", part...))
		}
		if got := ask(Profile, Options{}, parts...); answerOf(got) != answerOf(whole) {
			t.Errorf("parts of %d lines give %s", size, answerOf(got))
		}
	}
}

func TestAPartKeepsTheDelimiterOfTheTableBefore(t *testing.T) {
	// Alone, the second part would be split at blanks, which makes the wanted name a cell.
	parts := []Input{text("xaa", "code,city,rank\nAAA,Ash,1\n"), text("xab", "FDR,Frederick Town,2\nFDY,Big City Park,3\nFEP,Albertus Field,4\n")}
	if r := ask(Distinct, Options{Selection: keys.Selection{Columns: []string{"city"}}}, parts...); r.Distinct.Value != 4 {
		t.Errorf("there are %v cities", r.Distinct)
	}
}
