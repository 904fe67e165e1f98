"""The builds that the taint tests watch. They stay in build/taint, and later runs update them."""

import fcntl
import functools
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
BUILDS = ROOT / "build/taint"
STAND_INS = ROOT / "tests/targets/avx512_stand_ins.h"

COMPILERS = {"gcc": os.environ.get("GCC", "g++"), "clang": os.environ.get("CLANG", "clang++")}
if only := os.environ.get("TAINT_COMPILER"):
    COMPILERS = {Path(only).name: only}
# neon as Linux has it, and as a Mac has it: from Clang, with the SHA-3 instructions.
_AARCH64 = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64"]
ARM_COMPILERS = {
    "arm-gcc": ("aarch64-linux-gnu-g++", _AARCH64),
    "arm-clang": (
        "clang++-19",
        [*_AARCH64, "-DCMAKE_CXX_COMPILER_TARGET=aarch64-linux-gnu", "-DGF2RING_NEON_SHA3=ON"],
    ),
}
# pip makes a Release build, which is at -O3.
LEVELS = {
    "O3": ["-DCMAKE_BUILD_TYPE=Release"],
    "O2": ["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CXX_FLAGS=-O2"],
    "Os": ["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CXX_FLAGS=-Os"],
}


def run(*command):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@functools.cache
def build(compiler, level, stand_ins=False):
    """Return a folder with watch_valgrind and watch_trace.

    Builds with one compiler and level take turns, since they share most objects through ccache.
    """
    folder = BUILDS / f"{compiler}-{level}{'-stand-ins' * stand_ins}"
    # CMake would notice neither new probes nor another compiler.
    program, cross = ARM_COMPILERS.get(compiler) or (COMPILERS[compiler], [])
    recipe = b"".join(map(Path.read_bytes, sorted(HERE.glob("probes*.py")))) + program.encode()
    stamp = folder / hashlib.sha256(recipe).hexdigest()
    options = [
        *LEVELS[level],
        *cross,
        f"-DCMAKE_CXX_COMPILER={program}",
        f"-DPython_EXECUTABLE={sys.executable}",
        f"-DGF2RING_AVX512_STAND_INS={STAND_INS if stand_ins else ''}",
    ]
    BUILDS.mkdir(parents=True, exist_ok=True)
    with (BUILDS / f"{compiler}-{level}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            stamp.touch()
        run(ROOT / "tools/build.sh", HERE, folder, *options)
    return folder
