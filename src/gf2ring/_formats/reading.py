"""From a text or a file to words."""

import io
import re
from typing import IO

from gf2ring._formats import (
    algebraic,
    batches,
    elements,
    hexadecimal,
    memory,
    mtx,
    npz,
    registry,
    support,
)
from gf2ring._formats.elements import Request, Words
from gf2ring._formats.readers import expressions, headings
from gf2ring._formats.readers.headings import Headings
from gf2ring._formats.readers.source import SAY_TITLE, Source, TextError
from gf2ring._formats.registry import ELEMENTS, FORMATS, Matrix, Memory
from gf2ring._util.files import check_size, decode, read_limited

_CONSTANTS = [[text] for text in ("0", "1", "Z(2)^0", "0*Z(2)", "Mod(0, 2)", "Mod(1, 2)")]
_CHOICES = ", ".join(f"format={name!r} ({format.meaning})" for name, format in FORMATS.items())


def parse(text: str, request: Request, name: str | None, is_bare: bool = False) -> Words:
    """Return the words of an element or a batch. A bare text has no comments and no headings."""
    if not isinstance(text, str):
        is_bytes = isinstance(text, bytes)
        hint = "decode it, or call from_bytes" if is_bytes else "for a file, call load"
        raise TypeError(f"'text' must be a str, not {type(text).__name__}; {hint}")
    registry.check(name, request.r, word_bits=request.word_bits, addresses=request.addresses)
    if name == "npz":
        raise ValueError("'npz' is a format for files, not for text; call load")
    check_size(len(text))
    try:
        source = Source(text, has_comments=not is_bare)
        word = FORMATS[name].word if name else f"{algebraic.WORD}|{hexadecimal.WORD}"
        above = Headings([], 0) if is_bare else headings.find(source, request.r, word)
        source.first_line = -1 if is_bare else above.end
        return _read(source, above, request, name)
    except TextError as error:  # a private class, which no traceback or pickle may name
        raise ValueError(str(error)) from None


def _read(source: Source, above: Headings, request: Request, name: str | None) -> Words:
    if name != "mtx" and (banner := mtx.BANNER.search(source.raw, 0, above.end)):
        if name is not None or request.many is False:
            raise source.error(banner.start(), "this is a MatrixMarket file; pass format='mtx'")
        registry.check(name := "mtx", request.r)
    format = FORMATS.get(name or "")
    is_empty = not source.text[above.end :].strip(" \t\n,;")
    if is_empty and not (isinstance(format, Memory) and (format.is_sparse or request.addresses)):
        if not request.many or isinstance(format, Matrix) or above.lines:
            raise source.error(0, "there is no element: the text is empty, or holds only comments")
        return elements.to_words([], request.r)
    if isinstance(format, Matrix):
        return format.read(source, above, request)
    if isinstance(format, Memory):
        read = memory.read_positions if format.is_sparse else memory.read_words
        values = read(format.code, expressions.all_cells(source, above, request.r), request)
        words = elements.to_words(values, request.r)
        return words if request.many or len(values) > 1 else words.reshape(-1)
    if name or algebraic.is_detected(source.text[above.end :]):
        return _elements(source, above, request, name or "algebraic", is_named=bool(name))
    try:
        return _elements(source, above, request, "support", is_named=False)
    except TextError as error:
        raise TextError(f"{error}. The formats are: {_CHOICES}") from None


def _elements(
    source: Source, above: Headings, request: Request, name: str, is_named: bool
) -> Words:
    format, r = ELEMENTS[name], request.r
    reader = expressions.Reader(source, above, format.kind, r, is_single=request.many is False)
    node = batches.lines(reader.read(), format, request)
    rows = [row for row in expressions.leaves(node) if not row.format]
    if name == "algebraic":
        source.check_no_division()
    elif not is_named and all(not row.bracket and row.cells in _CONSTANTS for row in rows):
        name = "algebraic"
    elif not is_named and not support.is_detected(rows, r):
        raise rows[0].error(0, "the text does not show which format it is in; name one")
    words = batches.read(source, node, name, is_named, request)
    for offset, line in above.lines:
        if request.variable and request.variable.lower() in re.findall(r"\w\w+", line.lower()):
            raise source.error(offset, f"this line has the variable; {SAY_TITLE}")
    return words


def read(file: IO[bytes], request: Request, name: str | None) -> Words:
    """Read an open file or a pipe: a text as `parse` does, or an archive, unchecked."""
    registry.check(name, request.r, word_bits=request.word_bits, addresses=request.addresses)
    if not file.seekable():
        file = io.BytesIO(read_limited(file))
    start = file.tell()
    is_archive = file.read(len(npz.MAGIC)) == npz.MAGIC
    file.seek(start)
    if is_archive and name in (None, "npz"):
        words = npz.read(file, request.r)
        return words[None] if request.many and words.ndim == 1 else words
    if is_archive or name == "npz":
        raise ValueError(f"this is {'an' if is_archive else 'no'} npz archive, but format={name!r}")
    text = decode(read_limited(file))
    # A failed export leaves this. An empty batch, or zero as positions, is saved as a blank line.
    # Release 0.1.0 saved zero as no bytes at all, in the one format that could have none.
    if not text and (request.many or name != "readmemb_support"):
        raise ValueError("there is no element: the text is empty")
    if "\0" in text[:1024]:
        raise ValueError("this is a binary file, and no npz archive; for raw bytes call from_bytes")
    return parse(text, request, name)
