"""The classes of keys and errors: their names, limits and densities."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gf2ring._util.chances import log_choose, log_overlaps
from gf2ring._util.extras import require

_KEY_CHOICES = (
    "'fresh', 'fixed', 'fixed:SEED', 'filtered:M', 'type1:F', 'type2:M', 'type3:M', "
    "'gathering:M:EPS' or an mdpc.Sampler"
)
_ERROR_CHOICES = (
    "'uniform', 'N:L', '2N:L', 'C:L', 'gathering:M:EPS', 'pair:D', 'pair:D:K' or an mdpc.Sampler"
)
_FEWEST_PASSING = 1e-8  # the least share of keys that a filter may let through
_LARGEST_FILTER = 65535  # the sampler counts in 16 bits


class Class(NamedTuple):
    """A class as it is named in results, such as ``type2:5``."""

    kind: str
    numbers: tuple[int, ...] = ()
    sampler: Callable[..., Any] | None = None  # for the kind "sampler": what native code calls

    def __str__(self) -> str:
        one_pair = self.kind == "pair" and self.numbers[1] == 1
        return ":".join(map(str, (self.kind, *self.numbers[: 1 if one_pair else 2])))


def _parse(argument: str, name: object, pattern: str, choices: str) -> Class:
    if not isinstance(name, str):
        raise TypeError(f"'{argument}' must be {choices}, not a {type(name).__name__}.")
    if not re.fullmatch(rf"{pattern}|gathering:\d+:\d+", name):
        raise ValueError(f"'{argument}' must be {choices}; got {name!r}.")
    return _named(name)


def _named(name: str) -> Class:
    kind, *numbers = name.split(":")
    if kind == "pair" and len(numbers) == 1:
        numbers.append("1")
    return Class(kind, tuple(map(int, numbers)))


def _check_ranges(argument: str, chosen: Class, limits: list[tuple[int, int]], sizes: str) -> None:
    for place, number, (low, high) in zip(
        ("first ", "second "), chosen.numbers, limits, strict=False
    ):
        if not low <= number <= high:
            allowed = f"must be from {low} to {high}" if low <= high else "has no possible value"
            raise ValueError(
                f"No {argument} are in the class '{chosen}': at {sizes} its "
                f"{place * (len(limits) > 1)}number {allowed}."
            )


def _gathering_limits(chosen: Class, r: int, weight: int) -> list[tuple[int, int]]:
    window = chosen.numbers[0] if chosen.numbers else 0
    return [(1, r), (max(0, weight - window), min(weight - 1, r - window))]


def overlap_limits(r: int, d: int) -> dict[str, tuple[int, int]]:
    """Return the least and the most M that keys of types II and III can have."""
    least = max(1, 2 * d - r)
    return {"type2": (least, d - 1), "type3": (least, d)}


def key_class(name: object, r: int, d: int, blocks: int) -> Class:
    """Parse the name of a class of keys, and check that it has members to draw."""
    keys = _parse("keys", name, r"fresh|(fixed|filtered|type[123]):\d+", _KEY_CHOICES)
    limits = {
        "type1": [(2, d)],
        **{kind: [ends] for kind, ends in overlap_limits(r, d).items()},
        "filtered": [(2, _LARGEST_FILTER)],
        "gathering": _gathering_limits(keys, r, d),
    }
    _check_ranges("keys", keys, limits.get(keys.kind, []), f"r={r}, d={d}")
    if keys.kind == "filtered" and _filtered(keys.numbers[0], r, d, blocks) < _FEWEST_PASSING:
        raise ValueError(
            f"Hardly any key passes '{keys}' at r={r}, d={d}. Give the filter a larger number."
        )
    return keys


def error_class(name: object, r: int, d: int, t: int, blocks: int) -> Class:
    """Parse the name of a class of errors, and check that it has members to draw."""
    errors = _parse("errors", name, r"uniform|(N|2N|C|pair|pair:\d+):\d+", _ERROR_CHOICES)
    if errors.kind == "gathering":
        limits = _gathering_limits(errors, r, t // blocks)
        if t - t // blocks > (blocks - 1) * r:
            limits[0] = (1, 0)
    elif errors.kind == "pair":  # a pair rules out three places for the next
        limits = [(1, r // 2), (1, min(t // 2, (r + 2) // 3))]
    else:
        weight = d if errors.kind == "N" else 2 * d
        limits = [(max(0, t + weight - blocks * r), min(t, weight))]
    _check_ranges("errors", errors, limits, f"r={r}, d={d}, t={t}")
    return errors


def _overlap_chance(n: int, weight: int, size: int, shared: int) -> float:
    """The chance that ``size`` of n positions share exactly ``shared`` with a given word."""
    return math.exp(log_overlaps(n, weight, size)[shared])


def _distance_chance(r: int, d: int, m: ArrayLike) -> float:
    """The chance that a given distance, coprime to r, occurs m < d times in a block, for any m."""
    runs = d - np.asarray(m)
    ways = log_choose(d - 1, runs - 1) + log_choose(r - d - 1, runs - 1)
    return float((r / runs * np.exp(ways - log_choose(r, d))).sum())


def _filtered(m: int, r: int, d: int, blocks: int) -> float:
    """Estimate the share of keys that pass, taking distances and rotations to be independent."""
    require("The class 'filtered:M'", "scipy")
    if d * d > (m - 1) * r:
        return 0  # the d * d differences of two blocks must fall on r values
    distance = 1 - min(_distance_chance(r, d, range(m, d)), 1)
    rotation = 1 - min(float(np.exp(log_overlaps(r, d, d)[m:]).sum()), 1)
    return float(distance ** (blocks * (r // 2)) * rotation ** (math.comb(blocks, 2) * r))


def _log_gatherings(r: int, weight: int, window: int, outside: int) -> float:
    """The log of the number of ways to draw a gathering block."""
    inside = log_choose(window - 1, weight - outside - 1)
    return float(math.log(r) + inside + log_choose(r - window, outside))


@functools.lru_cache(maxsize=64)
def _steps(r: int) -> int:
    """The number of units k modulo r, with k and -k as one."""
    return int(np.count_nonzero(np.gcd(np.arange(1, r // 2 + 1), r) == 1))


def _key_density(keys: Class, r: int, d: int, blocks: int) -> float:
    m = keys.numbers[0]
    if keys.kind == "filtered":
        return _filtered(m, r, d, blocks)
    if keys.kind == "type1":
        return blocks * r * _steps(r) * _overlap_chance(r, m, d, m)
    if keys.kind == "type2":
        return blocks * _steps(r) * _distance_chance(r, d, m)
    if keys.kind == "type3":
        return math.comb(blocks, 2) * r * _overlap_chance(r, d, d, m)
    return math.exp(_log_gatherings(r, d, *keys.numbers) - log_choose(r, d))


def _error_density(errors: Class, r: int, d: int, t: int, blocks: int) -> float:
    n = blocks * r
    if errors.kind == "gathering":
        ways = _log_gatherings(r, t // blocks, *errors.numbers) + log_choose(n - r, t - t // blocks)
    elif errors.kind == "pair":
        distance, pairs = errors.numbers
        ways = log_choose(r // 2 if 2 * distance == r else r, pairs)
        ways = ways + log_choose(n - 2 * pairs, t - 2 * pairs)
    else:
        words = {"N": n, "2N": math.comb(n, 2), "C": math.comb(blocks, 2) * r}[errors.kind]
        return words * _overlap_chance(n, d if errors.kind == "N" else 2 * d, t, errors.numbers[0])
    return math.exp(min(float(ways - log_choose(n, t)), 0))


def density(r: int, d: int, t: int, keys: str, errors: str, blocks: int = 2) -> float:
    """Estimate the share of all keys and errors that lies in these classes, named as in results.

    It is a union bound over the ways to be in a class, so it is accurate when it is small.
    Applying x -> x^k, or an exchange of blocks, to both key and error does not change the outcome,
    so such images count too. It is NaN for one fixed key, and for a sampler without a ``density``.
    """
    if keys.startswith(("fixed", "own")):
        return math.nan

    def share(name: str, of_class: Callable[[Class], float]) -> float:
        if name.startswith("sampler:"):
            return float(name.rpartition(":")[2])
        return 1.0 if name in ("fresh", "uniform") else of_class(_named(name))

    of_keys = share(keys, lambda chosen: _key_density(chosen, r, d, blocks))
    of_errors = share(errors, lambda chosen: _error_density(chosen, r, d, t, blocks))
    # The other built-in classes hold their images already, and a sampler's are not known.
    if "sampler:" not in keys + errors:
        if keys.startswith("gathering"):
            of_keys *= blocks * _steps(r)
        elif errors.startswith("gathering"):
            of_errors *= blocks * _steps(r)
        elif errors.startswith("pair"):
            of_errors *= blocks * _steps(r // math.gcd(r, _named(errors).numbers[0]))
    return min(of_keys, 1.0) * min(of_errors, 1.0)
