package similarity

import (
	"cmp"
	"context"
	"math"
	"slices"
)

const (
	// exactWork is the number of multiplications, a second or two's worth, that an exact search may take.
	exactWork = 1e11
	// pairOverhead is the cost of looking at one bound, in multiplications.
	pairOverhead = 32
	// mostCells is how many cells an approximate search may visit for the mean query.
	mostCells = 32
	// wantedRecall is the share of true neighbours at which an approximate search stops.
	wantedRecall = 0.98
	// pilotQueries are answered exactly, to set the depth of the search and then to measure it.
	pilotQueries = 192
)

func (c *cells[T]) search(ctx context.Context, r request) (result, error) {
	affordable := exactWork / float64(len(r.queries)) / float64(c.points.Cols+pairOverhead)
	if c.exact || affordable >= float64(c.points.Rows) {
		return c.searchWithin(ctx, r, 1)
	}
	return c.searchAbout(ctx, r, affordable)
}

// searchAbout is exact if the mean query then meets no more than affordable points.
func (c *cells[T]) searchAbout(ctx context.Context, r request, affordable float64) (result, error) {
	turns, pilot := sample(len(r.queries), pilotQueries, c.seed, "pilot queries"), request{k: r.k, group: r.group}
	for _, turn := range turns {
		pilot.queries = append(pilot.queries, r.queries[turn])
	}
	truth, err := c.searchWithin(ctx, pilot, 1)
	if err != nil {
		return result{}, err
	}
	depth := chooseDepth(c.visits(pilot, truth), affordable, mostCells*math.Sqrt(float64(c.points.Rows)))
	found, err := c.searchWithin(ctx, r, depth)
	if err != nil || depth == 1 {
		return found, err
	}
	hits := 0
	for i, turn := range turns {
		for _, neighbor := range found.list(int(turn)) {
			if neighbor.square() <= truth.list(i).reach() {
				hits++
			}
		}
	}
	found.approximate, found.recall = true, float64(hits)/float64(len(truth.lists))
	return found, nil
}

// visit is what a search gains and spends on one cell for one pilot query, once it is that deep.
type visit struct {
	depth float64
	// recall is a share of all the pilot's true neighbours, and points adds to those that the mean query meets.
	recall, points float64
}

// visits returns those of an exact search, from the shallowest.
func (c *cells[T]) visits(pilot request, truth result) (visits []visit) {
	b := c.newBatch(newScreen[T](), pilot, upTo(len(pilot.queries)))
	recall := make([]float64, len(c.members))
	for i, query := range pilot.queries {
		clear(recall)
		for _, neighbor := range truth.list(i) {
			if neighbor != nobody {
				recall[c.home[neighbor.point()].point()] += 1 / float64(len(truth.lists))
			}
		}
		for cell, members := range c.members {
			if depth := c.wall(query, cell, b.toCenters.At(i, cell)) / math.Sqrt(truth.list(i).reach()); depth < 1 {
				visits = append(visits, visit{depth, recall[cell], float64(len(members)) / float64(len(pilot.queries))})
			}
		}
	}
	slices.SortStableFunc(visits, func(a, b visit) int { return cmp.Compare(a.depth, b.depth) })
	return visits
}

// chooseDepth returns 1 if that is affordable. Otherwise it goes as deep as wantedRecall needs and most allows.
func chooseDepth(visits []visit, affordable, most float64) float64 {
	const shallowest = 1e-6
	var recall, points float64
	depth := shallowest
	for _, v := range visits {
		if points += v.points; recall < wantedRecall && points <= max(affordable, most) {
			depth, recall = max(v.depth, shallowest), recall+v.recall
		}
	}
	if points <= affordable {
		return 1
	}
	return depth
}
