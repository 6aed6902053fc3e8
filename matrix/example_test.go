package matrix_test

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/circa/circa/matrix"
)

// The scatter of float32 rows about their mean, summed in float64 with no copy of the rows.
func ExampleSyrk() {
	rows := matrix.Dense[float32]{Rows: 2, Cols: 2, Stride: 2, Data: []float32{10001, 10000, 10000, 10001}}
	scatter := matrix.NewDense[float64](2, 2)
	matrix.Syrk(1, rows.Less([]float64{10000.5, 10000.5}).T(), 0, scatter)
	fmt.Println(scatter.Data)
	// Output: [0.5 -0.5 -0.5 0.5]
}

func ExampleFromGonum() {
	a := matrix.FromGonum(mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6}))
	fmt.Println(mat.Formatted(matrix.Product(a.AsIs(), a.T()).Gonum()))
	// Output:
	// ⎡14  32⎤
	// ⎣32  77⎦
}
