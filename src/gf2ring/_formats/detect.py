"""Reads a text whose format is not named, if it can mean only one thing, or says what it could."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable

from gf2ring._formats import algebraic, elements, lists, memory
from gf2ring._formats.request import Request
from gf2ring._formats.source import OutsideRingError, Source, TextError
from gf2ring._formats.table import (
    ELEMENT_FORMATS,
    MATRIX_FORMATS,
    MEMORY_FORMATS,
    TEXT_FORMATS,
    takes_r,
)

NUMERIC = [name for name in (*ELEMENT_FORMATS, *MEMORY_FORMATS) if name != "algebraic"]
_USUAL_WIDTHS = (8, 16, 32, 64, 128, 256, 512)
_DECIMAL_LIST = re.compile(r"[(\[{]|\W*\d[\d.]*[\s,;]")
_HEX_OR_PADDED = re.compile(r"(?<![\w.])0[\dx]|\d[a-f](?![-+])|\b[a-f]+\d*\b", re.IGNORECASE)
_WORD_A_LINE = re.compile(r"@|\w+[ \t]*\n")


def read(source: Source, request: Request) -> int:
    if algebraic.looks_algebraic(source.text):
        return algebraic.read(source, request)
    support = plain_support(source, request)
    if support is not None:
        return support
    raise _explain(source, request)


def has_padding(entries: lists.Entries) -> bool:
    return any(len(word) > 1 and word[0] == "0" and word[1] not in ".eE" for word in entries.words)


def plain_support(source: Source, request: Request) -> int | None:
    """Return the element, if the text is a list of positions and could be nothing else."""
    try:
        support = lists.find_support(source, request.r)
        element = support.element()
    except TextError:
        return None
    entries, words = support.entries, support.entries.words
    if len(words) < 2 or max(support.positions) < 2 or has_padding(entries):
        return None
    if entries.is_matrix():
        raise entries.rows_error(entries.bare_break or 0)
    may_be_rows = entries.is_table() if entries.is_bracketed else support.has_rows
    if may_be_rows and not support.is_sorted():
        raise source.error(
            entries.bare_break or 0,
            "these lines could be one list or several; pass format='support' if they are one, or "
            "else call parse_many or load_many, with format='shifts' if they are shifts",
        )
    if entries.is_bracketed:
        return element
    others = [] if entries.separator.strip() else ["hex", "hex_msb"]
    if not entries.separator and len(words) == elements.word_count(request.r, 4 * len(words[0])):
        others.append("readmemh")
    return None if any(fault(name, source, request) is None for name in others) else element


def fault(name: str, source: Source, request: Request, many: bool = False) -> TextError | None:
    """Return why the text is not in this format, or None if it is."""
    if not takes_r(name, request.r):
        return source.error(0, "the format takes r up to 2^22")
    try:
        if name in MEMORY_FORMATS:
            MEMORY_FORMATS[name].read(source, request, many)
        else:
            (ELEMENT_FORMATS.get(name) or MATRIX_FORMATS[name]).read(source, request)
    except TextError as error:
        return error
    return None


def offer(name: str, option: str = "") -> str:
    return f"format={name!r}{option} ({TEXT_FORMATS[name].meaning})"


def undecided(offers: Iterable[str]) -> str:
    return f"the text does not show which format it is in; pass {' or '.join(offers)}"


def offers_with_options(
    source: Source, request: Request, errors: dict[str, TextError], many: bool = False
) -> list[str]:
    """Offer the memories that the text could be, given their width or the part to read."""
    offers = []
    for name in ("readmemh", "readmemb"):
        error = errors.get(name) if _WORD_A_LINE.match(source.text) else None
        if not isinstance(error, memory.WidthError | memory.LongerMemoryError):
            continue
        wider = (dataclasses.replace(request, word_bits=bits) for bits in _USUAL_WIDTHS)
        if any(fault(name, source, each, many) is None for each in wider):
            offers.append(offer(name, " with word_bits"))
        elif isinstance(error, memory.LongerMemoryError) and re.match(r"\w\w", source.text):
            offers.append(offer(name, " with addresses=range(first, last + 1)"))
    return offers


def _explain(source: Source, request: Request) -> ValueError:
    """Name the formats that could be meant, or else say why the likeliest ones do not fit."""
    faults = {name: fault(name, source, request) for name in NUMERIC}
    errors = {name: error for name, error in faults.items() if error is not None}
    more = offers_with_options(source, request, errors)
    if "\n" in source.text or ";" in source.text:
        more += matrix_offers(source, request)
    is_line_long = 4 * source.text.find("\n") >= request.r
    batch = ". If each line is an element, call parse_many or load_many" * is_line_long
    possible = [name for name in NUMERIC if name not in errors]
    # Most numbers are also positions in hexadecimal, so that alone must not hide a fault.
    if possible and (possible != ["readmemh_support"] or _HEX_OR_PADDED.search(source.text)):
        return ValueError(f"{undecided([*map(offer, possible), *more])}{batch}")
    more += map(offer, possible)
    reasons = "; ".join(f"as {name!r}, {errors[name]}" for name in _likely(source.text, errors))
    if more:
        return ValueError(f"{undecided(more)}. Otherwise it is at fault: {reasons}{batch}")
    return ValueError(f"the text fits no format at r={request.r}: {reasons}{batch}")


def matrix_offers(source: Source, request: Request) -> list[str]:
    """Offer the matrices that the text could be, if it starts with a row of two numbers or more."""
    if not re.match(r"[\s(\[{]*-?\d*[ \t,;]+[-\d]", source.text[:80]):
        return []
    return [offer(name) for name in ("shifts", "alist") if fault(name, source, request) is None]


def _likely(text: str, errors: dict[str, TextError]) -> list[str]:
    """Choose the formats whose errors are worth showing, by how the text starts."""
    start = text[:80]
    if isinstance(errors["support"], lists.RemarkError):
        return ["support"]
    if _DECIMAL_LIST.match(start) and not _HEX_OR_PADDED.search(start):
        is_binary = len(start) > 20 and not re.search(r"[2-9]|\d\d", start[:20])
        return ["bits" if is_binary else "support"]
    well_formed = [name for name, error in errors.items() if isinstance(error, OutsideRingError)]
    return well_formed or [max(errors, key=lambda name: errors[name].offset)]
