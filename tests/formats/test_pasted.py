"""What people paste: each text gives the right element, or an error that says where and why."""

import textwrap

import pytest

from gf2ring import Ring

R = Ring(11)
F = [0, 1, 4, 9]


def support(poly):
    return poly.support().tolist()


FORMULAS = [
    "x^9 + x^4 + x + 1",
    "1+X+X**4+X**9",
    "X^9 + x^4 + x + 1",
    "xbar^9 + xbar^4 + xbar + 1",
    "1 + x + x^{4} + x^{9}",
    "x⁹ + x⁴ + x + 1",
    "1 + 1*x**1 + x^4 - x^9",
    "x^-2 + x^4 + x + 1",
    "x⁻² + x^(4) + x^{12} + x^0",
    "-x^9 + -x^(-7) + 3x + 2*x^7 + 1",
    "a^9 + a^4 + a + 1",
    "z11^9 + z11^4 + z11 + 1",
    "α^9 ⊕ α^4 ⊕ α ⊕ 1",
    "(x + 1)*(x^8 + x^7 + x^6 + x^5 + x^4 + 1)",
    "(x + 1)(x^4 + 1) + x^5 + x^9",
    "(1 + x)^4 + x(1 + (x^2)^4)",
    # Broken over lines
    "x^9 + x^4 +\n    x + 1",
    "x^9 + x^4\n + x + 1",
    "x^9 + x^4 +\n+ x + 1",
    "xbar\n+ xbar^9 + xbar^4 + 1",
    "x^2\\\n0 + x^4 + x + 1",
    # Computer algebra
    "Poly(x^9 + x^4 + x + 1, GF(2))",
    "POLY(X^9 + X^4 + X + 1, GF(2))",
    "Poly(x**9 + x**4 + x + 1, x, modulus=2)",
    "Poly(x**9 + x**4 + x + 1, x, domain='GF(2)')",
    "Poly(x**9 + x**4 + x + 1, x, domain='ZZ')",
    "x**9 + x**4 + x + 1 mod 2",
    "Mod(1, 2)*x^9 + Mod(1, 2)*x^4 + Mod(1, 2)*x + Mod(1, 2)",
    "%3 = Mod(Mod(1, 2)*x^9 + Mod(1, 2)*x^4 + Mod(1, 2)*x + Mod(1, 2), Mod(1, 2)*x^11 + Mod(1, 2))",
    "$.1^9 + $.1^4 + $.1 + 1",
    "P.1^9 + P.1^4 + P.1 + 1",
    "x^9+x^4+x+Z(2)^0",
    "x_1^9+x_1^4+0*Z(2)*x_1^2+x_1+Z(2)^0",
    "x9+x4+x+1",
    "1.0 + 1.0·x + 0.0·x² + 1.0·x⁴ + 1.0·x⁹",
    "x.^9 + x.^4 + x + 1;",
    "Out[3]= 1 + x + x^4 + x^9",
    "f := x^9 + x^4 + x + 1;",
    "h0^-1 = x^9 + x^4 + x + 1",
    "'x^9 + x^4 + x + 1'",
    "“x^9 + x^4 + x + 1”",
    # Papers
    "h₀(𝑥) = 𝑥⁹ − 𝑥⁴ + 𝑥 + 1.",
    "x\u00a0^\u20099 + x\u200b^4 + x + 1",
    "x̄⁹ + x̄⁴ + x̄ + 1",
    "ｘ＾９＋ｘ＾４＋ｘ＋１",
    "x^9 + x^4 + x + 1 (mod x^11 − 1)",
    "x⁹ + x⁴ + x + 1 ∈ 𝔽₂[x]/(x¹¹ + 1)",
    "x^9 + x^4 + x + 1 over GF(2)",
    # LaTeX
    "$x^{9} + x^{4} + x + 1$",
    r"\[ h_0(x) = x^{9} + 1 \cdot x^{4} + x + 1 \pmod{x^{11} - 1}. \]",
    r"\(\displaystyle \mathit{xbar}^{9} + \mathit{xbar}^{4} + \mathit{xbar} + 1\)",
    r"{\displaystyle x^{9}+x^{4}+x+1}",
    r"\bar{x}^9 \oplus \bar{x}^4 \oplus \bar{x} \oplus 1",
    r"\alpha^9 + \alpha^4 + \alpha + 1 \in \mathbb{F}_2[\alpha]",
    "\\begin{align*}\n h &= x^9 + x^4 \\nonumber \\\\\n &\\quad + x + 1\n\\end{align*}",
]


