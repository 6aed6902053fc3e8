package table

import (
	"strings"
	"testing"
)

func TestHeadersInComments(t *testing.T) {
	const two, three, commas = "1 2\n3 4\n", "1 2 3\n4 5 6\n", "1.5,2\n3,4\n"
	comments := Options{Comments: "#%"}
	asking := func(name string) Options { return Options{Comments: "#%", Wanted: []string{name}} }
	for _, c := range []struct {
		above, rows string
		options     Options
		want        string
	}{
		{"# a,label\n", commas, comments, "a|label"},
		{"# a,label\n", commas, Options{}, "a|label"},
		{"# a,b\r\n", commas, Options{Wanted: []string{"a"}}, "a|b"},
		{"#sepal length,petal width\n", commas, comments, "sepal length|petal width"},
		{"# A survey\n# time (s), depth\n", commas, comments, "time (s)|depth"},
		{"# of items,price\n", commas, comments, "# of items|price"},
		{"# of items,price\n", commas, Options{}, "# of items|price"},
		{"# a,b,label\n", three, comments, "a|b|label"},
		{"# width depth label\n", three, comments, "width|depth|label"},
		{"# sepal length\tdepth\n", "1\t2\n3\t4\n", comments, "sepal length|depth"},
		{"# source target\n", two, comments, "source|target"},
		{"# width depth\n", two, asking("depth"), "width|depth"},
		{"# width depth\n", "1.5 2\n3 4\n", Options{Comments: "#", Header: HeaderPresent}, "width|depth"},
		{"# A graph\n# FromNodeId\tToNodeId\n", two, asking("ToNodeId"), "FromNodeId|ToNodeId"},
		{"# a,b\nx,y\n", commas, comments, "x|y"},

		{"# a,b\n", commas, Options{Comments: "#", Header: HeaderAbsent}, "-"},
		{"# a,b,c\n", commas, comments, "-"},
		{"# a,b\n\n", commas, comments, "-"},
		{"# Directed graph: web.txt\n# Nodes: 4 Edges: 2\n# FromNodeId\tToNodeId\n", "1\t2\n3\t4\n", comments, "-"},
		{"% sym unweighted\n", two, comments, "-"},
		{"% sym unweighted\n% 2 4 4\n", three, comments, "-"},
		{"# Iris data, cleaned\n", commas, comments, "-"},
		{"# Survey,2024\n", commas, comments, "-"},
		{"# target values\n", two, comments, "-"},
		{"# sorted by class\n", three, comments, "-"},
		{"# columns: x y\n", three, comments, "-"},
		{"# my data\n", "1\n2\n", comments, "-"},
	} {
		table, rows, err := readAll("a.txt", c.above+c.rows, c.options)
		if err != nil {
			t.Errorf("%q: %v", c.above, err)
			continue
		}
		header, _, _ := strings.Cut(describe(table, rows), " / ")
		if firstLine := strings.Count(c.above, "\n") + 1; header != c.want || len(rows) != 2 || rows[0].line != firstLine {
			t.Errorf("%q gives the header %q and the rows %v; want %q, and two rows from line %d", c.above, header, rows, c.want, firstLine)
		}
	}
}
