"""Several elements in one text."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gf2ring import Ring

from .names import ELEMENT_FORMATS, MEMORY_FORMATS

R = Ring(11)
TWO = [0x213, 0x00C]


def ints(batch):
    return [ints(part) for part in batch] if batch.shape else int(batch)


@pytest.mark.parametrize(
    ("r", "text", "expected"),
    [
        (7, "G := [1 + x^2, 0, x + x^4];", [0b101, 0, 0b10010]),
        (7, "[\n    x^2 + 1,\n    0,\n    x^4 + x\n]", [0b101, 0, 0b10010]),
        (7, "[ x_1^2+Z(2)^0, 0*Z(2), x_1^4+x_1 ]", [0b101, 0, 0b10010]),
        (9, "a(x) = 1 + x^2 + x^5, b(x) = 1 + x^4.", [0b100101, 0b10001]),
        (9, "$a(x) = 1 + x^2 + x^5$ and $b(x) = 1 + x^4$.", [0b100101, 0b10001]),
        (7, "[x, 0, 1]", [2, 0, 1]),
        (7, "x", [2]),
        (7, "[0, 1, 4]", [0b10011]),
        (7, "[0, 1, 4]\n[]\n[2]\n[0, 1]", [0b10011, 0, 4, 3]),
        (7, "[[x, 1], [(x + 1)^2, 0]]", [[2, 1], [5, 0]]),
        (7, "H = [x, 1; x^2 + 1, 0];", [[2, 1], [5, 0]]),
        (7, "[[[0, 3], []], [[1], [2]]]", [[9, 0], [2, 4]]),
        (7, "# nothing", []),
    ],
)
def test_detected(r, text, expected):
    assert ints(Ring(r).parse_many(text)) == expected


BATCHES = {
    None: [
        "x^9 + x^4 + x + 1\nx^3 + x^2\n",
        "Keys\nr = 11\nh0 = x^9 + x^4 +\n  x + 1 # first\nh1 = x^3\n  + x^2",
        "h0 =\n  x^9 + x^4 + x + 1\nh1 =\n  x^3 + x^2",
        "(x^9 + x^4 + x + 1, x^3 + x^2)",
        "['x^9 + x^4 + x + 1', 'x^3 + x^2']",
        "[Poly(x^9 + x^4 + x + 1, GF(2)), Poly(x^3 + x^2, GF(2))]",
        "[Poly(11, support=[0, 1, 4, 9]), Poly(11, support=[2, 3])]",
        "nmod_poly([1, 1, 0, 0, 1, 0, 0, 0, 0, 1], 2)\nnmod_poly([0, 0, 1, 1], 2)",
        "0 1 4 9\n2 3",
        "h0 = 0, 1,\n4, 9\nh1 = 2, 3",
        "x^9 + x^4 + x + 1\t(x + 1)x^2",
        "[x^9 + x^4 + x + 1   x^3 + x^2]",
        "Supports:\n0 1 4 9\n2 3",
        "0,1,4,9,,\n2,3,,",
        "0;1;4;9\n2;3",
        "[9, 0,\n 1, 4]\n[2, 3]",
        "[[0, 1, 4, 9], [2, 3]]",
        "[array([0, 1, 4, 9]), array([2, 3])]",
        "h0 = {0, 1, 4, 9}, h1 = {2, 3}",
        "h0: 0 1 4 9\nh1: 2 3",
        '"0, 1, 4, 9"\n"2, 3"',
    ],
    "hex": ["1302\n0c00", "13 02\n0c 00", "['1302', '0c00']", "1302,0c00", "a = 1302\nb = 0c00"],
    "int": ["531\n12", "[531, 12]", "a = 531\nb = 12", "0x213\n0xc"],
    "bits": ["11001000010\n0011", "[[1 1 0 0 1 0 0 0 0 1]\n [0 0 1 1 0 0 0 0 0 0]]"],
}


@pytest.mark.parametrize(
    ("format", "text"), [(name, text) for name, texts in BATCHES.items() for text in texts]
)
def test_two_elements(format, text):
    assert ints(R.parse_many(text, format)) == TWO
    if format != "bits":
        with pytest.raises(ValueError, match="line"):
            R.parse(text, format)


REFUSED = [
    ("x + 1\nx + y", None, "line 2, column 5: .*one variable"),
    ("a = x, b = [x, x^2 +]", None, "column 21: expected a term"),
    ("[0, 1, 4]\n[2, 11]", None, "line 2, column 5: this position"),
    ("[0, 1, 4]\nx + 1", None, "line 1, column 8"),
    ("x,,x^2", None, "column 3: this cell is empty"),
    ("x + 1\n-x^2", None, "line 2, column 1: this line could start an element"),
    ("- x + 1\n- x^2", None, "line 2, column 1: this line could start an element"),
    ("0,3,checked\n4,9,checked", None, "line 1, column 5: expected a number"),
    ("1 x + 1\n2 x^2", None, "line 1, column 3: this space could"),
    ("[x, x^2", None, "column 1: .*never closed"),
    ("[[x, 1], [x]]", None, r"column 11: .*shape \(1,\)"),
    ("[x, 1; x]", None, "column 8: .*shape"),
    ("h = x^9 + x^4\nx + 1", None, "line 1, column 1: only some lines have a name"),
    ("p = 1\nq = x", None, "line 1, column 1: .*parameter or an element"),
    ("seed = 1302\npk = 0c00", "hex", "parameter or an element"),
    ("a = 531\nweight = 4", "int", "line 2, column 1: .*parameter or an element"),
    ("1\n4\n9", "support", "line 2, column 1: .*one element or several"),
    ("1\n4\n9", None, "one element or several"),
    ("0,3,9\n1,5,7\n2,4,8", None, "may only number the rows"),
    ("1302\n0c00", None, "format='hex'"),
    ("[1, 1, 0]\n[0, 1, 1]", None, "format='bits'"),
    ("1302\n0c", "hex", "line 2, column 1: there are 2 digits"),
    ("1,234", "int", "one number or several"),
    ("[" * 9 + "x" + "]" * 9, None, "nested 8 deep"),
]


@pytest.mark.parametrize(("text", "format", "message"), REFUSED)
def test_refused(text, format, message):
    with pytest.raises(ValueError, match=message):
        R.parse_many(text, format)


def test_number_that_a_terminal_broke_makes_no_two_elements():
    line = "1 + " + " + ".join(f"x^{i}" for i in range(1000, 1012))
    assert line[79:81].isdigit()
    with pytest.raises(ValueError, match="line 2, column 1: a number seems to be broken"):
        Ring(1201).parse_many(f"{line[:80]}\n{line[80:]}")


@pytest.mark.parametrize("format", [*ELEMENT_FORMATS, *MEMORY_FORMATS])
@given(data=st.data(), r=st.integers(2, 20) | st.integers(21, 300))
def test_round_trip(format, data, r):
    values = data.draw(st.lists(st.integers(0, 2**r - 1) | st.integers(0, 3), max_size=4))
    bits = np.reshape([[value >> i & 1 for i in range(r)] for value in values], (-1, r))
    text = Ring(r).from_bits(bits).format(format, 12 if format in MEMORY_FORMATS else None)
    assert ints(Ring(r).parse_many(text, format)) == values


def test_files(tmp_path):
    batch = R.random((2, 3), seed=1)
    batch.save(tmp_path / "a.txt", "support")
    assert ints(R.load_many(tmp_path / "a.txt")) == ints(batch.reshape(-1))
    with pytest.raises(ValueError, match="a.txt: .*call parse_many or load_many"):
        R.load(tmp_path / "a.txt")
    batch.save(tmp_path / "a.NPZ")
    assert np.array_equal(np.load(tmp_path / "a.NPZ")["words"], batch.words)
    assert ints(R.load_many(tmp_path / "a.NPZ")) == ints(batch)
    R.x.save(tmp_path / "x.npz")
    assert ints(R.load_many(tmp_path / "x.npz")) == [2]
    with pytest.raises(TypeError, match="needs a format unless the name ends in .npz"):
        batch.save(tmp_path / "a.txt")
