package keys

import (
	"errors"
	"math"
	"time"

	"github.com/circa/circa/format/table"
	"github.com/circa/circa/format/times"
)

// Content says what a column's cells are, apart from words for no value. Each includes those before it.
type Content int

const (
	// Numbers are finite. A leading zero, as in 007, makes a code and no number.
	Numbers Content = iota
	// Figures are numbers, times, or anything else that starts with a digit. Among them, NA can only mean no value.
	Figures
	// Words are any text, in which NA may be Namibia.
	Words
)

// Survey returns the content of the column, given that of its earlier cells. For Numbers it appends them as Batch.Values
// would have them, with rounded as Batch.Rounded. Until it meets Words, it calls missing for each word for no value.
func (c *Column) Survey(content Content, values []float64, missing func(word []byte)) (_ Content, _ []float64, rounded bool) {
	numbers, clock := table.NewNumbers(0), times.NewClock(time.UTC)
	if c.numbers != nil {
		numbers = c.numbers
	}
	numbers = numbers.Apart()
	for i := range c.Keys.Len() {
		cell := c.Keys.At(i)
		if content == Figures && cell[0]-'0' <= 9 {
			continue
		}
		switch x, err := parseNumber(numbers, cell); {
		case err == nil && !math.IsInf(x, 0) && !isCode(cell):
			values, rounded = append(values, x), rounded || isRounded(cell, x)
		case errors.Is(err, errNoValue):
			missing(cell)
		case err == nil || cell[0]-'0' <= 9:
			content = Figures
		default:
			if _, err := clock.Parse(cell); err != nil {
				return Words, values, false
			}
			content = Figures
		}
	}
	if numbers.CheckOneMark() != nil {
		content = Figures
	}
	return content, values, rounded
}
