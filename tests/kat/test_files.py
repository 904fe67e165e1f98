import contextlib
import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gf2ring import kat

RECORDS = [
    kat.Record(0, b"\x06\x15\x50", b"\xab\xcd\xef\x01" * 20, b"\x00\xff", b"\xc0", b"\x55"),
    kat.Record(1, b"\x64\x33\x5b", b"\x12\x34\x56\x78" * 20, b"\xee\x00", b"\xc1", b"\x66"),
]
TEXT = f"""# Toy

count = 0
seed = 061550
pk = {"ABCDEF01" * 20}
sk = 00FF
ct = C0
ss = 55

count = 1
seed = 64335B
pk = {"12345678" * 20}
sk = EE00
ct = C1
ss = 66

"""

SAVED = {
    "clean": TEXT,
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "lower case": TEXT.lower(),
    "upper case": TEXT.upper(),
    "no blank lines": TEXT.replace("\n\n", "\n").rstrip(),
    "double spaced": TEXT.replace("\n", "\n\n"),
    "no spaces": TEXT.replace(" = ", "="),
    "tabs and wide spaces": TEXT.replace(" = ", "\t=\u00a0").replace("\n", " \u200b\n  "),
    "colons": TEXT.replace(" = ", ": "),
    "trailing separators": TEXT.replace("\n", ";,\n"),
    "quoted lines": re.sub("(?m)^(.+)$", r'"\1"', TEXT),
    "title": "Known answers: r = 12323, café\n=====\n" + TEXT,
    "headings": TEXT.replace("count", "[Toy-1]\ncount"),
    "comments": TEXT.replace("sk", "# pk = 00\nsk").replace("C0", "C0 // checked"),
    "prefixes": re.sub("(?m)^((?:seed|pk|sk|ct|ss) = )", r"\g<1>0x", TEXT),
    "spaced bytes": TEXT.replace("061550", "06 15 50").replace("64335B", "64:33:5B"),
    "wrapped": "\n".join(textwrap.fill(line, 37) for line in TEXT.split("\n")),
    "lengths": re.sub(
        "(?m)^(seed|pk|sk|ct|ss) = (.*)",
        lambda line: f"{line[1].upper()}_Len = {len(line[2]) // 2}\n{line[1].upper()} = {line[2]}",
        TEXT.replace("count", "Count"),
    ),
    "end-of-file mark": TEXT + "\x1a",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("form", SAVED)
def test_files_as_saved(tmp_path, form, encoding):
    path = tmp_path / "réponses 1.rsp"
    path.write_bytes(SAVED[form].encode(encoding))
    assert kat.read(path) == RECORDS


def test_writing(tmp_path):
    kat.write(tmp_path / "toy.rsp", RECORDS, title="Toy")
    assert (tmp_path / "toy.rsp").read_bytes() == TEXT.encode()
    with pytest.raises(TypeError, match="list of Record"):
        kat.write(tmp_path / "toy.rsp", [*RECORDS, None])
    with pytest.raises(ValueError, match="one line"):
        kat.write(tmp_path / "toy.rsp", RECORDS, title="two\nlines")
    assert kat.read(tmp_path / "toy.rsp") == RECORDS


def test_request_files():
    text = "count = 0\nseed = 0615\npk =\nsk =\nct =\nss =\n"
    assert kat.parse(text) == [kat.Record(0, b"\x06\x15", b"", b"", b"", b"")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1, column 1: there is no record"),
        (TEXT.replace("00FF", "0OFF"), "line 6, column 7: 'sk' needs a hexadecimal digit"),
        (TEXT.replace("00FF", "00F"), "line 6, column 6: 'sk' has an odd number"),
        (TEXT.replace("EE00", "EE"), "line 13, column 6: 'sk' has 1 bytes here, but 2 in the"),
        (TEXT.replace("ct = C0\n", ""), "line 3, column 1: the record that begins here lacks ct"),
        (TEXT[: TEXT.index("ct = C1")], "line 10, column 1: .* lacks ct, ss"),
        (TEXT.replace("count = 0\n", ""), "line 10, column 1: .* lacks count"),
        (TEXT.replace("count = 1", "count = -1"), "line 10, column 9: 'count' needs a decimal"),
        (TEXT.replace("count = 1", "count = " + "9" * 5000), "line 10, column 9: .* not 5000"),
        (TEXT.replace("ct = C1", "msg = C1"), "line 14, column 1: expected 'name = value'"),
        (TEXT.replace("ct = C1", "CT_Len = 2\nct = C1"), "line 14, column 10: .* has 1 bytes"),
    ],
    ids=range(11),
)
def test_damage(tmp_path, text, message):
    (tmp_path / "bad.rsp").write_text(text)
    with pytest.raises(ValueError, match=f"bad.rsp: {message}"):
        kat.read(tmp_path / "bad.rsp")


@given(st.lists(st.tuples(st.integers(0, len(TEXT)), st.integers(0, 9), st.text(max_size=4))))
def test_any_text_gives_records_or_a_value_error(edits):
    text = TEXT
    for at, removed, added in edits:
        text = text[:at] + added + text[at + removed :]
    with contextlib.suppress(ValueError):
        records = kat.parse(text)
        assert kat.parse(kat.format(records)) == records


def test_repr_shows_no_value():
    assert repr(RECORDS[1]) == (
        "Record(count=1, seed=<3 bytes>, pk=<80 bytes>, sk=<2 bytes>, ct=<1 bytes>, ss=<1 bytes>)"
    )
