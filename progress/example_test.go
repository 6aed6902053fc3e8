package progress_test

import (
	"context"
	"fmt"

	"github.com/circa/circa/progress"
)

func ExampleWith() {
	ctx := progress.With(context.Background(), func(e progress.Event) { fmt.Println(e.Stage, e.Done, "of", e.Total) })
	// Any long call given ctx does this as it goes.
	_ = progress.Report(ctx, "reading", 3, 10)
	// Output: reading 3 of 10
}
