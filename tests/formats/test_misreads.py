"""Texts that look like one element, and are another or several."""

import pytest

from gf2ring import Ring


def support(poly):
    return poly.support().tolist()


@pytest.mark.parametrize(
    ("r", "text", "format"),
    [
        (101, "h0 3\n20\n58", None),
        (101, "h0 3\n20\n58", "support"),
        (101, "h0,3,20,\n58,60", None),
        (101, '"h0";"3"\n"20"\n"58"', None),
        (101, "h0 300\n20\n58", None),
        (101, "key 10110001\n00000011", None),
        (101, "h0:3\n20\n58", None),
        (101, "h0 -> 3\n20 58", None),
        (101, "secret key\t3.0\n20.0\n58.0", None),
        (101, "h0 0x3\n0x14\n0x3a", "support"),
        (101, "p = 3\n20\n58", None),
        (101, "key 10110001\n00000011", "bits"),
        (101, "key 10110001\n00000011", "bits_descending"),
        (101, "d = 1\n0\n1", "bits"),
        (101, "key 0000011\n0010100", "readmemb_support"),
        (101, "key 0a\n1f\n42", "readmemh_support"),
        (16, "key c8\n40\n00", "readmemh"),
        (16, "key @1\n40\n00", "readmemh"),
        (16, "key beef\nc840", "hex"),
        (101, "key 531\n7", "int"),
        (101, "base 3 20\n58 60", "shifts"),
    ],
)
def test_first_line_with_entries_is_not_dropped(r, text, format):
    for parse in (Ring(r).parse, Ring(r).parse_many):
        with pytest.raises(ValueError, match="line [12], column"):
            parse(text, format)


@pytest.mark.parametrize(
    "text",
    [
        "BIKE level 1\n\n3\n20\n58",
        "Test vector 7\n-----\n3 20 58",
        "Made on 31 Jan 25\nposition\n3\n20\n58",
        "Positions of a key\n3\n20\n58",
        "position,remark\n3,added late\n20,\n58,see 2",
        "[3;\n20;\n58]",
        "3;20;\n58",
        "3, 20,\n58",
    ],
)
def test_headings_that_hold_no_entry(text):
    assert support(Ring(101).parse(text)) == [3, 20, 58]


MATRICES = [
    "P = [3 11 6\n 9 2 14];",
    "P = [3 11 6;\n 9 2 14];",
    "P = [3, 11, 6;\n 9, 2, 14];",
    "P = [3 11 6; 9 2 14];",
    r"\begin{pmatrix} 3 & 11 & 6 \\ 9 & 2 & 14 \end{pmatrix}",
    "\\begin{bmatrix}\n3 & 11 & 6 \\\\\n9 & 2 & 14\n\\end{bmatrix}",
    "array([[ 3, 11,  6],\n       [ 9,  2, 14]])",
]


@pytest.mark.parametrize("text", [*MATRICES, "3 11 6;\n9 2 14", "3,11,6,,\n9,2,14,,"])
def test_rows_are_not_one_element(text):
    R = Ring(17)
    with pytest.raises(ValueError, match="shifts"):
        R.parse(text)
    with pytest.raises(ValueError, match="format='support'.*format='shifts'"):
        R.parse_many(text)
    assert support(R.parse_many(text, "support")) == [[3, 6, 11], [2, 9, 14]]
    assert support(R.parse_many(text, "shifts")) == [[[3], [11], [6]], [[9], [2], [14]]]
    if text in MATRICES:
        with pytest.raises(ValueError, match="parse_many"):
            R.parse(text, "support")


@pytest.mark.parametrize(
    ("text", "format"), [("[0 1 2\n 3 5 7]", None), ("[1 0 1\n 0 1 1]", "bits")]
)
def test_sorted_rows_and_rows_of_bits(text, format):
    with pytest.raises(ValueError, match="line 2, column 2: one element is needed"):
        Ring(17).parse(text, format)


@pytest.mark.parametrize("weight", [71, 72])
def test_list_that_numpy_wrapped_is_one_element(weight):
    a = Ring(12323).random(weight=weight, seed=1)
    assert a.ring.parse(str(a.support())) == a
    assert a.ring.parse(str(a.support()[[*range(1, weight), 0]]), "support") == a


@pytest.mark.parametrize(
    "text", ["a=1+g2+g5+g9", "1 + h2 + h5", "e3 + e7", "1 + g_2", "1 + g₂", "1 + g1", "g_2 + g_5"]
)
def test_numbered_elements_are_no_powers(text):
    with pytest.raises(ValueError, match="line 1.*numbered element"):
        Ring(13).parse(text)


@pytest.mark.parametrize(
    ("text", "expected"), [("x9+x4+1", [0, 4, 9]), ("T9+T4", [4, 9]), ("g2+g+1", [0, 1, 2])]
)
def test_lowered_exponents(text, expected):
    assert support(Ring(13).parse(text)) == expected


@pytest.mark.parametrize(
    ("r", "text", "offer"),
    [
        (24, "00001001\n00000010\n01000100", "format='readmemb'"),
        (101, "0a\n1f\n42", "format='readmemh_support'"),
        (101, "0a\n1f\n42\nxx", "format='readmemh_support'"),
        (12323, "@0 1\n@5 8\n@180 4", "format='readmemh'"),
        (70, "213\n0\n20", "format='readmemh'"),
        (23, "0209\n0044\nbeef\n1234", "format='readmemh'"),
        (7, "4 -1 0\n-1 2 5", "format='shifts'"),
        (7, "3 2 7\n4 -1 0\n-1 2 5", "format='shifts'"),
        (3, "3 3\n1 1\n1 1 1\n1 1 1\n1\n2\n3\n1\n2\n3", "format='alist'"),
        (3, "%%MatrixMarket matrix coordinate pattern general\n3 3 0", "format='mtx'"),
        (11, "1302\n0100", "format='hex'"),
        (11, "x + 1\nx^2", "call parse_many"),
    ],
)
def test_hint_offers_the_right_reading(r, text, offer):
    with pytest.raises(ValueError, match=offer):
        Ring(r).parse(text)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("3,checked\n20,checked", "line 1, column 3"),
        ('3\n20;"see note 2"\n58', "line 2, column 5"),
        ("3\t(first)\n20\t(second)", "line 1, column 3"),
        ("3 first\n20 second", "line 1, column 3"),
    ],
)
@pytest.mark.parametrize("format", [None, "support"])
def test_column_of_remarks(text, place, format):
    with pytest.raises(ValueError, match=f"{place}: expected a number"):
        Ring(101).parse(text, format)
