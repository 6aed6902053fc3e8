package project

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/circa/circa/internal/envelope"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/progress"
)

// ModelKind is what a saved Model calls itself.
const ModelKind = "projection"

const (
	modelVersion = 1
	mostCols     = math.MaxInt32
)

// Model is one random map. It is safe for concurrent use, and small when saved, since the seed stands for the map.
type Model struct {
	// Names are those of the input's columns, or nil. They are saved with the model.
	Names []string

	spec
	// reference, if not nil, is subtracted from each row.
	reference []float64
	mapper    interface {
		apply(ctx context.Context, rows matrix.Matrix, reference []float64) (matrix.Matrix, error)
	}
}

// spec determines a map.
type spec struct {
	method     Method
	seed       uint64
	cols, dims int
	single     bool
}

func newModel(s spec) *Model {
	if s.single {
		return &Model{spec: s, mapper: &mapper[float32]{spec: s}}
	}
	return &Model{spec: s, mapper: &mapper[float64]{spec: s}}
}

// Method returns the kind of map.
func (m *Model) Method() Method { return m.method }

// Cols returns the number of columns that the map takes.
func (m *Model) Cols() int { return m.cols }

// Dims returns the number of columns that it gives.
func (m *Model) Dims() int { return m.dims }

// Single reports whether it gives float32.
func (m *Model) Single() bool { return m.single }

// Transform maps rows to a new matrix.Dense: of float32 if Single, and otherwise of float64.
func (m *Model) Transform(ctx context.Context, rows matrix.Matrix) (matrix.Matrix, error) {
	if m.mapper == nil {
		return nil, errEmptyModel
	}
	if err := checkLayout(rows, m.cols); err != nil {
		return nil, err
	}
	n, _ := rows.Dims()
	if err := limit.Memory(m.cellBytes()*float64(n)*float64(m.dims), fmt.Sprintf("%d points of %d dimensions", n, m.dims)); err != nil {
		return nil, err
	}
	points, err := m.mapper.apply(ctx, rows, m.reference)
	if err != nil {
		return nil, err
	}
	// A cell that is not finite spoils its whole point, so the smaller matrix is the one to scan.
	if points.Validate() != nil {
		if err := rows.Validate(); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("the numbers are too large to project in float%v; scale them down", 8*m.cellBytes())
	}
	return points, ctx.Err()
}

var errEmptyModel = errors.New("the model is empty")

func (s spec) cellBytes() float64 {
	if s.single {
		return 4
	}
	return 8
}

func checkLayout(rows matrix.Matrix, want int) error {
	if rows == nil {
		return errors.New("the matrix is nil")
	}
	if _, cols := rows.Dims(); cols != want {
		return fmt.Errorf("the rows have %d columns, and the map takes %d", cols, want)
	}
	if dense, ok := rows.(interface{ ValidateShape() error }); ok {
		return dense.ValidateShape()
	}
	return rows.Validate()
}

// inSteps cuts n rows, each of the given cost, into runs of a few hundredths of a second.
// It reports progress if there are several.
func inSteps(ctx context.Context, stage string, n, rowCost int, step func(top, bottom int)) error {
	const stepCost, leastRows = 1 << 31, 256
	length := max(stepCost/max(rowCost, 1), leastRows)
	for top := 0; top < n; top += length {
		if n > length {
			if err := progress.Report(ctx, stage, int64(top), int64(n)); err != nil {
				return err
			}
		}
		step(top, min(top+length, n))
	}
	return ctx.Err()
}

// MarshalBinary saves the model.
func (m *Model) MarshalBinary() ([]byte, error) {
	if m.mapper == nil {
		return nil, errEmptyModel
	}
	if len(m.Names) != 0 && len(m.Names) != m.cols {
		return nil, fmt.Errorf("the model has %d names for %d columns", len(m.Names), m.cols)
	}
	w := envelope.NewWriter(ModelKind, modelVersion)
	w.Text(string(m.method))
	envelope.Put(w, m.seed)
	envelope.Put(w, uint32(m.cols))
	envelope.Put(w, uint32(m.dims))
	envelope.Put(w, m.single)
	envelope.PutSlice(w, m.reference)
	w.Texts(m.Names)
	return w.Seal(), nil
}

// UnmarshalBinary loads what MarshalBinary saved.
func (m *Model) UnmarshalBinary(data []byte) error {
	r, err := envelope.Open(data, ModelKind, modelVersion)
	if err != nil {
		return err
	}
	loaded := newModel(spec{
		method: Method(r.Text()),
		seed:   envelope.Get[uint64](r),
		cols:   int(envelope.Get[uint32](r)),
		dims:   int(envelope.Get[uint32](r)),
		single: envelope.Get[bool](r),
	})
	if reference := envelope.GetSlice[float64](r); len(reference) > 0 {
		loaded.reference = reference
	}
	loaded.Names = r.Texts()
	r.Check(loaded.method.isMap(), "its method is unknown")
	r.Check(loaded.dims >= 1 && loaded.dims < loaded.cols && loaded.cols <= mostCols, "its dimensions are impossible")
	r.Check(loaded.Names == nil || len(loaded.Names) == loaded.cols, "its names do not match its columns")
	r.Check(loaded.reference == nil || len(loaded.reference) == loaded.cols, "its reference row does not match its columns")
	r.Check(!slices.ContainsFunc(loaded.reference, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }), "its reference row is not finite")
	if err := r.Close(); err != nil {
		return err
	}
	*m = *loaded
	return nil
}
