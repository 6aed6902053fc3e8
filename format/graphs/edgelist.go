package graphs

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/hugepage"
)

var (
	konectBipartite = regexp.MustCompile(`^%\s*bip\b`)
	// NetworkX's write_edgelist puts a Python dictionary after the two ends.
	networkxLine   = regexp.MustCompile(`^(?:#.*\n)*[^{\n]+([ \t,;|])\{(?:'.*)?\}\r?\n`)
	networkxWeight = regexp.MustCompile(`[{ ]'weight': (?:np\.\w+\()?([^,})]*)`)
)

var errSplitNames = errors.New("the names of its vertices hold the delimiter, as tuples and names with blanks do; save it with tabs between the fields")

func edgeListReader(format string) func(*reader) (listing, error) {
	return func(r *reader) (listing, error) { return r.readEdgeList(format) }
}

func (r *reader) readEdgeList(format string) (listing, error) {
	t, networkx, err := r.openEdgeList(format)
	if err != nil || len(t.Columns) == 0 {
		return listing{}, err
	}
	r.notices, t.Notices = append(r.notices, t.Notices...), nil
	s := &edgeScan{reader: r, table: t, networkx: networkx, edgeColumns: edgeColumns{0, 1, noColumn}}
	if !networkx {
		if s.edgeColumns, err = r.chooseColumns(t); err != nil {
			return listing{}, err
		}
	}
	s.numbered = t.IsNumeric(s.source) && t.IsNumeric(s.target)
	if !r.Bipartite && slices.ContainsFunc(t.Preamble, konectBipartite.MatchString) {
		r.Bipartite = true
		r.notef("read as bipartite, as its first lines say")
	}
	s.hadHeader = t.HasHeader
	if err := table.Scan(t, func() *edgeChunk { return new(edgeChunk) }, s.parse, s.collect); err != nil {
		return listing{}, s.adviseOnLoneVertex(err)
	}
	r.notices = append(r.notices, t.Notices...)
	if s.firstEdgeCouldBeHeader() {
		return listing{}, r.src.Errorf(0, "the first row joins %s and %s, which no other row has; give Options{Header: HeaderPresent} if it names the columns, or Options{Header: HeaderAbsent}",
			escape.Quote(s.dictionary.texts[0]), escape.Quote(s.dictionary.texts[1]))
	}
	return s.finish(), nil
}

// adviseOnLoneVertex adds to the error for a row of one field how this table would list a vertex with no edges.
// A first row is more likely a count.
func (s *edgeScan) adviseOnLoneVertex(err error) error {
	if count, ok := errors.AsType[*table.FieldCountError](err); !ok || count.Row != 1 {
		return err
	}
	if fault, ok := errors.AsType[*source.Error](err); ok && fault.Line <= len(s.table.Preamble)+1 {
		return fmt.Errorf("%w; a count above the rows suggests another format, such as a mesh; if the rows are edges, remove it or give Options.SkipBad", err)
	}
	cells, delimiter := slices.Repeat([]string{"1"}, len(s.table.Columns)), " "
	cells[s.source], cells[s.target] = "4", "4"
	if s.table.Delimiter() != table.Blanks {
		delimiter = string(rune(s.table.Delimiter()))
	}
	return fmt.Errorf("%w; an edge to itself, such as %s, gives an isolated vertex", err, escape.Quote(strings.Join(cells, delimiter)))
}

// firstEdgeCouldBeHeader reports whether a table with no recognised header starts with two words
// that never come again, though its other names do.
func (s *edgeScan) firstEdgeCouldBeHeader() bool {
	from, to, t := s.edges.From, s.edges.To, s.table
	if s.Table.Header != table.HeaderAuto || s.hadHeader || t.Delimiter() == table.Blanks || s.weight != noColumn ||
		len(from) < 4 || from[0] != ^0 || to[0] != ^1 || len(s.dictionary.texts) > len(from)+2 {
		return false
	}
	isFirst := func(code int32) bool { return code == ^0 || code == ^1 }
	return !table.LooksNumeric(s.dictionary.texts[0]) && !slices.ContainsFunc(from[1:], isFirst) && !slices.ContainsFunc(to[1:], isFirst)
}

