"""From a text or a file to words."""

from __future__ import annotations

import dataclasses
import functools
import io
from typing import IO

from gf2ring._formats import batches, cleaning, elements, headings, npz, punctuation, sparse
from gf2ring._formats.elements import Words
from gf2ring._formats.request import Request
from gf2ring._formats.source import Source, TextError
from gf2ring._formats.table import (
    ELEMENT_FORMATS,
    MATRIX_FORMATS,
    MEMORY_FORMATS,
    NAMES,
    check_is_memory,
    check_takes_r,
)
from gf2ring._util.checks import choice
from gf2ring._util.files import check_size, decode, read_limited


def parse(text: str, request: Request, format: str | None, many: bool | None) -> Words:
    """Return the words of one element, or of a batch if `many` or if the format is a matrix's.

    With `many=None` it is a batch only if it cannot be one element, whole or damaged.
    """
    if not isinstance(text, str):
        hint = (
            "decode it, or call from_bytes" if isinstance(text, bytes) else "for a file, call load"
        )
        raise TypeError(f"'text' must be a str, not {type(text).__name__}; {hint}")
    _check_format(format, request)
    if format == "npz":
        raise ValueError("'npz' is a format for files, not for text; call load")
    check_size(len(text))
    try:
        return _parse(text, request, format, many)
    except ValueError as error:  # maybe of a private class, which no traceback or pickle may name
        raise ValueError(str(error)) from None


def _check_format(format: str | None, request: Request) -> None:
    if format is not None:
        check_takes_r(choice("format", format, NAMES), request.r)
    check_is_memory(format, word_bits=request.word_bits, addresses=request.addresses)


def _parse(text: str, request: Request, format: str | None, many: bool | None) -> Words:
    if format != "mtx" and sparse.has_banner(text):
        if format is not None or many is False:
            raise ValueError("the text says that it is a MatrixMarket file; pass format='mtx'")
        check_takes_r(format := "mtx", request.r)
    if format == "mtx":
        return sparse.read_mtx(sparse.clean_mtx(text), request)
    if format in MATRIX_FORMATS:
        source = _whole(text, request.r, format)
        _check_has_element(source)
        return MATRIX_FORMATS[format].read(source, request)
    if many:
        return _batch(text, request, format)
    try:
        return _single(text, request, format)
    except ValueError as error:
        fault = str(error)
    try:
        words = _batch(text, dataclasses.replace(request), format, must_show=True)
    except batches.NotShownError:
        raise ValueError(fault) from None
    except ValueError as error:
        is_news = many is None and isinstance(error, TextError) and error.cause not in fault
        raise ValueError(f"{fault}. As a batch, {error}" if is_news else fault) from None
    count, advice = words.size // words.shape[-1], "call parse_many or load_many"
    if many is None and count:
        return words
    if count > 1 and advice not in fault:
        fault += f". If the text holds {count} elements, {advice}"
    raise ValueError(fault)


def _whole(text: str, r: int, format: str | None) -> Source:
    """Clean a text that has one name at most."""
    source = cleaning.plain(punctuation.spell_out_bytes(text, r))
    headings.remove_headings(source, r, format)
    cleaning.unwrap(source, r)
    batches.agreed_format(source, format)
    return source


def _check_has_element(source: Source) -> None:
    if not source.text:
        raise ValueError("there is no element: the text is empty, or holds only comments")


def _single(text: str, request: Request, format: str | None) -> Words:
    source = _whole(text, request.r, format)
    if format not in ("readmemb_support", "readmemh_support"):  # which write zero as no lines
        _check_has_element(source)
    if format in MEMORY_FORMATS:
        values = MEMORY_FORMATS[format].read(source, request, False)
    else:
        values = [batches.read_element(source, request, format)]
    return elements.to_words(values, request.r).reshape(-1)


def _batch(text: str, request: Request, format: str | None, must_show: bool = False) -> Words:
    r = request.r
    if format in MEMORY_FORMATS:
        source = _whole(text, r, format)
        is_marked = source.element_marks and format.endswith("_support")
        if not is_marked and (must_show or not (source.text or request.addresses)):
            return elements.to_words([], r)
        return elements.to_words(MEMORY_FORMATS[format].read(source, request, True), r)
    assert format is None or format in ELEMENT_FORMATS
    is_one_literal = "\n" not in text.strip()
    source = cleaning.plain(punctuation.spell_out_bytes(text, r) if is_one_literal else text)
    is_element = functools.partial(batches.is_element, request, format)
    headings.remove_titles(source, r, format, is_element)
    punctuation.remove_ending(source)
    return batches.read(source, request, format, must_show)


def read(file: IO[bytes], request: Request, format: str | None, many: bool | None) -> Words:
    """Read an open file or a pipe: a text as `parse` does, or an archive, unchecked."""
    _check_format(format, request)
    if not file.seekable():
        file = io.BytesIO(read_limited(file))
    start = file.tell()
    is_archive = file.read(len(npz.MAGIC)) == npz.MAGIC
    file.seek(start)
    if is_archive and format in (None, "npz"):
        words = npz.read(file, request.r)
        return words[None] if many and words.ndim == 1 else words
    if is_archive or format == "npz":
        raise ValueError(
            f"this is {'an' if is_archive else 'no'} npz archive, but format={format!r}"
        )
    text = decode(read_limited(file))
    # A failed export leaves this. An empty batch, or zero as positions, is saved as a blank line.
    if not text and (many or format != "readmemb_support"):
        raise ValueError("there is no element: the text is empty")
    if "\0" in text[:1024]:
        raise ValueError("this is a binary file, and no npz archive; for raw bytes call from_bytes")
    return parse(text, request, format, many)
