package mtx_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/circa/circa/format/mtx"
	"github.com/circa/circa/format/source"
)

func ExampleRead() {
	src, err := source.New(context.Background(), "a.mtx", strings.NewReader("%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 0.5\n"))
	if err != nil {
		log.Fatal(err)
	}
	file, err := mtx.Read(src)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Rows, file.Cols, file.Symmetry, file.Val)
	// Output: 2 2 symmetric [0.5]
}
