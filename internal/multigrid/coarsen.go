package multigrid

// weakest is how many times lighter than its ends' strongest edges an edge inside an aggregate may be.
// An aggregate that spanned a bottleneck would hide from the coarse level the very vector that it is for.
const weakest = 4

// network is a weighted graph in compressed rows. Each row has its lower-numbered neighbours first.
type network struct {
	start  []int
	col    []int32
	weight []float64
}

func (g network) size() int { return len(g.start) - 1 }

func (g network) row(u int) ([]int32, []float64) {
	lo, hi := g.start[u], g.start[u+1]
	return g.col[lo:hi], g.weight[lo:hi]
}

// coarsen merges vertices in two rounds of pairing, into aggregates of about four.
func coarsen(g network) (coarse network, parent []int32) {
	strength := make([]float64, g.size())
	for u := range strength {
		_, weights := g.row(u)
		for _, w := range weights {
			if w > strength[u] {
				strength[u] = w
			}
		}
	}
	parent, pairs := pairUp(g, strength)
	middle := contract(g, parent, pairs)
	grandparent, count := pairUp(middle, sumBy(parent, pairs, strength))
	for u, pair := range parent {
		parent[u] = grandparent[pair]
	}
	return contract(middle, grandparent, count), parent
}

// pairUp gives each vertex the free neighbour to which it is most tightly bound. One that has none
// joins the pair of its heaviest edge, so that the leaves of a hub do not stall the coarsening.
func pairUp(g network, strength []float64) (parent []int32, count int) {
	parent = make([]int32, g.size())
	for u := range parent {
		parent[u] = -1
	}
	for u := range parent {
		if parent[u] >= 0 {
			continue
		}
		partner, bond := int32(-1), 1.0/weakest
		host, heaviest := int32(-1), strength[u]/weakest
		neighbors, weights := g.row(u)
		for i, v := range neighbors {
			if w := weights[i]; parent[v] >= 0 {
				if w > heaviest {
					host, heaviest = v, w
				}
			} else if b := w/strength[u] + w/strength[v]; b > bond {
				partner, bond = v, b
			}
		}
		if partner < 0 && host >= 0 {
			parent[u] = parent[host]
			continue
		}
		parent[u] = int32(count)
		if partner >= 0 {
			parent[partner] = int32(count)
		}
		count++
	}
	return parent, count
}

func sumBy(parent []int32, count int, values []float64) []float64 {
	sums := make([]float64, count)
	for u, p := range parent {
		sums[p] += values[u]
	}
	return sums
}

// members lists the vertices of aggregate a in order[first[a]:first[a+1]].
func members(parent []int32, count int) (first, order []int32) {
	first, order = make([]int32, count+2), make([]int32, len(parent))
	for _, p := range parent {
		first[p+2]++
	}
	for a := range count {
		first[a+2] += first[a+1]
	}
	for u, p := range parent {
		order[first[p+1]] = int32(u)
		first[p+1]++
	}
	return first[:count+1], order
}

// contract returns the graph of the aggregates, in which parallel edges add up.
func contract(g network, parent []int32, count int) network {
	first, order := members(parent, count)
	// Each aggregate is connected, which takes that many edges out.
	most := len(g.col) - 2*(len(parent)-count)
	start, col, weight := make([]int, count+1), make([]int32, most), make([]float64, most)
	// after[b] is one past where b was last written.
	after, end := make([]int, count), 0
	for a := range int32(count) {
		begin := end
		for _, u := range order[first[a]:first[a+1]] {
			neighbors, weights := g.row(int(u))
			for i, v := range neighbors {
				switch b := parent[v]; {
				case b == a:
				case after[b] > begin:
					weight[after[b]-1] += weights[i]
				default:
					col[end], weight[end] = b, weights[i]
					end++
					after[b] = end
				}
			}
		}
		lowerFirst(a, col[begin:end], weight[begin:end])
		start[a+1] = end
	}
	return network{start, col[:end], weight[:end]}
}

func lowerFirst(u int32, neighbors []int32, weights []float64) {
	lower := 0
	for i, v := range neighbors {
		if v < u {
			neighbors[i], neighbors[lower] = neighbors[lower], v
			weights[i], weights[lower] = weights[lower], weights[i]
			lower++
		}
	}
}
