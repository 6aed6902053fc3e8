// Package matrices reads tables of numbers, whose rows are points, and writes them.
//
// It reads delimited text, JSON Lines, word vectors, NumPy's .npy and .npz, Matrix Market, LIBSVM, Parquet and
// 10x folders, from files or pipes, compressed or not, whole or as a stream of row blocks. Several files are
// stacked, and their columns are matched by name. On the way it can transpose, build a sparse matrix from
// triples, scale each row and take logarithms, and [Reader.Reading] bounds the rounding of all that.
//
// Text columns, an index column, and columns named id, index, label, class, target or zip code are left out
// unless they are asked for. A cell that is empty, NaN, infinite or a stray word is an error that
// names it, unless Options.Missing says what to do. Whatever is guessed or left out is a notice.
//
// Text, .npy and Parquet stream in memory that does not grow with the rows. A .npy file of float32
// or float64 is mapped into memory and never copied. The sparse formats and triples are read whole,
// and so is anything but a mapped array that is to be transposed.
package matrices
