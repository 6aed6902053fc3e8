package main

// The share of a job that only one thread can do, which limits its speed on many cores. The library
// call is repeated under Go's CPU profiler, and each sample is judged by the innermost of the functions below on its stack.

import (
	"slices"
	"strings"
	"time"
)

func init() { addRow("streams/serial", serialRow) }

// profiledTime gives about 2,000 samples on two cores, and so a share of 4% to within 1%.
const profiledTime = "10s"

var (
	// sharedWork is a parallel loop, or a pipeline outside its turns.
	sharedWork = []string{"internal/parallel.ForWith", "internal/parallel.(*pipelineRun"}
	// serialWork is a pipeline's turns, and whatever circa does outside the above.
	serialWork = []string{"]).fetch", "]).finish", "source.(*Chunker).cut", "stream.capture", "stream.run"}
)

func serialRow(b *bench) {
	const measure = "serial work, % of CPU time"
	for _, job := range []struct {
		name string
		args []string
	}{
		{"distinct, keys", []string{"distinct", b.keys()}},
		{"top, keys", []string{"top", b.keys()}},
		{"quantiles, requests", []string{"quantiles", b.requests(), "latency"}},
		{"distinct --by, events", []string{"distinct", b.events(), "user", "country"}},
		{"top --by, requests", []string{"top", b.requests(), "user", "path"}},
		{"quantiles --by, requests", []string{"quantiles", b.requests(), "latency", "path"}},
		{"distinct --by, a million groups", []string{"distinct", b.manyGroups(), "page", "session"}},
	} {
		b.atMost(job.name, measure, 100*b.serialShare(b.profile(job.args), serialWork), 5, "")
	}
	// When one group has all the rows, its shard is one thread's work. Rounds grow with the threads, so this takes a server's number.
	for _, job := range [][2]string{{"distinct", "user"}, {"top", "user"}, {"quantiles", "latency"}} {
		traces := b.profile([]string{"-test.cpu=16", job[0], b.requests(), job[1], "time:month"})
		b.atMost(job[0]+" --by time:month, requests", measure, 100*b.serialShare(traces, append(serialWork, ").addToShard")), 5, "")
	}
}

// profile runs BenchmarkCall of package stream, and returns its stacks as pprof prints them.
func (b *bench) profile(args []string) string {
	binary, profile := b.scratch("stream.test"), b.scratch("cpu.pprof")
	b.once(command{args: []string{"go", "test", "-C", "..", "-c", "-o", binary, "./stream"}})
	b.once(command{args: append([]string{binary, "-test.run=^$", "-test.bench=^BenchmarkCall$", "-test.benchtime=" + profiledTime, "-test.cpuprofile=" + profile}, args...)})
	return string(b.once(command{args: []string{"go", "tool", "pprof", "-traces", "-unit", "ms", profile}}).stdout)
}

// serialShare counts the collector's and the scheduler's own samples in the total alone.
func (b *bench) serialShare(traces string, serialWork []string) float64 {
	isIn := func(frame string, names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(frame, name) })
	}
	var alone, shared, total time.Duration
	for _, trace := range strings.Split(traces, "-----------+")[1:] {
		// After the rest of the rule come the time and the innermost function, and then a line for each caller.
		frames := strings.Split(strings.TrimSpace(trace), "\n")[1:]
		if len(frames) == 0 {
			continue
		}
		spent, err := time.ParseDuration(strings.Fields(frames[0])[0])
		b.check(err)
		total += spent
		if at := slices.IndexFunc(frames, func(frame string) bool { return isIn(frame, serialWork) || isIn(frame, sharedWork) }); at < 0 {
			continue
		} else if isIn(frames[at], serialWork) {
			alone += spent
		} else {
			shared += spent
		}
	}
	b.require(alone > 0 && shared > 0, "the profile has %v of serial work and %v of shared; were the functions renamed?", alone, shared)
	return alone.Seconds() / total.Seconds()
}
