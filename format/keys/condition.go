package keys

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/circa/circa/format/times"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/option"
)

// outcomes is a set of the ways in which a cell can compare with a value.
type outcomes uint8

const (
	less outcomes = 1 << iota
	equal
	greater
)

// outcomeOf turns the −1, 0 or 1 of a comparison into its outcome.
func outcomeOf(order int) outcomes { return 1 << uint(order+1) }

// operator is true of some outcomes. A regular expression that matches is equal, and otherwise less.
type operator struct {
	// spellings has the canonical one first.
	spellings []string
	accepts   outcomes
	isRegexp  bool
}

var operators = []operator{
	{[]string{"=", "=="}, equal, false},
	{[]string{"!=", "<>"}, less | greater, false},
	{[]string{"<"}, less, false},
	{[]string{"<="}, less | equal, false},
	{[]string{">"}, greater, false},
	{[]string{">="}, greater | equal, false},
	{[]string{"~", "=~"}, equal, true},
	{[]string{"!~"}, less, true},
}

const (
	operatorBytes = "=!<>~"
	quoteBytes    = `"'`
)

func (o operator) orders() bool {
	return !o.isRegexp && o.accepts != equal && o.accepts != less|greater
}

// comparison says what a condition takes its cells to be. The condition's value decides it.
type comparison int

const (
	asText comparison = iota
	asNumber
	asTime
	asPattern
)

// condition is an entry of Selection.Where.
type condition struct {
	// typed is the whole condition as it was given.
	typed  string
	column string
	operator
	as comparison
	// value is the canonical text of what follows.
	value string
	// bare says that the value is text without quotes, which may be a keyword or a slip.
	bare    bool
	number  number
	period  times.Period
	pattern *regexp.Regexp
}

// CanonicalWhere returns conditions in one spelling and order, without repeats, so that a saved summary can record
// and compare them. The result means the same as Selection.Where. The error is that of a malformed condition.
func CanonicalWhere(where []string) ([]string, error) {
	conditions, err := parseConditions(where)
	var texts []string
	for _, c := range conditions {
		texts = append(texts, c.String())
	}
	slices.Sort(texts)
	return slices.Compact(texts), err
}

func parseConditions(where []string) (conditions []condition, err error) {
	for _, text := range where {
		c, err := parseCondition(text)
		if err != nil {
			return nil, option.Invalidf("Where", "the condition %s %w", escape.Quote(text), err)
		}
		conditions = append(conditions, c)
	}
	return conditions, nil
}

func parseCondition(text string) (c condition, err error) {
	column, rest, quoted := cutQuotes(strings.TrimSpace(text))
	if at := strings.IndexAny(rest, operatorBytes); !quoted && at >= 0 {
		column, rest = strings.TrimSpace(rest[:at]), rest[at:]
	}
	rest, length := strings.TrimSpace(rest), 0
	for _, o := range operators {
		for _, spelling := range o.spellings {
			if len(spelling) > length && strings.HasPrefix(rest, spelling) {
				c.operator, length = o, len(spelling)
			}
		}
	}
	if c.typed, c.column = text, column; length == 0 || column == "" {
		return c, errors.New("must be a column, an operator and a value, as status>=500 is; the operators are = != < <= > >= ~ !~")
	}
	value := strings.TrimSpace(rest[length:])
	if inner, after, quoted := cutQuotes(value); quoted && after == "" {
		err = c.setValue(inner, true)
	} else {
		err = c.setValue(value, false)
	}
	return c, err
}

// cutQuotes takes the text in single or double quotes from the start. Inside them, a doubled quote is one.
func cutQuotes(text string) (inner, rest string, ok bool) {
	if text == "" || !strings.Contains(quoteBytes, text[:1]) {
		return "", text, false
	}
	quote := text[:1]
	for i := 1; i < len(text); i++ {
		if text[i] != text[0] {
			continue
		}
		if i++; !strings.HasPrefix(text[i:], quote) {
			return strings.ReplaceAll(text[1:i-1], quote+quote, quote), text[i:], true
		}
	}
	return "", text, false
}

