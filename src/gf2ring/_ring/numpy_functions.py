"""numpy's functions on the batch axes of a Poly.

A function for shape or selection only moves the items of an array. So it is given arrays whose
items are whole elements, as opaque bytes, and zero bytes are the element 0. A function of linear
algebra is replaced by the ring's own.
"""

from collections.abc import Callable, Container, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gf2ring._ring.linalg import LinearAlgebra
from gf2ring._ring.words import Shape, Words, check_fits, holds_element, refuse_listed_elements

_OF_ONE_BATCH = """
    shape ndim size copy reshape ravel squeeze expand_dims transpose swapaxes moveaxis rollaxis
    matrix_transpose broadcast_to resize repeat tile flip fliplr flipud roll rot90 take
    take_along_axis delete split array_split hsplit vsplit dsplit unstack diag diagflat diagonal
    tril triu zeros_like unique
"""
_OF_SEVERAL = "atleast_1d atleast_2d atleast_3d broadcast_arrays meshgrid"
_FIRST: Container[int | str] = {0, "a", "A", "m", "v", "x", "ar", "arr", "ary", "array"}

# For each function, the parameters that hold elements, by position and by name. Any other is a
# shape, an index or a condition.
_ARRAYS: dict[str, Container[int | str]] = {
    **dict.fromkeys(_OF_ONE_BATCH.split(), _FIRST),
    **dict.fromkeys(_OF_SEVERAL.split(), range(256)),
    "array_equal": {0, 1, "a1", "a2"},
    "append": {0, 1, "arr", "values"},
    "insert": {0, 2, "arr", "values"},
    "compress": {1, "a"},
    "extract": {1, "arr"},
    "where": {1, 2},
    "isin": {0, 1, "element", "test_elements"},
}
# The parameters that hold a list of batches.
_LISTS: dict[str, Container[int | str]] = {
    **dict.fromkeys(("concatenate", "stack", "block"), (0, "arrays")),
    **dict.fromkeys(("hstack", "vstack", "dstack", "column_stack"), (0, "tup")),
    "choose": {1, "choices"},
}
# Where `out` and `dtype` may be given by position. Python cannot see the signatures in numpy 1.
_POSITIONS = {
    "zeros_like": {1: "dtype"},
    **{name: {2: "out"} for name in ("concatenate", "stack", "choose")},
    **{name: {3: "out"} for name in ("take", "compress")},
}
# Given one element, the caller of one of these is likely to mean its coefficients.
_NEED_A_BATCH = {"flip", "roll", "take", "delete", "insert", "compress", "extract", "unique"}
_INSTEAD = {
    "flip": "a.conjugate().shift(-1) reverses the coefficients, ",
    "roll": "a.shift(k) rotates the coefficients, ",
    "take": "a.coefficient(i) reads coefficients, ",
}

# Each function's replacement, and the parameters that hold elements.
_BOTH: Container[int | str] = {0, 1, "a", "b"}
_LINEAR_ALGEBRA: dict[Any, tuple[Callable[..., Any], Container[int | str]]] = {
    np.linalg.matrix_rank: (LinearAlgebra.matrix_rank, _FIRST),
    np.linalg.det: (LinearAlgebra.det, _FIRST),
    np.linalg.inv: (LinearAlgebra.inv, _FIRST),
    np.linalg.solve: (LinearAlgebra.solve, _BOTH),
    np.linalg.matrix_power: (LinearAlgebra.matrix_power, _FIRST),
    np.kron: (LinearAlgebra.kron, _BOTH),
    np.trace: (LinearAlgebra.trace, _FIRST),
    getattr(np.linalg, "trace", None): (LinearAlgebra.trace_of_last_axes, _FIRST),  # numpy 2
}


class Operand(Protocol):
    """What this module needs of a Poly."""

    @property
    def r(self) -> int: ...
    @property
    def shape(self) -> Shape: ...
    @property
    def _linalg(self) -> LinearAlgebra: ...
    def _argument(self, other: object) -> Words: ...
    def _like(self, words: Words) -> Any: ...


