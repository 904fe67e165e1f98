"""Matrices of shifts, alist and MatrixMarket."""

import io

import numpy as np
import pytest
import scipy.io
import scipy.linalg
import scipy.sparse

from gf2ring import Ring

SHIFTS = [[1 << 4, 0, 1], [0, 1 << 2, 1 << 5]]
ALIST = "6 3/2 3/2 2 2 1 1 1/3 3 3/1 3/1 2/2 3/2 0/3 0/1 0/1 2 6/2 3 4/1 3 5".replace("/", "\n")
H = np.array([[1, 1, 0, 0, 0, 1], [0, 1, 1, 1, 0, 0], [1, 0, 1, 0, 1, 0]])
BANNER = "%%MatrixMarket matrix coordinate integer general\n"
MTX = BANNER + "% Field: GF(2)\n3 6 9\n" + "".join(f"{i} {j} 1\n" for i, j in np.argwhere(H) + 1)


def ints(matrix):
    return [[int(a) for a in row] for row in matrix]


@pytest.mark.parametrize(
    "text",
    [
        "4 -1 0\n-1 2 5",
        "P = [4 -1 0; -1 2 5];",
        "P = [4, -1, 0\n     -1, 2, 5];",
        "3 2 7\n\n4 -1 0\n-1 2 5\n",
        "3 2 7\n\n4 -1 0\n-1 2 5\n\n1 1 0\n",
        "[[4, -1,\n 0], [-1, 2, 5]]",
        "[ 4 -1  0]\n[-1  2  5]",
        "int P[2][3] = {{4, -1, 0}, {-1, 2, 5}};",
        "c0,c1,c2\n4,-1,0\n-1,2,5",
        "4E+00,-1E+00,0E+00\n-1E+00,2E+00,5E+00",
        "Base matrix\n4;-1;0;\n-1;2;5;",
        '"4","-1","0"\n"-1","2","5"',
        "4 – 0\n− 2 5",
        "4.000e+00 -1.000e+00 0.000e+00\n-1.000e+00 2.000e+00 5.000e+00",
    ],
)
def test_shifts(text):
    R = Ring(7)
    assert ints(R.parse_many(text, "shifts")) == ints(R.parse(text, "shifts")) == SHIFTS
    assert R.parse(text, "shifts").format("shifts") == "4 -1 0\n-1 2 5"


def test_shifts_that_look_like_a_header():
    R = Ring(7)
    matrix = R.parse("[3 1 5; 0 1 2]", "shifts")
    assert matrix.format("shifts") == "3 2 7\n3 1 5\n0 1 2"
    assert ints(R.parse(matrix.format("shifts"), "shifts")) == [[8, 2, 32], [1, 2, 4]]


@pytest.mark.parametrize("text", [ALIST, ALIST.replace(" 0", ""), f"# A code\n{ALIST}\n\n"])
def test_alist(text):
    matrix = Ring(3).parse_many(text, "alist")
    assert ints(matrix) == [[0b011, 0b100]]
    assert matrix.format("alist") == ALIST


def by_scipy(matrix, **options):
    file = io.BytesIO()
    scipy.io.mmwrite(file, matrix, **options)
    return file.getvalue().decode()


@pytest.mark.parametrize("format", ["mtx", None])
@pytest.mark.parametrize(
    "text",
    [
        MTX,
        "# A code\n" + MTX,
        MTX.replace("\n", " \r\n\r\n").upper(),
        MTX.replace("3 6 9", "3 6 10") + "1 3 0",
        by_scipy(H),
        by_scipy(scipy.sparse.coo_matrix(H * 1.0)),
        by_scipy(scipy.sparse.coo_matrix(H), field="pattern"),
    ],
)
def test_mtx(text, format):
    assert ints(Ring(3).parse_many(text, format)) == [[0b011, 0b100]]


def test_symmetric_mtx():
    text = by_scipy(scipy.sparse.coo_matrix(1 - np.eye(3, dtype=int)), symmetry="symmetric")
    assert ints(Ring(3).parse(text, "mtx")) == [[0b110]]


# Either of scipy's sparse types will do, and before 1.15 it cannot be told which.
@pytest.mark.filterwarnings("ignore:The default value for `spmatrix`:DeprecationWarning")
@pytest.mark.parametrize(("r", "shape"), [(2, (1, 1)), (5, (3, 2)), (67, (2, 3))])
def test_written_matrix_is_made_of_circulants(tmp_path, r, shape):
    R = Ring(r)
    for blocks in (R.random(shape, seed=1), R.random(shape, weight=0, seed=1)):
        dense = np.block([[scipy.linalg.circulant(a.bits()).T for a in row] for row in blocks])
        blocks.save(tmp_path / "H.mtx", "mtx")
        assert np.array_equal(scipy.io.mmread(tmp_path / "H.mtx").toarray(), dense)
        lines = blocks.format("alist").split("\n")[4:]
        listed = [[int(i) - 1 for i in line.split() if i != "0"] for line in lines]
        assert listed == [np.flatnonzero(line).tolist() for line in (*dense.T, *dense)]
        for format in ("alist", "mtx"):
            assert ints(R.parse(blocks.format(format), format)) == ints(blocks)