func (r *reader) openEdgeList(format string) (t *table.Table, networkx bool, err error) {
	if err := r.src.AsText(); err != nil {
		return nil, false, err
	}
	options, head := r.Table, r.src.Peek(headSize)
	options.Format = format
	options.Wanted = slices.DeleteFunc([]string{r.Source, r.Target, r.Weight}, func(ref string) bool { return ref == "" })
	if match := networkxLine.FindSubmatch(head); len(options.Wanted) == 0 && match != nil {
		networkx, options.Delimiter, options.Header, options.Ragged = true, match[1][0], table.HeaderAbsent, true
	}
	t, err = table.Open(r.src, options)
	return t, networkx, err
}

// edgeScan gathers the edges of a table. Their ends are codes until finish numbers them.
type edgeScan struct {
	*reader
	edgeColumns
	table    *table.Table
	networkx bool
	// numbered is set if most names are numbers.
	numbered  bool
	hadHeader bool

	edges       graph.EdgeList
	dictionary  dictionary
	weightsSeen bool
}

// edgeChunk holds the edges of one chunk. A name that is text has the code ^i, with
// text[textEnds[i-1]:textEnds[i]] its bytes, until collect looks it up.
type edgeChunk struct {
	graph.EdgeList
	text        []byte
	textEnds    []int
	weightsSeen bool
	cells       []int32
}

func (s *edgeScan) parse(c *edgeChunk, rows *table.Rows) error {
	c.From, c.To, c.Weight, c.text, c.textEnds = c.From[:0], c.To[:0], c.Weight[:0], c.text[:0], append(c.textEnds[:0], 0)
	weighted := s.weight != noColumn || (s.networkx && !s.Unweighted)
	for s.takeNumbered(c, rows); rows.Next(); s.takeNumbered(c, rows) {
		if len(rows.Fields) < 2 {
			rows.Reject(errors.New("an edge needs two ends"))
			continue
		}
		if s.networkx && len(rows.Fields) > 2 && !bytes.HasPrefix(rows.Fields[2], []byte("{")) {
			rows.Reject(errSplitNames)
			continue
		}
		from, okFrom := numberCode(rows.Fields[s.source])
		to, okTo := numberCode(rows.Fields[s.target])
		if !okFrom || !okTo {
			source, target := bytes.TrimSpace(rows.Fields[s.source]), bytes.TrimSpace(rows.Fields[s.target])
			if err := s.checkNames(source, target); err != nil {
				rows.Reject(err)
				continue
			}
			from, to = c.code(source), c.code(target)
		}
		if weighted {
			weight, err := s.parseWeight(c, rows)
			if err != nil {
				rows.Reject(err)
				continue
			}
			c.Weight = append(c.Weight, weight)
		}
		c.From, c.To = append(c.From, from), append(c.To, to)
	}
	return nil
}

// takeNumbered is the quick way through rows that hold nothing but whole numbers.
func (s *edgeScan) takeNumbered(c *edgeChunk, rows *table.Rows) {
	if !s.numbered || s.networkx {
		return
	}
	c.cells = rows.AppendNaturals(c.cells[:0])
	from, to, width := c.From, c.To, len(s.table.Columns)
	for at := 0; at < len(c.cells); at += width {
		from, to = append(from, c.cells[at+s.source]), append(to, c.cells[at+s.target])
		if s.weight != noColumn {
			c.Weight, c.weightsSeen = append(c.Weight, float64(c.cells[at+s.weight])), true
		}
	}
	c.From, c.To = from, to
}

// checkNames refuses what would otherwise become a vertex that the graph does not have.
func (s *edgeScan) checkNames(source, target []byte) error {
	for _, name := range [][]byte{source, target} {
		if len(name) == 0 {
			return errors.New("one end of the edge is empty")
		}
		if s.numbered && table.IsMissing(string(name)) {
			return fmt.Errorf("one end of the edge is missing: it is %s among numbers", escape.Quote(string(name)))
		}
	}
	return nil
}

