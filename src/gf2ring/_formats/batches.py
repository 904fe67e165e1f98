"""Reads several elements from one text, in a format that is named or that they all show."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from gf2ring._formats import algebraic, cleaning, detect, elements, headings, lists
from gf2ring._formats.elements import Words
from gf2ring._formats.request import Request
from gf2ring._formats.source import Source, TextError
from gf2ring._formats.splitting import Splitter
from gf2ring._formats.table import ELEMENT_FORMATS, MEMORY_FORMATS, check_takes_r, takes_r

_SCALARS = ("algebraic", "int", "ntl_hex")
_PRODUCTS_EACH = 4  # what each element adds to the products that the text may ask for
_TRIED_FOR_A_HINT = 1000  # elements, in each format
_NAME = re.compile(r"[^\s,;=]{1,40} {0,9}:?=")
_FORMULA = re.compile(
    r"[\^*⁰¹²³⁴-⁹]|\+(?<![\d.][eE]\+)|(?<![\w.'\\])[g-zG-Zα-ω](?:bar|_\d)?[ ]?(?:[-\]}),;]|$)",
    re.MULTILINE,
)
_LEAST_TERMINAL_WIDTH, _USUAL_TERMINAL_WIDTH = 40, 80


class NotShownError(TextError):
    """The text could be one damaged element as well as a batch."""


def read_element(source: Source, request: Request, format: str | None) -> int:
    """Read a cleaned text that holds one element."""
    format = agreed_format(source, format)
    if not source.text:
        raise source.unexpected(0, "an element")
    if format is None:
        return detect.read(source, request)
    check_takes_r(format, request.r)
    return ELEMENT_FORMATS[format].read(source, request)


def agreed_format(source: Source, format: str | None) -> str | None:
    """Return the format that the caller or a call such as nmod_poly(...) names."""
    implied = source.implied_format
    if format and implied and format != implied:
        raise source.error(0, f"the text says that its format is {implied!r}, not {format!r}")
    return format or implied


def is_element(request: Request, format: str | None, text: str) -> bool:
    """Whether the value in a line such as `d = 1` could be one of the elements of a batch."""
    if format in (None, "algebraic"):
        return text in ("0", "1") or algebraic.is_lone_variable(text)
    if format == "support" or format not in ELEMENT_FORMATS or not text:
        return False
    return detect.fault(format, Source(text), request) is None


def read(source: Source, request: Request, format: str | None, must_show: bool = False) -> Words:
    """Read a batch. With `must_show`, only one that cannot be a single, damaged element."""
    if format is None and _FORMULA.search(_NAME.sub("", source.text)):
        format = "algebraic"
    if format in (None, "algebraic", "support"):
        _check_is_not_wrapped(source)
    splitter = _splitter(format, request.r)
    parts = _parts(splitter, source, request)
    if must_show:
        parts = _checked_whole(parts, splitter, format, request.r)
    if format is None:
        try:
            words = _detected(source, request, parts, splitter)
        except TextError as error:
            raise (error if must_show else _explain(source, request, error)) from None
    else:
        parts = _not_a_column(parts, format)
        words = elements.to_words((read_element(p, request, format) for p in parts), request.r)
    return words.reshape(*splitter.shape, words.shape[-1])


def _splitter(format: str | None, r: int) -> Splitter:
    digits = {"hex": 2 * ((r + 7) // 8), "hex_msb": 2 * ((r + 7) // 8), "bits": r}
    return Splitter(r, format in _SCALARS, digits.get(format or ""))


def _parts(splitter: Splitter, source: Source, request: Request) -> Iterator[Source]:
    for part in splitter.split(source):
        cleaning.unwrap(part, request.r)
        request.products_left += _PRODUCTS_EACH
        yield part


def _checked_whole(
    parts: Iterator[Source], splitter: Splitter, format: str | None, r: int
) -> Iterator[Source]:
    """Refuse a part that could be a line of a longer element."""
    for part in parts:
        is_whole = (
            format in ("algebraic", "hex", "hex_msb", "ntl_hex")
            or splitter.is_delimited
            or part.text[:1] in "[({"
            or (format == "bits" and len(re.findall("[01]", part.text)) == r)
            or (format == "int" and part.text[:2].lower() in ("0x", "0b", "0o"))
        )
        if not is_whole:
            raise part.error(0, "this could be a part of an element", NotShownError)
        yield part


def _not_a_column(parts: Iterator[Source], format: str) -> Iterator[Source]:
    """One entry a line is how a single element is often written."""
    entry = {"support": r"\d+", "bits": "[01]", "bits_descending": "[01]"}.get(format)
    is_column, second = entry is not None, None
    for index, part in enumerate(parts):
        is_column = is_column and re.fullmatch(entry or "", part.text) is not None
        second = part if index == 1 else second
        yield part
    if is_column and second:
        raise second.error(
            0,
            "one entry on each line could be one element or several; "
            "call parse or load if it is one, or put brackets around each",
        )


def _check_is_not_wrapped(source: Source) -> None:
    """Refuse lines that a terminal broke within a number: both halves would read as elements."""
    lines = source.text.split("\n")
    widths = Counter(map(len, lines))
    width = max(widths)
    if width < _LEAST_TERMINAL_WIDTH or (widths[width] < 2 and width != _USUAL_TERMINAL_WIDTH):
        return
    offset = 0
    for line, following in itertools.pairwise(lines):
        offset += len(line) + 1
        if len(line) == width and line[-1].isdigit() and re.match(r"\d.|[2-9]", following):
            numbers = re.findall(r"\d{1,9}", (line + following).rpartition("=")[2])
            if len(numbers) > 3 and algebraic.is_monotonic(np.array(numbers, np.int64)):
                cause = "a number seems to be broken over these lines; join them"
                raise source.error(offset, cause)


def _detected(
    source: Source, request: Request, parts: Iterator[Source], splitter: Splitter
) -> Words:
    """Read lists of positions, if one of them could be nothing else, and calls that name theirs."""
    values, firsts, lengths = [], [], set()
    is_shown, is_implied, are_sorted = False, True, True
    for part in parts:
        if part.implied_format:
            values.append(read_element(part, request, None))
            continue
        is_implied = False
        support = lists.find_support(part, request.r)
        values.append(lists.read_support(part, request))
        if detect.has_padding(support.entries):
            raise part.error(0, "these entries are padded with zeros", NotShownError)
        is_shown = is_shown or detect.plain_support(part, request) is not None
        are_sorted = are_sorted and support.is_sorted()
        lengths.add(len(support.positions))
        firsts += support.positions[:1]
    if is_implied:
        return elements.to_words(values, request.r)
    is_table = splitter.is_table and len(values) > 1 and len(lengths) == 1
    if not is_shown or (is_table and not are_sorted):
        raise source.error(0, "these entries may be no positions", NotShownError)
    counts_up = firsts[0] < 2 and firsts == list(range(firsts[0], firsts[0] + len(firsts)))
    if counts_up and len(firsts) > 2 and not splitter.is_delimited:
        raise source.error(0, "the first column may only number the rows")
    return elements.to_words(values, request.r)


def _explain(source: Source, request: Request, error: TextError) -> ValueError:
    """Name the formats in which the text could be a batch."""
    faults = {name: _fault(name, source, request) for name in detect.NUMERIC}
    errors = {name: fault for name, fault in faults.items() if fault is not None}
    offers = [detect.offer(name) for name in detect.NUMERIC if name not in errors]
    offers += detect.offers_with_options(source, request, errors, many=True)
    with contextlib.suppress(TextError):
        whole = source.part(0, len(source.text))
        headings.remove_name(whole)
        cleaning.unwrap(whole, request.r)
        offers += detect.matrix_offers(whole, request)
    if isinstance(error, NotShownError):
        if "support" not in errors:
            return ValueError(detect.undecided(offers))
        error = errors["support"]
    if not offers:
        return ValueError(f"the text fits no format at r={request.r}: as 'support', {error}")
    otherwise = f". As 'support', {error}" if re.match(r"\W*\d+\b", source.text) else ""
    return ValueError(f"{detect.undecided(offers)}{otherwise}")


def _fault(name: str, source: Source, request: Request) -> TextError | None:
    if name in MEMORY_FORMATS or not takes_r(name, request.r):
        return detect.fault(name, source, request, many=True)
    try:
        parts = _parts(_splitter(name, request.r), source, request)
        for part in _not_a_column(itertools.islice(parts, _TRIED_FOR_A_HINT), name):
            read_element(part, request, name)
    except TextError as error:
        return error
    return None
