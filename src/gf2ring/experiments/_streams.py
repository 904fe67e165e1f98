"""The trials that a seed stands for, and getting any of them back as ring elements."""

from __future__ import annotations

import hashlib
import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gf2ring import Poly, Ring
from gf2ring._core import simulator as native
from gf2ring._util.checks import block_size, integer
from gf2ring.experiments._classes import Class, error_class, key_class

Keys = str | tuple[Poly, Poly]


class Stream(NamedTuple):
    """All that trial i depends on, apart from i. The native sampler reads these fields."""

    r: int
    d: int
    t: int
    key: tuple[int, ...]
    keys: Class
    errors: Class
    given_key: tuple[int, ...]
    keys_name: str


def make_stream(r: int, d: int, t: int, seed: int, keys: Keys, errors: str) -> Stream:
    """Check the classes of key and error for valid sizes, and expand the seed."""
    error = error_class(errors, r, d, t)
    if isinstance(keys, tuple | list | Poly):
        given = _own_key(keys, r, d)
        name = "own:" + hashlib.sha256(struct.pack(f"<{2 * d}I", *given)).hexdigest()[:16]
        drawn = Class("given")
    else:
        drawn = Class("fixed", seed) if keys == "fixed" else key_class(keys, r, d)
        given, name = (), str(drawn)
    if drawn.kind == "fixed":
        drawn, given = Class("given"), _fixed_key(r, d, drawn.number)
    key = _expand(f"gf2ring trials {r} {d} {t} {name} {error} {seed:x}")
    return Stream(r, d, t, key, drawn, error, given, name)


def _expand(label: str) -> tuple[int, ...]:
    return struct.unpack("<4Q", hashlib.shake_256(label.encode()).digest(32))


def _fixed_key(r: int, d: int, seed: int) -> tuple[int, ...]:
    key = _expand(f"gf2ring fixed key {r} {d} {seed:x}")
    stream = Stream(r, d, 0, key, Class("fresh"), Class("uniform"), (), "fresh")
    return tuple(native.draw_vartime(stream, np.zeros(1, np.uint64))[0].tolist())


def _own_key(key: tuple[Poly, Poly], r: int, d: int) -> tuple[int, ...]:
    blocks = list(key) if not isinstance(key, Poly) or key.shape else [key]
    if len(blocks) != 2 or not all(isinstance(h, Poly) and h.shape == () for h in blocks):
        raise TypeError("A key of your own is a pair (h0, h1) of single Poly values.")
    check_key(blocks[0], blocks[1], r, d)
    return tuple(position for h in blocks for position in h.support().tolist())


def check_element(name: str, value: object, r: int) -> None:
    """Raise unless this is a Poly, or a batch, of the given r."""
    if not isinstance(value, Poly):
        raise TypeError(f"'{name}' must be a Poly, not {type(value).__name__}.")
    if value.r != r:
        raise ValueError(f"'{name}' must have r={r}, but has r={value.r}.")


def check_key(h0: Poly, h1: Poly, r: int, d: int) -> None:
    """Raise unless every block of these keys has the given r and weight."""
    for name, block in (("h0", h0), ("h1", h1)):
        check_element(name, block, r)
        weights = np.ravel(block.weight)
        if (weights != d).any():
            raise ValueError(f"'{name}' must have weight d={d}, not {weights[weights != d][0]}.")


class Trial(NamedTuple):
    """The key and the error of a simulated trial, or of a batch of them."""

    h0: Poly
    h1: Poly
    e0: Poly
    e1: Poly

    @property
    def syndrome(self) -> Poly:
        """What the decoder is given: ``e0 * h0 + e1 * h1``."""
        return self.e0 * self.h0 + self.e1 * self.h1


def replay(
    r: int,
    d: int,
    t: int,
    *,
    seed: int,
    index: ArrayLike,
    keys: Keys = "fresh",
    errors: str = "uniform",
) -> Trial:
    """Return trial ``index`` of a `dfr` run as Poly values: ``h0``, ``h1``, ``e0`` and ``e1``.

    The result also has the ``syndrome``. `failed_trials` gives the indices of the failures; an
    array of indices gives batches. The other arguments are those of the run.

    Examples:
        >>> trial = replay(587, 15, 18, seed=1, index=10**9)
        >>> trial.h0.weight, trial.e0.weight + trial.e1.weight
        (15, 18)
    """
    r = block_size(r)
    d, t = integer("d", d, 1, r), integer("t", t, 1, 2 * r)
    stream = make_stream(r, d, t, integer("seed", seed, 0), keys, errors)
    indices = np.asarray(index)
    if indices.size and (indices.dtype.kind not in "iu" or indices.min() < 0):
        raise ValueError("'index' must be an integer from 0 to 2**64 - 1, or an array of them.")
    drawn = native.draw_vartime(stream, indices.astype(np.uint64).ravel()).astype(np.int64)
    h0, h1, error = np.split(drawn.reshape(*indices.shape, 2 * d + t), [d, 2 * d], axis=-1)
    ring = Ring(r)
    halves = (_element(ring, error - first) for first in (0, r))
    return Trial(ring.from_support(h0), ring.from_support(h1), *halves)


def _element(ring: Ring, positions: NDArray[np.int64]) -> Poly:
    """Like ``from_support``, but ignores positions outside the ring, so weights may differ."""
    words = np.zeros((*positions.shape[:-1], len(ring.zero.words)), np.uint64)
    inside = np.nonzero((positions >= 0) & (positions < ring.r))
    word, bit = np.divmod(positions[inside], 64)
    np.bitwise_or.at(words, (*inside[:-1], word), np.uint64(1) << bit.astype(np.uint64))
    return ring.from_words(words)
