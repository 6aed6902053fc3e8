"""The answers about graphs, and about the points and images that circa makes graphs of."""

import base64
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import field

from circa._estimate import Estimate
from circa._matrix_results import OfEigenvalues, OfRows
from circa._record import Ints, Record, Result, rows_of

Row = Mapping[str, object]


class OfGraph(Result):
    vertices: int
    edges: int
    components: int


class Merged(Record):
    repeated: int
    reversed: int


class Dropped(Record):
    self_loops: int
    zero_weights: int
    vertices: int
    edges: int
    components: int


class OfNetwork(OfGraph):
    """`names` has the vertex of each row of the bulk output, and `sides` its side if the graph is bipartite.

    The vertices of a graph in memory are the caller's own objects. Those of a file are strings.
    """

    merged: Merged = field(repr=False)
    dropped: Dropped = field(repr=False)
    names: list[Hashable] = field(init=False, repr=False)
    sides: list[str] = field(init=False, repr=False, compare=False)


class Cluster(Record):
    cluster: Hashable
    size: int
    volume: float
    cut: float
    conductance: float


class Community(Cluster):
    best_connected: list[Hashable]


class Candidate(Record):
    """A number of clusters, and the gap after its eigenvalue."""

    k: int
    lambda_k: float
    lambda_next: float | None
    score: float | None
    clear: bool


class Partition(OfGraph):
    """`kway_expansion` runs from what no partition into k clusters can beat to the best seen.

    The candidates are there if eigenvalues chose k.
    """

    k: int
    unassigned: int = 0
    modularity: float
    kway_expansion: Estimate
    worst_conductance: float
    mean_conductance: float
    least_mean_conductance: Estimate = field(repr=False)
    gap: Estimate | None = field(repr=False)
    davis_kahan: float | None = field(repr=False)
    davis_kahan_estimate: Estimate | None = field(repr=False)
    eigenvalues: list[Estimate] = field(repr=False)
    clear_gap: bool | None = None
    candidates_regularized: bool | None = field(default=None, repr=False)
    candidates: list[Candidate] = field(default_factory=list, repr=False)

    _tabled = ("clusters",)


class Communities(OfNetwork, Partition):
    clusters: list[Community]

    def _rows(self) -> Iterable[Row]:
        return rows_of(self.clusters)


class Clustering(Communities):
    """`labels` has the cluster of each of `names`, or -1. `significant` says that chance would not do as well."""

    method: str = "auto"
    resolution: float | None = None
    modularity_at_resolution: float | None = field(default=None, repr=False)
    found_by: str | None = None
    significant: bool | None = None
    chance_modularity: float | None = field(default=None, repr=False)
    labels: Ints = field(init=False, compare=False)


class Score(Communities):
    """`ari` and `nmi` say how well the labels agree with `truth`."""

    ari: float | None
    nmi: float | None
    compared: int | None = None


class Similarity(Record):
    """The graph that was made of the points."""

    weights: str
    neighbors: int
    bandwidth: float | None
    distinct_points: int = field(repr=False)
    approximate: bool = False
    recall: float = field(repr=False)


class CandidatesGraph(Record):
    """The graph whose eigenvalues chose k."""

    weights: str
    neighbors: int


class Scaling(Record):
    standardized: bool
    chosen: bool
    spread_ratio: float | None
    gain: float | None = None


class Numbered(Partition):
    """A partition whose clusters are numbered from the largest."""

    method: str = "auto"
    clusters: list[Cluster]
    labels: Ints = field(init=False, compare=False)

    def _rows(self) -> Iterable[Row]:
        return rows_of(self.clusters)


class PointClustering(Numbered, OfRows):
    """`labels` has each row's cluster."""

    column_names: list[str] | None = field(repr=False)
    similarity: Similarity
    scaling: Scaling
    candidates_graph: CandidatesGraph | None = field(default=None, repr=False)


class Segment(Record):
    """The box around a segment, and its mean colour."""

    x: int
    y: int
    width: int
    height: int
    color: str


class Segmentation(Numbered):
    """`labels` has each pixel's segment. `picture` is a PNG of the segments in their mean colours."""

    width: int
    height: int
    segments: list[Segment] = field(repr=False)
    picture: bytes = field(init=False, repr=False)

    def _repr_html_(self) -> str:
        source = "data:image/png;base64," + base64.b64encode(self.picture).decode()
        return f'<img src="{source}" alt="The segments" style="max-height: 30em">' + super()._repr_html_()


class BalancedCut(Record):
    """The best cut seen whose smaller side has at least `min_balance` of the volume."""

    min_balance: float
    conductance: float
    size: int
    volume: float
    balance: float
    cut_weight: float


class Cut(OfNetwork):
    """`labels` is 1 for each of `names` that is in the set. A local search, by `around`, has no bounds."""

    conductance: float
    cheeger_constant: Estimate | None = None
    lambda2: Estimate | None = None
    size: int
    volume: float
    balance: float
    cut_weight: float
    set: list[Hashable] | None
    method: str = "auto"
    prefix_size: int | None = None
    prefix: list[Hashable] | None = field(default=None, repr=False)
    profile: list[BalancedCut] = field(default_factory=list)
    around: list[Hashable] = field(default_factory=list)
    searched: int | None = None
    clear: bool | None = None
    verdict: str | None = None
    stable: bool | None = None
    pieces: int | None = None
    labels: Ints = field(init=False, compare=False)

    _tabled = ("profile",)

    def _rows(self) -> Iterable[Row]:
        return rows_of(self.profile)


class Spectrum(OfEigenvalues, OfNetwork):
    laplacian: str
    suggested_k: list[int]


class Mixing(Record):
    """The weight between two sets, and how far the mixing lemma lets it be from that in a random graph."""

    edges: float
    expected: float
    bound: float
    bound_estimate: Estimate = field(repr=False)


class Expansion(OfNetwork):
    """`labels` is the colouring that was found."""

    expansion: Estimate
    lambda2: Estimate
    lambda_max: Estimate
    independent_volume: Estimate
    spectral_independent_volume: Estimate
    classical_independent_volume: Estimate
    chromatic_number: Estimate
    spectral_chromatic_number: Estimate
    classical_chromatic_number: Estimate | None
    mixing: Mixing | None
    labels: Ints = field(init=False, compare=False)
