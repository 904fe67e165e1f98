"""Linear algebra over the ring. The last two axes are the matrix, and any others a batch.

Rank, determinant, solutions and null space all come from one native echelon form, which holds at
any r and is variable-time. The functions that numpy also has keep its names for their parameters.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.linalg import LinAlgError

from gf2ring._core import matrices as native
from gf2ring._ring.words import Shape, Words, at, axes, broadcast, check_fits, word_count, zeros
from gf2ring._util.checks import integer, small_ring

if TYPE_CHECKING:
    from gf2ring._ring.poly import Poly


def identity(r: int, n: int) -> Words:
    words = zeros(r, (n, n))
    np.fill_diagonal(words[..., 0], 1)
    return words


def _check_size(a: Poly, shape: Shape, result_entries: int = 0) -> None:
    """Refuse matrices whose elimination would not fit, with so many entries in each result."""
    small_ring("linear algebra", a.r)
    *stack, rows, columns = shape
    count = math.prod(stack)
    # A thread holds a matrix, its pivot rows and a result, in rows of whole vectors.
    working = (rows + min(rows, columns)) * (columns + 8) + result_entries
    total = count * (rows * columns + 2 * result_entries) + min(count, a._ring._threads) * working
    each = total * 8 * word_count(a.r) // max(1, math.prod(shape))
    check_fits(shape, each, "elimination in a matrix", "use fewer matrices at a time, or smaller ones")


def _listed(words: Words) -> Words:
    """Return a batch of matrices as the native functions take it: contiguous, along one axis."""
    return np.ascontiguousarray(words).reshape(math.prod(words.shape[:-3]), *words.shape[-3:])


def _as_matrix(a: Poly) -> Words:
    """As in `block_circulant`, a vector is one row, and an element a matrix of one entry."""
    return a._words[(None,) * (2 - a.ndim)]


def _square_size(name: str, a: Poly, instead: str = "") -> int:
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        raise LinAlgError(
            f"{name} needs square matrices in the last two axes, but the shape is {a.shape}"
            + f"; {instead}" * (a.ndim < 2 and bool(instead))
        )
    return a.shape[-1]


def _pair(a: Any, b: Any) -> tuple[Poly, Poly]:
    """Return two arguments, one of which is a Poly, as elements of one ring."""
    first = a if hasattr(a, "_words") else b
    if not hasattr(first, "_words"):
        raise TypeError("expected a Poly, not a list; join elements with gf2ring.stack")
    return first._like(first._argument(a)), first._like(first._argument(b))


def _refuse_options(name: str, **options: object) -> None:
    for option, value in options.items():
        if value is not None:
            raise TypeError(f"numpy.{name} takes no '{option}' with a Poly, since it is exact")


def matrix_rank(A: Poly, tol: None = None, hermitian: bool = False, *, rtol: None = None) -> Any:  # noqa: N803
    _refuse_options("linalg.matrix_rank", tol=tol, rtol=rtol)
    words = _as_matrix(A)
    _check_size(A, words.shape[:-1])
    ranks = native.ranks_vartime(A._native, _listed(words), A._ring._threads)
    return ranks.reshape(A.shape[:-2]) if A.ndim > 2 else ranks.item()


def det(a: Poly) -> Poly:
    _square_size("det", a)
    _check_size(a, a.shape)
    words = native.determinants_vartime(a._native, _listed(a._words), a._ring._threads)
    return a._like(words.reshape(*a.shape[:-2], words.shape[-1]))


def null_space(a: Poly) -> Poly:
    words = _as_matrix(a)
    _check_size(a, words.shape[:-1], words.shape[-2] ** 2)
    found = native.null_spaces_vartime(a._native, _listed(words), a._ring._threads)
    return a._like(found.reshape(*a.shape[:-2], *found.shape[1:]))


def _solve(a: Poly, right: Words, stack: Shape) -> tuple[Words, Any]:
    """Return an X for each matrix, and the batch indices of those that have none."""
    (rows, unknowns), (columns, words) = a.shape[-2:], right.shape[-2:]
    _check_size(a, (*stack, rows, unknowns + columns), unknowns * columns)
    system = np.empty((*stack, rows, unknowns + columns, words), np.uint64)
    system[..., :unknowns, :], system[..., unknowns:, :] = a._words, right
    x, solved = native.solve_vartime(a._native, _listed(system), unknowns, a._ring._threads)
    failures = () if solved.all() else np.argwhere(~solved.reshape(stack))
    return x.reshape(*stack, *x.shape[1:]), failures


def _more(failures: Any) -> str:
    return f" (nor have {len(failures) - 1} more)" * (len(failures) > 1)


def inv(a: Poly) -> Poly:
    n = _square_size("inv", a, "a.inverse() inverts each element")
    _check_size(a, (*a.shape[:-1], 2 * n), n * n)
    x, failures = _solve(a, identity(a.r, n), a.shape[:-2])
    if len(failures):
        raise LinAlgError(
            f"the matrix{at(failures[0])} has no inverse{_more(failures)}: its determinant shares "
            f"a factor with x^{a.r} - 1. Test with np.linalg.det(A).is_unit()"
        )
    return a._like(x)


def solve(a: Poly, b: Poly) -> Poly:
    a, b = _pair(a, b)
    if a.ndim == 0:
        return solve(a.reshape(1, 1), b.reshape(*b.shape, 1, 1)).reshape(b.shape)
    if a.ndim == 1:
        raise LinAlgError(
            f"solve needs a matrix or one element, but 'a' has the shape {a.shape}: pass a[None] "
            "for one equation, or a[:, None, None] and b[:, None, None] for one in each element"
        )
    if b.ndim == 0 or b.shape[-2:][0] != a.shape[-2]:
        raise ValueError(
            f"solve needs a 'b' of the shape ({a.shape[-2]},) or (..., {a.shape[-2]}, k) for an "
            f"'a' of the shape {a.shape}, but it has {b.shape}"
            + "; for a batch of vectors pass b[..., None]" * (b.shape[-1:] == a.shape[-2:-1])
        )
    if b.ndim == 1:
        return solve(a, b[:, None])[..., 0]
    try:
        stack = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    except ValueError:
        raise ValueError(
            f"matrices of shapes {a.shape} and {b.shape} do not broadcast together"
        ) from None
    if a.ndim == 2 and stack:
        # One elimination serves all the right sides. If one fails, the batch below says which.
        sides = np.moveaxis(b._words, -3, 0).reshape(a.shape[0], math.prod(stack) * b.shape[-1], word_count(a.r))
        x, failures = _solve(a, sides, ())
        if not len(failures):
            x = x.reshape(len(x), *stack, *b._words.shape[-2:])
            return a._like(np.ascontiguousarray(np.moveaxis(x, 0, -3)))
    x, failures = _solve(a, b._words, stack)
    if len(failures):
        raise LinAlgError(
            f"the system{at(failures[0])} has no solution{_more(failures)}: 'b' is no combination "
            "of the columns of 'a'"
        )
    return a._like(x)


def matrix_power(a: Poly, n: int) -> Poly:
    size = _square_size("matrix_power", a, "a ** n raises each element")
    n = integer("n", n)
    if n == 0:
        check_fits(a.shape, 8 * word_count(a.r))
        return a._like(np.broadcast_to(identity(a.r, size), a._words.shape).copy())
    power = base = a if n > 0 else inv(a)
    for digit in f"{abs(n):b}"[1:]:
        power = power @ power @ base if digit == "1" else power @ power
    return power


def kron(a: Poly, b: Poly) -> Poly:
    a, b = _pair(a, b)
    ndim = max(a.ndim, b.ndim)
    left, right = ((1,) * (ndim - part.ndim) + part.shape for part in (a, b))
    shape = tuple(m * n for m, n in zip(left, right, strict=True))
    check_fits(shape, 8 * word_count(a.r))
    # Each axis of a is followed by that of b.
    a = a.reshape([length for m in left for length in (m, 1)])
    b = b.reshape([length for n in right for length in (1, n)])
    return (a * b).reshape(shape)


def trace(
    a: Poly, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: None = None, out: None = None
) -> Poly:
    """As in numpy, `np.trace` takes the first two axes, and `np.linalg.trace` the last two."""
    _refuse_options("trace", dtype=dtype, out=out)
    if a.ndim < 2:
        raise ValueError(f"trace needs a matrix, but the shape is {a.shape}")
    diagonal = np.diagonal(a._words, integer("offset", offset), *axes((axis1, axis2), a.ndim))
    return a._like(np.ascontiguousarray(np.bitwise_xor.reduce(diagonal, -1)))


def _trace_of_last_axes(x: Poly, /, *, offset: int = 0, dtype: None = None) -> Poly:
    return trace(x, offset, -2, -1, dtype)


def xgcd(a: Poly, other: object) -> tuple[Poly, Poly, Poly]:
    small_ring("a gcd", a.r)
    left, right = broadcast(a._words, a._argument(other))
    check_fits(max(left.shape, right.shape, key=len)[:-1], 6 * 8 * word_count(a.r))
    found = native.xgcd_vartime(a._native, left, right, a._ring._threads)
    g, u, v = (a._like(part.copy()) for part in np.split(found, 3, -1))
    return g, u, v


# What stands in for each of numpy's functions.
FUNCTIONS: dict[Any, Callable[..., Any]] = {
    np.linalg.matrix_rank: matrix_rank,
    np.linalg.det: det,
    np.linalg.inv: inv,
    np.linalg.solve: solve,
    np.linalg.matrix_power: matrix_power,
    np.kron: kron,
    np.trace: trace,
    getattr(np.linalg, "trace", None): _trace_of_last_axes,  # from numpy 2
}
