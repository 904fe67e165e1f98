"""Past r = 2^22 the formats that list the ones work, and the others refuse at once."""

import pytest

from gf2ring import Ring


@pytest.fixture(scope="module")
def a():
    return Ring(2**28).from_support([0, 2**28 - 1])


def test_archive(tmp_path, a):
    a.save(tmp_path / "a.npz")
    assert a.ring.load(tmp_path / "a.npz") == a


@pytest.mark.parametrize(
    ("format", "word_bits", "text"),
    [
        ("algebraic", None, "x^268435455 + 1"),
        ("support", None, "[0, 268435455]"),
        ("readmemh_support", 28, "0000000\nfffffff"),
    ],
)
def test_list_of_ones(a, format, word_bits, text):
    assert a.format(format, word_bits) == text
    assert a.ring.parse(text, format) == a


@pytest.mark.parametrize("format", ["bits", "int", "hex", "readmemh", "alist"])
def test_dense_format(a, format):
    with pytest.raises(ValueError, match=r"takes r up to 2\^22.*npz"):
        a.format(format)
    with pytest.raises(ValueError, match=r"takes r up to 2\^22.*npz"):
        a.ring.parse("?", format)


def test_heavy_element_and_product(a):
    with pytest.raises(ValueError, match=r"2\^22 ones"):
        a.ring.from_int(2 ** (2**22 + 1) - 1).format("support")
    with pytest.raises(ValueError, match=r"multiply sums only up to r = 2\^22"):
        a.ring("(x + 1)(x + 1)")
