package matrices

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/limit"
)

// selection holds indexes into an input's columns.
type selection struct {
	values, kept []int
	// These were left out: text for holding no numbers, labels by their names, and beside for being no part of the table's vector.
	text, labels, beside []int
	// places says where each of the values goes in a row. It is nil unless the input lacks some of the matrix's columns.
	places []int
}

// takesAll reports whether the values are the input's cols columns, in their order.
func (s selection) takesAll(cols int) bool { return len(s.values) == cols && slices.IsSorted(s.values) }

// chooser picks the columns of one input.
type chooser struct {
	layout
	options Options
	// want is zero, or the columns of a saved file or of the first input. later is set for the inputs after that.
	want  Schema
	later bool
	notef func(format string, args ...any)
}

// selectColumns settles the columns of an input. The first input sets those of the matrix.
func (r *Reader) selectColumns(in *input) error {
	options, later := r.options.forChoosing(), r.selected
	if later && r.carried {
		// A column that came unasked is left empty where an input lacks it.
		options.Keep = r.kept
		for _, name := range r.kept {
			in.pathColumns = append(in.pathColumns, source.PathColumn{Name: name})
		}
	}
	c := chooser{in.layout().withPathColumns(in.pathColumns), options, r.schema, later, func(format string, args ...any) { r.note(in.src.Noticef(format, args...)) }}
	r.note(in.notices()...)
	s, err := c.choose()
	if err != nil {
		return in.src.Errorf(0, "%w", err)
	}
	if r.schema.Cols == 0 {
		r.schema.Cols = len(s.values)
		if c.Names != nil {
			r.schema.Names = c.namesOf(s.values)
		}
	}
	switch {
	case !later:
		r.selected, r.kept, r.unkept = true, c.namesOf(s.kept), c.namesOf(c.rowNames(s))
		r.carried = len(options.Keep) == 0 && len(s.kept) > 0 && !options.wantsNames && !slices.ContainsFunc(c.aliases, func(a alias) bool { return a.namesRows })
	case len(r.kept) == 0:
		s.kept = nil
	case r.carried:
		s.kept = s.kept[len(s.kept)-len(r.kept):]
	case len(s.kept) != len(r.kept):
		return in.src.Errorf(0, "has %d columns to keep, and the first input has %d", len(s.kept), len(r.kept))
	}
	in.selection = s
	if d, ok := in.decoder.(*text); ok {
		d.noteRowNumbers(s.values, r.options)
	}
	return nil
}

// rowNames returns the columns that were left out and may name the rows.
func (c chooser) rowNames(s selection) []int {
	names := slices.Concat(s.labels, s.text)
	slices.Sort(names)
	return slices.DeleteFunc(names, func(j int) bool { return marked(c.compound, j) })
}

// forChoosing clears the choices that were made before a table was rearranged, or that a saved file makes.
func (o Options) forChoosing() Options {
	if len(o.Triples) > 0 || o.Transpose {
		o.Keep = nil
		if len(o.Triples) == 0 || o.Match.Names != nil {
			o.Columns, o.Drop = nil, nil
		}
	}
	return o
}

// keep returns the columns that name the rows, and then those that are asked for.
func (c chooser) keep() (kept []int, err error) {
	options := c.options
	asked, err := c.resolve(options.Keep)
	if err != nil {
		return nil, err
	}
	// A wrong name is reported when the values are picked.
	dropped, _ := c.resolve(options.Drop)
	for _, a := range c.aliases {
		if a.namesRows && !slices.Contains(asked, a.column) && !slices.Contains(dropped, a.column) && (!options.wantsNames || len(asked) == 0) {
			kept = append(kept, a.column)
		}
	}
	if kept = append(kept, asked...); len(kept) > 0 || !options.wantsNames {
		return kept, nil
	}
	used, _ := c.resolve(options.Columns)
	taken := setOf(append(used, dropped...))
	beforeScores := slices.ContainsFunc(c.vectors(), func(v vector) bool { return v.isScores() && v.first > 0 })
	for j := range c.Cols {
		if _, spread := c.spreadFrom[j]; !taken[j] && !spread && (marked(c.text, j) || marked(c.index, j) || c.isLabel(j) || c.namesFeatures(j) || (j == 0 && beforeScores)) {
			return []int{j}, nil
		}
	}
	return nil, nil
}

