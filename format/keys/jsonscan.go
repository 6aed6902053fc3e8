package keys

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/kernel"
)

// jsonScanner checks a line of JSON and picks members of its outermost object, in one pass.
type jsonScanner struct {
	names []string
	// members are those that the last records had at each position. The next usually has the same.
	members []jsonMember
	// places has the same for the kernel, and where each ends in this record.
	places []kernel.Member
	// first has the position of the first member with each of the names, unless stale is set.
	first []int
	stale bool

	// The line's object opens at open and has count members, of which the first plain ones have no escapes.
	line               []byte
	open, count, plain int
}

type jsonMember struct {
	// lead is the text from the end of the previous value to the start of this one.
	lead []byte
	// words is a lead of up to 16 bytes, and masks covers it. A longer one has words that never match.
	words, masks [2]uint64
	// wanted is the name's index among the scanner's, or −1.
	wanted int
}

// leadsShort is a quick test, which may miss, of whether text starts with the lead.
func (m *jsonMember) leadsShort(text []byte) bool {
	return len(text) >= 16 && binary.LittleEndian.Uint64(text)&m.masks[0] == m.words[0] && binary.LittleEndian.Uint64(text[8:])&m.masks[1] == m.words[1]
}

func (m *jsonMember) setLead(lead []byte) {
	m.lead, m.words, m.masks = append(m.lead[:0], lead...), [2]uint64{}, [2]uint64{}
	if len(lead) > 16 {
		m.words[0] = 1
		return
	}
	for i, b := range lead {
		m.words[i/8] |= uint64(b) << (i % 8 * 8)
		m.masks[i/8] |= 0xff << (i % 8 * 8)
	}
}

func newJSONScanner(names []string) *jsonScanner {
	return &jsonScanner{names: names, first: make([]int, len(names)), stale: true}
}

// scan returns the line without the space around it.
func (s *jsonScanner) scan(line []byte) ([]byte, error) {
	start, end := skipSpace(line, 0), 0
	s.line, s.open, s.count, s.plain = line, start, 0, 0
	if byteAt(line, start) == '{' {
		end = start + 1
		if s.plain = kernel.SkipMembers(s.places, line, end); s.plain > 0 {
			end = s.places[s.plain-1].End
		}
		// Most records are passed whole.
		if end == len(line)-1 && line[end] == '}' {
			s.count = s.plain
			return line[start:], nil
		}
		end = s.scanMembers(line, end, s.plain)
	} else {
		end = skipValue(line, start, 0)
	}
	switch {
	case end == tooDeep:
		return nil, fmt.Errorf("the JSON nests deeper than the limit of %d", maxNesting)
	case end == malformed || skipSpace(line, end) < len(line):
		return nil, fmt.Errorf("%s is not valid JSON; JSON Lines has one whole value on each line", escape.Quote(string(line)))
	}
	return line[start:end], nil
}

// value returns the text of the record's first member with a name, or nil, and whether it is known to have no escapes.
func (s *jsonScanner) value(name int) (text []byte, plain bool) {
	if s.stale {
		s.findNames()
	}
	n, start := s.first[name], s.open+1
	if n >= s.count {
		return nil, false
	} else if n > 0 {
		start = s.places[n-1].End
	}
	return s.line[skipSpace(s.line, start+s.places[n].Length):s.places[n].End], n < s.plain
}

func (s *jsonScanner) findNames() {
	for name := range s.first {
		s.first[name] = math.MaxInt
	}
	// Dropping the members that this record lacks keeps the cost in proportion to it.
	s.members, s.places = s.members[:s.count], s.places[:s.count]
	for n := s.count - 1; n >= 0; n-- {
		if name := s.members[n].wanted; name >= 0 {
			s.first[name] = n
		}
	}
	s.stale = false
}

// scanMembers goes on from member n, whose lead starts at i.
func (s *jsonScanner) scanMembers(line []byte, i, n int) int {
	for i >= 0 {
		if n == len(s.members) || !s.members[n].leadsShort(line[i:]) && !bytes.HasPrefix(line[i:], s.members[n].lead) {
			if end := skipSpace(line, i); byteAt(line, end) == '}' {
				s.count = n
				return end + 1
			}
			if !s.learnMember(line[i:], n) {
				return malformed
			}
		}
		start := i + s.places[n].Length
		switch first := byteAt(line, start); {
		case first == '"':
			i = skipString(line, start+1)
		case first-'1' < 9:
			if i = skipDigits(line, start); byteAt(line, i) != ',' {
				i = skipFraction(line, i)
			}
		default:
			i = skipValue(line, skipSpace(line, start), 1)
		}
		s.places[n].End = i
		n += 1 + kernel.SkipMembers(s.places[n+1:], line, i)
		i = s.places[n-1].End
	}
	return i
}

// learnMember makes member n the one that text starts with, and reports whether there is one.
func (s *jsonScanner) learnMember(text []byte, n int) bool {
	start := skipComma(text, 0, n)
	name, end := cutName(text, start)
	if end < 0 {
		return false
	}
	if n == len(s.members) {
		s.members, s.places = append(s.members, jsonMember{}), append(s.places, kernel.Member{})
	}
	if len(s.names) > 0 {
		name = unquote(new([]byte), name)
	}
	s.members[n].setLead(text[:skipSpace(text, end)])
	s.places[n].Length, s.stale = len(s.members[n].lead), true
	copy(s.places[n].Lead[:], s.members[n].lead)
	s.members[n].wanted = slices.IndexFunc(s.names, func(wanted string) bool { return wanted == string(name) })
	return true
}
