"""Decoders that users write, over native counters and flips."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gf2ring._core.simulator import DrivenTrials
from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring.mdpc._table import ALGORITHMS
from gf2ring.mdpc._threshold import Sizes, check_name

# The columns of DrivenTrials.status().
WRONG, STEPS, WEIGHT, FLIPS, DONE = range(5)

_BATCH_POSITIONS = 1 << 18  # so that a few arrays of a byte for each stay in cache
_MOST_BATCH = 1024
_EXTRA_STEPS = 2048  # a function that runs this + 8t steps past its limit gets an error


def batch_size(sizes: Sizes) -> int:
    """Return how many trials a user's function gets at once."""
    return max(1, min(_BATCH_POSITIONS // (sizes.blocks * sizes.r), _MOST_BATCH))


@functools.cache
def _keep_freed_arrays() -> None:
    """Stop glibc from handing a batch's arrays back to the system after each step.

    glibc keeps up to twice the largest block ever freed, so allocate a large one and free it.
    Otherwise page faults take half of a decoder's time.
    """
    np.empty(32 * _BATCH_POSITIONS, np.uint8)


class Trials:
    """n decodings in progress, as the function of an `Algorithm` sees them.

    ``len(trials)`` is n, and ``r``, ``d``, ``t`` and ``blocks`` are the decoder's. Each other
    attribute is a copy of the state at the time that it is read. The true error is not among them.
    """

    __module__ = "gf2ring.mdpc"

    def __init__(
        self,
        native: DrivenTrials,
        sizes: Sizes,
        ring: Ring,
        after_flip: Callable[[], None],
        iterations: int | None,
    ) -> None:
        self.r, self.d, self.t, self.blocks = sizes.r, sizes.d, sizes.t, sizes.blocks
        self._native, self._ring, self._after_flip = native, ring, after_flip
        self._shape = (len(native.status()), self.blocks, self.r)
        self._iterations, self._steps, self._looks = iterations, 0, 0

    def _advance(self, flips: bool) -> None:
        """Count flips, and reads since the last flip. Raise if the function seems not to end."""
        self._steps, self._looks = self._steps + flips, 0 if flips else self._looks + 1
        if max(self._looks, self._steps - (self._iterations or 0)) > _EXTRA_STEPS + 8 * self.t:
            raise ValueError(
                f"The algorithm does not finish: it is still running after {self._steps} steps. "
                + "A trial that fails is never done unless the decoder has a limit, so pass "
                "iterations=. "
                * (self._iterations is None)
                + "The function must call trials.flip in each round, and return once "
                "trials.done.all()."
            )

    def __len__(self) -> int:
        return self._shape[0]

    def __repr__(self) -> str:
        return f"<{len(self)} trials, r={self.r}, d={self.d}, t={self.t}, blocks={self.blocks}>"

    @functools.cached_property
    def h(self) -> Poly:
        """The keys, of shape (n, blocks)."""
        return self._ring.from_support(self._native.supports())

    @property
    def syndrome(self) -> Poly:
        """What is left of the syndromes, of shape (n,)."""
        return Poly._wrap(self._ring, self._native.syndromes())

    @property
    def estimate(self) -> Poly:
        """The sum of the flips so far, of shape (n, blocks). ``bits()`` has the counters' shape."""
        return Poly._wrap(self._ring, self._native.estimates())

    @property
    def weight(self) -> NDArray[np.int64]:
        """The weight of each syndrome."""
        return self._native.status()[:, WEIGHT].astype(np.int64)

    @property
    def done(self) -> NDArray[np.bool_]:
        """Whether each syndrome is zero, or the decoder's ``iterations`` are used up."""
        self._advance(flips=False)
        return self._native.status()[:, DONE].astype(np.bool_)

    def counters(self) -> NDArray[np.unsignedinteger[Any]]:
        """Return the counters, of shape (n, blocks, r): zero for a trial that is done.

        They are uint8, or wider if d is above 255. Being unsigned, they wrap around below zero.
        """
        self._advance(flips=False)
        return self._native.counters()

    def flip(self, mask: ArrayLike | Poly) -> None:
        """Take a step: flip where a bool array of shape (n, blocks, r), or a Poly, has ones.

        A trial that is done ignores it.
        """
        chosen = mask.bits().view(np.bool_) if isinstance(mask, Poly) else np.asarray(mask)
        if chosen.shape != self._shape:
            raise ValueError(
                f"flip needs the shape of the counters, (n, blocks, r) = {self._shape}, "
                f"but got {chosen.shape}"
            )
        if chosen.dtype != np.bool_:
            raise TypeError(f"flip needs bools, such as counters >= threshold, not {chosen.dtype}")
        self._native.flip(np.ascontiguousarray(chosen))
        self._after_flip()
        self._advance(flips=True)


@dataclass(frozen=True)
class Algorithm:
    """A decoder of your own. It goes wherever the name of an algorithm does.

    The function gets many trials at once, and decodes them with ``trials.counters()``, an array of
    shape (n, blocks, r), and ``trials.flip(mask)``. It can also read ``done``, ``weight``, ``h``,
    ``syndrome``, ``estimate``, ``r``, ``d``, ``t`` and ``blocks``. It returns nothing: the output
    is the sum of its flips. What it does to one trial must not depend on the others, nor on chance.

    Give the decoder ``iterations=``, unless the function stops by itself: a trial that fails is
    never ``done`` otherwise, and after thousands of steps that is an error.

    Such a decoder is not constant-time. It pickles if the function does.

    Args:
        function: The decoder.
        name: What results record of it, beside a digest of what it flips on some fixed trials.
            An experiment runs those first, so that an edited function starts a new count.

    Examples:
        >>> def near_the_top(trials):
        ...     while not trials.done.all():
        ...         counters = trials.counters()
        ...         trials.flip(counters + 1 >= counters.max(axis=(1, 2), keepdims=True))
        >>> from gf2ring import mdpc
        >>> mine = Algorithm(near_the_top, name="near the top")
        >>> h = Ring(587).random(2, weight=15, seed=1)
        >>> e = mdpc.random_error(h.ring, 12, seed=2)
        >>> decoder = mdpc.Decoder(587, 15, 12, algorithm=mine, iterations=20)
        >>> decoder.decode(h, (e * h).sum()).success
        True
    """

    __module__ = "gf2ring.mdpc"

    function: Callable[[Trials], object] = field(repr=False, hash=False)
    name: str = field(kw_only=True)

    def __post_init__(self) -> None:
        if not callable(self.function):
            kind = type(self.function).__name__
            raise TypeError(f"'function' must be a function of the trials, not {kind}.")
        check_name(self.name, ALGORITHMS, "algorithm")

    def _run(self, trials: Trials) -> None:
        _keep_freed_arrays()
        answer = self.function(trials)
        if answer is not None:
            raise TypeError(
                f"The algorithm {self.name!r} must return nothing, but returned a "
                f"{type(answer).__name__}. Its output is what it passes to trials.flip."
            )
