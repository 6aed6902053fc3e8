package graphs

import (
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/circa/circa/internal/parallel"
)

// numberVertices replaces the codes in the columns by vertices 0, 1, …, and returns the code of each.
// Numbers come first and ascend, which keeps a mesh's neighbours close in memory. Texts follow in
// the order that they first appeared.
func numberVertices(texts int, columns ...[]int32) (codes []int32) {
	largest, ends, textVertex := int32(-1), 0, make([]int32, texts)
	for _, column := range columns {
		ends += len(column)
		for _, code := range column {
			largest = max(largest, code)
			if code < 0 {
				textVertex[^code] = 1
			}
		}
	}
	var ranks ranking
	if int(largest)/64 <= ends {
		codes = ranks.fillDense(largest, columns)
	} else {
		codes = ranks.fillSparse(columns)
	}
	for i, used := range textVertex {
		if used == 1 {
			textVertex[i], codes = int32(len(codes)), append(codes, ^int32(i))
		}
	}
	if texts == 0 && int(largest) == len(codes)-1 {
		return codes
	}
	for _, column := range columns {
		parallel.Ranges(len(column), 1<<16, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				if code := column[i]; code < 0 {
					column[i] = textVertex[^code]
				} else {
					column[i] = ranks.of(code)
				}
			}
		})
	}
	return codes
}

// ranking gives each number its place among those in use: from a bitmap, or from a map if they are far apart.
type ranking struct {
	used   []uint64
	before []int32
	sparse map[int32]int32
}

func (r *ranking) of(number int32) int32 {
	if r.sparse != nil {
		return r.sparse[number]
	}
	return r.before[number>>6] + int32(bits.OnesCount64(r.used[number>>6]&(1<<(number&63)-1)))
}

func (r *ranking) fillDense(largest int32, columns [][]int32) (numbers []int32) {
	r.used, r.before = make([]uint64, largest/64+1), make([]int32, largest/64+1)
	for _, column := range columns {
		for _, code := range column {
			if code >= 0 {
				r.used[code>>6] |= 1 << (code & 63)
			}
		}
	}
	count := 0
	for i, word := range r.used {
		r.before[i], count = int32(count), count+bits.OnesCount64(word)
	}
	numbers = make([]int32, 0, count)
	for i, word := range r.used {
		for ; word != 0; word &= word - 1 {
			numbers = append(numbers, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	return numbers
}

func (r *ranking) fillSparse(columns [][]int32) (numbers []int32) {
	r.sparse = map[int32]int32{}
	for _, column := range columns {
		for _, code := range column {
			if code >= 0 {
				r.sparse[code] = 0
			}
		}
	}
	numbers = slices.Sorted(maps.Keys(r.sparse))
	for rank, number := range numbers {
		r.sparse[number] = int32(rank)
	}
	return numbers
}

// wholeNumber returns the code of a name such as "7.0" or "7E+00", which is how pandas, NumPy
// and spreadsheets write 7 in a column of floats.
func wholeNumber(name string) (code int32, ok bool) {
	value, err := strconv.ParseFloat(name, 64)
	if err != nil || !strings.ContainsAny(name[min(1, len(name)):], ".+") {
		return 0, false
	}
	return numberCode(strconv.FormatFloat(value, 'f', -1, 64))
}

// unifyNumbers makes "7.0" the same vertex as "7", if every text is such a number and other names are
// plain ones. It reports whether it did.
func unifyNumbers(texts []string, columns ...[]int32) bool {
	numbers := make([]int32, 0, len(texts))
	for _, text := range texts {
		code, ok := wholeNumber(text)
		if !ok {
			return false
		}
		numbers = append(numbers, code)
	}
	hasNumber := func(column []int32) bool {
		return slices.ContainsFunc(column, func(code int32) bool { return code >= 0 })
	}
	if len(texts) == 0 || !slices.ContainsFunc(columns, hasNumber) {
		return false
	}
	for _, column := range columns {
		for i, code := range column {
			if code < 0 {
				column[i] = numbers[^code]
			}
		}
	}
	return true
}
