package graphs_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/circa/circa/format/graphs"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/testenv"
)

func open(t testing.TB, name, content string) *source.Source {
	t.Helper()
	src, err := source.New(t.Context(), name, strings.NewReader(content))
	if err != nil {
		t.Skip("the content starts like a compressed file and is not one")
	}
	t.Cleanup(func() { src.Close() })
	return src
}

func read(t testing.TB, name, content string, options graphs.Options) *graphs.Network {
	t.Helper()
	network, err := graphs.Read(t.Context(), open(t, name, content), options)
	if err != nil {
		t.Fatal(err)
	}
	return network
}

// describe lists the edges as a-b, with :weight unless it is 1, then the isolated vertices.
// A right vertex has a prime.
func describe(n *graphs.Network) string {
	name := func(v int) string {
		if n.Names.Side(v) == graphs.Right {
			return n.Names.Name(v) + "′"
		}
		return n.Names.Name(v)
	}
	var words []string
	for edge := range n.Graph.All() {
		words = append(words, strings.TrimSuffix(fmt.Sprintf("%s-%s:%v", name(edge.From), name(edge.To), edge.Weight), ":1"))
	}
	for v, degree := range n.Graph.Degrees() {
		if degree == 0 {
			words = append(words, name(v))
		}
	}
	return strings.Join(words, " ")
}

// scipyArchive is what scipy.sparse.save_npz writes for a 3 × 3 matrix with (0, 1) = (1, 0) = 4.
func scipyArchive() string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	add := func(name, kind, shape string, data []byte) {
		header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n", kind, shape)
		file, _ := w.Create(name + ".npy")
		_, _ = file.Write(slices.Concat([]byte("\x93NUMPY\x01\x00"), []byte{byte(len(header)), 0}, []byte(header), data))
	}
	add("format", "|S3", "", []byte("csr"))
	for name, values := range map[string][]int32{"shape": {3, 3}, "indptr": {0, 1, 2, 2}, "indices": {1, 0}, "data": {4, 4}} {
		data, _ := binary.Append(nil, binary.LittleEndian, values)
		add(name, "<i4", fmt.Sprint(len(values), ","), data)
	}
	w.Close()
	return archive.String()
}

const (
	banner   = "%%MatrixMarket matrix "
	twoNodes = "graph [ node [ id 1 ] node [ id 2 ]\n"
	unusual  = "author,editor\na,b\nb,c\nc,a\n"
	// NetworkX numbers the nodes as it writes them, and keeps their names in the labels.
	shuffledLabels = `graph [ node [ id 0 label "2" gt "a" ] node [ id 1 label "0" gt "b" ] node [ id 2 label "1" gt "c" ] edge [ source 0 target 1 ] edge [ source 1 target 2 ] ]`
	timestamp      = "1 2 1700000000\n2 3 1700000500\n"
)

type fileCase struct {
	about, file, content string
	options              graphs.Options
	want                 string
}

var (
	plain      = graphs.Options{}
	unweighted = graphs.Options{Unweighted: true}
	bipartite  = graphs.Options{Bipartite: true}
)

