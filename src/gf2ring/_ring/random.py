"""Random elements. What a seed gives never changes, and docs/ring.md defines it."""

import os
from typing import Any

import numpy as np

from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring.words import Words, batch_shape, check_fits, word_count, zeros
from gf2ring._util.checks import integer, small_ring


def seed_bytes(seed: Any) -> bytes:
    if seed is None:
        return os.urandom(32)
    if type(seed) is not int or seed < 0:
        if isinstance(seed, np.random.Generator):
            return seed.bytes(32)
        seed = integer("seed", seed, 0)
    return int.to_bytes(seed, (seed.bit_length() + 7) // 8, "little")


def random_words(
    native: NativeRing, r: int, shape: Any, weight: Any, unit: Any, seed: Any, threads: int
) -> Words:
    if unit is not False and not isinstance(unit, (bool, np.bool_)):
        raise TypeError(f"'unit' must be True or False, not {type(unit).__name__}")
    if unit:
        small_ring("unit=True", r)
    if weight is not None:
        weight = integer("weight", weight, 0, r)
        if unit and (weight % 2 == 0 or weight == r):
            raise ValueError(f"no unit has weight {weight}: a unit's weight is odd and below r={r}")
    if type(shape) is not tuple or shape:
        shape = batch_shape(shape)
        check_fits(shape, 8 * word_count(r))
        if 0 in shape:
            return zeros(r, shape)
    words = native.random(
        shape, -1 if weight is None else weight, bool(unit), seed_bytes(seed), threads
    )
    if words is None:
        raise ValueError(f"found no unit of weight {weight} at r={r} in 10000 draws")
    return words
