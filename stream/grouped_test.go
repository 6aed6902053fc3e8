package stream

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/generate"
	"github.com/circa/circa/internal/testenv"
)

const logHeader = "time,user,path,status,latency\n"

// requestLog has groups of every size, from those that stay in the log to those whose sketches overflow.
func requestLog(rows int) []generate.Request {
	return slices.Collect(must(generate.Requests{Rows: rows, Days: 45, Users: 3000, Paths: 60}.All()))
}

func logText(log []generate.Request) string {
	var lines strings.Builder
	lines.WriteString(logHeader)
	for _, r := range log {
		fmt.Fprintf(&lines, "%s,%s,%s,%d,%v\n", r.Time.Format(time.RFC3339), r.User, r.Path, r.Status, r.Latency)
	}
	return lines.String()
}

func logInput(log []generate.Request) Input { return text("log.csv", logText(log)) }

type groupCase struct {
	call   command
	column string
	eps    float64
}

var groupCases = map[string]groupCase{"distinct": {Distinct, "user", 0.3}, "top": {Top, "user", 0.02}, "quantiles": {Quantiles, "latency", 0.2}}

func (c groupCase) by(by ...string) Options {
	return Options{Selection: keys.Selection{Columns: []string{c.column}, By: by}, Eps: c.eps, Confidence: 1 - 1e-6, K: 3, Q: []float64{0.5}}
}

// checkGroup holds every interval of a group against its rows.
func checkGroup(t *testing.T, command string, g Group, rows []generate.Request) {
	t.Helper()
	counts, latencies := map[string]float64{}, []float64{}
	for _, r := range rows {
		counts[r.User]++
		latencies = append(latencies, r.Latency)
	}
	slices.Sort(latencies)
	right := g.Items == int64(len(rows))
	switch command {
	case "distinct":
		right = right && g.Distinct.Contains(float64(len(counts)))
	case "quantiles":
		right = right && g.Quantiles[0].Value.Contains(latencies[(len(rows)-1)/2]) && g.Min == latencies[0]
	default:
		for _, listed := range g.Top {
			right = right && listed.Count.Contains(counts[listed.Key]) && listed.Count.Width() <= 0.02*float64(len(rows))
			delete(counts, listed.Key)
		}
		for _, count := range counts {
			right = right && count <= float64(g.UnlistedMax)
		}
	}
	if !right {
		t.Errorf("%s: the group %q of %d rows has %+v, %+v and %+v", command, g.Key, len(rows), g, g.Leaders, g.Distribution)
	}
}

func TestGroupsAndTheirRollUpsAreTrue(t *testing.T) {
	log, zone := requestLog(12_000), must(time.LoadLocation("America/New_York"))
	week := func(r generate.Request) string {
		year, week := r.Time.In(zone).ISOWeek()
		return fmt.Sprintf("%d-W%02d", year, week)
	}
	groupings := map[string]func(generate.Request) string{
		"time:day,path":   func(r generate.Request) string { return r.Time.In(zone).Format(time.DateOnly) + "," + r.Path },
		"time:week":       week,
		"path":            func(r generate.Request) string { return r.Path },
		"path,time:month": func(r generate.Request) string { return r.Path + "," + r.Time.In(zone).Format("2006-01") },
	}
	for name, c := range groupCases {
		options := c.by("time:day", "path")
		options.Tz = zone.String()
		fine := ask(c.call, options, logInput(log))
		for by, keyOf := range groupings {
			truth := map[string][]generate.Request{}
			for _, r := range log {
				truth[keyOf(r)] = append(truth[keyOf(r)], r)
			}
			options.By = strings.Split(by, ",")
			coarse := ask(Merge, Options{Selection: keys.Selection{By: options.By}, K: 3, Q: options.Q}, savedAs("a.circa", fine))
			if len(coarse.Groups) != len(truth) || coarse.Regrouped != (by != "time:day,path") {
				t.Fatalf("%s by %s: %d groups, want %d; regrouped is %t", name, by, len(coarse.Groups), len(truth), coarse.Regrouped)
			}
			for _, g := range coarse.Groups {
				checkGroup(t, name, g, truth[g.Key])
			}
			saved := must(coarse.Summary.MarshalBinary())
			if !bytes.Equal(saved, must(must(fine.Summary.Regroup(options.By...)).MarshalBinary())) {
				t.Errorf("%s by %s: Regroup and Merge differ", name, by)
			}
			if name != "top" && !bytes.Equal(saved, must(ask(c.call, options, logInput(log)).Summary.MarshalBinary())) {
				t.Errorf("%s by %s: the roll-up differs from one pass", name, by)
			}
		}
		all := ask(Merge, Options{InAll: true}, savedAs("a.circa", fine))
		all = ask(c.call, Options{K: 3, Q: options.Q}, savedAs("all.circa", all))
		checkGroup(t, name, Group{Items: all.Items, Distinct: all.Distinct, Leaders: &Leaders{Ranking: all.Ranking}, Distribution: all.Distribution}, log)
	}
}

