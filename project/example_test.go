package project_test

import (
	"context"
	"fmt"
	"log"

	"github.com/circa/circa/matrix"
	"github.com/circa/circa/project"
)

func ExampleProject() {
	corners := matrix.Identity[float64](500)
	result, err := project.Project(context.Background(), corners, project.Options{Eps: 0.3})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d dimensions, %s\n", result.Model.Dims(), result.Model.Method())
	fmt.Printf("at most %.2f; measured %.2f\n", result.Distortion.High, result.Audit.Worst)
	// Output:
	// 119 dimensions, orthogonal
	// at most 0.30; measured 0.27
}

func ExampleStream() {
	ctx := context.Background()
	stream, err := project.NewStream(project.Input{Cols: 1000}, project.Options{K: 200})
	if err != nil {
		log.Fatal(err)
	}
	rows := matrix.Identity[float64](1000)
	for top := 0; top < rows.Rows; top += 500 {
		points, err := stream.Add(ctx, rows.RowRange(top, top+500))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(points.Dims())
	}
	result, err := stream.Finish(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s, worst distortion %.2f (%s)\n", result.Model.Method(), result.Distortion.Value, result.Distortion.Basis)
	// Output:
	// 500 200
	// 500 200
	// hadamard, worst distortion 0.21 (exact)
}

func ExamplePlan() {
	gaussian, _ := project.Plan{Points: 20_000}.Dims(0.1)
	orthogonal, _ := project.Plan{Points: 20_000, Cols: 4096}.Dims(0.1)
	fmt.Println(gaussian, orthogonal)
	// Output: 2175 1421
}
