"""The least block size at which a decoder meets a failure rate."""

from __future__ import annotations

import bisect
import html
import itertools
import math
import numbers
import time
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from gf2ring import mdpc
from gf2ring._ring.primes import primitive_primes
from gf2ring._util.chances import log_overlaps
from gf2ring._util.checks import MAX_R, integer, show
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring.experiments._analysis._decoders import check_options, completed, least_where
from gf2ring.experiments._dfr._experiment import dfr as count
from gf2ring.experiments._engine._messages import progress_bar, warn
from gf2ring.experiments._engine._settings import check_confidence
from gf2ring.experiments._rare._rare_dfr import Rate, rate_by_cause

if TYPE_CHECKING:
    import pandas as pd

_REACH = 16  # the default max_r, as a multiple of the size at which half of the trials fail
_LAST_WATERFALL = 64  # how far that size is looked for, as a multiple of d t
_UNDECIDED = 3  # the unreliable sizes after which the search ends. One near the target counts half
_NEAR = 6  # in bits: an unreliable estimate this near the target is too close to decide
_PARTIAL = 8  # in bits: a sum this far below its upper end leaves out the largest causes
_USUAL_SIZES = 8  # how many a search tries
_USUAL_TRIALS = 2e7  # about as many take the time of a rate that is too small to count
_TOO_LONG = timedelta(days=365)


class OutOfReachError(ValueError):
    """No size will do for these weights."""


@dataclass(frozen=True, eq=False, repr=False)
class LeastR:
    """What `least_r` found. It is an estimate, and too small if a kind of failure was missed.

    Attributes:
        r: The least usable prime that meets the target, or None.
        cause: The largest cause of failure found at r; without an r, at the last size tried.
        evidence: A row for each size tried and each cause searched for. It has the cause's
            ``log2_term``, its interval and its ``method``, and then the sum over causes,
            ``log2_dfr``, its upper end ``log2_sum_high``, and whether the size ``meets`` the
            target. An estimate that is not ``reliable`` says why in ``doubt``. The search of a size
            ends once it misses the target, so its sum and upper end may leave out causes. A size
            can also pass by its upper end alone: ``log2_dfr`` is then NaN.
        reason: The outcome, in words.
        decoder: The `mdpc.Decoder` at r, or None.
    """

    r: int | None
    cause: str
    evidence: pd.DataFrame
    reason: str
    decoder: mdpc.Decoder | None

    def __repr__(self) -> str:
        return f"<LeastR: {self.reason}>"

    def _repr_html_(self) -> str:
        table = self.evidence.to_html(index=False, float_format="{:.1f}".format)
        return f"<p>{html.escape(self.reason)}</p>{table}"


