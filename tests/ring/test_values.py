"""Rings and elements as Python values."""

import copy

import numpy as np
import pytest

from gf2ring import Poly, Ring

R = Ring(11)


def test_types_of_answers():
    a, batch = R.from_support([0, 1, 3]), R.random(3, weight=3, seed=1)
    assert [type(x) for x in (a == a, a != a, a.is_unit())] == [bool] * 3
    assert [type(x) for x in (a.weight, a.degree)] == [int] * 2
    for counts in (a.support(), a.correlate(a), a.distance_spectrum(), batch.weight, batch.degree):
        assert counts.dtype == np.int64
    assert (batch == a).dtype == batch.is_unit().dtype == bool
    assert a.bits().dtype == np.asarray(a).dtype == batch.to_bytes().dtype == np.uint8
    assert R.zero.degree == -1
    assert R.zero.support().shape == (0,)


def test_an_element_owns_its_words():
    sources = np.uint64([0x213]), np.uint8([0x13, 2]), np.int64([0, 1, 4, 9])
    made = R.from_words(sources[0]), R.from_bytes(sources[1]), R.from_support(sources[2])
    for source in sources:
        source[0] = 2
    made[0].bits()[0] = 0
    assert [int(a) for a in made] == [0x213] * 3


@pytest.mark.parametrize("shape", [(), (2,), (0, 3)])
def test_words_are_a_read_only_view(shape):
    a = R.random(shape)
    assert a.words.shape == (*shape, 1)
    assert a.words.dtype == np.uint64
    assert np.shares_memory(a.words, a.words) or not a.words.size
    with pytest.raises(ValueError, match="read-only"):
        a.words[...] = 0
    with pytest.raises(ValueError, match="WRITEABLE"):
        a.words.flags.writeable = True
    with pytest.raises(AttributeError):
        a.r = 13


def test_arrays_in_any_layout():
    bits = [1, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0]
    layouts = [np.array(bits, dtype) for dtype in (bool, float, ">u2", object)]
    for layout in [*layouts, np.repeat(bits, 2)[::2], np.array(bits[::-1])[::-1]]:
        assert int(R.from_bits(layout)) == int(Poly(11, bits=layout)) == 0x213
    for support in ({9, 4, 1, 0}, iter([0, 1, 4, 9]), np.array([9, 0, 4, 1], ">i2")):
        assert int(R.from_support(support)) == 0x213
    same = {0: 0, 1: 1, 4: 4, 9: 9}
    assert int(R.from_support(same.keys())) == int(R.from_support(same.values())) == 0x213
    assert int(R.from_words(np.array([0x213], ">u8"))) == 0x213
    assert int(R.from_bytes(memoryview(b"\x13.\x02.")[::2])) == 0x213
    columns = np.asfortranarray([bits, bits[::-1]])
    assert R.from_bits(columns).bits().tolist() == columns.tolist()


def test_zero_and_one_mix_with_elements():
    a = R.from_support([1, 3])
    for zero, one in [(0, 1), (np.uint8(0), np.int64(1)), (np.False_, np.True_)]:
        assert zero + a == a - zero == one * a == a * one == a / one == a
        assert int(one + a) == int(one - a) == 0b1011
        assert a * zero == R.zero == zero
        assert one == R.one != zero
    assert {0: "zero", 1: "one"}[R.one] == "one"
    assert {R.zero, R.one, R.x, 0, 1} == {R(0), R(1), R("x")}
    assert sum([a, R.x]) == R.x**3


def test_elements_mix_by_r_alone():
    other = Ring(11, backend="portable", mul="toom3")
    assert other.x == R.x
    assert hash(other.x) == hash(R.x)
    assert (other.x * R.x).ring is other
    assert (R.x * other.x).ring is R
    assert (other.x + R.random(2)).ring is other
    assert (R.x / other.x).ring is R
    assert (R.one == Ring(13).one) is False
    assert R.one != Ring(13).one
    assert R.one != "1"


def test_equal_rings():
    assert Ring(11) == Ring(np.int16(11), threads=2)
    assert len({Ring(11), Ring(11, threads=2)}) == 1
    others = [Ring(13), Ring(11, backend=R.backend), Ring(11, mul="toom3")]
    assert R not in [*others, Ring(11, ksquare="table"), 11]


def test_copies():
    assert copy.copy(R.x) == copy.deepcopy(R.x) == R.x
    assert copy.deepcopy(Ring(11, mul="toom3")) == Ring(11, mul="toom3")


def test_displays_are_short():
    assert repr(Ring(11, mul="toom3", threads=2)) == "Ring(11, mul='toom3', threads=2)"
    assert repr(R.from_int(0x213)) == "Poly(11, support=[0, 1, 4, 9])"
    assert "x<sup>9</sup> + x<sup>4</sup> + x + 1" in R.from_int(0x213)._repr_html_()
    large = Ring(2**22)
    for a in (large.random(), large.zero, large.random((2, 4)), large.random(0)):
        assert len(repr(a)) < 150
        assert len(a._repr_html_()) < 20_000


@pytest.mark.parametrize("bitorder", ["little", "big"])
@pytest.mark.parametrize("r", [2, 8, 13, 64, 65, 523])
def test_bytes_are_packed_as_by_numpy(r, bitorder):
    R, bits = Ring(r), np.random.default_rng(r).integers(2, size=(2, 3, r), dtype=np.uint8)
    packed = np.packbits(bits, -1, bitorder)
    assert np.array_equal(R.from_bytes(packed, bitorder=bitorder).bits(), bits)
    assert np.array_equal(R.from_bits(bits).to_bytes(bitorder=bitorder), packed)
    assert R.from_bits(bits[0, 0]).to_bytes(bitorder) == packed[0, 0].tobytes()


def test_bit_orders_are_checked():
    with pytest.raises(ValueError, match=r"has bit 7 set.*x\^0 in the highest bit"):
        Ring(7).from_bytes(b"\x01", bitorder="big")
    for call in (lambda: Ring(7).from_bytes(b"\0", "msb"), lambda: Ring(7).one.to_bytes("msb")):
        with pytest.raises(ValueError, match="'bitorder' must be one of 'little', 'big'"):
            call()


def test_pow_with_a_modulus_gives_advice_that_works():
    R = Ring(7)
    with pytest.raises(TypeError, match=r"use a \*\* n % m"):
        pow(R.x, 10, R("x^3 + x + 1"))
    assert int(R.x**10 % R("x^3 + x + 1")) == 0b11  # x has order 7, and x^3 = x + 1


def test_a_batch_is_refused_past_the_memory_of_the_cgroup(monkeypatch):
    monkeypatch.setattr("gf2ring._util.machine.memory_bytes", lambda: 2**29)
    with pytest.raises(MemoryError, match=r"needs 1 GiB, but this process may use 0\.5 GiB"):
        Ring(64).zeros(2**27)
