package keys

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/circa/circa/internal/escape"
)

// Type says how a key is hashed.
type Type string

const (
	// Text keys are their bytes.
	Text Type = "text"
	// Int keys are decimal 64-bit integers, hashed as 8 little-endian bytes, as DataSketches and
	// Spark hash integer columns. 7 and 007 are then one key.
	Int Type = "int"
)

// Parse returns the bytes that stand for a key written as text.
func (t Type) Parse(text string) ([]byte, error) {
	if t != Int {
		return []byte(text), nil
	}
	key, err := parseInteger("key", []byte(text))
	return binary.LittleEndian.AppendUint64(nil, uint64(key)), err
}

// Format returns the text of a key's bytes.
func (t Type) Format(key []byte) string {
	if t != Int || len(key) != 8 {
		return string(key)
	}
	return strconv.FormatInt(int64(binary.LittleEndian.Uint64(key)), 10)
}

// floatSpelling matches the ways in which whole numbers come back from floating point: pandas' 3.0
// and R's 1e+05. In 3.000 the point may separate thousands.
var floatSpelling = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[+-]?\d{1,19}([.,](00?|0{4,20})|([.,]\d{1,20})?[eE]\+?\d\d?)$`)
})

func parseInteger(what string, cell []byte) (int64, error) {
	digits := bytes.TrimSuffix(bytes.TrimSpace(cell), []byte(".0"))
	value, err := strconv.ParseInt(string(digits), 10, 64)
	if err == nil {
		return value, nil
	}
	if text := strings.TrimSpace(string(cell)); floatSpelling().MatchString(text) {
		if exact, _ := new(big.Rat).SetString(strings.Replace(text, ",", ".", 1)); exact.IsInt() {
			value, err = strconv.ParseInt(exact.Num().String(), 10, 64)
		}
	}
	switch {
	case err == nil:
		return value, nil
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("the %s %s does not fit in 64 bits", what, escape.Quote(string(cell)))
	case bytes.ContainsAny(digits, ",. \u00a0\u202f"):
		return 0, fmt.Errorf("the %s %s is not an integer, or has a separator of thousands; save it as plain digits", what, escape.Quote(string(cell)))
	}
	return 0, fmt.Errorf("the %s %s is not an integer", what, escape.Quote(string(cell)))
}
