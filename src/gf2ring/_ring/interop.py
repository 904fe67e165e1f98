"""To and from galois, python-flint and sympy, and from circulant matrices.

No library is imported to recognise its objects: whoever has one has imported it already.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring.blocks import FIRST, circulant_view
from gf2ring._ring.words import Words, byte_count, from_bits, from_int, pieces, to_bits
from gf2ring._util.checks import choice, show, small_ring
from gf2ring._util.extras import require


def from_foreign(r: int, value: Any) -> Words | None:
    """Reduce another library's polynomial, over GF(2) or the integers, or else return None."""
    for name, convert in (("galois", _from_galois), ("flint", _from_flint), ("sympy", _from_sympy)):
        library = sys.modules.get(name)
        if library is not None and (element := convert(library, r, value)) is not None:
            return element
    return None


def _from_terms(r: int, terms: Iterable[tuple[Any, Any]]) -> Words:
    """Sum pairs of a degree and an integer coefficient."""
    data = bytearray(byte_count(r))
    for degree, coefficient in terms:
        byte, bit = divmod(int(degree) % r, 8)
        data[byte] ^= (int(coefficient) & 1) << bit
    return from_int(r, int.from_bytes(data, "little"))


def _check_binary(is_binary: bool, domain: object) -> None:
    if not is_binary:
        raise ValueError(f"the polynomial must be over GF(2) or the integers, but is over {domain}")


def _from_galois(galois: Any, r: int, value: Any) -> Words | None:
    if not isinstance(value, galois.Poly):
        return None
    _check_binary(value.field.order == 2, value.field.name)
    return _from_terms(r, ((degree, 1) for degree in value.nonzero_degrees))


def _from_flint(flint: Any, r: int, value: Any) -> Words | None:
    if isinstance(value, flint.nmod_poly | flint.fmpz_mod_poly):
        _check_binary(value.modulus() == 2, f"the integers modulo {show(int(value.modulus()))}")
    elif hasattr(flint, "fq_default_poly") and isinstance(value, flint.fq_default_poly):
        order = int(value.context().base_field().order())
        _check_binary(order == 2, f"GF({show(order)})")
    elif not isinstance(value, flint.fmpz_poly):
        return None
    return _from_terms(r, enumerate(value.coeffs()))


def _from_sympy(sympy: Any, r: int, value: Any) -> Words | None:
    if isinstance(value, sympy.Poly):
        variables, domain = value.gens, value.domain
    elif isinstance(value, sympy.polys.rings.PolyElement):
        variables, domain = value.ring.symbols, value.ring.domain
    elif isinstance(value, sympy.Expr):
        return _from_expression(sympy, r, value)
    else:
        return None
    if len(variables) != 1 or not variables[0].is_Symbol:
        raise ValueError(f"the polynomial must have one variable, but has {show(variables)}")
    _check_binary(domain.is_ZZ or (domain.is_FiniteField and domain.characteristic() == 2), domain)
    return _from_terms(r, ((degree, coefficient) for (degree,), coefficient in value.terms()))


def _from_expression(sympy: Any, r: int, value: Any) -> Words:
    variables = value.free_symbols
    if len(variables) > 1:
        names = ", ".join(sorted(map(str, variables)))
        raise ValueError(f"the polynomial must have one variable, but has {names}")
    if not variables and value not in (0, 1):
        raise ValueError("a number other than 0 and 1 is ambiguous; call from_int")
    variable = next(iter(variables), sympy.Dummy())
    terms = [term.as_coeff_exponent(variable) for term in sympy.Add.make_args(value.expand())]
    if not all(coefficient.is_Integer and degree.is_Integer for coefficient, degree in terms):
        raise ValueError("the expression must be a polynomial with integer coefficients")
    return _from_terms(r, ((degree, coefficient) for coefficient, degree in terms))