var goodFiles = []fileCase{
	{"gaps in the numbering", "g.txt", "# note\n1 5\n% note\n900 5\n", plain, "1-5 5-900"},
	{"far-apart numbers", "g.txt", "999999999 7\n7 12345678901234567890\n", plain, "7-999999999 7-12345678901234567890"},
	{"leading zeros are text", "g.txt", "7 007\n", plain, "7-007"},
	{"floats beside integers", "g.csv", "source,target\n1,2.0\n2,3.0\n", plain, "1-2 2-3"},
	{"exponents beside integers", "g.txt", "1E+00 2\n2E+00 3\n", plain, "1-2 2-3"},
	{"NA among words", "g.csv", "source,target\nEU,NA\n", plain, "EU-NA"},
	{"an unusual first edge", "g.csv", unusual, graphs.Options{Table: table.Options{Header: table.HeaderAbsent}}, "author-editor a-b a-c b-c"},
	{"words with no header", "g.csv", "a,b\nb,c\nc,a\nc,d\n", plain, "a-b a-c b-c c-d"},
	{"versions are text", "g.csv", "source,target\n1,1.0\n1.0,1.5\n", plain, "1-1.0 1.0-1.5"},
	{"twice and reversed", "g.txt", "1 2\n1 2\n2 1\n", plain, "1-2:2"},
	{"twice, unweighted", "g.txt", "1 2\n1 2\n2 1\n", unweighted, "1-2"},
	{"reversed", "g.txt", "1 2\n2 1\n2 3\n", plain, "1-2 2-3"},
	{"reversed and summed", "g.txt", "1 2\n2 1\n2 3\n", graphs.Options{Symmetrize: graph.Sum}, "1-2:2 2-3"},
	{"repeats outweigh single edges", "g.csv", "Source,Target\n" + strings.Repeat("a,b\nc,d\n", 10) + "a,c\nb,d\n", plain, "a-b:10 a-c b-d c-d:10"},
	{"joined files", "g.csv", "from,to\n1,2\n2,3\nfrom,to\n3,4\n", plain, "1-2 2-3 3-4"},
	{"a header of unusual words", "g.csv", unusual, plain, "a-b a-c b-c"},
	{"sources that are hashtags", "g.csv", "source,target\n#go,ann\n#rust,bob\nann,bob\n", plain, "#go-ann ann-bob #rust-bob"},
	{"hashtags with no header", "g.txt", "# two words\n#go ann\nann bob\n# end\n%c bob\n", plain, "#go-ann ann-bob bob-%c"},
	{"edges that were commented out", "g.txt", "#1 2\n2 3\n#3 4\n4 5\n", plain, "2-3 4-5"},
	{"a rotated name", "g.csv.2", unusual, plain, "a-b a-c b-c"},
	{"triples, with their ends named", "g.txt", "A pp B\nB pd C\n", graphs.Options{Source: "1", Target: "3"}, "A-B B-C"},
	{"a self-loop leaves its vertex", "g.txt", "1 2\n3 3\n", plain, "1-2 3"},
	{"weights add, then the larger", "g.txt", "1 2 1\n1 2 2\n2 1 2.5\n", plain, "1-2:3"},
	{"directions summed", "g.txt", "1 2 1\n2 1 2.5\n", graphs.Options{Symmetrize: graph.Sum}, "1-2:3.5"},
	{"weight zero", "g.txt", "1 2 1\n2 3 0\n", plain, "1-2 3"},
	{"columns by name", "g.csv", "Weight,Id,Target,Source\n2,0,b,a\n3,1,c,b\n", plain, "a-b:2 b-c:3"},
	{"only weight is the weight", "g.csv", "from,to,year\na,b,2001\n", plain, "a-b"},
	{"chosen columns", "g.csv", "n,x,y\n4,a,b\n", graphs.Options{Source: "x", Target: "3", Weight: "N"}, "a-b:4"},
	{"an index from pandas", "g.csv", ",u,v\n0,5,6\n1,6,7\n", plain, "5-6 6-7"},
	{"numbered columns from pandas", "g.csv", ",0,1\n0,5,6\n1,6,7\n", plain, "5-6 6-7"},
	{"an edge's own id", "g.csv", "id,u,v\n1,5,6\n2,6,7\n", plain, "5-6 6-7"},
	{"id as an end", "g.csv", "id,friend,weight\n1,5,2\n2,6,2\n", plain, "1-5:2 2-6:2"},
	{"a spreadsheet", "g.csv", "\ufeffMy network;;\r\nsource;target;weight\r\n\"a; b\"; c ;1,5\r\n;;\r\n", plain, "a; b-c:1.5"},
	{"text in the third column", "g.txt", "1 2 knows\n2 3 likes\n", plain, "1-2 2-3"},
	{"timestamps ignored", "g.txt", timestamp, unweighted, "1-2 2-3"},
	{"columns named in a comment", "g.txt", "# u v w\n1 2 5\n2 3 0.5\n", plain, "1-2:5 2-3:0.5"},
	{"timestamps as weights", "g.txt", timestamp, graphs.Options{Weight: "3"}, "1-2:1.7e+09 2-3:1.7000005e+09"},
	{"hashtags", "g.csv", "source,target\n#go,#rust\nc,#go\n", plain, "#go-#rust #go-c"},
	{"NetworkX", "g.edgelist", "a b {}\nb c {'colour': 'red, or so', 'weight': 2.5}\n", plain, "a-b b-c:2.5"},
	{"NetworkX without weights", "g.edgelist", "0 1 {}\n1 2 {}\n", plain, "0-1 1-2"},
	{"NetworkX with tabs", "g.tsv", "(0, 1)\tb c\t{'weight': 9}\nb c\td\t{}\n", plain, "(0, 1)-b c:9 b c-d"},
	{"NetworkX with commas", "g.csv", "a,b,{'n': 1, 'weight': 9}\n", plain, "a-b:9"},
	{"pandas' numbered columns above words", "g.csv", "0,1\nann,bob\nbob,cy\n", plain, "ann-bob bob-cy"},
	{"semicolons and decimal commas", "g.csv", "a;b;0,5\nb;c;1,5\n", plain, "a-b:0.5 b-c:1.5"},
	{"bipartite", "g.txt", "1 1\n1 2\nx 1\n", bipartite, "1-1′ 1-2′ x-1′"},
	{"KONECT", "out.g", "% bip positive\n% 2 1 2\n1 1 3 1700000000\n1 2 1 1700000000\n", plain, "1-1′:3 1-2′"},
	{"largest component", "g.txt", "1 1\n2 2\n3 2\n", graphs.Options{Bipartite: true, LargestComponent: true}, "2-2′ 3-2′"},
	{"bad rows skipped", "g.txt", "1 2 1\n2 3 -1\n3 4 1\n5\n", graphs.Options{Table: table.Options{SkipBad: true}}, "1-2 3-4"},

	{"GML", "g.gml", `Creator "x [" graph [ # note ]` + "\n" + `edge [ target "a&amp;b" source 9 value 2 graphics [ weight 7 ] ] node [ id 9 ] node [ ID "a&amp;b" ] node[id 3]]`, plain, "9-a&b:2 3"},
	{"GML weight before value", "g.gml", twoNodes + "edge [ source 1 target 2 value 7 weight 3 ] ]", plain, "1-2:3"},
	{"GML attribute chosen", "g.gml", twoNodes + "edge [ source 1 target 2 cost 7 weight 3 ] ]", graphs.Options{Weight: "cost"}, "1-2:7"},
	{"GML pasted from a page", "g.gml", twoNodes + "edge\u00a0[\u00a0source\u00a01 target\u00a0 2 ] ]", plain, "1-2"},
	{"GML labels", "g.gml", shuffledLabels, plain, "2-0 0-1"},
	{"GML ids", "g.gml", shuffledLabels, graphs.Options{Names: graphs.ByID}, "0-1 1-2"},
	{"GML labels that repeat", "g.gml", `graph [ node [ id 1 label "a" ] node [ id 2 label "a" ] ]`, plain, "1 2"},
	{"GraphML", "-", `<?xml version="1.0"?><graphml><key id="d0" for="edge" attr.name="weight"><default>2</default></key><key id="d1" for="node" attr.name="label"/>
		<graph><node id="a"><data key="d1">x</data></node><node id="b"><data key="d1">y</data></node><node id="c"><data key="d1">z</data></node>
		<edge source="a" target="b"/><edge source="c" target="b"><data key="d0"> 0.5 </data></edge></graph></graphml>`, plain, "a-b:2 b-c:0.5"},
	{"GraphML from igraph", "g.graphml", `<graphml><key id="v_name" for="node" attr.name="name"/><graph><node id="n0"><data key="v_name">a&amp;</data></node>
		<node id="n1"><data key="v_name">b</data></node><edge source="n0" target="n1"/></graph></graphml>`, plain, "a&-b"},
	{"GEXF", "g.gexf", `<gexf><graph><attributes class="edge"><attribute id="0" title="cost"/></attributes><nodes><node id="0" label="a"/><node id="1" label="b"/></nodes>
		<edges><edge source="0" target="1" weight="3"><attvalues><attvalue for="0" value="7"/></attvalues></edge></edges></graph></gexf>`, plain, "a-b:3"},
	{"GML from a pipe", "-", twoNodes + "edge [ source 1 target 2 ] ]", plain, "1-2"},
	{"GML nested deeply", "g.gml", twoNodes + strings.Repeat("a [ ", 9999) + strings.Repeat("] ", 10000), plain, "1 2"},

	{"METIS", "g.graph", "% note\n4 2\n3\n\n1 4\n3\n\n", plain, "1-3 3-4 2"},
	{"METIS with every weight", "g.graph", "2 1 111 2\n9 8 7 2 5\n9 8 7 1 5\n", graphs.Options{Symmetrize: graph.Sum}, "1-2:5"},
	{"METIS without its last blank line", "g.graph", "3 1\n2\n1", plain, "1-2 3"},

	{"symmetric matrix", "g.mtx", banner + "coordinate real symmetric\n3 3 2\n2 1 4\n1 1 9\n", graphs.Options{Symmetrize: graph.Sum}, "1-2:4 3"},
	{"matrix from a pipe", "-", " " + banner + "coordinate pattern general\n2 2 2\n1 2\n1 2\n", plain, "1-2"},
	{"rectangular matrix", "g.mtx", banner + "coordinate pattern general\n1 2 1\n1 1\n", plain, "1-1′ 2′"},
	{"symmetric as bipartite", "g.mtx", banner + "coordinate pattern symmetric\n2 2 1\n2 1\n", bipartite, "1-2′ 2-1′"},
	{"the pattern of an array", "g.mtx", banner + "array real symmetric\n3 3\n0\n-2\n0\n0\n0\n0\n", unweighted, "1-2 3"},
	{"SciPy", "g.npz", scipyArchive(), plain, "0-1:4 2"},
}

