package stream

// Millions of groups are sorted by words of 64 bits: first any ranks, then their names, 7 bytes at
// a time. A radix sort orders each word, and the next word is looked at only among equals.

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/circa/circa/internal/hugepage"
	"github.com/circa/circa/internal/parallel"
)

// sortedOrder returns 0 to n − 1 in ascending order of each rank in turn, and then of the names, which must differ.
func sortedOrder(n int, ranks []rank, name func(uint32) []byte) []uint32 {
	items := hugepage.Make[sortItem](n)
	parallel.Ranges(n, sortedPerTask, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			items[i].index = uint32(i)
		}
	})
	sorter{ranks, name}.sort(items, hugepage.Make[sortItem](n), 0)
	order := make([]uint32, n)
	parallel.Ranges(n, sortedPerTask, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			order[i] = items[i].index
		}
	})
	return order
}

// rank gives each item a word to be sorted by.
type rank func(item uint32) uint64

// sortItem has its word in bytes, so that it takes 12 and not 16.
type sortItem struct {
	bytes [8]byte
	index uint32
}

func (i *sortItem) word() uint64 { return le.Uint64(i.bytes[:]) }

type sorter struct {
	ranks []rank
	name  func(uint32) []byte
}

// word returns an item's word at a depth. One of a name ends in the number of its bytes, so that a
// name comes before those that it starts.
func (s sorter) word(index uint32, depth int) uint64 {
	if depth < len(s.ranks) {
		return s.ranks[depth](index)
	}
	const step = 7
	var word [step + 1]byte
	name := s.name(index)
	word[step] = byte(copy(word[:step], name[min(step*(depth-len(s.ranks)), len(name)):]))
	return binary.BigEndian.Uint64(word[:])
}

// sort orders items that agree in all words before the depth.
func (s sorter) sort(items, spare []sortItem, depth int) {
	if len(items) < 2 {
		return
	}
	var varying uint64
	for ; varying == 0; depth++ {
		varying = s.load(items, depth)
	}
	if len(items) < radixFrom {
		slices.SortFunc(items, func(a, b sortItem) int { return cmp.Compare(a.word(), b.word()) })
	} else {
		radixSort(items, spare, varying)
	}
	var ties [][2]int
	for start, end := 0, 0; start < len(items); start = end {
		for end < len(items) && items[end].bytes == items[start].bytes {
			end++
		}
		if end-start >= sortedPerTask {
			ties = append(ties, [2]int{start, end})
		} else {
			s.sort(items[start:end], spare[start:end], depth)
		}
	}
	parallel.For(len(ties), func(i int) { s.sort(items[ties[i][0]:ties[i][1]], spare[ties[i][0]:ties[i][1]], depth) })
}

// load sets the items' words, and returns the bits in which they differ.
func (s sorter) load(items []sortItem, depth int) (varying uint64) {
	first := s.word(items[0].index, depth)
	parts := make([]uint64, parallel.Pieces(len(items), sortedPerTask))
	parallel.Ranges(len(items), sortedPerTask, func(lo, hi int) {
		var differing uint64
		for i := lo; i < hi; i++ {
			word := s.word(items[i].index, depth)
			le.PutUint64(items[i].bytes[:], word)
			differing |= word ^ first
		}
		parts[lo/sortedPerTask] = differing
	})
	for _, part := range parts {
		varying |= part
	}
	return varying
}

// radixSort makes a pass for each byte that varies, from the least. Each task counts and moves its own items.
func radixSort(items, spare []sortItem, varying uint64) {
	from, to := items, spare
	next := make([][256]uint32, parallel.Pieces(len(items), sortedPerTask))
	for place := range 8 {
		if uint8(varying>>(8*place)) == 0 {
			continue
		}
		clear(next)
		parallel.Ranges(len(items), sortedPerTask, func(lo, hi int) {
			counts := &next[lo/sortedPerTask]
			for i := lo; i < hi; i++ {
				counts[from[i].bytes[place]]++
			}
		})
		sum := uint32(0)
		for digit := range 256 {
			for task := range next {
				next[task][digit], sum = sum, sum+next[task][digit]
			}
		}
		parallel.Ranges(len(items), sortedPerTask, func(lo, hi int) {
			places := &next[lo/sortedPerTask]
			for i := lo; i < hi; i++ {
				digit := from[i].bytes[place]
				to[places[digit]] = from[i]
				places[digit]++
			}
		})
		from, to = to, from
	}
	if &from[0] != &items[0] {
		parallel.Ranges(len(items), sortedPerTask, func(lo, hi int) { copy(items[lo:hi], from[lo:hi]) })
	}
}

// permute moves list[order[i]] to list[i], with no second list. It spoils the order.
//
// Each cycle of the permutation is a chain of moves. Copies of evenly spaced elements cut the long
// chains into pieces. A task follows many pieces a step at a time, so that their cache misses overlap.
func permute[T any](list []T, order []uint32) {
	cuts := make([]T, parallel.Pieces(len(list), movesPerCut))
	for i := range cuts {
		cuts[i] = list[i*movesPerCut]
	}
	parallel.Ranges(len(cuts), cutsPerTask, func(lo, hi int) {
		var places, sources []uint32
		for i := lo; i < hi; i++ {
			places = append(places, uint32(i*movesPerCut))
		}
		for len(places) > 0 {
			sources = gather(sources, order, places)
			going := 0
			for i, from := range sources {
				at := places[i]
				if order[at] = at; from%movesPerCut == 0 {
					list[at] = cuts[from/movesPerCut]
				} else {
					list[at], places[going] = list[from], from
					going++
				}
			}
			places = places[:going]
		}
	})
	// The cycles that are left had no cut.
	for start := range uint32(len(list)) {
		if order[start] == start {
			continue
		}
		first, at := list[start], start
		for from := order[at]; from != start; from = order[at] {
			list[at], order[at], at = list[from], at, from
		}
		list[at], order[at] = first, at
	}
}
