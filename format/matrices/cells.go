package matrices

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/circa/circa/format/mtx"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/escape"
)

// cellFiles are one sample from 10x Genomics' Cell Ranger: a Matrix Market file of features by cells, and a list of each.
// Version 2 calls the features genes. Version 3 adds their types, and compresses all three.
type cellFiles struct {
	name, matrix, features, barcodes string
	// oneOfSeveral adds the sample's name to each row, since samples share barcodes.
	oneOfSeveral bool
}

// geneExpression is the type of the features that are used by default. Antibody and guide counts are on other scales.
const geneExpression = "Gene Expression"

// cellFileName finds a file's role, and the sample's name around it, as in GEO's GSM123_liver_barcodes.tsv.gz.
var cellFileName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(.*)(matrix|barcodes|features|genes))?(.*)\.(mtx|tsv|txt)(?:\.(?:gz|zst|bz2))?$`)
})

// findSamples returns the samples among a folder's files, or none if it is not a 10x folder.
func findSamples(folder string, paths []string) ([]*cellFiles, error) {
	byFolder := map[string][]string{}
	for _, path := range paths {
		byFolder[filepath.Dir(path)] = append(byFolder[filepath.Dir(path)], path)
	}
	if own, err := samplesIn(byFolder[filepath.Clean(folder)]); len(own) > 0 || err != nil {
		return own, err
	}
	// Version 2 has a folder for each genome. Raw and filtered counts lie side by side too, and must not be stacked.
	var samples []*cellFiles
	var folders []string
	for _, below := range slices.Sorted(maps.Keys(byFolder)) {
		if found, err := samplesIn(byFolder[below]); err != nil {
			return nil, err
		} else if len(found) > 0 {
			samples, folders = found, append(folders, below)
		}
	}
	if len(folders) > 1 {
		return nil, &source.Error{Name: folder, Err: fmt.Errorf("holds several 10x folders; name those to read: %s", escape.List(folders, 10, escape.Quote))}
	}
	return samples, nil
}

// samplesIn matches the files of one folder by the names of their samples.
func samplesIn(paths []string) (samples []*cellFiles, err error) {
	matrices, features, barcodes := map[string]string{}, map[string]string{}, map[string]string{}
	for _, path := range paths {
		match := cellFileName().FindStringSubmatch(filepath.Base(path))
		if match == nil {
			continue
		}
		switch sample, role := strings.Trim(match[1]+match[3], "._- "), strings.ToLower(match[2]); {
		case strings.EqualFold(match[4], "mtx"):
			matrices[sample] = path
		case role == "barcodes":
			barcodes[sample] = path
		case role == "features", role == "genes" && features[sample] == "":
			features[sample] = path
		}
	}
	if len(features)+len(barcodes) == 0 {
		return nil, nil
	}
	// A list that is the only one of its kind is taken as shared, if sharing makes sense. Its length is checked later.
	only := func(lists map[string]string, shareable bool) string {
		if len(lists) != 1 || !shareable {
			return ""
		}
		return slices.Collect(maps.Values(lists))[0]
	}
	for _, name := range slices.Sorted(maps.Keys(matrices)) {
		s := &cellFiles{
			name: cmp.Or(name, filepath.Dir(matrices[name])), matrix: matrices[name],
			features: cmp.Or(features[name], only(features, true)), barcodes: cmp.Or(barcodes[name], only(barcodes, len(matrices) == 1)),
		}
		if s.features == "" {
			return nil, &source.Error{Name: s.matrix, Err: errors.New("has no features.tsv or genes.tsv beside it, with the same prefix")}
		} else if s.barcodes == "" {
			return nil, &source.Error{Name: s.matrix, Err: errors.New("has no barcodes.tsv beside it, with the same prefix")}
		}
		samples = append(samples, s)
	}
	return samples, nil
}

// open reads the sample, with cells as rows. src is its matrix.
func (f *cellFiles) open(ctx context.Context, src *source.Source, options Options) (decoder, error) {
	file, err := mtx.Read(src)
	if err != nil {
		return nil, err
	}
	features, err := readList(ctx, f.features, &src.Lines)
	if err != nil {
		return nil, err
	}
	barcodes, err := readList(ctx, f.barcodes, &src.Lines)
	if err != nil {
		return nil, err
	}
	// Some other pipelines write the same three files with cells as rows.
	if file.Rows == len(features) && file.Cols == len(barcodes) {
		file.Rows, file.Cols, file.Row, file.Col = file.Cols, file.Rows, file.Col, file.Row
	} else if file.Rows != len(barcodes) || file.Cols != len(features) {
		return nil, src.Errorf(0, "is %d × %d, but %s lists %d features and %s lists %d cells; each has one on a line, and no header",
			file.Rows, file.Cols, filepath.Base(f.features), len(features), filepath.Base(f.barcodes), len(barcodes))
	}
	values, reading, err := file.Assemble()
	if err != nil {
		return nil, src.Errorf(0, "%w", err)
	}
	l := &inMemory{src: src, values: values, reading: &reading, aliases: []alias{{"barcode", labelColumn(0), true}}}
	if f.oneOfSeveral {
		l.aliases = append(l.aliases, alias{"sample", labelColumn(1), true})
	}
	var labels keptBuilder
	for _, fields := range barcodes {
		if labels.add([]byte(fields[0]), table.CellType{}); f.oneOfSeveral {
			labels.add([]byte(f.name), table.CellType{})
		}
	}
	l.labels = labels.take(len(l.aliases))
	l.nameFeatures(features, len(options.Columns) == 0 && options.Match.Cols == 0)
	return l, nil
}

// nameFeatures takes the symbols, which follow the identifiers, and sets aside the features that are not genes.
func (l *inMemory) nameFeatures(features [][]string, mention bool) {
	others, counts := make([]bool, len(features)), map[string]int{}
	for j, fields := range features {
		l.saved = append(l.saved, cmp.Or(fields[min(1, len(fields)-1)], fields[0]))
		if len(fields) > 2 {
			kind := strings.Join(strings.Fields(fields[2]), " ")
			if others[j] = kind != "" && !strings.EqualFold(kind, geneExpression); !others[j] {
				kind = geneExpression
			}
			counts[kind]++
		}
	}
	if l.names = table.DistinctNames(l.saved); counts[geneExpression] == 0 || len(counts) == 1 {
		return
	}
	delete(counts, geneExpression)
	if l.aside = others; mention {
		kinds := escape.List(slices.Sorted(maps.Keys(counts)), 10, func(kind string) string { return fmt.Sprintf("%d of %s", counts[kind], escape.Quote(kind)) })
		l.notes = append(l.notes, l.src.Noticef("features left out as not gene expression: %s; Options.Columns takes any by name or range", kinds))
	}
}

// readList returns the fields of each line, and adds to the account of lines.
func readList(ctx context.Context, path string, lines *source.Account) (list [][]string, err error) {
	src, err := source.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	separator := "\t"
	err = src.EachChunk(func(rows *source.Rows) error {
		for line := range rows.All() {
			if rows.Skips(line, 0) {
				continue
			}
			// A list that a spreadsheet has saved again may have commas or semicolons.
			if at := bytes.IndexAny(line, ",;"); list == nil && at >= 0 && !bytes.Contains(line, []byte(separator)) {
				separator = string(line[at])
			}
			fields := strings.Split(string(line), separator)
			// R's write.table quotes every name.
			for j := range fields {
				fields[j] = strings.Trim(fields[j], `" `)
			}
			list = append(list, fields)
		}
		return nil
	})
	lines.Add(src.Lines)
	return list, errors.Join(err, src.Close())
}