@pytest.mark.parametrize("text", FORMULAS)
def test_formula(text):
    assert support(R.parse(text)) == support(R(text)) == F


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x^12 + x^11 + x^3", [0, 1, 3]),
        ("x + x", []),
        ("0", []),
        ("1", [0]),
        ("x", [1]),
        ("xbar", [1]),
        ("$.1", [1]),
        ("Z(2)^0", [0]),
        ("0*Z(2)", []),
        ("Poly(0, GF(2))", []),
        ("x - 1", [0, 1]),
        ("e - 1", [0, 1]),
        ("x^10*Z(2)^0", [10]),
        ("0^0 + (x + x)^3", [0]),
    ],
)
def test_short_formula(text, expected):
    assert support(R.parse(text)) == support(R(text)) == expected


LISTS = [
    "[0, 1, 4, 9]",
    "[ 0, 1, 4, 9 ]",
    "(0,1,4,9)",
    "{0,1,4,9}",
    "9, 4, 1, 0",
    "0;1;4;9",
    "0 1 4\n9",
    "r = 11\n0 1 4 9",
    "```text\n0 1 4 9\n```",
    "9\n4\n1\n0\n",
    "[0\n1\n4\n9]",
    "0\t1\t4\t9",
    "0, 1, 4, 9,,,",
    "1;;\n0;;\n;;\n4;;\n9;;\n",
    '"0","1","4","9"',
    "[0, 1,\n 4, 9,\n]",
    "[9 0 4\n 1]",
    "[[0, 1, 4, 9]]",
    r"$\{0, 1, 4, 9\}$",
    "array([0, 1, 4, 9], dtype=uint32)",
    "(array([0, 1, 4, 9]),)",
    "np.array([0., 1., 4., 9.])",
    "frozenset({0, 1, 4, 9})",
    "[np.int64(9), np.int64(4), np.int64(1), np.int64(0)]",
    "0.000e+00\n1.000000e+00\n4.000000e+00\n9.000000e+00",
    "const uint32_t h0[4] = {0, 1, 4, 9}; /* the key */",
    "support: [0, 1, 4, 9]",
    "ans =\n\n     0     1     4     9\n",
    "0E+00,1,4,9",
    "Key report,,,\n,,,\n0,1,4,9",
    'Key report\n""\nindex\n0\n\n1\n4\n9',
    "index\n0\n1\n4\n9",
    "h0\n0\n1\n4\n9",
    "Test vector 3\n=============\n0 1 4 9",
    # These name their own order.
    "nmod_poly([1, 1, 0, 0, 1, 0, 0, 0, 0, 1], 2)",
    "fmpz_mod_poly([1, 1, 0, 0, 1, 0, 0, 0, 0, 1], fmpz_mod_poly_ctx(2))",
    "galois.Poly([1, 0, 0, 0, 0, 1, 0, 0, 1, 1])",
    "galois.Poly.Degrees([9, 4, 1, 0])",
    "Poly(11, support=[0, 1, 4, 9])",
]


@pytest.mark.parametrize("text", LISTS)
def test_detected_list(text):
    assert support(R.parse(text)) == F


