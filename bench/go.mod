module github.com/circa/circa/bench

go 1.26.0

require github.com/circa/circa v0.0.0

replace github.com/circa/circa => ../
