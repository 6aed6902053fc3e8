package segment

import (
	"math"
	"slices"
)

const (
	// areaPower lets a region count for more as it grows, though slowly: a large sky should join up before a
	// small bird is lost. A hundred times the area doubles the cost.
	areaPower = 0.15
	// The cues of a speck, with about this share of the image or less, are mostly chance.
	speckArea = 1e-4
	// Colours that differ across an edge weaker than this are in part the shading of one surface.
	shadingEdge = 0.3
	// Regions differ plainly if their merger costs plainCost: cues of a half, on a thirtieth of the image.
	plainCost = 0.3
	// Half of that is enough if every merger before it cost less by a factor of clearJump, as in a drawing.
	clearJump = 1.5
)

// merger takes region b into region a.
type merger struct {
	a, b int32
	cost float64
}

// mergeAll merges neighbours, the cheapest first, until one region is left. It uses up its arguments.
// Each step passes over all borders, of which a plane has fewer than three for each region.
func mergeAll(looks []appearance, borders []border, pixels int) (merges []merger) {
	costs := make([]float64, len(borders))
	for i, b := range borders {
		costs[i] = b.cost(looks, pixels)
	}
	for len(borders) > 0 {
		cheapest := 0
		for i, cost := range costs {
			if cost < costs[cheapest] {
				cheapest = i
			}
		}
		m := merger{borders[cheapest].a, borders[cheapest].b, costs[cheapest]}
		merges = append(merges, m)
		looks[m.a].add(&looks[m.b])
		// The borders of the two go to the end, joined, and are priced again.
		var moved []border
		for i := len(borders) - 1; i >= 0; i-- {
			if b, last := borders[i], len(borders)-1; b.a == m.a || b.b == m.a || b.a == m.b || b.b == m.b {
				moved = m.redirect(moved, b)
				borders[i], costs[i] = borders[last], costs[last]
				borders, costs = borders[:last], costs[:last]
			}
		}
		for _, b := range moved {
			borders, costs = append(borders, b), append(costs, b.cost(looks, pixels))
		}
	}
	return merges
}

// cost weighs the four cues alike.
func (b border) cost(looks []appearance, pixels int) float64 {
	first, second := &looks[b.a], &looks[b.b]
	color, texture := first.unlike(second)
	area, edge := first.size*second.size/(first.size+second.size)/float64(pixels), b.edge/b.length
	color *= min(edge/shadingEdge, 1)
	return area / (area + speckArea) * math.Pow(area, areaPower) * (color + texture + edge + b.apart/b.length) / 4
}

// redirect adds a border of either merged region to those of their union.
func (m merger) redirect(union []border, b border) []border {
	other := b.a
	if other == m.a || other == m.b {
		other = b.b
	}
	if other == m.a || other == m.b {
		return union
	}
	i := slices.IndexFunc(union, func(known border) bool { return known.b == other })
	if i < 0 {
		i, union = len(union), append(union, border{a: m.a, b: other})
	}
	union[i].length += b.length
	union[i].edge += b.edge
	union[i].apart += b.apart
	return union
}

// chooseK returns the number of regions that are left before the first merger of two that differ plainly.
func chooseK(merges []merger) int {
	dearest := 0.0
	for i, m := range merges {
		k := len(merges) + 1 - i
		if k <= mostChosen && (m.cost >= plainCost || m.cost >= max(plainCost/2, clearJump*dearest)) {
			return k
		}
		dearest = max(dearest, m.cost)
	}
	return 1
}
