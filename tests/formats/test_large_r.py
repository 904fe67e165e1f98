"""Past r = 2^22 the formats that list the ones work, and the others refuse at once."""

import io

import numpy as np
import pytest

from gf2ring import _formats

R = 2**28
REQUEST = _formats.Request(R, multiply=None, power=None)


@pytest.fixture(scope="module")
def words():
    """1 + x^(r - 1)"""
    words = np.zeros(R // 64, np.uint64)
    words[0], words[-1] = 1, 1 << 63
    return words


def test_archive(tmp_path, words):
    _formats.save(words, R, tmp_path / "a.npz", None, None, None)
    with open(tmp_path / "a.npz", "rb") as file:
        assert np.array_equal(_formats.read(file, REQUEST, None, False), words)


@pytest.mark.parametrize(
    ("format", "word_bits", "text"),
    [
        ("algebraic", None, "x^268435455 + 1"),
        ("support", None, "[0, 268435455]"),
        ("readmemh_support", 28, "0000000\nfffffff"),
    ],
)
def test_list_of_ones(words, format, word_bits, text):
    assert _formats.to_text(words, R, format, word_bits, None) == text
    assert np.array_equal(_formats.parse(text, REQUEST, format, False), words)


@pytest.mark.parametrize("format", ["bits", "int", "hex", "readmemh", "alist"])
def test_dense_format(words, format):
    with pytest.raises(ValueError, match=r"takes r up to 2\^22.*npz"):
        _formats.to_text(words, R, format, None, None)
    file = io.BytesIO(b"1")
    with pytest.raises(ValueError, match=r"takes r up to 2\^22.*npz"):
        _formats.read(file, REQUEST, format, False)
    assert file.tell() == 0


def test_heavy_element_and_product(words):
    with pytest.raises(ValueError, match=r"2\^22 ones"):
        _formats.to_text(~words, R, "support", None, None)
    with pytest.raises(ValueError, match=r"multiply sums only up to r = 2\^22"):
        _formats.parse("(x + 1)(x + 1)", REQUEST, None, False)
