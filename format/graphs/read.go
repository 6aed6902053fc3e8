package graphs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/circa/circa/format"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/limit"
)

var family = format.Family[func(*reader) (listing, error)]{
	{Name: "edges", Format: format.Text, Open: edgeListReader("edges")},
	{Name: "csv", Format: format.CSV, Open: edgeListReader("csv")},
	{Name: "tsv", Format: format.TSV, Open: edgeListReader("tsv")},
	{Name: "jsonl", Format: format.JSONLines, Open: (*reader).readJSON},
	{Name: "json-array", Format: format.JSONDocument, Open: (*reader).readJSON},
	{Name: "parquet", Format: format.Parquet, Open: (*reader).readParquet},
	{Name: "gml", Format: format.GML, Open: documentReader(parseGML)},
	{Name: "graphml", Format: format.GraphML, Open: documentReader(parseGraphML)},
	{Name: "gexf", Format: format.GEXF, Open: documentReader(parseXML)},
	{Name: "pajek", Format: format.Pajek, Open: (*reader).readPajek},
	{Name: "metis", Format: format.METIS, Open: (*reader).readMETIS},
	{Name: "mtx", Format: format.MatrixMarket, Open: (*reader).readMatrixMarket},
	{Name: "npz", Format: format.NPZ, Open: (*reader).readNPZ},
}

// Formats lists the values of Options.Table.Format.
func Formats() []string { return family.Names() }

// Options say how to read a graph. The zero value finds it all out.
type Options struct {
	// Table says what is known of an edge list's layout. Its Format is one of Formats;
	// if that is empty, the extension or the first bytes decide.
	Table table.Options
	// Source, Target and Weight pick an edge list's columns by name, or by position from 1.
	// Weight also picks the attribute of an edge in GML, GraphML, GEXF and node-link JSON.
	Source, Target, Weight string
	// Names says what the vertices of those four formats, and of Pajek, are called.
	Names Naming
	// Unweighted ignores any weights, and how often an edge is listed.
	Unweighted bool
	// Symmetrize joins the weights of an edge's two directions.
	Symmetrize graph.Symmetrize
	// Bipartite keeps the names of sources apart from those of targets.
	Bipartite bool
	// LargestComponent keeps only the component with the most vertices.
	LargestComponent bool
	// KeepAttributes fills Network.Attributes.
	KeepAttributes bool
}

// Network is a graph with the names of its vertices.
type Network struct {
	Graph *graph.Graph
	Names Names
	// Attributes are those of the nodes in GML, GraphML, GEXF or Pajek that have a single value, in the order of their names.
	Attributes []Attribute
	// Components is the number of connected components of Graph.
	Components int
	// Merged counts the file's entries that did not become edges of their own.
	Merged graph.Merged
	// Dropped counts what Options.LargestComponent left out.
	Dropped struct{ Vertices, Edges, Components int }
	// Notices say in words what was guessed, merged or dropped.
	Notices []string
	// Lines accounts for the file, if it is text.
	Lines source.Account

	// naming is empty unless the file's nodes had ids.
	naming Naming
	// fileOrder gives each vertex's place among all that the file has, if some were dropped.
	fileOrder []int32
}

// listing is what a file says, before its edges are merged.
type listing struct {
	edges graph.EdgeList
	names Names
	// mirrored is set by a format that lists each edge from both of its ends.
	mirrored bool
	// cells is set by a format whose entries are those of a matrix, so that one without a value is there or not.
	cells      bool
	naming     Naming
	attributes []Attribute
}

// reader holds what all formats share.
type reader struct {
	Options
	ctx context.Context
	noticeList
}

// noticeList is an input with what has been guessed, merged or dropped in reading it.
type noticeList struct {
	src     *source.Source
	notices []string
}

func (l *noticeList) notef(format string, args ...any) {
	l.notices = append(l.notices, l.src.Noticef(format, args...))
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
	r := &reader{Options: options, ctx: ctx, noticeList: noticeList{src: src}}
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
	network.Notices, network.Lines = r.notices, src.Lines
	return network, nil
}

func (r *reader) list() (listing, error) {
	opener, notice, err := source.Choose(r.src, family, r.Table.Format)
	if err != nil {
		return listing{}, err
	}
	// Which kind of JSON it is shows only in reading it.
	if notice != "" && !isJSON(opener.Format) {
		r.notices = append(r.notices, notice)
	}
	if err := r.checkOptions(opener.Format); err != nil {
		return listing{}, r.src.Errorf(0, "%w", err)
	}
	return opener.Open(r)
}

func isJSON(f *format.Format) bool { return f == format.JSONLines || f == format.JSONDocument }

func (r *reader) checkOptions(f *format.Format) error {
	hasColumns := f == format.Text || f == format.CSV || f == format.TSV || f == format.Parquet || isJSON(f)
	hasAttributes := f == format.GML || f == format.GraphML || f == format.GEXF
	switch {
	case r.Unweighted && r.Weight != "":
		return errors.New("Options.Weight and Options.Unweighted contradict each other")
	case r.Names != "" && r.Names != ByID && r.Names != ByLabel:
		return fmt.Errorf("vertices are named by %s or %s, not %q", ByID, ByLabel, r.Names)
	case !hasColumns && r.Source+r.Target != "":
		return fmt.Errorf("Options.Source and Options.Target pick columns of an edge list, and this is %s", f.Names[0])
	case !hasColumns && !hasAttributes && r.Weight != "":
		return fmt.Errorf("Options.Weight picks a column of an edge list or an attribute of the edges, and this is %s", f.Names[0])
	case r.Bipartite && (hasAttributes || f == format.METIS || f == format.Pajek):
		return fmt.Errorf("Options.Bipartite is for edge lists and matrices; in %s every vertex has its own name", f.Names[0])
	}
	return nil
}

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
	// An edge with no weight has weight 1. Most lists have no repeats, and are spared the weights.
	adds := merged.Repeated > 0 || (merged.Reversed > 0 && join == graph.Sum)
	if err == nil && adds && l.edges.Weight == nil && !r.Unweighted && !l.cells && !l.mirrored {
		if err := r.checkFits(l.names.Len(), len(l.edges.From), true); err != nil {
			return nil, err
		}
		l.edges.Weight = slices.Repeat([]float64{1}, len(l.edges.From))
		g, merged, err = graph.Build(r.ctx, l.names.Len(), l.edges, join)
	}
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
	return &Network{Graph: g, Names: l.names, Attributes: l.attributes, Merged: merged, naming: l.naming}, nil
}

func (r *reader) noteMerged(m graph.Merged, weighted bool) {
	repeated, reversed := "merged", "merged"
	if weighted {
		repeated, reversed = "added up, which Options.Unweighted prevents", "given the larger weight"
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
	for i, a := range n.Attributes {
		n.Attributes[i] = a.pick(n.fileOrder)
	}
	n.Dropped.Vertices = whole.Vertices() - n.Graph.Vertices()
	n.Dropped.Edges = whole.Edges() - n.Graph.Edges()
	n.Dropped.Components = components.Count() - 1
}
