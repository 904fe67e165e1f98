"""A test for timing leakage: Welch's t between one fixed input and random ones."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring._core import leakage as _native
from gf2ring._ring.methods import method_index
from gf2ring._ring.poly import Poly
from gf2ring._ring.power import squarings_needed
from gf2ring._ring.ring import Ring
from gf2ring._schemes.kem import BaseKEM
from gf2ring._util.checks import choice, integer, small_ring
from gf2ring._util.extras import require
from gf2ring.explore._axes import new_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_Times = NDArray[np.int64]

_THRESHOLD = 4.5
_CAPS = (1.0, 0.9, 0.5)  # t is computed with the times capped at each of these quantiles
_LEAST_SHOWN = 0.9  # the least share of each kind that a plot shows
_CHUNK_BYTES = 1 << 21
_MAX_SAMPLES = 10**8


@dataclass(frozen=True, eq=False)
class Leakage:
    """The result of `leakage`.

    Attributes:
        what: The operation, the method and the ring or KEM.
        t: Welch's t, negative if the fixed input is the faster. NaN if the clock never varied.
        fixed_ns: The time of each call on the fixed input, in nanoseconds.
        random_ns: The same for the random inputs.
    """

    what: str
    t: float
    fixed_ns: _Times = field(repr=False)
    random_ns: _Times = field(repr=False)


class _TimedCall(NamedTuple):
    what: str
    fixed: NDArray[Any]  # one row
    draw: Callable[[int], NDArray[Any]]  # draws that many random rows
    time: Callable[[NDArray[Any]], _Times]  # times a native call on each row


def leakage(
    subject: Ring | BaseKEM[Any],
    operation: str,
    *,
    method: str | None = None,
    samples: int = 1000,
    fixed: Poly | None = None,
    k: int | None = None,
) -> Leakage:
    """Test whether the time of an operation tells a fixed input from random ones.

    The two kinds of input are interleaved at random, and each native call is timed alone. A result
    with ``abs(result.t) > 4.5`` shows a dependence. A smaller one proves nothing: more samples on
    a quieter machine may still find one. Since interrupted calls can drown a difference, t is taken
    three times: on the times as they are, capped at their 90th percentile, and capped at their
    median. The one furthest from zero is given.

    In a ring the random inputs are dense, and units for an inverse. With a KEM the key stays the
    same; the fixed ciphertext is valid, and the random ones are well formed but rejected.

    Args:
        subject: A `Ring`, a `bike.KEM` or an `hqc.KEM`.
        operation: ``"mul"``, ``"ksquare"`` or ``"inverse"`` in a ring; ``"decaps"`` with a KEM.
        method: One that `methods` lists for the operation. By default, what the ring would run.
        samples: The number of calls on each kind of input.
        fixed: The fixed element, which for ``"mul"`` is both factors. By default x^2 + x + 1, or x
            where 3 divides r, since the trinomial has no inverse there.
        k: For ``"ksquare"``, the number of squarings: 64 by default.

    Examples:
        >>> from gf2ring import Ring
        >>> result = leakage(Ring(587), "inverse", method="fermat", samples=100)
        >>> result.what, len(result.fixed_ns), len(result.random_ns)
        ('inverse by fermat, r = 587', 100, 100)
    """
    require("explore.leakage", "scipy")
    samples = integer("samples", samples, 10, _MAX_SAMPLES)
    if k is not None and operation != "ksquare":
        raise ValueError("'k' goes with the operation 'ksquare' alone")
    if isinstance(subject, Ring):
        choice("operation", operation, ("mul", "ksquare", "inverse"))
        experiment = _in_ring(subject, operation, method, fixed, k)
    elif isinstance(subject, BaseKEM):
        choice("operation", operation, ("decaps",))
        if method is not None or fixed is not None:
            raise ValueError("'method' and 'fixed' go with a Ring, not with a KEM")
        experiment = _decapsulation(subject)
    else:
        raise TypeError(f"'subject' must be a Ring or a KEM, not {type(subject).__name__}")
    fixed_ns, random_ns = _interleave(experiment, samples)
    return Leakage(experiment.what, _welch(fixed_ns, random_ns), fixed_ns, random_ns)


def _in_ring(
    ring: Ring, operation: str, method: str | None, fixed: Poly | None, k: int | None
) -> _TimedCall:
    r = ring.r
    small_ring("the leakage test", r)
    if fixed is None:
        fixed = ring.from_support([0, 1, 2]) if r % 3 and r > 2 else ring.x
    elif not isinstance(fixed, Poly) or fixed.shape:
        raise TypeError("'fixed' must be one element, as in R.from_support([0, 1, 2])")
    row = ring(fixed).words

    _, mul, ksquare = ring._requested
    methods: dict[str, Any] = {"mul": mul, "ksquare": ksquare, "inverse": "auto"}
    if method is not None:
        methods[operation] = method
    native = Ring(r, backend=ring.backend, mul=methods["mul"], ksquare=methods["ksquare"])._native
    what = f"{operation} by {methods[operation]}, r = {r}"

    if operation == "mul":
        return _TimedCall(
            what,
            np.tile(row, 2),
            lambda n: ring.random((n, 2)).words.reshape(n, 2 * len(row)),
            partial(_native.mul, native),
        )
    if operation == "ksquare":
        k = 64 if k is None else integer("k", k)
        time = partial(_native.ksquare, native, squarings_needed(r, native.order, k))
        return _TimedCall(what, row, lambda n: ring.random(n).words, time)
    time = partial(_native.inverse, native, method_index("inverse", methods["inverse"], r) - 1)
    if not fixed.is_unit():
        raise ValueError("'fixed' must be a unit: whether an element has an inverse is no secret")
    return _TimedCall(what, row, lambda n: ring.random(n, unit=True).words, time)


def _decapsulation(kem: BaseKEM[Any]) -> _TimedCall:
    ours, other = kem.keygen(), kem.keygen()
    return _TimedCall(
        f"decaps, {kem._title}",
        np.frombuffer(kem.encaps(ours.public_key).ciphertext, np.uint8),
        lambda n: np.asarray(kem.encaps_many(other.public_key, n).ciphertext),
        partial(_native.decaps, kem._native, ours.secret_key),
    )


def _interleave(experiment: _TimedCall, samples: int) -> tuple[_Times, _Times]:
    """Return the times of the fixed input and of the random ones, taken in a random order."""
    is_fixed = np.random.default_rng().permutation(np.repeat([True, False], samples))
    times = np.empty(2 * samples, np.int64)
    step = max(2, _CHUNK_BYTES // experiment.fixed.nbytes)
    for start in range(0, len(times), step):
        chosen = is_fixed[start : start + step]
        # Every row is drawn and written alike, so that both kinds meet the same caches.
        rows = np.where(chosen[:, None], experiment.fixed, experiment.draw(len(chosen)))
        times[start : start + step] = experiment.time(rows)
    return times[is_fixed], times[~is_fixed]


def _welch(fixed: _Times, random: _Times) -> float:
    from scipy.stats import ttest_ind

    caps = np.quantile(np.concatenate([fixed, random]), _CAPS)
    pairs = [(np.minimum(fixed, cap), np.minimum(random, cap)) for cap in caps]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # a coarse clock gives equal times
        values = [float(ttest_ind(a, b, equal_var=False).statistic) for a, b in pairs]
    return max((t for t in values if not np.isnan(t)), key=abs, default=np.nan)


def plot_leakage(result: Leakage, ax: Axes | None = None) -> Axes:
    """Plot the times of the fixed input and of the random ones, as two histograms.

    The slowest tenth of each, where the interrupted calls are, may lie past the right edge.

    Args:
        result: What `leakage` returned.
        ax: The axes to draw on; by default, new ones.

    Examples:
        >>> from gf2ring import Ring
        >>> plot_leakage(leakage(Ring(587), "mul", samples=100)).get_ylabel()
        'calls'
    """
    if not isinstance(result, Leakage):
        raise TypeError(f"'result' must come from explore.leakage, not be {type(result).__name__}")
    ax = new_axes(ax, "time of a call (µs)", "calls")
    from matplotlib.ticker import AutoLocator

    kinds = {"fixed input": result.fixed_ns, "random inputs": result.random_ns}
    low = min(times.min() for times in kinds.values())
    high = max(np.quantile(times, _LEAST_SHOWN) for times in kinds.values())
    # Each bin spans a whole number of clock ticks, or some would hold more ticks than others.
    seen = np.unique(np.concatenate([*kinds.values()]).clip(low, high))
    tick = int(np.quantile(np.diff(seen, prepend=low - 1), 0.75))
    width = ((high - low) // tick // 80 + 1) * tick
    edges = (low - 0.5 + width * np.arange((high - low) // width + 10)) / 1e3
    for label, times in kinds.items():
        ax.stairs(np.histogram(times / 1e3, edges)[0], edges, fill=True, alpha=0.55, label=label)
    ax.xaxis.set_major_locator(AutoLocator())
    verdict = "the time depends on the input" if abs(result.t) > _THRESHOLD else "no leak found"
    if np.isnan(result.t):
        verdict = "the clock is too coarse"
    ax.set_title(f"{result.what}\n$t$ = {result.t:.1f}: {verdict}", fontsize="medium")
    ax.legend(frameon=False, fontsize="small")
    return ax
