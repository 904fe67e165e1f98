"""Merging result files."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring.experiments._dfr._experiment import DFR, DFR_WITH_STEPS
from gf2ring.experiments._engine._merging import merged
from gf2ring.experiments._engine._messages import warn
from gf2ring.experiments._engine._settings import check_confidence
from gf2ring.experiments._rare._error_floor import FLOOR
from gf2ring.experiments._rare._rare_dfr import RARE
from gf2ring.experiments._results._reader import Reader
from gf2ring.experiments._sweep._experiment import SWEEP
from gf2ring.experiments._timing._experiment import TIMING

if TYPE_CHECKING:
    import pandas as pd

_EXPERIMENTS = [DFR, TIMING, RARE, FLOOR, SWEEP]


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
        UserWarning: If trials or replicas are missing, as when one shard's file is left out; if an
            estimate is not reliable; or if the files may mean different code by one ``revision``.

    Raises:
        FileNotFoundError: If a path or pattern matches no file.
        ValueError: If a file is not ours, is of a newer format, or has an altered row.
    """
    require("experiments.load", "pandas", "scipy")
    check_confidence(confidence)
    kinds = {experiment.formats[-1].kind: experiment for experiment in _EXPERIMENTS}
    kinds["dfr"] = DFR_WITH_STEPS if histogram else DFR
    files = iter(found := expand(paths))
    for path in files:  # the first that is not empty decides the kind
        rows = iter(reader := Reader(path, [f for kind in _EXPERIMENTS for f in kind.formats]))
        first = list(islice(rows, 1))
        if reader.kind is not None:
            break
    experiment = kinds[reader.kind or "dfr"]
    others = chain.from_iterable(Reader(path, experiment.formats) for path in files)
    table = merged(experiment, chain(first, rows, others), confidence)
    if len(found) > 1 and "revision" in table and table["revision"].any():
        warn(
            "These files hold several revisions of one function, which each file numbers for "
            "itself. So a row may pool different code. Run today's code again under a new name."
        )
    return table


def expand(paths: Iterable[StrPath | Iterable[StrPath]]) -> list[Path]:
    """Return the files that these paths, patterns and lists of them name."""
    files = []
    for given in paths:
        if isinstance(given, str | os.PathLike):
            path = Path(given).expanduser()
            matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path))))
            if not matches:
                raise FileNotFoundError(f"No result file matches {path}.")
            files += matches
        elif isinstance(given, Iterable) and not isinstance(given, bytes):
            files += expand(given)
        else:
            raise TypeError(f"load takes paths of result files, not {type(given).__name__}.")
    if not files:
        raise ValueError("load needs at least one result file.")
    return files
