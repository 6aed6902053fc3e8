package reduce

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/circa/circa/format/matrices"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/envelope"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/project"
	"github.com/circa/circa/svd"
)

// Model is a map of either kind. One field is set.
type Model struct {
	SVD        *svd.Model
	Projection *project.Model
}

// ErrNotModel is wrapped by the error for a saved file of another kind, such as a summary.
var ErrNotModel = errors.New("not a model")

// IsModel reports whether a file that starts with head is a saved model of either kind.
func IsModel(head []byte) bool {
	return envelope.HasKind(head, svd.ModelKind) || envelope.HasKind(head, project.ModelKind)
}

// OpenModel reads the model that SVD, PCA or Project saved.
func OpenModel(ctx context.Context, in Input) (m Model, err error) {
	err = readSaved(ctx, in, func(data []byte) error {
		switch kind, err := envelope.Kind(data); {
		case err != nil:
			return err
		case kind == svd.ModelKind:
			m.SVD = new(svd.Model)
			return m.SVD.UnmarshalBinary(data)
		case kind == project.ModelKind:
			m.Projection = new(project.Model)
			if err := m.Projection.UnmarshalBinary(data); err != nil {
				return err
			}
			return checkRoomForRow(m.Projection)
		default:
			return fmt.Errorf("is a saved %s, %w", kind, ErrNotModel)
		}
	})
	if err != nil {
		return Model{}, err
	}
	return m, nil
}

// ApplyOptions say how to read the rows, and where their images go.
type ApplyOptions struct {
	// Read's Match and Model are set by the task. MissingMean puts in the means of the rows that the model was made from.
	// Normalize, Log1p, Transpose and Triples are as the model has them, unless Layout says otherwise,
	// or the names show that a file lies the other way round.
	Read matrices.Options
	Layout
	Output Sink
}

// Applied says what Apply did.
type Applied struct {
	// Kind is that of the model: "svd", "pca" or "project".
	Kind             string
	Rows, Cols, Dims int
	Notices          []string
	// Lines accounts for the text that was read.
	Lines source.Account
}

// Apply maps the rows of the inputs, in one pass and in memory that does not grow with them.
// Columns are matched to the model's by name, or by position where either side has no names.
func Apply(ctx context.Context, model Model, inputs []Input, options ApplyOptions) (Applied, error) {
	m, err := model.rowMap()
	if err != nil {
		return Applied{}, err
	}
	options.Read.Match, options.Read.Model = m.from, &m.reading
	reader, followed, err := openFollowing(ctx, inputs, m.recipe, "model", options.Read, options.Layout)
	if err != nil {
		return Applied{}, err
	}
	defer reader.Close()
	done := Applied{Kind: m.kind, Cols: m.from.Cols, Dims: len(m.names)}
	counting := func(ctx context.Context, rows matrix.Matrix) (matrix.Matrix, error) {
		n, _ := rows.Dims()
		done.Rows += n
		return m.apply(ctx, rows)
	}
	// Scores have the precision of their input, and a random map has its own.
	output := matrices.Output{Names: m.names, Rows: max(reader.Rows(), 0), Single: reader.Single()}
	if model.SVD == nil {
		output.Single = model.Projection.Single()
	}
	if err := options.Output.receive(mapped(ctx, reader, counting, output)); err != nil {
		return Applied{}, err
	}
	done.Notices, done.Lines = slices.Concat(followed, reader.Notices()), reader.Lines()
	return done, nil
}

// rowMap is a model of either kind, ready for the rows of a Reader.
type rowMap struct {
	kind string
	// from is the columns that it takes, and names are those of the columns that it gives.
	from  matrices.Schema
	names []string
	// recipe and reading are how the rows must be read for apply.
	recipe  svd.Recipe
	reading matrices.Model
	apply   project.Map
}

func (m Model) rowMap() (rowMap, error) {
	switch {
	case m.SVD != nil && m.SVD.Dims() > 0:
		return scoreMap(m.SVD, m.SVD.Origin())
	case m.SVD == nil && m.Projection != nil && m.Projection.Dims() > 0:
		return projectionMap(m.Projection)
	}
	return rowMap{}, errors.New("the model is empty")
}

func scoreNames(model *svd.Model) []string {
	if model.Mean() != nil {
		return table.NumberedColumns("pc", 1, model.Dims())
	}
	return table.NumberedColumns("sv", 1, model.Dims())
}

// scoreMap is for rows from which the reader subtracts origin.
func scoreMap(model *svd.Model, origin []float64) (rowMap, error) {
	moved, err := model.About(origin)
	if err != nil {
		return rowMap{}, err
	}
	m := rowMap{
		kind: "svd", from: matrices.Schema{Cols: model.Cols(), Names: model.Names}, names: scoreNames(model),
		recipe: model.Recipe, reading: matrices.Model{Origin: origin, Fill: model.Fill},
		apply: func(ctx context.Context, rows matrix.Matrix) (matrix.Matrix, error) {
			return moved.Transform(ctx, rows)
		},
	}
	if model.Mean() != nil {
		if m.kind = "pca"; model.Fill == nil {
			m.reading.Fill = moved.Mean()
		}
	}
	return m, nil
}

func projectionMap(model *project.Model) (rowMap, error) {
	moved, err := model.About(model.Origin())
	if err != nil {
		return rowMap{}, err
	}
	return rowMap{
		kind: "project", from: matrices.Schema{Cols: model.Cols(), Names: model.Names}, names: table.NumberedColumns("dim", 1, model.Dims()),
		recipe: model.Recipe, reading: matrices.Model{Origin: model.Origin(), Fill: model.Fill},
		apply: moved.Transform,
	}, nil
}

// checkRoomForRow guards against a random map, which is small when saved, that claims any number of dimensions.
func checkRoomForRow(model *project.Model) error {
	return limit.Memory(bytesPerDimension*float64(model.Dims()), fmt.Sprintf("a row of %d dimensions", model.Dims()))
}
