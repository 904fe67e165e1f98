"""From words to a text or a file."""

from __future__ import annotations

import os

from gf2ring._formats import elements, npz
from gf2ring._formats.elements import Words
from gf2ring._formats.table import (
    ELEMENT_FORMATS,
    MATRIX_FORMATS,
    MEMORY_FORMATS,
    NAMES,
    check_is_memory,
    check_takes_r,
)
from gf2ring._util.checks import choice, integer
from gf2ring._util.files import StrPath, atomic_write


def to_text(words: Words, r: int, format: str, word_bits: int | None, address: int | None) -> str:
    """Write an element or a batch, with no line break at the end."""
    if choice("format", format, NAMES) == "npz":
        raise ValueError("'npz' is a format for files, not for text; call save")
    check_takes_r(format, r)
    check_is_memory(format, word_bits=word_bits, address=address)
    if format in MATRIX_FORMATS:
        return MATRIX_FORMATS[format].write(_as_matrix(words, format), r)
    values = elements.to_ints(words)
    if format in ELEMENT_FORMATS:
        return "\n".join(ELEMENT_FORMATS[format].write(value, r) for value in values)
    if word_bits is None:
        raise ValueError(f"format {format!r} needs word_bits, the width of the memory, such as 32")
    lines = MEMORY_FORMATS[format].write(list(values), r, word_bits, words.ndim > 1)
    if address is not None:
        lines.insert(0, f"@{integer('address', address, 0, elements.MAX_ADDRESS):x}")
    return "\n".join(lines)


def _as_matrix(words: Words, format: str) -> Words:
    """A vector counts as one row of blocks."""
    if words.ndim > 3 or not words.size:
        raise ValueError(
            f"format {format!r} holds a matrix of one element or more, but this batch has the "
            f"shape {words.shape[:-1]}; reshape it, or save it as 'npz'"
        )
    return words.reshape((1, 1, *words.shape)[-3:])


def format_for_name(path: StrPath) -> str | None:
    """Return the format that a file's name stands for, if it does."""
    return "npz" if os.fsdecode(path).lower().endswith(".npz") else None


def save(
    words: Words,
    r: int,
    path: StrPath,
    format: str | None,
    word_bits: int | None,
    address: int | None,
) -> None:
    """Write a file, which takes the place of an old one only once it is complete."""
    format = format_for_name(path) if format is None else format
    if format is None:
        raise TypeError(
            "save needs a format unless the name ends in .npz; "
            f"pass one of {', '.join(map(repr, NAMES))}"
        )
    if choice("format", format, NAMES) == "npz":
        check_is_memory(format, word_bits=word_bits, address=address)
        with atomic_write(path) as file:
            npz.write(words, r, file)
    else:
        text = to_text(words, r, format, word_bits, address)
        with atomic_write(path) as file:
            file.write(f"{text}\n".encode())
