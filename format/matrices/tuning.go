package matrices

const (
	// A block has blockCells (8 MB), or mostBlockRows if that is fewer: enough for efficient products, and small enough for the cache.
	blockCells, mostBlockRows = 1 << 20, 1 << 14
	// sparseBlockRows does not depend on the columns, since a sparse row's size does not.
	sparseBlockRows = 4096
	// originRows are enough to show a column's spread.
	originRows = 64

	// parquetSparseShare is the density up to which a table of sparse vectors is read as sparse.
	// Above it, dense rows take little more memory and multiply faster.
	parquetSparseShare = 0.25
	// parquetGrain is the number of fields that one worker reads, so that it writes whole cache lines.
	parquetGrain = 16
	// sharedStringBytes of a kept column's cells are allocated at once: hundreds of cells, yet little for each column of a wide table.
	sharedStringBytes = 4096

	// The first lines of word vectors and JSON show their columns: this many, or those that start within headBytes.
	headLines, headBytes = 500, 1 << 20
	// leastGloVeDims is below any published embedding's, and above the width of most tables that have no header.
	leastGloVeDims = 8
	// leastListedDims is above the length of a colour, a place or a bounding box, and below that of an embedding.
	leastListedDims = 8
	// leastIDs whole numbers are too many to rise, or all to differ where other counts repeat, by chance.
	leastIDs = 20
	// longestPath keeps the names of deeply nested JSON members from taking quadratic memory.
	longestPath = 1 << 10

	// clearFit is how many times smaller the squared gap between two inputs' means must be, under one numbering of
	// their features, to rule out the other. The noise of a few rows adds to both gaps alike, and brings their ratio nearer to 1.
	clearFit = 2

	// rowTotal is the sum that single-cell work scales a cell's counts to.
	rowTotal = 1e4
	// transformGrain is the number of cells that one worker transforms at a time.
	transformGrain = 1 << 15
	// leastScaled is far enough above underflow that a row's larger cells keep all their digits.
	leastScaled = 1e-290
	// logMargin is how many times its own error a value must be above −1. The slope of log1p then hardly varies over that error.
	logMargin = 1 << 20
	// secondOrder covers the products of errors, which logMargin and the limits on a row's length keep far below a hundredth.
	secondOrder = 1.01

	// bytesPerColumn are for a column's name and its sums. A small file can declare more columns than would fit.
	bytesPerColumn = 128
	// bytesPerEntry are the 12 of a sparse entry, and the copies that growing a slice leaves.
	bytesPerEntry = 48
	// bytesPerTriple are those of a value and the numbers of its two names.
	bytesPerTriple = 16
)

func blockRows(cols int) int { return min(max(blockCells/max(cols, 1), 1), mostBlockRows) }

// arrayBlockRows lets a block of numbers that need no parsing be twice as large, up to the rows that package svd sums in one go.
// Each block costs it a pass over its sums.
func arrayBlockRows(cols int) int {
	const summedTogether = 2048
	return max(blockRows(cols), min(2*blockRows(cols), summedTogether))
}
