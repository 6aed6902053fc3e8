// Package kernel holds the inner loops: dense and sparse products, the Hadamard transform, the steps
// of the dense eigensolver and of multigrid, and the scanning and hashing of keys.
//
// Each loop has a Go twin, which the purego build tag selects. Otherwise amd64 uses AVX2 and FMA
// if the processor has them, and arm64 uses NEON for dense products and the Hadamard transform.
// The order of every sum depends on the shapes alone, so a result is
// the same at any thread count; it may differ between kernels by rounding.
package kernel

//go:generate go run -C gen . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg kernel
