"""Random elements. What a seed gives is fixed for good, and docs/ring.md defines it."""

import hashlib
import os
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring.words import Words, batch_shape, zeros
from gf2ring._util.checks import integer, small_ring

_CHUNK_BYTES = 1 << 19
_MAX_ATTEMPTS = 10_000


def _seed_bytes(seed: Any) -> bytes:
    if seed is None:
        return os.urandom(32)
    if not isinstance(seed, int) and isinstance(seed, np.random.Generator):
        return seed.bytes(32)
    value = integer("seed", seed, 0)
    return value.to_bytes((value.bit_length() + 7) // 8, "little")


def random_words(
    native: NativeRing, r: int, shape: Any, weight: Any, unit: Any, seed: Any
) -> Words:
    if not isinstance(unit, bool | np.bool_):
        raise TypeError(f"'unit' must be True or False, not {type(unit).__name__}")
    if unit:
        small_ring("unit=True", r)
    if weight is not None:
        weight = integer("weight", weight, 0, r)
        if unit and (weight % 2 == 0 or weight == r):
            raise ValueError(f"no unit has weight {weight}: a unit's weight is odd and below r={r}")
    words = zeros(r, batch_shape(shape))
    rows = words.reshape(-1, words.shape[-1])
    tail = _seed_bytes(seed)
    head = b"gf2ring.random" + struct.pack("<QQ?", r, 0 if weight is None else weight + 1, unit)
    draws = rows.shape[1] if weight is None else weight

    def draw(indices: Sequence[int], attempt: int) -> Words:
        streams = (head + struct.pack("<QQ", i, attempt) + tail for i in indices)
        data = bytearray().join(hashlib.shake_256(stream).digest(8 * draws) for stream in streams)
        drawn = np.frombuffer(data, np.uint64).reshape(len(indices), draws)
        if weight is not None:
            return native.sample(drawn)
        drawn[:, -1] &= np.uint64(2**64 - 1 >> -r % 64)
        if unit:
            drawn[:, 0] ^= (~native.weight(drawn) & 1).astype(np.uint64)
        return drawn

    step = max(1, _CHUNK_BYTES // (8 * max(draws, rows.shape[1]) + 64))
    for start in range(0, len(rows), step):
        pending: Sequence[int] = range(start, min(start + step, len(rows)))
        rows[start : start + step] = drawn = draw(pending, 0)
        attempt = 0
        while unit and (pending := np.array(pending)[~native.is_unit(drawn, 1)].tolist()):
            if (attempt := attempt + 1) == _MAX_ATTEMPTS:
                raise ValueError(f"found no unit of weight {weight} at r={r} in {attempt} draws")
            rows[pending] = drawn = draw(pending, attempt)
    return words
