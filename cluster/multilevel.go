package cluster

// Where k eigenvectors would cost too much, the Auto method finds k clusters by the multilevel search:
//  1. Run the Leiden algorithm at several resolutions, closing in on one that gives k communities or a few more.
//  2. Merge each such result down to k, and refine it (refine.go).
//  3. Keep the likeliest. If its clusters are few, weak and may be due to chance, find the eigenvectors after all.

import (
	"context"
	"math"

	"github.com/circa/circa/internal/modularity"
	"github.com/circa/circa/internal/rng"
)

// hasTooManyClusters reports whether the multilevel search takes the place of the eigenvectors.
func (j *job) hasTooManyClusters() bool {
	return j.Method == Auto && j.choice == nil && j.K > j.components.Count() && j.K > secondMaxK &&
		float64(j.g.Vertices())*float64(j.K)*float64(j.K) > spectralWork
}

func (j *job) finishMultilevel(ctx context.Context) (Clustering, error) {
	labels, err := j.partitionMultilevel(ctx)
	if err != nil {
		return Clustering{}, err
	}
	// Local moves get lost in noise that the eigenvectors see through.
	if found := (communities{labels: labels, k: j.K}); found.areWeakAndFew(j.g) && !found.compresses(j.g) {
		return j.finish(ctx)
	}
	if labels, err = j.withoutOutlier(ctx, labels); err != nil {
		return Clustering{}, err
	}
	numberBySize(labels, j.K)
	c, err := Score(ctx, j.g, labels, j.scoring())
	c.Notices = append(j.notices(), c.Notices...)
	return c, err
}

func (j *job) partitionMultilevel(ctx context.Context) (best []int32, err error) {
	k, likeliest := float64(j.K), -infinity
	// The resolution stays between one that gave too few communities and one that gave too many.
	search, low, high := leiden{j.g, k / communitiesPerResolution, j.Seed}, 0.0, infinity
	for try := range mostResolutions {
		found, err := search.run(ctx, modularity.Identity(j.g.Vertices()), leastIterations, rng.New(j.Seed, "Leiden resolution", try))
		if err != nil {
			return nil, err
		}
		if found.k < j.K && best == nil && try == mostResolutions-1 {
			found.labels, found.k = modularity.Identity(j.g.Vertices()), j.g.Vertices()
		}
		if found.k < j.K {
			low = search.resolution
		} else {
			high = search.resolution
			modularity.MergeDown(j.g, found.labels, found.k, j.K, search.resolution)
			fit, err := refineConnected(ctx, j.g, found.labels, j.K)
			if err != nil {
				return nil, err
			}
			if fit.Likelihood > likeliest+roundingSlack {
				best, likeliest = found.labels, fit.Likelihood
			}
			if float64(found.k) <= (1+spareCommunities)*k {
				break
			}
		}
		// In a plane, the number of communities grows as the resolution to the power 2/3.
		search.resolution *= math.Pow((1+spareCommunities/2)*k/float64(found.k), 1.5)
		if search.resolution <= low || search.resolution >= high {
			search.resolution = math.Sqrt(low * high)
		}
	}
	return best, nil
}
