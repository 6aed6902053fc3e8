"""The inputs of the stream commands: files, saved summaries and tables in memory."""

import os
import re
from collections.abc import Hashable, Iterable

from circa._child import UsageError
from circa._job import Job, existing, is_file
from circa._keys import PERIODS, spell, split_period
from circa._libraries import InMemory, is_a
from circa._options import File
from circa._origin import Origin
from circa._record import Result
from circa._saved import MAGIC
from circa._spelling import listed
from circa._tables import Table, table_of

Data = File | bytes | Result | InMemory
"""A file or folder; a summary, or a result that has one; data in memory; or a list of paths, summaries and frames."""

_CONDITION = re.compile(r"""\s*(?:"((?:[^"]|"")*)"|'((?:[^']|'')*)'|([^=!<>~]*?))\s*[=!<>~]+\s*(.*?)\s*$""", re.DOTALL)
_ROW_OPTIONS = ("columns", "fields", "by", "where", "weight", "format", "log_format", "signed")


def is_summary(value: object) -> bool:
    return isinstance(value, Result) or (isinstance(value, bytes) and value.startswith(MAGIC))


def add_summary(job: Job, saved: object, alias: str) -> None:
    content = saved if isinstance(saved, bytes) else getattr(saved, "summary", None)
    if not isinstance(content, bytes):
        raise TypeError(f"{alias} is a {type(saved).__name__}, which has no summary")
    if isinstance(origin := getattr(saved, "_origin", None), Origin):
        job.origins.append(origin)
    elif dims := getattr(saved, "dims", None):
        job.origins.append(Origin(k=dims))
    job.inputs.append(job.put(alias, "circa" if content.startswith(MAGIC) else "theta", content))


def add_data(job: Job, data: object) -> None:
    """Add one input, or a list of them."""
    if isinstance(data, Iterable) and iter(data) is data and not hasattr(data, "__arrow_c_stream__"):
        data = list(data)
    if not isinstance(data, list | tuple) or not _are_inputs(job, data):
        add_inputs(job, {"data": data})
    else:
        add_inputs(job, {f"data[{i}]": item for i, item in enumerate(data)})


def _are_inputs(job: Job, items: list[object] | tuple[object, ...]) -> bool:
    """A list of strings is one of keys, unless an option shows that they name files with rows."""
    if not items:
        return False
    first = items[0]
    if isinstance(first, os.PathLike) or is_summary(first):
        return True
    if any(is_a(first, library, "DataFrame") for library in ("pandas", "polars")) or is_a(first, "pyarrow", "Table"):
        return True
    if not isinstance(first, str):
        return False
    if job.command == "profile" or any(option in job.options for option in _ROW_OPTIONS):
        return True
    if all(isinstance(item, str) and os.path.exists(item) for item in items):
        raise UsageError(
            "data is a list of strings that are all names of files; "
            "give pathlib.Path objects to read the files, or an array to count the names"
        )
    return False


def add_inputs(job: Job, inputs: dict[str, object]) -> None:
    given = dict(job.options)
    saved = "append" in given or any(
        is_summary(v) or (is_file(v) and str(v).endswith(".circa")) for v in inputs.values()
    )
    zones: set[str] = set()
    for alias, data in inputs.items():
        option = "columns_b" if alias == "b" and "columns_b" in given else "columns"
        if is_file(data):
            job.add_file(data)
        elif isinstance(data, bytes | Result):
            add_summary(job, data, alias)
        else:
            table = table_of(data)
            table.write(path := job.scratch(alias, "parquet"), _choose(job, table, given, saved, zones, option))
            job.inputs.append(path)
    if zones and "tz" not in given:
        if len(zones) > 1 or "" in zones:
            raise UsageError(f"the times are in the zones {sorted(z or 'unnamed' for z in zones)}; choose one with tz=")
        job.options["tz"] = zones.pop()


