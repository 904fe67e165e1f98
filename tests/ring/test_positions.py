"""Shifts, coefficients and flips by arrays, and supports of unequal weights, against integers."""

import numpy as np
import pytest

import integers
from gf2ring import Ring

SIZES = [2, 7, 64, 65, 513]


def values(batch):
    return np.array([int(a) for a in batch.ravel()], object).reshape(batch.shape)


def each(function, *arrays):
    return np.frompyfunc(function, len(arrays), 1)(*(np.asarray(x, object) for x in arrays))


@pytest.mark.parametrize("r", SIZES)
def test_arrays_of_positions_broadcast(backend, r):
    a = Ring(r, backend=backend).random((3, 1), seed=r)
    i, x = [0, r - 1, r // 2, 1], values(a)
    k = [-1, 0, 3 * r + 1, 2**70]
    assert (values(a.shift(k)) == each(lambda a, k: integers.reduce(a << k % r, r), x, k)).all()
    assert (values(a.flip(i)) == each(lambda a, i: a ^ 1 << i, x, i)).all()
    assert (a.coefficient(i) == each(lambda a, i: a >> i & 1, x, i)).all()
    assert a.shift(k).shape == a.flip(i).shape == a.coefficient(i).shape == (3, 4)
    assert (a.coefficient(r - 1) == x >> r - 1).all()
    assert (values(a.flip(r - 1)) == x ^ 1 << r - 1).all()


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i2", "u4", "u8", ">u8", object])
def test_any_integer_type(dtype):
    R = Ring(1000)
    k = np.array([0, 5, 127, 5], dtype)[::2]
    for found in (
        R.one.shift(k),
        R.zero.flip(k),
        R.from_shifts(k),
        R.from_supports([k[:1], k[1:]]),
    ):
        assert found.degree.tolist() == [0, 127]
    assert R.one.shift(np.array([2**64 - 1], np.uint64)).degree.tolist() == [615]


def test_one_position_and_none():
    a = Ring(7).from_support([0, 1, 3])
    assert [a.coefficient(i) for i in range(7)] == [1, 1, 0, 1, 0, 0, 0]
    assert type(a.coefficient(np.int8(3))) is int
    assert (int(a.flip(6)), int(a.shift(np.array(4)))) == (0b1001011, 0b0110001)
    assert a.shift([]).shape == a.flip([]).shape == a.coefficient([]).shape == (0,)


@pytest.mark.parametrize("r", SIZES)
def test_common_terms(r):
    a, b = Ring(r).random((3, 1), seed=1), Ring(r).random(4, seed=2)
    assert (values(a & b) == values(a) & values(b)).all()
    assert (values(1 & a) == values(a) & 1).all()


def test_shifts_with_zero_blocks():
    H = Ring(7).from_shifts([[4, -1, 0], [-1, 9, 5 + 7 * 2**70]])
    assert values(H).tolist() == [[16, 0, 1], [0, 4, 32]]
    assert int(Ring(64).from_shifts(63)) == 1 << 63
    assert int(Ring(64).from_shifts(-1)) == 0


@pytest.mark.parametrize("shape", [(), (0,), (1,), (5,), (2, 3), (2, 1, 2)])
@pytest.mark.parametrize("r", SIZES)
def test_supports_in_and_out(r, shape):
    R = Ring(r)
    batch = R.random(shape, seed=r) & R.random(shape, seed=0)
    lists = batch.supports()
    for index in np.ndindex(shape):
        found = lists
        for i in index:
            found = found[i]
        assert found.tolist() == integers.support(int(batch[index]))
    assert np.array_equal(values(R.from_supports(lists)), values(batch))


@pytest.mark.parametrize(
    ("lists", "expected"),
    [
        ([[3, 0], [], (5,), {1, 2}, range(2), np.array([6])], [9, 0, 32, 6, 3, 64]),
        (([i] * (i > 0) for i in range(3)), [0, 2, 4]),
        ([[], []], [0, 0]),
        ([np.array([]), np.array([1])], [0, 2]),
        ([[[0], []], [[1, 2], [3]]], [[1, 0], [6, 8]]),
        (np.array([[0, 1], [2, 3]]), [3, 12]),
    ],
)
def test_forms_of_supports(lists, expected):
    assert values(Ring(7).from_supports(lists)).tolist() == expected


R = Ring(7)
endless = []
endless.append(endless)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: R.x.coefficient(7), ValueError, "position 7 in 'i' is out of range"),
        (lambda: R.x.flip([0, -1]), ValueError, "position -1 in 'i' at batch index 1"),
        (lambda: R.x.flip(2**64), ValueError, "out of range"),
        (lambda: R.x.flip(True), TypeError, "must be integers"),
        (lambda: R.x.shift([1, True]), TypeError, "must be integers"),
        (lambda: R.x.shift([1.5]), TypeError, "1.5"),
        (lambda: R.x.shift(R.x), TypeError, "must be an integer, not Poly"),
        (lambda: R.x.coefficient([R.x]), TypeError, "not a Poly"),
        (lambda: R.zeros(3).shift([1, 2]), ValueError, r"\(2,\).*\(3,\)"),
        (lambda: R.zeros(3).flip([1, 2]), ValueError, "'i' has the shape"),
        (lambda: R.zeros(3).coefficient([1, 2]), ValueError, "'i' has the shape"),
        (lambda: R.zeros((10**6, 1)).shift(np.zeros(10**7, "i1")), MemoryError, "GiB"),
        (lambda: R.zeros(-1), ValueError, "'shape'"),
        (lambda: R.from_shifts([[0, -2]]), ValueError, r"-2 at batch index \(0, 1\)"),
        (lambda: R.from_shifts([[0, 1], [2]]), ValueError, "differ in length"),
        (lambda: R.from_supports([[0], [1, 1]]), ValueError, "index 1: position 1 is repeated"),
        (lambda: R.from_supports([[0], [7]]), ValueError, "index 1: position 7"),
        (lambda: R.from_supports([[0], [2**64]]), ValueError, "index 1: position 1844"),
        (lambda: R.from_supports([np.array([2**63], "u8")]), ValueError, "position 9223"),
        (lambda: R.from_supports([[0], [1.0]]), TypeError, "index 1.*1.0"),
        (lambda: R.from_supports([[0], [True]]), TypeError, "index 1.*True"),
        (lambda: R.from_supports([R.x, R.one]), TypeError, "not a Poly"),
        (lambda: R.from_supports([[0], 1]), TypeError, "1 beside lists"),
        (lambda: R.from_supports([[[0]], [[1], [2]]]), ValueError, "batch axis 1"),
        (lambda: R.from_supports("01"), TypeError, "not str"),
        (lambda: R.from_supports(endless), ValueError, "nested"),
        (lambda: R.from_support([[0], [1, 2]]), ValueError, "from_supports"),
        (lambda: R.from_supports([[0], []]).support(), ValueError, r"supports\(\)"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_tuple_is_searched_for_elements_too():
    with pytest.raises(TypeError, match="not a Poly"):
        R.from_support(([0, 1, 2, 3, 4, 5, 6], R.x))
