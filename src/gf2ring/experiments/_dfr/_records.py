"""What a failure-rate file records: a setting, a seed, a range of trials, and which failed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gf2ring.experiments._dfr._settings import SETTING_COLUMNS
from gf2ring.experiments._engine._experiment import RUN_COLUMNS
from gf2ring.experiments._results._cells import INTEGER, RANGE, WORDS, Codec, labelled, optional
from gf2ring.experiments._results._rows import Format, Row

Indices = NDArray[np.int64]


def chunk_values(start: int, failed: NDArray[np.bool_], steps: NDArray[Any]) -> dict[str, Any]:
    """Return the results in the row for these trials, which are numbered from ``start``."""
    offsets, trials = np.flatnonzero(failed), len(failed)
    if len(offsets) * len(f" {trials}") <= trials // 4:
        cell = "at:" + " ".join(map(str, offsets.tolist()))
    else:  # a bitmap is shorter
        cell = "bits:" + np.packbits(failed, bitorder="little").tobytes().hex()
    numbers, counts = np.unique(steps[~failed], return_counts=True)
    return {
        "range": (start, start + trials),
        "trials": trials,
        "failures": len(offsets),
        "failed": cell,
        "histogram": dict(zip(numbers.tolist(), counts.tolist(), strict=True)),
    }


def failed_in(row: Row) -> Indices:
    """Return the ascending indices of the trials that failed."""
    form, _, text = row["failed"].partition(":")
    if form == "at":
        offsets = np.array(text.split(), np.int64)
    else:
        bitmap = np.frombuffer(bytes.fromhex(text), np.uint8)
        offsets = np.flatnonzero(np.unpackbits(bitmap, bitorder="little")).astype(np.int64)
    return offsets + int(row["range"][0])


def _write_histogram(steps: Mapping[int, int]) -> str:
    return " ".join(f"{number}={count}" for number, count in steps.items())


def _read_histogram(cell: str) -> dict[int, int]:
    numbers = map(int, cell.replace("=", " ").split())
    return dict(zip(numbers, numbers, strict=True))


_SHARED = {**SETTING_COLUMNS, **RUN_COLUMNS}
_NEW_IN_2 = ("blocks", "algorithm_digest", "options")
_COLUMNS_1 = {
    **{name: codec for name, codec in SETTING_COLUMNS.items() if name not in _NEW_IN_2},
    "seed": RUN_COLUMNS["seed"],
    "range": RANGE,
    "sharded": RUN_COLUMNS["sharded"],
    "trials": INTEGER,
    "failures": INTEGER,
    "failed": WORDS,
}
_HISTOGRAM = optional(labelled("steps", Codec(_write_histogram, _read_histogram)))
_COLUMNS_2 = _COLUMNS_1 | SETTING_COLUMNS | {"histogram": _HISTOGRAM} | RUN_COLUMNS
DFR_FORMATS = (Format("dfr", 1, _COLUMNS_1, _SHARED), Format("dfr", 2, _COLUMNS_2, _SHARED))
