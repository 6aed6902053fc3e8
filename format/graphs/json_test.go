package graphs_test

import (
	"strings"
	"testing"

	"github.com/circa/circa/format/graphs"
	"github.com/circa/circa/format/table"
)

func TestJSON(t *testing.T) {
	for _, c := range []struct {
		content string
		options graphs.Options
		want    string
	}{
		{`{"source":1,"target":2}`, plain, "1-2"},
		{"{\"weight\":2,\"to\":\"b\",\"from\":\"a\"}\n\n{\"from\":\"b\",\"to\":\"c,d\",\"weight\":3,\"x\":[{}]}\n", plain, "a-b:2 b-c,d:3"},
		{"[\n {\"source\": 1,\n  \"target\": 12345678901234567891}\n]", plain, "1-12345678901234567891"},
		{`[{"e":{"u":"a","v":"b"},"n":4}]`, graphs.Options{Source: "e.u", Target: "e.v", Weight: "n"}, "a-b:4"},
		{`[["a","b",2],["b","c",1]]`, plain, "a-b:2 b-c"},
		{`[["a","b",{"year":2001,"weight":2}]]`, plain, "a-b:2"},
		{`{"count":1,"edges":[{"source":"a","target":"b"}]}`, plain, "a-b"},
		{"{\"source\":1,\"target\":2}\n{\"sou\n{\"source\":1}\n", graphs.Options{Table: table.Options{SkipBad: true}}, "1-2"},

		{`{"nodes":[{"name":"a"},{"name":"b"},{"name":"c"}],"links":[{"source":1,"target":0,"value":3}]}`, plain, "a-b:3 c"},
		{`{"nodes":[{"name":"a"},{"name":"b"}],"links":[{"source":"b","target":"a"}]}`, plain, "a-b"},
		{`{"nodes":[{"id":"a"},{"id":"b"}],"links":[{"source":0,"target":1}]}`, plain, "a-b"},
		{`{"nodes":[{"id":"a"},{"id":"b"}],"links":[{"source":{"id":"a"},"target":{"id":"b"}}]}`, plain, "a-b"},
		{"{\n\"edges\":[{\"source\":0,\"target\":1,\"weight\":2}],\n\"nodes\":[{\"id\":2},{\"id\":1},{\"id\":0}]}", plain, "1-0:2 2"},
		{`{"multigraph":true,"nodes":[{"id":"a"},{"id":"b"}],"links":[{"source":"a","target":"b"},{"source":"b","target":"a"}]}`, plain, "a-b:2"},
		{`{"elements":{"nodes":[{"data":{"id":"a"}},{"data":{"id":"b"}}],"edges":[{"data":{"source":"a","target":"b"}}]}}`, plain, "a-b"},
		{`{"nodes":[{"id":[0, 0]},{"id":[0, 1]}],"edges":[{"source":[0,0],"target":[0,1]}]}`, plain, "[0,0]-[0,1]"},
	} {
		for _, name := range []string{"g.json", "g.jsonl", "unnamed"} {
			if got := describe(read(t, name, c.content, c.options)); got != c.want {
				t.Errorf("%s with %s is %s, not %s", name, c.content, got, c.want)
			}
		}
	}
}

func TestBadJSON(t *testing.T) {
	for content, want := range map[string]string{
		"{\"source\":1,\"target\":2}\n\n{\"source\":3}\n":                         "line 3: one end of the edge is empty",
		"{\"source\":1,\"target\":2}\n{\"source\":3,\"target\":1,\"weight\":2}\n": "line 2: has a weight, and the first record has none",
		"{\"source\":1,\"target\":2}\n{\"a\":3,\"b\":1}\n":                        "line 2: has a value for none",
		`[{"source":1,"target":2,"weight":-1}]`:                                   "record 1: the weight \"-1\" is negative",
		`[[0,1,1],[1,0,0],[1,0,0]]`:                                               "adjacency matrix",
		`[{"source":1,"target":2},`:                                               "cut short",
		`{"nodes":[{},{}],"links":[{"source":0,"target":1}`:                       "unexpected end",
		`{"a":["b"],"b":["a"]}`:                                                   "no array of records",
		`{"source":{"0":1,"1":2},"target":{"0":2,"1":3}}`:                         "no array of records",
		`{"nodes":[{"id":1,"club":2}],"adjacency":[[]]}`:                          "not a node-link document",
		`{"nodes":[{},{}],"links":[{"source":0,"target":2}]}`:                     "nor a position from 0 to 1",
		`{"nodes":[{"id":"a"}],"links":[{"source":"a","target":"b"}]}`:            "no node has that id",
		`{"nodes":[{"id":"a"}],"links":[{"source":"a"}]}`:                         "link 1 lacks a source or a target",
	} {
		if _, err := graphs.Read(t.Context(), open(t, "g.json", content), plain); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, not %s", content, err, want)
		}
	}
}
