package npy_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/circa/circa/format/npy"
	"github.com/circa/circa/matrix"
)

func ExampleParse() {
	var file bytes.Buffer
	if err := npy.Write(&file, matrix.NewDense[float32](2, 3)); err != nil {
		log.Fatal(err)
	}
	array, err := npy.Parse(file.Bytes())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(array.Dims())
	// Output: 2 3
}
