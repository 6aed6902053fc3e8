package graphs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/circa/circa/format/mtx"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/limit"
)

// Formats lists the values of Options.Table.Format.
func Formats() []string { return []string{"edges", "csv", "tsv", "gml", "metis", "mtx", "npz"} }

// Options say how to read a graph. The zero value finds it all out.
type Options struct {
	// Table says what is known of an edge list's layout. Its Format is one of Formats;
	// if that is empty, the extension or the first bytes decide.
	Table table.Options
	// Source, Target and Weight pick an edge list's columns by name, or by position from 1.
	// Weight also picks the attribute of a GML edge.
	Source, Target, Weight string
	// Unweighted ignores any weights.
	Unweighted bool
	// Symmetrize joins the weights of an edge's two directions.
	Symmetrize graph.Symmetrize
	// Bipartite keeps the names of sources apart from those of targets.
	Bipartite bool
	// LargestComponent keeps only the component with the most vertices.
	LargestComponent bool
}

// Network is a graph with the names of its vertices.
type Network struct {
	Graph *graph.Graph
	Names Names
	// Components is the number of connected components of Graph.
	Components int
	// Merged counts the file's entries that did not become edges of their own.
	Merged graph.Merged
	// Dropped counts what Options.LargestComponent left out.
	Dropped struct{ Vertices, Edges, Components int }
	// Notices say in words what was guessed, merged or dropped.
	Notices []string

	// fileOrder gives each vertex's place among all that the file has, if some were dropped.
	fileOrder []int32
}

// listing is what a file says, before its edges are merged.
type listing struct {
	edges graph.EdgeList
	names Names
	// mirrored is set by a format that lists each edge from both of its ends.
	mirrored bool
}

// reader holds what all formats share.
type reader struct {
	Options
	ctx     context.Context
	src     *source.Source
	notices []string
}

func (r *reader) notef(format string, args ...any) {
	r.notices = append(r.notices, r.src.Name+": "+fmt.Sprintf(format, args...))
}

// ReadFile reads the graph in a file, or in standard input if path is "-".
func ReadFile(ctx context.Context, path string, options Options) (*Network, error) {
	src, err := source.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	return Read(ctx, src, options)
}

// Read reads the graph in src.
func Read(ctx context.Context, src *source.Source, options Options) (*Network, error) {
	r := &reader{Options: options, ctx: ctx, src: src}
	l, err := r.list()
	if err != nil {
		return nil, err
	}
	network, err := r.build(l)
	if err != nil {
		return nil, err
	}
	components := network.Graph.Components()
	network.Components = components.Count()
	if options.LargestComponent && components.Count() > 1 {
		network.keepLargest(components)
		r.notef("kept the largest of %d components; vertices left out: %d, and edges: %d",
			components.Count(), network.Dropped.Vertices, network.Dropped.Edges)
	}
	network.Notices = r.notices
	return network, nil
}

func (r *reader) list() (listing, error) {
	format, err := r.chooseFormat()
	if err != nil {
		return listing{}, err
	}
	if err := r.checkOptions(format); err != nil {
		return listing{}, r.src.Errorf(0, "%w", err)
	}
	switch format {
	case "gml":
		return r.readGML()
	case "metis":
		return r.readMETIS()
	case "mtx":
		return r.readMatrixMarket()
	case "npz":
		return r.readNPZ()
	}
	return r.readEdgeList(format)
}

var formatAliases = map[string]string{
	"graph": "metis", "mgraph": "metis", "mm": "mtx", "tab": "tsv", "txt": "edges", "text": "edges", "edgelist": "edges",
}

// Read as edge lists, these would give an answer about their markup.
var (
	otherFormats = []string{"graphml", "gexf", "xml", "dot", "gv", "json", "jsonl", "ndjson", "adjlist", "parquet", "npy"}
	otherMarkup  = regexp.MustCompile(`(?i)^\s*(<\?xml|<graphml|<gexf|\*(vertices|network)\s|(strict\s+)?(di)?graph(\s+\S+)?\s*\{|\{\s*")`)
	gmlStart     = regexp.MustCompile(`(?i)^(\s*(#|creator\s|version\s).*\n)*\s*graph\s*\[`)
)

