package stream

import (
	"math"
	"slices"
	"time"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/format/times"
)

// Period describes the buckets of time that a result's groups are by. It is zero if they are not.
type Period struct {
	// Column has the times. If several are in buckets, it is the first.
	Column string
	Unit   times.Unit
	// Alone says that the groups have no other column.
	Alone bool
}

// Bucket is a group with its place in time.
type Bucket struct {
	Start time.Time
	// Name is the bucket's key, such as 2026-03-01.
	Name  string
	Group *Group
}

// Period returns the buckets of time that the groups are by.
func (r Result) Period() Period { return newCalendar(r.By, r.Filter).Period }

// Series returns the groups in time order, under the key of their other columns, which is empty if
// there are none. Rows that had no time are left out. It is nil unless some group is a bucket of time.
func (r Result) Series() (series map[string][]Bucket) {
	c := newCalendar(r.By, r.Filter)
	for i := 0; i < len(r.Groups) && c.Unit != ""; i++ {
		cells, start, ok := c.place(r.Groups[i].Key)
		if !ok {
			continue
		}
		if series == nil {
			series = map[string][]Bucket{}
		}
		name := cells[c.cell]
		others := keys.JoinGroup(slices.Delete(cells, c.cell, c.cell+1))
		series[others] = append(series[others], Bucket{start, name, &r.Groups[i]})
	}
	return series
}

// calendar finds the time in a group's key.
type calendar struct {
	Period
	// cell is which of the key's cells has the time.
	cell, cells int
	zone        *time.Location
}

func newCalendar(by []string, filter Filter) calendar {
	zone, err := times.Zone(filter.Tz)
	if err != nil {
		// A zone that this release does not know: the buckets' order is the same in any.
		zone = time.UTC
	}
	for i, entry := range by {
		if column, unit := keys.ParseBy(entry); unit != "" {
			return calendar{Period{column, unit, len(by) == 1}, i, len(by), zone}
		}
	}
	return calendar{}
}

func (c calendar) place(key string) (cells []string, start time.Time, ok bool) {
	if cells = keys.SplitGroup(key, c.cells); cells == nil {
		return nil, start, false
	}
	start, err := c.Unit.Start(cells[c.cell], c.zone)
	return cells, start, err == nil
}

// ranks returns one that puts the groups in time order, or none if they have no time. Rows that had none come last.
func (c calendar) ranks(groups []Group) []rank {
	if c.Unit == "" {
		return nil
	}
	return []rank{func(i uint32) uint64 {
		if _, start, ok := c.place(groups[i].Key); ok {
			return uint64(start.Unix()) ^ 1<<63
		}
		return math.MaxUint64
	}}
}
