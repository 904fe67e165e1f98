import csv

import numpy as np
import pytest

from gf2ring import Ring, kat

R = Ring(11)
A = R.from_support([0, 1, 4, 9])
VALUES = {"a": A, "in": {"b": b"\x01\x02\xab", "n": np.array([[17, 2], [3, 4]]), "yes": True}}
FORMATS = ["algebraic", "support", "bits", "bits_descending", "int", "hex", "hex_msb", "ntl_hex"]


def texts(folder):
    with open(folder / "index.csv") as file:
        return {
            row["file"]: (folder / row["file"]).read_text().split() for row in csv.DictReader(file)
        }


@pytest.mark.parametrize(
    ("options", "suffix", "expected"),
    [
        ((), "txt", ["1302", "0102AB", "17 2", "3 4", "1"]),
        (("readmemh", 16), "mem", ["0213", "0201 00ab", "11 02", "3 4", "1"]),
        (("readmemh_support", 8), "mem", ["00 01 04 09", "01 02 ab", "11 02", "3 4", "1"]),
        (
            ("readmemb", 12),
            "mem",
            ["001000010011", "001000000001 101010110000", "10001 00010", "011 100", "1"],
        ),
        (
            ("readmemb_support", 4),
            "mem",
            ["0000 0001 0100 1001", "00000001 00000010 10101011", "10001 00010", "011 100", "1"],
        ),
    ],
)
def test_what_each_kind_of_value_becomes(tmp_path, options, suffix, expected):
    kat.write_values(tmp_path, VALUES, *options)
    names = [f"{name}.{suffix}" for name in ("a", "in/b", "in/n0", "in/n1", "in/yes")]
    assert list(texts(tmp_path).items()) == list(zip(names, map(str.split, expected), strict=True))
    assert (tmp_path / "index.csv").read_text().split()[1:4] == [
        f"{names[0]},element,11",
        f"{names[1]},bytes,3",
        f"{names[2]},integers,2",
    ]


@pytest.mark.parametrize("format", [*FORMATS, "npz"])
def test_elements_load_again(tmp_path, format):
    batch = R.random((2, 2), seed=1)
    kat.write_values(tmp_path / "a" / "b", {"h": batch}, format)
    name = f"h1_0.{'npz' if format == 'npz' else 'txt'}"
    assert R.load(tmp_path / "a" / "b" / name, format) == batch[1, 0]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((VALUES, "verilog"), ValueError, "'format' must be one of"),
        ((VALUES, "readmemh"), ValueError, "needs word_bits"),
        ((VALUES, "readmemb_support", 3), ValueError, "'word_bits'"),
        (({"x": R.x, "a": Ring(20000).random(seed=1)}, "alist"), ValueError, "'a' cannot be"),
        (({"a": A, "../b": A},), ValueError, "letters, digits"),
        (({"h": R.random(1, seed=1), "h0": A},), ValueError, "both be written as 'h0'"),
        (({"a": A, "b": 1.5},), TypeError, "'b' must be a Poly, bytes or integers"),
        (({"a": A, "b": -1},), ValueError, "negative"),
        (((b"pk", b"sk"),), TypeError, "trace=True"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, arguments, error, message):
    with pytest.raises(error, match=message):
        kat.write_values(tmp_path / "new", *arguments)
    assert not (tmp_path / "new").exists()


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "a.txt").write_text("mine")
    for folder in (tmp_path, tmp_path / "a.txt"):
        with pytest.raises(FileExistsError, match="no empty folder"):
            kat.write_values(folder, VALUES)
    assert (tmp_path / "a.txt").read_text() == "mine"
