"""Plots of the first syndrome weights and counters, beside the models of `mdpc.models`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gf2ring import Poly, mdpc
from gf2ring.experiments._dfr._trials import syndrome_of
from gf2ring.explore._axes import new_axes, place_legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SLICE_POSITIONS = 1 << 22
_MOST_BARS = 40
_UNSEEN = 1e-3  # the model is not drawn below this share of its peak


class _Trials(NamedTuple):
    """Keys and errors of shape (n, blocks), and their weights."""

    h: Poly
    e: Poly
    d: int
    t: int

    @classmethod
    def of(cls, trials: Any) -> _Trials:
        pair = (trials.h, trials.e) if hasattr(trials, "h") else trials
        h, e = pair if isinstance(pair, tuple | list) and len(pair) == 2 else (None, None)
        if not (isinstance(h, Poly) and isinstance(e, Poly) and h.shape and e.shape):
            raise ValueError(
                "Expected trials from experiments.replay, or a pair (h, e) of keys and errors "
                "with the blocks along the last axis."
            )
        d, t = np.unique(h.weight), np.unique(np.sum(e.weight, axis=-1))
        if len(d) != 1 or len(t) != 1 or h.shape[-1] != e.shape[-1]:
            raise ValueError(
                "The models need at least one trial, one weight for all blocks of the keys, one "
                "for all errors, and as many blocks in both."
            )
        words = np.broadcast_arrays(h.words, e.words)
        h, e = (h.ring.from_words(part.reshape(-1, *part.shape[-2:])) for part in words)
        return cls(h, e, int(d[0]), int(t[0]))

    @property
    def sizes(self) -> tuple[int, int, int, int]:
        return self.h.r, self.d, self.t, self.h.shape[1]

    def slices(self) -> Iterator[tuple[Poly, Poly, Poly]]:
        """Yield keys, errors and syndromes, a few at a time."""
        size = max(1, _SLICE_POSITIONS // (self.h.r * self.h.shape[1]))
        for start in range(0, len(self.h), size):
            h, e = self.h[start : start + size], self.e[start : start + size]
            yield h, e, syndrome_of(h, e)

    def __str__(self) -> str:
        r, d, t, blocks = self.sizes
        code = f"r = {r}, d = {d}, t = {t}" + f", {blocks} blocks" * (blocks != 2)
        return f"{code}\n{len(self.h)} trial{'s' * (len(self.h) != 1)}"


def plot_counters(trials: Any, ax: Axes | None = None) -> Axes:
    """Plot how many positions have each counter before the first flip, beside the model.

    Positions in error and the others are shown apart. Past the counter where the two cross, a flip
    is likelier right than wrong.

    Args:
        trials: From `experiments.replay`, or a pair ``(h, e)`` with the blocks on the last axis.
        ax: The axes to draw on; by default, new ones.
    """
    given = _Trials.of(trials)
    r, d, t, blocks = given.sizes
    ax = new_axes(ax, "counter", "positions in a trial, on average")
    seen = np.zeros(2 * (d + 1))
    for h, e, syndrome in given.slices():
        bins = mdpc.counters(h, syndrome[:, None]) + (d + 1) * e.bits().astype(np.intp)
        seen += np.bincount(bins.ravel(), minlength=len(seen))
    expected = mdpc.models.counters(r, d, t, blocks) * np.array([[blocks * r - t], [t]])
    kinds = {"without error": "o", "in error": "s"}
    for (kind, marker), counts, model in zip(
        kinds.items(), seen.reshape(2, -1) / len(given.h), expected, strict=True
    ):
        at = np.flatnonzero(counts)
        (dots,) = ax.plot(at, counts[at], marker, ms=3.5, label=kind)
        ax.plot(np.arange(d + 1), model, lw=1, color=dots.get_color())
    ax.plot([], [], lw=1, color="0.3", label="binomial model")
    ax.set(yscale="log", ylim=(0.3 / len(given.h), 30 * max(seen.max() / len(given.h), 1)))
    place_legend(ax, str(given))
    return ax


def plot_syndrome_weights(trials: Any, ax: Axes | None = None) -> Axes:
    """Plot the histogram of the weights of the trials' syndromes, beside the model.

    Args:
        trials: From `experiments.replay`, or a pair ``(h, e)`` with the blocks on the last axis.
        ax: The axes to draw on; by default, new ones.
    """
    given = _Trials.of(trials)
    ax = new_axes(ax, "weight of the syndrome", "share of the trials")
    weights = np.concatenate([np.ravel(syndrome.weight) for *_, syndrome in given.slices()])
    model = mdpc.models.syndrome_weight(*given.sizes)
    shown = np.concatenate([weights, np.flatnonzero(model > _UNSEEN * model.max())])
    # Every weight has the parity of d t, so each bar spans an even number of them.
    width = 2 * (1 + int(np.ptp(shown)) // (2 * _MOST_BARS))
    edges = np.arange(shown.min() - 1, shown.max() + width, width)
    middles = edges[:-1] + width / 2
    shares = np.histogram(weights, edges)[0] / len(weights)
    ax.bar(middles, shares, 0.9 * width, color="C0", alpha=0.55, label="measured")
    expected = [model[max(0, edge + 1) : edge + width + 1].sum() for edge in edges[:-1]]
    ax.plot(middles, expected, lw=1.2, color="0.15", label="model")
    ax.margins(y=0.25)  # for the legend
    place_legend(ax, str(given))
    return ax
