package times

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"sync"

	"github.com/circa/circa/internal/escape"
)

// Errors that Parse wraps.
var (
	ErrNotTime   = errors.New("is not a time")
	ErrAmbiguous = errors.New("could be read as more than one time")
)

// reading is a time as some text gives it.
type reading struct {
	// Time is in UTC if zoned is set, and otherwise what a clock shows.
	Time
	zoned bool
	// whole is Day or Month if the text says no more than that.
	whole Unit
}

// Parse reads a time in any of these spellings, and the small variations of them that programs write:
//
//	2026-03-01T14:05:00.25+01:00    RFC 3339 and SQL; the offset, the seconds and the clock may be left out
//	01/Mar/2026:14:05:00 +0100      web server logs
//	Sun, 01 Mar 2026 14:05:00 GMT   mail and HTTP; also Mar 1 2026, and ctime
//	2026/03/01, 01.03.2026, 2026-03, 20260301, 20260301140500, 20260301T140500Z
//	1772373900.25                   seconds since 1970, or milli-, micro- or nanoseconds, told apart by size
//
// A date is its first instant. A time without an offset is in the clock's zone, as for Local.
func (c *Clock) Parse(text []byte) (Time, error) { return c.ParseIn(text, "") }

// Order says how to read a date such as 01/03/2026. If it is empty, such a date is an error.
type Order string

// The orders.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
)

// ParseIn is Parse for text whose order of day and month is known.
func (c *Clock) ParseIn(text []byte, order Order) (Time, error) {
	if seconds, ok := parseUsual(text); ok && len(text) == len("2026-03-01T14:05:00Z") && text[len(text)-1] == 'Z' {
		return Time{Seconds: seconds}, nil
	} else if ok {
		s := scanner{text: text, at: len("2026-03-01T14:05:00")}
		if r := (reading{Time: Time{seconds, s.fraction()}}); s.zone(&r) {
			return c.place(r), nil
		}
	}
	// Other spellings take longer, but a date, or a second of a busy log, comes many times in a row.
	if len(text) == 0 || !bytes.Equal(text, c.lastText) || order != c.lastOrder {
		r, err := parse(text, order)
		if err != nil {
			return Time{}, fmt.Errorf("%s %w", escape.Quote(string(text)), err)
		}
		c.lastText, c.lastOrder, c.last = append(c.lastText[:0], text...), order, c.place(r)
	}
	return c.last, nil
}

func (c *Clock) place(r reading) Time {
	if r.zoned {
		return r.Time
	}
	return c.Local(r.Time)
}

// parseUsual reads the 19 bytes of 2026-03-01T14:05:00, or of the same with a space, eight at a time.
func parseUsual(text []byte) (wall int64, ok bool) {
	if len(text) < 19 || text[10] != 'T' && text[10] != ' ' {
		return 0, false
	}
	// After the exclusive or with "0000-00-" and "00:00:00", a digit is its value and a mark is 0.
	date := binary.LittleEndian.Uint64(text) ^ 0x2d30302d30303030
	clock := binary.LittleEndian.Uint64(text[11:]) ^ 0x30303a30303a3030
	tens, ones := text[8]-'0', text[9]-'0'
	// The additions set the top bit of a digit above 9, and of a mark above 0.
	if (date|(date+0x7f76767f76767676)|clock|(clock+0x76767f76767f7676))&0x8080808080808080 != 0 || tens > 9 || ones > 9 {
		return 0, false
	}
	// Each byte becomes the number of two digits that starts there.
	date, clock = 10*date+date>>8, 10*clock+clock>>8
	hour, minute, second := int64(byte(clock)), int64(byte(clock>>24)), int64(byte(clock>>48))
	days, ok := daysOf(100*int(byte(date))+int(byte(date>>16)), int(byte(date>>40)), int(10*tens+ones))
	return days*secondsPerDay + 3600*hour + 60*minute + second, ok && hour < 24 && minute < 60 && second < 60
}

// daysBefore has the days of an ordinary year before each month.
var daysBefore = [...]uint32{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}

// daysOf returns the days from 1970 to a date in the years 0 to 9999, if there is such a date.
func daysOf(year, month, day int) (days int64, ok bool) {
	if month < 1 || month > 12 || day < 1 {
		return 0, false
	}
	// The calendar repeats every 400 years, and adding them keeps the divisions unsigned.
	y, before := uint32(year)+400, daysBefore[month-1]
	if uint32(day) > daysBefore[month]-before && (month != 2 || day != 29 || y%4 != 0 || y%100 == 0 && y%400 != 0) {
		return 0, false
	}
	// leaps is the last year whose 29 February, if it has one, is past.
	leaps := y
	if month <= 2 {
		leaps--
	}
	const to1970 = 365*2370 + 2369/4 - 2369/100 + 2369/400
	return int64(365*y+leaps/4-leaps/100+leaps/400+before+uint32(day)-1) - to1970, true
}

var (
	dayOrMonthFirst = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d\d?[/ -]\d\d?[/ -]\d{4}`) })
	shortYear       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d\d?[/-]\d\d?[/-]\d\d\b`) })
	clockAlone      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d\d?:\d\d(:\d\d([.,]\d+)?)?$`) })
	noYear          = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)( +\d\d?( \d\d:[\d:.]+)?)?$`)
	})
	errShortYear   = fmt.Errorf("%w, since any of its numbers could be the year; save it as 2026-03-01 is", ErrAmbiguous)
	errClockAlone  = fmt.Errorf("%w, since it has no date; join the two columns or fields, as in date+time:hour or 1+2:hour", ErrNotTime)
	errNoYear      = fmt.Errorf("%w, since it has no year; for syslog, put one before each line with sed 's/^/2026 /', and join the fields as 1+2+3+4:hour", ErrNotTime)
	errDayOrMonth  = fmt.Errorf("%w, since such dates have the day first in some countries and the month in others; say which after the column's name, as in date:dmy or date:mdy:day", ErrAmbiguous)
	errZoneName    = fmt.Errorf("%w, since the letters of a zone do not settle its offset; save it with one such as +01:00, or with none", ErrAmbiguous)
	errHalfBracket = fmt.Errorf("%w but the first half of one, without its offset; read the file as a web log, whose column is \"time\"", ErrNotTime)
)

func parse(text []byte, order Order) (r reading, err error) {
	if text = bytes.TrimSpace(text); len(text) > 1 && text[0] == '[' {
		if text[len(text)-1] != ']' {
			if _, err := parse(bytes.TrimLeft(text, "[ "), order); err == nil {
				return r, errHalfBracket
			}
			return r, ErrNotTime
		}
		text = text[1 : len(text)-1]
	}
	if r, isNumber, err := parseNumber(text); isNumber {
		return r, err
	}
	s := scanner{text: text, order: order}
	switch ok := s.dateAndClock(&r); {
	case ok && s.zone(&r):
		return r, nil
	case ok && !r.zoned && s.isZoneName():
		return r, errZoneName
	case dayOrMonthFirst().Match(text) && order == "":
		return r, errDayOrMonth
	case shortYear().Match(text):
		return r, errShortYear
	case clockAlone().Match(text):
		return r, errClockAlone
	case noYear().Match(text):
		return r, errNoYear
	}
	return r, ErrNotTime
}
