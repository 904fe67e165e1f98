"""Measures time and peak memory in a fresh interpreter, where nothing is cached. Linux only."""

import subprocess
import sys
import textwrap
from typing import NamedTuple

from .timing import clock

MB = 1e6

# VmHWM is the high-water mark of resident memory, which writing 5 to clear_refs resets.
_SCRIPT = """
import re, time
from pathlib import Path

def _resident(field):
    return 1024 * int(re.search(field + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1])

{setup}
Path("/proc/self/clear_refs").write_text("5")
_before, _start = _resident("VmRSS"), time.{clock}()
{statement}
print(time.{clock}() - _start, _resident("VmHWM") - _before, {value})
"""


class Usage(NamedTuple):
    seconds: float
    peak_bytes: float  # beyond what was resident before the statement
    value: float


def in_new_process(setup, statement, value="0", runs=1):
    """Run `setup`, measure `statement`, then evaluate `value`. Gives the least of `runs`."""
    script = _SCRIPT.format(
        setup=textwrap.dedent(setup),
        statement=textwrap.dedent(statement),
        value=value,
        clock=clock.__name__,
    )
    outputs = [subprocess.check_output([sys.executable, "-c", script]) for _ in range(runs)]
    figures = [map(float, output.split()[-3:]) for output in outputs]
    return Usage(*map(min, zip(*figures, strict=True)))
