"""Resuming the jobs of a run from its file, and adding to that file."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from gf2ring._util.files import StrPath
from gf2ring.experiments._job import Job
from gf2ring.experiments._reader import Row
from gf2ring.experiments._records import DFR_1, DFR_FORMATS, Chunk, Record
from gf2ring.experiments._settings import Setting
from gf2ring.experiments._writer import resume


@contextmanager
def stored(
    out: StrPath | None, jobs: Sequence[Job], seed: int, sharded: int | None
) -> Iterator[Callable[[Job, Chunk], None]]:
    """Give the jobs what the file holds, and yield a function that saves a new chunk."""
    by_setting = {job.case.setting: job for job in jobs}
    old_rules = _OldRules(jobs)

    def found(row: Row) -> None:
        record = Record.from_row(row)
        if old_rules.set_aside(record, wanted=record.seed == seed) or record.seed != seed:
            return
        if record.setting in by_setting:
            by_setting[record.setting].recall(record.chunk)

    def save(job: Job, chunk: Chunk) -> None:
        if out is not None:
            record = Record(job.case.setting, seed, chunk, sharded, continued.get(job))
            old_will_do = job.tally.steps is None and record.fits_version_1()
            append(record.to_row(), DFR_1 if old_will_do else None)

    with resume(out, DFR_FORMATS, found) as append:
        continued = old_rules.hand_over(out)
        for job in jobs:
            job.settle()
        yield save


class _OldRules:
    """Rows of version 1 that name a user's rule, by a digest that misses small edits.

    The first rule with that digest to extend them takes them over, and its rows say so. From
    then on, they count for no other.
    """

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs = jobs
        self._chunks: dict[Setting, list[Chunk]] = defaultdict(list)
        self._heirs: dict[Setting, set[Setting]] = defaultdict(set)

    def set_aside(self, record: Record, wanted: bool) -> bool:
        """Take note of a row, and say whether it is one of these."""
        if record.continues:
            self._heirs[record.continued_setting].add(record.setting)
        if record.has_old_digest and wanted:
            self._chunks[record.setting].append(record.chunk)
        return record.has_old_digest

    def hand_over(self, out: StrPath | None) -> dict[Job, str]:
        """Give the rows to their jobs. Return the old digest of each job that got some."""
        claims: dict[Setting, list[Job]] = defaultdict(list)
        for job in self._jobs:
            if self._chunks and job.case.setting.threshold_digest:
                digest = job.case.decoder._rule_digest(version=1)
                claims[job.case.setting._replace(threshold_digest=digest)].append(job)
        continued = {}
        for old, jobs in claims.items():
            heirs = self._heirs[old]
            jobs = [job for job in jobs if not heirs or job.case.setting in heirs]
            if len(jobs) == 1 and old in self._chunks:
                continued[jobs[0]] = str(old.threshold_digest)
                for chunk in self._chunks[old]:
                    jobs[0].recall(chunk)
                if not heirs:
                    warnings.warn(
                        f"{out} knows the rule {old.threshold!r} by a digest of version 1, which "
                        "can miss a small edit. Its rows are counted. If the rule has changed "
                        "since they were written, give it a new name.",
                        stacklevel=1,
                    )
        return continued
