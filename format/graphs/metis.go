package graphs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/large"
)

// metisFile is a METIS graph as far as it has been read: a header, then a line of neighbours for each vertex.
type metisFile struct {
	hasHeader       bool
	vertices, edges int
	// leading counts the size and weights that start a vertex's line.
	leading     int
	edgeWeights bool

	ignoreWeights bool
	listed        int
	arcs          graph.EdgeList
}

func (r *reader) readMETIS() (listing, error) {
	m := metisFile{ignoreWeights: r.Unweighted}
	if err := eachLine(r.src, m.readLine); err != nil {
		return listing{}, err
	}
	// Editors strip the blank lines of isolated vertices from the end, so a few may be missing.
	switch {
	case m.listed < m.vertices && (len(m.arcs.From) != 2*m.edges || m.vertices > 2*m.listed+1):
		return listing{}, r.src.Errorf(0, "the header promises %d vertices, and the file ends after %d", m.vertices, m.listed)
	case len(m.arcs.From) != 2*m.edges:
		return listing{}, r.src.Errorf(0, "the header promises %d edges, each listed from both ends, and there are %d entries; if this is an edge list, give --format edges", m.edges, len(m.arcs.From))
	case m.listed < m.vertices:
		r.notef("vertices with no line, read as isolated: %d", m.vertices-m.listed)
	}
	if m.leading > 0 {
		r.notef("the vertices' sizes and weights were ignored")
	}
	if r.Unweighted {
		m.arcs.Weight = nil
	}
	return listing{edges: m.arcs, names: numberedFrom(m.vertices, 1), mirrored: true}, nil
}

// eachLine calls read on the lines of src in order, and adds the file and line to its error.
func eachLine(src *source.Source, read func(line []byte) error) error {
	chunks := src.Chunks()
	for chunk := new(source.Chunk); ; {
		if err := chunks.Next(chunk); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for line := range bytes.Lines(chunk.Data) {
			if err := read(line); err != nil {
				return src.Errorf(chunk.Line, "%w", err)
			}
			chunk.Line++
		}
	}
}

func (m *metisFile) readLine(line []byte) error {
	line = bytes.TrimSpace(line)
	switch {
	case len(line) > 0 && line[0] == '%', len(line) == 0 && m.listed == m.vertices:
		return nil
	case !m.hasHeader:
		return m.readHeader(string(line))
	case m.listed == m.vertices:
		return fmt.Errorf("the header promises %d vertices, and there are more lines; if this is an edge list, give --format edges", m.vertices)
	}
	m.listed++
	return m.readNeighbors(line)
}

func (m *metisFile) readHeader(line string) error {
	bad := fmt.Errorf("%s is not a METIS header: vertices, edges, and perhaps a format such as 011", escape.Quote(line))
	fields, numbers := strings.Fields(line), [4]int{3: 1}
	if len(fields) < 2 || len(fields) > len(numbers) {
		return bad
	}
	for i, field := range fields {
		number, err := strconv.ParseUint(field, 10, 31)
		if err != nil {
			return bad
		}
		numbers[i] = int(number)
	}
	sizes, vertexWeights, edgeWeights := numbers[2]/100, numbers[2]/10%10, numbers[2]%10
	if max(sizes, vertexWeights, edgeWeights) > 1 {
		return bad
	}
	m.hasHeader, m.vertices, m.edges = true, numbers[0], numbers[1]
	// The header may lie, so it is trusted with only so much memory.
	room := min(m.edges, 1<<21) * 2
	m.arcs.From, m.arcs.To = large.Grow(m.arcs.From, room), large.Grow(m.arcs.To, room)
	m.leading, m.edgeWeights = sizes+vertexWeights*max(numbers[3], 1), edgeWeights == 1
	return nil
}

func (m *metisFile) readNeighbors(line []byte) error {
	skip := m.leading
	for field, rest := cutField(line); len(field) > 0; field, rest = cutField(rest) {
		if skip > 0 {
			skip--
			continue
		}
		if m.edgeWeights && len(m.arcs.Weight) < len(m.arcs.From) {
			weight, err := parseWeight(string(field))
			if err != nil && !m.ignoreWeights {
				return err
			}
			m.arcs.Weight = append(m.arcs.Weight, weight)
			continue
		}
		neighbor, ok := numberCode(field)
		if !ok || neighbor < 1 || int(neighbor) > m.vertices {
			return fmt.Errorf("%s is not a vertex from 1 to %d", escape.Quote(string(field)), m.vertices)
		}
		m.arcs.Add(m.listed-1, int(neighbor)-1)
	}
	if m.edgeWeights && len(m.arcs.Weight) < len(m.arcs.From) {
		return errors.New("the last neighbour has no weight")
	}
	return nil
}

// cutField takes half the time of bytes.FieldsSeq, which knows Unicode.
func cutField(text []byte) (field, rest []byte) {
	start := 0
	for start < len(text) && (text[start] == ' ' || text[start] == '\t') {
		start++
	}
	end := start
	for end < len(text) && (text[end] > ' ' || text[end] != ' ' && text[end] != '\t') {
		end++
	}
	return text[start:end], text[end:]
}

// parseWeight reads a weight in a format that has one way to write numbers.
func parseWeight(text string) (float64, error) {
	weight, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsNaN(weight) || math.IsInf(weight, 0):
		return 0, fmt.Errorf("the weight %s is not a finite number; --unweighted ignores weights", escape.Quote(text))
	case weight < 0:
		return 0, negativeWeight(text)
	}
	return weight, nil
}
