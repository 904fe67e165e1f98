"""Polynomials of galois, python-flint and sympy: as objects, and as what they print."""

import flint
import galois
import pytest
import sympy

from gf2ring import Ring

R = Ring(11)
F = R.from_support([0, 1, 4, 9])
ASCENDING = [1, 1, 0, 0, 1, 0, 0, 0, 0, 1]
x, y = sympy.symbols("x y")
_, z = sympy.ring("z", sympy.GF(2))

FOREIGN = [
    galois.Poly.Degrees([9, 4, 1, 0]),
    galois.Poly.Degrees([20, 11, 4, 1]),
    flint.nmod_poly(ASCENDING, 2),
    flint.fmpz_mod_poly_ctx(2)(ASCENDING),
    flint.fq_default_poly_ctx(2)(ASCENDING),
    flint.fmpz_poly([3, -1, 2, 0, 1, 0, 0, 0, 0, 1]),
    sympy.Poly(x**9 + x**4 + x + 1, x, modulus=2),
    sympy.Poly(y**9 - y**4 + 2 * y**2 + y + 1),
    z**9 + z**4 + z + 1,
    x**-2 + (x + 1) ** 4 + x,
]


@pytest.mark.parametrize("value", FOREIGN, ids=lambda value: type(value).__name__)
def test_object_and_its_text(value):
    assert R(value) == F
    assert R.parse(str(value)) == F
    assert R.parse(repr(value)) == F


def test_sympy_printers():
    a = Ring(1201).random(weight=41, seed=1)
    assert a.ring.parse(sympy.latex(a.to_sympy().as_expr())) == a
    with pytest.raises(ValueError, match="line 1"):  # its exponents are on a line of their own
        a.ring.parse(sympy.pretty(a.to_sympy().as_expr()))


def test_to_each_library():
    assert F.to_galois() == FOREIGN[0]
    assert F.to_flint() == flint.nmod_poly(ASCENDING, 2)
    assert F.to_sympy() == sympy.Poly(x**9 + x**4 + x + 1, x, modulus=2)


@pytest.mark.parametrize("method", ["to_galois", "to_flint", "to_sympy"])
def test_round_trip(method):
    for a in (R.zero, R.one, Ring(1201).random(seed=1)):
        assert a.ring(getattr(a, method)()) == a
    with pytest.raises(ValueError, match="one element"):
        getattr(R.random(2, seed=1), method)()


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (galois.Poly([1, 1], field=galois.GF(3, compile="python-calculate")), r"GF\(3\)"),
        (flint.nmod_poly([1, 1], 3), "modulo 3"),
        (flint.fq_default_poly_ctx(2, 2)([1, 1]), r"GF\(4\)"),
        (sympy.Poly(x + 1, modulus=3), r"GF\(3\)"),
        (sympy.Poly(x / 2), "QQ"),
        (sympy.Poly(x + y), "one variable"),
        (sympy.Poly(1 / x + 1), "one variable"),
        (x + y, "x, y"),
        (x / 2, "integer coefficients"),
        (sympy.sin(x), "integer coefficients"),
        (1 / (x + 1), "integer coefficients"),
        (sympy.Integer(531), "ambiguous"),
    ],
    ids=str,
)
def test_refused(value, message):
    with pytest.raises(ValueError, match=message):
        R(value)
