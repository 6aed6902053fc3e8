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
)

// text is delimited text.
type text struct {
	src   *source.Source
	table *table.Table
	shape layout
	// unproven are the columns that were taken for text though they start with one word over and over, or empty.
	unproven []int
	// listed are the columns whose lists are spread, in the order of their new columns.
	listed []int
}

const seriesMark = "!Series_"

func openText(src *source.Source, format string, options Options) (decoder, error) {
	settings := options.Table
	if vectors, err := openWordVectors(src, format, settings); vectors != nil || err != nil {
		return vectors, err
	}
	if ratings, err := openDoubleColons(src, settings); ratings != nil || err != nil {
		return ratings, err
	}
	if err := skipWordCounts(src, options); err != nil {
		return nil, err
	}
	// A GEO series matrix describes its samples in lines that have the shape of rows.
	if settings.Comments == "" && string(src.Peek(len(seriesMark))) == seriesMark {
		settings.Comments = "!"
	}
	settings.Format = format
	settings.Wanted = slices.Concat(options.Columns, options.Drop, options.Keep)
	t, err := table.Open(src, settings)
	if err != nil {
		return nil, err
	}
	if len(t.Columns) == 0 {
		return nil, src.Errorf(0, "has no rows")
	}
	if len(t.Sample) == 1 && !t.HasHeader && !slices.ContainsFunc(t.Sample[0], table.LooksNumeric) {
		return nil, src.Errorf(0, "has one line of words, and no rows of numbers")
	}
	shape := layout{Schema: Schema{Cols: len(t.Columns)}, rows: -1}
	if t.HasHeader {
		shape.Names = t.Columns
	} else if settings.Header == table.HeaderAuto && len(t.Sample) > 0 && slices.Equal(t.Sample[0], options.Match.Names) {
		return nil, src.Errorf(0, "its first row could be numbers or the columns' names; give Options{Header: HeaderPresent} or Options{Header: HeaderAbsent}")
	}
	if !t.HasHeader && settings.Header == table.HeaderAuto && len(t.Columns) > 2 && len(t.Sample) > 1 && slices.Equal(t.Sample[0], table.NumberedColumns("", 0, len(t.Columns))) {
		t.Notices = append(t.Notices, src.Name+": the first row counts from 0 and was read as data; if it is the names that pandas gives, use Options{Header: HeaderPresent}")
	}
	if last := len(t.Preamble) - 1; !t.HasHeader && settings.Header == table.HeaderAuto && last >= 0 && len(t.Columns) > 1 && countWords(t.Preamble[last][1:]) == len(t.Columns) {
		t.Notices = append(t.Notices, src.Noticef("the comment above the rows has a word for each column; if it names them, give Options{Header: HeaderPresent}"))
	}
	var unproven []int
	for j, name := range t.Columns {
		constant := len(t.Sample) > 1 && !slices.ContainsFunc(t.Sample, func(row []string) bool { return row[j] != t.Sample[0][j] })
		// Such as a column for remarks. Whoever says what to do about missing values may mean this one.
		isBlank := constant && t.Sample[0][j] == "" && (options.Missing == MissingIsError || name == "")
		if shape.text = append(shape.text, isBlank || holdsText(t.Sample, j)); constant && shape.text[j] {
			unproven = append(unproven, j)
		}
		shape.fractions = append(shape.fractions, !shape.text[j] && slices.ContainsFunc(t.Sample, func(row []string) bool { return isFraction(row[j]) }))
		shape.padded = append(shape.padded, slices.ContainsFunc(t.Sample, func(row []string) bool { return isPadded(row[j]) }))
	}
	decoded := &text{src: src, table: t, shape: shape, unproven: unproven}
	decoded.findLists(options)
	return decoded, nil
}

func countWords(line string) int {
	return len(strings.FieldsFunc(line, func(r rune) bool { return isSeparator(r) || r == ',' || r == ';' }))
}

var bagOfWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((?:\d+[ \t\r]*\n){3})\d+[ \t]+\d+[ \t]+[\d.]+[ \t\r]*\n`)
})

// skipWordCounts passes over the numbers of documents, words and triples that a UCI bag of words starts with.
func skipWordCounts(src *source.Source, options Options) error {
	if err := src.AsText(); err != nil {
		return err
	}
	match := bagOfWords().FindSubmatch(src.Peek(headBytes))
	if match == nil {
		return nil
	} else if !options.listsCells {
		return src.Errorf(0, `is a UCI bag of words, which lists document, word and count; give Options{Triples: "1,2,3"}`)
	}
	src.Skip(len(match[1]))
	src.Lines.Add(source.Account{Total: 3, Header: 3})
	return nil
}

// isPadded is true of 00501, which may be a code, and of 045, which may be a bearing. Two digits are rather an hour or a month.
func isPadded(cell string) bool {
	return len(cell) > 2 && cell[0] == '0' && strings.Trim(cell, "0123456789") == ""
}

func isFraction(number string) bool {
	mark := strings.IndexAny(number, ".,")
	return mark >= 0 && strings.Trim(number[mark+1:], "0 ") != ""
}

// holdsText tells names from measurements. Numbers with a few stray words among them, or with one word
// many times over, are measurements, so that the words are reported and the column is not lost.
func holdsText(sample [][]string, j int) bool {
	numbers, words, first, varied := 0, 0, "", false
	for _, row := range sample {
		switch cell := row[j]; {
		case table.IsMissing(cell):
		case table.LooksNumeric(cell):
			numbers++
		case words == 0:
			words, first = 1, cell
		default:
			words, varied = words+1, varied || cell != first
		}
	}
	return words > numbers && (numbers == 0 || varied) && !sharesUnit(sample, j)
}

var quantity = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*[-+]?\d[\d.,]*[ \x{a0}]?([\pL°][\pL/²³]{0,7})\s*$`)
})

// sharesUnit reports whether a column's values are numbers with one unit, such as "5.1 cm".
func sharesUnit(sample [][]string, j int) bool {
	units, values := map[string]bool{}, map[string]bool{}
	for _, row := range sample {
		if match := quantity().FindStringSubmatch(row[j]); match != nil {
			units[match[1]], values[row[j]] = true, true
		} else if !table.IsMissing(row[j]) {
			return false
		}
	}
	return len(units) == 1 && len(values) > 1
}

// noteRowNumbers points out a column that only counts the rows, unless it was asked for.
func (t *text) noteRowNumbers(values []int, options Options) {
	const enough = 5
	sample := t.table.Sample
	if len(options.Columns) > 0 || options.Match.Cols > 0 || len(sample) < enough || len(values) == 0 || values[0] != 0 {
		return
	}
	start, _ := strconv.Atoi(sample[0][0])
	for i, row := range sample {
		if start > 1 || row[0] != strconv.Itoa(start+i) {
			return
		}
	}
	t.table.Notices = append(t.table.Notices, fmt.Sprintf(
		"%s: %s counts the rows, and was used as data; if it is a row number, give Options{Drop: \"1\"}", t.src.Name, t.shape.describe(0)))
}

func (t *text) layout() layout    { return t.shape }
func (t *text) notices() []string { return t.table.Notices }
