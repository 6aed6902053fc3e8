// Command bench makes the workloads, runs circa and its peers in turn, checks both answers, and
// prints each figure beside its target. From the repository's root:
//
//	go run -C bench . [flags] [row…]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// row is one job, with the figures that it must reach.
type row struct {
	name string
	run  func(*bench)
}

var rows []row

// addRow registers a row. Its name starts with its family, as in "streams/distinct".
func addRow(name string, run func(*bench)) { rows = append(rows, row{name, run}) }

func main() {
	if os.Getenv(launcherVariable) != "" {
		os.Exit(launch(os.Args[1:]))
	}
	if err := runRows(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func runRows() error {
	b := &bench{}
	flag.StringVar(&b.work, "work", "work", "directory for the workloads, which are made once")
	flag.StringVar(&b.peers, "peers", "", "environment with the peers (default: made from environment.yml under -work)")
	flag.StringVar(&b.binary, "circa", "", "binary to measure (default: built from this checkout)")
	flag.IntVar(&b.runs, "runs", 5, "runs of each command; the median counts")
	list := flag.Bool("list", false, "list the rows")
	flag.Parse()

	slices.SortFunc(rows, func(a, b row) int { return strings.Compare(a.name, b.name) })
	chosen := slices.DeleteFunc(rows, func(r row) bool {
		return flag.NArg() > 0 && !slices.ContainsFunc(flag.Args(), func(part string) bool { return strings.Contains(r.name, part) })
	})
	if len(chosen) == 0 {
		return errors.New("no row matches; -list shows them")
	}
	if *list {
		for _, r := range chosen {
			fmt.Println(r.name)
		}
		return nil
	}
	if err := b.prepare(); err != nil {
		return err
	}
	for _, r := range chosen {
		b.runRow(r)
	}
	return b.printFigures()
}

// bench is the state of one run. Its methods end the current row, and only that, at a failure.
type bench struct {
	work, peers, binary string
	runs                int

	figures  []figure
	failures []error
}

func (b *bench) prepare() (err error) {
	if b.work, err = filepath.Abs(b.work); err != nil {
		return err
	}
	if err := os.MkdirAll(b.work, 0o777); err != nil {
		return err
	}
	if b.binary == "" {
		b.binary = filepath.Join(b.work, "circa")
		if err := visibly("go", "build", "-C", "..", "-o", b.binary, "./cmd/circa"); err != nil {
			return err
		}
	}
	if b.peers == "" {
		b.peers = filepath.Join(b.work, "peers")
		if _, err := os.Stat(b.peers); err != nil {
			return visibly("micromamba", "create", "--yes", "--quiet", "--prefix", b.peers, "--file", "environment.yml")
		}
	}
	return nil
}

func visibly(name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	return cmd.Run()
}

type rowFailure struct{ error }

func (b *bench) runRow(r row) {
	defer func() {
		if cause := recover(); cause != nil {
			failure, ok := cause.(rowFailure)
			if !ok {
				panic(cause)
			}
			b.failures = append(b.failures, fmt.Errorf("%s: %w", r.name, failure.error))
		}
	}()
	fmt.Fprintln(os.Stderr, "running", r.name)
	r.run(b)
}

// check fails the row if err is not nil.
func (b *bench) check(err error) {
	if err != nil {
		panic(rowFailure{err})
	}
}

// require fails the row unless an answer, circa's or the peer's, is right.
func (b *bench) require(right bool, format string, args ...any) {
	if !right {
		b.check(fmt.Errorf(format, args...))
	}
}
