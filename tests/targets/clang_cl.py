"""The kernels, as clang-cl compiles them through our CMake. `make clang-cl` runs this.

Microsoft's headers are not to be had on Linux. The few that the kernels need are written here.
"""

import re
import subprocess

import pytest

from targets.installs import ROOT, run

LLVM = 19
HEADERS = {
    "string.h": """
        #include <stddef.h>
        extern "C" void* memcpy(void*, const void*, size_t);
        extern "C" void* memmove(void*, const void*, size_t);
        extern "C" void* memset(void*, int, size_t);
    """,
    "utility": """
        #pragma once
        namespace std {
        template <class T, T...> struct integer_sequence {};
        template <size_t... I> using index_sequence = integer_sequence<size_t, I...>;
        template <size_t N>
        using make_index_sequence = __make_integer_seq<integer_sequence, size_t, N>;
        }
    """,
    # What the intrinsics' header includes, for allocators that no kernel calls.
    "mm_malloc.h": "",
    # Clang's own, which a hosted build would pass over for Microsoft's.
    "stdint.h": """
        #pragma clang system_header
        #undef __STDC_HOSTED__
        #define __STDC_HOSTED__ 0
        #include_next <stdint.h>
    """,
}
EXTENSIONS = {
    "avx2": ["vpclmulqdq.*xmm", "vpshufb.*ymm"],
    "avx2_vpclmul": ["vpclmulqdq.*ymm"],
    "avx512": ["vpclmulqdq.*zmm", "vpshrdvq", "vgf2p8affineqb", "vpopcntq", "vpermb"],
}


@pytest.fixture(scope="module")
def folder():
    folder = ROOT / "build/clang-cl"
    (folder / "include").mkdir(parents=True, exist_ok=True)
    for name, text in HEADERS.items():
        (folder / "include" / name).write_text(text + "\n")
    options = {
        "CMAKE_SYSTEM_NAME": "Windows",
        "CMAKE_SYSTEM_PROCESSOR": "AMD64",
        "CMAKE_CXX_COMPILER": f"clang-cl-{LLVM}",
        "CMAKE_CXX_FLAGS_INIT": f"-I{folder}/include",
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
        "CMAKE_BUILD_TYPE": "Release",
        "GF2RING_PYTHON": "OFF",
        "GF2RING_WERROR": "ON",
    }
    run("cmake", "-S", ROOT, "-B", folder, "-GNinja", *(f"-D{k}={v}" for k, v in options.items()))
    run("ninja", "-C", folder, "-j1", *(f"gf2ring_{name}" for name in ("portable", *EXTENSIONS)))
    return folder


def listing(folder, backend, kernel="*"):
    objects = list(folder.glob(f"CMakeFiles/gf2ring_{backend}.dir/csrc/kernels/{kernel}/*.obj"))
    assert objects
    return run(f"llvm-objdump-{LLVM}", "--disassemble", "--no-show-raw-insn", *objects)


@pytest.mark.parametrize("backend", EXTENSIONS)
def test_each_backend_has_its_instructions(folder, backend):
    code = listing(folder, backend)
    assert [pattern for pattern in EXTENSIONS[backend] if not re.search(pattern, code)] == []


def test_no_secret_mask_steers_a_load_of_the_rotations(folder):
    masked = re.findall(r"vpxorq.*\{%k.*", listing(folder, "avx512", "rotation"))
    assert masked
    assert [instruction for instruction in masked if "(" in instruction] == []


def test_the_probe_notices_a_missing_flag(folder):
    includes = [f"-I{path}" for path in (folder / "include", ROOT / "csrc", ROOT / "csrc/avx512")]
    flags = ["/std:c++20", "/arch:AVX512", "-DGF2RING_ISA=avx512", "/c", f"/Fo{folder}/probe.obj"]
    command = [f"clang-cl-{LLVM}", *flags, *includes, "/TP", "--", "csrc/kernels/common/probe.h"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode != 0
    assert "vpclmulqdq" in done.stderr
