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


@pytest.mark.parametrize(
    ("command", "stdin", "output"),
    [
        ("convert -r 7 --to support", b"G := [1 + x^2, 0, x + x^4];", "[0, 2]\n[]\n[1, 4]\n"),
        ("convert -r 11 --from hex", b"0300\n0400\n", "x + 1\nx^2\n"),
        ("convert -r 11", b"[0, 3]\n[2]\n", "x^3 + 1\nx^2\n"),
        ("convert -r 11", b"0 2\n4 9\n", "x^9 + x^4 + x^2 + 1\n"),
        ("convert -r 11 --many", b"0 2\n4 9\n", "x^2 + 1\nx^9 + x^4\n"),
        ("convert -r 11 --many", b"\n", ""),
        ("invert -r 11", b"x\nx^3\n", "x^10\nx^8\n"),
        ("invert -r 7 --from shifts", b"P = [4 1; 0 2];", "3 6\n0 5\n"),
        ("convert -r 2 --from shifts --to alist", b"1", "2 2\n1 1\n1 1\n1 1\n2\n1\n2\n1\n"),
        (
            "convert -r 70 --from readmemh --input-word-bits 32 --to readmemh --word-bits 64",
            b"213\n0\n20",
            "0000000000000213\n0000000000000020\n",
        ),
        (
            "convert -r 23 --from readmemh --input-addresses 0x0:1 --to support",
            b"0209\n0044\nbeef\n1234",
            "[0, 3, 9, 18, 22]\n",
        ),
        ("convert -r 11 --to readmemh --word-bits 8 --address 16", b"x", "@10\n02\n00\n"),
    ],
)
def test_batches_and_memories(run, command, stdin, output):
    assert run(command, stdin) == (0, output, "")


@pytest.mark.parametrize(
    ("command", "stdin", "message"),
    [
        (
            "convert -r 17",
            b"3 11 6\n9 2 14",
            "if they are one, or else pass --many",
        ),
        ("convert -r 11 --from bits", b"11001000\n01011111", "more than the 11"),
        ("convert -r 11 --from support", b"1\n4\n4", "repeated"),
        ("convert -r 11 --from readmemh", b"0213\n0001", "--input-addresses FIRST:LAST"),
        ("convert -r 70 --from readmemh --word-bits 32", b"213\n0\n20", "pass --input-word-bits"),
        ("convert -r 11", b"x + 1\nx + y", "line 2, column 5"),
        ("convert -r 11 --many", b"", "the text is empty"),
        ("convert -r 11 --from readmemh_support", b"", "the text is empty"),
        ("convert -r 11 --address 3", b"x", "--address is for memory files"),
    ],
)
def test_damaged_element_is_no_batch(run, command, stdin, message):
    status, output, error = run(command, stdin)
    assert (status, output) == (1, "")
    assert message in error


def test_positions_of_single_elements_are_one_memory(run, tmp_path):
    (tmp_path / "a").write_text("x")
    (tmp_path / "b").write_text("x^3")
    assert run("convert -r 4 a b --to readmemb_support --word-bits 2")[1] == "01\n11\n"
    assert run("convert -r 4 a b -o both.npz")[0] == 0
    assert run("convert -r 4 both.npz --to readmemb_support --word-bits 2 -o both.mem")[0] == 0
    assert run("convert -r 4 both.mem --from readmemb_support") == (0, "x\nx^3\n", "")


def test_output_that_is_a_loop_of_links(run, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    if not (tmp_path / "loop").is_symlink():
        pytest.skip("Wine 8 makes no symbolic links, and reports success")
    status, _, error = run("convert -r 11 -o loop", b"x")
    assert status == 1 and "symbolic links: 'loop'" in error
    assert (tmp_path / "loop").is_symlink()
