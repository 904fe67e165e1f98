"""Elements as text and in files. docs/formats.md describes what is read.

A text is first cleaned of its typography, its surroundings and the wrappers of other tools, with
every character keeping its line and column. Then one format's reader takes what is left.
"""

from __future__ import annotations

import io
import os
from typing import IO, TYPE_CHECKING

from gf2ring._formats import detect, npz, surroundings, typography, wrappers
from gf2ring._formats.source import Source, TextError
from gf2ring._formats.table import NAMES, TEXT_FORMATS
from gf2ring._util.checks import choice
from gf2ring._util.files import StrPath, atomic_write, check_size, decode, read_limited

if TYPE_CHECKING:
    from gf2ring._ring.poly import Poly
    from gf2ring._ring.ring import Ring


def parse(ring: Ring, text: str, format: str | None = None) -> Poly:
    """Read one element from a text."""
    if not isinstance(text, str):
        hint = (
            "decode it, or call from_bytes" if isinstance(text, bytes) else "for a file, call load"
        )
        raise TypeError(f"'text' must be a str, not {type(text).__name__}; {hint}")
    if format is not None:
        _check_is_text(format, "load")
    try:
        return _parse(ring, text, format)
    except TextError as error:  # a private class, which no traceback or pickle should name
        raise ValueError(str(error)) from None


def _parse(ring: Ring, text: str, format: str | None) -> Poly:
    source = _clean(text, ring.r)
    implied = source.implied_format
    if format and implied and format != implied:
        raise ValueError(f"the text says that its format is {implied!r}, not {format!r}")
    format = format or implied
    if not source.text and format != "readmemb_support":  # which writes zero as no lines
        raise ValueError("there is no element: the text is empty, or holds only comments")
    return TEXT_FORMATS[format].read(source, ring) if format else detect.read(source, ring)


def parse_algebraic(ring: Ring, text: str) -> Poly:
    """Read a formula, for `R("x^9 + 1")`."""
    return parse(ring, text, "algebraic")


def _clean(text: str, r: int) -> Source:
    check_size(len(text))
    source = typography.plain_source(surroundings.spell_out_bytes(text, r))
    surroundings.unescape_line_breaks(source)
    surroundings.remove_comments(source)
    surroundings.remove_prompts(source)
    typography.remove_markup(source)
    wrappers.unwrap_entries(source)
    surroundings.remove_headings(source)
    surroundings.remove_punctuation(source)
    wrappers.unwrap_calls(source, r)
    surroundings.remove_punctuation(source)
    wrappers.remove_context(source, r)
    return source


def load(ring: Ring, path: StrPath, format: str | None = None) -> Poly:
    """Read an element, or an npz archive's batch, from a file."""
    with open(os.fspath(path), "rb") as file:
        return read(ring, file, format, os.fsdecode(path))


def read(ring: Ring, file: IO[bytes], format: str | None, name: str) -> Poly:
    """Read from an open file or a pipe, which messages call `name`."""
    if format is not None:
        choice("format", format, NAMES)
    try:
        if not file.seekable():
            file = io.BytesIO(read_limited(file))
        start = file.tell()
        is_archive = file.read(len(npz.MAGIC)) == npz.MAGIC
        file.seek(start)
        if is_archive and format in (None, "npz"):
            return npz.read(file, ring)
        if is_archive or format == "npz":
            raise ValueError(
                f"this is {'an' if is_archive else 'no'} npz archive, but format={format!r}"
            )
        return parse(ring, _text_of(file), format)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _text_of(file: IO[bytes]) -> str:
    text = decode(read_limited(file))
    if "\0" in text[:1024]:
        raise ValueError("this is a binary file, and no npz archive; for raw bytes call from_bytes")
    return text


def format_poly(poly: Poly, format: str, word_bits: int | None = None) -> str:
    """Write one element as text, with no line break at the end."""
    _check_is_text(format, "save")
    if poly.shape:
        raise ValueError(
            f"a text holds one element, but this is a batch of shape {poly.shape}; "
            "take one element of it, or save it as 'npz'"
        )
    _check_word_bits(format, word_bits)
    write = TEXT_FORMATS[format].write
    return write(poly) if word_bits is None else write(poly, word_bits)


def save(poly: Poly, path: StrPath, format: str, word_bits: int | None = None) -> None:
    """Write a file, which takes the place of an old one only once it is complete."""
    if choice("format", format, NAMES) == "npz":
        _check_word_bits(format, word_bits)
        with atomic_write(path) as file:
            npz.write(poly, file)
    else:
        text = format_poly(poly, format, word_bits)
        with atomic_write(path) as file:
            file.write(f"{text}\n".encode())


def _check_is_text(format: str, instead: str) -> None:
    if choice("format", format, NAMES) == "npz":
        raise ValueError(f"'npz' is a format for files, not for text; call {instead}")


def _check_word_bits(format: str, word_bits: int | None) -> None:
    is_memory_file = format in TEXT_FORMATS and TEXT_FORMATS[format].is_memory_file
    if is_memory_file and word_bits is None:
        raise ValueError(f"format {format!r} needs word_bits, the width of the memory, such as 32")
    if not is_memory_file and word_bits is not None:
        raise ValueError(f"word_bits is for memory files, and format {format!r} is none")
