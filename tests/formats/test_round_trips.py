"""Every format writes what its definition says, and reads back what it wrote."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gf2ring import Ring
from gf2ring._formats.registry import FORMATS

from .names import ELEMENT_FORMATS, MEMORY_FORMATS

F = Ring(11).from_support([0, 1, 4, 9])


@st.composite
def elements(draw):
    r = draw(st.integers(2, 40) | st.integers(41, 700))
    sparse = st.sets(st.integers(0, r - 1), max_size=4).map(lambda s: sum(1 << i for i in s))
    return Ring(r).from_int(draw(st.integers(0, 2**r - 1) | sparse))


@pytest.mark.parametrize(
    ("format", "word_bits", "text"),
    [
        ("algebraic", None, "x^9 + x^4 + x + 1"),
        ("support", None, "[0, 1, 4, 9]"),
        ("bits", None, "11001000010"),
        ("bits_descending", None, "[1, 0, 0, 0, 0, 1, 0, 0, 1, 1]"),
        ("int", None, "531"),
        ("octal", None, "1023"),
        ("bits_hex", None, "0642"),
        ("hex", None, "1302"),
        ("hex_msb", None, "c840"),
        ("ntl_hex", None, "0x312"),
        ("readmemh", 32, "00000213"),
        ("readmemh", 8, "13\n02"),
        ("readmemb", 5, "10011\n10000\n00000"),
        ("readmemh_support", 5, "00\n01\n04\n09"),
        ("readmemb_support", 5, "00000\n00001\n00100\n01001"),
    ],
)
def test_written_form(format, word_bits, text):
    assert F.format(format, word_bits) == text


@pytest.mark.parametrize("format", [*ELEMENT_FORMATS, *MEMORY_FORMATS])
@given(a=elements(), word_bits=st.sampled_from([12, 16, 32, 64]))
def test_round_trip(format, a, word_bits):
    text = a.format(format, word_bits if format in MEMORY_FORMATS else None)
    assert a.ring.parse(text, format) == a


@pytest.mark.parametrize("format", [*ELEMENT_FORMATS, *MEMORY_FORMATS])
def test_no_element_of_a_small_ring_is_misread(format):
    """With no format named, a text gives its own element or an error. 0 and 1 are formulas."""
    word_bits = 8 if format == "readmemh_support" else 4 if format in MEMORY_FORMATS else None
    for r in (3, 7, 9):
        ring = Ring(r)
        for value in range(2**r):
            a = ring.from_int(value)
            text = a.format(format, word_bits)
            assert ring.parse(text, format) == a
            try:
                detected = ring.parse(text)
            except ValueError:
                assert format != "algebraic"
            else:
                assert detected == a, text


@given(a=elements())
def test_bytes_agree_with_numpy(a):
    assert a.format("hex_msb") == np.packbits(a.bits()).tobytes().hex()
    assert a.format("hex") == np.packbits(a.bits(), bitorder="little").tobytes().hex()


@given(a=elements())
def test_repr_of_bytes(a):
    assert a.ring.parse(repr(a.to_bytes()), "hex") == a


def test_integer_beyond_pythons_digit_limit():
    a = Ring(17669).from_support([17668])
    text = a.format("int")
    assert len(text) == 5319
    assert int(text[-300:]) == pow(2, 17668, 10**300)
    assert int(text[:300]) == 2**17668 // 10 ** (5319 - 300)
    assert a.ring.parse(text, "int") == a
    with pytest.raises(ValueError, match="not from 0 to 2.17668"):
        Ring(17668).parse(text, "int")


@pytest.mark.parametrize(
    ("format", "word_bits", "message"),
    [
        ("readmemh", None, "needs word_bits"),
        ("readmemh", 14, "multiple of 4"),
        ("readmemh", 0, "from 4"),
        ("readmemb_support", 3, "from 4 to 64"),
        ("hex", 32, "for memory files"),
        ("npz", None, "call save"),
        ("Hex", None, "must be one of"),
    ],
)
def test_bad_request(format, word_bits, message):
    with pytest.raises(ValueError, match=message):
        F.format(format, word_bits)


def test_help_lists_every_format():
    assert [name for name in FORMATS if f'"{name}"' not in Ring.parse.__doc__] == []
