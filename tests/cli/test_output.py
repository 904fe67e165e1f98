"""Output is whole, or the command fails and says so."""

import io
import os
import subprocess
import sys

import numpy as np
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and ulimit")


def shell(script, folder, unbuffered=""):
    return subprocess.run(
        ["sh", "-c", f'gf2ring() {{ "$0" -m gf2ring "$@"; }}; {script}', sys.executable],
        cwd=folder,
        env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("script", "unbuffered", "cause"),
    [
        ("ulimit -f 1; echo x | gf2ring convert -r 12323 --to bits > out", "1", "File too large"),
        (
            "ulimit -f 1; gf2ring kat write bike --level 1 --version 5.1 --count 1 > out",
            "1",
            "File too large",
        ),
        ("gf2ring info > /dev/full", "", "No space left on device"),
        ("gf2ring --version > /dev/full", "1", "No space left on device"),
    ],
)
def test_output_that_is_cut_short(tmp_path, script, unbuffered, cause):
    done = shell(script, tmp_path, unbuffered)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr


def test_named_descriptor_is_written_where_it_stands(tmp_path):
    script = """
        echo old > log; ln -s /dev/fd/3 link
        echo x | gf2ring convert -r 11 -o /dev/stdout >> log
        { echo x^2 | gf2ring convert -r 11 -o link; echo new >&3; } 3>> log
        echo x | gf2ring convert -r 11 --to npz -o /dev/stdout >> archive
    """
    assert shell(script, tmp_path).stderr == ""
    assert (tmp_path / "log").read_text() == "old\nx\nx^2\nnew\n"
    assert np.load(io.BytesIO((tmp_path / "archive").read_bytes()))["words"].tolist() == [2]
