"""Matrices over the ring, beside `ldpc` and galois on the binary matrices."""

import galois
import ldpc.mod2
import numpy as np
import pytest
from numpy.linalg import inv, matrix_rank
from scipy.sparse import csr_matrix

from gf2ring import Ring

from .timing import call

WHAT = "linear algebra"


def invertible(R, n):
    """A dense matrix, as a product of triangular ones."""
    lower, upper, last = (np.tril(R.random((n, n), seed=i), -1) + R.eye(n) for i in range(3))
    return lower @ (upper.T * R.random(n, unit=True, seed=3))[::-1] @ last


def compare(bench, case, ours, peers, target, expect):
    backend = Ring(2).backend
    times = bench.versus(WHAT, case, {backend: ours}, peers, expect=expect)
    bench.record(WHAT, case, times[backend], "s", backend=backend, at_most=target)


def test_bivariate_dimension(bench):
    """Both kinds of checks have the same rank, so one rank gives the dimension."""
    count, generator = 1000, np.random.default_rng(1)
    terms = generator.permuted(np.tile(np.arange(72) < 3, (count, 2, 1)), axis=-1)
    pairs = Ring(12).from_bits(terms.reshape(count, 2, 6, 12))
    circulant = (np.arange(6) - np.arange(6)[:, None]) % 6
    H = np.concatenate([pairs[:, 0][:, circulant], pairs[:, 1][:, circulant]], -1)
    bits = H[np.argmin(matrix_rank(H))].block_circulant()
    field = galois.GF2(bits)
    ours = call(lambda: 144 - 2 * matrix_rank(H), per=count, convert=max)
    peers = {
        "ldpc": call(lambda: 144 - 2 * ldpc.mod2.rank(bits)),
        "galois": call(lambda: 144 - 2 * matrix_rank(field)),
    }
    compare(bench, "dimension of a (12, 6) code", ours, peers, 10e-6, peers["ldpc"].once())


def test_null_space(bench):
    H = Ring(31).from_shifts([[1, 2, 4, 8, 16], [5, 10, 20, 9, 18], [25, 19, 7, 14, 28]])
    bits = H.block_circulant()
    peers = {
        "ldpc": call(lambda: ldpc.mod2.nullspace(bits), convert=lambda found: found.shape[0]),
        "galois": call(galois.GF2(bits).null_space, convert=len),
    }
    ours = call(H.null_space, convert=matrix_rank)
    compare(bench, "null space of Tanner's code", ours, peers, 1e-3, 64)


def test_inverse(bench):
    """The binary matrix has 17664 rows, which is too many for the peers."""
    A = invertible(Ring(384), 46)
    assert (inv(A) @ A == A.ring.eye(46)).all()
    seconds = bench.race({"inv": lambda: inv(A)})["inv"]
    bench.record(WHAT, "inverse of 46 by 46, r = 384", seconds, "s", at_most=40e-3)


@pytest.mark.parametrize(("r", "target"), [(587, None), (12323, 5e-3)])
def test_rank(bench, r, target):
    """Rows of even weight hold no unit, so each column takes gcds."""
    A = Ring(r).random((2, 4), weight=14, seed=1)
    ours, case = call(lambda: matrix_rank(A)), f"rank of 2 by 4, r = {r}"
    if r < 1000:
        sparse, field = csr_matrix(A.block_circulant(sparse=True)), galois.GF2(A.block_circulant())
        peers = {
            "ldpc": call(lambda: ldpc.mod2.rank(sparse)),
            "galois": call(lambda: matrix_rank(field)),
        }
        compare(bench, case, ours, peers, target, 2 * r - 2)
    else:
        bench.record(WHAT, case, bench.race({"rank": ours})["rank"], "s", at_most=target)


@pytest.mark.parametrize("r", [63, 384])
def test_growth_in_the_blocks(bench, r):
    small, large = (invertible(Ring(r), n) for n in (40, 160))
    times = bench.race({40: lambda: inv(small), 160: lambda: inv(large)})
    exponent = np.log(times[160] / times[40]) / np.log(4)
    bench.record(WHAT, f"exponent of n in an inverse's time, r = {r}", exponent, "", at_most=3.1)


@pytest.mark.parametrize("r", [1023, 12321, 123229])
def test_growth_in_r(bench, r):
    """2 is not primitive at these r. Where it is, a gcd needs only the weight."""
    A = Ring(r).random((2, 4), seed=1) * Ring(r)("x + 1")
    times = bench.race({"rank": lambda: matrix_rank(A), "gcd": A[0, 0].gcd})
    bench.record(WHAT, f"rank of 2 by 4 over a gcd, r = {r}", times["rank"] / times["gcd"], "x")
