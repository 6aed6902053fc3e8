package project

import (
	"fmt"
	"math"
	"slices"

	"github.com/circa/circa/internal/envelope"
)

// ModelKind is what a saved Model calls itself. docs/file-formats.md gives the layout.
const ModelKind = "projection"

const modelVersion = 1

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
