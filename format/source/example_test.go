package source_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/circa/circa/format/source"
)

func ExampleChunker() {
	src, err := source.New(context.Background(), "notes.txt", strings.NewReader("\ufeffone\rtwo"))
	if err != nil {
		log.Fatal(err)
	}
	var chunk source.Chunk
	for chunks := src.Chunks(); chunks.Next(&chunk) == nil; {
		fmt.Printf("from line %d: %q\n", chunk.Line, chunk.Data)
	}
	// Output: from line 1: "one\ntwo\n"
}
