"""Matrices over the ring, against FLINT and galois on the binary matrices that they stand for."""

import itertools

import flint
import numpy as np
import pytest
import scipy.linalg
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.linalg import LinAlgError, det, inv, matrix_power, matrix_rank, solve

import integers
from gf2ring import Ring, stack

# Primes with 2 primitive and without, odd and even composites and powers of 2, about word edges.
SIZES = [2, 3, 4, 6, 7, 8, 9, 12, 13, 15, 31, 32, 33, 62, 63, 64, 65, 67, 96, 127, 128, 129]


def binary(A):
    """The matrix that takes the bits of v to those of A @ v."""
    return np.block([[scipy.linalg.circulant(a) for a in row] for row in A.bits()])


def rank(bits):
    return flint.nmod_mat(bits.astype(int).tolist(), 2).rank()


def leibniz(A):
    total = 0
    for order in itertools.permutations(range(len(A))):
        term = 1
        for i, j in enumerate(order):
            term = integers.mul(term, int(A[i, j]), A.r)
        total ^= term
    return total


@st.composite
def matrices(draw, square=False):
    """Dense, sparse, of low rank, or full of zero divisors."""
    R = Ring(draw(st.sampled_from(SIZES)))
    rows = draw(st.integers(1, 4))
    shape = rows, rows if square else draw(st.sampled_from([1, 2, 3, 4, 5, 10]))
    seed = draw(st.integers(0, 2**32))
    generator = np.random.default_rng(seed)
    A = R.random(shape, weight=draw(st.sampled_from([None, None, 1, 2])), seed=seed)
    if draw(st.booleans()):
        A = A[:, :2] @ R.random((min(2, shape[1]), shape[1]), seed=seed + 1)
    powers = [f ** int(generator.integers(1, k + 1)) for f, k in R.factors()]
    divisors = stack([R.one, R.one, R.zero, *powers, *(f.cofactor() for f in powers)])
    for part in draw(st.sets(st.sampled_from([shape, (rows, 1), (1, shape[1])]))):
        A = A * divisors[generator.integers(len(divisors), size=part)]
    return A


many = settings(max_examples=200)


@many
@given(matrices())
def test_rank_and_null_space(A):
    expected = rank(binary(A))
    assert matrix_rank(A) == expected == matrix_rank(A.T)
    N = A.null_space()
    assert N.shape[1] == A.shape[1] >= len(N)
    assert (N.weight.sum(axis=1) > 0).all()
    if len(N):
        assert not (binary(A).astype(int) @ binary(N.T) % 2).any()
    assert (rank(binary(N.T)) if len(N) else 0) == A.shape[1] * A.r - expected


@many
@given(matrices(), st.integers(0, 99))
def test_solve_finds_a_solution_whenever_there_is_one(A, seed):
    R, M = A.ring, binary(A)
    reachable = A @ R.random((A.shape[1], 2), seed=seed)
    nearly = reachable[:, :1] + R.random((len(A), 1), seed=seed) * R.factors()[0][0].cofactor()
    for B in (reachable, nearly, R.random((len(A), 1), seed=seed)):
        if rank(np.hstack([M, binary(B)])) == rank(M):
            assert (M.astype(int) @ binary(solve(A, B)) % 2 == binary(B)).all()
        else:
            with pytest.raises(LinAlgError, match="the system has no solution"):
                solve(A, B)


@many
@given(matrices(square=True))
def test_determinant_and_inverse(A):
    assert int(det(A)) == leibniz(A)
    M = binary(A)
    if rank(M) == len(M):
        assert (M.astype(int) @ binary(inv(A)) % 2 == np.eye(len(M))).all()
    else:
        with pytest.raises(LinAlgError, match="the matrix has no inverse"):
            inv(A)


@pytest.mark.parametrize("r", [12, 63, 67, 192])
def test_a_batch_on_every_backend(backend, r):
    R = Ring(r, backend=backend, threads=2)
    A = R.random((3, 8, 4, 4), seed=r)
    ranks = np.array([[rank(binary(one)) for one in row] for row in A])
    assert (matrix_rank(A) == ranks).all()
    assert (det(A).is_unit() == (ranks == 4 * r)).all()
    units = A[ranks == 4 * r]
    assert len(units) and (inv(units) @ units == R.eye(4)).all()
    N = A.null_space()
    assert (A @ np.swapaxes(N, -1, -2) == 0).all()
    assert (matrix_rank(N) == 4 * r - ranks).all()
    with pytest.raises(LinAlgError, match=r"at batch index \(\d, \d\) has no inverse \(nor have"):
        inv(A)


