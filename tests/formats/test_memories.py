"""Verilog's memory files."""

import pytest

from gf2ring import Ring

C0 = [0, 3, 9, 18, 22]
TWO = "0209\n0044\nbeef\n1234"


def support(poly):
    return poly.support().tolist()


@pytest.mark.parametrize(
    ("r", "text", "format", "options", "expected"),
    [
        (23, "00001001\n00000010\n01000100", "readmemb", {}, C0),
        (24, "00001001\n00000010\n01000100", "readmemb", {}, C0),
        (23, "1001\n10\n1000100", "readmemb", {"word_bits": 8}, C0),
        (101, "0a\n1f\n42", "readmemh_support", {}, [10, 31, 66]),
        (101, "a\n1f\n42", "readmemh_support", {}, [10, 31, 66]),
        (101, "// 0x0\n0a\n1f\n42\nxx\nxx", "readmemh_support", {}, [10, 31, 66]),
        (101, "0001010\n0011111\nxxxxxxx", "readmemb_support", {}, [10, 31]),
        (101, "0a\n1f\nxx\n42\n05", "readmemh_support", {"addresses": range(3, 5)}, [5, 66]),
        (23, TWO, "readmemh", {"addresses": range(2)}, C0),
        (23, "beef\nz1x4\n0209\n0044", "readmemh", {"addresses": range(2, 4)}, C0),
        (23, "@100\n0209\n0044\nxxxx\n1", "readmemh", {"addresses": range(256, 259)}, C0),
        (70, "213\n0\n20", "readmemh", {"word_bits": 32}, [0, 1, 4, 9, 69]),
        (12323, "@0 1\n@5 8\n@180 4", "readmemh", {"word_bits": 32}, [0, 163, 12290]),
        (12323, "@0 00000001\n@5 00000008", "readmemh", {}, [0, 163]),
        (23, "0209\n0110", "readmemh", {"word_bits": 14}, C0),
        (11, "213", "readmemh", {}, [0, 1, 4, 9]),
        (11, "3\n1\n2", "readmemh", {}, [0, 1, 4, 9]),
    ],
)
def test_read(r, text, format, options, expected):
    assert support(Ring(r).parse(text, format, **options)) == expected


@pytest.mark.parametrize(
    ("r", "text", "format", "options", "message"),
    [
        (12323, "@0 1\n@5 8\n@180 4", "readmemh", {}, "line 1, column 4: .*pass word_bits"),
        (12323, "@0 11\n@5 81", "readmemh", {}, "pass word_bits"),
        (12323, "@0 1\n@5 1", "readmemb", {}, "pass word_bits"),
        (11, "1\n1\n0\n0\n0", "readmemh", {}, "pass word_bits"),
        (70, "213\n0\n20", "readmemh", {}, "line 2, column 1: .*pass word_bits"),
        (70, "213\n0", "readmemh", {"word_bits": 32}, "takes 3 words.*after 2"),
        (23, "0209\n4110", "readmemh", {"word_bits": 14}, "line 2, column 1: .*wider than 14"),
        (23, "00000209\n00000044", "readmemh", {"word_bits": 16}, "wider than 16"),
        (23, TWO, "readmemh", {}, "line 3, column 1: .*pass addresses"),
        (23, TWO, "readmemh", {"addresses": range(1)}, "takes 2 words"),
        (23, TWO, "readmemh", {"addresses": range(2, 4)}, "line 4, column 1: bit 28"),
        (23, TWO, "readmemh", {"addresses": range(4, 6)}, "no word at the addresses from 4 to 5"),
        (23, "@1\n0009\n0000", "readmemh", {}, "line 2, column 1: .*gaps.*pass addresses"),
        (23, "@2\n0209", "readmemh", {"addresses": range(2, 4)}, "addresses from 3 to 3"),
        (101, "0a\n1f", "readmemh_support", {"addresses": range(3)}, "addresses from 2 to 2"),
        (101, "0a\nxx\n42", "readmemh_support", {}, "line 2, column 1: .*unknown.*addresses"),
        (101, "0a\n1f\nx", "readmemh_support", {}, "line 3, column 1: .*unknown"),
        (101, "xx\nxx", "readmemh_support", {}, "unknown"),
        (101, "0a\n1x", "readmemh_support", {}, "line 2, column 2: .*unknown"),
        (101, "0a\n65", "readmemh_support", {}, "line 2, column 1: this position"),
        (23, "00001001\n00000020", "readmemb", {}, "line 2, column 7"),
        (23, TWO, "hex", {"word_bits": 16}, "word_bits is for memory files"),
        (23, TWO, None, {"addresses": range(2)}, "no format is named"),
        (23, TWO, "readmemh", {"word_bits": 0}, "from 1"),
        (23, TWO, "readmemh", {"addresses": range(0, 4, 2)}, "consecutive"),
        (23, TWO, "readmemh", {"addresses": range(0)}, "one or more"),
    ],
)
def test_refused(r, text, format, options, message):
    with pytest.raises(ValueError, match=message):
        Ring(r).parse(text, format, **options)


def test_addresses_are_a_range():
    with pytest.raises(TypeError, match=r"range\(0, 386\), not \(0, 2\)"):
        Ring(23).parse(TWO, "readmemh", addresses=(0, 2))


@pytest.mark.parametrize(
    ("format", "word_bits", "text"),
    [
        ("readmemh", 16, "@1a\n0209\n0044"),
        ("readmemb", 12, "@1a\n001000001001\n010001000000"),
        ("readmemh_support", 5, "@1a\n00\n03\n09\n12\n16"),
    ],
)
def test_part_of_a_memory_is_written(format, word_bits, text):
    a = Ring(23).from_support(C0)
    assert a.format(format, word_bits, address=26) == text
    assert a.ring.parse(text, format, addresses=range(26, 26 + text.count("\n"))) == a


def test_memory_of_several_elements():
    R = Ring(23)
    assert support(R.parse_many("0209\n0044\n000f\n0001\nxxxx", "readmemh")) == [
        C0,
        [0, 1, 2, 3, 16],
    ]
    assert support(R.parse_many(TWO, "readmemh", addresses=range(2))) == [C0]
    with pytest.raises(ValueError, match="takes 2 words.*after 1"):
        R.parse_many("0209\n0044\n000f", "readmemh")
    with pytest.raises(ValueError, match="line 3, column 1: .*unknown"):
        R.parse_many("0209\n0044\nxxxx\nxxxx\n0209\n0044", "readmemh")


@pytest.mark.parametrize("text", ["0209\n0044\n@3\n0009\n0044", "@100000\n0009"])
def test_gaps_make_no_elements(text):
    with pytest.raises(ValueError, match="addresses leave gaps"):
        Ring(23).parse_many(text, "readmemh")


def test_marks_part_the_positions_of_a_batch():
    R = Ring(23)
    text = R.from_support([[1, 2], [3, 17]]).format("readmemh_support", 8)
    assert text == "// gf2ring: element 0\n01\n02\n// gf2ring: element 1\n03\n11"
    with pytest.raises(ValueError, match="line 4, column 1: .*call parse_many"):
        R.parse(text, "readmemh_support")
    assert support(R.parse(text, "readmemh_support", addresses=range(2, 4))) == [3, 17]
    assert support(R.parse_many("01\n02\n03", "readmemh_support")) == [[1, 2, 3]]
