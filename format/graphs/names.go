package graphs

import (
	"slices"
	"strconv"
)

// Side tells apart the two kinds of vertex in a bipartite graph.
type Side string

// Left vertices are an edge list's sources or a matrix's rows. Only a bipartite graph has Right ones.
const (
	Left  Side = "left"
	Right Side = "right"
)

// Names holds what a file calls each vertex.
type Names struct {
	// A code is a whole number that is its own name, or ^i for texts[i].
	codes []int32
	texts []string
	// The last right vertices are those of the right side.
	right int
}

// Numbered names n vertices by whole numbers, which must differ and lie between 0 and 2³¹ − 1.
func Numbered(n int, number func(v int) int) Names {
	codes := make([]int32, n)
	for v := range codes {
		codes[v] = int32(number(v))
	}
	return Names{codes: codes}
}

func numberedFrom(n, first int) Names { return Numbered(n, func(v int) int { return first + v }) }

// Len returns the number of vertices.
func (n Names) Len() int { return len(n.codes) }

// Name returns the name of vertex v.
func (n Names) Name(v int) string {
	if code := n.codes[v]; code < 0 {
		return n.texts[^code]
	}
	return strconv.Itoa(int(n.codes[v]))
}

// Bipartite reports whether a name needs its side to identify a vertex.
func (n Names) Bipartite() bool { return n.right > 0 }

// Side returns the side of vertex v.
func (n Names) Side(v int) Side {
	if v < len(n.codes)-n.right {
		return Left
	}
	return Right
}

// pick returns the names of some vertices, which ascend.
func (n Names) pick(vertices []int32) Names {
	picked := Names{codes: make([]int32, len(vertices)), texts: n.texts}
	for i, v := range vertices {
		picked.codes[i] = n.codes[v]
		if n.Side(int(v)) == Right {
			picked.right++
		}
	}
	return picked
}

// twoSided returns the names of a bipartite graph from the codes of its sides.
func twoSided(left, right []int32, texts []string) Names {
	return Names{codes: slices.Concat(left, right), texts: texts, right: len(right)}
}

// maxCodeDigits keeps a code within an int32.
const maxCodeDigits = 9

// numberCode returns the number that name spells in its one shortest way. "007" is text.
func numberCode[S string | []byte](name S) (code int32, ok bool) {
	if len(name) == 0 || len(name) > maxCodeDigits || (name[0] == '0' && len(name) > 1) {
		return 0, false
	}
	for i := range len(name) {
		digit := name[i] - '0'
		if digit > 9 {
			return 0, false
		}
		code = 10*code + int32(digit)
	}
	return code, true
}

// dictionary gives each name its code.
type dictionary struct {
	codes map[string]int32
	texts []string
}

func (d *dictionary) code(name []byte) int32 {
	if code, ok := numberCode(name); ok {
		return code
	}
	code, ok := d.codes[string(name)]
	if !ok {
		if d.codes == nil {
			d.codes = map[string]int32{}
		}
		code, d.texts = ^int32(len(d.texts)), append(d.texts, string(name))
		d.codes[d.texts[^code]] = code
	}
	return code
}

// finder looks vertices up by name.
type finder struct {
	texts    map[string]int32
	vertices map[Side]map[int32]int32
	// verbatim is set for a format that never guards a name against spreadsheets.
	verbatim bool
}

func (n Names) finder() finder {
	f := finder{
		texts:    make(map[string]int32, len(n.texts)),
		vertices: map[Side]map[int32]int32{Left: make(map[int32]int32, n.Len()-n.right), Right: make(map[int32]int32, n.right)},
	}
	for i, text := range n.texts {
		f.texts[text] = ^int32(i)
	}
	for v, code := range n.codes {
		f.vertices[n.Side(v)][code] = int32(v)
	}
	return f
}

func (f finder) find(name string, side Side) (v int32, ok bool) {
	code, ok := numberCode(name)
	if !ok {
		if code, ok = f.texts[name]; !ok {
			return 0, false
		}
	}
	v, ok = f.vertices[side][code]
	return v, ok
}
