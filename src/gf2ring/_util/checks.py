"""Checks on the arguments that users pass."""

import operator
from collections.abc import Collection
from typing import Any

import numpy as np

MAX_RING_R = 2**28
MAX_R = 2**22  # for codes and tables, and for the operations that cost far more than a product


def show(value: object) -> str:
    """Return a short repr for a message, even of an int too long for Python to print.

    Bytes, and lists too long to show, may be a key passed by mistake. They give their length alone.
    """
    if isinstance(value, int) and value.bit_length() > 128:
        return f"a {'negative ' * (value < 0)}{value.bit_length()}-bit integer"
    if isinstance(value, bytes | bytearray):
        return f"{len(value)} bytes"
    text = repr(value)
    if len(text) <= 60:
        return text
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    if isinstance(value, str):
        return f"a text of {len(value)} characters, from {value[:8]!r}"
    if isinstance(value, list | tuple | set | dict):
        return f"a {type(value).__name__} of length {len(value)}"
    return text[:57] + "..."


def integer(name: str, value: Any, low: int | None = None, high: int | None = None) -> int:
    """Return a Python or numpy integer as an int within [low, high]. Bools and floats raise."""
    if type(value) is not int:
        if isinstance(value, bool | np.bool_) or not hasattr(value, "__index__"):
            raise TypeError(f"'{name}' must be an integer, not {type(value).__name__}")
        try:
            value = operator.index(value)
        except TypeError:
            raise TypeError(f"'{name}' must be one integer, not an array") from None
    if (low is not None and value < low) or (high is not None and value > high):
        if low is not None and high is not None:
            bounds = f"from {low} to {high}"
        else:
            bounds = f"at most {high}" if low is None else f"at least {low}"
        raise ValueError(f"'{name}' must be {bounds}, but is {show(value)}")
    return int(value)


def block_size(value: Any, name: str = "r") -> int:
    """Return a valid r for a code."""
    return integer(name, value, 2, MAX_R)


def small_ring(what: str, r: int, advice: str = "") -> None:
    """Raise a ValueError if r is above MAX_R, the limit of the operation `what`."""
    if r > MAX_R:
        raise ValueError(
            f"{what} works up to r = 2^22 = {MAX_R}, but r={r}" + f"; {advice}" * bool(advice)
        )


def choice(name: str, value: Any, options: Collection[str]) -> str:
    """Return `value` if it is one of the strings in `options`."""
    if not isinstance(value, str) or value not in options:
        listed = ", ".join(map(repr, options))
        raise ValueError(f"'{name}' must be one of {listed}, but is {show(value)}")
    return str(value)


def pickle_version(kind: str, found: object, newest: int) -> None:
    """Refuse a pickle that a later release wrote."""
    if found not in range(1, newest + 1):
        raise ValueError(
            f"this pickled {kind} has format version {show(found)}, but this gf2ring reads "
            f"versions up to {newest}; upgrade gf2ring"
        )


def thread_count(value: object) -> int:
    return integer("threads", value, 1, 2**16)
