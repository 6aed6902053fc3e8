package spectral

// These thresholds decide how much work is done, and how good a cut or a suggestion is.
// An interval is true whatever their values.

// The choice of solver.
const (
	// A mesh is a graph in which some vertex is more than meshDepth·log₂ n steps from the first of its component, as
	// in grids, roads and finite elements. No expander is so deep. A mesh's low eigenvalues are small and have no gaps.
	meshDepth = 3
	// A mesh of at most sparseDegree mean degree goes straight to multigrid. Ten nearest neighbours give 11 to 15.
	sparseDegree = 16
	// But from wideBlock vectors on, even a mesh may have eigenvalues large enough for the filter.
	wideBlock = 24
	// Below these eigenvalues, multigrid beats the filter and Lanczos.
	filterLimit, lanczosLimit = 0.003, 0.05
	// meshFilterLimit replaces filterLimit for a wide block on a mesh, where LOBPCG's dense work dominates.
	meshFilterLimit = 0.001
	// Below testLimit, multigrid shortens the certificate of the filter's vectors by more than it costs.
	testLimit = 0.02
	// smallGraph vertices are too few for the filter to pay.
	smallGraph = 200
)

// Tolerances.
const (
	// absoluteTolerance is the narrowest interval that is asked for: some hundreds of roundings of a norm of 2.
	absoluteTolerance = 1e-13
	// roughEps is the tolerance of an eigenvalue that was asked for only as an extra.
	roughEps = 0.2
	// A Ritz value is itself the high end, so the low end gets lowEndShare of the width.
	lowEndShare = 0.95
	// A proof's width goes by the residuals, so its vectors are found to within proofEps at least. Those for λₙ have no
	// spare pairs to narrow it, and are found proofMargin times within the tolerance.
	proofEps, proofMargin = 1e-4, 200
	// A proof that is within proofRoundings of the norm is as narrow as more vectors could make it.
	proofRoundings = 1e4
)

// proofSpares are the numbers of spare pairs with which a proof is tried. The later ones reach past a repeated value.
var proofSpares = [...]int{2, 16, 128}

// The Chebyshev filter.
const (
	// The block has a guard vector for every pairsPerGuard wanted, and at least leastGuards. On a mesh it first grows by
	// one for every meshPairsPerGuard. Its width is then rounded up to fill vector registers of simdLanes floats.
	pairsPerGuard, leastGuards, meshPairsPerGuard, simdLanes = 10, 3, 5, 8
	// A graph with fewer than verticesPerColumn for each column leaves too little spectrum to filter out.
	verticesPerColumn = 4
	// dynamicRange is the logarithm of the most that one round may raise one direction over another,
	// if float32 is to keep both.
	dynamicRange = 13
	// filterRounding is the least that must be allowed for rounding in float32.
	filterRounding = 1e-6
	// worstCondition is the condition number up to which a block is used without orthogonalising it again,
	// which is done at most conditionPasses times.
	worstCondition, conditionPasses = 4, 4
	// For the first trustEdgeFor products the filter goes by the predicted edge of the bulk, since Ritz values lag behind.
	trustEdgeFor = 24
	// The cutoff is at least 1/cutoffFraction of the way from the bottom of the spectrum to 1, even if that edge is lower.
	cutoffFraction = 20
	// A round's degree is at most degreeHeadStart more than all before it, and at most longestRound, so that its
	// cutoff can follow the Ritz values. The first round on vectors that may be good already has warmStartDegree.
	degreeHeadStart, longestRound, warmStartDegree = 8, 100, 4
	// On a mesh, each round ends by damping all above smoothAbove times its cutoff by a factor exp(smoothBy).
	smoothAbove, smoothBy = 12, 5
	// An eigenvector has shown once the filter has made it visibleRatio times as long as the rest of a random vector.
	visibleRatio = 3
	// Residuals are brought within residualShare of the width, which leaves room for both ends and for rounding.
	residualShare = 0.45
	// The certificate is expected to show gapShare of a gap.
	gapShare = 0.6
	// Guard vectors shorten the certificate too, if their values are within nearRatio of the last one wanted,
	// and their residuals within 1/separationRatio of their distance from it.
	nearRatio, separationRatio = 1.5, 8
	// A vector whose residual is above bulkResidual of its value is still a mixture from the bulk.
	bulkResidual = 0.02
	// filterBudget products are far more than the filter needs wherever it is the right solver.
	filterBudget = 1000
	// Embed takes embedWork multiplications, but between leastEmbedProducts and filterBudget products.
	embedWork, leastEmbedProducts = 2e9, 80
	// embedAngle is Embed's default tolerance, which is enough for k-means. A gap below leastEmbedGap counts as that.
	embedAngle, leastEmbedGap = 0.05, 1e-4
	// A block of worthCollecting entries is worth a garbage collection, so that the certificate can reuse its memory.
	worthCollecting = 1 << 20
)

// Renumbering.
const (
	// Rows within cacheRows of each other meet in the cache. Renumbering pays if one entry in scatteredRatio is further.
	cacheRows, scatteredRatio = 4096, 50
	// A patch of patchSize vertices fits well within that, with its neighbours.
	patchSize = 1024
)

