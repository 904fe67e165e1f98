"""What can make a key or an error unusual, and how unusual each level of it is."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from gf2ring._core.rare import gathering_edges
from gf2ring._util.chances import Floats, log_choose, log_overlaps, odd_overlap

OF_ERRORS = "overlap", "half_overlap"  # with a near-codeword, and with one half of a codeword
OF_KEYS = "repeats", "key_overlap", "gathering"
# In the order of the native enum, after the weight. A *cell* has a level for each of them.
FEATURES = (*OF_ERRORS, *OF_KEYS)
UNUSUAL = -4  # log2 of the density below which a level gets a ladder


def log2_sum(logs: Iterable[float]) -> float:
    return float(np.logaddexp2.reduce([-math.inf, *logs]))


def log2(x: float) -> float:
    return math.log2(x) if x > 0 else -math.inf


class Code(NamedTuple):
    """The sizes that densities depend on."""

    r: int
    d: int
    weight: int  # of the error
    blocks: int


def is_composite(code: Code) -> bool:
    """Subrings then give kinds of weak keys that no ladder follows, such as ones r / 2 apart."""
    return any(code.r % k == 0 for k in range(2, math.isqrt(code.r) + 1))


def marks(code: Code, feature: str) -> int:
    """Return the number of places at which a feature can be measured."""
    r, blocks = code.r, code.blocks
    pairs = math.comb(blocks, 2)
    places = {"overlap": blocks * r, "half_overlap": 2 * pairs * r, "key_overlap": pairs * r}
    return places.get(feature, blocks * ((r - 1) // 2))


@functools.lru_cache(1024)
def densities(code: Code, feature: str) -> Floats:
    """Return log2 of the mean number of marks at each level from 0, for uniform keys and errors.

    Those of ``"gathering"`` are Chernoff's approximation. No estimate rests on them.
    """
    from scipy.special import i0e

    r, d, weight, blocks = code
    if feature in OF_ERRORS:
        logs = log_overlaps(blocks * r, d, weight)
    elif feature == "key_overlap":
        logs = log_overlaps(r, d, d)
    elif feature == "repeats":  # a cycle with d ones in k runs has d - k of them next to another
        runs = np.arange(d, 0, -1)
        logs = log_choose(d - 1, runs - 1) + log_choose(r - d - 1, runs - 1)
        logs += np.log(r / runs) - log_choose(r, d)
    else:
        tilts = np.geomspace(1e-3, 10 * d, 200)[:, None]
        sizes = np.array(gathering_edges(d))
        logs = (d * (np.log(i0e(tilts)) + tilts) - tilts * sizes).min(axis=0)
    return np.asarray(logs / math.log(2) + log2(marks(code, feature)))


def least_unusual(code: Code, feature: str, log2_density: float = UNUSUAL) -> int:
    """Return the level from which on all are rarer than this. It may lie above the highest."""
    table = densities(code, feature)
    return int(max([table.argmax(), *np.flatnonzero(table > log2_density)])) + 1


def outlook(code: Code, feature: str, masses: Mapping[int, float], levels: range) -> float:
    """Return log2 of a bound on what a ladder would add on some levels below its last.

    The rate of one kind of failure falls ever faster, so the line through its last values lies
    above it. From a high level it must reach far, so it goes through values further apart. A last
    step that is much flatter shows that another kind has taken over.
    """
    table, last = densities(code, feature), min(masses)
    above = max(level for level in masses if level <= last + max(2, last // 8))
    if masses[last] == -math.inf:
        return -math.inf
    rate = masses[last] - table[last]

    def slope_from(level: int) -> float:
        return float(masses[level] - table[level] - rate) / max(1, level - last)

    nearest = last + 1 if last + 1 in masses else above
    slope = max(0.0, min(slope_from(above), 2 * slope_from(nearest)))
    return log2_sum(table[level] + rate - slope * (last - level) for level in levels)


def syndrome_weight(code: Code) -> tuple[float, float]:
    """Return the mean and the standard deviation of a random error's syndrome weight.

    The deviation is approximate: that of the number of odd bins, when d t balls fall in r bins.
    """
    r, d, weight, blocks = code
    load = 4 * d * weight / r
    deviation = math.sqrt(r * (1 - math.exp(-load) * (1 + load))) / 2
    return r * odd_overlap(blocks * r, blocks * d, weight), deviation
