"""The random elements of a key, for the key generation of BIKE's round 2 and of LEDAcrypt."""

from __future__ import annotations

import functools
import hashlib
from typing import Any

from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._util.checks import block_size, integer


class KeySource:
    """Draws from the operating system, or from streams that a seed and a label fix.

    The draw `name` is ``Ring.random`` with the seed that is the little-endian integer of 32 bytes
    of SHAKE256 over the text ``gf2ring/<label>/<name>/<seed in hexadecimal>``.
    """

    def __init__(self, ring: Ring, label: str, seed: int | None) -> None:
        self._ring = ring
        self._label = label
        self._seed = None if seed is None else integer("seed", seed, 0)

    def draw(self, name: str, shape: int | tuple[()] = (), weight: int | None = None) -> Poly:
        """Return elements that are independent of those of any other name."""
        seed = None
        if self._seed is not None:
            text = f"gf2ring/{self._label}/{name}/{self._seed:x}"
            seed = int.from_bytes(hashlib.shake_256(text.encode()).digest(32), "little")
        return self._ring.random(shape, weight=weight, seed=seed)


def key_shape(size_name: str, size: Any, weight_name: str, weight: Any) -> tuple[int, int]:
    """Return a block size and a weight, once it is known that every such block is a unit."""
    size = block_size(size, size_name)
    if not _two_is_primitive(size):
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


@functools.lru_cache(maxsize=256)
def _two_is_primitive(r: int) -> bool:
    """Whether 2 has order r - 1, which also proves r prime."""
    order = r - 1
    small = [q for q in range(1, int(order**0.5) + 1) if order % q == 0]
    proper = {*small, *(order // q for q in small)} - {order}
    return pow(2, order, r) == 1 and all(pow(2, q, r) != 1 for q in proper)
