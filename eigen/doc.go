// Package eigen finds the largest or smallest eigenvalues of a real symmetric matrix, each with an interval.
//
// [Solve] needs only products with blocks of vectors. It runs block Lanczos with thick restarts, or
// LOBPCG if given a preconditioner, and decomposes a small matrix outright. Its intervals rest on
// residuals: each holds an eigenvalue, and that this is the i-th holds unless the solver missed one.
// Repeated eigenvalues are found as often as they occur: whenever a cluster fills the block, the
// search starts again from fresh random vectors, orthogonal to those found, until nothing new appears.
// Distinct values that lie only a few tolerances apart are told apart too, by more steps or a wider block.
// A step costs one product and O(n·m·b) more, for a block of b vectors and a basis of m.
//
// [Certify] proves by a Cholesky factorisation, in n³/3 operations, that none was missed.
// [SolveDense] does both for a matrix that is written out.
//
// [Power] is the classical power method, whose interval holds with a chosen probability.
//
// The operator is assumed symmetric, and its products correct to float64 rounding.
// The same input and seed give the same bytes at any thread count.
package eigen
