"""Compiles the kernels that live with the benchmarks, as the build compiles a backend's."""

import ctypes
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
CSRC = HERE.parents[1] / "csrc"

# The C++ compilers that are installed, each with its C compiler. A peer gets the faster.
COMPILERS = {cxx: c for cxx, c in {"g++": "gcc", "clang++": "clang"}.items() if shutil.which(cxx)}

_AVX2 = "-mavx2 -mpclmul -mbmi -mbmi2 -mpopcnt"
FLAGS = {
    "avx2": _AVX2,
    "avx512": f"{_AVX2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi -mavx512vbmi2 "
    "-mavx512vpopcntdq -mgfni -mvpclmulqdq",
}


def load(folder, backend, source, *library_sources, compiler="c++"):
    """Build a file of this folder, and any files under csrc, into a library in `folder`."""
    library = folder / f"{Path(source).stem}-{backend}-{compiler}.so"
    flags = f"-std=c++20 -O3 -fno-strict-aliasing -fPIC -shared {FLAGS[backend]}".split()
    flags += [f"-DGF2RING_ISA={backend}", f"-I{CSRC}", f"-I{CSRC / backend}"]
    flags += [f'-DGF2RING_ROTATION_VARIANT="kernels/rotation/{backend}.h"']
    sources = [HERE / source, *(CSRC / name for name in library_sources)]
    subprocess.run([compiler, *flags, *sources, "-o", library], check=True)
    return ctypes.CDLL(str(library))