def least_r(
    d: int,
    t: int,
    *,
    dfr: float,
    seed: int,
    max_r: int | None = None,
    out: StrPath | None = None,
    workers: int | None = None,
    executor: Any = None,
    confidence: float = 0.95,
    progress: bool | None = None,
    **decoder_options: Any,
) -> LeastR:
    """Find the least prime r, with 2 primitive, at which the failure rate meets a target.

    Quick counts find the waterfall. At each size that it tries from there, it adds up the causes
    of failure over all keys as `rare_dfr` does, until the interval decides. A size meets the
    target if the estimate is reliable and its upper end does, so one within a few bits of the
    target may be passed over. The rate is taken to fall as r grows.
    **The result is an estimate and no proof**, and says nothing of attacks.

    Args:
        d: The weight of each block of the key.
        t: The weight of the error.
        dfr: The target, such as ``2**-64``.
        seed: A non-negative integer, which fixes the result.
        max_r: The largest size to try. By default, 16 times that at which half of the trials fail,
            or 64 d t if more than half fail up to there.
        out: A CSV file that saves the work. The same call resumes, and `load` reads it.
        workers: As for `dfr`.
        executor: As for `dfr`.
        confidence: The level of the two-sided intervals.
        progress: Whether to show bars. By default, only in terminals and notebooks.
        **decoder_options: Those of `mdpc.Decoder`, such as ``algorithm``, ``iterations`` and
            ``blocks``. Without a ``threshold``, each size gets `mdpc.Threshold.fitted`, and
            ``"bike_flip"`` gets a ``delta`` of about d / 22, as at BIKE's levels.

    Returns:
        A `LeastR`.

    Raises:
        ValueError: If no decoder at all could meet the target by ``max_r``, or if the search
            would take over a year of CPU time.

    Warns:
        UserWarning: If there is no r, because the rate stays too high or is not reliable.

    Examples:
        >>> found = least_r(15, 18, dfr=2**-10, seed=1)
        >>> found.r, found.cause
        (523, 'waterfall')
    """
    require("experiments.least_r", "pandas", "scipy")
    check_options(decoder_options, least_r)
    check_confidence(confidence)
    d, t, goal = integer("d", d, 1, MAX_R // 2), integer("t", t, 1, MAX_R), log2_target(dfr)
    smallest = max(2 * d, t, 4)
    limit = MAX_R if max_r is None else integer("max_r", max_r, smallest, MAX_R)
    blocks = integer("blocks", decoder_options.get("blocks", 2), 2)
    if max_r is not None and not primitive_primes(smallest, limit):
        raise ValueError(f"No prime from {smallest} to max_r={limit} has 2 primitive.")
    refuse_hopeless(limit, d, t, blocks, goal)
    where: dict[str, Any] = {"seed": seed, "workers": workers, "executor": executor}

    def options(r: int) -> dict[str, Any]:
        return completed(r, d, t, decoder_options)

    def first_below(rate: float, start: int, growth: float) -> int | None:
        def is_below(r: int) -> bool:
            how = where | options(r)
            row = count(r, d, t, trials=round(16 / rate), max_failures=16, progress=False, **how)
            return bool(row.failures[0] < 16)

        return least_where(is_below, start, limit, growth)

    if d * t > MAX_R:
        raise ValueError(f"With d={d} and t={t}, r would be about d t, above the limit of {MAX_R}.")
    typical = min(limit, max(smallest, d * t))
    cost = _expected_time(typical, d, t, options(typical), goal)
    if cost > _TOO_LONG:
        raise ValueError(
            f"With d={d} and t={t}, the search would take roughly {cost.days / 365:.0f} years of "
            "CPU time. Take a smaller code, a quicker decoder or a higher 'dfr'."
        )

    # No decoder gets near r = d t / 2. Two points of the waterfall give the first line.
    limit = min(limit, _LAST_WATERFALL * d * t) if max_r is None else limit
    top = first_below(1 / 2, min(limit, max(smallest, d * t // 2)), 1.25) or limit
    limit = min(MAX_R, _REACH * top) if max_r is None and top < limit else limit
    refuse_hopeless(limit, d, t, blocks, goal)
    search = _Search(primitive_primes(smallest, limit), goal)
    starts = [top, first_below(1 / 128, top, 1.02) or limit]

    where |= {"out": out, "confidence": confidence, "progress": progress}
    with progress_bar(_USUAL_SIZES, 0, "sizes", progress) as bar:
        while (r := search.next_size(starts)) is not None:
            bar.total = max(bar.total, bar.n + 1)
            bar.set_postfix_str(f"trying r = {r}; roughly {cost} of CPU in all", refresh=bar.n > 1)
            search.rates[r] = rate_by_cause(r, d, t, target=2.0**goal, **where, **options(r))
            bar.update()
        bar.total = bar.n
    r, cause, reason = search.outcome()
    if r is None:
        warn(reason)
    decoder = None if r is None else mdpc.Decoder(r, d, t, **options(r))
    return LeastR(r, cause, evidence_of(search.rates, goal), reason, decoder)


def _expected_time(r: int, d: int, t: int, options: dict[str, Any], goal: float) -> timedelta:
    """Estimate a search's CPU time, to within a factor of a few, from the pace of trials at r."""
    for trials in (4**power for power in itertools.count()):
        start = time.process_time()
        count(r, d, t, trials=trials, seed=0, workers=1, progress=False, **options)
        seconds = time.process_time() - start
        if trials > 1 and seconds >= 0.05:  # the first call pays for imports
            break
    needed = _USUAL_SIZES * min(_USUAL_TRIALS, 64 * 2**-goal)
    return timedelta(seconds=math.ceil(needed * seconds / trials))


def log2_target(dfr: object) -> float:
    if isinstance(dfr, bool) or not isinstance(dfr, numbers.Real):
        raise TypeError(f"'dfr' must be a number such as 2**-64, not {show(dfr)}.")
    if not 2.0**-1000 <= float(dfr) < 1:
        raise ValueError(
            f"'dfr' is the rate itself, such as 2**-64, and must be from 2**-1000 to below 1, not "
            f"{show(dfr)}. (In Python, 2^-64 is not a power.)"
        )
    return math.log2(float(dfr))


def refuse_hopeless(r: int, d: int, t: int, blocks: int, goal: float) -> None:
    """Refuse a target that no decoder meets at any size up to r.

    An error that shares d positions with the codeword (h1, h0) has the syndrome and the weight of
    its sum with that word. At most one of the two is decoded.
    """
    if t >= d and (least := log_overlaps(blocks * r, 2 * d, t)[d] / math.log(2) - 1) > goal:
        raise OutOfReachError(
            f"With d={d} and t={t}, every decoder fails at a rate above 2^{least:.1f} up to r={r}, "
            f"since codewords of weight {2 * d} make errors ambiguous. For 2^{goal:.1f}, raise d"
            + (" or 'max_r'." if r < MAX_R else ".")
        )


def meets(rate: Rate, goal: float) -> bool:
    return rate.reliable and rate.log2_high <= goal


def _is_partial(rate: Rate) -> bool:
    return rate.log2_high > rate.log2_dfr + _PARTIAL


def evidence_of(rates: dict[int, Rate], goal: float) -> pd.DataFrame:
    import pandas as pd

    def total(rate: Rate) -> float:
        return math.nan if meets(rate, goal) and _is_partial(rate) else rate.log2_dfr

    unseen = ("none was met", math.nan, math.nan, math.nan, "")
    rows = [
        (r, *term, total(rate), rate.log2_high, meets(rate, goal), rate.reliable, rate.doubt)
        for r, rate in sorted(rates.items())
        for term in rate.causes or [unseen]
    ]
    terms = ["cause", "log2_term", "log2_low", "log2_high", "method"]
    sums = ["log2_dfr", "log2_sum_high", "meets", "reliable", "doubt"]
    return pd.DataFrame(rows, columns=["r", *terms, *sums])


def _depth(log2_rate: float) -> float:
    """A normal tail is about straight on this scale, and so is the waterfall."""
    return math.sqrt(max(0.0, -log2_rate))


class _Search:
    """The secant method for the rate's depth against log(r), over the primes, within a bracket."""

    def __init__(self, primes: list[int], goal: float) -> None:
        self.primes, self.goal = primes, goal
        self.rates: dict[int, Rate] = {}  # in the order in which they were tried

    def _is_undecided(self, r: int) -> bool:
        """Missed failures only lower an estimate, so even an unreliable one can reject a size."""
        return not (self.rates[r].reliable or self.rates[r].log2_low > self.goal)

    def _seems_enough(self, r: int) -> bool:
        """An unreliable estimate far below the target still suggests that r is large enough."""
        rate = self.rates[r]
        is_far_below = not rate.log2_dfr > self.goal - _NEAR
        return meets(rate, self.goal) or (self._is_undecided(r) and is_far_below)

    def _bracket(self) -> tuple[int, int]:
        """Return the indices of the ends of the first run of primes that may hold the answer."""
        too_small = max((r for r in self.rates if not self._seems_enough(r)), default=0)
        first = bisect.bisect_right(self.primes, too_small)
        for r in sorted(r for r in self.rates if r > too_small):
            if r > self.primes[first] or meets(self.rates[r], self.goal):
                return first, self.primes.index(r) - 1
            first += 1
        return first, len(self.primes) - 1

    def next_size(self, starts: list[int]) -> int | None:
        first, last = self._bracket()
        doubts = [1 if self._seems_enough(r) else 0.5 for r in self.rates if self._is_undecided(r)]
        if first > last or sum(doubts) >= _UNDECIDED:
            return None
        low, high = self.primes[first], self.primes[last]
        aim = starts[len(self.rates)] if len(self.rates) < len(starts) else self._secant()
        # After three steps that fell on one side, halve the bracket. If it has no upper end yet,
        # double the steps, so that a flat stretch is crossed quickly.
        _, run = next(itertools.groupby(map(self._seems_enough, reversed(self.rates))), (0, ()))
        slow_steps = max(0, len(list(run)) - 2)
        if high >= max(self.rates, default=0):
            first += 2**slow_steps // 2
        elif aim is None or slow_steps:
            aim = math.sqrt(low * high)
        return self.primes[min(max(bisect.bisect_left(self.primes, aim or 1.1 * low), first), last)]

    def _guess(self, rate: Rate) -> float:
        """A size may pass on a bound, which is nearer to the rate than the terms that it met."""
        return max(rate.log2_dfr, rate.log2_high - 4) if meets(rate, self.goal) else rate.log2_dfr

    def _margin(self, r: int) -> float:
        """Return the bits by which a size like this one must lie below the target to pass."""
        rate = self.rates[r]
        if self._is_undecided(r):
            return min(_NEAR, rate.log2_high - rate.log2_dfr + 1)
        return min(_NEAR, rate.log2_dfr - rate.log2_low)  # the upper end of a miss says little

    def _secant(self) -> float | None:
        """Return the size at which the line through the two nearest rates meets the target."""
        seen = [(self._guess(x), r) for r, x in self.rates.items() if math.isfinite(x.log2_dfr)]
        nearest = sorted(seen, key=lambda point: abs(_depth(point[0]) - _depth(self.goal)))
        # Two neighbours differ by little more than their noise, which would set the slope.
        for rate, r in nearest[1:]:
            near_rate, near = nearest[0]
            slope = (_depth(rate) - _depth(near_rate)) / math.log(r / near)
            if slope > 0 and abs(rate - near_rate) >= 2:
                margin = self._margin(near)
                rest = _depth(self.goal - margin) - _depth(near_rate)
                return near * math.exp(min(rest / slope, math.log(2)))
        return None

    def outcome(self) -> tuple[int | None, str, str]:
        """Return r, the cause that binds, and the reason."""
        high = min((r for r, rate in self.rates.items() if meets(rate, self.goal)), default=None)
        low = max((r for r in self.rates if r < (high or math.inf)), default=None)
        last, target = high or low or 0, f"2^{self.goal:.4g}"
        rate = self.rates[last]
        cause = rate.cause or (self.rates[low].cause if low else "")
        found = f"2^{rate.log2_dfr:.1f} (2^{rate.log2_low:.1f} to 2^{rate.log2_high:.1f})"
        if math.isnan(rate.log2_dfr):
            found = f"at most 2^{rate.log2_high:.1f} (no failure was met)"
        elif _is_partial(rate):
            found = f"2^{rate.log2_dfr:.1f} from the causes that were found"
            found += f", and at most 2^{rate.log2_high:.1f}" * bool(high)
        if high:
            reason = f"r = {high} meets {target}, with an estimated rate of {found}."
            if low and self._is_undecided(low):
                reason += (
                    f" A smaller r may too: the estimate at {low} is not reliable "
                    f"({self.rates[low].doubt})."
                )
        elif self._is_undecided(last):
            reason = (
                f"No r is shown to meet {target}: the estimate at r = {last} is not reliable "
                f"({rate.doubt})."
            )
        else:
            reason = (
                f"No r up to {last} meets {target}: the rate there is {found}. Raise d, "
                "the iterations or 'max_r', or try another decoder."
            )
        return high, cause, reason + f" The largest cause found: {cause}." * bool(cause)
