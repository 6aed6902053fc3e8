package keys

import (
	"fmt"
	"math"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/circa/circa/format/internal/parquetfile"
	"github.com/circa/circa/format/times"
	"github.com/circa/circa/internal/escape"
)

// operand is a column whose cells are compared, put in buckets or taken as values. The threads share it.
type operand struct {
	// ref is the column as it was asked for, and at its place in a row.
	ref string
	at  int
	// stored is nil if the cells are text. Otherwise they are values as Parquet stores them, which need no parsing.
	stored *parquetfile.Type
	// more are the columns that follow the one at at, if a time is joined from several.
	more  []int
	order times.Order
	// isTime says that a value is a time even if it reads as a number, and isSeconds that it counts from 1970, however small it is.
	isTime, isSeconds bool
	// addsTries says that a cell may list a number for each server that was tried.
	addsTries bool
	// sure and doubtful say what times.Doubtful has found of the cells so far.
	sure, doubtful atomic.Bool
	// hasWord and hasNumber say what noteKind has found, and word is the condition that needs to know.
	hasWord, hasNumber atomic.Bool
	word               *condition
}

// scratch is what one thread needs to work on rows. It lives in the thread's batch.
type scratch struct {
	clock *times.Clock
	// buckets has an entry for each part of a group and then of layout.keyBuckets, which is nil unless that has a unit.
	buckets []*times.Buckets
	// key and group are the parts of the current row's.
	key, group    [][]byte
	spelt, joined []byte
}

// text returns the cell as CSV would have it. It is valid until the next call.
func (o *operand) text(s *scratch, cell []byte) []byte {
	if o.stored == nil || len(cell) == 0 {
		return cell
	}
	s.spelt = o.stored.Text(s.spelt[:0], cell)
	return s.spelt
}

// number returns the cell's number and its text, which is nil if no digits were lost.
func (o *operand) number(l *layout, s *scratch, cell []byte) (x float64, text []byte, err error) {
	if o.stored != nil && o.stored.SameAsText && len(cell) > 0 {
		if x = o.stored.Number(cell); math.Abs(x) < exactIntegers {
			return x, nil, nil
		}
	}
	if text = o.text(s, cell); o.addsTries {
		text = totalOfTries(s, text)
	}
	x, err = parseNumber(l.numbers, text)
	return x, text, err
}

// time returns the cell's time.
func (o *operand) time(s *scratch, cell []byte) (times.Time, error) {
	if o.stored != nil && o.stored.Time != nil && len(cell) > 0 {
		t := times.Of(o.stored.Time(cell))
		if o.stored.Local {
			t = s.clock.Local(t)
		}
		return t, nil
	}
	// No word for a missing value is as long as a date.
	if cell = o.text(s, cell); len(cell) < len(dateOnly) && isMissing(cell) {
		return times.Time{}, errNoValue
	}
	if o.isSeconds {
		return parseSeconds(s.clock, cell)
	}
	t, err := s.clock.ParseIn(cell, o.order)
	if err != nil && isMissing(cell) {
		return t, errNoValue
	} else if err == nil && !o.sure.Load() {
		if times.Doubtful(cell) {
			o.doubtful.Store(true)
		} else {
			o.sure.Store(true)
		}
	}
	return t, err
}

// parseSeconds also takes the first moments of 1970, at which a replayed capture starts.
func parseSeconds(clock *times.Clock, cell []byte) (times.Time, error) {
	if x, err := strconv.ParseFloat(string(cell), 64); err == nil && math.Abs(x) < smallSeconds {
		return times.Of(time.UnixMicro(int64(math.Round(x * 1e6)))), nil
	}
	return clock.Parse(cell)
}

const dateOnly = "2026-03-01"

// checkTimes comes after the last row, so that the result does not depend on which thread saw what first.
func (o *operand) checkTimes() error {
	if o.doubtful.Load() && !o.sure.Load() {
		return fmt.Errorf("every time in %s could be a date with its hour, as 2026030114 is, or seconds since 1970; save them as 2026-03-01T14:00 is",
			escape.Quote(o.ref))
	}
	return nil
}

// blame names the column in the error of a cell.
func (o *operand) blame(err error) error {
	if o.ref == "" {
		return err
	}
	return fmt.Errorf("column %s: %w", escape.Quote(o.ref), err)
}
