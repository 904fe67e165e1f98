"""Linear algebra over the ring. The last two batch axes are the matrix.

Rank, determinant, solutions and null space all come from one native echelon form, which holds at
any r and is variable-time.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from gf2ring._core import matrices
from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring.blocks import matmul
from gf2ring._ring.words import Shape, Words, at, axes, broadcast, check_fits, word_count, zeros
from gf2ring._util.checks import integer, small_ring


def identity(r: int, n: int) -> Words:
    words = zeros(r, (n, n))
    np.fill_diagonal(words[..., 0], 1)
    return words


def _matrix_list(a: Words) -> Words:
    """Return matrices along one axis. As in `block_circulant`, a vector or an element is a row."""
    return np.ascontiguousarray(a).reshape(math.prod(a.shape[:-3]), *(1, 1, *a.shape)[-3:])


def _square_size(name: str, a: Words, instead: str = "") -> int:
    shape = a.shape[:-1]
    if len(shape) < 2 or shape[-1] != shape[-2]:
        raise LinAlgError(
            f"{name} needs square matrices in the last two axes, but the shape is {shape}"
            + f"; {instead}" * (len(shape) < 2 and bool(instead))
        )
    return int(shape[-1])


def _refuse_options(name: str, **options: object) -> None:
    for option, value in options.items():
        if value is not None:
            raise TypeError(f"numpy's {name} takes no '{option}' with a Poly")


def _and_others(failures: Any) -> str:
    return f" (nor have {len(failures) - 1} more)" * (len(failures) > 1)


class LinearAlgebra(NamedTuple):
    """Matrix functions on arrays of words. Their names and parameters are numpy's."""

    native: NativeRing
    r: int
    threads: int

    def _check_size(self, shape: Shape, result_entries: int = 0) -> None:
        """Raise MemoryError unless the elimination fits, with `result_entries` for each matrix."""
        small_ring("linear algebra", self.r)
        rows, columns = (1, 1, *shape)[-2:]
        count = math.prod(shape[:-2])
        # A thread holds a matrix, its pivot rows and a result, in rows of whole vectors.
        working = (rows + min(rows, columns)) * (columns + 8) + result_entries
        total = count * (rows * columns + 2 * result_entries) + min(count, self.threads) * working
        what = f"for elimination in a matrix of shape {shape}, a work space"
        advice = "take smaller matrices, or fewer at a time"
        check_fits((total,), 8 * word_count(self.r), what, advice)

    def matrix_rank(
        self, A: Words, tol: None = None, hermitian: bool = False, *, rtol: None = None
    ) -> Any:
        _refuse_options("matrix_rank", tol=tol, rtol=rtol)
        self._check_size(A.shape[:-1])
        ranks = matrices.ranks_vartime(self.native, _matrix_list(A), self.threads)
        return ranks.reshape(A.shape[:-3]) if A.ndim > 3 else ranks.item()

    def det(self, a: Words) -> Words:
        _square_size("det", a)
        self._check_size(a.shape[:-1])
        found = matrices.determinants_vartime(self.native, _matrix_list(a), self.threads)
        return found.reshape(*a.shape[:-3], a.shape[-1])

    def null_space(self, a: Words) -> Words:
        self._check_size(a.shape[:-1], (1, *a.shape)[-2] ** 2)
        found = matrices.null_spaces_vartime(self.native, _matrix_list(a), self.threads)
        return found.reshape(*a.shape[:-3], *found.shape[1:])

    def _solve(self, a: Words, b: Words, stack: Shape) -> tuple[Words, Any]:
        """Return an X for each matrix, and the batch indices of those that have none."""
        (rows, unknowns), (columns, width) = a.shape[-3:-1], b.shape[-2:]
        self._check_size((*stack, rows, unknowns + columns), unknowns * columns)
        system = np.empty((*stack, rows, unknowns + columns, width), np.uint64)
        system[..., :unknowns, :], system[..., unknowns:, :] = a, b
        x, solved = matrices.solve_vartime(
            self.native, _matrix_list(system), unknowns, self.threads
        )
        failures = () if solved.all() else np.argwhere(~solved.reshape(stack))
        return x.reshape(*stack, *x.shape[1:]), failures

    def inv(self, a: Words) -> Words:
        n = _square_size("inv", a, "a.inverse() inverts each element")
        self._check_size((*a.shape[:-2], 2 * n), n * n)
        x, failures = self._solve(a, identity(self.r, n), a.shape[:-3])
        if len(failures):
            raise LinAlgError(
                f"the matrix{at(failures[0])} has no inverse{_and_others(failures)}: its "
                f"determinant shares a factor with x^{self.r} - 1. "
                "Test with np.linalg.det(A).is_unit()"
            )
        return x

    def solve(self, a: Words, b: Words) -> Words:
        left, right = a.shape[:-1], b.shape[:-1]
        if not left:
            return self.solve(a[None, None], b[..., None, None, :]).reshape(b.shape)
        if len(left) == 1:
            raise LinAlgError(
                f"solve needs a matrix or one element, but 'a' has the shape {left}: pass a[None] "
                "for one equation, or a[:, None, None] and b[:, None, None] for one in each element"
            )
        rows = left[-2]
        if right[-2:][:1] != (rows,):
            raise ValueError(
                f"solve needs a 'b' of the shape ({rows},) or (..., {rows}, k) for an 'a' of the "
                f"shape {left}, but it has {right}"
                + "; for a batch of vectors pass b[..., None]"
                * (right[-1:] == (rows,))
            )
        if len(right) == 1:
            return self.solve(a, b[:, None]).squeeze(-2)
        try:
            stack = np.broadcast_shapes(left[:-2], right[:-2])
        except ValueError:
            raise ValueError(
                f"matrices of shapes {left} and {right} do not broadcast together"
            ) from None
        if len(left) == 2 and stack:
            # One elimination serves all the right sides. If it fails, the code below finds which.
            sides = np.moveaxis(b, -3, 0).reshape(rows, math.prod(stack) * right[-1], b.shape[-1])
            x, failures = self._solve(a, sides, ())
            if not len(failures):
                x = x.reshape(len(x), *stack, *b.shape[-2:])
                return np.ascontiguousarray(np.moveaxis(x, 0, -3))
        x, failures = self._solve(a, b, stack)
        if len(failures):
            raise LinAlgError(
                f"the system{at(failures[0])} has no solution{_and_others(failures)}: 'b' is no "
                "combination of the columns of 'a'"
            )
        return x

    def matrix_power(self, a: Words, n: int) -> Words:
        size = _square_size("matrix_power", a, "a ** n raises each element")
        n = integer("n", n)
        if n == 0:
            return np.broadcast_to(identity(self.r, size), a.shape).copy()
        power = base = a if n > 0 else self.inv(a)
        for digit in f"{abs(n):b}"[1:]:
            power = matmul(self.native, power, power, self.threads)
            if digit == "1":
                power = matmul(self.native, power, base, self.threads)
        return power

    def kron(self, a: Words, b: Words) -> Words:
        left, right = ((1,) * (max(a.ndim, b.ndim) - x.ndim) + x.shape[:-1] for x in (a, b))
        shape, width = tuple(m * n for m, n in zip(left, right, strict=True)), a.shape[-1]
        check_fits(shape, 8 * width)
        # Each axis of a is followed by that of b.
        a = a.reshape(*(length for m in left for length in (m, 1)), width)
        b = b.reshape(*(length for n in right for length in (1, n)), width)
        a, b = broadcast(a, b)
        return self.native.mul(a, b, self.threads).reshape(*shape, width)

    def trace(
        self,
        a: Words,
        offset: int = 0,
        axis1: int = 0,
        axis2: int = 1,
        dtype: None = None,
        out: None = None,
    ) -> Words:
        _refuse_options("trace", dtype=dtype, out=out)
        if a.ndim < 3:
            raise ValueError(f"trace needs a matrix, but the shape is {a.shape[:-1]}")
        diagonal = np.diagonal(a, integer("offset", offset), *axes((axis1, axis2), a.ndim - 1))
        return np.ascontiguousarray(np.bitwise_xor.reduce(diagonal, -1))

    def trace_of_last_axes(self, x: Words, /, *, offset: int = 0, dtype: None = None) -> Words:
        return self.trace(x, offset, -2, -1, dtype)

    def xgcd(self, a: Words, b: Words) -> tuple[Words, ...]:
        small_ring("a gcd", self.r)
        a, b = broadcast(a, b)
        check_fits(max(a.shape, b.shape, key=len)[:-1], 3 * 8 * a.shape[-1])
        return matrices.xgcd_vartime(self.native, a, b, self.threads)