func (c *edgeChunk) code(name []byte) int32 {
	if code, ok := numberCode(name); ok {
		return code
	}
	c.text = append(c.text, name...)
	c.textEnds = append(c.textEnds, len(c.text))
	return ^int32(len(c.textEnds) - 1)
}

func (s *edgeScan) parseWeight(c *edgeChunk, rows *table.Rows) (float64, error) {
	var cell []byte
	if !s.networkx {
		cell = rows.Fields[s.weight]
	} else if match := networkxWeight.FindSubmatch(rows.Text()); match != nil {
		cell = match[1]
	} else {
		return 1, nil
	}
	c.weightsSeen = true
	weight, err := s.table.Number(cell)
	if err != nil {
		return 0, fmt.Errorf("the weight %w", err)
	}
	if weight < 0 {
		return 0, negativeWeight(string(cell))
	}
	return weight, nil
}

func negativeWeight(text string) error {
	return fmt.Errorf("the weight %s is negative; Options.Unweighted ignores weights", escape.Quote(text))
}

func (s *edgeScan) collect(c *edgeChunk) error {
	if len(c.text) > 0 {
		for i := range c.From {
			c.From[i], c.To[i] = s.lookUp(c, c.From[i]), s.lookUp(c, c.To[i])
		}
	}
	if need := len(s.edges.From) + len(c.From); need > cap(s.edges.From) {
		if err := s.checkFits(len(s.dictionary.texts), need, len(c.Weight) > 0); err != nil {
			return err
		}
		room := max(need, s.expectedEdges()-len(s.edges.From))
		s.edges.From, s.edges.To = hugepage.Grow(s.edges.From, room), hugepage.Grow(s.edges.To, room)
		if len(c.Weight) > 0 {
			s.edges.Weight = hugepage.Grow(s.edges.Weight, room)
		}
	}
	s.edges.From, s.edges.To = append(s.edges.From, c.From...), append(s.edges.To, c.To...)
	s.edges.Weight = append(s.edges.Weight, c.Weight...)
	s.weightsSeen = s.weightsSeen || c.weightsSeen
	return nil
}

// expectedEdges guesses from the first rows, a little high, so that the list need not be copied
// as it grows. It is 0 if the file's size is not known or such a list would not fit.
func (s *edgeScan) expectedEdges() int {
	size, known := s.src.Size()
	sampled := 1
	for _, row := range s.table.Sample {
		for _, cell := range row {
			sampled += len(cell) + 1
		}
	}
	expected := int(1.05 * float64(size) * float64(len(s.table.Sample)) / float64(sampled))
	if !known || s.checkFits(0, expected, s.weight != noColumn) != nil {
		return 0
	}
	return expected
}

func (s *edgeScan) lookUp(c *edgeChunk, code int32) int32 {
	if code >= 0 {
		return code
	}
	return s.dictionary.code(c.text[c.textEnds[^code-1]:c.textEnds[^code]])
}

func (s *edgeScan) finish() listing {
	edges, texts := s.edges, s.dictionary.texts
	if !s.weightsSeen {
		edges.Weight = nil
	}
	if unifyNumbers(texts, edges.From, edges.To) {
		s.notef("names such as %s were read as whole numbers, like the other names", escape.Quote(texts[0]))
		texts = nil
	}
	if i := slices.IndexFunc(texts, func(name string) bool { return s.numbered && !table.LooksNumeric(name) }); i >= 0 {
		s.notef("most names are numbers, but %s was read as a vertex too", escape.Quote(texts[i]))
	}
	s.noteTwins(texts)
	if !s.Bipartite {
		return listing{edges: edges, names: Names{codes: numberVertices(len(texts), edges.From, edges.To), texts: texts}}
	}
	left, right := numberVertices(len(texts), edges.From), numberVertices(len(texts), edges.To)
	for i := range edges.To {
		edges.To[i] += int32(len(left))
	}
	return listing{edges: edges, names: twoSided(left, right, texts)}
}
