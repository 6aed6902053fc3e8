package kernel

// Dot returns the inner product of x and y[:len(x)], summed in their own precision.
func Dot[T Float](x, y []T) T { return chosenFor[T]().dot(x, y[:len(x)]) }

// Axpy adds alpha·x to y[:len(x)].
func Axpy[T Float](alpha T, x, y []T) { chosenFor[T]().axpy(alpha, x, y[:len(x)]) }

// Scale multiplies x by alpha.
func Scale[T Float](alpha T, x []T) { chosenFor[T]().scale(alpha, x) }

// ReflectSide is the number of rows that Reflect takes: as many as a cache line has cells.
const ReflectSide = 8

// reflectedRows of them are worked on together, so that each element of the vectors is loaded once for all.
const reflectedRows = 4

// Reflect is one strip's share in a step of tridiagonalisation, done in one pass. The strip is ReflectSide rows of a symmetric
// matrix A, from their whole block on the diagonal to the right edge, which is a multiple of ReflectSide away. The vectors
// start at the strip's first column. Reflect subtracts vwᵀ + wvᵀ from the strip, and then adds to product what the strip
// and its mirror image contribute to A·u.
func Reflect(strip Matrix[float64], v, w, u, product []float64) {
	n := strip.Cols
	mustFit(strip.Rows, n%ReflectSide, 0, n, ReflectSide, n)
	for own := 0; own < ReflectSide; own += reflectedRows {
		chosen.reflectRows(strip.view(own, 0, reflectedRows, n), own, v[:n], w[:n], u[:n], product[:n])
	}
}

// RotateWidth is the length of the rows that Rotate works on.
const RotateWidth = 16

// Turn is a plane rotation: it takes (x, y) to (Cos·x + Sin·y, Cos·y − Sin·x).
type Turn struct{ Cos, Sin float64 }

// Rotate applies turns[i] to rows i and i + 1, for each i in ascending order.
func Rotate(rows [][RotateWidth]float64, turns []Turn) {
	if len(turns) > 0 {
		chosen.rotate(rows[:len(turns)+1], turns)
	}
}

func dotGo[T Float](x, y []T) T {
	var s0, s1, s2, s3 T
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		s0, s1, s2, s3 = s0+x[0]*y[0], s1+x[1]*y[1], s2+x[2]*y[2], s3+x[3]*y[3]
	}
	for i, v := range x {
		s0 += v * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

func axpyGo[T Float](alpha T, x, y []T) {
	y = y[:len(x)]
	for i, v := range x {
		y[i] += alpha * v
	}
}

func scaleGo[T Float](alpha T, x []T) {
	for i := range x {
		x[i] *= alpha
	}
}

// reflectRowsGo is Reflect for the rows from own on.
func reflectRowsGo(rows Matrix[float64], own int, v, w, u, product []float64) {
	for i := range rows.Rows {
		row, byV, byW, byRow := rows.row(i), w[own+i], v[own+i], u[own+i]
		for j, x := range row {
			x = x - byV*v[j] - byW*w[j]
			row[j] = x
			product[j] += byRow * x
		}
		product[own+i] += dotGo(row[ReflectSide:], u[ReflectSide:])
	}
}

func rotateGo(rows [][RotateWidth]float64, turns []Turn) {
	for i, t := range turns {
		x, y := &rows[i], &rows[i+1]
		for j := range RotateWidth {
			x[j], y[j] = t.Cos*x[j]+t.Sin*y[j], t.Cos*y[j]-t.Sin*x[j]
		}
	}
}
