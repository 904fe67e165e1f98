"""numpy's functions on batches, against the same functions on arrays of the elements' integers."""

import inspect

import numpy as np
import pytest

from gf2ring import Poly, Ring
from gf2ring._ring import numpy_functions


def integers(value):
    if isinstance(value, Poly):
        return np.array([int(a) for a in value.ravel()], object).reshape(value.shape)
    return value


def same(found, expected):
    if isinstance(expected, list | tuple):
        return type(found) is type(expected) and all(
            same(*pair) for pair in zip(found, expected, strict=True)
        )
    holds_elements = np.asarray(expected).dtype == object
    return isinstance(found, Poly) == holds_elements and np.array_equal(integers(found), expected)


MASK = np.arange(6).reshape(2, 3) % 2 == 0
CALLS = """
    np.shape(a), np.ndim(a), np.size(a), np.size(a, 1), np.copy(a), np.zeros_like(a)
    np.reshape(a, (3, -1)), np.ravel(a), np.ravel(a, order="F"), np.squeeze(a[:1])
    np.expand_dims(a, -1), np.transpose(a), np.swapaxes(a, 0, -1), np.moveaxis(a[None], 0, -1)
    np.rollaxis(a, 1), np.broadcast_to(a, (4, 2, 3)), np.resize(a, (4, 4)), np.tile(a, 2)
    np.repeat(a, [1, 0, 2], axis=-1), np.repeat(a=a, repeats=2), np.tile(a[0, 0, ...], (2, 2))
    np.flip(a), np.flip(a, -1), np.fliplr(a), np.flipud(a), np.rot90(a), np.roll(a, 1, axis=-1)
    np.take(a, [5, 0]), np.take(a, [2], -1), np.take_along_axis(a, MASK * 2, -1)
    np.delete(a, 1, -1), np.insert(a, 1, b[0], axis=0), np.append(a, b), np.append(a, b, axis=1)
    np.split(a, 3, -1), np.array_split(a, 2, 1), np.hsplit(a, [1]), np.vsplit(a, 2)
    np.diag(a), np.diag(a[0], 1), np.diagflat(a), np.diagonal(a, 1), np.tril(a), np.triu(a, 1)
    np.atleast_1d(a[0, 0, ...]), np.atleast_2d(a[0], b), np.atleast_3d(a), np.dsplit(a[None], 3)
    np.broadcast_arrays(a, b[0]), np.meshgrid(a[0], b[:, 0], indexing="ij")
    np.concatenate([a, b]), np.concatenate((a, b), -1), np.concatenate([a, b], axis=None)
    np.concatenate(a), np.concatenate([a[:0], b[:0]]), np.stack([a, b], axis=-1)
    np.hstack([a, b]), np.vstack([a, b[0]]), np.dstack([a, b]), np.column_stack([a[0], b[0]])
    np.block([[a, b], [b, a]]), np.stack([a[0, 0, ...], b[1, 1, ...]])
    np.where(MASK, a, b), np.where(MASK, a, 0), np.where(MASK[:, :1], 1, b[0])
    np.compress([True, False], a, 0), np.extract(MASK, a), np.choose(MASK * 1, [a, b])
    np.array_equal(a, a), np.array_equal(a, b), np.array_equal(a, a[0]), np.isin(a, a[0, :2])
    np.append(a, [0, 1]), np.append(a, [[0], [1]], 1), np.insert(a[0], 1, (1, 1, 0))
    np.isin(np.append(a, 1), [0, 1]), np.where(MASK, a, [1, 0, 1]), np.hstack([a[0], [1, 0]])
    np.unique(np.concatenate([a, b, a]), return_index=True, return_counts=True)
"""


@pytest.mark.parametrize("r", [40, 64, 200])
@pytest.mark.parametrize("calls", CALLS.strip().splitlines(), ids=lambda line: line.split("(")[0])
def test_as_on_integers(r, calls):
    a, b = Ring(r).random((2, 2, 3), seed=r)
    found = eval(calls.strip(), globals(), {"a": a, "b": b})
    assert same(found, eval(calls.strip(), globals(), {"a": integers(a), "b": integers(b)}))


