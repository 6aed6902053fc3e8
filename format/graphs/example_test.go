package graphs_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/circa/circa/format/graphs"
	"github.com/circa/circa/format/source"
)

func ExampleRead() {
	ctx := context.Background()
	src, err := source.New(ctx, "roads.csv", strings.NewReader("from,to,weight\nOslo,Bergen,2\nBergen,Oslo,3\nOslo,Moss,1\n"))
	if err != nil {
		log.Fatal(err)
	}
	network, err := graphs.Read(ctx, src, graphs.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for v, degree := range network.Graph.Degrees() {
		fmt.Println(network.Names.Name(v), degree)
	}
	// Output:
	// Oslo 4
	// Bergen 3
	// Moss 1
}
