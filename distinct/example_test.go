package distinct_test

import (
	"fmt"
	"log"

	"github.com/circa/circa/distinct"
)

func ExampleTheta() {
	visitors, err := distinct.NewTheta(distinct.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for visit := range 500_000 {
		visitors.AddInt(int64(visit % 200_000))
	}
	e := visitors.Estimate()
	fmt.Println(e.Contains(200_000), e.High/e.Value < 1.01, e.Confidence, e.Basis)
	// Output: true true 0.99 probability
}

func ExampleLinear() {
	open, err := distinct.NewLinear(distinct.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, event := range []struct {
		session string
		change  int64
	}{{"ann", +1}, {"bo", +1}, {"cy", +1}, {"ann", -1}} {
		if err := open.Add([]byte(event.session), event.change); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(open.Estimate().Value)
	// Output: 2
}
