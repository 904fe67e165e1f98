"""Short descriptions of elements, for the prompt and for notebooks."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from gf2ring._ring.poly import Poly

_TERMS = 10
_ROWS = 6
_STRIP_CELLS = 240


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


def describe(poly: Poly) -> str:
    """Return the repr. Where that is short, it evaluates to the element."""
    if poly.shape:
        return f"<Poly batch of shape {poly.shape}, r={poly.r}>"
    if (weight := poly.weight) <= _TERMS:
        return f"Poly({poly.r}, support={poly.support().tolist()})"
    return f"<Poly of weight {weight}, r={poly.r}: {_terms(poly, 'x^{}')}>"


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


def describe_in_html(poly: Poly) -> str:
    """Return the notebook display."""
    ring = f"GF(2)[x]/(x<sup>{poly.r}</sup> &minus; 1)"
    power = "x<sup>{}</sup>"
    if not poly.shape:
        return (
            f"<div>{_terms(poly, power)}<br>{_strip(poly)}<br>"
            f"<small>weight {poly.weight} in {ring}</small></div>"
        )
    flat = poly.reshape(-1)
    rows = "".join(
        f"<tr><td>{', '.join(map(str, np.unravel_index(i, poly.shape)))}</td><td>{a.weight}</td>"
        f'<td style="text-align:left">{_terms(a, power)}</td></tr>'
        for i, a in enumerate(flat[:_ROWS])
    )
    more = f"<tr><td colspan=3>and {len(flat) - _ROWS} more</td></tr>" * (len(flat) > _ROWS)
    return (
        f"<div><small>batch of shape {poly.shape} in {ring}</small><table>"
        f"<tr><th>index</th><th>weight</th><th>element</th></tr>{rows}{more}</table></div>"
    )