func (r *reader) chooseFormat() (string, error) {
	name := strings.ToLower(cmp.Or(r.Table.Format, r.src.Ext()))
	name = cmp.Or(formatAliases[name], name)
	known := slices.Contains(Formats(), name)
	switch {
	case known && (r.Table.Format != "" || !hasColumns(name)):
		return name, nil
	case r.Table.Format != "" || slices.Contains(otherFormats, name):
		return "", r.src.Errorf(0, "a graph cannot be read from %q; the formats are %s", name, strings.Join(Formats(), ", "))
	}
	if err := r.src.AsText(); err != nil {
		return "", err
	}
	switch head := r.src.Peek(1024); {
	case mtx.Detect(r.src):
		r.notef("read as Matrix Market")
		return "mtx", nil
	case gmlStart.Match(head):
		r.notef("read as GML")
		return "gml", nil
	case otherMarkup.Match(head):
		return "", r.src.Errorf(0, "is GraphML, GEXF, Pajek, DOT or JSON; the graph formats are %s", strings.Join(Formats(), ", "))
	}
	if !known {
		name = "edges"
	}
	return name, nil
}

func hasColumns(format string) bool { return format == "edges" || format == "csv" || format == "tsv" }

func (r *reader) checkOptions(format string) error {
	switch {
	case r.Unweighted && r.Weight != "":
		return errors.New("--weight and --unweighted contradict each other")
	case !hasColumns(format) && r.Source+r.Target != "":
		return fmt.Errorf("--source and --target pick columns of an edge list, and this is %s", format)
	case !hasColumns(format) && format != "gml" && r.Weight != "":
		return fmt.Errorf("--weight picks a column of an edge list or an attribute in GML, and this is %s", format)
	case r.Bipartite && (format == "gml" || format == "metis"):
		return fmt.Errorf("--bipartite is for edge lists and matrices; in %s every vertex has its own name", format)
	}
	return nil
}

// Bytes needed at the peak of building a graph, the edge list included.
const bytesPerVertex, bytesPerEdge, bytesPerWeight = 40, 20, 24

func (r *reader) checkFits(vertices, edges int, weighted bool) error {
	if vertices > graph.MaxVertices || edges > graph.MaxEdges {
		return r.src.Errorf(0, "a graph may have at most %d vertices and as many edges", graph.MaxVertices)
	}
	need := float64(vertices)*bytesPerVertex + float64(edges)*bytesPerEdge
	if weighted {
		need += float64(edges) * bytesPerWeight
	}
	if err := limit.Memory(need, "the graph"); err != nil {
		return r.src.Errorf(0, "%w", err)
	}
	return nil
}

func (r *reader) build(l listing) (*Network, error) {
	if l.names.Len() == 0 {
		return nil, r.src.Errorf(0, "there are no vertices or edges in it")
	}
	if err := r.checkFits(l.names.Len(), len(l.edges.From), l.edges.Weight != nil); err != nil {
		return nil, err
	}
	join := r.Symmetrize
	if l.mirrored {
		join = graph.Max
	}
	g, merged, err := graph.Build(r.ctx, l.names.Len(), l.edges, join)
	if err != nil {
		return nil, cmp.Or(r.ctx.Err(), r.src.Errorf(0, "%w", err))
	}
	if l.mirrored {
		if merged.Reversed != g.Edges() {
			return nil, r.src.Errorf(0, "this format lists each edge from both ends; edges listed from one only: %d", g.Edges()-merged.Reversed)
		}
		merged.Reversed = 0
	}
	r.noteMerged(merged, g.Weighted())
	if !slices.ContainsFunc(g.Rows().Val, func(w float64) bool { return w != 1 }) {
		g = g.Unweighted()
	}
	return &Network{Graph: g, Names: l.names, Merged: merged}, nil
}

func (r *reader) noteMerged(m graph.Merged, weighted bool) {
	repeated, reversed := "merged", "merged"
	if weighted {
		repeated, reversed = "added up", "given the larger weight"
		if r.Symmetrize == graph.Sum {
			reversed = "added up"
		}
	}
	for _, note := range []struct {
		what  string
		count int
	}{
		{"repeated edges " + repeated, m.Repeated},
		{"edges listed in both directions and " + reversed, m.Reversed},
		{"self-loops dropped", m.SelfLoops},
		{"edges of weight 0 dropped", m.ZeroWeights},
	} {
		if note.count > 0 {
			r.notef("%s: %d", note.what, note.count)
		}
	}
}

func (n *Network) keepLargest(components graph.Components) {
	whole := n.Graph
	n.Graph, n.fileOrder = whole.Subgraph(components.Set(components.Largest()))
	n.Names, n.Components = n.Names.pick(n.fileOrder), 1
	n.Dropped.Vertices = whole.Vertices() - n.Graph.Vertices()
	n.Dropped.Edges = whole.Edges() - n.Graph.Edges()
	n.Dropped.Components = components.Count() - 1
}
