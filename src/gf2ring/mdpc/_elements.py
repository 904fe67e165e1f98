"""Keys, errors and syndromes: their checks, their counters, and drawing errors."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gf2ring._core import counting
from gf2ring._core import mdpc as _native
from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._ring.words import broadcast, check_fits, refuse_listed_elements
from gf2ring._util.checks import MAX_R, MAX_RING_R, integer, show, small_ring


def code_sizes(r: Any, d: Any, t: Any, blocks: Any) -> tuple[int, int, int, int]:
    """Return the sizes of a code and of its errors, checked."""
    r, blocks = integer("r", r, 2, MAX_R), integer("blocks", blocks, 2, _native.max_blocks)
    d = integer("d", d, 1)
    if d > r:
        raise ValueError(f"'d' is the weight of one block, so at most r={r}, but is {show(d)}")
    t = integer("t", t, 1)
    if t > blocks * r:
        raise ValueError(
            f"'t' is the weight of the error, so at most {blocks}r={blocks * r}, but is {show(t)}"
        )
    return r, d, t, blocks


def element(name: str, value: object, r: int | None = None) -> Poly:
    """Return a Poly, or a batch, that has the decoder's r."""
    if not isinstance(value, Poly):
        refuse_listed_elements(value)
        raise TypeError(
            f"'{name}' must be a Poly, not {type(value).__name__}: make one with "
            f"Ring({r or 'r'}).from_support, from_bits or from_bytes"
        )
    if r is not None and value.r != r:
        raise ValueError(f"'{name}' has r={value.r}, but the decoder has r={r}")
    return value


def blocks_of(name: str, value: object, r: int, blocks: int) -> Poly:
    """Return a Poly whose last axis holds the blocks. A list or tuple of blocks is stacked."""
    if isinstance(value, list | tuple) and len(value) == blocks:
        value = join({f"{name}[{i}]": block for i, block in enumerate(value)}, r)
    elif isinstance(value, list | tuple):
        raise ValueError(f"'{name}' must have blocks={blocks} elements, but has {len(value)}")
    poly = element(name, value, r)
    if poly.shape[-1:] != (blocks,):
        raise ValueError(
            f"the last axis of '{name}' must hold the {blocks} blocks, but has shape {poly.shape}"
        )
    return poly


def join(blocks: dict[str, Any], r: int) -> Poly:
    """Broadcast named elements, and stack them along a new last axis."""
    polys = [element(name, block, r) for name, block in blocks.items()]
    shape = common_shape({name: block.shape for name, block in blocks.items()})
    words = [np.broadcast_to(poly.words, (*shape, poly.words.shape[-1])) for poly in polys]
    return Poly._wrap(polys[0].ring, np.ascontiguousarray(np.stack(words, -2)))


def common_shape(shapes: dict[str, tuple[int, ...]]) -> tuple[int, ...]:
    """Broadcast the batch shapes of named arguments."""
    try:
        return np.broadcast_shapes(*shapes.values())
    except ValueError:
        listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items())
        raise ValueError(f"the shapes do not broadcast: {listed}") from None


def check_weight(name: str, key: Poly, d: int) -> None:
    """Raise unless every element has weight d."""
    weights = np.asarray(key.weight)
    if (weights != d).any():
        first = tuple(np.argwhere(weights != d)[0].tolist())
        where = str(list(first)) if first else ""
        raise ValueError(f"'{name}{where}' has weight {weights[first]}, but the decoder has d={d}")


def rows(
    words: NDArray[np.uint64], axes: int, shape: tuple[int, ...], start: int, stop: int
) -> NDArray[np.uint64]:
    """Return the rows for a range of the flattened ``shape``, or one row that serves them all.

    A row is the last ``axes`` axes of ``words``.
    """
    row = words.shape[-axes:]
    if words.size == math.prod(row):
        return np.ascontiguousarray(words)
    if words.shape[:-axes] == shape and words.flags.c_contiguous:
        return words.reshape(-1, *row)[start:stop]
    wanted = np.unravel_index(np.arange(start, stop), shape)
    return np.ascontiguousarray(np.broadcast_to(words, (*shape, *row))[wanted])


def counters(h: Poly, syndrome: Poly) -> NDArray[np.unsignedinteger[Any]]:
    """Return ``out[j] = sum(syndrome[(j + p) % r] for p in the support of h)``.

    This counts the unsatisfied checks that position j of a block takes part in. It equals
    ``h.correlate(syndrome)``, but is much faster for a sparse h. The two broadcast, and the result
    has their shape and then r. It is uint8, or wider if a weight of h is above 255.

    For the keys and syndromes that `Decoder.decode` takes, pass ``syndrome[..., None]``, so that
    each syndrome meets every block of its key. A batch of syndromes with fewer axes than h is
    refused, since it would meet the blocks in place of the keys.

    Constant-time: it reveals the weight of h, and nothing else.

    Examples:
        >>> R = Ring(7)
        >>> h = R.from_support([0, 1, 3])
        >>> counters(h, h * R.x)
        array([1, 3, 1, 1, 1, 1, 1], dtype=uint8)
    """
    small_ring("counters", element("h", h).r, "(h & syndrome.shift(-j)).weight is counter j")
    keys, syndromes = h._words, h._argument(element("syndrome", syndrome))
    if 1 < syndromes.ndim < keys.ndim:
        raise ValueError(
            f"'syndrome' has shape {syndrome.shape}, with fewer axes than h's {h.shape}. If the "
            "last axis of h holds the blocks of a key, pass syndrome[..., None]; to line up the "
            "last axes, pass syndrome[None]"
        )
    if keys.ndim > 1 or syndromes.ndim > 1:
        keys, syndromes = broadcast(keys, syndromes)
        check_fits(max(keys.shape, syndromes.shape, key=len)[:-1], h.r)
    return counting.counters(h._native, keys, syndromes, h._ring._threads)


def random_error(
    ring: Ring,
    t: int,
    *,
    blocks: int = 2,
    shape: int | Sequence[int] = (),
    seed: int | np.random.Generator | None = None,
) -> Poly:
    """Return a uniform error of weight t across all blocks, which lie along a new last axis.

    It is ``Ring(blocks * r).random(shape, weight=t, seed=seed)``, cut into blocks.

    Examples:
        >>> error = random_error(Ring(587), 18, blocks=3, seed=1)
        >>> error.shape, int(error.weight.sum())
        ((3,), 18)
    """
    if not isinstance(ring, Ring):
        raise TypeError(f"'ring' must be a Ring, such as Ring(12323), not {type(ring).__name__}")
    r, blocks = ring.r, integer("blocks", blocks, 1, _native.max_blocks)
    whole = Ring(integer("blocks * r", blocks * r, 2, MAX_RING_R), backend=ring.backend)
    bits = whole.random(shape, weight=integer("t", t, 0, blocks * r), seed=seed).bits()
    return ring.from_bits(bits.reshape(*bits.shape[:-1], blocks, r))


counters.__module__ = random_error.__module__ = "gf2ring.mdpc"