// Cuts.
const (
	// Up to thoroughEdges, time hardly matters: thoroughVectors more eigenvectors are swept, and every cut is refined.
	thoroughEdges, thoroughVectors = 100_000, 6
	// Values that agree in tieBits, about eleven digits, are a tie in a classical sweep.
	tieBits = 36
	// Trying every set of exhaustiveVertices takes about a millisecond.
	exhaustiveVertices = 16
	// Eigenvalues within repeatRatio of λ₂ count as copies of it, whose eigenvectors may be mixed.
	repeatRatio = 1.25
	// An eigenvalue within sameRatio of λ₂ is reported as a repeat: the default tolerance cannot tell them apart.
	sameRatio = 1 + DefaultEps
	// The search in a plane tries firstAngles, and then halves its step angleHalvings times, to about one degree.
	firstAngles, angleHalvings = 6, 5
	// A sweep without sorting tries levelCount thresholds, whose sums stay in cache. It must be a power of two.
	levelCount = 1 << 12
	// Refinement gains a fifth or so. On a large graph it is given the best refinedCuts, if within refineRatio of the best.
	refinedCuts, refineRatio = 2, 1.2
	// Above a mean degree of communityDegree a large graph may have communities. A bisection gains far more from
	// refinement there, and is tried if it is within bisectionRatio of the best cut.
	communityDegree, bisectionRatio = 7, 3
	// On a small graph, each rung of balanceLadder refines startsPerRung prefixes. More gained nothing on real networks.
	startsPerRung = 3
	// Refinement ends after refineRounds, or with a round that leaves more than stalledRatio of the conductance.
	refineRounds, stalledRatio = 8, 0.99
	// Moves end after movePasses, or with a pass that gains less than leastPassGain of the conductance.
	movePasses, leastPassGain = 12, 1e-3
	// A pass ends after leastPatience moves without gain, plus half the boundary, which is about what it takes to
	// shift a whole stretch of the cut. mostPatience bounds the time on a long boundary.
	leastPatience, mostPatience = 100, 5000
	// A flow's band takes from each side bandDepth times the arcs at the boundary. Small bands are cheap enough
	// to deepen, and the time of a flow grows faster than its size.
	bandDepth           = 6
	leastBand, mostBand = 20_000, 150_000
	// A flow that has measured its heights slowFlowRounds times is creeping along some long path.
	slowFlowRounds = 16
)

// balanceLadder has the least balances at which cuts are sought. Those of Cut.Profile are among them.
var (
	balanceLadder   = [...]float64{0, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.45, 0.49, 0.5}
	profileBalances = [...]float64{0.01, 0.1, 0.3, 0.45}
)

// The local search.
const (
	// The first region has firstArcs. A set that is dense only because it is tiny, such as a whisker, then joins a group.
	firstArcs = 4096
	// A push drops restartChance of the residual, so a walk is about ten steps long.
	restartChance = 0.1
	// Each pass lowers the threshold of a push by thresholdStep.
	thresholdStep = 0.7
	// Growing a region may follow pushesPerArc arcs for each one that it is to have. That many take as long as looking at
	// scansPerPush times as many residuals.
	pushesPerArc, scansPerPush = 8, 8
	// Modularity is measured as if the graph had scaleRatio times the region's volume. With less, a sparse community
	// that fills half of the region would be split.
	scaleRatio = 4
	// Nearly all moves are made in the first few passes. A gain below leastMoveGain may be rounding.
	settlePasses, leastMoveGain = 8, 1e-12
	// Beyond a tree's edges, a community keeps keptRatio of the weight that it loses: about half of its edges may leave.
	keptRatio = 0.5
	// A vertex lowers a cut if it has half of the usual share of its edges inside. A start needs startShare of that share.
	startShare = 0.4
	// A community stands out if it keeps twice the weight that it loses.
	// Above sharpLoss it must also be found twice, since a sparse random graph has many such sets.
	clearLoss, sharpLoss = 1.0 / 3, 1.0 / 6
	// Two sets agree if sameOverlap of their volume is in both.
	sameOverlap = 0.9
	// On a mesh no two sets agree, so the search ends once the region has ampleRatio times the arcs of a community.
	ampleRatio = 32
	// A region that cannot grow is grouped up to wholeRounds times, since one grouping can be unlucky.
	wholeRounds = 3
	// A region has roomRatio times the least size asked for, so that the groups to be added are complete.
	roomRatio = 8
)

// Eigengaps, cliques and independent sets.
const (
	// A clear gap is clearScore times the usual step, and raises the eigenvalue by a factor of clearRatio.
	clearScore, clearRatio = 3, 1.03
	// A factor of sureRatio is clear in itself: on a path, the longest shape there is, none exceeds 4.
	sureRatio = 5
	// The usual step is at least an earlier one over coarserRatio. The eigenvalues of dense clusters are nearly equal,
	// and beside their steps any ripple would outrank the gap before it.
	coarserRatio = 20
	// A clique is grown from each of the first cliqueTries vertices of the densest core, where large ones lie.
	cliqueTries = 64
	// Swaps in an independent set end after following swapArcs arcs, which takes some milliseconds.
	swapArcs = 2_000_000
)
