"""Between elements and the positions of their terms: supports, shifts and single coefficients."""

import itertools
import math
import operator
from collections.abc import Set, ValuesView
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from gf2ring._core import conversions
from gf2ring._core.ring import Element
from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring.words import (
    Shape,
    Words,
    as_array,
    at,
    check_fits,
    holds_element,
    types_within,
    word_count,
)
from gf2ring._util.checks import show

Positions = NDArray[np.int64]

_COLLECTIONS = (list, tuple, range, Set, ValuesView, np.ndarray)


def _is_integer(kind: type) -> bool:
    return hasattr(kind, "__index__") and not issubclass(kind, bool | np.bool_)


def integers(name: str, value: Any, scalar: bool = True) -> NDArray[Any]:
    """Return an array of int64, or of Python's ints where those might not fit."""
    if type(value) is np.ndarray and value.dtype == np.int64 and value.ndim:
        return value
    # numpy would take a Poly's bits and [True, 5] for integers, and [2**63, -1] for floats.
    types = types_within(value)
    if any(issubclass(kind, Element) for kind in types):
        raise TypeError(f"'{name}' must be integers, not a Poly; use R(poly) or poly.support()")
    array = as_array(name, value, scalar)
    if array.size == 0:
        return np.zeros(array.shape, np.int64)
    if array.dtype.kind in "iu" and not types & {bool, np.bool_}:
        fits = array.dtype.kind == "i" or int(array.max()) < 2**63
        return array.astype(np.int64 if fits else object, copy=False)
    objects = np.asarray(value, object)
    if others := [item for item in objects.flat if not _is_integer(type(item))]:
        item = next((x for x in others if isinstance(x, float) and not x.is_integer()), others[0])
        is_bit = name == "support" and isinstance(item, bool | np.bool_)
        raise TypeError(
            f"the entries of '{name}' must be integers, but one is {show(item)}"
            + "; for coefficients use R.from_bits" * is_bit
        )
    return np.array(list(map(operator.index, objects.flat)), object).reshape(objects.shape)


def _all_below(r: int, array: NDArray[Any]) -> bool:
    """Return whether every value from `integers` lies from 0 to r - 1."""
    if array.dtype == object:
        return all(0 <= item < r for item in array.flat)
    return bool(np.maximum.reduce(array.view(np.uint64), None, initial=0) < r)


def residues(r: int, name: str, value: Any) -> Positions:
    """Return one integer or an array of them, modulo r."""
    array = integers(name, value)
    return np.asarray(array if _all_below(r, array) else array % r, np.int64)


def _check_range(r: int, name: str, array: NDArray[Any], within_element: bool = False) -> None:
    if not _all_below(r, array):
        index = np.argwhere((array < 0) | (array >= r))[0]
        raise ValueError(
            f"position {show(int(array[tuple(index)]))} in '{name}'"
            f"{at(index[:-1] if within_element else index)} is out of range: "
            f"with r={r} positions run from 0 to {r - 1}"
        )


def positions_in(r: int, name: str, value: Any) -> Positions:
    """Return one position or an array of them, each from 0 to r - 1."""
    array = integers(name, value)
    _check_range(r, name, array)
    return array.astype(np.int64, copy=False)


def line_up(words: Words, name: str, array: NDArray[Any]) -> tuple[Words, NDArray[Any]]:
    """Broadcast a batch with an argument, and make that contiguous. One element stays as it is."""
    shape = words.shape[:-1]
    if shape and shape != array.shape:
        try:
            shape = np.broadcast_shapes(shape, array.shape)
        except ValueError:
            raise ValueError(
                f"'{name}' has the shape {array.shape}, which does not broadcast with a batch of "
                f"shape {shape}"
            ) from None
        words, array = (
            np.broadcast_to(words, (*shape, words.shape[-1])),
            np.broadcast_to(array, shape),
        )
    check_fits(array.shape, 8)
    return words, np.asarray(array, order="C")


def from_shifts(native: NativeRing, r: int, matrix: Any) -> Words:
    shifts = integers("matrix", matrix)
    check_fits(shifts.shape, 8 * word_count(r))
    words = None if shifts.dtype == object else conversions.from_shifts(native, shifts)
    if words is not None:
        return words
    if len(negative := np.argwhere(shifts < -1)):
        raise ValueError(
            f"'matrix' has {show(int(shifts[tuple(negative[0])]))}{at(negative[0])}, but the only "
            "negative entry is -1, for a zero block; for x^-k write -k % r, or use R.one.shift"
        )
    return from_shifts(native, r, np.where(shifts == -1, -1, np.asarray(shifts % r, np.int64)))


def support(native: NativeRing, words: Words, weights: Any) -> Positions:
    """Return the supports of elements of equal weight. One element's weight is given as an int."""
    low = high = weights
    if words.ndim > 1:
        low, high = (int(weights.min()), int(weights.max())) if weights.size else (0, 0)
    if low != high:
        raise ValueError(
            f"support() needs a batch of equal weights, but they run from {low} to {high}; "
            "use supports() or bits()"
        )
    if high == 0:
        return np.zeros((*words.shape[:-1], 0), np.int64)
    check_fits(words.shape[:-1], 8 * high)
    return conversions.to_support(native, words, high)


