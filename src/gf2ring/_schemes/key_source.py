"""The random elements of a key, for the key generation of BIKE's round 2 and of LEDAcrypt."""

from __future__ import annotations

import functools
import hashlib
import os
from collections.abc import Callable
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

    def __init__(self, ring: Ring, label: str) -> None:
        self._ring = ring
        self._label = label

    def draw(self, seed: int | None, name: str, count: int, weight: int = 0) -> Poly:
        """Return up to 4 elements, independent of any other name's. Weight 0 means uniform."""
        if seed is None:
            data = os.urandom(32)
        else:
            text = f"gf2ring/{self._label}/{name}/{integer('seed', seed, 0):x}"
            data = hashlib.shake_256(text.encode()).digest(32).rstrip(b"\0")
        return Poly._wrap(self._ring, _native.draw(self._ring._native, count, weight, data))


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


def quotients(blocks: Poly, divisor: int) -> Poly:
    """Return the other blocks, each divided by ``blocks[divisor]``, which must be a unit."""
    return Poly._wrap(blocks._ring, _native.divide(blocks._native, blocks._words, divisor))


def key_shape(size_name: str, size: Any, weight_name: str, weight: Any) -> tuple[int, int]:
    """Return a block size and a weight, once it is known that every such block is a unit."""
    size = block_size(size, size_name)
    if order_of_two(size) != size - 1 or size == 2:
        raise ValueError(
            f"'{size_name}' must be a prime modulo which 2 is primitive, but is {size}. "
            "explore.block_sizes lists them."
        )
    weight = integer(weight_name, weight, 1, size - 1)
    if weight % 2 == 0:
        raise ValueError(
            f"'{weight_name}' must be odd, or no block would have an inverse, but is {weight}"
        )
    return size, weight
