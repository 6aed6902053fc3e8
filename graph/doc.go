// Package graph holds undirected graphs with positive edge weights, and measures their cuts.
//
// A Graph is immutable and safe for concurrent use. Its vertices are 0..n − 1, and it has no
// self-loops or parallel edges. It takes 16 bytes a vertex and 8 an edge, or 24 with weights.
// Building one, finding its components and measuring a cut each take time linear in its size,
// and are exact up to rounding.
//
// With A the weighted adjacency matrix and D the diagonal of degrees, the operators A, D,
// L = D − A and 𝓛 = I − D^(−½) A D^(−½) can be handed to any solver that takes a matrix.Operator.
package graph
