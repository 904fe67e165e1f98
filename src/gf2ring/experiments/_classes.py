"""The classes of keys and errors: their names, limits and densities."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

_KEY_CHOICES = "'fresh', 'fixed', 'fixed:SEED', 'filtered:M', 'type1:F', 'type2:M' or 'type3:M'"
_ERROR_CHOICES = "'uniform', 'N:L', '2N:L' or 'C:L'"
_MOST_FILTER_DRAWS = 1e8
_LARGEST_FILTER = 65535  # the sampler counts in 16 bits


class Class(NamedTuple):
    """A class as it is named in results, such as ``type2:5``."""

    kind: str
    number: int = 0

    def __str__(self) -> str:
        return self.kind if self.kind in ("fresh", "uniform") else f"{self.kind}:{self.number}"


def _parse(argument: str, name: object, pattern: str, choices: str) -> Class:
    if not isinstance(name, str):
        raise TypeError(f"'{argument}' must be {choices}, not a {type(name).__name__}.")
    if not re.fullmatch(pattern, name):
        raise ValueError(f"'{argument}' must be {choices}; got {name!r}.")
    kind, _, number = name.partition(":")
    return Class(kind, int(number or 0))


def _check_range(argument: str, chosen: Class, low: int, high: int, sizes: str) -> None:
    if not low <= chosen.number <= high:
        allowed = f"must be from {low} to {high}" if low <= high else "has no possible value"
        raise ValueError(
            f"No {argument} are in the class '{chosen}': at {sizes} its number {allowed}."
        )


def key_class(name: object, r: int, d: int) -> Class:
    """Parse the name of a class of keys, and check that it has members to draw."""
    keys = _parse("keys", name, r"fresh|(fixed|filtered|type[123]):\d+", _KEY_CHOICES)
    limits = {
        "type1": (2, d),
        "type2": (max(1, 2 * d - r), d - 1),
        "type3": (max(1, 2 * d - r), d),
        "filtered": (2, _LARGEST_FILTER),
    }
    if keys.kind in limits:
        _check_range("keys", keys, *limits[keys.kind], f"r={r}, d={d}")
    if keys.kind == "filtered" and not _filter_is_usable(keys.number, r, d):
        raise ValueError(
            f"Hardly any key passes '{keys}' at r={r}, d={d}. Give the filter a larger number."
        )
    return keys


def error_class(name: object, r: int, d: int, t: int) -> Class:
    """Parse the name of a class of errors, and check that it has members to draw."""
    errors = _parse("errors", name, r"uniform|(N|2N|C):\d+", _ERROR_CHOICES)
    if errors.kind != "uniform":
        weight = d if errors.kind == "N" else 2 * d
        lowest = max(0, t + weight - 2 * r)
        _check_range("errors", errors, lowest, min(t, weight), f"r={r}, d={d}, t={t}")
    return errors


def _log_comb(n: int, k: int) -> float:
    if not 0 <= k <= n:
        return -math.inf
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _overlap_chance(n: int, weight: int, size: int, shared: int) -> float:
    """The chance that ``size`` of n positions share exactly ``shared`` with a given word."""
    ways = _log_comb(weight, shared) + _log_comb(n - weight, size - shared)
    return math.exp(ways - _log_comb(n, size))


def _distance_chance(r: int, d: int, m: int) -> float:
    """The chance that a given distance, coprime to r, occurs exactly m < d times in a block."""
    ways = _log_comb(d - 1, d - m - 1) + _log_comb(r - d - 1, d - m - 1)
    return r / (d - m) * math.exp(ways - _log_comb(r, d))


def _filter_is_usable(m: int, r: int, d: int) -> bool:
    """Estimate the draws for one key, taking distances and rotations to be independent."""
    if d * d > (m - 1) * r:
        return False  # the d * d differences of h0 and h1 must fall on r values
    distances = r // 2 * sum(_distance_chance(r, d, k) for k in range(m, d))
    rotations = r * sum(_overlap_chance(r, d, d, k) for k in range(m, d + 1))
    return distances + rotations < math.log(_MOST_FILTER_DRAWS)


def density(r: int, d: int, t: int, keys: str, errors: str) -> float:
    """Estimate the share of all keys and errors that lies in these classes.

    It is the expected number of patterns that put one there, which is close when it is small.
    It is NaN for one fixed key and for filtered keys.
    """
    if keys != "fresh" and not keys.startswith("type"):
        return math.nan
    kind, _, number = keys.partition(":")
    m = int(number or 0)
    share = 1.0
    if kind == "type1":
        share = r * (r - 1) * _overlap_chance(r, m, d, m)
    elif kind == "type2":
        share = 2 * (r // 2) * _distance_chance(r, d, m)
    elif kind == "type3":
        share = r * _overlap_chance(r, d, d, m)
    share = min(share, 1.0)
    if errors == "uniform":
        return share
    kind, _, number = errors.partition(":")
    words, weight = {"N": (2 * r, d), "2N": (r * (2 * r - 1), 2 * d), "C": (r, 2 * d)}[kind]
    return share * min(words * _overlap_chance(2 * r, weight, t, int(number)), 1.0)
