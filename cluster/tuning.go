package cluster

// Every threshold of the package is here. Those that affect quality were chosen on the labelled data of
// quality_test.go and on generated graphs, and that test guards them.

// Components and eigenvectors.
const (
	// A component gets no cluster if a fair cluster is over smallFactor times its size, so that debris cannot use up k.
	smallFactor = 5
	// bytesPerCoordinate is what the solvers and k-means hold for each entry of an eigenvector.
	bytesPerCoordinate = 40
	// Score finds up to provedEigenvalues in a graph small enough for a proof, whose factorisation costs as much.
	provedEigenvalues = 128
	// gapEps is accurate enough to compare gaps, and spares converging into the dense part of a spectrum.
	gapEps = 0.1
	// leastEigenvalue is the smallest that the solver tells from 0.
	leastEigenvalue = 1e-12
	// roundingSlack is the difference, on a scale of 1, below which two computed values count as equal.
	roundingSlack = 1e-9
	// vertexGrain vertices make a piece of parallel work that outweighs the cost of handing it out.
	vertexGrain = 4096
)

// The Leiden algorithm.
const (
	// A search visits leidenWork edges, counting each once an iteration, which takes a fraction of a second. Within
	// the limits below it spends them on iterations, and then on starts. The second iteration always gains much.
	leidenWork                                        = 2_000_000
	leastIterations, mostIterations, mostLeidenStarts = 2, 10, 16
	// A start ends with an iteration that gains under settledGain of the modularity that is left to gain.
	settledGain = 1e-4
	// mostResolution keeps products with a volume finite. It parts all vertices of any graph with even weights.
	mostResolution = 1e12
)

// Judging communities.
const (
	// Communities that hold under weakBelow of the weight are weak: a typical vertex has most of its edges outside.
	weakBelow = 0.5
	// Modularities q within modularityMargin·q·(1 − q), which is at most 0.01, count as equal.
	modularityMargin = 0.04
	// A small graph is compared with mostShuffles copies, so that a random one beats them all less than once in 20 times.
	// Modularity varies less in a larger one, whose copies have shuffleWork edges in all.
	mostShuffles, shuffleWork = 19, 50_000
	// After shufflePasses, each edge has been offered four swaps on average.
	shufflePasses = 2
	// An edge swaps with those nearest in weight: one in weightClasses of all, and at least leastWeightClass, so that it has a choice.
	weightClasses, leastWeightClass = 16, 16
	// With under leastSwaps for each edge, over a third of the edges are still where they were.
	leastSwaps = 0.5
)

// The bound from random walks.
const (
	// probes vectors fill a cache line, so that a product with them costs little more than with one.
	probes = 8
	// The walks have 2 to 2^walkLengths steps. The longest need about mostWalkSteps products, which bound the time on a long path.
	walkLengths, mostWalkSteps = 16, 500
	// The products grow by half from firstWalkSteps, until that raises the bound by less than the factor walkGain.
	firstWalkSteps, walkGain = 8, 1.05
)

// Many clusters, with k given.
const (
	// Past secondMaxK clusters and spectralWork for n·k², the eigenvectors take several seconds, and the multilevel search a tenth of that.
	spectralWork = 1e8
	// It first tries a resolution of k/communitiesPerResolution, about what the planted partition model gives
	// for k communities that hold most of the weight.
	communitiesPerResolution = 10
	// It tries at most mostResolutions, and stops at one with no more than spareCommunities·k too many.
	mostResolutions, spareCommunities = 6, 0.1
)

// A cluster that is far worse than the others, with k given.
const (
	// In meshes, roads and social graphs the worst conductance is a few times the mean. Past outlierRatio it is an outlier.
	outlierRatio = 10
	// Another partition must be outlierGain times better in that, since it is less likely. One that splits a real community is not.
	outlierGain = 4
	// It is merged from up to piecesPerCluster·k pieces. Their number grows at least as the root of the resolution,
	// so finerResolution times the fitted one gives about as many.
	piecesPerCluster, finerResolution = 4, 16
)

