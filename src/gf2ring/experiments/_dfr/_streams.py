"""The trials that a seed stands for, and getting any of them back as ring elements."""

from __future__ import annotations

import functools
import hashlib
import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gf2ring import Poly, Ring
from gf2ring._core import simulator as native
from gf2ring._ring.words import check_fits
from gf2ring.experiments._dfr._classes import Class, error_class, key_class
from gf2ring.mdpc import Sampler
from gf2ring.mdpc._elements import check_weight, code_sizes, element
from gf2ring.mdpc._table import generator_key

Keys = str | Sequence[Poly] | Poly | Sampler
Errors = str | Sampler

_SLICE_POSITIONS = 1 << 18  # drawn at once


class Stream(NamedTuple):
    """All that trial i depends on, apart from i. The native sampler reads these fields."""

    r: int
    d: int
    t: int
    blocks: int
    key: tuple[int, ...]
    keys: Class
    errors: Class
    given_key: tuple[int, ...] = ()
    keys_name: str = "fresh"
    errors_name: str = "uniform"


def make_stream(
    r: int, d: int, t: int, seed: int, keys: Keys, errors: Errors, blocks: int = 2
) -> Stream:
    """Check the sizes and the classes of key and error, and expand the seed."""
    r, d, t, blocks = sizes = code_sizes(r, d, t, blocks)
    if isinstance(errors, Sampler):
        error, errors_name = _own_class(errors, sizes)
    else:
        error = error_class(errors, r, d, t, blocks)
        errors_name = str(error)

    given: tuple[int, ...] = ()
    if isinstance(keys, Sampler):
        drawn, name = _own_class(keys, sizes)
    elif isinstance(keys, tuple | list | Poly):
        drawn, given = Class("given"), _own_key(keys, r, d, blocks)
        name = "own:" + hashlib.sha256(struct.pack(f"<{len(given)}I", *given)).hexdigest()[:16]
    else:
        drawn = Class("fixed", (seed,)) if keys == "fixed" else key_class(keys, r, d, blocks)
        name = str(drawn)
    if drawn.kind == "fixed":
        drawn, given = Class("given"), _fixed_key(r, d, blocks, drawn.numbers[0])
    return reseeded(Stream(*sizes, (), drawn, error, given, name, errors_name), seed)


def reseeded(stream: Stream, seed: int) -> Stream:
    """Return the trials of the same classes for this seed."""
    label = f"trials {stream.r} {stream.d} {stream.t} {stream.keys_name} {stream.errors_name}"
    return stream._replace(key=_expand(f"{label} {seed:x}", stream.blocks))


def _own_class(sampler: Sampler, sizes: tuple[int, int, int, int]) -> tuple[Class, str]:
    return Class("sampler", (), functools.partial(sampler._draw, sizes)), f"sampler:{sampler.name}"


def _expand(label: str, blocks: int) -> tuple[int, ...]:
    return generator_key(f"gf2ring {label}" + f" blocks {blocks}" * (blocks != 2))


def _fixed_key(r: int, d: int, blocks: int, seed: int) -> tuple[int, ...]:
    key = _expand(f"fixed key {r} {d} {seed:x}", blocks)
    stream = Stream(r, d, 0, blocks, key, Class("fresh"), Class("uniform"))
    return tuple(native.draw_vartime(stream, np.zeros(1, np.uint64))[0].tolist())


def _own_key(key: Sequence[Poly] | Poly, r: int, d: int, blocks: int) -> tuple[int, ...]:
    parts = list(key) if not isinstance(key, Poly) or key.shape else [key]
    if len(parts) != blocks or not all(isinstance(h, Poly) and h.shape == () for h in parts):
        form = "a pair (h0, h1) of" if blocks == 2 else f"blocks={blocks}"
        hint = f" This one has {len(parts)}: check 'blocks'." * (2 <= len(parts) != blocks)
        raise TypeError(f"A key of your own is {form} single Poly values.{hint}")
    for number, block in enumerate(parts):
        check_weight(f"h{number}", element(f"h{number}", block, r), d)
    return tuple(position for h in parts for position in h.support().tolist())


def draw(stream: Stream, index: ArrayLike) -> tuple[Poly, Poly]:
    """Return the keys and the errors of these trials, with the blocks along a new last axis."""
    h, e = (Poly._wrap(Ring(stream.r), words) for words in draw_words(stream, index))
    return h, e


def draw_words(
    stream: Stream, index: ArrayLike, by_block: bool = False
) -> list[NDArray[np.uint64]]:
    """Return their words. With ``by_block``, those of each block are contiguous in memory."""
    r, d, _, blocks = stream[:4]
    width = -(-r // 64)
    if isinstance(index, range):  # before numpy lists it
        check_fits((len(index), 2 * blocks), 8 * width)
    indices = np.asarray(index)
    if indices.size and (indices.dtype.kind not in "iu" or indices.min() < 0):
        raise ValueError("'index' must be an integer from 0 to 2**64 - 1, or an array of them.")
    check_fits((indices.size, 2 * blocks), 8 * width)
    ring, flat = Ring(r), indices.astype(np.uint64).ravel()
    axes = (1, 0, 2) if by_block else (0, 1, 2)
    stored = np.take([len(flat), blocks, width], axes)
    h, e = (np.zeros(stored, np.uint64).transpose(axes) for _ in "he")
    size = max(1, _SLICE_POSITIONS // (blocks * (d + width) + stream.t))
    for start in range(0, len(flat), size):
        drawn = native.draw_vartime(stream, flat[start : start + size])
        key, error = np.split(drawn.astype(np.int64), [blocks * d], axis=-1)
        h[start : start + size] = ring.from_support(key.reshape(-1, blocks, d)).words
        block, position = np.divmod(error, r)
        places = start + np.arange(len(drawn))[:, None], block, position // 64
        np.bitwise_or.at(e, places, np.uint64(1) << (position % 64).astype(np.uint64))
    return [words.reshape(*indices.shape, blocks, width) for words in (h, e)]
