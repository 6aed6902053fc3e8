package matrices_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/circa/circa/format/matrices"
)

func TestFolders(t *testing.T) {
	const (
		counts   = coordinates + "3 2 3\n1 1 1\n2 2 2\n3 2 9\n"
		genes    = "E1\tA\nE2\tA\nE3\tCD3\n"
		features = "E1\tA\tGene Expression\nE2\tBID\tGene Expression\nE3\tCD3\tAntibody Capture\n"
		barcodes = "AC-1\nGT-1\n"
	)
	sample := func(prefix, name, list string) []string {
		return []string{prefix + "matrix.mtx", counts, prefix + name, list, prefix + "barcodes.tsv", barcodes}
	}
	version3, none := sample("", "features.tsv", features), matrices.Options{}
	parts := []string{"_SUCCESS", "", "k=x/part-0.csv", "id,v\na,1\n", "k=y/part-0.csv", "id,v\nb,2\n"}
	for _, c := range []readCase{
		{"version 2, below its genome", none, sample("hg19/", "genes.tsv", genes), "[A A_2 CD3] [[1 0 0] [0 2 9]] [[AC-1] [GT-1]]"},
		{"version 3, beside other files", none, append(version3, "scores.csv", "x\n1\n"), "[A BID] [[1 0] [0 2]] [[AC-1] [GT-1]]"},
		{"other features are named", none, version3, `not gene expression: 1 of "Antibody Capture"`},
		{"they are no part of a total", matrices.Options{Normalize: matrices.NormalizeTotal}, version3, "[[10000 0] [0 10000]]"},
		{"they can be picked or kept", matrices.Options{Columns: []string{"CD3"}, Keep: []string{"A"}}, version3, "[CD3] [[0] [9]] [[AC-1 1] [GT-1 0]]"},
		{"genes as rows", matrices.Options{Transpose: true}, version3, "[AC-1 GT-1] [[1 0] [0 2]] [[A] [BID]]"},
		{
			"GEO's samples, with one list of genes", none,
			append(sample("GSM1_a_", "genes.tsv", genes), "GSM2.matrix.mtx", counts, "GSM2.barcodes.tsv", "T\nU\n"),
			"[[AC-1 GSM1_a] [GT-1 GSM1_a] [T GSM2] [U GSM2]]",
		},
		{"raw beside filtered", none, slices.Concat(sample("raw/", "genes.tsv", genes), sample("filtered/", "genes.tsv", genes)), "holds several 10x folders"},
		{"a list saved by a spreadsheet", none, sample("", "features.tsv", "E1;A;gene expression\nE2;BID;Gene Expression\nE3;CD3;Custom\n"), "[A BID] [[1 0] [0 2]]"},
		{"no barcodes", none, version3[:4], "has no barcodes.tsv"},
		{"lists that do not fit", none, sample("", "genes.tsv", genes+"E4\tD\n"), "is 3 × 2, but genes.tsv lists 4 features"},
		{"parts, with a column in their paths", matrices.Options{Keep: []string{"k", "id"}}, parts, "[v] [[1] [2]] [[x a] [y b]]"},
		{"parts are transposed as one", matrices.Options{Transpose: true}, parts, "[a b] [[1 2]] [[v]]"},
		{"triples with a name in the path", matrices.Options{Triples: []string{"k", "id", "v"}}, parts, "[a b] [[1 0] [0 2]] [[x] [y]]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for file := range slices.Chunk(c.files, 2) {
				if err := errors.Join(os.MkdirAll(filepath.Dir(file[0]), 0o700), os.WriteFile(file[0], []byte(file[1]), 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			if got := summary(t, c.options, []string{"./"}); !strings.Contains(got, c.want) {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
