package keys_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/format/source"
)

func ExampleReader_Scan() {
	src, err := source.New(context.Background(), "visits.csv", strings.NewReader("user,page\nann,/\nbo,/about\n"))
	if err != nil {
		log.Fatal(err)
	}
	reader, err := keys.NewReader(keys.Options{Selection: keys.Selection{Columns: []string{"page"}}})
	if err != nil {
		log.Fatal(err)
	}
	err = reader.Scan(src, func(batch *keys.Batch) error {
		for i := range batch.Keys.Len() {
			fmt.Printf("%s\n", batch.Keys.At(i))
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// /
	// /about
}
