"""Arguments that take one value or several."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from gf2ring._util.checks import block_size

T = TypeVar("T")


def is_several(given: Any) -> bool:
    """Whether an argument holds values, and is not one itself."""
    single = isinstance(given, str | bytes) or getattr(given, "ndim", None) == 0
    return isinstance(given, Iterable) and not single


def several(name: str, given: Any, check: Callable[[Any], T]) -> list[T]:
    """Return the checked values in order and without repeats, whether one was given or several."""
    values = given if is_several(given) else [given]
    checked = list(dict.fromkeys(map(check, values)))
    if not checked:
        raise ValueError(f"'{name}' is empty; give at least one value.")
    return checked


def sizes_of(r: Any) -> list[int]:
    """Return one block size, or several, as a list."""
    return several("r", r, block_size)
