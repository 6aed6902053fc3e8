"""One call of a command: its options, its inputs and its answer."""

import contextlib
import json
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeGuard, cast

from circa._child import Child, CircaError, Feed, binary, child_of
from circa._libraries import is_a
from circa._options import File
from circa._origin import Origin
from circa._record import JsonObject
from circa._spelling import file_name, flags_of, listed

_COLUMN_OPTIONS = ("columns", "columns_b", "by", "drop", "keep", "triples", "weight", "source", "target")

_GRAPH_COMMANDS = ("graph", "cut", "spectrum", "expander", "score")

_THIRD_ARGUMENTS = {"quantiles": "q", "top": "k", "profile": "k", "count": "keys"}

_UNFIT_COLUMN = re.compile(r'column ".*(does not hold numbers|handles such cells)$')


def is_file(value: object) -> TypeGuard[File]:
    return isinstance(value, str | os.PathLike)


def existing(path: File) -> str:
    """Return the name of an input, or raise FileNotFoundError as `open` would."""
    os.stat(name := file_name(path))
    return name


def _is_computed(value: object) -> bool:
    """Whether a value is data or a recipe for it, as pandas and Polars take in place of a column's name."""
    return is_a(value, "pandas", "Series", "Grouper") or is_a(value, "polars", "Series", "Expr") or callable(value)


def _check_selection(options: dict[str, object]) -> None:
    if "where" in options:
        options["where"] = conditions = listed(options["where"])
        if not all(isinstance(condition, str) for condition in conditions):
            raise TypeError(
                'where= takes text such as "delay>10", or a list of such; '
                "for a mask or an expression, pass the rows themselves: frame[mask] or frame.filter(expression)"
            )
    for option in ("by", "weight"):
        value = options.get(option)
        if any(map(_is_computed, value if isinstance(value, list | tuple) else [value])):
            periods = ', or "time:day" for the days of the column time' if option == "by" else ""
            raise TypeError(f"{option}= takes the name of a column{periods}; make anything else a column first")


class Job:
    """`options` become flags, and `inputs` the arguments. Both are filled in as the data is put in the child's reach."""

    def __init__(self, child: Child, command: str, options: Mapping[str, object]) -> None:
        self.child = child
        self.command = command
        self.options = {name: value for name, value in options.items() if value is not None}
        _check_selection(self.options)
        if "weight" in options and options["weight"] is None and command.split()[-1] in _GRAPH_COMMANDS:
            # As in NetworkX.
            self.options.setdefault("unweighted", True)
        self.origins: list[Origin] = []
        """What is known of each input that is a stream's result or a table in memory."""
        self.inputs: list[str] = []
        self.feed: Feed | None = None
        self.notices: list[str] = []
        """What Python has to add to circa's own."""
        self.kept: dict[str, list[object]] = {}
        """The kept columns of a frame, which need not cross unless they go to a file."""

    def add_file(self, path: File) -> None:
        """A number would be a position from 0 to some readers and from 1 to others, so a file takes none."""
        for option in _COLUMN_OPTIONS:
            for column in listed(self.options.get(option, ())):
                if not isinstance(column, str):
                    raise TypeError(
                        f"{option} has {column!r}, but a file's column is a string: its name, or its position from 1"
                        + (self.misplaced() if option == "columns" else "")
                    )
        self.inputs.append(existing(path))

    def misplaced(self) -> str:
        """Return the advice for a value of `columns` that may have been meant for the argument after it."""
        name = _THIRD_ARGUMENTS.get(self.command)
        if name is None or name in self.options:
            return ""
        return f"; the second argument is columns, so give {name}= by name"

    def scratch(self, alias: str, extension: str) -> str:
        """Return the path of a new scratch file, which messages will call by an argument's name."""
        return self.child.path(f"{len(self.child.aliases)}.{extension}", alias)

    def put(self, alias: str, extension: str, content: bytes) -> str:
        Path(path := self.scratch(alias, extension)).write_bytes(content)
        return path

    def capture(self, option: str, extension: str) -> Path | None:
        """Send an output to a scratch file and return that, unless the user has named a file for it."""
        if option in self.options:
            return None
        self.options[option] = path = self.scratch(option, extension)
        return Path(path)

    def written(self, *options: str) -> bytes:
        """Return the content of the first of these outputs that was given."""
        return Path(file_name(next(cast(File, self.options[o]) for o in options if o in self.options))).read_bytes()

    def run(self) -> JsonObject:
        args = [*self.command.split(), "--json", *flags_of(self.options), "--", *self.inputs]
        try:
            out, traced = self.child.run(args, self.feed)
        except CircaError as error:
            if _UNFIT_COLUMN.search(str(error)):
                raise type(error)(f"{error}; drop= leaves columns out, and columns= chooses them") from None
            raise
        if traced:
            sys.stderr.write(traced)
        # Under `every`, the last of the answers is the whole one.
        answer = read_answer(self.child, out[out.rfind(b"\n", 0, -1) + 1 :])
        answer["notices"] = [*self.notices, *cast(list[str], answer["notices"])]
        return answer


def read_answer(child: Child, out: bytes) -> JsonObject:
    answer: JsonObject = json.loads(out)
    answer["notices"] = [child.reword(notice) for notice in cast(list[str], answer["notices"])]
    return answer


@contextlib.contextmanager
def job_of(command: str, options: Mapping[str, object], **named: object) -> Iterator[Job]:
    with child_of(binary()) as child:
        yield Job(child, command, {**options, **named})


def read_rows(path: Path) -> tuple[list[str], list[Sequence[object]]]:
    """Return the names and the columns of an output in JSON Lines. Two columns may have one name."""
    with path.open("rb") as file:
        first = file.readline()
        names = [name for name, _ in json.loads(first or "{}", object_pairs_hook=list)]
        text = b"[" + (first + file.read()).rstrip().replace(b"\n", b",") + b"]"
    rows = json.loads(text, object_pairs_hook=lambda pairs: [value for _, value in pairs])
    return names, list(zip(*rows, strict=True))
