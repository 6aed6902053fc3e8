package matrices

import (
	"slices"

	"github.com/circa/circa/format/table"
	"github.com/circa/circa/option"
)

// Options say how to read. The zero value takes a table's vector, which is a list or a run of scores such as pc1, pc2, …,
// or else every column of numbers.
//
// The steps come in this order: Triples or Transpose, Match, Normalize, Log1p, the origin, and Missing.
type Options struct {
	// Table settles the header, delimiter and decimal mark of text, and whether to skip bad rows.
	// Its Format is one of Formats; if that is empty, the extension or the first bytes decide.
	Table table.Options
	// Columns picks the columns, and Drop omits some. Keep names those to pass on as text in
	// Block.Kept; they are not among the values unless Columns says so. Each entry is a name,
	// a position from 1, or a range of either, such as 2-5, 3- or age:height.
	// The names of the rows, such as barcodes, tokens or users, and the columns beside scores, are kept without being asked for.
	Columns, Drop, Keep []string
	// Array names the array to read from a .npz archive.
	Array string
	// Renumber is added to the feature numbers of LIBSVM files: −1, 0 or 1, for all the files or for each in turn.
	// If it is empty, files that seem to count from 0 and from 1 are not mixed, with each other or with Match.
	Renumber []int
	// Triples names the columns of a list of cells: the row's name, the column's name and, unless each counts 1, the value.
	// All the inputs then make one sparse matrix, whose rows and columns are in the order of their names.
	Triples []string
	// Repeats says what Triples makes of a cell that is listed again.
	Repeats Repeats
	// Transpose takes each input's columns as rows. Columns, Drop and Keep still name the columns as they are saved.
	// The kept column, or else the first of text or labels, names the new columns.
	Transpose bool
	// Normalize scales each row, over the columns that are used. A row of zeros stays as it is.
	Normalize Normalization
	// Log1p replaces each x, which must be above −1, by log(1 + x).
	Log1p bool
	// Match, unless it is zero, is the columns that the input must supply, such as a model's.
	// Under MissingMean, Model's Fill stands in for those that are absent.
	Match Schema
	// Missing says what to do with cells that are not finite numbers.
	Missing Missing
	// Reread allows several passes over a pipe, by copying it to a temporary file.
	Reread bool
	// Recenter chooses an origin to subtract from every row. [Reader.Reading] then gives it.
	// None is chosen under Normalize or Log1p.
	Recenter Recenter
	// Model, unless it is nil, takes the origin and the means from a saved model, so that no row's values depend on the others.
	Model *Model

	// The rest is for the Reader of a table that is then rearranged. lenient lets missing values through as they are,
	// wantsNames keeps a column that names the rows, and noValues takes the kept columns alone. listsCells is set for triples.
	lenient, wantsNames, noValues, listsCells bool
}

// Normalization says how each row is scaled.
type Normalization string

// The choices of Normalization.
const (
	NormalizeNothing Normalization = ""
	// NormalizeTotal scales a row to a sum of 10,000. A negative value is an error.
	NormalizeTotal Normalization = "total"
	// NormalizeL2 scales a row to a Euclidean length of 1.
	NormalizeL2 Normalization = "l2"
)

// Repeats says what becomes of a cell that a list of triples gives more than once.
type Repeats string

// The choices of Repeats.
const (
	// RepeatsAuto takes the mean of values, since a rating given twice is no higher for it, and counts pairs that have none.
	RepeatsAuto Repeats = ""
	RepeatsMean Repeats = "mean"
	RepeatsSum  Repeats = "sum"
	RepeatsLast Repeats = "last"
)

// Model is what a saved model says of how its rows are read. Both parts apply after Normalize and Log1p.
type Model struct {
	// Origin, unless it is nil, is subtracted from every row, whatever Options.Recenter says.
	Origin []float64
	// Fill is what MissingMean puts in each column, less the origin. If it is nil, a missing cell is an error.
	Fill []float64
}

// Schema describes the columns of a matrix.
type Schema struct {
	Cols int
	// Names is nil if the columns have none.
	Names []string
}

func (o Options) check() error {
	switch {
	case !slices.Contains([]Missing{MissingIsError, MissingDrop, MissingMean}, o.Missing):
		return option.Invalidf("Missing", "missing values can be handled by drop or mean, not %q", o.Missing)
	case !slices.Contains([]Normalization{NormalizeNothing, NormalizeTotal, NormalizeL2}, o.Normalize):
		return option.Invalidf("Normalize", "rows can be scaled by total or l2, not %q", o.Normalize)
	case !slices.Contains([]Repeats{RepeatsAuto, RepeatsMean, RepeatsSum, RepeatsLast}, o.Repeats):
		return option.Invalidf("Repeats", "repeats can be handled by mean, sum or last, not %q", o.Repeats)
	case slices.ContainsFunc(o.Renumber, func(step int) bool { return step < -1 || step > 1 }):
		return option.Invalidf("Renumber", "Options.Renumber takes -1, 0 or 1")
	case len(o.Triples) == 0 && o.Repeats != RepeatsAuto:
		return option.Invalidf("Repeats", "Options.Repeats needs Options.Triples")
	case len(o.Triples) == 1 || len(o.Triples) > 3:
		return option.Invalidf("Triples", "Options.Triples takes two or three columns, such as user,item,rating")
	case len(o.Triples) > 0 && o.Missing == MissingMean:
		return option.Invalidf("Missing", "a triple with no value cannot be filled in; Options{Missing: \"drop\"} leaves it out")
	}
	return nil
}
