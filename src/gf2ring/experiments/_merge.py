"""Merging the rows of failure-rate files."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar

from gf2ring.experiments._reader import Format, Row
from gf2ring.experiments._records import DFR_FORMATS, Record
from gf2ring.experiments._settings import Setting
from gf2ring.experiments._summary import Counts, summary
from gf2ring.experiments._tally import Tally

if TYPE_CHECKING:
    import pandas as pd


class _Run:
    """What the files hold of one setting and seed."""

    def __init__(self, histogram: bool) -> None:
        self.tally = Tally()
        self.stepped = Tally(histogram=True) if histogram else None
        self.sharded = 0

    def add(self, record: Record) -> None:
        self.tally.add(record.chunk)
        if self.stepped is not None:
            self.stepped.add(record.chunk)
        if record.sharded:
            self.sharded = max(self.sharded, record.sharded)


class Rates:
    """The tallies of every setting and seed in some files."""

    formats: ClassVar[Sequence[Format]] = DFR_FORMATS

    def __init__(self, histogram: bool = False) -> None:
        self._histogram = histogram
        self._runs: dict[Setting, dict[int, _Run]] = defaultdict(
            lambda: defaultdict(lambda: _Run(histogram))
        )
        # Rows that know a rule by the digest of version 1, and the settings that continue them.
        self._old: list[Record] = []
        self._heirs: dict[Setting, set[Setting]] = defaultdict(set)

    def add(self, row: Row) -> None:
        record = Record.from_row(row)
        if record.continues:
            self._heirs[record.continued_setting].add(record.setting)
        if record.has_old_digest:
            self._old.append(record)
        else:
            self._runs[record.setting][record.seed].add(record)

    def table(self, confidence: float) -> pd.DataFrame:
        for record in self._old:
            heirs = self._heirs[record.setting]
            setting = min(heirs) if len(heirs) == 1 else record.setting
            self._runs[setting][record.seed].add(record)
        for message in self._gaps():
            warnings.warn(message, stacklevel=3)
        rows = list(self._pooled())
        if self._histogram and (lacking := sum(row.histogram is None for row in rows)):
            warnings.warn(
                f"{lacking} of {len(rows)} settings have no histogram, since some of their rows "
                "are of version 1 or overlap. dfr(..., histogram=True, out=...) fills them in.",
                stacklevel=3,
            )
        return summary(rows, confidence, self._histogram)

    def _gaps(self) -> Iterator[str]:
        for setting, runs in self._runs.items():
            for run in runs.values():
                if gaps := run.tally.gaps(0, max(run.tally.end, run.sharded), most=4):
                    spans = ", ".join(f"{start} to {stop - 1}" for start, stop in gaps[:3])
                    yield (
                        f"The results for r={setting.r}, d={setting.d}, t={setting.t} have a gap: "
                        f"trials {spans}{', ...' if gaps[3:] else ''} are missing. A run is "
                        "unfinished, or a shard's file was left out; the other trials are counted."
                    )

    def _pooled(self) -> Iterator[Counts]:
        for setting in sorted(self._runs, key=lambda s: (s.d, s.t, repr(s[3:5]), s.r, repr(s))):
            seeds, runs = zip(*sorted(self._runs[setting].items()), strict=True)
            trials = sum(run.tally.trials for run in runs)
            failures = sum(run.tally.failures for run in runs)
            seed = seeds if seeds[1:] else seeds[0]
            yield Counts(setting, seed, trials, failures, _pooled_histogram(runs))


def _pooled_histogram(runs: Iterable[_Run]) -> tuple[int, ...] | None:
    total = Tally(histogram=True)
    assert total.steps is not None
    for run in runs:
        if run.stepped is None or run.stepped.trials != run.tally.trials:
            return None
        total.steps.update(run.stepped.steps)
    return total.histogram()
