"""Short descriptions of elements, for the prompt and for notebooks.

Prompts and notebooks display values by default, and save what they show. A few positions of a
sparse key, or its rough density, are enough to solve for the rest. So an element that could be a
key shows its weight alone, unless its picture is asked for.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import numpy as np

from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring.positions import flat_supports
from gf2ring._ring.words import Words

_TERMS = 10
_ROWS = 6
_STRIP_CELLS = 240
_LONGEST_TOY = 512


def _terms(words: Words, power: str) -> str:
    """Return one element as a sum, with its middle left out if it is long."""
    used = np.flatnonzero(words)
    if len(used) > 2 * _TERMS:  # the words between these hold no term that is shown
        used = np.concatenate([used[:_TERMS], used[-_TERMS:]])
    bits = np.unpackbits(words[used].view(np.uint8), bitorder="little")
    exponents = (64 * used[:, None] + np.arange(64)).ravel()[bits == 1][::-1].tolist()
    shown = exponents if len(exponents) <= _TERMS else [*exponents[:3], None, *exponents[-3:]]
    names = {None: "...", 0: "1", 1: "x"}
    return " + ".join(names.get(e) or power.format(e) for e in shown) or "0"


def _could_be_key(r: int, weight: int) -> bool:
    return r > _LONGEST_TOY and weight > _TERMS


def describe(native: NativeRing, r: int, words: Words) -> str:
    """Return the repr. Where that is short, it evaluates to the element."""
    if shape := words.shape[:-1]:
        return f"<Poly batch of shape {shape}, r={r}>"
    if (weight := int(native.weight(words))) <= _TERMS:
        return f"Poly({r}, support={flat_supports(native, words)[0].tolist()})"
    terms = "" if _could_be_key(r, weight) else f": {_terms(words, 'x^{}')}"
    return f"<Poly of weight {weight}, r={r}{terms}>"


def _ones_between(words: Words, start: int, stop: int) -> int:
    part = int.from_bytes(words[start // 64 : stop // 64 + 1].tobytes(), "little")
    return (part >> start % 64 & (1 << stop - start) - 1).bit_count()


def _strip(r: int, words: Words) -> str:
    """Return an SVG strip of the coefficients, x^0 at the left, darker where ones are denser."""
    cells = min(r, _STRIP_CELLS)
    edges = [-(-i * r // cells) for i in range(cells + 1)]
    counts = np.array([_ones_between(words, *cell) for cell in itertools.pairwise(edges)])
    marks = "".join(
        f'<rect x="{i}" width="1" height="1" opacity="{counts[i] / counts.max():.1f}"/>'
        for i in np.flatnonzero(counts)
    )
    return (
        f'<svg width="{min(12 * cells, 2 * _STRIP_CELLS)}" height="12" viewBox="0 0 {cells} 1" '
        'preserveAspectRatio="none" fill="currentColor" shape-rendering="crispEdges" '
        f'style="outline:1px solid #8886">{marks}</svg>'
    )


def _rows(batch: Words) -> Iterator[tuple[str, Words]]:
    """Yield the first elements, each with its index as text."""
    for index in itertools.islice(np.ndindex(batch.shape[:-1]), _ROWS):
        yield ", ".join(map(str, index)), batch[index]


def describe_in_html(native: NativeRing, r: int, words: Words, *, asked: bool = False) -> str:
    """Return the notebook display. With `asked`, it shows even an element that could be a key."""

    def element(a: Words, with_strip: bool) -> str:
        if _could_be_key(r, int(native.weight(a))) and not asked:
            return "<small>.picture() shows the terms</small>"
        return _terms(a, "x<sup>{}</sup>") + (f"<br>{_strip(r, a)}" if with_strip else "")

    ring = f"GF(2)[x]/(x<sup>{r}</sup> &minus; 1)"
    if not (shape := words.shape[:-1]):
        caption = f"weight {native.weight(words)} in {ring}"
        return f"<div>{element(words, True)}<br><small>{caption}</small></div>"
    size = math.prod(shape)
    rows = "".join(
        f'<tr><td>{index}</td><td>{native.weight(a)}</td><td style="text-align:left">'
        f"{element(a, asked)}</td></tr>"
        for index, a in _rows(words)
    )
    more = f"<tr><td colspan=3>and {size - _ROWS} more</td></tr>" * (size > _ROWS)
    return (
        f"<div><small>batch of shape {shape} in {ring}</small><table>"
        f"<tr><th>index</th><th>weight</th><th>element</th></tr>{rows}{more}</table></div>"
    )


class Picture:
    """What `Poly.picture` returns: a value that displays an element's terms, whatever its size."""

    def __init__(self, native: NativeRing, r: int, words: Words) -> None:
        self._native, self._r, self._words = native, r, words

    def __repr__(self) -> str:
        if self._words.ndim == 1:
            return _terms(self._words, "x^{}")
        rows = [f"[{index}] {_terms(a, 'x^{}')}" for index, a in _rows(self._words)]
        more = math.prod(self._words.shape[:-1]) - len(rows)
        return "\n".join(rows + [f"and {more} more"] * (more > 0))

    def _repr_html_(self) -> str:
        return describe_in_html(self._native, self._r, self._words, asked=True)
