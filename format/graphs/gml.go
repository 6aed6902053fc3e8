package graphs

import (
	"bufio"
	"slices"
	"strings"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/escape"
)

// gmlFile is the graph in a GML file. The ends of its edges are codes.
type gmlFile struct {
	gmlScanner
	dictionary dictionary
	nodes      []int32
	vertexOf   map[int32]int32
	edges      graph.EdgeList
	edgeLines  []int
	directed   bool
	// The attributes to keep.
	nodeAttributes, edgeAttributes []gmlAttribute
}

// gmlAttribute has a value for each node or edge up to the last that has one, and "" for those without.
type gmlAttribute struct {
	key    string
	values []string
}

func gmlAttributes(keys []string) []gmlAttribute {
	attributes := make([]gmlAttribute, len(keys))
	for i, key := range keys {
		attributes[i].key = strings.ToLower(key)
	}
	return attributes
}

func (f *gmlFile) keep(attributes []gmlAttribute, key string, item int) {
	for i := range attributes {
		if a := &attributes[i]; a.key == key {
			a.values = append(a.values, make([]string, item+1-len(a.values))...)
			a.values[item] = string(f.text)
		}
	}
}

// firstPresent returns the first attribute that some node or edge has.
func firstPresent(attributes []gmlAttribute) (gmlAttribute, bool) {
	i := slices.IndexFunc(attributes, func(a gmlAttribute) bool { return a.values != nil })
	if i < 0 {
		return gmlAttribute{}, false
	}
	return attributes[i], true
}

func parseGML(src *source.Source, nodeKeys, edgeKeys []string) (*gmlFile, error) {
	if err := src.AsText(); err != nil {
		return nil, err
	}
	f := &gmlFile{
		gmlScanner:     gmlScanner{src: src, in: bufio.NewReaderSize(src, 64<<10), line: 1},
		vertexOf:       map[int32]int32{},
		nodeAttributes: gmlAttributes(nodeKeys),
		edgeAttributes: gmlAttributes(edgeKeys),
	}
	found := false
	f.list(gmlEnd, func(string) {}, func(key string) bool {
		if key != "graph" {
			return false
		}
		if found {
			f.failf("a second graph starts here; a file may hold only one")
		}
		found = true
		f.readGraph()
		return true
	})
	if f.err == nil && !found {
		return nil, src.Errorf(0, "there is no \"graph [ … ]\" in it")
	}
	return f, f.err
}

func (f *gmlFile) readGraph() {
	f.list(gmlClose, func(key string) {
		f.directed = f.directed || (key == "directed" && string(f.text) == "1")
	}, func(key string) bool {
		switch key {
		case "node":
			f.readNode()
		case "edge":
			f.readEdge()
		default:
			return false
		}
		return true
	})
}

func (f *gmlFile) readNode() {
	vertex := len(f.nodes)
	f.list(gmlClose, func(key string) {
		f.keep(f.nodeAttributes, key, vertex)
		if key != "id" || len(f.nodes) > vertex {
			return
		}
		code := f.dictionary.code(f.text)
		if _, taken := f.vertexOf[code]; taken {
			f.failf("an earlier node also has the id %s", escape.Quote(string(f.text)))
		}
		f.nodes, f.vertexOf[code] = append(f.nodes, code), int32(vertex)
	}, nil)
	if len(f.nodes) == vertex {
		f.failf("the node has no id")
	}
}

func (f *gmlFile) readEdge() {
	var from, to int32
	var hasFrom, hasTo bool
	f.edgeLines = append(f.edgeLines, f.line)
	f.list(gmlClose, func(key string) {
		switch key {
		case "source":
			from, hasFrom = f.dictionary.code(f.text), true
		case "target":
			to, hasTo = f.dictionary.code(f.text), true
		default:
			f.keep(f.edgeAttributes, key, len(f.edges.From))
		}
	}, nil)
	if !hasFrom || !hasTo {
		f.failf("the edge lacks a source or a target")
	}
	f.edges.Add(int(from), int(to))
}

func (f *gmlFile) names() Names { return Names{codes: f.nodes, texts: f.dictionary.texts} }

func (r *reader) readGML() (listing, error) {
	weightKeys := []string{"weight", "value"}
	if r.Unweighted {
		weightKeys = nil
	} else if r.Weight != "" {
		weightKeys = []string{r.Weight}
	}
	f, err := parseGML(r.src, nil, weightKeys)
	if err != nil {
		return listing{}, err
	}
	for i, line := range f.edgeLines {
		for _, end := range []*int32{&f.edges.From[i], &f.edges.To[i]} {
			vertex, ok := f.vertexOf[*end]
			if !ok {
				id := Names{codes: []int32{*end}, texts: f.dictionary.texts}.Name(0)
				return listing{}, r.src.Errorf(line, "the edge ends at %s, and no node has that id", escape.Quote(id))
			}
			*end = vertex
		}
	}
	if f.directed {
		r.notef("the graph is directed, and was read as undirected")
	}
	f.edges.Weight, err = r.gmlWeights(f)
	return listing{edges: f.edges, names: f.names()}, err
}

func (r *reader) gmlWeights(f *gmlFile) ([]float64, error) {
	attribute, ok := firstPresent(f.edgeAttributes)
	if !ok {
		if r.Weight != "" {
			return nil, r.src.Errorf(0, "no edge has the attribute %s", escape.Quote(r.Weight))
		}
		return nil, nil
	}
	weights := slices.Repeat([]float64{1}, len(f.edgeLines))
	without := len(weights)
	for i, text := range attribute.values {
		if text == "" {
			continue
		}
		var err error
		if weights[i], err = parseWeight(text); err != nil {
			return nil, r.src.Errorf(f.edgeLines[i], "%w", err)
		}
		without--
	}
	if attribute.key == "value" && r.Weight == "" {
		r.notef("each edge's value was read as its weight")
	}
	if without > 0 {
		r.notef("edges with no %s, given weight 1: %d", attribute.key, without)
	}
	return weights, nil
}
