"""What a seed gives is fixed for good."""

import hashlib
import itertools
import struct

import numpy as np
import pytest
import scipy.stats

import integers
from gf2ring import Ring


def documented(r, weight, unit, seed, index):
    """The generator as docs/ring.md defines it."""
    for attempt in itertools.count():
        header = struct.pack("<QQ?QQ", r, 0 if weight is None else weight + 1, unit, index, attempt)
        tail = seed.to_bytes((seed.bit_length() + 7) // 8, "little")
        stream = hashlib.shake_256(b"gf2ring.random" + header + tail)
        if weight is None:
            a = int.from_bytes(stream.digest(r // 8 + 1), "little") % 2**r
            a ^= unit and a.bit_count() % 2 == 0
        else:
            draws, a = struct.unpack(f"<{weight}Q", stream.digest(8 * weight)), 0
            for i, draw in zip(reversed(range(weight)), draws, strict=True):
                position = i + (draw * (r - i) >> 64)
                a |= 1 << (i if a >> position & 1 else position)
        if not unit or integers.is_unit(a, r):
            return a


@pytest.mark.parametrize(
    ("r", "weight"),
    [(r, None) for r in (2, 15, 64, 1000)]
    + [(15, 3), (15, 13), (200, 151), (12323, 71), (5000, 4001)],
)
def test_the_documented_generator(backend, r, weight):
    for unit, seed in itertools.product([False, True], [0, 1, 2**80]):
        batch = Ring(r, backend=backend).random((2, 2), weight=weight, unit=unit, seed=seed)
        expected = [documented(r, weight, unit, seed, index) for index in range(4)]
        assert [int(a) for a in batch.reshape(-1)] == expected


@pytest.mark.parametrize(("r", "weight"), [(2**22 + 777, None), (70001, 66000)])
def test_streams_that_are_read_in_pieces(r, weight):
    assert int(Ring(r).random(2, weight=weight, seed=1)[1]) == documented(r, weight, False, 1, 1)


@pytest.mark.parametrize("weight", [None, 5])
def test_a_batch_that_fills_the_lanes(backend, weight):
    seed = 3**999  # longer than a block of SHAKE256
    batch = Ring(63, backend=backend).random(75, weight=weight, unit=True, seed=seed)
    assert list(map(int, batch)) == [documented(63, weight, True, seed, i) for i in range(75)]


def test_a_longer_batch_extends_a_shorter_one():
    R = Ring(12323)
    assert (R.random(1000, seed=1)[:3] == R.random(3, seed=1)).all()
    assert int(R.random(1000, seed=1)[999]) == documented(12323, None, False, 1, 999)
    assert R.random(3, seed=1)[0] == R.random(seed=np.uint8(1))


def test_other_sources():
    R = Ring(1000)
    assert R.random() != R.random()
    first, second = np.random.default_rng(1), np.random.default_rng(1)
    assert R.random(seed=first) == R.random(seed=second) != R.random(seed=first)


def test_supports_are_uniform():
    _, counts = np.unique(Ring(7).random(7000, weight=3, seed=1).words, return_counts=True)
    assert len(counts) == 35
    assert scipy.stats.chisquare(counts).pvalue > 0.001


def test_extreme_weights():
    assert Ring(100).random(weight=0) == 0
    assert int(Ring(100).random(weight=100)) == 2**100 - 1


@pytest.mark.parametrize(("r", "weight"), [(2**22 + 1, 9), (2**25 + 2**20, 71), (2**28, 5)])
def test_low_weights_in_long_rings(backend, r, weight):
    a = Ring(r, backend=backend).random(weight=weight, seed=1)
    assert a.weight == weight
    assert int(a) == documented(r, weight, False, 1, 0)