func marked(marks []bool, j int) bool { return j < len(marks) && marks[j] }

func (c chooser) choose() (s selection, err error) {
	if err := limit.Memory(32*float64(c.Cols), fmt.Sprintf("a matrix of %d columns", c.Cols)); err != nil {
		return s, err
	}
	if s.kept, err = c.keep(); err != nil || c.options.noValues {
		s.values = []int{}
		return s, err
	}
	if err := c.pick(&s); err != nil {
		return s, err
	}
	switch want := c.want; {
	case want.Names != nil && c.Names != nil:
		err = c.matchNames(&s)
	case len(s.values) == 0 && len(s.text) > 0:
		err = fmt.Errorf("has no columns of numbers to use, of %d in all; these hold text: %s", c.Cols, c.list(s.text))
	case len(s.values) == 0:
		err = fmt.Errorf("has no columns of numbers to use, of %d in all", c.Cols)
	case want.Cols == 0:
	case len(s.values) != want.Cols:
		err = mismatch{fmt.Errorf("has %d columns of numbers where %d are needed; pick them with Options.Columns or Options.Drop", len(s.values), want.Cols), ErrOtherColumns}
	case want.Names != nil || c.Names != nil:
		c.notef("columns were matched by position, since one side has no names")
	}
	return s, err
}

// pick takes the columns that the options ask for, or else those that hold measurements or are needed.
func (c chooser) pick(s *selection) (err error) {
	if s.values, err = c.resolve(c.options.Columns); err != nil {
		return err
	}
	dropped, err := c.resolve(c.options.Drop)
	if err != nil {
		return err
	}
	isDropped := setOf(dropped)
	if len(c.options.Columns) > 0 {
		s.values = slices.DeleteFunc(s.values, func(j int) bool { return isDropped[j] || j < 0 })
	} else if err := c.pickUnasked(s, isDropped); err != nil {
		return err
	}
	if c.carry(s, isDropped); len(s.text) > 0 {
		c.notef("left out as text: %s", c.list(s.text))
	}
	if len(s.labels) > 0 {
		c.notef("left out as an index or label: %s; Options.Columns takes any column", c.list(s.labels))
	}
	if padded := slices.DeleteFunc(slices.Clone(s.values), func(j int) bool { return !marked(c.padded, j) }); len(padded) > 0 && len(padded) < len(s.values) && len(c.options.Columns) == 0 {
		c.notef("used as numbers, though leading zeros may mean codes: %s; Options.Drop leaves a column out", c.list(padded))
	}
	if len(s.beside) > 0 {
		c.notef("left out as no part of the vector: %s; Options.Columns takes any column", c.list(s.beside))
	}
	return nil
}

func (c chooser) pickUnasked(s *selection, isDropped map[int]bool) error {
	needed, isKept := map[string]bool{}, setOf(s.kept)
	for _, name := range c.want.Names {
		needed[fold(name)] = true
	}
	isNeeded := func(j int) bool { return c.Names != nil && needed[fold(c.Names[j])] }
	for j := range c.Cols {
		switch _, spread := c.spreadFrom[j]; {
		case isDropped[j], spread:
		case isNeeded(j):
			s.values = append(s.values, j)
		case isKept[j], marked(c.aside, j):
		case marked(c.text, j):
			s.text = append(s.text, j)
		case marked(c.index, j), c.isLabel(j):
			s.labels = append(s.labels, j)
		default:
			s.values = append(s.values, j)
		}
	}
	if c.options.wantsNames {
		c.setAnnotationsAside(s)
	}
	return c.narrowToVector(s, isNeeded)
}

var labelName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i:(.*[_. ])?(id|fips|(zip|post|postal)[_. -]?code)|id_ref|zip|date|index|label|class|target|row[_. ]?(id|names?|num|number)|#|unnamed: 0(\.\d)?|\.\.\.1|__index_level_\d+__)$|[a-z]I[Dd]$`)
})

