module github.com/circa/circa/bench

go 1.26.0

require github.com/circa/circa v0.0.0

require (
	golang.org/x/sys v0.50.0 // indirect
	gonum.org/v1/gonum v0.17.0 // indirect
)

replace github.com/circa/circa => ../
