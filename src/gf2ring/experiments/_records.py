"""What a failure-rate file records: a setting, a seed, a range of trials, and which failed."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring.experiments._cells import INTEGER, SEED, WORD, WORDS, Codec, labelled, optional
from gf2ring.experiments._reader import Format, Row
from gf2ring.experiments._settings import FIRST_COLUMNS, SETTING_COLUMNS, Setting

Indices = NDArray[np.int64]
Histogram = tuple[tuple[int, int], ...]

# The bitmap of this many trials fits in one cell of a spreadsheet.
LARGEST_CHUNK = 1 << 16

_ALGORITHMS_1 = {"bgf", "bg", "classic", "backflip", "bike_flip"}
_CLASSES_1 = {"fresh", "fixed", "own", "filtered", "type1", "type2", "type3"}
_CLASSES_1 |= {"uniform", "N", "2N", "C"}


class Chunk(NamedTuple):
    """Trials ``start`` to ``stop - 1``, and in ascending order those of them that failed.

    ``steps`` pairs each number of steps with how many of the others needed it, if that is known.
    """

    start: int
    stop: int
    failed: Indices
    steps: Histogram | None = None

    def within(self, start: int, stop: int) -> Chunk:
        """Return the part that lies in ``range(start, stop)``, which may be empty."""
        if start <= self.start and self.stop <= stop:
            return self
        start = max(start, self.start)
        stop = max(start, min(stop, self.stop))
        first, last = np.searchsorted(self.failed, [start, stop])
        return Chunk(start, stop, self.failed[first:last])

    def up_to_failure(self, number: int) -> Chunk:
        """Return the part that ends with this failure, counted from 1, or all if it has fewer."""
        if number > len(self.failed):
            return self
        return self.within(self.start, int(self.failed[number - 1]) + 1 if number > 0 else 0)


class Record(NamedTuple):
    """One row of a file.

    Attributes:
        sharded: The number of trials in all shards, or None.
        continues: The rule's digest in the rows of version 1 that this run took over, or None.
    """

    setting: Setting
    seed: int
    chunk: Chunk
    sharded: int | None
    continues: str | None = None
    has_old_digest: bool = False

    @property
    def continued_setting(self) -> Setting:
        """The setting of the rows that ``continues`` speaks of."""
        return self.setting._replace(threshold_digest=self.continues)

    def fits_version_1(self) -> bool:
        """Whether a release that knows only that version would understand the setting."""
        s = self.setting
        news = s.blocks != 2 or s.options or s.algorithm_digest or s.threshold_digest
        classes = {name.partition(":")[0] for name in (s.keys, s.errors)}
        return not news and s.algorithm in _ALGORITHMS_1 and classes <= _CLASSES_1

    def to_row(self) -> Row:
        """Return the values of the file's columns."""
        start, stop, failed, steps = self.chunk
        return {
            **self.setting.to_row(),
            "seed": self.seed,
            "range": (start, stop),
            "sharded": self.sharded,
            "trials": stop - start,
            "failures": len(failed),
            "failed": _write_offsets(failed - start, stop - start),
            "histogram": _write_histogram(steps or ()),
            "continues": self.continues,
        }

    @classmethod
    def from_row(cls, row: Row) -> Record:
        """Undo ``to_row``, for a row of any version."""
        start, stop = row["range"]
        setting, first_version = Setting.from_row(row), "histogram" not in row
        steps = None if first_version else _read_histogram(row["histogram"])
        chunk = Chunk(start, stop, start + _read_offsets(row["failed"]), steps)
        old_digest = first_version and setting.threshold_digest is not None
        return cls(setting, row["seed"], chunk, row["sharded"], row.get("continues"), old_digest)


def _write_histogram(steps: Histogram) -> str:
    return "steps:" + " ".join(f"{number}={count}" for number, count in steps)


def _read_histogram(cell: str) -> Histogram:
    numbers = map(int, cell.removeprefix("steps:").replace("=", " ").split())
    return tuple(zip(numbers, numbers, strict=True))


def _write_offsets(offsets: Indices, trials: int) -> str:
    """List the offsets, or where that is longer give a bitmap, lowest bit first."""
    if len(offsets) * len(f" {trials}") <= trials // 4:
        return "at:" + " ".join(map(str, offsets.tolist()))
    bits = np.zeros(trials, np.uint8)
    bits[offsets] = 1
    return "bits:" + np.packbits(bits, bitorder="little").tobytes().hex()


def _read_offsets(cell: str) -> Indices:
    form, _, text = cell.partition(":")
    if form == "at":
        return np.array(text.split(), np.int64)
    bits = np.unpackbits(np.frombuffer(bytes.fromhex(text), np.uint8), bitorder="little")
    return np.flatnonzero(bits).astype(np.int64)


def _read_range(cell: str) -> tuple[int, int]:
    first, last = map(int, cell.split("to"))
    return first, last + 1


_CHUNK_COLUMNS = {
    "seed": SEED,
    "range": Codec(lambda span: f"{span[0]} to {span[1] - 1}", _read_range),
    "sharded": optional(labelled("of", INTEGER)),
    "trials": INTEGER,
    "failures": INTEGER,
    "failed": WORDS,
}
DFR_1 = Format("dfr", 1, {name: SETTING_COLUMNS[name] for name in FIRST_COLUMNS} | _CHUNK_COLUMNS)
DFR_2 = Format(
    "dfr",
    2,
    {
        **DFR_1.columns,
        **SETTING_COLUMNS,
        "histogram": WORDS,
        "continues": optional(labelled("digest", WORD)),
    },
)
DFR_FORMATS = (DFR_1, DFR_2)
