"""Texts in the shape of published files, each with the value that its author meant."""

import io

import numpy as np
import pytest

from gf2ring import Ring

BASE = [[[3], [], [27]], [[], [12], [0]]]


def supports(poly):
    return [supports(part) for part in poly] if poly.shape else poly.support().tolist()


def saved(array, **options):
    file = io.StringIO()
    np.savetxt(file, array, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    ["(x^9 + 1) // (x + 1)", "x**3 - 1 = 0", "xbar - x\ny^2+1", "x # 1", "Key\nx", "x(x) = 1 + "],
)
def test_calling_the_ring_strips_nothing(text):
    with pytest.raises(ValueError, match="line"):
        Ring(101)(text)


@pytest.mark.parametrize("word", ["0x1f", "0X1f", "0x01"])
@pytest.mark.parametrize("format", ["readmemh", "readmemb", "readmemh_support", "readmemb_support"])
def test_x_is_a_digit_in_verilog(word, format):
    with pytest.raises(ValueError, match="line 2, column 2: .*unknown"):
        Ring(32).parse(f"0001\n{word}", format, word_bits=16)


@pytest.mark.parametrize(
    ("r", "format", "text", "expected"),
    [
        (31, "octal", "2467", [0, 1, 2, 4, 5, 8, 10]),
        (31, "octal", "023", [0, 1, 4]),
        (23, "bits_hex", "34e2d2", [1, 2, 4, 7, 8, 9, 13, 15, 16, 18, 21]),
        (11, "int", "5.31e+02", [0, 1, 4, 9]),
        (11, "int", "np.int64(531)", [0, 1, 4, 9]),
        (101, None, ",0\n0,3\n1,20\n2,58", [3, 20, 58]),
        (101, None, "x^3 + x // the first key", [1, 3]),
        (101, None, "# in C:\\keys\\\n3\n20", [3, 20]),
    ],
)
def test_element(r, format, text, expected):
    assert supports(Ring(r).parse(text, format)) == expected


BATCHES = [
    (None, '"5","21","140","377"\n"9","88","203","590"', [[5, 21, 140, 377], [9, 88, 203, 590]]),
    (None, '"","V1","V2","V3"\n"1",14,60,171\n"2",9,33,205', [[14, 60, 171], [9, 33, 205]]),
    (None, '"V1" "V2"\n"1" 14 60\n"2" 9 33', [[14, 60], [9, 33]]),
    (None, "id,p0,p1,Remarks\nAlice,14,60,ok\nBob,9,33,", [[14, 60], [9, 33]]),
    (None, "p1,p0,id\n60,14,7\n33,9,8", [[14, 60], [9, 33]]),
    (None, ",name,p0,p1\n0,Alice,14,60\n1,Bob,9,33", [[14, 60], [9, 33]]),
    (None, "uint16_t h[W] = {3u, 20u, 58u};", [[3, 20, 58]]),
    (None, "int h[2][W] = {{3, 20}, {5, 58}};", [[3, 20], [5, 58]]),
    (None, "name,poly\nAlice,x + 1\nBob,x^2", [[0, 1], [2]]),
    (None, 'id,support\n7,"[3, 20]"\n8,"[4, 9]"', [[3, 20], [4, 9]]),
    (None, "Our keys, first run\n\n3,20,58\n4,9,60", [[3, 20, 58], [4, 9, 60]]),
    (None, "[x^4   0   1]\n[  x x^9   0]", [[[4], [], [0]], [[1], [9], []]]),
    (None, "[x + 1   x]\n[    1 x^2 + x]", [[[0, 1], [1]], [[0], [1, 2]]]),
    (None, "(x + 1)*(x + 1)\n(x + 1)", [[0, 2], [0, 1]]),
    (None, ",h0,h1\n0,x + 1,x\n1,1,x^2", [[[0, 1], [1]], [[0], [2]]]),
    ("shifts", "0, 41\t7, 58\n13, 90\t22, 64", [[[0, 41], [7, 58]], [[13, 90], [22, 64]]]),
    ("shifts", r"1,9 & 4 & -1 \\ 6 & 2,11 & 3", [[[1, 9], [4], []], [[6], [2, 11], [3]]]),
    ("shifts", "8\t-1\t31&17\n-1\t44\t5", [[[8], [], [17, 31]], [[], [44], [5]]]),
    ("shifts", "3 & -- & 27 \\\\\n-- & 12 & 0", BASE),
    ("shifts", r"\left[\begin{matrix}3 & -1 & 27\\-1 & 12 & 0\end{matrix}\right]", BASE),
    ("shifts", "| | | |\n|-|-|-|\n| 3 | - | 27 |\n| - | 12 | 0 |", BASE),
    ("shifts", "| c0 | c1 |\n|---|---|\n| - | 2 |\n| 3 | 4 |", [[[], [2]], [[3], [4]]]),
    ("shifts", "[- -; 3 4]", [[[], []], [[3], [4]]]),
    ("shifts", "1 2\n2 4", [[[1], [2]], [[2], [4]]]),
    ("shifts", "[\x1f\n3 -1 27\n-1 12 0]", BASE),
    ("shifts", "3 -- 27\n-- 12 0", BASE),
    ("shifts", ",s0,s1,s2\n0,3,-1,27\n1,-1,12,0", BASE),
    ("shifts", "int B[2][3] = {3, -1,\n 27, -1,\n 12, 0};", BASE),
    ("shifts", saved([[3, -1, 27], [-1, 12, 0]]), BASE),
    ("shifts", saved([[3, -1, 27], [-1, 12, 0]], fmt="%16.7e"), BASE),
    ("shifts", "B = [3 -1 ...\n 27; -1 12 ...\n 0];", BASE),
    ("shifts", "| c0 | c1 | c2 |\n|---|:-:|---|\n| 3 | - | 27 |\n| - | 12 | 0 |", BASE),
    (
        "shifts",
        "\\begin{tabular}{|c|c|c|}\\hline\n3 & -1 & 27 \\\\\n$-1$ & 12 & 0 \\\\\n\\end{tabular}",
        BASE,
    ),
]


