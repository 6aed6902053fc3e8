package libsvm_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/circa/circa/format/libsvm"
	"github.com/circa/circa/format/source"
)

func ExampleRead() {
	src, err := source.New(context.Background(), "a.svm", strings.NewReader("+1 1:0.5 3:2\n-1 2:4\n"))
	if err != nil {
		log.Fatal(err)
	}
	file, err := libsvm.Read(src)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Values.Rows, file.Values.Val, file.Labels)
	// Output: 2 [0.5 2 4] [+1 -1]
}
