"""What a failure-rate file records: a setting, a seed, a range of trials, and which failed."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring.bike import Decoder
from gf2ring.experiments._cells import INTEGER, PAIR, SEED, TEXT, WORD, Codec, labelled, optional
from gf2ring.experiments._reader import Format, Row

Indices = NDArray[np.int64]

# The bitmap of this many trials fits in one cell of a spreadsheet.
LARGEST_CHUNK = 1 << 16


class Setting(NamedTuple):
    """All that decides a failure rate. Counts are added up only within one setting."""

    r: int
    d: int
    t: int
    algorithm: str
    threshold: str
    threshold_digest: str | None
    iterations: int
    steps: int
    gray_margin: int | None
    masked_threshold: int | None
    delta: int | None
    lifetime: tuple[float, float] | None
    keys: str
    errors: str

    @classmethod
    def of(cls, decoder: Decoder, keys: str, errors: str) -> Setting:
        """Return the setting of a decoder, with its resolved values."""
        rule = decoder.threshold
        return cls(
            r=decoder.r,
            d=decoder.d,
            t=decoder.t,
            algorithm=decoder.algorithm,
            threshold=rule if isinstance(rule, str) else rule.name,
            threshold_digest=decoder._rule_digest() or None,
            iterations=decoder.iterations,
            steps=decoder.steps,
            gray_margin=decoder.gray_margin,
            masked_threshold=decoder.masked_threshold,
            delta=decoder.delta,
            lifetime=decoder.lifetime,
            keys=keys,
            errors=errors,
        )


class Chunk(NamedTuple):
    """Trials ``start`` to ``stop - 1``, and in ascending order those of them that failed."""

    start: int
    stop: int
    failed: Indices

    def within(self, start: int, stop: int) -> Chunk:
        """Return the part that lies in ``range(start, stop)``, which may be empty."""
        start = max(start, self.start)
        stop = max(start, min(stop, self.stop))
        first, last = np.searchsorted(self.failed, [start, stop])
        return Chunk(start, stop, self.failed[first:last])


class Record(NamedTuple):
    """One row of a file. ``sharded`` is the number of trials in all shards, or None."""

    setting: Setting
    seed: int
    chunk: Chunk
    sharded: int | None

    def to_row(self) -> Row:
        """Return the values of the file's columns."""
        start, stop, failed = self.chunk
        return {
            **self.setting._asdict(),
            "seed": self.seed,
            "range": (start, stop),
            "sharded": self.sharded,
            "trials": stop - start,
            "failures": len(failed),
            "failed": _write_offsets(failed - start, stop - start),
        }

    @classmethod
    def from_row(cls, row: Row) -> Record:
        """Undo ``to_row``."""
        start, stop = row["range"]
        chunk = Chunk(start, stop, start + _read_offsets(row["failed"]))
        setting = Setting._make(row[name] for name in Setting._fields)
        return cls(setting, row["seed"], chunk, row["sharded"])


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
    first, last = map(int, re.split(r"\s+to\s+", cell))
    return first, last + 1


DFR_FORMAT = Format(
    "dfr",
    1,
    {
        "r": INTEGER,
        "d": INTEGER,
        "t": INTEGER,
        "algorithm": WORD,
        "threshold": labelled("rule", TEXT),
        "threshold_digest": optional(labelled("digest", WORD)),
        "iterations": INTEGER,
        "steps": INTEGER,
        "gray_margin": optional(INTEGER),
        "masked_threshold": optional(INTEGER),
        "delta": optional(INTEGER),
        "lifetime": optional(labelled("affine", PAIR)),
        "keys": WORD,
        "errors": WORD,
        "seed": SEED,
        "range": Codec(lambda span: f"{span[0]} to {span[1] - 1}", _read_range),
        "sharded": optional(labelled("of", INTEGER)),
        "trials": INTEGER,
        "failures": INTEGER,
        "failed": WORD,
    },
)
