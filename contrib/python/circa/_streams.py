"""The commands on streams of keys and of values."""

import inspect
import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar, Unpack, cast, overload

from circa import _options as o
from circa._child import CircaError
from circa._job import Job, existing, is_file, job_of
from circa._keys import ByKey
from circa._matrix_results import Decomposition, decomposition_of
from circa._options import Columns, File, spelt_out
from circa._origin import Origin, combined
from circa._record import JsonObject, Result
from circa._saved import stream_command
from circa._spelling import listed
from circa._stream_inputs import Data, add_data, add_inputs, add_queries, add_summary
from circa._stream_results import (
    Comparison,
    Counts,
    Distinct,
    Groups,
    Moments,
    Profile,
    QuantileGroups,
    Quantiles,
    Summarized,
    Top,
    TopGroups,
)

Shares = float | Sequence[float]
Queries = Iterable[Hashable] | os.PathLike[str]
By = str | int | Sequence[Hashable]

_KINDS: dict[str, tuple[type[Summarized], ...]] = {
    "distinct": (Distinct, Groups),
    "top": (Top, TopGroups),
    "quantiles": (Quantiles, QuantileGroups),
    "count": (Counts,),
    "moments": (Moments,),
    "profile": (Profile,),
}
"""Each command's answer in all, and by group."""


_ROWS_HELP = """

    `where` keeps the rows that meet a condition, or all of a list of them: `["delay>10", "origin!=SFO"]`. Each is a
    column, one of = != < <= > >= ~ !~, and a value; ~ finds a regular expression. A bare date is that whole day, None
    is no value, and quotes make text. For anything else, pass `frame[mask]`.
    """

_BY_HELP = """
    `by` is a column or a list of them. "time:day" groups the column time by minute, hour, day, week, month or year,
    in the zone `tz`, which for data in memory is by default the column's own.
    """

F = TypeVar("F", bound=Callable[..., object])


def _of_rows(function: F) -> F:
    """Add the syntax of `where`, and of `by` if it is taken, to a function's help."""
    own = inspect.cleandoc(function.__doc__ or "")
    shared = _ROWS_HELP + (_BY_HELP if "by" in inspect.signature(function).parameters else "")
    function.__doc__ = f"{own}\n\n{inspect.cleandoc(shared)}"
    return function


def summarized(command: str, answer: JsonObject, summary: bytes | None) -> Summarized:
    return _KINDS[command]["groups" in answer].from_json(answer)._with(summary=summary)


def _ask(job: Job, keys: Queries | None) -> Origin:
    """Ask for what the caller did, or else for what the results among the inputs were asked for."""
    # Nothing is known of the types in a file.
    has_files = len(job.origins) < len(job.inputs) or "append" in job.options
    origin = combined([*job.origins, Origin()] if has_files else job.origins)
    origin.key = origin.key or [str(column) for column in listed(job.options.get("columns", ()))]
    if origin.k and job.command in ("merge", "top", "profile"):
        job.options.setdefault("k", origin.k)
    if origin.q and job.command in ("merge", "quantiles"):
        job.options.setdefault("q", origin.q)
    if keys is None and origin.keys and job.command in ("merge", "count"):
        keys = origin.keys
    if "q" in job.options:
        job.options["q"] = origin.q = cast(list[float], listed(job.options["q"]))
    origin.k, origin.keys = cast(int | None, job.options.get("k")), add_queries(job, keys)
    return origin


def _summarize(job: Job, keys: Queries | None) -> Summarized | Decomposition:
    origin = _ask(job, keys)
    own = not job.options.keys() & {"append", "hash"} and job.capture("save", "circa")
    answer = job.run()
    summary = None if "hash" in job.options else job.written("save", "append")
    if "cols" in answer:
        return decomposition_of(answer)._with(summary=summary)
    command = stream_command(summary) if summary and job.command == "merge" else job.command
    if command not in _KINDS:
        raise CircaError(f"a {command} file is not the summary of a command")
    if own and command == "top" and not answer.keys() & {"top", "groups"}:
        # circa forgives this in a part that is being saved, but the user asked for no such thing.
        raise CircaError(cast(list[str], answer["notices"])[-1].removeprefix("no answer: "))
    result = summarized(command, answer, summary)
    result._adopt(origin)
    if isinstance(result, Counts):
        order = {key: place for place, key in enumerate(origin.keys)}
        result._with(counts=ByKey(sorted(result.counts.items(), key=lambda entry: order.get(entry[0], len(order)))))
    return result


def _answer(job: Job, data: Data, keys: Queries | None = None) -> object:
    add_data(job, data)
    return _summarize(job, keys)