// isLabel knows the unnamed leading columns of pandas and R, and what each calls them on reading them back.
func (l layout) isLabel(j int) bool {
	if l.Names == nil || l.allData {
		return false
	}
	if l.Names[j] == "" {
		return !slices.ContainsFunc(l.Names[:j], func(name string) bool { return name != "" })
	}
	return labelName().MatchString(strings.TrimSpace(l.Names[j]))
}

func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// resolve turns names, positions and ranges into indexes, each once, in the order given.
func (c chooser) resolve(refs []string) (columns []int, err error) {
	if len(refs) == 0 {
		return nil, nil
	}
	names, seen := c.Names, map[int]bool{}
	if names == nil {
		names = table.NumberedColumns("", 1, c.Cols)
	}
	for _, ref := range refs {
		var first, last int
		if at := slices.IndexFunc(c.aliases, func(a alias) bool { return fold(a.name) == fold(ref) }); at >= 0 {
			first, last = c.aliases[at].column, c.aliases[at].column
		} else if first, last, err = findRange(names, ref); err != nil {
			return nil, err
		}
		if position, err := strconv.Atoi(ref); err == nil && position >= 1 && position <= len(names) && position != first+1 && !c.allData {
			c.notef("%s was taken as the name of column %d, and not as the position of %s", ref, first+1, c.describe(position-1))
		}
		if list, spread := c.spreadFrom[first]; spread && first == last {
			first, last = list.first, list.first+list.width-1
		}
		for j := first; j <= last; j++ {
			if !seen[j] {
				columns, seen[j] = append(columns, j), true
			}
		}
	}
	return columns, nil
}

func findRange(names []string, ref string) (first, last int, err error) {
	if first, err = table.FindColumn(names, ref); err == nil {
		return first, first, nil
	}
	// A list's name stands for the columns that it was spread over.
	if first, notList := table.FindColumn(names, ref+"[0]"); notList == nil {
		stem := strings.TrimSuffix(names[first], "0]")
		for last = first; last+1 < len(names) && strings.HasPrefix(names[last+1], stem); {
			last++
		}
		return first, last, nil
	}
	if first := slices.Index(names, ref+"1"); first >= 0 && slices.Contains(scoreNames, ref) {
		for last = first; last+1 < len(names) && names[last+1] == ref+strconv.Itoa(last-first+2); {
			last++
		}
		return first, last, nil
	}
	end := func(ref string, absent int) (int, bool) {
		j, err := table.FindColumn(names, ref)
		if ref == "" {
			return absent, true
		}
		return j, err == nil
	}
	for at, mark := range ref {
		if mark != '-' && mark != ':' {
			continue
		}
		first, firstOK := end(ref[:at], 0)
		last, lastOK := end(ref[at+1:], len(names)-1)
		if firstOK && lastOK && first > last {
			return 0, 0, fmt.Errorf("the range %s runs backwards", escape.Quote(ref))
		} else if firstOK && lastOK {
			return first, last, nil
		}
	}
	return 0, 0, err
}

func setOf(columns []int) map[int]bool {
	set := make(map[int]bool, len(columns))
	for _, j := range columns {
		set[j] = true
	}
	return set
}

func (l layout) namesOf(columns []int) (names []string) {
	for _, j := range columns {
		switch at := slices.IndexFunc(l.aliases, func(a alias) bool { return a.column == j }); {
		case at >= 0:
			names = append(names, l.aliases[at].name)
		case l.Names == nil:
			names = append(names, strconv.Itoa(j+1))
		default:
			names = append(names, l.Names[j])
		}
	}
	return names
}

// allSingle reports whether float32 holds every value of these columns.
func (l layout) allSingle(columns []int) bool {
	return l.single || (l.singles != nil && !slices.ContainsFunc(columns, func(j int) bool { return !l.singles[j] }))
}

// elementNames returns the names of the columns that a list is spread over.
func elementNames(list string, length int) []string {
	names := make([]string, length)
	for i := range names {
		names[i] = list + "[" + strconv.Itoa(i) + "]"
	}
	return names
}

// describe names a column for a message.
func (l layout) describe(j int) string {
	if l.Names == nil || l.Names[j] == "" {
		return "column " + strconv.Itoa(j+1)
	}
	return "column " + escape.Quote(l.Names[j])
}

func (l layout) list(columns []int) string { return escape.List(columns, 10, l.describe) }
