package report

import (
	"math"
	"strconv"
	"time"

	"github.com/circa/circa/bound"
)

// This file shows values that stand in the data, such as quantiles. Any of their digits may matter:
// those of an id or a time all lie after a long offset.

type observed struct{ estimate }

// Observed is Estimate with all the digits of an exact value, and as many of any other as its interval resolves.
func Observed(e bound.Estimate) Value { return observed{estimate{Estimate: e}} }

func (o observed) shown() cell {
	// Up to keptDigits, rounding to a decimal and back loses nothing.
	const keptDigits = 15
	digits := keptDigits + 1
	if width := o.Width(); width > 0 && !math.IsInf(width, 0) {
		digits = max(exponent(o.Value)-exponent(width)+2, leastDigits)
	}
	return intervalCell(o.Estimate, func(x float64, toward rounding) string {
		if digits > keptDigits || !(math.Abs(x) > 1e-300 && math.Abs(x) < 1e300) {
			return inFull(x)
		}
		return asYear(decimal(x, digits, toward))
	})
}

func intervalCell(e bound.Estimate, show func(float64, rounding) string) cell {
	c := cell{text: show(e.Value, nearest), interval: "exact", numeric: true}
	if e.Basis != bound.Exact {
		c.interval = show(e.Low, down) + " to " + show(e.High, up) + ", proved"
	}
	return c
}

// InFull is Number with all its digits.
func InFull(x float64) Value { return ShownAs(Number(x), numeral(inFull(x))) }

type numeral string

func (n numeral) appendJSON(out []byte) []byte { return text(n).appendJSON(out) }
func (n numeral) shown() cell                  { return cell{text: string(n), numeric: true} }

func inFull(x float64) string {
	switch size := math.Abs(x); {
	case x == 0 || !(size <= math.MaxFloat64):
		return decimal(x, 1, nearest)
	case size < 1e-4 || size >= 1e21:
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return asYear(withCommas(strconv.FormatFloat(x, 'f', -1, 64)))
}

// asYear leaves the comma out of a whole number of four digits, which may be a year.
func asYear(number string) string {
	if len(number) == len("2,013") && number[1] == ',' {
		return number[:1] + number[2:]
	}
	return number
}

// Instant spells whole microseconds since 1970 as RFC 3339 does.
func Instant(microseconds float64, zone *time.Location) string {
	t := time.Unix(int64(math.Floor(microseconds/1e6)), 0)
	if math.Abs(microseconds) < math.MaxInt64 {
		t = time.UnixMicro(int64(microseconds))
	}
	// RFC 3339 cannot spell an offset with seconds, as zones had before standard time.
	if _, offset := t.In(zone).Zone(); offset%60 != 0 {
		zone = time.UTC
	}
	return t.In(zone).Format(time.RFC3339Nano)
}

type observedTime struct {
	bound.Estimate
	zone *time.Location
}

// ObservedTime is Observed for whole microseconds since 1970. Its JSON has the value and both ends as text.
func ObservedTime(e bound.Estimate, zone *time.Location) Value { return observedTime{e, zone} }

func (o observedTime) appendJSON(out []byte) []byte {
	spelt := func(x float64) Value { return Text(Instant(x, o.zone)) }
	return Object{{Key: "value", Value: spelt(o.Value)}, {Key: "low", Value: spelt(o.Low)}, {Key: "high", Value: spelt(o.High)}}.appendJSON(out)
}

// shown rounds outwards to seconds or milliseconds, where the interval is several of those wide.
func (o observedTime) shown() cell {
	const leastSteps = 4
	step := 1e6
	for step > 1 && o.Width() < leastSteps*step {
		step /= 1000
	}
	return intervalCell(o.Estimate, func(x float64, toward rounding) string { return Instant(toward.whole(x/step)*step, o.zone) })
}
