package matrices_test

import (
	"context"
	"fmt"
	"log"

	"github.com/circa/circa/format/matrices"
)

func ExampleOpen() {
	ctx := context.Background()
	reader, err := matrices.Open(ctx, []string{"../../examples/go-syntax.csv"},
		matrices.Options{Columns: []string{"ifs:cases"}, Keep: []string{"package"}})
	if err != nil {
		log.Fatal(err)
	}
	defer reader.Close()
	all, err := reader.All(ctx)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(reader.Names(), all.Kept[0])
	// Output: [ifs loops cases] [archive/tar]
}
