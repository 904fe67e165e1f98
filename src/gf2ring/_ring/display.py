"""Short descriptions of elements, for the prompt and for notebooks.

Prompts and notebooks display a value unasked, and save what they display. A few positions of a
sparse key, or its rough density, are enough to solve for the rest. So an element that could be a
key shows its weight alone, unless its picture is asked for.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from gf2ring._ring.poly import Poly

_TERMS = 10
_ROWS = 6
_STRIP_CELLS = 240
_LONGEST_TOY = 512


def _terms(poly: Poly, power: str) -> str:
    """Return one element as a sum, with its middle left out if it is long."""
    words = poly.words
    used = np.flatnonzero(words)
    if len(used) > 2 * _TERMS:  # the words between these hold no term that is shown
        used = np.concatenate([used[:_TERMS], used[-_TERMS:]])
    bits = np.unpackbits(words[used].view(np.uint8), bitorder="little")
    exponents = (64 * used[:, None] + np.arange(64)).ravel()[bits == 1][::-1].tolist()
    shown = exponents if len(exponents) <= _TERMS else [*exponents[:3], None, *exponents[-3:]]
    names = {None: "...", 0: "1", 1: "x"}
    return " + ".join(names.get(e) or power.format(e) for e in shown) or "0"


def _could_be_key(poly: Poly) -> bool:
    return poly.r > _LONGEST_TOY and poly.weight > _TERMS


def describe(poly: Poly) -> str:
    """Return the repr. Where that is short, it evaluates to the element."""
    if poly.shape:
        return f"<Poly batch of shape {poly.shape}, r={poly.r}>"
    if (weight := poly.weight) <= _TERMS:
        return f"Poly({poly.r}, support={poly.support().tolist()})"
    terms = "" if _could_be_key(poly) else f": {_terms(poly, 'x^{}')}"
    return f"<Poly of weight {weight}, r={poly.r}{terms}>"


def _ones_between(poly: Poly, start: int, stop: int) -> int:
    part = int.from_bytes(poly.words[start // 64 : stop // 64 + 1].tobytes(), "little")
    return (part >> start % 64 & (1 << stop - start) - 1).bit_count()


def _strip(poly: Poly) -> str:
    """Return an SVG strip of the coefficients, x^0 at the left, darker where ones are denser."""
    cells = min(poly.r, _STRIP_CELLS)
    edges = [-(-i * poly.r // cells) for i in range(cells + 1)]
    counts = np.array([_ones_between(poly, *cell) for cell in itertools.pairwise(edges)])
    marks = "".join(
        f'<rect x="{i}" width="1" height="1" opacity="{counts[i] / counts.max():.1f}"/>'
        for i in np.flatnonzero(counts)
    )
    return (
        f'<svg width="{min(12 * cells, 2 * _STRIP_CELLS)}" height="12" viewBox="0 0 {cells} 1" '
        'preserveAspectRatio="none" fill="currentColor" shape-rendering="crispEdges" '
        f'style="outline:1px solid #8886">{marks}</svg>'
    )


def _rows(batch: Poly) -> Iterator[tuple[str, Poly]]:
    """Yield the first elements, each with its index as text."""
    for index in itertools.islice(np.ndindex(batch.shape), _ROWS):
        yield ", ".join(map(str, index)), batch[index]


def describe_in_html(poly: Poly, *, asked: bool = False) -> str:
    """Return the notebook display. With `asked`, it shows what could be a key too."""

    def element(a: Poly, with_strip: bool) -> str:
        if _could_be_key(a) and not asked:
            return "<small>.picture() shows the terms</small>"
        return _terms(a, "x<sup>{}</sup>") + (f"<br>{_strip(a)}" if with_strip else "")

    ring = f"GF(2)[x]/(x<sup>{poly.r}</sup> &minus; 1)"
    if not poly.shape:
        return f"<div>{element(poly, True)}<br><small>weight {poly.weight} in {ring}</small></div>"
    rows = "".join(
        f'<tr><td>{index}</td><td>{a.weight}</td><td style="text-align:left">'
        f"{element(a, asked)}</td></tr>"
        for index, a in _rows(poly)
    )
    more = f"<tr><td colspan=3>and {poly.size - _ROWS} more</td></tr>" * (poly.size > _ROWS)
    return (
        f"<div><small>batch of shape {poly.shape} in {ring}</small><table>"
        f"<tr><th>index</th><th>weight</th><th>element</th></tr>{rows}{more}</table></div>"
    )


class Picture:
    """What `Poly.picture` returns: a value that displays an element's terms, whatever its size."""

    def __init__(self, poly: Poly) -> None:
        self._poly = poly

    def __repr__(self) -> str:
        if not self._poly.shape:
            return _terms(self._poly, "x^{}")
        rows = [f"[{index}] {_terms(a, 'x^{}')}" for index, a in _rows(self._poly)]
        more = self._poly.size - len(rows)
        return "\n".join(rows + [f"and {more} more"] * (more > 0))

    def _repr_html_(self) -> str:
        return describe_in_html(self._poly, asked=True)
