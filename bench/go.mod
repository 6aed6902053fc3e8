module github.com/circa/circa/bench

go 1.26.0

require (
	github.com/apache/datasketches-go v0.2.0
	github.com/circa/circa v0.0.0
)

require (
	github.com/klauspost/compress v1.20.5 // indirect
	github.com/twmb/murmur3 v1.2.2 // indirect
	golang.org/x/exp v0.0.0-20250408133849-7e4ce0ab07d0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	gonum.org/v1/gonum v0.17.0 // indirect
)

replace github.com/circa/circa => ../