@overload
def distinct(
    data: Data, columns: Columns = None, *, by: None = None, **options: Unpack[o.DistinctOptions]
) -> Distinct: ...
@overload
def distinct(data: Data, columns: Columns = None, *, by: By, **options: Unpack[o.DistinctOptions]) -> Groups: ...
@_of_rows
@spelt_out
def distinct(
    data: Data, columns: Columns = None, *, by: By | None = None, **options: Unpack[o.DistinctOptions]
) -> Distinct | Groups:
    """Count the different keys, in all or by group. Several columns make one key, and none the whole row."""
    with job_of("distinct", options, columns=columns, by=by) as job:
        return cast(Distinct | Groups, _answer(job, data))


@overload
def top(
    data: Data, columns: Columns = None, k: int | None = None, *, by: None = None, **options: Unpack[o.TopOptions]
) -> Top: ...
@overload
def top(
    data: Data, columns: Columns = None, k: int | None = None, *, by: By, **options: Unpack[o.TopOptions]
) -> TopGroups: ...
@_of_rows
@spelt_out
def top(
    data: Data, columns: Columns = None, k: int | None = None, *, by: By | None = None, **options: Unpack[o.TopOptions]
) -> Top | TopGroups:
    """List the k most frequent keys, 10 by default, in all or by group."""
    with job_of("top", options, columns=columns, k=k, by=by) as job:
        return cast(Top | TopGroups, _answer(job, data))


@overload
def quantiles(
    data: Data,
    columns: Columns = None,
    q: Shares | None = None,
    *,
    by: None = None,
    **options: Unpack[o.QuantilesOptions],
) -> Quantiles: ...
@overload
def quantiles(
    data: Data, columns: Columns = None, q: Shares | None = None, *, by: By, **options: Unpack[o.QuantilesOptions]
) -> QuantileGroups: ...
@_of_rows
@spelt_out
def quantiles(
    data: Data,
    columns: Columns = None,
    q: Shares | None = None,
    *,
    by: By | None = None,
    **options: Unpack[o.QuantilesOptions],
) -> Quantiles | QuantileGroups:
    """Find quantiles of one column of numbers or times: by default 0.5, 0.9, 0.95 and 0.99.

    The q-quantile of n values is the ⌈q·n⌉-th smallest, which NumPy calls "inverted_cdf".
    """
    with job_of("quantiles", options, columns=columns, q=q, by=by) as job:
        return cast(Quantiles | QuantileGroups, _answer(job, data))


@_of_rows
@spelt_out
def count(
    data: Data, columns: Columns = None, keys: Queries | None = None, **options: Unpack[o.CountOptions]
) -> Counts:
    """Estimate how often each of the keys occurs. The result can be given as `data` to ask about others."""
    with job_of("count", options, columns=columns) as job:
        return cast(Counts, _answer(job, data, keys))


@_of_rows
@spelt_out
def moments(data: Data, columns: Columns = None, **options: Unpack[o.MomentsOptions]) -> Moments:
    """Estimate the frequency moments F0, F1 and F2."""
    with job_of("moments", options, columns=columns) as job:
        return cast(Moments, _answer(job, data))


@_of_rows
@spelt_out
def profile(data: Data, columns: Columns = None, k: int | None = None, **options: Unpack[o.ProfileOptions]) -> Profile:
    """Describe each column: its empty cells, its number of distinct values, and its k commonest."""
    with job_of("profile", options, columns=columns, k=k) as job:
        return cast(Profile, _answer(job, data))


@_of_rows
@spelt_out
def compare(
    a: Data, b: Data, columns: Columns = None, *, columns_b: Columns = None, **options: Unpack[o.Keys]
) -> Comparison:
    """Say how the keys of two inputs overlap and differ. `columns_b` names the key in b, if it is not as in a."""
    with job_of("compare", options, columns=columns, columns_b=columns_b) as job:
        add_inputs(job, {"a": a, "b": b})
        return Comparison.from_json(job.run())


Saved = File | bytes | Result


@spelt_out
def merge(
    summaries: Saved | Iterable[Saved], *, keys: Queries | None = None, **options: Unpack[o.MergeOptions]
) -> Summarized | Decomposition:
    """Combine results, their summaries or saved files into the answer for all of their data.

    The answer is of the kind that they are. For a known type, give them to the function that made them.
    Results keep the `q`, `k` and `keys` that they were made with, unless others are given.
    """
    with job_of("merge", options) as job:
        for i, saved in enumerate([summaries] if is_file(summaries) else listed(summaries)):
            if is_file(saved):
                job.inputs.append(existing(saved))
            else:
                add_summary(job, saved, f"summaries[{i}]")
        if not job.inputs:
            raise CircaError("there are no summaries to merge")
        return _summarize(job, keys)
