"""avx512's sampler splits positions into fields, and must leave none of them on the stack."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import gf2ring

HERE = Path(__file__).parent
CSRC = HERE.parents[1] / "csrc"
CPU = Path("/proc/cpuinfo")


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_no_field_is_left(tmp_path):
    if "avx512" not in gf2ring.backends() or not (CPU.exists() and "avx512" in CPU.read_text()):
        pytest.skip("needs a CPU that runs avx512")
    program = tmp_path / "sampler_stack"
    flags = ["-std=c++20", "-O3", "-march=icelake-server", f"-I{CSRC}", f"-I{CSRC / 'avx512'}"]
    flags.append("-Wl,-z,now")  # as Python loads modules; lazy linking saves registers on the stack
    subprocess.run(["g++", *flags, HERE / "sampler_stack.cpp", "-o", program], check=True)
    for count in (16, 40, 64):
        p = np.random.default_rng(count).integers(0, 2**15, count, np.uint32)
        # No environment: a preloaded sanitizer would be linked lazily.
        run = subprocess.run(program, input=p.tobytes(), capture_output=True, check=True, env={})
        for field in (1 << (p & 7), p >> 3 & 63, p >> 9):
            assert field[:16].astype(np.uint8).tobytes() not in run.stdout