def from_support(native: NativeRing, r: int, support: Any) -> Words:
    is_array = isinstance(support, (np.ndarray, list))  # far faster than the general test
    if not is_array and (isinstance(support, Set | ValuesView) or hasattr(support, "__next__")):
        support = list(support)
    array = integers("support", support, scalar=False)
    if array.dtype == object:
        _check_range(r, "support", array, within_element=True)
    check_fits(array.shape[:-1], 8 * word_count(r))
    words = conversions.from_support(native, np.ascontiguousarray(array, np.int64))
    if words is not None:
        return words
    _check_range(r, "support", array, within_element=True)
    ordered = np.sort(array, axis=-1)
    index = np.argwhere(ordered[..., 1:] == ordered[..., :-1])[0]
    raise ValueError(
        f"position {ordered[tuple(index)]} is repeated in 'support'{at(index[:-1])}; list each "
        "position once, since libraries disagree on whether a repeat cancels"
    )


def _bounds(lengths: Any) -> Positions:
    """Return the offset of each list in their concatenation, followed by the total length."""
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(lengths, dtype=np.int64)])


def flat_supports(native: NativeRing, words: Words) -> tuple[Positions, Positions]:
    """Return all the supports end to end, in C order, and their bounds."""
    bounds = _bounds(native.weight(words))
    check_fits((int(bounds[-1]),), 8)
    return conversions.to_supports(native, words, bounds), bounds


def supports(native: NativeRing, words: Words) -> Any:
    positions, bounds = flat_supports(native, words)
    parts = map(positions.__getitem__, map(slice, bounds[:-1].tolist(), bounds[1:].tolist()))
    return np.fromiter(parts, object, len(bounds) - 1).reshape(words.shape[:-1]).tolist()


def _are_integer_rows(rows: list[Any]) -> bool:
    if set(map(type, rows)) != {np.ndarray}:
        return False
    layouts = set(map(operator.attrgetter("ndim", "dtype.kind"), rows))
    return layouts <= {(1, "i"), (1, "u")}


def _innermost(lists: Any) -> tuple[Shape, list[Any]]:
    """Return the batch shape of nested lists, and the supports in C order."""
    shape: Shape = ()
    rows = [lists]
    while not _are_integer_rows(rows):
        entries = list(itertools.chain.from_iterable(rows))
        nested = {issubclass(kind, _COLLECTIONS) for kind in set(map(type, entries))}
        if nested == {True, False}:
            stray = next(entry for entry in entries if not isinstance(entry, _COLLECTIONS))
            raise TypeError(f"'lists' has {show(stray)} beside lists, where a support belongs")
        # Empty lists are supports, unless there is only the outermost.
        if nested == {False} or (shape and not nested):
            break
        if len(lengths := set(map(len, rows))) > 1:
            raise ValueError(
                f"only the supports in 'lists' may differ in length, but batch axis {len(shape)} "
                f"has the lengths {show(sorted(lengths))}"
            )
        if len(shape) == 31:
            raise ValueError("'lists' is nested more than 32 deep")
        shape, rows = (*shape, *lengths), entries
    return shape, rows


def from_supports(native: NativeRing, r: int, lists: Any) -> Words:
    if isinstance(lists, np.ndarray) and lists.dtype != object:
        return from_support(native, r, lists)
    if not isinstance(lists, _COLLECTIONS):
        if holds_element(lists) or isinstance(lists, str | bytes) or not np.iterable(lists):
            raise TypeError(f"'lists' must be lists of positions, not {type(lists).__name__}")
        lists = list(lists)
    shape, rows = _innermost(lists)

    def refuse(first: int) -> NoReturn:
        """Raise the error of `from_support` for the first bad row, from index `first` on."""
        for i in range(first, len(rows)):
            try:
                from_support(native, r, rows[i])
            except (TypeError, ValueError) as error:
                place = at(np.unravel_index(i, shape)) if shape else ""
                raise type(error)(f"in 'lists'{place}: {error}") from None
        raise TypeError("'lists' must be lists of integers")

    if _are_integer_rows(rows):
        positions = np.concatenate(rows, dtype=np.int64, casting="unsafe")
    else:
        entries = list(itertools.chain.from_iterable(rows))
        if not all(map(_is_integer, set(map(type, entries)))):
            refuse(0)
        try:
            positions = np.array(entries, np.int64)
        except OverflowError:
            refuse(0)
    check_fits((math.prod(shape),), 8 * word_count(r))
    words = conversions.from_supports(native, positions, _bounds(list(map(len, rows))))
    if isinstance(words, int):
        refuse(words)
    return words.reshape(*shape, word_count(r))
