package matrices

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/circa/circa/format/internal/remainder"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/matrix"
)

func (t *text) firstRows(values []int) sample {
	sampled := t.table.Sample[:min(len(t.table.Sample), originRows)]
	// Each row is converted when it is first needed, since a wide table has few that are.
	rows := make([][][]byte, len(sampled))
	cell := func(i, j int) []byte {
		if rows[i] == nil {
			fields := make([][]byte, len(sampled[i]))
			for at, field := range sampled[i] {
				fields[at] = bytesOf(field)
			}
			rows[i], _ = t.spread(nil, fields) // findLists has checked these rows
		}
		return rows[i][values[j]]
	}
	return sample{
		rows: len(rows), cols: len(values),
		value: func(i, j int) float64 {
			if value, err := t.number(values[j], cell(i, j)); err == nil {
				return value
			}
			return math.NaN()
		},
		remainder: func(i, j int, value float64) float64 { return remainder.OfText(cell(i, j), value) },
	}
}

func (t *text) scan(_ context.Context, request request, p *passState, visit func(Block) error) error {
	p.addRelativeError(matrix.Roundoff)
	p.chooseOrigin(t.firstRows(request.values))
	blocks := newBatch(request, p, visit)
	watched := slices.DeleteFunc(slices.Clone(t.unproven), func(j int) bool {
		_, leftOut := slices.BinarySearch(request.text, j)
		return !leftOut
	})
	err := table.Scan(t.table, func() *parsedRows { return new(parsedRows) },
		func(out *parsedRows, rows *table.Rows) error {
			out.reset()
			for rows.Next() {
				out.markGaps(rows.Passed())
				if err := t.parseRow(out, rows.Fields, request, p.roundingTracker); err != nil {
					rows.Reject(err)
				}
				for _, j := range watched {
					if cell := rows.Fields[j]; len(cell) > 0 && cell[0] <= '9' && table.LooksNumeric(string(cell)) {
						return rows.Errorf("%s has a number here, and none in the first rows; %s", t.shape.describe(j), t.adviceFor(j))
					}
				}
			}
			out.markGaps(rows.Passed())
			return nil
		},
		blocks.add)
	if err != nil {
		return err
	}
	return blocks.flush()
}

func (t *text) adviceFor(j int) string {
	if cell := t.table.Sample[0][j]; !table.IsMissing(cell) {
		return "Options.Drop leaves it out, or empty the cells that say " + escape.Quote(cell) + " if they stand for no value"
	}
	return missingAdvice + ", or Options.Drop leaves it out"
}

func (t *text) parseRow(out *parsedRows, fields [][]byte, request request, n *roundingTracker) (err error) {
	if t.listed != nil {
		if out.fields, err = t.spread(out.fields[:0], fields); err != nil {
			return err
		}
		fields = out.fields
	}
	cells := out.values
	for _, j := range request.values {
		value, err := t.number(j, fields[j])
		if err != nil {
			if value, err = unusualCell(string(fields[j]), err, request.lenient, t.shape.text[j]); err != nil {
				return fmt.Errorf("%s: %w", t.shape.describe(j), err)
			}
		}
		cells = append(cells, value)
	}
	if n.Origin != nil {
		n.subtractFromRow(cells[len(out.values):], func(j int, value float64) float64 { return remainder.OfText(fields[request.values[j]], value) })
	}
	for _, j := range request.kept {
		out.kept.add(fields[j], table.CellType{})
	}
	out.values, out.rows = cells, out.rows+1
	return nil
}

// unusualCell decides about a cell that is not a number. "$5", "12%" and "5 cm" are never taken for missing,
// and true and false count only in a text column, which is read only if it was asked for.
func unusualCell(cell string, cause error, lenient, inText bool) (float64, error) {
	switch truth := slices.Index([]string{"false", "true"}, fold(cell)); {
	case inText && truth >= 0:
		return float64(truth), nil
	case !errors.Is(cause, table.ErrMissing) && (table.LooksNumeric(cell) || inText):
		return 0, cause
	case quantity().MatchString(cell):
		return 0, fmt.Errorf("%w; save it without the unit, or leave the column out with Options.Drop", cause)
	case lenient:
		return math.NaN(), nil
	}
	return 0, fmt.Errorf("%w; %s", cause, missingAdvice)
}