def _check_single(r: int, words: Words, method: str, library: str) -> None:
    if shape := words.shape[:-1]:
        raise ValueError(
            f"{method} takes one element, but this is a batch of shape {shape}; call it on each"
        )
    small_ring(method, r, "use int(a) or a.to_bytes()")
    require(method, library)


def to_galois(native: NativeRing, r: int, words: Words) -> Any:
    """Return a galois.Poly over GF(2)."""
    _check_single(r, words, "to_galois", "galois")
    import galois

    return galois.Poly(to_bits(native, r, words), order="asc")


def to_flint(native: NativeRing, r: int, words: Words) -> Any:
    """Return a flint.nmod_poly modulo 2."""
    _check_single(r, words, "to_flint", "flint")
    import flint

    return flint.nmod_poly(to_bits(native, r, words).tolist(), 2)


def to_sympy(native: NativeRing, r: int, words: Words) -> Any:
    """Return a sympy.Poly in x, modulo 2."""
    _check_single(r, words, "to_sympy", "sympy")
    import sympy

    return sympy.Poly(to_bits(native, r, words)[::-1].tolist(), sympy.Symbol("x"), modulus=2)


def from_circulant(native: NativeRing, r: int, matrix: Any, first: str) -> Words:
    """Undo `circulant` or `block_circulant`, after checking every entry of the matrix."""
    choice("first", first, FIRST)
    scipy_sparse = sys.modules.get("scipy.sparse")
    is_sparse = scipy_sparse is not None and scipy_sparse.issparse(matrix)
    matrix = matrix if is_sparse else np.asarray(matrix)
    shape = matrix.shape
    if len(shape) < 2 or shape[-2] % r or shape[-1] % r or (is_sparse and len(shape) > 2):
        raise ValueError(
            f"'matrix' must be {r} by {r}, or made of such blocks, but has shape {shape}"
        )
    stack, grid = shape[:-2], (shape[-2] // r, shape[-1] // r)
    rows = (
        _sparse_first_rows(native, r, matrix, grid)
        if is_sparse
        else _first_rows(native, r, matrix, grid)
    )
    blocks = rows if first == "row" else native.conjugate(rows, 1)
    return blocks.reshape(*stack, blocks.shape[-1]) if grid == (1, 1) else blocks


def _first_rows(native: NativeRing, r: int, matrix: NDArray[Any], grid: tuple[int, int]) -> Words:
    blocks = matrix.reshape(*matrix.shape[:-2], grid[0], r, grid[1], r)
    rows = from_bits(native, r, blocks[..., 0, :, :])
    expected = circulant_view(to_bits(native, r, rows), "row").swapaxes(-3, -2)
    for piece in pieces(blocks.shape):
        if (wrong := blocks[piece] != expected[piece]).any():
            *stack, row, i, column, j = (np.argwhere(wrong)[0] + [s.start for s in piece]).tolist()
            entry = (*stack, row * r + i, column * r + j)
            raise ValueError(
                f"'matrix' is not circulant: entry {entry} differs from the first row of its block"
            )
    return rows


def _sparse_first_rows(native: NativeRing, r: int, matrix: Any, grid: tuple[int, int]) -> Words:
    """In a circulant, each cyclic diagonal is full or empty."""
    entries = matrix.tocoo(copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    row, column = entries.row.astype(np.int64), entries.col.astype(np.int64)
    if (stray := np.flatnonzero(entries.data != 1)).size:
        i = stray[0]
        raise ValueError(
            f"'matrix' must hold 0 and 1, but entry ({row[i]}, {column[i]}) is {entries.data[i]}"
        )
    diagonal = (row // r * grid[1] + column // r) * r + (column - row) % r
    counts = np.bincount(diagonal, minlength=grid[0] * grid[1] * r)
    if (stray := np.flatnonzero(counts[diagonal] != r)).size:
        i = stray[0]
        raise ValueError(
            f"'matrix' is not circulant: entry ({row[i]}, {column[i]}) is 1, "
            "but not all of its cyclic diagonal"
        )
    return from_bits(native, r, counts.reshape(*grid, r) == r)
