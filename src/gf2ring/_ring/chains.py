"""Addition chains, and the inverses that follow them.

Write u(j) for a^(2^j - 1). Then u(j + k) = u(k) u(j)^(2^k), so a chain from 1 to n gives u(n) with
a k-squaring and a product for each step. With n one less than the order of 2, 1/a is u(n)^2.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring._core.chains import invert_along, searched_chain
from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring.methods import method_index
from gf2ring._ring.words import Words
from gf2ring._util.checks import integer, show

Chain = tuple[int, ...]

_METHODS = {"dgk": "fermat", "bp": "fermat_bp"}  # the chains that are methods of their own
NAMES = (*_METHODS, "shortest")


class Step(NamedTuple):
    """Register `total` becomes `low` times `high`^(2^k). Register 0 holds u(1) throughout."""

    total: int
    low: int
    high: int
    k: int


def from_addends(addends: Sequence[int]) -> Chain:
    return tuple(itertools.accumulate(addends, initial=1))


@functools.lru_cache(maxsize=2**13)
def shortest(n: int) -> Chain:
    """Return the shortest chain to n that the search finds."""
    return from_addends(searched_chain(n))


def checked(chain: object, r: int, n: int, names: Sequence[str] = NAMES) -> Chain:
    """Return "shortest", or a user's list, as a chain from 1 to n."""
    if isinstance(chain, str) and chain == "shortest":
        return shortest(n)
    if not isinstance(chain, list | tuple | range) and np.ndim(chain) != 1:  # type: ignore[arg-type]
        raise (ValueError if isinstance(chain, str) else TypeError)(
            f"'chain' must be one of {', '.join(map(repr, names))}, or a list of integers such as "
            f"[1, 2, 3, 6, 9], but is {show(chain)}"
        )
    values = tuple(integer("chain", value) for value in chain)  # type: ignore[attr-defined]
    if not values or values[0] != 1 or values[-1] != n:
        end = "r - 2" if n == r - 2 else "one less than the order of 2"
        found = f"runs from {show(values[0])} to {show(values[-1])}" if values else "is empty"
        raise ValueError(
            f"at r={r}, 'chain' must run from 1 to {n}, which is {end}, but it {found}"
        )
    for before, value in itertools.pairwise(values):
        if value <= before:
            raise ValueError(f"'chain' must rise, but {show(value)} follows {show(before)}")
    return values


def steps(chain: Chain) -> list[Step]:
    """Return the steps of a rising chain, with as few registers as their order allows.

    Each value is split so that the smaller part k, which is the number of squarings, is least.
    """
    known, parts, last_use = {1}, [], {}
    for i, value in enumerate(chain[1:]):
        high = next((chain[j] for j in range(i, -1, -1) if value - chain[j] in known), None)
        if high is None:
            raise ValueError(f"{show(value)} in 'chain' is not the sum of two values before it")
        known.add(value)
        parts.append((value, value - high, high))
        last_use.update(dict.fromkeys(parts[-1], value))
    register, free, fresh, found = {1: 0}, set[int](), itertools.count(1), []
    for value, low, high in parts:
        free.update(register[part] for part in (low, high) if part > 1 and last_use[part] == value)
        register[value] = min(free) if free else next(fresh)
        free.discard(register[value])
        if last_use[value] == value:  # no later step reads it
            free.add(register[value])
        found.append(Step(register[value], register[low], register[high], low))
    return found


@functools.lru_cache(maxsize=64)
def _program(chain: Chain) -> NDArray[np.uint32]:
    return np.array(steps(chain), np.uint32)


def invert(
    native: NativeRing, r: int, words: Words, method: str, chain: object, threads: int
) -> Words | None:
    """Invert each element by Fermat's theorem along a chain, or return None for a non-unit."""
    if method not in ("auto", "fermat"):
        raise ValueError(f"'chain' goes with the method 'fermat', not with {show(method)}")
    if isinstance(chain, str) and chain in _METHODS:
        return native.invert(words, method_index("inverse", _METHODS[chain], r) - 1, threads)
    method_index("inverse", "fermat", r)
    return invert_along(native, words, _program(checked(chain, r, native.order - 1)), threads)