@pytest.mark.parametrize(
    ("r", "format", "text", "message"),
    [
        (7, "shifts", "4 -1 0\n-1 2", "line 2, column 1: the first row has 3"),
        (7, "shifts", "4 -1\n7 2", "line 2, column 1: a shift must be from 0 to 6"),
        (7, "shifts", "4 -2", "column 3: a shift must be"),
        (7, "shifts", "4,,0\n1,,2", "line 1, column 3: this cell is empty"),
        (7, "shifts", "4 1.5", "line 1, column 3"),
        (7, "shifts", "[[[4]]]", "two axes"),
        (7, "shifts", "[4 1; 2 3", "never closed"),
        (7, "shifts", "3 2 9\n4 -1 0\n-1 2 5", "column 5: this header is for r=9"),
        (11, "shifts", "3 2 7\n4 -1 0\n-1 2 5", "r=7.*put brackets"),
        (7, "shifts", "3 2 7\n4 -1 0", "announces 3 columns and 2 rows"),
        (2, "alist", ALIST, "3 rows and 6 columns is not made of 2 by 2 blocks"),
        (3, "alist", ALIST[:-2], "announce 18 indices, but there are 17"),
        (3, "alist", ALIST + " 4", "line 13, column 7: .*there are 19"),
        (3, "alist", ALIST.replace("1 3\n", "1 4\n"), "line 5, column 3: this index is outside"),
        (3, "alist", ALIST.replace("1 3\n", "1 1\n"), "line 5, column 3: .*listed twice"),
        (3, "alist", ALIST.replace("2 0", "1 0"), "line 8, column 1: .*is no circulant"),
        (3, "alist", ALIST.replace("1 2 6", "1 2 5"), "line 11, column 5: .*no circulant"),
        (3, "alist", ALIST.replace("1 2 6", "1 2 2"), "line 11, column 5: .*listed twice"),
        (3, "alist", ALIST.replace("3 3 3", "3 3 4"), "line 4, column 5: this is more"),
        (3, "alist", ALIST.replace("2 3 4", "2 -3 4"), "line 12, column 3"),
        (3, "alist", "3000000000 3000000000 1 1", "256 MiB"),
        (3, "mtx", "3 6 0", "expected '%%MatrixMarket"),
        (3, "mtx", MTX.replace("integer", "complex"), "integer, real or pattern"),
        (3, "mtx", MTX.replace("GF(2)", "GF(5)"), r"line 2, column 10: .*GF\(2\)"),
        (3, "mtx", MTX.replace("2 3 1", "2 3 2"), "line 8, column 1: expected an entry"),
        (3, "mtx", MTX.replace("2 3 1", "2 7 1"), "Line 8: Column index"),
        (3, "mtx", MTX.replace("2 4 1", "2 5 1"), "line 9, column 1: .*no circulant"),
        (3, "mtx", MTX.replace("2 3 1", "2 2 1"), "row 2, column 2 is listed twice"),
        (3, "mtx", MTX.replace("3 6 9", "3 6 8"), "Line 12: Too many"),
        (3, "mtx", MTX.replace("3 6 9", "3 6 9999999999"), "fewer entries"),
        (3, "mtx", BANNER + "3000000 3000000 0", "256 MiB"),
        (3, "mtx", MTX.replace("2 3 1", "2 3 1 7"), "line 8, column 1: expected an entry"),
        (3, "alist", ALIST.replace("1 2 6\n2 3 4\n1 3 5", "1 2 5\n2 3 6\n1 3 4"), "another matrix"),
        (3, "support", MTX, "format='mtx'"),
    ],
)
def test_refused(r, format, text, message):
    with pytest.raises(ValueError, match=message):
        Ring(r).parse_many(text, format)


@pytest.mark.parametrize(
    ("r", "shape", "weight", "format", "message"),
    [
        (7, (1, 1, 1), 1, "alist", r"shape \(1, 1, 1\)"),
        (7, 0, 1, "mtx", "one element or more"),
        (40973, (), 1000, "alist", "256 MiB"),
    ],
)
def test_cannot_be_written(r, shape, weight, format, message):
    with pytest.raises(ValueError, match=message):
        Ring(r).random(shape, weight=weight, seed=1).format(format)
