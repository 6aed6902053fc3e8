package matrices_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/circa/circa/format/matrices"
)

func TestLIBSVMFromZeroAndFromOne(t *testing.T) {
	type options = matrices.Options
	const fromZero, fromOne = "1 0:5 1:1 2:9\n", "1 1:5 2:1 3:9\n"
	mixed := []string{"a.svm", fromOne, "b.svm", fromZero}
	savedFromZero, savedFromOne := matrices.Schema{Cols: 3, Names: []string{"0", "1", "2"}}, matrices.Schema{Cols: 3, Names: []string{"1", "2", "3"}}
	runCases(t, []readCase{
		{"mixed", options{}, mixed, `give Options{Renumber: "-1,0"} if so`},
		{"lowered", options{Renumber: []int{-1, 0}}, mixed, "[0 1 2] [[5 1 9] [5 1 9]]"},
		{"raised", options{Renumber: []int{0, 1}}, mixed, "[1 2 3] [[5 1 9] [5 1 9]]"},
		{"as they are", options{Renumber: []int{0}}, mixed, "[0 1 2 3] [[0 5 1 9] [5 1 9 0]]"},
		{"below 0", options{Renumber: []int{-1}}, mixed, "b.svm: has a feature 0"},
		{"too many steps", options{Renumber: []int{0, 0, 0}}, mixed, "one for each of the 2"},
		{"not LIBSVM", options{Renumber: []int{1}}, []string{"a.csv", "1,2\n"}, "does not apply"},
		{"a part with no feature 0", options{}, []string{"a.svm", "1 1:1 2:9\n", "b.svm", fromZero}, "[[0 1 9] [5 1 9]]"},
		{"such a part with a rare last feature", options{}, []string{"a.svm", "1 1:1 2:9 3:1\n", "b.svm", fromZero}, "[[0 1 9 1] [5 1 9 0]]"},
		{"from 1 with no last feature", options{}, []string{"a.svm", "1 0:5 1:9 2:1\n", "b.svm", "1 1:5 2:9\n"}, `Renumber: "0,-1"`},
		{"a model from 0", options{Match: savedFromZero}, []string{"a.svm", fromOne}, `count from 1, and those of the saved file from 0; give Options{Renumber: "-1"}`},
		{"a model from 1", options{Match: savedFromOne}, []string{"a.svm", fromZero}, `count from 0, and those of the saved file from 1; give Options{Renumber: "1"}`},
		{"raised for it", options{Match: savedFromOne, Renumber: []int{1}}, []string{"a.svm", fromZero}, "[1 2 3] [[5 1 9]]"},
		{"neither has a 0", options{Match: savedFromOne, Model: &matrices.Model{Fill: []float64{0.5, 1, 9}}}, []string{"a.svm", "1 1:1 2:9\n"}, `Renumber: "1"`},
		{"a model with no names", options{Match: matrices.Schema{Cols: 3}, Model: &matrices.Model{Fill: []float64{0.5, 1, 9}}}, []string{"a.svm", "1 1:1 2:9\n"}, `Renumber: "1"`},
		{"no means to go by", options{Match: savedFromOne}, []string{"a.svm", "1 1:1 2:9\n"}, "too little shows whether"},
		{"after another format", options{}, []string{"a.csv", "5,1,9\n", "b.svm", "1 1:1 2:9\n"}, "was taken to count from 0"},
		{"an unusual row", options{Match: savedFromOne, Model: &matrices.Model{Fill: []float64{0.1, 1, 0}}}, []string{"a.svm", "1 3:1\n"}, "[[0 0 1]]"},
	})
}

func binaryRow(token string, values ...float32) string {
	row, _ := binary.Append([]byte(token+" "), binary.LittleEndian, values)
	return string(row)
}

func TestBinaryWord2Vec(t *testing.T) {
	type options = matrices.Options
	// The first number's bytes are a line feed and spaces.
	the, of := binaryRow("the", 1.3563128e-19, 2), binaryRow("öf", -0.5, 4)
	const want = "[[1.3563127992606555e-19 2] [-0.5 4]] [[the] [öf]]"
	var long strings.Builder
	for i := range 20000 {
		long.WriteString(binaryRow(fmt.Sprint("w", i), float32(i)))
	}
	runCases(t, []readCase{
		{"as gensim writes it", options{}, []string{"a.bin", "2 2\n" + the + of}, want},
		{"as word2vec writes it", options{}, []string{"a.bin.gz", gzipped("2 2\n" + the + "\n" + of + "\n")}, want},
		{"several blocks", options{}, []string{"a", "20000 1\n" + long.String()}, "[w19998] [w19999]]"},
		{"cut short", options{}, []string{"a.bin", "2 2\n" + the + of[:6]}, "promises 2 rows, and there are 1"},
		{"too long", options{}, []string{"a.bin", "1 2\n" + the + of}, "has more than the 1 rows"},
	})
}

func TestLinesAboveAMatrix(t *testing.T) {
	type options = matrices.Options
	triples := options{Triples: []string{"1", "2", "3"}}
	const bag = "2  \n3  \n3  \n1 1 4\n1 3 1\n2 2 5\n"
	const boeing = "A TITLE    KEY\n   3   1   1   1   0\nRSA    2    2    2    0\n(16I5)   (16I5)   (5E16.8)\n    1    2    3\n"
	runCases(t, []readCase{
		{"a bag of words", triples, []string{"docword.txt", bag}, "[1 2 3] [[4 0 1] [0 5 0]] [[1] [2]]"},
		{"a bag with no triples", options{}, []string{"docword.txt", bag}, `give Options{Triples: "1,2,3"}`},
		{"no mean of triples", triples, []string{"a.txt", "1 1 4\n1 2 NaN\n"}, `; Options{Missing: "drop"} leaves such triples out`},
		{
			"a GEO series matrix", options{Transpose: true},
			[]string{"a.txt", "!Series_title\t\"T\"\n\n!Sample_title\t\"a\"\t\"b\"\n!series_matrix_table_begin\n\"ID_REF\"\t\"GSM1\"\t\"GSM2\"\n78\t1.5\t2\n79\t3\t4\n!series_matrix_table_end\n"},
			"[78 79] [[1.5 3] [2 4]] [[GSM1] [GSM2]]",
		},
		{"Harwell-Boeing", options{}, []string{"a.rsa", boeing}, "is Harwell-Boeing"},
		{"savetxt below remarks", options{}, []string{"a.txt", "# seed = 0\n# it Gata2 Gata1 Fog1 SCL\n0 0.5 1 2 3\n1 0.25 2 3 5\n"}, "[it Gata2 Gata1 Fog1 SCL] [[0 0.5 1 2 3]"},
		{"names or a remark", options{}, []string{"a.txt", "# seed = 0\n# wind rain snow\n1 2 3\n4 5 7\n"}, "if it names them, give Options{Header: HeaderPresent}"},
	})
}

func TestListsHaveDecimalPointsBetweenSemicolons(t *testing.T) {
	runCases(t, []readCase{
		{"no other number", matrices.Options{}, []string{"a.csv", "id;v\na;[1.304, 2.125]\nb;[3.125, 4.125]\n"}, "[[1.304 2.125] [3.125 4.125]]"},
		{"beside decimal commas", matrices.Options{Columns: []string{"x", "v"}}, []string{"a.csv", "x;v\n0,5;[1.304, 2]\n1,5;[3, 4]\n"}, "[[0.5 1.304 2] [1.5 3 4]]"},
	})
}
