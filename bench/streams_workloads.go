package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/circa/circa/generate"
	"github.com/circa/circa/hashing"
	"github.com/circa/circa/internal/rng"
)

const keyLines = 20_000_000

// appendKey spells a rank as 13 to 20 bytes. Lengths that vary are harder to parse than one length.
func appendKey(out []byte, rank uint64) []byte {
	hash := hashing.Mix(rank)
	return strconv.AppendUint(append(out, "user-"...), (hash>>4|1<<59)>>(4*(hash%8)), 16)
}

// zipfKeys writes 20 million lines, about 4 million of them distinct, leaving out those that skip picks.
func (b *bench) zipfKeys(name string, skip func(line int) bool) string {
	return b.writtenWorkload(name, func(w *bufio.Writer) {
		ranks, err := generate.Zipf{Items: keyLines, Keys: 100_000_000, Exponent: 1.05}.All()
		b.check(err)
		line := 0
		for rank := range ranks {
			if line++; !skip(line) {
				_, _ = w.Write(append(appendKey(w.AvailableBuffer(), rank), '\n')) // Flush reports a failure
			}
		}
	})
}

func (b *bench) keys() string { return b.zipfKeys("keys.txt", func(int) bool { return false }) }

// fewerKeys is keys less 1,000 of its lines.
func (b *bench) fewerKeys() string {
	return b.zipfKeys("keys-less-1000.txt", func(line int) bool { return line%(keyLines/1000) == 0 })
}

// tenTimesKeys feeds a pipe with keys ten times over.
func (b *bench) tenTimesKeys() func(io.Writer) error {
	path := b.keys()
	return func(pipe io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		for range 10 {
			if _, err := io.Copy(pipe, io.NewSectionReader(file, 0, 1<<62)); err != nil {
				return err
			}
		}
		return nil
	}
}

// events has 5 million rows of 5 columns, by a million users in 200 countries.
func (b *bench) events() string {
	return b.writtenWorkload("events.csv", func(w *bufio.Writer) {
		random := rng.New(0, "bench events")
		fmt.Fprintln(w, "time,user,country,page,amount")
		for row := range 5_000_000 {
			fmt.Fprintf(w, "%d,%s,c%03d,/item/%d,%d.%02d\n", 1_700_000_000+row/10, appendKey(nil, random.Uint64N(1_000_000)),
				random.IntN(200), random.IntN(50_000), random.IntN(500), random.IntN(100))
		}
	})
}

// eventsAs is events as DuckDB exports it to the format of an extension.
func (b *bench) eventsAs(extension string) string {
	return b.workload("events."+extension, func(path string) {
		b.once(b.duckdb(fmt.Sprintf("COPY (FROM %s) TO %s", sqlText(b.events()), sqlText(path))))
	})
}

const smallGroups = 1_000_000

// manyGroups has a million groups of three keys each.
func (b *bench) manyGroups() string {
	return b.writtenWorkload("groups.csv", func(w *bufio.Writer) {
		fmt.Fprintln(w, "session,page")
		for row := range 3 * smallGroups {
			fmt.Fprintf(w, "session-%d,/item/%d\n", row%smallGroups, row)
		}
	})
}