NEED_A_NAME = {
    "bits": [
        "11001000010",
        "1100 1000 01",
        "[1, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0]",
        "[1 1 0 0 1 0 0 0 0 1]",
        "[1. 1. 0. 0. 1. 0. 0. 0. 0. 1.]",
        "True\nTrue\nFalse\nFalse\nTrue\nFalse\nFalse\nFalse\nFalse\nTrue\nFalse",
        "[ Z(2)^0, Z(2)^0, " + "0*Z(2), " * 2 + "Z(2)^0, " + "0*Z(2), " * 4 + "Z(2)^0 ]",
        "vector(GF(2), [1, 1, 0, 0, 1, 0, 0, 0, 0, 1])",
    ],
    "bits_descending": [
        "[1, 0, 0, 0, 0, 1, 0, 0, 1, 1]",
        "GF([1, 0, 0, 0, 0, 1, 0, 0, 1, 1], order=2)",
    ],
    "int": ["531", "0x213", "0X213ULL", "0b10_0001_0011", "0o1023", "11'h213", "h = 531;"],
    "hex": [
        "1302",
        "13 02",
        "13:02",
        "13-02",
        "pk = 1302",
        "'1302'",
        "b'1302'",
        r"b'\x13\x02'",
        r"bytearray(b'\x13\x02')",
        "uint8_t h[] = {0x13, 0x2};",
    ],
    "hex_msb": ["c840", "C8 40", r"b'\xc8@'"],
    "ntl_hex": ["0x312"],
    "readmemh": [
        "00000213",
        "// h0\n@0\n0000_0213 // word 0\n",
        "13\n02\n00",
        "@1 02\n@0 13",
    ],
    "readmemb_support": ["00000000000000\n00000000000001\n00000000000100\n00000000001001"],
}


@pytest.mark.parametrize(
    ("format", "text"), [(name, text) for name, texts in NEED_A_NAME.items() for text in texts]
)
def test_form_that_needs_its_name(format, text):
    assert support(R.parse(text, format)) == F
    with pytest.raises(ValueError, match=f"format='{format}'"):
        R.parse(text)


@pytest.mark.parametrize(
    ("r", "text", "formats"),
    [
        (11, "[0, 1]", ["support", "bits", "bits_descending"]),
        (11, "[4]", ["support"]),
        (11, "[]", ["support", "bits"]),
        (11, "7", ["support", "int"]),
        (11, "04 09", ["support"]),
        (11, "7\n4\n1", ["support", "readmemh"]),
        (11, "0x213", ["int", "ntl_hex"]),
        (16, "13 12", ["support", "hex", "hex_msb"]),
        (16, "c840", ["hex", "hex_msb"]),
        (16, "1a-2a", ["hex"]),
        (101, "{0x13, 0x02}", ["support"]),
        (101, "5 70 12\n9 33 2", ["support"]),
    ],
)
def test_ambiguous(r, text, formats):
    with pytest.raises(ValueError) as error:
        Ring(r).parse(text)
    assert all(f"format='{name}'" in str(error.value) for name in formats)