@pytest.mark.parametrize(("format", "text", "expected"), BATCHES)
def test_batch(format, text, expected):
    assert supports(Ring(613).parse_many(text, format)) == expected


REFUSED = [
    ("int", "octal: 2467", "format='octal'"),
    ("int", "721_8", "column 4"),
    ("int", "9.007199254740993e+15", "rounded"),
    (None, "34e2d2", "format='bits_hex'"),
    (None, "> x + 1\nx^2\nx^3", "line 1, column 1: a prompt"),
    (None, "Alice x + 1\nx^2\nx^3", "line 1"),
    (None, "A = 1 + x + x^4\nB = 1 + y^2", "line 2, column 9: .*one variable"),
    (None, "h0,h1\n4,19\n37,85\n120,166", "line 1, column 1: .*transpose"),
    ("support", "0,1,2\n5,21,140", "may only number the columns"),
    ("support", "1,2,3\n5,21,140", "may only number the columns"),
    ("shifts", "| 1 | 2 |\n|---|---|\n| 3 | 5 |", "may only number the columns"),
    ("shifts", "| 3 | 1 |\n|-|-|\n| 2 | 5 |", "line 2, .*a rule or zero blocks"),
    ("shifts", "--  --  -\n40  -1  7\n-1  29  0\n--  --  -", "line 1, .*a rule or zero blocks"),
    ("shifts", "c0  c1\n--  --\n40  -1\n-1  29", "line 2, .*a rule or zero blocks"),
    ("shifts", "c0,c1\n-,-\n40,-1\n-1,29", "line 2, .*a rule or zero blocks"),
    (None, "id,positions\n7,15,20,58\n8,14,19,60", "has 2 columns"),
    (None, "id positions\n7 15 20 58\n8 14 19 60", "has 2 columns"),
    (None, "weight,positions\n\n3,15,20,58\n\n3,14,19,60", "line 1, column 1: this header"),
    (None, "5,21,1 004\n9,88,203", "line 1, column 6: .*thousands"),
    ("support", "id,p0,p1\n7,3,20\n8\n9,4,5", "line 3, column 1: .*no data"),
    ("support", "id,name\n7,3\n8,4", "line 1, column 1: this header"),
    ("hex", "{0x13, 10}", "may be decimal"),
    ("readmemh_support", "radix=16;\nvector=0a,1f;", "line 2, column 8: .*another list or name"),
    ("readmemh_support", "[0a, 1f]\n[03, 04]", "line 2, .*another list or name"),
    ("support", "0,5,21\n1,9,88", "may only number the rows"),
    ("support", '3\n20\n"1,200"', "line"),
    ("support", "p0,p1\n5,21,140\n9,88,203", "has 2 columns"),
    ("support", 'p0,p1\n5,"1,377"\n9,88', "line 2, column 4: .*thousands"),
    ("support", "id,p0,p1\nAlice,,\nBob,3,4", "more words"),
    ("support", "5,21,\n9,88,203", "line 1, column 6: this cell is empty"),
    ("support", '"5","21","140"\n"9","88",""', "line 2, .*this cell is empty"),
    ("support", "p0,p1,notes\n5,,late\n9,88,", "line 2, column 3: this cell is empty"),
    ("bits", "1\t0\t1\n1\t1\t", "line 2, column 5: this cell is empty"),
    ("shifts", "0 1 2\n3 4 5", "may only number the columns"),
    ("shifts", "0\n4\n5", "may only number the column"),
    (None, "w = 3\n[3, 20, 58]", "line 1, column 5: only some rows have brackets"),
    ("support", '0\n"[3, 20]"\n"[4, 9]"', "line 1, column 1: this 0"),
    ("bits_hex", "1İ", "line 1, column 2"),
    ("shifts", "0 0 17\n0 12 & 14", "line 1, column 3"),
    ("hex", "c8g0\n1302", "line 1"),
    ("shifts", "6\t\t0\t11\n\t3\t8\t1\n14\t2\t\t5", "line 1, column 3: this cell is empty"),
    ("shifts", "row,col,shift\n0,0,17\n0,1,4\n1,1,25", "line 1, column 1: this header"),
    ("shifts", "row col shift\n0 0 17\n0 1 4\n1 1 25", "line 1, column 1: this header"),
    ("shifts", "s1,s0\n3,4\n5,6", "out of order"),
    ("shifts", "int B[2][4] = {3, -1, 0, 8, 5, 11};", "shape that is declared"),
    ("shifts", "{3, -1,\n 0, 8}", "one row or several"),
    ("shifts", "8,(1),0\n(1),44,5", "line 1, column 3"),
    ("shifts", "3,0\t4,0\n5,0\t6,0", "several shifts or not"),
    ("shifts", "700 -1 7\n-1 29 0", "from_shifts"),
]