def test_an_invertible_matrix_without_a_unit():
    R = Ring(63)
    e = R.idempotents()[3]
    A = stack([e, e + 1, e + 1, e]).reshape(2, 2)
    assert not A.is_unit().any()
    assert det(A) == 1
    assert (inv(A) == A).all()


@pytest.mark.parametrize(("r", "n"), [(21, 40), (384, 46), (12323, 3), (2**17 + 65, 2)])
def test_large_matrices(r, n):
    R = Ring(r)
    lower = np.tril(R.random((n, n), seed=1), -1) + R.eye(n)
    diagonal = R.random(n, unit=True, seed=2)
    A = lower @ (np.triu(R.random((n, n), seed=3), 1) + np.diag(diagonal))[::-1]
    assert det(A) == diagonal.prod()
    assert (inv(A) @ A == R.eye(n)).all()
    assert matrix_rank(A * (R.x + 1)) == n * (r - 1)


def test_tanners_code():
    H = Ring(31).from_shifts([[1, 2, 4, 8, 16], [5, 10, 20, 9, 18], [25, 19, 7, 14, 28]])
    assert 155 - matrix_rank(H) == 64 == rank(binary(H.null_space()))


def test_shapes_of_solve():
    R = Ring(12)
    A, X = R.random((5, 1, 2, 3), seed=1), R.random((4, 3, 2), seed=2)
    one = A[0, 0]
    for a, x in [(A, X), (one, X), (one, X[0]), (one, X[0, :, 0]), (A[:, 0], X[0])]:
        found = solve(a, a @ x)
        assert (a @ found == a @ x).all()
    assert solve(one, one @ X).shape == X.shape
    assert solve(A, R.zeros(2)).shape == (5, 1, 3)
    a, b = R("x^2 + 1"), R("x^6 + 1") * X
    assert (a * solve(a, b) == b).all()
    assert solve(R.x, 1) == R.x**11
    with pytest.raises(LinAlgError, match="system at batch index 1 has no solution:"):
        solve(a, stack([a, R.x]))


@pytest.mark.parametrize("r", [7, 70])
def test_empty_and_zero_matrices(r):
    R = Ring(r)
    assert det(R.zeros((0, 0))) == 1
    assert inv(R.zeros((2, 0, 0))).shape == (2, 0, 0)
    assert matrix_rank(R.zeros((0, 3))) == matrix_rank(R.zeros((3, 0))) == matrix_rank(R.zero) == 0
    assert matrix_rank(R.zeros((0, 2, 2))).shape == (0,)
    assert (R.zeros((0, 3)).null_space() == R.eye(3)).all()
    assert (R.zeros(3).null_space() == R.eye(3)).all()
    assert R.eye(3).null_space().shape == (0, 3)
    assert R.zeros((3, 0)).null_space().shape == (0, 0)
    assert solve(R.zeros((0, 2)), R.zeros((5, 0, 1))).shape == (5, 2, 1)
    assert solve(R.eye(2), R.zeros((0, 2, 1))).shape == (0, 2, 1)
    with pytest.raises(LinAlgError):
        solve(R.zeros((2, 0)), R.eye(2))


@pytest.mark.parametrize("n", [0, 1, 2, 5, 12, -1, -6])
def test_powers(n):
    R = Ring(6)
    A = R.random((30, 2, 2), seed=1)
    A = A[det(A).is_unit()]
    assert matrix_power(A, n).shape == A.shape
    for one, power in zip(A, matrix_power(A, n), strict=True):
        expected = np.linalg.matrix_power(binary(one).astype(np.int64), abs(n)) % 2
        found = binary(power).astype(int)
        assert (found @ expected % 2 == np.eye(12) if n < 0 else found == expected).all()


@pytest.mark.parametrize(
    ("left", "right"), [((2, 3), (4, 2)), ((3,), (2, 2)), ((), (2,)), ((2, 1, 2), (3,)), ((), ())]
)
def test_kronecker_product(left, right):
    R, generator = Ring(70), np.random.default_rng(1)
    i, j = generator.integers(70, size=left), generator.integers(70, size=right)
    exponents = np.kron(i, np.ones(right, int)) + np.kron(np.ones(left, int), j)
    found = np.kron(R.one.shift(i), R.one.shift(j))
    assert found.shape == exponents.shape
    assert np.all(found.degree == exponents % 70)


