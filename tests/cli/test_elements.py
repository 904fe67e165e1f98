"""`gf2ring convert` and `gf2ring invert`."""

import io
import sys

import pytest

from gf2ring import Ring
from gf2ring._cli import main


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(command, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return main(command.split()), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("command", "stdin", "output"),
    [
        ("convert -r 11 --to hex", b"x^9 + x^4 + x + 1\n", "1302\n"),
        ("convert -r 11 --from hex -", "1302\r\n".encode("utf-16"), "x^9 + x^4 + x + 1\n"),
        ("convert -r 11 --to readmemh --word-bits 8", b"0 1 4 9", "13\n02\n"),
        ("invert -r 9", b"x^3 + x + 1", "x^7 + x^5 + x^4 + x^3 + 1\n"),
        ("invert -r 8 --from support", b"0 1 3", "[0, 2, 5, 6, 7]\n"),
    ],
)
def test_standard_streams(run, command, stdin, output):
    assert run(command, stdin) == (0, output, "")


def test_memory_file_of_an_inverse(run):
    a = Ring(12323).random(weight=71, seed=1)
    a.save("h0.mem", "readmemb_support", 14)
    command = "invert -r 12323 h0.mem --from readmemb_support --to readmemh --word-bits 64 -o i.mem"
    assert run(command) == (0, "", "")
    assert a * a.ring.load("i.mem", "readmemh") == 1


def test_several_files_and_batches(run, tmp_path):
    (tmp_path / "a").write_text("x")
    (tmp_path / "b").write_text("x^3")
    assert run("invert -r 11 a b --to npz -o both.npz")[0] == 0
    assert run("convert -r 11 both.npz a") == (0, "x^10\nx^8\nx\n", "")


@pytest.mark.parametrize(
    ("command", "stdin", "message"),
    [
        ("convert -r 11", b"1302", "--from 'hex'"),
        ("convert -r 11", b"x + y", "standard input: line 1, column 5"),
        ("convert -r 11 --to readmemh", b"x", "needs --word-bits"),
        ("convert -r 11 missing.txt", b"", "missing.txt"),
        ("convert -r 0", b"x", "'r'"),
        ("invert -r 7", b"x^3 + x + 1", "standard input"),
        ("invert -r 7 --method guess", b"x", "guess"),
    ],
)
def test_error_is_one_line_and_keeps_the_output_file(run, tmp_path, command, stdin, message):
    (tmp_path / "out").write_text("old")
    status, output, error = run(f"{command} -o out", stdin)
    assert (status, output, error.count("\n")) == (1, "", 1)
    assert message in error
    assert (tmp_path / "out").read_text() == "old"
