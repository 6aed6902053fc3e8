package stream

// DefaultGroupEps is the error of the distinct count of each group or column. It is looser than that
// of one count, since there may be very many.
const DefaultGroupEps = 0.025

// DefaultGroupTopEps is the error of the counts of each group's most frequent keys, as a share of its
// total. It is ten times that of one list, for the same reason.
const DefaultGroupTopEps = 0.001

const (
	// maxK is far above any list that is read, and keeps a mistyped K from filling the memory.
	maxK = 1_000_000
	// trackedPerListed is how many keys top's default summary has room for, for each key asked for.
	trackedPerListed = 4
	// profileTopEps is the error of the counts of a column's commonest values, as a share of its cells.
	// It is ten times that of top, since a table may have thousands of columns.
	profileTopEps = 0.001
	// loadingFactor is the memory that loading takes for each byte of a saved file.
	loadingFactor = 3
)

// Groups.
const (
	// maxGroups would take 17 GB, which few machines have.
	maxGroups = 1 << 26
	// A small group takes about groupBytes of memory, from its first key to its line in the answer,
	// and savedGroupBytes of a file, beside its name.
	groupBytes, savedGroupBytes = 250, 112
	// shardCount is the most threads that update groups at once. With more, each would get too few rows of a batch.
	shardCount = 64
	// binsPerShard keeps a few hundred groups apart when a batch is sorted. The bins' counts take 4 kB.
	binsPerShard = 16
	// longRun is the number of rows that repay a call to their sketch by themselves.
	longRun = 256
	// rowsPerClone is enough rows of one group to repay filling an empty sketch and merging it.
	rowsPerClone = 1 << 17
	// leastSharedRows of one group in a round of top repay sharing them among threads. It is an eighth of the round.
	leastSharedRows = 1 << 14
	// mostLogged is the size of a group's records past which it gets a sketch. An empty sketch takes about as much.
	mostLogged = 320
	// logPage is the size of a page of records. Pages spare a growing log from being copied.
	logPage = 1 << 14
	// slotsPerGroup keeps a table of names at most half full, and so its searches short.
	slotsPerGroup = 2
	// warmFromSlots is the size from which the shards' tables together outgrow a core's cache.
	warmFromSlots = 1 << 10
	// linesPerMiss cache lines are read in order in the time of one scattered read.
	linesPerMiss = 6
	// bytesPerCheck is how much is merged or listed between two checks of the memory left.
	bytesPerCheck = 1 << 20
	// answerTasks is how many pieces the groups are answered in: enough that a few large groups do not hold up one thread.
	answerTasks = 1024
	// radixFrom is the number of groups from which a radix sort repays its tables of counts.
	radixFrom = 256
	// sortedPerTask is how many groups one parallel task of the sort takes.
	sortedPerTask = 1 << 15
	// The groups go to their sorted places in chains of about movesPerCut moves, and a task follows cutsPerTask of
	// those at once: more than a core has cache misses under way, and few enough to stay in its cache.
	movesPerCut, cutsPerTask = 64, 128
	// lookupsPerCheck is how often a profile checks the memory left, since any cell may make its column's
	// sketch grow. A name counts as one more lookup for each nameBytesPerLookup of its length.
	lookupsPerCheck, nameBytesPerLookup = 4096, 2048
)

// Rounds of updates.
const (
	// roundBytes, for each thread, is enough to repay waking it, and stays in its cache.
	roundBytes = 256 << 10
	// groupRoundBytes is more, so that each of many sketches gets several rows for one visit.
	groupRoundBytes = 2 << 20
	// leastBatchBytes is what even an empty batch counts for, so that a round has a bounded number.
	leastBatchBytes = 16 << 10
	// A round of top must bring leastKeysPerTracked rows for each key that is tracked. It ends early at mostRoundText bytes of keys.
	leastKeysPerTracked, mostRoundText = 4, 8 << 20
	// keysPerPiece cuts a round of top into enough tasks for a few dozen threads.
	keysPerPiece = 1 << 12
	// fewRows are too few to be a parallel task by themselves.
	fewRows = 1 << 8
	// denseBytesPerKey is the most memory for each key with which a round keeps a batch whole.
	denseBytesPerKey = 96
	// mostAbreast is how many files are read side by side. Each has buffers for every thread.
	mostAbreast = 8
	// mostHeldBytes is how far a file may be read ahead of its turn.
	mostHeldBytes = 32 << 20
	// replicaEps stands for the default eps of a method that has none.
	replicaEps = 0.01
)

// In a comparison, an interval that is narrowed by another holds only if both do, so they divide the
// failure probability between them. These are the shares.
const (
	// sampleShare is for a part of the overlap itself. The rest is for the high end of the changed
	// keys and the low end of the union, half each.
	sampleShare = 0.9
	// joinShare is what the low end of the keys in both leaves for the join.
	joinShare = 1 - (sampleShare/2 + (1 - sampleShare))
)