@pytest.mark.parametrize(("format", "text", "message"), REFUSED)
def test_refused(format, text, message):
    with pytest.raises(ValueError, match=message):
        Ring(613).parse_many(text, format)


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        (None, "0\n5\n21", "line 1, column 1: this 0 may only number the column"),
        (None, "The key\n\n0\n5\n21", "line 3, column 1: this 0 may only number the column"),
        (None, 'position\n""\n5\n21', "line 2, column 1: this cell is empty"),
        (None, '"5"\n""\n"21"', "line 2, column 1: this cell is empty"),
        (None, "3\n5 21 40", "line 1, column 1: .*a size or a count"),
        ("support", "3\n5,21,40", "line 1, column 1: .*a size or a count"),
        (None, "# type: int32 matrix\n# ndims: 2\n 1 3\n  5\n  21\n  40", "line 4, .*a size"),
        ("bits", "1\n\n0\n1", "a column needs all 613 coefficients"),
    ],
)
def test_column_with_a_cell_more_or_less(format, text, message):
    with pytest.raises(ValueError, match=message):
        Ring(613).parse(text, format)


@pytest.mark.parametrize("table", [[[0, 1, 2], [3, 4, 5]], [[0, 5], [1, 3]], [[0], [4]]])
def test_shifts_that_look_numbered(table):
    R, expected = Ring(7), [[[k] for k in row] for row in table]
    assert supports(R.parse(R.from_shifts(table).format("shifts"), "shifts")) == expected
    bare = saved(table, fmt="%d")  # as release 0.2.0 saved them
    assert supports(R.parse(f"[{bare}]", "shifts")) == expected


@pytest.mark.parametrize(
    ("format", "saved", "written"),
    [("algebraic", "0\nx + 1\n", "0*x\nx + 1"), ("int", "0\n3\n", "00\n3")],
)
def test_batch_that_starts_with_zero(format, saved, written):
    batch = Ring(7).parse_many(f"[{saved}]", format)  # as release 0.2.0 saved it
    assert supports(batch) == [[], [0, 1]]
    assert batch.format(format) == written


def test_quoted_cell_longer_than_the_limit_of_csv():
    formula = " + ".join(f"x^{i}" for i in range(20_000))
    assert Ring(20_000).parse(f'"id","poly"\n"7","{formula}"').weight == 20_000


def test_typed_rows_are_no_wrapped_list():
    rows = [list(range(start, 600, 36)) for start in (2, 7)]
    text = "[" + "\n ".join(" ".join(map(str, row)) for row in rows) + "]"
    assert supports(Ring(613).parse_many(text, "support")) == rows


def test_several_shifts_are_written():
    matrix = Ring(7).from_supports([[[1, 4], []], [[0], [2, 3, 5]]])
    assert matrix.format("shifts") == "1+4 -1\n0 2+3+5"


@pytest.mark.parametrize("format", [None, "hex", "support", "algebraic", "int", "shifts"])
def test_no_error_quotes_a_key(format):
    key = "c0ffee1234567890abcdef"
    with pytest.raises(ValueError) as error:
        Ring(101).parse(f"{key}g{key}", format)
    assert "c0ff" not in str(error.value)
