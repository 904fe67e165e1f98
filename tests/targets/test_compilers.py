"""Other compilers than the default one."""

import platform
import re
import sysconfig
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
    # Little optimisation, to save time.
    flags = "-Ccmake.define.CMAKE_CXX_FLAGS_RELEASE=-Og"
    venv.install(sdist, flags, CXX=compiler, CMAKE_BUILD_PARALLEL_LEVEL=2)
    assert "avx512" not in venv.check()
    assert re.search(r"avx512.*left out.*compiler", venv.run("gf2ring", "info"))


def sources(*directories):
    return [path for name in directories for path in sorted((ROOT / "csrc" / name).glob("*.cpp"))]


def compile_all(compiler, jobs):
    """Check the syntax of each (source, options), with the usual extensions of GCC forbidden."""
    strict = ["-std=c++20", "-fsyntax-only", "-pedantic-errors", "-Werror=vla", f"-I{ROOT}/csrc"]
    strict += ["-DGF2RING_NO_INT128"]
    assert jobs
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda job: run(*compiler, *strict, *job), jobs))


def library(backend, *flags):
    options = [f"-I{ROOT}/csrc/{backend}", f"-DGF2RING_ISA={backend}", *flags]
    baseline = [[path] for path in sources("core", "schemes", "m4_ref")]
    return baseline + [[path, *options] for path in sources("generic", backend)]


def test_the_library_compiles_for_windows():
    """MinGW has Windows' headers and its 32-bit long, but it is not MSVC."""
    compile_all(["x86_64-w64-mingw32-g++-posix"], library("portable"))


def test_everything_compiles_with_clang_and_libcxx():
    """The compiler and standard library of macOS, though not Apple's builds of them."""
    python = [f"-isystem{pybind11.get_include()}", f"-isystem{sysconfig.get_path('include')}"]
    bindings = [[path, *python, '-DGF2RING_COMPILER=""'] for path in sources("bindings")]
    compile_all(
        ["clang++", "-stdlib=libc++"], library("avx512", "-march=icelake-server") + bindings
    )
