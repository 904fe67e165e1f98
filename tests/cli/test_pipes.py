"""What the command writes to a pipe is the same on every system."""

import os
import subprocess
import sys

from gf2ring._cli import main

COMMAND = [sys.executable, "-m", "gf2ring"]


def test_output_is_utf_8_with_plain_line_ends(tmp_path):
    name = "ключ.rsp"
    write = ["kat", "write", "bike", "--level", "1", "--version", "5.1", "--count", "1"]
    assert main([*write, "--out", str(tmp_path / name)]) == 0
    done = subprocess.run(
        [*COMMAND, "kat", "check", name],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},  # as a pipe has on Windows
        capture_output=True,
        check=True,
    )
    assert name in done.stdout.decode()
    assert b"\r" not in done.stdout


def test_a_reader_that_leaves_early_is_no_error():
    command = [*COMMAND, "convert", "-r", "4000037", "--to", "bits"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"1 + x")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
