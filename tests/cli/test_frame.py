import subprocess
import sys

import pytest

import gf2ring
from gf2ring._cli import main


def test_runs_as_a_module():
    done = subprocess.run(
        [sys.executable, "-m", "gf2ring", "--version"], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, f"gf2ring {gf2ring.__version__}\n")


@pytest.mark.parametrize("argv", [[], ["nonsense"], ["info", "--nonsense"]])
def test_misuse_is_one_line(argv, capsys):
    assert main(argv) == 2
    out, err = capsys.readouterr()
    assert out == "" and err.count("\n") == 1 and err.startswith("gf2ring: error: ")


def test_closed_input_is_empty(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    assert main(["convert", "-r", "11"]) == 1
    sys.stdin.close()
    assert "the text is empty" in capsys.readouterr().err


def test_closed_output_does_not_fail_a_command_that_writes_a_file(monkeypatch, tmp_path):
    (tmp_path / "in").write_text("x^9 + x^4 + x + 1")
    monkeypatch.setattr(sys, "stdout", None)
    files = [str(tmp_path / "in"), "-o", str(tmp_path / "out")]
    assert main(["convert", "-r", "11", "--to", "int", *files]) == 0
    sys.stdout.close()
    assert (tmp_path / "out").read_text() == "531\n"