REFUSED = [
    (">>> f\nx^9 + 1", None, "line 1, column 1: a prompt"),
    (" 9    4\nx  + x  + x + 1", None, "line 1, column 7"),
    ("(2) x^9 + x", None, "could be a label"),
    ("x + 1 (2)", None, "column 7"),
    ("(x^9 + 1) // (x + 1)", None, "could divide"),
    ("Test vector 7\n3 4 5", None, "line 1, column 1: .*put # before it"),
    ("r = 13\n3 4 5", None, "for r=13"),
    ("x + y", None, "line 1, column 5: .*'x' and 'y'"),
    ("# h0\r\nx^9 +\r\n  x^4 + ?", None, "line 3, column 9"),
    ("x^2\\\n0 + y", None, "line 2, column 5"),
    ("x^9 +", None, "column 6: expected a term, but found the end"),
    ("x + + 1", None, "column 5: expected a term"),
    ("x^ + 1", None, "exponent must be one integer"),
    ("x^2^3", None, "exponent must be one integer"),
    ("x^1.5", None, "column 4"),
    ("x^9 x^4 + 1", None, "column 5: expected '\\+'"),
    ("[x + 1     x]", None, "column 12: one element"),
    ("0.5*x", None, "decimal integer"),
    ("(x + 1", None, "column 1: .*never closed"),
    ("(x + 1]", None, "column 7"),
    ("(x + 1)^-1", None, "call inverse"),
    ("x^9 + x^8 + ... + 1", None, "ellipsis"),
    (r"x^9 + \cdots + 1", None, "ellipsis"),
    ("x9 + 1", None, "could be a power"),
    ("x1 + x2", None, "one variable"),
    ("x-2 + x4 + x", None, "one variable"),
    ("x^9 + 1 = 0", None, "equation"),
    ("h0 = x + 1\nh1 = x", None, "line 2"),
    ("x^9 + 1\nx^4 + x", None, "line 2"),
    ("xbar^9 + 1\nxbar^4 + 1", None, "line 2"),
    ("Poly(x + 1, GF(2))\nPoly(x, GF(2))", None, "line 2"),
    ("Poly(x + 2, GF(3))", None, r"GF\(3\)"),
    ("Poly(x + 1, GF(2^2))", None, r"GF\(2\^2\)"),
    ("Poly(x + 1, x, modulus=3)", None, "modulus=3"),
    ("Mod(1, 3)*x", None, "over GF"),
    ("nmod_poly([1, 1], 3)", None, "GF"),
    ("Poly([1, 1, 0], order='asc')", None, "asc"),
    ("x + 1 mod x^13 - 1", None, "modulo x\\^11"),
    ("x + 1 mod (x^11 + x^2 + 1)", None, "modulo x\\^11"),
    ("Poly(13, support=[0, 1])", None, "r=13"),
    ("nmod_poly([1, 1, 0], 2)", "bits_descending", "its format is 'bits'"),
    ("__import__('os').getcwd() + x", None, "line 1"),
    ("sin(x) + 1", None, "one variable"),
    ("c840", "algebraic", "could be a power"),
    ("a", "algebraic", "no variable"),
    ("None", "algebraic", "no variable"),
    ("531", "algebraic", "name a format"),
    ("0x213", "algebraic", "decimal"),
    ("1e+5", "algebraic", "decimal"),
    ("1-0-1", "algebraic", "name a format"),
    ("", None, "empty"),
    ("# nothing", "support", "only comments"),
    ("/* h0\n0 1 4", None, "never closed"),
    ("[0, 1, 4, 4]", None, "column 11: position 4 is repeated"),
    ("[1, 4, 11]", None, "column 8: this position is not from 0 to 10"),
    ("[0, -1, 4]", None, "column 5: this position"),
    ("[0, 1.5, 4]", None, "no whole number"),
    ("[0, 1e+1]", None, "rounded"),
    ("[0, 1, 4", None, "never closed"),
    ("0,,4,9", None, "column 3: this cell is empty"),
    ("0, 1 4, 9", None, "column 6: expected the end"),
    ("[0, 1, 4\n0, 9]", None, "line 2, column 1: .*comma is missing"),
    ("[[0, 1], [4, 9]]", None, "one element is needed"),
    ("array([0, 1, ..., 9])", None, "ellipsis"),
    ("2\n1\nfour\n9", None, "line 3, column 1"),
    ("O\n1\n4\n9", "support", "line 1, column 1"),
    ("2\n#N/A\n4\n9", None, "line 2, column 1: .*#N/A"),
    ("0,checked\n4,checked", None, "column 3: expected a number"),
    ("p = [0, 4]\nq = [1, 5]", None, "line 2"),
    ("p = x\nq = x^2", None, "line 2"),
    ("nan\n1\n4\n9", None, "line 1, column 1"),
    ("key 0 1 4\n7 9", None, "line 1, column 1"),
    ("key = 2\n4\n9", None, "only some lines"),
    ("110010000100", "bits", "more than the 11"),
    ("11021", "bits", "column 4"),
    ("[1, 10, 1]", "bits", "0 or 1"),
    ("0b101", "bits", "0 or 1"),
    ("2048", "int", "not from 0 to 2"),
    ("-1", "int", "column 1"),
    ("0213", "int", "leading zero"),
    ("12\n34", "int", "line 2"),
    ("16#213#", "int", "column 3"),
    ("ffff", "hex", "bit 15 is set"),
    ("13", "hex", "2 digits, but r=11 takes 4"),
    ("13 2", "hex", "column 4: a byte takes two digits"),
    ("13 0g", "hex", "column 4"),
    ("[19, 20]", "hex", "may be decimal"),
    ("c841", "hex_msb", "bit 15 is set"),
    ("0x3128", "ntl_hex", "bit 15 is set"),
    ("xx\n02", "readmemh", "line 1, column 1: .*unknown"),
    ("13\nxx\nxx", "readmemh", "line 2, column 1: .*unknown"),
    ("13\n02\nx1", "readmemh", "line 3, column 1: .*unknown"),
    ("1g\n13\n02", "readmemh", "line 1, column 2"),
    ("13\n2", "readmemh", "line 2, column 1: .*2 digits"),
    ("13", "readmemh", "takes 2 words"),
    ("13\n02\n01", "readmemh", "line 3, column 1: this word is not zero"),
    ("13\n@0\n02", "readmemh", "written twice"),
    ("0001\n010", "readmemb_support", "line 2"),
    ("0001\n1011", "readmemb_support", "line 2, column 1: this position"),
    ("x + 1", "latex", "must be one of"),
    ("x + 1", "npz", "call load"),
]


