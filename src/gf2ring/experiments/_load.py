"""Merging result files."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol

from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring.experiments._intervals import check_confidence
from gf2ring.experiments._merge import Rates
from gf2ring.experiments._rare._error_floor import Floors
from gf2ring.experiments._rare._rare_dfr import Descents
from gf2ring.experiments._reader import Format, Reader, Row
from gf2ring.experiments._timing import Timings

if TYPE_CHECKING:
    import pandas as pd


class Merger(Protocol):
    """Turns the rows of one kind of result file into a table."""

    formats: ClassVar[Sequence[Format]]  # oldest first

    def add(self, row: Row) -> None: ...

    def table(self, confidence: float) -> pd.DataFrame: ...


def load(
    *paths: StrPath | Iterable[StrPath], confidence: float = 0.95, histogram: bool = False
) -> pd.DataFrame:
    """Merge the files that one kind of experiment wrote into the table that it returns.

    A trial that several rows cover is counted once. Different seeds of one setting are pooled,
    and different settings never are. A file may be read while a run is writing to it.

    Args:
        *paths: Files, patterns such as ``"part-*.csv"``, or lists of them.
        confidence: The level of the intervals around failure rates.
        histogram: Add the column ``histogram`` to failure rates, as `dfr` does.

    Warns:
        UserWarning: If trials or replicas are missing, as when one shard's file is left out, or if
            an estimate is not reliable.

    Raises:
        FileNotFoundError: If a path or pattern matches no file.
        ValueError: If a file is not ours, is of a newer format, or has an altered row.
    """
    require("experiments.load", "pandas", "scipy")
    check_confidence(confidence)
    formats = [form for kind in _KINDS for form in kind.formats]
    rates = Rates(histogram)
    merger: Merger | None = None
    for path in _expand(paths):
        reader = Reader(path, formats)
        rows = iter(reader)
        first = list(islice(rows, 1))  # by now the header is read
        if merger is None and reader.format is not None:
            kind = next(kind for kind in _KINDS if reader.format in kind.formats)
            merger, formats = rates if kind is Rates else kind(), list(kind.formats)
        for row in chain(first, rows):
            assert merger is not None
            merger.add(row)
    return (merger or rates).table(confidence)


def _expand(paths: Iterable[StrPath | Iterable[StrPath]]) -> list[Path]:
    files = []
    for given in paths:
        if isinstance(given, str | os.PathLike):
            path = Path(given).expanduser()
            matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path))))
            if not matches:
                raise FileNotFoundError(f"No result file matches {path}.")
            files += matches
        elif isinstance(given, Iterable) and not isinstance(given, bytes):
            files += _expand(given)
        else:
            raise TypeError(f"load takes paths of result files, not {type(given).__name__}.")
    if not files:
        raise ValueError("load needs at least one result file.")
    return files


_KINDS: list[type[Merger]] = [Rates, Timings, Descents, Floors]
