"""Other compilers than the default one."""

import json
import platform
import re
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor

import pybind11
import pytest

from targets.installs import ROOT, Venv, run

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="uses x86-64 compilers")

# Every real C++20 compiler knows these instructions, so this one is made to forget some.
OLD_COMPILER = """#!/bin/sh
case " $* " in *" -mvpclmulqdq "*) echo "unrecognized option -mvpclmulqdq" >&2; exit 1;; esac
exec g++-11 "$@"
"""


def test_an_old_compiler_leaves_a_backend_out(outside, sdist):
    compiler = outside / "old-g++"
    compiler.write_text(OLD_COMPILER)
    compiler.chmod(0o755)
    venv = Venv(outside / "old-compiler")
    with pytest.raises(AssertionError, match="cannot build the avx2_vpclmul backend"):
        venv.install(sdist, "-Ccmake.define.GF2RING_EVERY_BACKEND=ON", CXX=compiler)
    # Little optimisation, to save time.
    flags = "-Ccmake.define.CMAKE_CXX_FLAGS_RELEASE=-Og"
    venv.install(sdist, flags, CXX=compiler, CMAKE_BUILD_PARALLEL_LEVEL=2)
    assert "avx512" not in venv.check()
    assert re.search(r"avx512.*left out.*compiler", venv.run("gf2ring", "info"))


def test_everything_compiles_with_clang_and_libcxx(tmp_path):
    """The compiler and standard library of macOS, though not Apple's builds of them.

    The usual extensions of GCC are forbidden, and no precompiled header supplies
    a missing include.
    """
    options = {
        "CMAKE_CXX_COMPILER": "clang++",
        "CMAKE_CXX_FLAGS": "-stdlib=libc++ -pedantic-errors -Werror=vla -DGF2RING_NO_INT128",
        "CMAKE_DISABLE_PRECOMPILE_HEADERS": "ON",
        "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
        "Python_EXECUTABLE": sys.executable,
        "pybind11_DIR": pybind11.get_cmake_dir(),
    }
    run("cmake", "-S", ROOT, "-B", tmp_path, *(f"-D{k}={v}" for k, v in options.items()))
    entries = json.loads((tmp_path / "compile_commands.json").read_text())
    commands = [[*shlex.split(entry["command"]), "-fsyntax-only"] for entry in entries]
    for target in ("gf2ring_native", "gf2ring_portable", "gf2ring_avx512", "_core"):
        assert any(f"/{target}.dir/" in entry["command"] for entry in entries)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda command: run(*command, cwd=tmp_path), commands))
