package keys

import (
	"slices"
	"strconv"
	"strings"

	"github.com/circa/circa/format/table"
	"github.com/circa/circa/format/times"
	"github.com/circa/circa/option"
)

// Selection says which parts of a row matter. The zero value takes each whole line or row as a key.
// A folder such as dt=2026-03-01 in an input's name is a column too, where one is named that the rows lack.
type Selection struct {
	// Columns name the parts of the key: by name or position from 1, or in JSON by dotted path.
	// As in By, COLUMN:day and the like stand for the bucket of a time.
	Columns []string
	// Fields are the parts of the key as whitespace fields, from 1. In a table they are positions.
	// Where the key is a value, several are joined into one time.
	Fields []int
	// By names the columns or fields that make a row's group. COLUMN:minute, and likewise hour, day, week,
	// month and year, stands for the bucket that holds the column's time. A row with no time has an empty cell there.
	// Wherever a time is wanted, date+time joins columns, and date:dmy or date:mdy gives the order in 01/02/2026.
	By []string
	// Where has conditions, such as "status>=500", that a row must all meet. The operators are
	// = != < <= > >=, and ~ !~ for regular expressions. The value decides whether cells compare as numbers, times or text.
	// A date is all of its day. A cell with no value meets no condition on a number or a time, and is otherwise "".
	Where []string
	// Tz names the zone of buckets, and of times that have no offset, as times.Zone reads it. Empty is UTC.
	Tz string
	// Weight names a column or field of signed integers. It is no part of a whole-row key.
	Weight string
	// Signed says that each line starts with + or -, which is its weight and no part of the key.
	Signed bool
}

// Weighted reports whether rows carry weights, and so may be deletions.
func (s Selection) Weighted() bool { return s.Weight != "" || s.Signed }

// keyColumns returns the key's parts as references to columns.
func (s Selection) keyColumns() []string {
	refs := slices.Clone(s.Columns)
	for _, field := range s.Fields {
		refs = append(refs, strconv.Itoa(field))
	}
	return refs
}

// allRefs returns every column that is asked for.
func (s Selection) allRefs() []string {
	var refs []string
	for _, entry := range slices.Concat(s.keyColumns(), s.By) {
		column, _ := ParseBy(entry)
		refs = append(refs, column)
	}
	conditions, _ := parseConditions(s.Where)
	for _, c := range conditions {
		refs = append(refs, c.column)
	}
	if s.Weight != "" {
		refs = append(refs, s.Weight)
	}
	return refs
}

// refs is allRefs less the columns that the input's path may give.
func (o Options) refs() []string {
	return slices.DeleteFunc(o.allRefs(), func(ref string) bool { return pathColumn(o.pathNames, ref) >= 0 })
}

// Options say how to read keys. The zero value takes the format from the file's extension.
type Options struct {
	Selection
	// Table holds what is known of the input. Its Format, one of Formats, and its SkipBad apply to
	// every format; Header and Delimiter apply to CSV and TSV.
	Table table.Options
	// KeyType is Text if it is empty.
	KeyType Type
	// Seed is that of the fingerprints, as for hashing.Fingerprint.
	Seed uint64
	// EachColumn makes every column, or each of Columns, a stream of its own, in Batch.Columns.
	EachColumn bool
	// RowColumns is the order of the columns in a whole row's key, if earlier data has set it.
	RowColumns []string
	// ByValue gives each number, and true and false, one spelling, so that 1.50 in one format is the 1.5 of another.
	ByValue bool
	// Values says that the key is one column of numbers or times, which come in Batch.Values.
	Values bool
	// MovesText says that Batch.MoveTo will be asked for the keys' text. Any copy that this takes is then made in parallel.
	MovesText bool
	// LogFormat is the log_format of nginx that wrote the input, whose variables are then its columns.
	LogFormat string

	// pathNames are the columns in the path of the input that is being read.
	pathNames []string
}

// Validate reports options that contradict each other.
func (o Options) Validate() error {
	switch {
	case o.Table.Format != "" && !slices.Contains(Formats(), o.Table.Format):
		return option.Invalidf("Format", "keys cannot be read from %q; the formats are %s", o.Table.Format, strings.Join(Formats(), ", "))
	case o.KeyType != "" && o.KeyType != Text && o.KeyType != Int:
		return option.Invalidf("KeyType", "the key type is %q; it must be %s or %s", o.KeyType, Text, Int)
	case len(o.Columns) > 0 && len(o.Fields) > 0:
		return option.Invalidf("Fields", "give the key as columns or as fields, not both")
	case slices.ContainsFunc(o.Fields, func(field int) bool { return field < 1 }):
		return option.Invalidf("Fields", "fields are counted from 1")
	case o.Weight != "" && o.Signed:
		return option.Invalidf("Signed", "give a weight or signed lines, not both")
	case o.KeyType == Int && (o.EachColumn || len(o.Columns)+len(o.Fields) > 1):
		return option.Invalidf("KeyType", "an integer key is a single column or field")
	case o.EachColumn && (o.Weighted() || len(o.By) > 0):
		return option.Invalidf("EachColumn", "columns that are read one by one have no weight or group")
	case o.Values && (o.EachColumn || o.KeyType == Int):
		return option.Invalidf("Values", "values are not read column by column, or as integer keys")
	case o.Values && len(o.Columns) > 1:
		return option.Invalidf("Columns", "the values are a single column")
	}
	if _, err := times.Zone(o.Tz); err != nil {
		return option.Invalidf("Tz", "%w", err)
	}
	_, err := parseConditions(o.Where)
	return err
}

// position returns the index of a field given by its number from 1, or −1.
func position(ref string) int {
	number, err := strconv.Atoi(ref)
	if err != nil || number < 1 {
		return -1
	}
	return number - 1
}
