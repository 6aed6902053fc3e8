package kernel

import (
	"slices"
	"sync"

	"github.com/circa/circa/internal/hugepage"
	"github.com/circa/circa/internal/parallel"
)

// XᵀX for a wide X. Both factors are the same rows, so those are converted and packed once, into panels that all
// threads share. The strips of Xᵀ are then read from those panels too. The sums have the order that block gives them.

const (
	// sharedBytes of panels are packed at a time, while as many are used. They should stay in the last-level cache until then.
	sharedBytes = 2 << 20
	// A task packs packTaskRows whole rows, packedTogether at a time: few enough for the processor to prefetch each.
	packTaskRows, packedTogether = 64, 16
	// addTaskRows of a triangle repay handing them to a thread.
	addTaskRows = 64
)

var sharedPanels = sync.Pool{New: func() any { return new([]float64) }}

// Gram sets the upper triangle of c to XᵀX, and sums to the sum of the rows of X. It leaves garbage in the rest of c.
// Unless total is empty, that triangle is also added to it, while it is still in the cache.
func Gram[T, S Float](x Operand[S], c, total Matrix[T], sums []T) {
	p, row := product[T, S, S]{alpha: 1, a: x.T(), b: x, upper: true}, Matrix[T]{1, len(sums), len(sums), sums}
	if p.sharesPanels() && x.Rows > 0 {
		p.sums, p.total = row, total
		p.into(0, c, parallel.Workers())
		return
	}
	Gemm(1, Operand[T]{Matrix: Matrix[T]{1, x.Rows, x.Rows, slices.Repeat([]T{1}, x.Rows)}}, x, 0, row)
	p.into(0, c, parallel.Workers())
	AddUpper(total, c)
}

// AddUpper adds the upper triangle of c to that of total, unless total is empty.
func AddUpper[T Float](total, c Matrix[T]) {
	parallel.Ranges(total.Rows, addTaskRows, func(lo, hi int) { total.addUpper(c, span{lo, hi}, span{0, c.Cols}) })
}

// addUpper adds some rows and columns of other, from the diagonal on, unless m is empty.
func (m Matrix[T]) addUpper(other Matrix[T], rows, cols span) {
	for i := rows.lo; i < min(rows.hi, cols.hi) && !m.empty(); i++ {
		left := max(i, cols.lo)
		Axpy(1, other.row(i)[left:cols.hi], m.row(i)[left:cols.hi])
	}
}

// sharesPanels reports whether the product is such a one, and wide enough that block would pack each row several times.
func (p product[T, A, B]) sharesPanels() bool {
	k, n := p.b.Dims()
	return p.upper && p.a.Trans && n > blockWidth[T]() && layersOf(n, k, n) == 1
}

// gram computes the blocks of the upper triangle that tile lists.
func (p product[T, A, B]) gram(beta T, c Matrix[T], threads, tiles int, tile func(int) (rows, cols span)) {
	k, n := p.b.Dims()
	depth, width := evenLength(k, parallel.Pieces(k, blockDepth), 1), roundUp(n, panelWidth[T]())
	slabs, slabCells := parallel.Pieces(k, depth), depth*width
	together := evenLength(slabs, parallel.Pieces(slabs*slabCells*sizeOf[T](), sharedBytes), 1)

	space := sharedPanels.Get().(*[]float64)
	defer sharedPanels.Put(space)
	if need := min(2*together, slabs) * slabCells * sizeOf[T]() / 8; len(*space) < need {
		*space = hugepage.Make[float64](need)
	}
	panelsOf := func(slab int) []T { return recast[T](*space)[slab%(2*together)*slabCells:] }
	multiply := func(group span, task int) {
		rows, cols := tile(task)
		for slab := group.lo; slab < group.hi; slab++ {
			packed, steps, factor := panelsOf(slab), piece(slab, depth, k).len(), T(1)
			if slab == 0 {
				factor = beta
			}
			if gramTile(p.alpha, packed, steps, factor, c, rows, cols); rows.lo == 0 && !p.sums.empty() {
				ones := strips[T]{data: []T{1}, next: hint{address: addressOf(packed)}}
				chosenFor[T]().multiplyStrips(1, ones, packed[cols.lo*steps:], steps, factor, p.sums.view(0, cols.lo, 1, cols.len()))
			}
		}
		if group.hi == slabs {
			p.total.addUpper(c, rows, cols)
		}
	}
	// Each round multiplies one group of slabs and then packs the next, whose small tasks keep the threads even.
	bands, ready := parallel.Pieces(depth, packTaskRows), span{}
	for ready.lo < slabs {
		next, products := span{ready.hi, min(ready.hi+together, slabs)}, min(ready.len(), 1)*tiles
		run(products+next.len()*bands, threads, func(task int) {
			if task < products {
				multiply(ready, task)
				return
			}
			slab, band := next.lo+(task-products)/bands, (task-products)%bands
			rows := piece(slab, depth, k)
			packRows(panelsOf(slab), &p.b, rows, piece(band, packTaskRows, rows.len()))
		})
		ready = next
	}
}

// packRows packs some rows of a slab of x, counted from its top, into the slab's panels.
func packRows[T, S Float](panels []T, x *Operand[S], slab, rows span) {
	width := panelWidth[T]()
	for top := rows.lo; top < rows.hi; top += packedTogether {
		for left := 0; left < x.Cols; left += blockWidth[T]() {
			source, shift := x.part(span{slab.lo + top, slab.lo + min(top+packedTogether, rows.hi)}, span{left, min(left+blockWidth[T](), x.Cols)})
			chosenMixed[T, S]().pack(panels[left*slab.len()+top*width:], width, width*slab.len(), source, shift)
		}
	}
}

// gramTile sets some rows and columns of c, from the diagonal on, to beta·c plus alpha times the product of the panels with themselves.
func gramTile[T Float](alpha T, panels []T, depth int, beta T, c Matrix[T], rows, cols span) {
	width, bottom := panelWidth[T](), min(rows.hi, cols.hi)
	for top := rows.lo; top < bottom; top += stripRows {
		panel, within := top&^(width-1), top&(width-1)
		a := strips[T]{data: panels[panel*depth+within:], row: 1, step: width, split: width - within, jump: width * (depth - 1)}
		// The panel that the next strip ends in.
		a.next = hint{addressOf(panels) + uintptr((top+2*stripRows-1)/width*depth*panelBytes), 0, panelBytes, 1}
		left := max(panel, cols.lo)
		chosenFor[T]().multiplyStrips(alpha, a, panels[left*depth:], depth, beta, c.view(top, left, min(stripRows, bottom-top), cols.hi-left))
	}
}