func inQuotes(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	plainNumber  = lazyRegexp(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)
	numberStart  = lazyRegexp(`^[-+$€£]?\.?\d`)
	commaNumber  = lazyRegexp(`^[-+]?[\d.]+,[\d.,]+$`)
	dateStart    = lazyRegexp(`^\d{4}-\d\d-\d\d($|[T ]\d)`)
	secondClause = lazyRegexp(`(?i)(\s(and|or)\s|[&|]).*[=<>~]`)
	// In a URL's query & joins parameters, and in a regular expression only spaces and a whole condition give it away.
	urlWithQuery = lazyRegexp(`^[^\s?]*\?[^\s|<>]*$`)
	spacedClause = lazyRegexp(`(?i)\s(and|or|&&?|\|\|?)\s+\(?[\pL\d_.]+\s*([=<>~]|![=~])`)
)

var errTwoConditions = errors.New("seems to be two; give each by itself, and all must hold, or use ~ with a|b for either; if it is one, put its value in quotes")

// setValue reads the value as a number, else as a time, else as text. For = and != a number is text if it has quotes,
// or is written as a code: with a leading zero, or too large for a float64, as the hexadecimal 98E743 is.
func (c *condition) setValue(value string, quoted bool) (err error) {
	c.value = value
	switch isNumber := plainNumber().MatchString(value); {
	case value == "" && !quoted:
		return errors.New(`has no value; "" is an empty cell`)
	case c.isRegexp && !quoted && spacedClause().MatchString(value):
		return errTwoConditions
	case c.isRegexp:
		if c.pattern, err = regexp.Compile(value); err != nil {
			return fmt.Errorf("has a bad regular expression: %w", err)
		}
		c.as = asPattern
		return nil
	case isNumber && !c.orders() && (quoted || isCode([]byte(value))):
		return nil
	case isNumber:
		return c.setNumber(value)
	}
	if c.period, err = times.ParsePeriod(value); err == nil {
		c.as, c.value = asTime, c.period.String()
		return nil
	}
	if quoted {
		return nil
	}
	if c.bare = true; c.isKeyword() && c.ignoresCase() {
		c.value = strings.ToLower(value)
	}
	return c.checkText(err)
}

func (c *condition) setNumber(text string) error {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil && c.orders() {
		return errors.New("has a number that is too large")
	} else if err != nil {
		return nil //nolint:nilerr // it is a code
	}
	c.as, c.number = asNumber, number{x, isRounded([]byte(text), x)}
	// One spelling for each number, and the usual one where a float64 keeps it.
	if size := math.Abs(x); c.number.rounded {
		exact, _ := new(big.Rat).SetString(text)
		places, _ := exact.FloatPrec()
		c.value = exact.FloatString(places)
	} else if size == 0 || size >= 1e-6 && size <= exactIntegers {
		c.value = strconv.FormatFloat(x+0, 'f', -1, 64)
	} else {
		c.value = strconv.FormatFloat(x, 'e', -1, 64)
	}
	return nil
}

// checkText refuses a value without quotes that was hardly meant as text, and so would match the wrong rows in silence.
func (c *condition) checkText(notTime error) error {
	const advice = "; to compare it as text, put it in quotes"
	switch v := c.value; {
	case secondClause().MatchString(v) && !urlWithQuery().MatchString(v):
		return errTwoConditions
	case strings.ContainsAny(v[:1], quoteBytes):
		return errors.New("has a quote that does not enclose its value")
	case strings.ContainsAny(v[:1], "=<>"):
		return errors.New("has an unknown operator; the operators are = != < <= > >= ~ !~")
	case commaNumber().MatchString(v):
		return errors.New("has a comma in its number; write one number, with a decimal point" + advice)
	case dateStart().MatchString(v), c.orders() && errors.Is(notTime, times.ErrAmbiguous):
		return fmt.Errorf("has a bad time: %w%s", notTime, advice)
	case c.orders() && numberStart().MatchString(v):
		return errors.New("has a value that is neither a number nor a time" + advice)
	}
	return nil
}

// String has quotes only where they are needed.
func (c *condition) String() string {
	column := c.column
	if strings.ContainsAny(column, operatorBytes+quoteBytes) || column != strings.TrimSpace(column) {
		column = inQuotes(column)
	}
	bare := column + c.spellings[0] + c.value
	if again, err := parseCondition(bare); err == nil && again.value == c.value && again.as == c.as && again.accepts == c.accepts &&
		(c.bare || !again.isKeyword() && !again.needsWords()) && (c.as != asText || !plainNumber().MatchString(c.value)) {
		return bare
	}
	return column + c.spellings[0] + inQuotes(c.value)
}
