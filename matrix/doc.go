// Package matrix holds dense and sparse matrices of float32 or float64, and multiplies them.
//
// A matrix is a plain struct over slices, so existing data needs no copy. Products use every thread and the
// processor's vector instructions. They are ordinary sums of products, in the precision of the result and in
// an order that depends on the shapes alone, so they are the same at any thread count. A result must not
// overlap a factor.
//
// Like slice indexing, the products panic on shapes that do not fit or a layout that is broken. Call Validate
// first on a matrix that comes from outside the program.
package matrix
