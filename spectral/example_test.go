package spectral_test

import (
	"context"
	"fmt"
	"log"

	"github.com/circa/circa/graph"
	"github.com/circa/circa/spectral"
)

// twoTriangles are joined by one edge.
func twoTriangles() *graph.Graph {
	g, err := graph.New(6, graph.EdgeList{From: []int32{0, 0, 1, 2, 3, 3, 4}, To: []int32{1, 2, 2, 3, 4, 5, 5}})
	if err != nil {
		log.Fatal(err)
	}
	return g
}

func ExampleSurvey() {
	s, err := spectral.Survey(context.Background(), twoTriangles(), spectral.SpectrumOptions{K: 3})
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range s.Values {
		fmt.Printf("%.6f %v\n", e.Value, e.Basis)
	}
	fmt.Println("suggested k:", s.SuggestedK)
	// Output:
	// 0.000000 exact
	// 0.204666 proof
	// 1.166667 proof
	// suggested k: [2]
}

func ExampleFindCut() {
	cut, err := spectral.FindCut(context.Background(), twoTriangles(), spectral.CutOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d vertices have conductance %.3f; no set is below %.3f\n", cut.Size, cut.Conductance, cut.CheegerConstant.Low)
	// Output: 3 vertices have conductance 0.143; no set is below 0.102
}

func ExampleExpander() {
	e, err := spectral.Expander(context.Background(), twoTriangles(), spectral.ExpanderOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("λ = %.3f, and %v to %v colours are needed\n", e.Lambda.Value, e.ChromaticNumber.Low, e.ChromaticNumber.High)
	// Output: λ = 0.795, and 3 to 3 colours are needed
}