@pytest.mark.parametrize(("text", "format", "message"), REFUSED)
def test_refused(text, format, message):
    with pytest.raises(ValueError, match=message):
        R.parse(text, format)


def test_bytes_are_no_text():
    with pytest.raises(TypeError, match="from_bytes"):
        R.parse(b"\x13\x02")


def test_thousands_separator_is_no_decimal_point():
    with pytest.raises(ValueError, match="could group thousands"):
        Ring(12323).parse("17\n4.000\n950")


@pytest.mark.parametrize("format", ["algebraic", "support", "bits", "int", "hex", "ntl_hex"])
@pytest.mark.parametrize("width", [61, 80])
def test_lines_broken_by_a_terminal(format, width):
    a = Ring(1201).random(weight=101, seed=1)
    text = a.format(format)
    lines = [text[i : i + width] for i in range(0, len(text), width)]
    assert a.ring.parse("\\\n".join(lines), format) == a
    if format not in ("int", "ntl_hex"):
        assert a.ring.parse(textwrap.fill(text, width), format) == a
    try:
        assert a.ring.parse("\n".join(lines), format) == a
    except ValueError:
        assert format not in ("bits", "hex")


def test_formulas_of_one_width_are_not_joined():
    line = " + ".join(["1", *(f"x^{i}" for i in range(2, 12))])
    with pytest.raises(ValueError, match="line 2, column 1"):
        Ring(1201).parse("\n".join([line] * 3))


@pytest.mark.parametrize("spare", ["xx\nxx", "XX\n00\nxx", "// 0x00000002\nxx", "@7 xx"])
def test_dump_of_a_memory_that_is_deeper_than_the_element(spare):
    assert support(R.parse(f"// 0x00000000\n13\n02\n{spare}\n", "readmemh")) == F


def test_memory_whose_addresses_jump_is_zero_elsewhere():
    assert support(Ring(40).parse("@0 13\n@2 01", "readmemh")) == [0, 1, 4, 16]


@pytest.mark.parametrize(("text", "format"), [("x + y", None), ("ffff", "hex")])
def test_an_error_is_a_plain_value_error(text, format):
    with pytest.raises(ValueError, match="line 1") as caught:
        R.parse(text, format)
    assert caught.type is ValueError