func TestReadGoodFiles(t *testing.T) {
	for _, c := range goodFiles {
		t.Run(c.about, func(t *testing.T) {
			if got := describe(read(t, c.file, c.content, c.options)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

var badFiles = []fileCase{
	{"empty", "g.txt", "# nothing\n", plain, "no vertices or edges"},
	{"negative", "g.txt", "1 2 1\n\n2 3 -1\n", plain, `line 3: the weight "-1" is negative`},
	{"a word as weight", "g.csv", "source,target,weight\n1,2,1\n2,3,heavy\n", plain, `line 3: the weight "heavy" is not a number`},
	{"NaN", "g.txt", "1 2 1\n2 3 2\n3 4 nan\n", plain, "line 3: the weight"},
	{"timestamps", "g.txt", timestamp, plain, "Options{Weight: \"3\"}"},
	{"dates", "g.txt", "1 2 20240131\n", plain, "looks like timestamps"},
	{"one column", "g.txt", "a\nb\n", plain, "two columns"},
	{"an empty end", "g.csv", "source,target\na,b\nc,\n", plain, "line 3: one end"},
	{"NA among numbers", "g.csv", "source,target\n1,2\n2,3\n3,NA\n", plain, "line 4: one end of the edge is missing"},
	{"unusual words outside CSV", "g.txt", unusual, plain, `joins "author" and "editor", which no other row has`},
	{"a remark below a header", "g.csv", "from,to\n1,2\n# more\n3,4\n", plain, "line 3: the row has 1 field and the table has 2; if it is a comment, give Options{Comments: \"#\"}"},
	{"tuples", "g.txt", "(0, 0) (0, 1) {}\n", plain, "save it with tabs"},
	{"tuples alone", "g.txt", "(0, 0) (0, 1)\n(0, 1) (1, 1)\n", plain, "save it with tabs"},
	{"SIF", "g.sif", "A pp B\n", plain, "is a SIF graph"},
	{"SIF on a pipe", "-", "A pp B\nB pd C\n", plain, "Options{Source: \"1\"} Options{Target: \"3\"}"},
	{"GDF", "g.txt", "nodedef>name VARCHAR\na\nedgedef>node1 VARCHAR,node2 VARCHAR\na,a\n", plain, "is a GDF graph"},
	{"labels that repeat", "g.gml", `graph [ node [ id 1 label "a" ] node [ id 2 label "a" ] ]`, graphs.Options{Names: graphs.ByLabel}, "Options{Names: \"id\"}"},
	{"a hyperedge", "g.graphml", "<graphml><graph>\n<hyperedge/></graph></graphml>", plain, "line 2: has a hyperedge"},
	{"GEXF cut short", "g.gexf", `<gexf><graph><nodes><node id="1"/>`, plain, "the XML is malformed"},
	{"ragged", "g.txt", "1 2\n2 3\n3 4 5\n", plain, "line 3"},
	{"a misspelt column", "g.csv", "source,target\na,b\n", graphs.Options{Source: "source", Weight: "wieght"}, `"source", "target"`},
	{"one column twice", "g.txt", "1 2\n", graphs.Options{Source: "1", Target: "1"}, "named twice"},
	{"an adjacency matrix", "g.csv", "0,1,1\n1,0,0\n1,0,0\n", plain, "adjacency matrix"},
	{"a named adjacency matrix", "g.csv", ",a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n", plain, "adjacency matrix"},
	{"JSON", "g.txt", "{\n \"nodes\": []\n}", plain, "is not a node-link document"},
	{"columns of a matrix", "g.mtx", "", graphs.Options{Source: "1"}, "edge list"},

	{"GML cut short", "g.gml", twoNodes + "edge [ source 1", plain, "line 2: the file ends inside"},
	{"GML unknown node", "g.gml", twoNodes + "edge [ source 1 target 3 ] ]", plain, `line 2: the edge ends at "3"`},
	{"GML id twice", "g.gml", twoNodes + "node [ id 1 ] ]", plain, "line 2: an earlier node"},
	{"GML no id", "g.gml", twoNodes + "node [ label 1 ] ]", plain, "no id"},
	{"GML no target", "g.gml", twoNodes + "edge [ source 1 ] ]", plain, "lacks"},
	{"GML open string", "g.gml", twoNodes + "name \"x\n]\n", plain, "line 2: a string"},
	{"GML negative", "g.gml", twoNodes + "edge [ source 1 target 2 weight -1 ] ]", plain, "line 2: the weight"},
	{"GML two graphs", "g.gml", twoNodes + "] graph [ ]", plain, "second graph"},

	{"METIS claims too much", "g.graph", "2000000000 1\n2\n1\n", plain, "ends after 2"},
	{"METIS miscounts", "g.graph", "2 5\n2\n1\n", plain, "promises 5 edges"},
	{"METIS one-sided", "g.graph", "3 1\n2\n3\n\n", plain, "from one only: 2"},
	{"METIS from zero", "g.graph", "2 1\n1\n0\n", plain, "line 3: \"0\" is not a vertex"},
	{"an edge list as METIS", "g.graph", "1 2\n1 1\n2 3\n", plain, "Options{Format: \"edges\"}"},
	{"negative entry", "g.mtx", banner + "coordinate real general\n2 2 1\n2 1 -4\n", plain, "row 2, column 1"},
}

func TestReadNamesTheFault(t *testing.T) {
	for _, c := range badFiles {
		_, err := graphs.Read(t.Context(), open(t, c.file, c.content), c.options)
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.HasPrefix(err.Error(), c.file) {
			t.Errorf("%s: got error %v, want %s", c.about, err, c.want)
		}
	}
}

func TestReadRefusesAGraphThatCannotFit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(500e6))
	src := open(t, "g.mtx", banner+"coordinate pattern general\n20000000 20000000 1\n1 2\n")
	if _, err := graphs.Read(t.Context(), src, plain); err == nil || !strings.Contains(err.Error(), "may use 500 MB") {
		t.Errorf("got error %v", err)
	}
}

func TestReadCountsWhatItMergedAndDropped(t *testing.T) {
	n := read(t, "g.txt", "1 2 1\n1 2 1\n2 1 1\n2 3 1\n4 4 1\n5 6 1\n6 7 0\n", graphs.Options{LargestComponent: true})
	if want := (graph.Merged{Repeated: 1, Reversed: 1, SelfLoops: 1, ZeroWeights: 1}); n.Merged != want {
		t.Errorf("merged %+v, want %+v", n.Merged, want)
	}
	if d := n.Dropped; d.Vertices != 4 || d.Edges != 1 || d.Components != 3 || n.Components != 1 || len(n.Notices) != 6 {
		t.Errorf("dropped %+v, with notices %q", d, n.Notices)
	}
}

func TestNamesThatLookAlikeArePointedOut(t *testing.T) {
	n := read(t, "g.txt", "Ann bob\nann bob.\ncaf\u00e9 cafe\u0301\ncy bob\n", plain)
	if notices := strings.Join(n.Notices, "\n"); n.Names.Len() != 7 || !strings.Contains(notices, `form: 3, such as "Ann" and "ann"`) {
		t.Errorf("%d vertices, with the notices %s", n.Names.Len(), notices)
	}
}

func TestLongListMatchesAMapAtAnyThreadCount(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	name := func() string { return []string{"", "vertex-number-"}[r.IntN(2)] + fmt.Sprint(3*r.IntN(500)) }
	var content strings.Builder
	want := map[[2]string]bool{}
	for range 25000 {
		a, b := name(), name()
		fmt.Fprintln(&content, a, b)
		if a != b {
			want[[2]string{min(a, b), max(a, b)}] = true
		}
	}
	testenv.SameAtAnyThreadCount(t, func() []byte {
		n := read(t, "g.txt", content.String(), plain)
		for edge := range n.Graph.All() {
			if a, b := n.Names.Name(edge.From), n.Names.Name(edge.To); !want[[2]string{min(a, b), max(a, b)}] || n.Graph.Edges() != len(want) {
				t.Fatalf("%s-%s is among %d edges; want %d others", a, b, n.Graph.Edges(), len(want))
			}
		}
		return []byte(describe(n))
	})
}

func TestPublishedGraphs(t *testing.T) {
	type counts struct{ Vertices, Edges int }
	var expected map[string]struct {
		counts
		Components int
		Largest    counts `json:"largest_component"`
	}
	content, err := os.ReadFile(testenv.Shared(t, "graphs/expected.json"))
	if err != nil || json.Unmarshal(content, &expected) != nil || len(expected) == 0 {
		t.Fatal("cannot read the expected counts", err)
	}
	for file, want := range expected {
		n, err := graphs.ReadFile(t.Context(), testenv.Shared(t, "graphs/"+file), plain)
		if err != nil {
			t.Fatal(err)
		}
		largest, _ := n.Graph.LargestComponent()
		if (counts{n.Graph.Vertices(), n.Graph.Edges()}) != want.counts || n.Components != want.Components || (counts{largest.Vertices(), largest.Edges()}) != want.Largest {
			t.Errorf("%s: %d vertices, %d edges, %d components; want %+v", file, n.Graph.Vertices(), n.Graph.Edges(), n.Components, want)
		}
	}
}

// FuzzRead holds every graph that is read to this: written out and read again, it is the same.
func FuzzRead(f *testing.F) {
	files := []string{"g.txt", "g.csv", "g.gml", "g.graph", "g.graphml", "g.gexf"}
	for _, c := range slices.Concat(goodFiles, badFiles) {
		if i := slices.Index(files, c.file); i >= 0 && len(c.content) < 1000 {
			f.Add(uint8(i), c.content, c.options.Bipartite)
		}
	}
	f.Fuzz(func(t *testing.T, file uint8, content string, twoSided bool) {
		n, err := graphs.Read(t.Context(), open(t, files[int(file)%len(files)], content), graphs.Options{Bipartite: twoSided})
		if err != nil {
			return
		}
		var written strings.Builder
		if err := graphs.WriteMatrixMarket(&written, n.Graph); err != nil || n.Names.Len() != n.Graph.Vertices() {
			t.Fatalf("%d names for %d vertices; error %v", n.Names.Len(), n.Graph.Vertices(), err)
		}
		again := read(t, "g.mtx", written.String(), plain)
		if again.Names = n.Names; describe(again) != describe(n) {
			t.Errorf("%s came back as %s", describe(n), describe(again))
		}
	})
}

func TestARowIndexIsNoPartOfAnAdjacencyMatrix(t *testing.T) {
	if got := describe(read(t, "g.csv", ",0,1\n0,1,2\n1,2,3\n2,3,7\n", plain)); got != "1-2 2-3 3-7" {
		t.Errorf("got %s", got)
	}
}
