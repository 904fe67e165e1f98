"""A batch behaves as a numpy array of its elements does."""

import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import gf2ring
import integers
from gf2ring import NotInvertibleError, Ring

R = Ring(131)
SHAPES = arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=3)


def as_integers(batch):
    out = np.empty(batch.shape, object)
    for index in np.ndindex(batch.shape):
        out[index] = int.from_bytes(batch.words[index].tobytes(), "little")
    return out


def same(batch, expected):
    return batch.shape == np.shape(expected) and np.all(as_integers(batch) == expected)


MUL = np.frompyfunc(lambda a, b: integers.mul(a, b, 131), 2, 1, identity=1)


@given(arrays.mutually_broadcastable_shapes(num_shapes=2, max_dims=3, min_side=0, max_side=4))
def test_broadcasting(backend, shapes):
    ring = Ring(131, backend=backend)
    a = ring.random(shapes.input_shapes[0], seed=1)
    b = ring.random(shapes.input_shapes[1], unit=True, seed=2)
    x, y = as_integers(a), as_integers(b)
    assert same(a + b, np.frompyfunc(operator.xor, 2, 1)(x, y))
    assert same(a * b, MUL(x, y))
    assert same(a.mul_sparse(b), MUL(x, y))
    assert same(a / b * b, np.broadcast_to(x, shapes.result_shape))
    assert same(a.gcd(b), np.ones(shapes.result_shape, int))
    assert np.array_equal(a == b, x == y)
    assert np.array_equal(a != b, x != y)
    assert a.correlate(b).shape == (*shapes.result_shape, 131)


@given(SHAPES)
def test_each_operation_maps_over_a_batch(shape):
    a = R.random(shape, weight=5, seed=3)
    operations = [
        *(operator.methodcaller(name) for name in ("square", "conjugate", "inverse", "gcd")),
        *(operator.methodcaller(name, 77) for name in ("ksquare", "shift")),
        lambda x: x**0,
        lambda x: x**-3,
        lambda x: x.inverse("bernstein_yang"),
    ]
    for operation in operations:
        result = operation(a)
        assert result.shape == shape
        assert all(result[i] == operation(a[i]) for i in np.ndindex(shape))
    for name in ("bits", "support", "distance_spectrum", "is_unit"):
        result = np.asarray(getattr(a, name)())
        assert result.shape[: len(shape)] == shape
        assert all(np.array_equal(result[i], getattr(a[i], name)()) for i in np.ndindex(shape))
    assert np.shape(a.weight) == np.shape(a.degree) == shape
    for again in (R.from_bits(a.bits()), R.from_words(a.words), R.from_bytes(a.to_bytes())):
        assert same(again, as_integers(a))


@given(st.data())
def test_indexing(data):
    shape = data.draw(arrays.array_shapes(max_dims=3, max_side=4))
    a = R.random(shape, seed=4)
    key = data.draw(
        arrays.basic_indices(shape, allow_newaxis=True)
        | arrays.integer_array_indices(shape)
        | arrays.arrays(bool, shape)
        | arrays.arrays(bool, shape[-1]).map(lambda mask: (..., mask))
    )
    assert same(a[key], as_integers(a)[key])


def test_separated_array_indices():
    a = R.random((2, 3, 4), seed=5)
    for key in [([0, 1], slice(None), [3, 2]), (1, ..., [0, 2]), ([[0], [1]], None, [0, 2])]:
        assert same(a[key], as_integers(a)[key])


@pytest.mark.parametrize("shape", [(2, 3, 4), (3, 0, 2)])
def test_reductions(shape):
    a = R.random(shape, seed=6)
    x = as_integers(a)
    for axis in (None, 0, 1, -1, (0, 2), ()):
        assert same(a.sum(axis), np.bitwise_xor.reduce(x, axis, initial=0))
        assert same(a.prod(axis), MUL.reduce(x, axis, initial=1))


def test_shapes():
    a = R.random((2, 3), seed=7)
    x = as_integers(a)
    assert len(a) == 2
    assert same(a.reshape(3, -1), x.reshape(3, -1))
    assert same(a.reshape((6,)), x.reshape(6))
    assert same(gf2ring.stack(iter(a)), x)
    assert same(gf2ring.stack(list(a), axis=-1), x.T)


@pytest.mark.parametrize("r", [15, 131, 1024])
@pytest.mark.parametrize("method", ["auto", "bernstein_yang"])
def test_a_non_unit_is_located(backend, r, method):
    ring = Ring(r, backend=backend)
    words = ring.random((3, 100), unit=True, seed=8).words.copy()
    assert (ring.from_words(words).inverse(method) * ring.from_words(words) == 1).all()
    words[2, 71, 0] ^= np.uint64(1)
    with pytest.raises(NotInvertibleError, match=r"index \(2, 71\)"):
        ring.from_words(words).inverse(method)