def _as_items(words: Words, ordered: bool) -> NDArray[Any]:
    """View each element as one opaque item. With `ordered`, items sort as `int(a)` does."""
    if ordered and words.shape[-1] == 1:
        return words[..., 0]
    data = np.ascontiguousarray(words.view(np.uint8)[..., ::-1]) if ordered else words
    return data.view(f"V{8 * words.shape[-1]}")[..., 0]


def _as_words(items: NDArray[np.void], ordered: bool) -> Words:
    check_fits(items.shape, items.itemsize)
    data = np.ascontiguousarray(items[..., None]).view(np.uint8)
    return np.ascontiguousarray(data[..., ::-1] if ordered else data).view(np.uint64)


def _lists_elements(value: Sequence[Any], r: int) -> bool:
    """Return whether this is a list of elements, and cannot be the r bits of one element."""
    if value and all(isinstance(part, list | tuple) for part in value):
        return True
    return 0 < len(value) != r and all(isinstance(n, int) and n in (0, 1) for n in value)


def _linear_algebra(first: Operand, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    replacement, places = _LINEAR_ALGEBRA[function]

    def convert(place: int | str, value: Any) -> Any:
        if place not in places:
            return value
        if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
            refuse_listed_elements(value)
            raise TypeError(
                f"numpy's {function.__name__} needs a Poly, not a {type(value).__name__}: R.eye(n) "
                "is the identity, and np.where(M, R.one, 0) makes a Poly of zeros and ones"
            )
        return first._argument(value)

    converted = {key: convert(key, value) for key, value in kwargs.items()}
    result = replacement(first._linalg, *map(convert, range(len(args)), args), **converted)
    return result if function is np.linalg.matrix_rank else first._like(result)


def apply_to_elements(first: Operand, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    """Call a numpy function, whose first Poly is `first`, on elements in place of numbers."""
    if function in _LINEAR_ALGEBRA:
        return _linear_algebra(first, function, args, kwargs)
    name = function.__name__
    places = _ARRAYS.get(name) or _LISTS.get(name)
    if function is getattr(np.linalg, name, None):
        raise TypeError(
            f"numpy.linalg.{name} does not take a Poly. Over the ring there are @, "
            "np.swapaxes(A, -1, -2), A.null_space(), and np.linalg's inv, solve, det, matrix_rank "
            "and matrix_power"
        )
    if not places or function is not getattr(np, name, None):
        raise TypeError(
            f"numpy.{name} would mistake coefficients for elements. In the ring there are a.sum, "
            "a.prod, @, a.weight, and numpy's functions for shape and selection. a.bits() gives "
            "the coefficients as integers, on which numpy does not compute modulo 2"
        )
    if name in _NEED_A_BATCH and not first.shape:
        raise TypeError(
            f"numpy.{name} acts on the elements of a batch, but this is one element: "
            f"{_INSTEAD.get(name, '')}a.bits() gives the coefficients as an array"
        )
    ordered = name == "unique"

    # If an argument is a batch, integers in a list are elements, unless they could be r bits.
    beside_batch = bool(first.shape) or name in ("isin", "block")

    def items(value: Any) -> Any:
        if isinstance(value, list | tuple) and (
            holds_element(value) or (beside_batch and _lists_elements(value, first.r))
        ):
            return [items(part) for part in value]
        return _as_items(first._argument(value), ordered)

    def convert(place: int | str, value: Any) -> Any:
        if place not in places:
            if holds_element(value):
                raise TypeError(
                    f"numpy.{name} needs numbers, not a Poly, as its argument {place!r}; "
                    "for a condition, compare: a != 0"
                )
            keyword = _POSITIONS.get(name, {}).get(place) if isinstance(place, int) else place
            if keyword in ("out", "dtype") and value is not None:
                raise TypeError(f"numpy.{name} takes no '{keyword}' with a Poly")
            return value
        if name in _LISTS and isinstance(value, list | tuple):
            return [items(part) for part in value]
        return np.asarray(items(value))

    def restore(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(map(restore, value))
        if ordered and value.dtype == np.uint64:
            return first._like(np.ascontiguousarray(value[..., None]))
        if isinstance(value, np.ndarray | np.void) and value.dtype.kind == "V":
            return first._like(_as_words(np.asarray(value), ordered))
        return value

    converted = {key: convert(key, value) for key, value in kwargs.items()}
    return restore(function(*map(convert, range(len(args)), args), **converted))
