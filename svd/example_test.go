package svd_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/circa/circa/matrix"
	"github.com/circa/circa/svd"
)

func ExampleDecompose() {
	points := matrix.FromGonum(mat.NewDense(4, 2, []float64{1, 2, 3, 3, 5, 6, 7, 9}))
	result, err := svd.Decompose(context.Background(), points, svd.Options{K: 1, Center: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("σ₁ = %.5f (%v), %.1f%% of the variance\n", result.Values[0].Value, result.Values[0].Basis, 100*result.Energy)

	scores, _ := result.Model.Transform(context.Background(), points)
	nearest, _ := result.Model.Reconstruct(scores)
	fmt.Printf("%.2f\n", mat.Formatted(nearest.Gonum()))
	// Output:
	// σ₁ = 7.03671 (proof), 99.0% of the variance
	// ⎡1.34  1.73⎤
	// ⎢2.62  3.31⎥
	// ⎢4.89  6.09⎥
	// ⎣7.15  8.88⎦
}

func ExampleSummary() {
	ctx := context.Background()
	var monday, tuesday svd.Summary
	_ = monday.Add(ctx, matrix.FromGonum(mat.NewDense(2, 2, []float64{11, 20, 9, 20})))
	_ = tuesday.Add(ctx, matrix.FromGonum(mat.NewDense(2, 2, []float64{10, 23, 10, 17})))
	if err := monday.Merge(&tuesday); err != nil {
		log.Fatal(err)
	}
	result, err := monday.Decompose(ctx, svd.Options{Center: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d rows, mean %.0f, shares %.2f\n", result.Rows, result.Model.Mean(), result.Shares)
	// Output: 4 rows, mean [10 20], shares [0.90 0.10]
}