def test_unique_counts_repeats_and_can_be_undone():
    batch = Ring(70).from_shifts([69, 3, -1, 69, 64, 3, 8])
    values, inverse, counts = np.unique(batch, return_inverse=True, return_counts=True)
    assert values.degree.tolist() == [-1, 3, 8, 64, 69]
    assert counts.tolist() == [1, 2, 1, 1, 2]
    assert (values[inverse] == batch).all()


def test_one_element_comes_out_as_one():
    R = Ring(70, threads=2)
    batch = R.random(3, seed=1)
    for found in (np.take(batch, 1), np.squeeze(batch[1:2]), np.where(True, batch[1], R.zero)):
        assert (found.shape, int(found), found.ring) == ((), int(batch[1]), R)
    assert (np.shape(R.one), np.ndim(R.one), np.size(R.one)) == ((), 0, 1)


def test_blocks_of_single_elements():
    R = Ring(7)
    assert np.block([[R.x, 0], [1, R.x**2]]).degree.tolist() == [[1, -1], [0, 2]]
    assert np.block([[R.x, 0], [0, 1]]).degree.tolist() == [[1, -1], [-1, 0]]
    assert np.isin(R.one, [0, 1]) and not np.isin(R.x, [0, 1])


def test_shape_attributes():
    batch = Ring(7).zeros((2, 0, 3))
    assert (batch.ndim, batch.size, batch.ravel().shape) == (3, 0, (0,))
    assert Ring(7).zeros(2).weight.tolist() == [0, 0]
    assert (Ring(7).one.ndim, Ring(7).one.size, Ring(7).one.ravel().shape) == (0, 1, (1,))


R = Ring(7)
batch = R.random(7, seed=1)


@pytest.mark.parametrize(
    "function",
    [np.sum, np.prod, np.mean, np.any, np.nonzero, np.count_nonzero, np.sort, np.argmax, np.cumsum],
)
def test_functions_of_numbers_still_raise(function):
    with pytest.raises(TypeError, match="would mistake coefficients"):
        function(batch)


@pytest.mark.parametrize("name", sorted({*numpy_functions._ARRAYS, *numpy_functions._LISTS}))
def test_no_dtype_or_out_by_position(name):
    try:
        parameters = inspect.signature(getattr(np, name)).parameters.values()
    except (AttributeError, ValueError):
        pytest.skip("this numpy lacks the function or its signature")
    names = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    for place in (i for i, keyword in enumerate(names) if keyword in ("out", "dtype")):
        arguments = [[batch] if name in numpy_functions._LISTS else batch, *[None] * place]
        if name in ("choose", "compress"):
            arguments[:2] = [0], arguments[0]
        arguments[place] = np.zeros(7, "V8") if names[place] == "out" else int
        with pytest.raises(TypeError, match=f"takes no '{names[place]}'"):
            getattr(np, name)(*arguments)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: np.dot(batch, batch), TypeError, "would mistake"),
        (lambda: np.copyto(batch, batch), TypeError, "would mistake"),
        (lambda: np.roll(R.x, 1), TypeError, r"shift\(k\)"),
        (lambda: np.flip(R.x), TypeError, "one element"),
        (lambda: np.unique(R.x), TypeError, "one element"),
        (lambda: np.where(batch), TypeError, "a != 0"),
        (lambda: np.where(R.x, batch, batch), TypeError, "a != 0"),
        (lambda: np.take(batch, R.one), TypeError, "not a Poly"),
        (lambda: np.take(batch, [R.one]), TypeError, "not a Poly"),
        (lambda: np.where(True, batch, 2), ValueError, "ambiguous"),
        (lambda: np.concatenate([batch, np.zeros(7, int)]), TypeError, "from_bits"),
        (lambda: np.append(batch, [0, 1, 1, 0, 0, 0, 0]), TypeError, "from_bits"),
        (lambda: np.append(batch, [[0, 1, 1, 0, 0, 0, 0]]), TypeError, "from_bits"),
        (lambda: np.append(batch, [0, 1, 3]), TypeError, "from_support"),
        (lambda: np.append(R.x, [0, 1]), TypeError, "from_bits"),
        (lambda: np.concatenate([batch, Ring(8).random(2)]), ValueError, "r=7 and r=8"),
        (lambda: np.concatenate([batch, batch], out=np.zeros(14)), TypeError, "'out'"),
        (lambda: np.zeros_like(batch, dtype=int), TypeError, "'dtype'"),
        (lambda: np.broadcast_to(batch, (10**12, 7)), MemoryError, "GiB"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()
