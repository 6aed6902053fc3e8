//go:build purego || !(amd64 || arm64)

package kernel

// Name says which kernels are in use.
func Name() string { return "go" }

func multiplyStrips[T Float](alpha T, a *strips[T], b []T, depth int, beta T, c Matrix[T]) {
	multiplyStripsGo(alpha, a, b, depth, beta, c)
}

func hadamard[T Float](x, signs []T) { hadamardGo(x, signs) }
