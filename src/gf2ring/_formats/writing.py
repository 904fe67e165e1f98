"""From words to a text or a file."""

import os

from gf2ring._formats import elements, memory, npz, registry
from gf2ring._formats.elements import Words
from gf2ring._formats.registry import FORMATS, NAMES, Element, Matrix
from gf2ring._util.checks import choice, integer
from gf2ring._util.files import StrPath, atomic_write


def to_text(words: Words, r: int, name: str, word_bits: int | None, address: int | None) -> str:
    """Write an element or a batch, with no line break at the end."""
    if choice("format", name, NAMES) == "npz":
        raise ValueError("'npz' is a format for files, not for text; call save")
    registry.check(name, r, word_bits=word_bits, address=address)
    format = FORMATS[name]
    if isinstance(format, Element):
        lines = [format.write(value, r) for value in elements.to_ints(words)]
        if len(lines) > 1 and lines[0] == "0":  # which is also how pandas heads a column
            lines[0] = "0*x" if format.kind == "formula" else "00"
        return "\n".join(lines)
    if isinstance(format, Matrix):
        if words.ndim > 3 or not words.size:
            raise ValueError(
                f"format {name!r} holds a matrix of one element or more, but this batch has the "
                f"shape {words.shape[:-1]}; reshape it, or save it as 'npz'"
            )
        return format.write(words.reshape((1, 1, *words.shape)[-3:]), r)  # a vector is one row
    if word_bits is None:
        raise ValueError(f"format {name!r} needs word_bits, the width of the memory, such as 32")
    write = memory.write_positions if format.is_sparse else memory.write_words
    lines = write(format.code, list(elements.to_ints(words)), r, word_bits, words.ndim > 1)
    if address is not None:
        lines.insert(0, f"@{integer('address', address, 0, elements.MAX_ADDRESS):x}")
    return "\n".join(lines)


def format_for_name(path: StrPath) -> str | None:
    """Return the format that a file's name stands for, if it does."""
    return "npz" if os.fsdecode(path).lower().endswith(".npz") else None


def save(
    words: Words,
    r: int,
    path: StrPath,
    name: str | None,
    word_bits: int | None,
    address: int | None,
) -> None:
    """Write a file, which takes the place of an old one only once it is complete."""
    if name is None and (name := format_for_name(path)) is None:
        names = ", ".join(map(repr, NAMES))
        raise TypeError(f"save needs a format unless the name ends in .npz; pass one of {names}")
    registry.check(name, r, word_bits=word_bits, address=address)
    text = None if name == "npz" else to_text(words, r, name, word_bits, address)
    with atomic_write(path) as file:
        if text is None:
            npz.write(words, r, file)
        else:
            file.write(f"{text}\n".encode())
