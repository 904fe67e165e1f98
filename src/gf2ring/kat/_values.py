"""Named values as a folder of files, for a test bench."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gf2ring._formats.registry import FORMATS, NAMES, Matrix, Memory
from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._util.checks import choice, show
from gf2ring._util.files import StrPath, atomic_write

_NAME = re.compile(r"\w[\w-]*", re.ASCII)
_INDEX = "index.csv"


def write_values(
    folder: StrPath, values: Mapping[str, Any], format: str = "hex", word_bits: int | None = None
) -> None:
    """Write each value into a file of its own, and list them in order in ``index.csv``.

    Args:
        folder: A new or empty folder, so that no file of an earlier run is lost or mistaken.
        values: As an operation of `gf2ring.reference` returns them with ``trace=True``. A mapping
            within it becomes a folder. Row i of a batch gets i after its name.
        format: That of the elements: "algebraic", "support", "bits", "bits_descending", "int",
            "octal", "hex", "hex_msb", "bits_hex", "ntl_hex", "shifts", "alist", "mtx" or "npz".
            Bytes are then a line of hexadecimal, and integers are decimal, one a line. With a
            Verilog memory, "readmemh", "readmemb", "readmemh_support" or "readmemb_support", both
            are in its base: integers one a line, and bytes in words, or one a line for "_support".
        word_bits: The width of the memory, for "readmemh", "readmemb" and their "_support" forms.
    """
    choice("format", format, NAMES)
    files = list(_leaves(values, ""))
    paths = [path for path, _ in files]
    if len(set(paths)) < len(paths):
        twice = next(path for path in paths if paths.count(path) > 1)
        raise ValueError(f"two values would both be written as {twice!r}; rename one")
    # Nothing is written unless the format takes this width, at every r.
    for r in {value.r for _, value in files if isinstance(value, Poly)} or {2}:
        Ring(r).zero.format("hex" if format == "npz" else format, word_bits)
    # Unlike the others, these formats refuse some elements: heavy ones.
    if isinstance(FORMATS.get(format), Matrix):
        for path, value in files:
            if isinstance(value, Poly):
                try:
                    value.format(format)
                except ValueError as error:
                    raise ValueError(f"{path!r} cannot be written: {error}") from None
    check_folder(folder)

    Path(folder).mkdir(parents=True, exist_ok=True)
    index = ["file,kind,length"]
    for path, value in files:
        if isinstance(value, Poly) and format == "npz":
            name, text = f"{path}.npz", None
        else:
            name = f"{path}.{'mem' if isinstance(FORMATS.get(format), Memory) else 'txt'}"
            text = _text(value, format, word_bits)
        target = Path(folder, name)
        target.parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            value.save(target, format)
        else:
            target.write_bytes(f"{text}\n".encode())
        kind = "bytes" if isinstance(value, bytes) else "integers"
        index.append(
            f"{name},element,{value.r}"
            if isinstance(value, Poly)
            else f"{name},{kind},{len(value)}"
        )
    with atomic_write(Path(folder, _INDEX)) as file:  # last, so that it marks a whole folder
        file.write("".join(line + "\n" for line in index).encode())


def check_folder(folder: StrPath) -> None:
    if os.path.lexists(folder) and (not os.path.isdir(folder) or os.listdir(folder)):
        raise FileExistsError(
            f"{os.fspath(folder)} exists, and is no empty folder; name a new one, or remove it"
        )


def _leaves(values: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    """Yield each file's path, and its element, its bytes or its list of integers."""
    if not isinstance(values, Mapping):
        raise TypeError(f"'values' must be a dict, as from trace=True, not {type(values).__name__}")
    for name, value in values.items():
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise ValueError(
                f"a value's name must be letters, digits, _ and -, but is {show(name)}"
            )
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{name}/")
        else:
            yield from _rows(prefix + name, value)


def _rows(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, Poly | bytes):
        value = np.atleast_1d(value)
        if value.dtype.kind not in "biu":
            raise TypeError(f"{path!r} must be a Poly, bytes or integers, not {value.dtype}")
        if (value < 0).any():
            raise ValueError(f"{path!r} has a negative entry, which a memory file cannot hold")
    if isinstance(value, bytes) or len(value.shape) == isinstance(value, np.ndarray):
        yield path, value
    else:
        for i, row in enumerate(value):
            yield from _rows(f"{path}{'_' * path[-1].isdigit()}{i}", row)


def _text(value: Any, format: str, word_bits: int | None) -> str:
    if isinstance(value, Poly):
        return value.format(format, word_bits)
    memory = FORMATS.get(format)
    digit = memory.code if isinstance(memory, Memory) else None
    if isinstance(value, bytes):
        if digit is None or not value:
            return value.hex().upper()
        if not format.endswith("_support"):
            return Ring(8 * len(value)).from_bytes(value).format(format, word_bits)
        return "\n".join(f"{byte:02x}" if digit == "x" else f"{byte:08b}" for byte in value)
    numbers = list(map(int, value.tolist()))
    width = len(f"{max(numbers, default=0):{digit}}") if digit else 1
    return "\n".join(f"{number:0{width}{digit or 'd'}}" for number in numbers)