// Choosing k for a graph.
const (
	// The search for a gap goes up to each of these in turn, since its cost grows as k² and most graphs need only the first.
	firstMaxK, secondMaxK, lastMaxK = 20, 50, 100
	// It goes on while n·k² is below searchWork, which is cheap, or below promisingWork if more clusters seem likely.
	searchWork, promisingWork = 4e7, 2.5e9
	// They seem likely if the last eigenvalue found is under levelRatio times λ₂ and under belowRandom times
	// the λ₂ of a random graph: each cluster gives one such eigenvalue, so the gap is still to come.
	levelRatio, belowRandom = 2, 0.8
)

// The partitions that are tried for a graph.
const (
	// Eigenvectors whose participation ratio is below localizedBelow sit on small sets, and regularisation may do better.
	localizedBelow = 0.5
	// Up to cheapWork edges times clusters, the regularised embedding costs so little that it is always tried.
	cheapWork = 1e6
	// componentDistance keeps components apart in an embedding, where rows of length 1 are at most 2 apart.
	componentDistance = 1e3
	// mostRowScale keeps the row of a vertex with almost no weight finite in float32.
	mostRowScale = 1e30
	// Once the ends of the expansion are within the ratio nearlyTight, measuring other partitions cannot gain much.
	nearlyTight = 1.25
	// A graph with λ₂ below thinCutBelow has cuts so thin that their direction matters. If λ₃ is also under
	// nearTieRatio times λ₂, a mixture of the two eigenvectors may cut better than either.
	thinCutBelow, nearTieRatio = 0.02, 1.5
	// leastBalance makes the search among those mixtures return two clusters, and not a small dangling set.
	leastBalance = 0.25
)

// K-means.
const (
	// The starts compete on samplePerCluster points for each cluster, and at least minSample: enough to show every cluster.
	samplePerCluster, minSample = 48, 2048
	// The default number of starts is what startBudget multiplications a step allow, within these limits.
	// A large k needs few, since exchanges repair a start.
	minStarts, maxStarts, startBudget = 2, 10, 1e8
	// Lloyd's iteration ends when fewer than one point in settledOneIn moves, for its tail is long and gains little.
	settledOneIn = 2000
	// maxLloydSteps and maxExchangeRounds bound the time spent on points that have no clusters.
	maxLloydSteps, maxExchangeRounds = 100, 30
	// splitSteps of 2-means are enough to judge a split, which Lloyd's iteration then finishes.
	splitSteps = 3
	// An exchange must gain exchangeMargin for each unit of weight, so that rounding cannot drive one.
	exchangeMargin = 1e-20
	// The sizes of pieces of parallel work: in points, for the search, the inertia and the mean; and in centres.
	// The cheaper the work on one, the larger the piece.
	pointGrain, inertiaGrain, meanGrain, centerGrain = 512, 4096, 1 << 14, 64
)

// Refinement.
const (
	// maxRefineRounds of single moves and maxFMPasses bound the time, since late ones gain little.
	maxRefineRounds, maxFMPasses = 50, 30
	// A move must gain the share leastGain of the vertex's degree, so that rounding cannot drive one.
	leastGain = 1e-9
	// A move that loses fewer than promisingLoss of the vertex's edges may open the way to a gain. Others are not queued.
	promisingLoss = 2.5
	// A pass gives up after as many moves without a new best as it first had to choose from, within these limits.
	// That lets it shift a whole border by one layer.
	leastPatience, mostPatience = 200, 2000
	// A vertex with over hubDegree neighbours is not looked at again when one moves, which would cost its degree squared.
	hubDegree = 200
	// Torn clusters are mended and refined up to connectRounds times, while mending costs over slightLoss of the likelihood.
	connectRounds, slightLoss = 3, 0.001
	// shareMargin keeps shares away from 0 and 1, where the likelihood's logarithms are infinite.
	shareMargin = 1e-12

	// Mean-field rounds pay only where neighbours often disagree: where clusters hold under noisyBelow of the weight.
	noisyBelow = 0.7
	// They treat neighbours as independent, which needs clusters of leastNeighborhoods times the mean degree.
	leastNeighborhoods = 20
	// meanFieldRounds are few, since they start from a good partition and each costs k times the edges.
	meanFieldRounds = 6
	// They take each cluster's volume as fixed, so their result is dropped if one changes by over volumeTolerance.
	volumeTolerance = 0.1
	// They are given up as soon as one grows by over lostVolume times its own, since later rounds only add to such a drift.
	lostVolume = 1
)
