"""The rows of `error_floor`, from a count and a descent for each overlap."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gf2ring import Ring
from gf2ring.experiments._dfr._settings import Setting
from gf2ring.experiments._engine._experiment import Values
from gf2ring.experiments._rare._estimates import CONTRADICTED, COUNTED, Estimate, counted, is_below
from gf2ring.experiments._rare._examples import examples_of
from gf2ring.experiments._rare._features import Code, densities, log2_sum

_FAILURES_TO_PREFER = 30  # from which on a count is reported, and not the descent


class Overlap(NamedTuple):
    """What is known of the errors at one overlap that fail and have no nearer word."""

    level: int
    trials: int
    failures: int
    decodings: int
    descent: Estimate | None  # of their share
    doubt: str  # of the descent
    examples: Sequence[Sequence[int]]

    def is_contradicted(self) -> bool:
        if self.descent is None or not self.trials:
            return False
        count = counted(self.failures, self.trials)
        return is_below(count, self.descent) or is_below(self.descent, count)


def floor_rows(
    setting: Setting, overlaps: Iterable[Overlap], confidence: float
) -> Iterator[Values]:
    """The overlaps fall. A count that contradicts the descent casts doubt on all of it below."""
    table = densities(Code(setting.r, setting.d, setting.t, setting.blocks), "overlap")
    ring, sums, carried = Ring(setting.r), [-math.inf] * 3, ""
    for found in overlaps:
        if found.is_contradicted():
            carried = CONTRADICTED
        doubt = carried or found.doubt
        if found.descent and found.failures < (1 if doubt else _FAILURES_TO_PREFER):
            method, rates = "descent", found.descent.log2_ends(confidence)
        else:
            count = (
                counted(found.failures, found.trials, confidence)
                if found.trials
                else Estimate(high=1)
            )
            method, rates = "counted" if found.failures else "bounded", count.log2_ends()
            doubt = "too few failures were counted" * (0 < found.failures < COUNTED)
        density = float(table[found.level])
        ends = [density + rate for rate in rates]
        sums = [s if math.isnan(x) else log2_sum([s, x]) for s, x in zip(sums, ends, strict=True)]
        yield {
            "overlap": found.level,
            "method": method,
            "trials": found.trials,
            "failures": found.failures,
            "log2_density": density,
            "log2_rate": rates[0],
            **dict(zip(("log2_term", "log2_low", "log2_high"), ends, strict=True)),
            "log2_sum": sums[0] if sums[0] > -math.inf else math.nan,
            "log2_sum_low": sums[1],
            "log2_sum_high": sums[2],
            "reliable": not doubt,
            "decodings": found.decodings,
            "doubt": doubt,
            "examples": examples_of(found.examples, ring, setting.d, setting.blocks),
        }
