"""The slowest methods, at the largest sizes, run signal handlers as they go."""

import numpy as np
import pytest

from gf2ring import Ring
from signals import assert_stops

R = 4194187  # a prime with 2 primitive


def dense(backend, **methods):
    return Ring(R, backend=backend, **methods).random(seed=1)


@pytest.mark.parametrize("method", ["euclid", "brunner", "kobayashi", "blinded", "bernstein_yang"])
def test_inverse(backend, method):
    a = dense(backend)
    assert_stops(lambda: a.inverse(method))
    # The abandoned call leaves this thread's scratch space in order.
    assert int(Ring(9, backend=backend).from_int(0b1011).inverse(method)) == 0b10111001


def test_schoolbook(backend):
    a = dense(backend, mul="schoolbook")
    assert_stops(lambda: a * a)


def test_squarings(backend):
    a = dense(backend, ksquare="squarings")
    assert_stops(lambda: a.ksquare(-1))


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("method", ["circulant", "block_circulant"])
def test_matrices(method, sparse):
    a = Ring(40973).random(weight=4001, seed=1)
    assert_stops(lambda: getattr(a, method)(sparse=sparse))


def test_checking_a_matrix():
    assert_stops(lambda: Ring(99991).from_circulant(np.broadcast_to(np.uint8(1), (99991, 99991))))


@pytest.mark.parametrize("method", ["bits", "support", "supports"])
def test_conversions_of_a_long_element(method):
    a = Ring(2**28).from_bytes(b"\xff" * 2**25)
    assert_stops(getattr(a.shift([0, 1, 2, 3]) if method == "bits" else a, method))


@pytest.mark.parametrize(("r", "n"), [(63, 3000), (200, 700), (R, 3)])
def test_elimination(r, n):
    A = np.resize(Ring(r).random(n + 1, seed=1), (n, n))
    assert_stops(lambda: np.linalg.matrix_rank(A))


@pytest.mark.parametrize("weight", [None, 2048, 2**27])
def test_drawing_a_long_element(weight):
    assert_stops(lambda: Ring(2**28).random(4, weight=weight))