def test_trace():
    A = Ring(70).random((2, 3, 4), seed=1)
    for arguments in [(), (1,), (-1, 1, 2), (0, 2, 0), (9,)]:
        assert (np.trace(A, *arguments).bits() == np.trace(A.bits(), *arguments) % 2).all()
    if hasattr(np.linalg, "trace"):
        assert (np.linalg.trace(A).bits() == np.trace(A.bits(), 0, 1, 2) % 2).all()


@many
@given(matrices())
def test_xgcd(A):
    a, b, r = A[0], A[-1, ::-1], A.r
    for x, y, g, u, v in zip(*(map(int, part) for part in (a, b, *a.xgcd(b))), strict=True):
        assert g == integers.reduce(integers.gcd(integers.gcd(1 << r | 1, x), y), r)
        assert integers.mul(u, x, r) ^ integers.mul(v, y, r) == g


@pytest.mark.parametrize("r", [*SIZES, 1020])
def test_idempotents(r):
    R = Ring(r)
    found = [int(e) for e in R.idempotents()]
    assert len(found) == len(R.factors())
    for e, (f, multiplicity) in zip(found, R.factors(), strict=True):
        power = 1
        for _ in range(multiplicity):
            power = integers.carryless(power, int(f))
        assert integers.mul(e, e, r) == e
        assert integers.gcd(1 << r | 1, e ^ 1) == power  # e is 1 modulo this factor alone


def test_block_circulants_of_a_batch():
    A = Ring(5).random((2, 3, 2, 4), seed=1)
    expected = np.array([[binary(one) for one in row] for row in A])
    assert np.array_equal(A.block_circulant("column"), expected)
    with pytest.raises(ValueError, match="a sparse matrix has two axes"):
        A.block_circulant(sparse=True)


def test_advice_for_a_binary_matrix():
    R, M = Ring(7), np.array([[1, 0], [1, 1]])
    assert (np.kron(np.where(M, R.one, 0), R.x).degree == 2 * M - 1).all()


R7 = Ring(7)
A23 = R7.random((2, 3), seed=1)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: inv(A23), LinAlgError, r"square matrices .* the shape is \(2, 3\)$"),
        (lambda: inv(R7.x), LinAlgError, r"a.inverse\(\) inverts each element"),
        (lambda: det(A23[0]), LinAlgError, "square matrices"),
        (lambda: matrix_power(R7.eye(2), 0.5), TypeError, "'n' must be an integer"),
        (lambda: matrix_rank(A23, 1e-9), TypeError, "takes no 'tol'"),
        (lambda: solve(A23[0], R7.x), LinAlgError, r"pass a\[None\]"),
        (lambda: solve(A23, A23[0]), ValueError, r"the shape \(2,\) or \(..., 2, k\)"),
        (lambda: solve(A23, A23.T), ValueError, r"pass b\[..., None\]"),
        (lambda: solve(R7.zeros((2, 1, 1)), R7.zeros((3, 1, 1))), ValueError, "do not broadcast"),
        (lambda: solve(A23, Ring(8).zeros(2)), ValueError, "r=7 and r=8"),
        (lambda: np.kron(np.eye(2, dtype=int), A23), TypeError, "R.eye"),
        (lambda: np.trace(A23[0]), ValueError, "needs a matrix"),
        (lambda: np.linalg.eig(R7.eye(2)), TypeError, "inv, solve, det"),
        (lambda: R7.eye(-1), ValueError, "'n' must be at least 0"),
        (lambda: R7.eye(10**7), MemoryError, "GiB"),
        (lambda: R7.zeros((1, 10**7)).null_space(), MemoryError, "elimination in a matrix"),
        (lambda: R7.zeros((0, 10**7)).null_space(), MemoryError, "elimination in a matrix"),
        (lambda: matrix_rank([[R7.x, R7.one]]), TypeError, "a list of Poly"),
        (lambda: matrix_rank(list(A23)), TypeError, "a list of Poly"),
        (lambda: det([R7.x] * 7), TypeError, "a list of Poly"),
        (lambda: solve(R7.zeros((1, 10**6)), R7.zeros((1, 10**6))), MemoryError, "elimination"),
        (lambda: np.kron(R7.zeros(10**7), R7.zeros(10**7)), MemoryError, "GiB"),
        (lambda: matrix_rank(Ring(2**22 + 1).one), ValueError, r"up to r = 2\^22"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()
