package keys

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/circa/circa/internal/escape"
)

// jsonScanner checks a line of JSON and picks members of its outermost object, in one pass.
type jsonScanner struct {
	// values has the text of the first member with each of the names, or nil.
	names  []string
	values [][]byte
	// members are those that the last record had at each position. The next usually has the same.
	members []jsonMember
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
	return &jsonScanner{names: names, values: make([][]byte, len(names))}
}

// scan returns the line without the space around it.
func (s *jsonScanner) scan(line []byte) ([]byte, error) {
	for i := range s.values {
		s.values[i] = nil
	}
	start, end := skipSpace(line, 0), 0
	if byteAt(line, start) == '{' {
		end = s.scanMembers(line, start+1)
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

func (s *jsonScanner) scanMembers(line []byte, i int) int {
	for n := 0; i >= 0; n++ {
		if n == len(s.members) || !s.members[n].leadsShort(line[i:]) && !bytes.HasPrefix(line[i:], s.members[n].lead) {
			if end := skipSpace(line, i); byteAt(line, end) == '}' {
				return end + 1
			}
			if !s.learnMember(line[i:], n) {
				return malformed
			}
		}
		m := &s.members[n]
		start := i + len(m.lead)
		switch first := byteAt(line, start); {
		case first == '"':
			i = skipString(line, start+1)
		case first-'1' < 9:
			if i = skipDigits(line, start); byteAt(line, i) != ',' {
				i = skipFraction(line, i)
			}
		default:
			start = skipSpace(line, start)
			i = skipValue(line, start, 1)
		}
		if m.wanted >= 0 && i >= 0 && s.values[m.wanted] == nil {
			s.values[m.wanted] = line[start:i]
		}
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
		s.members = append(s.members, jsonMember{})
	}
	if len(s.names) > 0 {
		name = unquote(new([]byte), name)
	}
	s.members[n].setLead(text[:skipSpace(text, end)])
	s.members[n].wanted = slices.IndexFunc(s.names, func(wanted string) bool { return wanted == string(name) })
	return true
}
