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
