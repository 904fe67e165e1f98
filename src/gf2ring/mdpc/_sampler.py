"""Classes of keys and errors that users write."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gf2ring._core.simulator import Generator
from gf2ring._ring.poly import Poly
from gf2ring._util.checks import integer, show

Density = float | Callable[[int, int, int, int], float] | None


@dataclass(frozen=True)
class Draw:
    """What the function of a `Sampler` receives: one trial's random numbers, and its sizes.

    Attributes:
        r: The block size.
        d: The weight of each block of the key.
        t: The weight of the error.
        blocks: The number of blocks.
        support: For an error, the ascending positions of the trial's key, of shape (blocks, d).
            None while a key is drawn.
    """

    __module__ = "gf2ring.mdpc"

    r: int
    d: int
    t: int
    blocks: int
    support: NDArray[np.int64] | None = field(repr=False)
    _generator: Generator = field(repr=False)

    def below(self, n: int) -> int:
        """Return a uniform integer from 0 to n - 1."""
        return self._generator.below(integer("n", n, 1, 2**32 - 1))

    def subset(self, k: int, n: int) -> NDArray[np.int64]:
        """Return k distinct integers below n, uniform as a set, in ascending order."""
        n = integer("n", n, 0, 2**28)
        return np.sort(self._generator.subset(integer("k", k, 0, n), n))


@dataclass(frozen=True)
class Sampler:
    """A class of keys or errors of your own, for ``keys=`` or ``errors=`` of an experiment.

    The function is called for each trial. Its argument has ``r``, ``d``, ``t`` and ``blocks``, and
    the trial's random numbers: ``below(n)`` and ``subset(k, n)``. With no other source of chance, a
    seed gives the same trials on every machine and in every release.

    A key is d positions below r for each block, of shape (blocks, d). An error is t positions, of
    which b r + j is coefficient j of block b; there the argument's ``support`` is the trial's key.
    Either may also be returned as a Poly of shape (blocks,).

    Args:
        function: What draws one key or error.
        name: A word, which seeds the draws. Results record it beside a digest of the first draws.
        density: The share of all keys or errors that lies in the class, or a function of
            ``(r, d, t, blocks)`` that gives it.

    Examples:
        >>> Sampler(lambda draw: draw.subset(draw.t, draw.r), name="first-block")
        Sampler(name='first-block')
    """

    __module__ = "gf2ring.mdpc"

    function: Callable[[Draw], ArrayLike | Poly] = field(repr=False, hash=False)
    name: str = field(kw_only=True)
    density: Density = field(default=None, kw_only=True, repr=False, hash=False)

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise TypeError(f"'function' must be a function, not {type(self.function).__name__}.")
        if not isinstance(self.name, str):
            raise TypeError(f"'name' must be a str, not {type(self.name).__name__}.")
        if not re.fullmatch(r"[\w.+-]{1,100}", self.name, re.ASCII):
            raise ValueError(
                f"'name' must be a word of letters, digits and _.+-, not {show(self.name)}."
            )
        if self.density is not None and not callable(self.density):
            _share(self.density)

    def _share(self, sizes: tuple[int, int, int, int]) -> float:
        if self.density is None:
            return math.nan
        return _share(self.density(*sizes) if callable(self.density) else self.density)

    def _draw(
        self, sizes: tuple[int, int, int, int], generator: Generator, key: NDArray[np.uint32]
    ) -> NDArray[np.uint32]:
        """Return the checked positions of an error for this key, or of a key if it is empty."""
        r, d, t, blocks = sizes
        support = np.sort(key).astype(np.int64) if key.size else None
        answer = self.function(Draw(*sizes, support, generator))
        what, shape, bound = (
            ("an error", (t,), blocks * r) if key.size else ("a key", (blocks, d), r)
        )
        problem = f"The sampler {self.name!r} must return {what}"
        if isinstance(answer, Poly):
            if (answer.r, answer.shape) != (r, (blocks,)):
                raise ValueError(f"{problem} with r={r} and shape {(blocks,)}, not {show(answer)}.")
            answer = np.flatnonzero(answer.bits()) if key.size else [h.support() for h in answer]
        try:
            positions = np.asarray(answer)
        except ValueError:
            raise ValueError(
                f"{problem} of shape {shape}, but its blocks differ in size."
            ) from None
        if positions.dtype.kind not in "iu":
            raise TypeError(f"{problem} as integer positions, but returned {show(answer)}.")
        if positions.shape != shape:
            raise ValueError(f"{problem} of shape {shape}, but returned shape {positions.shape}.")
        positions = np.sort(positions)
        if positions.min() < 0 or positions.max() >= bound:
            stray = positions.min() if positions.min() < 0 else positions.max()
            raise ValueError(f"{problem} with positions from 0 to {bound - 1}, but one is {stray}.")
        if not np.diff(positions).all():
            raise ValueError(f"{problem} with distinct positions, but one is repeated.")
        return np.ascontiguousarray(positions, np.uint32)


def _share(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"'density' must be a number, but is {show(value)}.")
    if not 0 < float(value) <= 1:
        raise ValueError(f"'density' must be above 0 and at most 1, but is {show(value)}.")
    return float(value)