func TestGroupsHaveTheSameBytesAtAnyThreadCountAndInParts(t *testing.T) {
	log := requestLog(20_000)
	whole := logText(log)
	for name, c := range groupCases {
		options := c.by("path", "time:week")
		testenv.SameAtAnyThreadCount(t, func() []byte { return must(ask(c.call, options, text("a.csv", whole)).Summary.MarshalBinary()) })
		// Small groups hold a saved sketch, and then rows, in their log.
		first := ask(c.call, options, logInput(log[:9000]))
		resumed := ask(c.call, Options{}, savedAs("a.circa", first), logInput(log[9000:]))
		if !bytes.Equal(must(resumed.Summary.MarshalBinary()), must(ask(c.call, options, text("a.csv", whole)).Summary.MarshalBinary())) {
			t.Errorf("%s: a saved part and the rest differ from one pass", name)
		}
	}
}

func TestPeriodsAreInTimeOrderAndOtherGroupsBySize(t *testing.T) {
	// In Paris, 02:00 came twice on that night, and the later sorts first as text.
	rows := "t,k,g\n,x,a\n2026-10-25T01:30:00Z,x,b\n2026-10-25T00:30:00Z,x,a\n2026-10-25T00:31:00Z,x,b\n2026-10-25T00:32:00Z,y,b\n"
	r := ask(Distinct, Options{Selection: keys.Selection{Columns: []string{"k"}, By: []string{"g", "t:hour"}, Tz: "Europe/Paris"}}, text("a.csv", rows))
	var got []string
	for _, g := range r.Groups {
		got = append(got, g.Key)
	}
	if want := []string{"b,2026-10-25T02:00:00+02:00", "a,2026-10-25T02:00:00+02:00", "b,2026-10-25T02:00:00+01:00", "a,"}; !slices.Equal(got, want) {
		t.Errorf("the groups are %q, want %q", got, want)
	}
	if series := r.Series(); len(series["a"]) != 1 || len(series["b"]) != 2 || series["b"][1].Start.Sub(series["b"][0].Start) != time.Hour {
		t.Errorf("the series are %v", series)
	}
}

func TestGroupsThatCannotBeMadeAreRefused(t *testing.T) {
	weeks := ask(Distinct, groupCases["distinct"].by("time:week", "path"), logInput(requestLog(100)))
	for _, by := range []string{"time:day", "time:month", "time", "status", "path:day"} {
		if _, err := weeks.Summary.Regroup(by); !errors.Is(err, ErrNotCoarser) {
			t.Errorf("by %s: %v", by, err)
		}
	}
	path := filepath.Join(t.TempDir(), "weeks.circa")
	must(0, os.WriteFile(path, must(weeks.Summary.MarshalBinary()), 0o666))
	for _, options := range []Options{{InAll: true}, {Selection: keys.Selection{By: []string{"path"}}}, {Selection: keys.Selection{By: []string{"time:day", "path"}}}} {
		options.Append = &Shared{Path: path}
		if r, err := Distinct(t.Context(), []Input{logInput(requestLog(10))}, options); err == nil {
			t.Errorf("appending by %v gave groups by %v", options.By, r.By)
		}
	}
	days := ask(Distinct, groupCases["distinct"].by("time:day", "path"), logInput(requestLog(100)))
	if err := days.Summary.MergeSameKey(weeks.Summary); !errors.Is(err, ErrDifferentKeys) {
		t.Errorf("days and weeks merged: %v", err)
	}
}

