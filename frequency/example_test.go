package frequency_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/circa/circa/frequency"
)

func ExampleMisraGries() {
	words, err := frequency.NewMisraGries(frequency.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for word := range strings.FieldsSeq("to be or not to be") {
		if err := words.Add([]byte(word), 1); err != nil {
			log.Fatal(err)
		}
	}
	ranking := words.Top(2)
	for _, listed := range ranking.Top {
		fmt.Println(listed.Key, listed.Count.Value, listed.Count.Basis)
	}
	fmt.Println("others at most", ranking.UnlistedMax)
	// Output:
	// be 2 exact
	// to 2 exact
	// others at most 1
}

func ExampleCountMin() {
	stock, err := frequency.NewCountMin(frequency.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range []int64{+40, -15, +5} {
		if err := stock.Add([]byte("pears"), change); err != nil {
			log.Fatal(err)
		}
	}
	pears, err := stock.Count([]byte("pears"))
	fmt.Println(pears.Low, pears.High, err)
	// Output: 30 30 <nil>
}
