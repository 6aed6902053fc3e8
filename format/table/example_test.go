package table_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
)

func ExampleScan() {
	src, err := source.New(context.Background(), "sales.csv", strings.NewReader("Sales\n\nregion;price\nnorth;1,5\nsouth;2,25\n"))
	if err != nil {
		log.Fatal(err)
	}
	t, err := table.Open(src, table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	total := 0.0
	err = table.Scan(t, func() *float64 { return new(float64) }, func(sum *float64, rows *table.Rows) error {
		for *sum = 0; rows.Next(); {
			price, err := t.Number(rows.Fields[1])
			if err != nil {
				return rows.Errorf("%w", err)
			}
			*sum += price
		}
		return nil
	}, func(sum *float64) error {
		total += *sum
		return nil
	})
	fmt.Println(t.Columns, total, err)
	// Output: [region price] 3.75 <nil>
}
