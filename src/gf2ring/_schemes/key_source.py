"""The random elements of a key, for the key generation of BIKE's round 2 and of LEDAcrypt."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from gf2ring._core import key_blocks as _native
from gf2ring._core.ring import order_of_two
from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._util.backends import resolve_backend
from gf2ring._util.checks import block_size, integer

Plan = TypeVar("Plan")


class KeySource:
    """Draws from the operating system, or from streams that a seed and a label fix.

    The draw `name` is ``Ring.random`` with the seed that is the little-endian integer of 32 bytes
    of SHAKE256 over the text ``gf2ring/<label>/<name>/<seed in hexadecimal>``.
    """

    def __init__(
        self, ring: Ring, label: str, draws: Mapping[str, tuple[int, int]], divisor: int = -1
    ) -> None:
        """`draws` has each name's count and weight, which is 0 for uniform elements."""
        self.ring, self.label, self._divisor = ring, label, divisor
        self._requests = tuple(
            (f"gf2ring/{label}/{name}/".encode(), *shape) for name, shape in draws.items()
        )

    def make(self, seed: int | None) -> list[Poly]:
        """Return a batch for each draw.

        With a divisor, one more batch has the first draw's other blocks divided by that one.
        """
        tail = os.urandom(32) if seed is None else b"%x" % integer("seed", seed, 0)
        ring = self.ring
        batches = _native.make(ring._native, self._requests, tail, seed is not None, self._divisor)
        return [Poly._wrap(ring, words) for words in batches]


def remembered(plan: Callable[..., Plan]) -> Callable[..., Plan]:
    """Cache plan(backend, *parameters): checks and a new ring take longer than making a key."""

    @functools.lru_cache(maxsize=64, typed=True)
    def cached(resolved: str, *arguments: Any) -> Plan:
        return plan(*arguments)

    def lookup(*arguments: Any) -> Plan:
        try:
            return cached(resolve_backend(arguments[0]), *arguments)
        except TypeError:  # an unhashable argument, for which `plan` has the better message
            pass
        return plan(*arguments)

    return lookup


def safe_size(name: str, size: Any) -> int:
    """Return a block size at which x^size - 1 has only two factors."""
    r = block_size(size, name)
    if order_of_two(r) != r - 1 or r == 2:
        raise ValueError(
            f"'{name}' must be a prime modulo which 2 is primitive, but is {r}: x^{r} - 1 has "
            "further factors, which attacks can use. explore.block_sizes lists such primes."
        )
    return r


def key_shape(size_name: str, size: Any, weight_name: str, weight: Any) -> tuple[int, int]:
    """Return a block size and a weight, once it is known that every such block is a unit."""
    size = safe_size(size_name, size)
    weight = integer(weight_name, weight, 1, size - 1)
    if weight % 2 == 0:
        raise ValueError(
            f"'{weight_name}' must be odd, or no block would have an inverse, but is {weight}"
        )
    return size, weight
