"""The keyword arguments. Each is the flag of the same name, with the same default; `circa COMMAND --help` says more."""

import functools
import inspect
import os
import sys
from collections.abc import Callable, Hashable, Sequence
from typing import Literal, ParamSpec, TypedDict, TypeVar, get_args, get_origin, get_type_hints

File = str | os.PathLike[str]

Columns = Hashable | Sequence[Hashable]
"""One column or a list. In memory, a column is its label, or its index in an array. In a file, it is a string."""


class Common(TypedDict, total=False):
    confidence: float
    seed: int
    threads: int


class Report(TypedDict, total=False):
    report: File


class Reporting(Common, Report, total=False):
    pass


class Text(TypedDict, total=False):
    """How to read a file of text."""

    format: str
    header: bool
    delimiter: str
    decimal: str
    quote: str
    comment: str
    skip_bad: bool


class Output(TypedDict, total=False):
    """`output` sends the bulk result to a file, in place of memory."""

    output: File
    raw: bool


class Rows(Reporting, Text, total=False):
    where: str | Sequence[str]
    tz: str
    log_format: str
    eps: float


class Values(Rows, total=False):
    fields: int | Sequence[int]
    weight: Hashable


class Keys(Values, total=False):
    signed: bool
    key_type: Literal["text", "int"]


class Saving(TypedDict, total=False):
    save: File
    append: File
    same_key: bool
    mix_filters: bool


class Live(Saving, total=False):
    every: float


class Exercise(TypedDict, total=False):
    """For checking a reference method by hand. A hash is "P:C0,C1,…", and a summary made with one cannot be saved."""

    hash: str | Sequence[str]
    trace: bool


class DistinctOptions(Keys, Live, Output, Exercise, total=False):
    in_all: bool
    method: Literal["theta", "linear", "bjkst", "ams"]
    capacity: int


class TopOptions(Keys, Live, Output, total=False):
    in_all: bool
    method: Literal["misra-gries", "prefixes"]
    non_negative: bool


class QuantilesOptions(Values, Live, Output, total=False):
    in_all: bool


class CountOptions(Keys, Live, Output, Exercise, total=False):
    method: Literal["count-min"]
    non_negative: bool
    width: int


class MomentsOptions(Keys, Live, Exercise, total=False):
    method: Literal["buckets", "ams"]


class ProfileOptions(Rows, Live, Output, total=False):
    pass


class MergeOptions(Reporting, Saving, Output, total=False):
    k: int
    q: float | Sequence[float]
    by: str | Sequence[str]
    where: str | Sequence[str]
    in_all: bool
    non_negative: bool
    eps: float
    key_type: Literal["text", "int"]


class Matrix(Common, Text, total=False):
    columns: Columns
    drop: Columns
    missing: Literal["drop", "mean"]
    triples: Sequence[Hashable]
    repeats: Literal["mean", "sum", "last"]
    array: str
    renumber: int | Sequence[int]
    transpose: bool
    normalize: Literal["total", "l2"]
    log1p: bool


class ApplyOptions(Matrix, Output, total=False):
    keep: Columns


class Recall(TypedDict, total=False):
    neighbors: int
    metric: Literal["cosine", "euclidean", "dot"]
    sample: int
    recall: float


class Solver(TypedDict, total=False):
    method: Literal["auto", "power"]
    steps: int
    trace: bool


class SvdOptions(ApplyOptions, Recall, Solver, Report, total=False):
    eps: float
    vectors: File
    loadings: File
    left: File
    save: File
    save_summary: File
    append: File


class PcaOptions(SvdOptions, total=False):
    standardize: bool
    whiten: bool


Map = Literal["auto", "gaussian", "orthogonal", "hadamard", "sparse"]


class ProjectOptions(ApplyOptions, Report, total=False):
    eps: float
    points: int
    method: Map
    precision: Literal["single", "double"]
    audit: bool
    save: File


class EigenOptions(Matrix, Solver, Output, Report, total=False):
    eps: float
    smallest: bool


class TradeoffOptions(Matrix, Recall, Report, total=False):
    method: Map


class PointsOptions(ApplyOptions, Report, total=False):
    max_k: int
    method: Literal["auto", "knn", "gaussian"]
    neighbors: int
    bandwidth: float
    metric: Literal["euclidean", "cosine"]
    standardize: bool
    exact: bool
    eps: float
    trace: bool
    graph: File


class Graph(Reporting, Text, total=False):
    source: Hashable
    target: Hashable
    weight: Hashable
    unweighted: bool
    symmetrize: Literal["max", "sum"]
    bipartite: bool
    names: Literal["id", "label"]
    largest_component: bool
    eps: float


class ClusterOptions(Graph, Output, total=False):
    max_k: int
    resolution: float
    all_eigenvalues: bool
    method: Literal["auto", "spectral", "plain"]
    trace: bool


class CutOptions(Graph, Output, total=False):
    min_balance: float
    min_size: int
    method: Literal["auto", "sweep"]
    trace: bool


class SpectrumOptions(Graph, Solver, Output, total=False):
    laplacian: Literal["normalized", "combinatorial"]


class ExpanderOptions(Graph, Output, total=False):
    pass


class ScoreOptions(Graph, total=False):
    label_column: str
    truth_column: str
    all_eigenvalues: bool


class SegmentOptions(Reporting, total=False):
    method: Literal["auto", "pixels"]
    eps: float
    output: File
    labels: File


class Generating(Common, Output, total=False):
    pass


_DECLARED = [
    option
    for group in vars(sys.modules[__name__]).copy().values()
    if isinstance(group, type) and issubclass(group, dict)
    for option in get_type_hints(group).items()
]

SWITCHES = frozenset(name for name, kind in _DECLARED if kind is bool)
"""The options that are true or false."""

CHOICES = frozenset((name, word) for name, kind in _DECLARED if get_origin(kind) is Literal for word in get_args(kind))
"""Each option that is one of a few words, with each of those."""

P = ParamSpec("P")
R = TypeVar("R")


def spelt_out(function: Callable[P, R]) -> Callable[P, R]:
    """List a function's `**options` in its signature, where notebooks look, and refuse any others."""
    signature = inspect.signature(function)
    *named, options = signature.parameters.values()
    declared = get_type_hints(get_args(options.annotation)[0])
    # For a graph, weight=None is not the default: it means no weights.
    defaults = {"weight": ...} if "unweighted" in declared else {}
    named += (
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=defaults.get(name), annotation=kind)
        for name, kind in sorted(declared.items())
    )
    full = signature.replace(parameters=named)

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        if unknown := kwargs.keys() - full.parameters.keys():
            raise TypeError(f"{function.__name__}() got an unexpected keyword argument {min(unknown)!r}")
        return function(*args, **kwargs)

    vars(checked)["__signature__"] = full
    return checked
