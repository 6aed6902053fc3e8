package keys

import (
	"fmt"
	"slices"
	"strings"

	"github.com/circa/circa/internal/escape"
)

// MissNotices returns what to say of conditions on text that seem to have matched nothing, given how many rows
// the conditions of Selection.Where together kept and left out.
func MissNotices(where []string, kept, filtered int64) (notices []string) {
	conditions, _ := parseConditions(where)
	for _, c := range conditions {
		if c.as != asText && c.as != asPattern || c.orders() {
			continue
		}
		switch hint, likely := c.hint(); {
		case c.accepts == equal && kept == 0 && filtered > 0 && len(conditions) == 1:
			notices = append(notices, fmt.Sprintf("no row met %s; %s", escape.Quote(c.typed), hint))
		case c.accepts == equal && kept == 0 && filtered > 0:
			notices = append(notices, fmt.Sprintf("no row met both %s and the other conditions; %s", escape.Quote(c.typed), hint))
		case c.accepts != equal && kept > 0 && filtered == 0 && likely:
			// It is usual to exclude what is not there, so this needs more of a reason.
			notices = append(notices, fmt.Sprintf("%s left out no row; %s", escape.Quote(c.typed), hint))
		}
	}
	return notices
}

var statusClass = lazyRegexp(`^\d(?i:xx)$`)

// hint says how a condition on text may differ from what was meant. likely is set if its value suggests a slip.
func (c *condition) hint() (hint string, likely bool) {
	matching := func(pattern string) string {
		if c.accepts == equal {
			return escape.Quote(c.column + "~" + pattern)
		}
		return escape.Quote(c.column + "!~" + pattern)
	}
	switch v := c.value; {
	case statusClass().MatchString(v):
		return "for all that start with " + v[:1] + ", write " + matching("^"+v[:1]), true
	case c.isRegexp:
		return "case matters, unless the expression starts with (?i)", false
	case isCode([]byte(v)) && plainNumber().MatchString(v):
		return "a leading zero makes it a code, which is compared as text; for a number, leave the zero out", true
	case strings.Contains(v, "|"):
		return "for one of several values, write " + matching("^("+v+")$"), true
	case strings.ContainsAny(v, "*%"):
		return "there are no wildcards, but ~ takes a regular expression, in which .* is any text", true
	case !c.bare && slices.Contains([]string{"true", "false"}, strings.ToLower(v)):
		return "case matters in quotes, so leave them out", true
	}
	return "the whole cell must be equal, in the same case; ~ finds a part of it", false
}
