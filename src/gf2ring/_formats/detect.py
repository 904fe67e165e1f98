"""Reads a text whose format is not named, if it can mean only one thing."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from gf2ring._formats import algebraic, lists, memory
from gf2ring._formats.source import MisfitError, Source, TextError
from gf2ring._formats.table import TEXT_FORMATS

if TYPE_CHECKING:
    from gf2ring._ring.poly import Poly
    from gf2ring._ring.ring import Ring

_NUMERIC = [name for name in TEXT_FORMATS if name != "algebraic"]
_DECIMAL_LIST = re.compile(r"[(\[{]|\W*\d[\d.]*[\s,;]")
_HEX_OR_PADDED = re.compile(r"(?<![\w.])0[\dx]|\d[a-f](?![-+])|\b[a-f]+\d*\b", re.IGNORECASE)


def read(source: Source, ring: Ring) -> Poly:
    if algebraic.looks_algebraic(source.text):
        return algebraic.read(source, ring)
    support = _plain_support(source, ring)
    if support is not None:
        return support
    raise _explain(source, ring)


def _plain_support(source: Source, ring: Ring) -> Poly | None:
    """Return the element, if the text is a list of positions and could be nothing else."""
    try:
        support = lists.find_support(source, ring)
        element = support.element()
    except TextError:
        return None
    entries, words = support.entries, support.entries.words
    if len(words) < 2 or max(support.positions) < 2:
        return None
    if any(len(word) > 1 and word[0] == "0" and word[1] not in ".eE" for word in words):
        return None
    if entries.is_bracketed:
        return element
    if support.has_rows and not support.is_sorted():
        cause = "these lines could be one list or several; pass format='support' if they are one"
        raise source.error(entries.bare_break or 0, cause)
    rivals = [] if entries.separator.strip() else ["hex", "hex_msb"]
    if not entries.separator and len(words) == memory.word_count(ring.r, len(words[0])):
        rivals.append("readmemh")
    return None if any(_fault(name, source, ring) is None for name in rivals) else element


def _fault(name: str, source: Source, ring: Ring) -> TextError | None:
    try:
        TEXT_FORMATS[name].read(source, ring)
    except TextError as error:
        return error
    return None


def _explain(source: Source, ring: Ring) -> ValueError:
    """Name the formats that could be meant, or else say why the likeliest ones do not fit."""
    faults = {name: _fault(name, source, ring) for name in _NUMERIC}
    possible = [name for name, fault in faults.items() if fault is None]
    if possible:
        options = " or ".join(f"format={n!r} ({TEXT_FORMATS[n].meaning})" for n in possible)
        return ValueError(f"the text does not show which format it is in; pass {options}")
    errors = {name: fault for name, fault in faults.items() if fault is not None}
    reasons = "; ".join(f"as {name!r}, {errors[name]}" for name in _likely(source.text, errors))
    return ValueError(f"the text fits no format at r={ring.r}: {reasons}")


def _likely(text: str, errors: dict[str, TextError]) -> list[str]:
    """Choose the formats whose errors are worth showing, by how the text starts."""
    start = text[:80]
    if _DECIMAL_LIST.match(start) and not _HEX_OR_PADDED.search(start):
        is_binary = len(start) > 20 and not re.search(r"[2-9]|\d\d", start[:20])
        return ["bits" if is_binary else "support"]
    well_formed = [name for name, error in errors.items() if isinstance(error, MisfitError)]
    return well_formed or [max(errors, key=lambda name: errors[name].offset)]
