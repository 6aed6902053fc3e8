package keys

import (
	"bytes"
	"errors"
	"math"
	"strconv"

	"github.com/circa/circa/format/table"
)

const (
	// exactIntegers is the size up to which a float64 has every integer.
	exactIntegers = 1 << 53
	// exactDigits is how many digits a float64 keeps of any decimal that is not below leastNormal.
	exactDigits = 15
	leastNormal = 0x1p-1022
)

// number is a float64, and whether the text that it came from has digits that it lacks.
type number struct {
	value   float64
	rounded bool
}

// errNoValue is for an empty cell, NaN, or a word such as NA, where a number or a time should be.
var errNoValue = errors.New("has no value")

// isMissing is table.IsMissing, and quick for a cell that ends in a digit.
func isMissing(cell []byte) bool {
	return len(cell) == 0 || cell[len(cell)-1]-'0' > 9 && table.IsMissing(string(cell))
}

// isCode reports whether a cell has a leading zero, as 007 has.
func isCode(cell []byte) bool { return len(cell) > 1 && cell[0] == '0' && cell[1]-'0' <= 9 }

// parseNumber returns the number in a cell, which may be infinite.
func parseNumber(numbers *table.Numbers, cell []byte) (float64, error) {
	if isMissing(cell) {
		return 0, errNoValue
	}
	x, err := numbers.Number(cell)
	if err == nil || !errors.Is(err, table.ErrMissing) {
		return x, err
	}
	if x, _ = strconv.ParseFloat(string(bytes.TrimSpace(cell)), 64); math.IsNaN(x) {
		return 0, errNoValue
	} else if bytes.HasPrefix(bytes.TrimSpace(cell), []byte("-")) {
		return math.Inf(-1), nil
	}
	return math.Inf(1), nil
}

// significantDigits appends a number's digits, less its exponent, its marks, and the zeros at either end.
func significantDigits(out, text []byte) []byte {
	for _, b := range text {
		if b|0x20 == 'e' {
			break
		} else if b-'0' <= 9 && (b != '0' || len(out) > 0) {
			out = append(out, b)
		}
	}
	return bytes.TrimRight(out, "0")
}

// isRounded reports whether text has digits that x, the nearest float64, would not print. A float that was printed in full,
// as 0.10000000000000001 is, stands for itself. Past 2⁵³ no such thing is assumed, since those may be integers.
func isRounded(text []byte, x float64) bool {
	size := math.Abs(x)
	return (len(text) > exactDigits || size < leastNormal) && hasLostDigits(text, size)
}

func hasLostDigits(text []byte, size float64) bool {
	digits := significantDigits(make([]byte, 0, 32), text)
	switch {
	case len(digits) == 0 || len(digits) <= exactDigits && size >= leastNormal:
		return false
	case size > exactIntegers:
		return true
	}
	printed := strconv.AppendFloat(make([]byte, 0, 32), size, 'e', len(digits)-1, 64)
	return !bytes.Equal(digits, significantDigits(printed[:0], printed))
}

// compareClose orders two numbers that both round to x. They are so close that their digits alone decide it,
// unless a power of ten lies between them.
func compareClose(a, b []byte, x float64) int {
	a, b = significantDigits(make([]byte, 0, 32), a), significantDigits(make([]byte, 0, 32), b)
	order := bytes.Compare(a, b)
	if len(a) > 0 && len(b) > 0 && min(a[0], b[0]) == '1' && max(a[0], b[0]) == '9' {
		order = -order
	}
	if math.Signbit(x) {
		return -order
	}
	return order
}
