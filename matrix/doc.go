// Package matrix holds dense and sparse matrices of float32 or float64, and multiplies them.
//
// A [Dense] or a [Sparse] is a plain struct over slices, so existing data needs no copy, and [Matrix] is any of
// them. [FromGonum] and [Dense.Gonum] cross to gonum and back, [FromEntries] builds a sparse matrix, and a [Stack]
// joins blocks of rows. An [Operator] is what a solver needs.
//
// # Products
//
// The products of dense matrices take a [Factor], which may be transposed or shifted at no cost. [Gemm] and [Syrk]
// write into a matrix, as in BLAS, and [Product] makes a new one. [MulSparse] and [MulSparseT] take a sparse matrix.
//
// Products use every thread and the processor's vector instructions. They are ordinary sums of products, in the
// precision of the result and in an order that depends on the shapes alone, so they are the same at any thread
// count. A result must not overlap a factor.
//
// Like slice indexing, the products panic on shapes that do not fit or a layout that is broken. Call Validate
// first on a matrix that comes from outside the program.
package matrix