def _choose(job: Job, table: Table, given: dict[str, object], saved: bool, zones: set[str], option: str) -> list[int]:
    """Return the columns that the options need, and put circa's names for them in the options.

    The zones of the times that are bucketed or compared are added to `zones`. `option` is the one that names the key.
    """
    if "fields" in given:
        raise UsageError("fields= is for lines of text; data in memory has columns")
    places: list[int] = []

    def named(label: object) -> str:
        place, name = table.reach(label)
        if table.kind(place).name == "list" and name == table.name(place):
            raise UsageError(f"column {name!r} holds lists, and a cell must be one value; explode() it first")
        places.append(place)
        return name

    def timed(label: object) -> str:
        name = named(label)
        if (zone := table.kind(places[-1]).zone) is not None:
            zones.add(zone)
        return name

    def grouping(label: object) -> str:
        if not isinstance(label, str) or table.find(label) is not None:
            return named(label)
        column, period = split_period(label)
        if period:
            return f"{timed(column)}:{period}"
        if ":" in label and table.find(column := label.rpartition(":")[0]) is not None:
            raise UsageError(f"{label!r} has no such period; they are {', '.join(PERIODS)}, as in '{column}:day'")
        return named(label)

    def labels(option: str) -> list[object]:
        # A tuple can be one label, as under pandas' MultiIndex.
        value = given[option]
        return [value] if isinstance(value, tuple) and table.find(value) is not None else listed(value)

    if option in given:
        try:
            job.options[option] = [grouping(label) for label in labels(option)]
        except UsageError as error:
            slip = job.command == "count" or not any(isinstance(label, str) for label in labels(option))
            raise UsageError(f"{error}{job.misplaced() if slip else ''}") from None
        if not places:
            raise UsageError(f"{option}= needs at least one column")
    else:
        places += range(table.width)
    key = list(places)
    if "by" in given:
        job.options["by"] = [grouping(label) for label in labels("by")]
    if "weight" in given:
        job.options["weight"] = named(given["weight"])
    for condition in listed(given.get("where", ())):
        if found := _CONDITION.match(str(condition)):
            label = found[3] if found[3] is not None else found[1].replace('""', '"') if found[1] else found[2]
            # circa explains what is wrong with (a>1) & (b>2), and with a value that names a column, if it sees that.
            if not (label.startswith("(") and re.search(r"\)\s*([&|]|and|or)", found[4])):
                timed(label)
            places += (place for place in range(len(table.labels)) if table.name(place) == found[4])
    if option not in given:
        # The index is no part of a whole row. And a summary of a series should merge with one of its frame.
        one_series = table.width == 1 and table.named and job.command != "compare"
        if one_series or not set(places) <= set(key):
            job.options["columns"] = [table.name(place) for place in key]
    if saved:
        # A summary may bring groups and weights that need other columns.
        places += range(table.width)
    names = listed(job.options[option]) if option in given else [table.name(place) for place in key]
    kinds = {table.name(place): table.kind(place) for place in places}
    job.origins.append(Origin([str(name) for name in names if name != job.options.get("weight")], kinds))
    return places


def add_queries(job: Job, keys: Iterable[Hashable] | os.PathLike[str] | None) -> list[str]:
    """Ask for the counts of some keys, and return their spellings in order."""
    if keys is None:
        return []
    if isinstance(keys, os.PathLike):
        job.options["keys"] = existing(keys)
        return []
    if isinstance(keys, str | bytes):
        raise TypeError("keys is a list of keys, or the Path of a file of them, and not one key")
    wanted = list(dict.fromkeys(map(spell, keys)))
    # A command line holds few keys, and a file none with a line break. A blank first line looks like no other format.
    # A line such as "a,b" would be taken for a cell of CSV.
    job.options["key"] = apart = [key for key in wanted if not key or re.search(r'[\n\r]|^".*[,"].*"$', key)]
    lines = "\n".join(["", *sorted(set(wanted).difference(apart)), ""])
    job.options["keys"] = job.put("keys", "txt", lines.encode(errors="surrogateescape"))
    return wanted