func TestAColumnOfDatesRollsUp(t *testing.T) {
	days := ask(Distinct, Options{Selection: keys.Selection{Columns: []string{"k"}, By: []string{"dt"}}}, text("a.csv", "dt,k\n2026-03-01,a\n2026-03-02,a\n2026-03-08,b\n"))
	r := must(must(days.Summary.Regroup("dt:week")).Answer(Options{}))
	if len(r.Groups) != 2 || r.Groups[0].Key != "2026-W09" || r.Groups[1].Distinct.Value != 2 {
		t.Errorf("the weeks are %+v", r.Groups)
	}
}

func TestTopByGroupTakesWeightsButNoDeletions(t *testing.T) {
	options := Options{Selection: keys.Selection{Columns: []string{"key"}, By: []string{"group"}, Weight: "weight"}}
	long := strings.Repeat("k", 2*mostLogged)
	r := ask(Top, options, text("a.csv", header, "a,small,1\nb,small,1\nc,heavy,5\n", long, ",heavy,7\n"))
	if r.Total != 14 || r.Groups[0].Key != "heavy" || r.Groups[0].Total != 12 || r.Groups[0].Top[0].Key != long {
		t.Errorf("the groups are %+v", r.Groups)
	}
	if _, err := Top(t.Context(), []Input{text("a.csv", header, "a,g,1\na,g,-1\n")}, options); !errors.Is(err, frequency.ErrDeletion) {
		t.Errorf("a deletion gave %v", err)
	}
}

func TestGroupsSortAsAComparisonWould(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, count := range []int{0, 1, 300, 3 * sortedPerTask} {
		set := map[string]bool{}
		for len(set) < count {
			name := make([]byte, random.IntN(24))
			for i := range name {
				name[i] = "\x00\x00a\xff"[random.IntN(4)]
			}
			set[string(name)] = true
		}
		type ranked struct {
			rank uint64
			name string
		}
		var list []ranked
		for _, name := range slices.Sorted(maps.Keys(set)) {
			list = append(list, ranked{random.Uint64N(2) << 40, name})
		}
		random.Shuffle(count, func(i, j int) { list[i], list[j] = list[j], list[i] })
		want := slices.SortedFunc(slices.Values(list), func(a, b ranked) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.name, b.name)) })
		permute(list, sortedOrder(count, []rank{func(i uint32) uint64 { return list[i].rank }}, func(i uint32) []byte { return []byte(list[i].name) }))
		if !slices.Equal(list, want) {
			t.Errorf("%d groups are out of order", count)
		}
	}
}

func TestTopSaysWhenItsKeysMayNotBeTheLeaders(t *testing.T) {
	var flat strings.Builder
	for key := range 100 {
		fmt.Fprintf(&flat, "k%d,g,1\n", key)
	}
	for _, by := range [][]string{nil, {"group"}} {
		for rows, unsure := range map[string]bool{flat.String(): true, flat.String() + strings.Repeat("lead,g,1\n", 50): false} {
			r := ask(Top, Options{K: 1, Eps: 0.1, Selection: keys.Selection{Columns: []string{"key"}, By: by}}, text("a.csv", header, rows))
			if strings.Contains(strings.Join(r.Notices, "\n"), "fewer keys stand out") != unsure {
				t.Errorf("by %v, %d rows have the notices %q", by, r.Items, r.Notices)
			}
		}
	}
}
