package stream

import (
	"cmp"
	"errors"
	"slices"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/internal/envelope"
)

// origin is how the keys were picked from their rows, so that more data can be read the same way.
type origin struct {
	keys.Selection
	// log says that the format was that of a web server, which no extension reveals.
	log bool
	// mixed says that summaries with different origins were merged.
	mixed bool
}

func (a origin) equal(b origin) bool {
	return slices.Equal(a.Columns, b.Columns) && slices.Equal(a.Fields, b.Fields) && slices.Equal(a.By, b.By) &&
		a.Weight == b.Weight && a.Signed == b.Signed && a.log == b.log && a.mixed == b.mixed
}

// complete fills in what the options leave unsaid. The format lines asks for whole lines.
func (a origin) complete(o Options) (Options, error) {
	keyGiven := len(o.Columns)+len(o.Fields) > 0 || o.Table.Format == keys.Lines
	if a.mixed && !keyGiven && o.Table.Format == "" {
		return o, errors.New("the saved summaries took their keys in different ways; give the columns, fields or format of the new data")
	}
	if !keyGiven {
		o.Columns, o.Fields = a.Columns, a.Fields
	}
	if a.log && len(o.Fields) == 0 {
		o.Table.Format = cmp.Or(o.Table.Format, keys.Combined)
	}
	if len(o.By) == 0 {
		o.By = a.By
	}
	if !o.Weighted() {
		o.Weight, o.Signed = a.Weight, a.Signed
	}
	return o, nil
}

func (a origin) put(w *envelope.Writer) {
	w.Texts(a.Columns)
	w.Texts(a.By)
	envelope.Put(w, uint64(len(a.Fields)))
	for _, field := range a.Fields {
		envelope.Put(w, int64(field))
	}
	w.Text(a.Weight)
	envelope.Put(w, a.Signed)
	envelope.Put(w, a.log)
	envelope.Put(w, a.mixed)
}

func getOrigin(r *envelope.Reader) (a origin) {
	a.Columns, a.By = r.Texts(), r.Texts()
	for _, field := range envelope.GetSlice[int64](r) {
		a.Fields = append(a.Fields, int(field))
	}
	a.Weight, a.Signed, a.log, a.mixed = r.Text(), envelope.Get[bool](r), envelope.Get[bool](r), envelope.Get[bool](r)
	return a
}
