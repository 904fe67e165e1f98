"""No secret steers a branch, an address or a division. docs/security.md explains the checks."""

import os
import subprocess
from pathlib import Path

import pytest

import gf2ring
from constant_time.builds import ARM_COMPILERS, COMPILERS, HERE, LEVELS, build
from gf2ring._core import backend as native
from gf2ring._core import ring
from targets import bochs

pytestmark = pytest.mark.skipif(
    native.status().get("avx2") != "usable", reason="the taint tests need x86-64 with AVX2"
)

VALGRIND = ["valgrind", "--quiet", "--error-limit=no", f"--suppressions={HERE}/shifts.supp"]
VERDICTS = ("clean", "caught", "LEAKS", "MISSED", "BLIND")


def builds(*levels):
    pairs = [(compiler, level) for level in levels for compiler in COMPILERS]
    return pytest.mark.parametrize(("compiler", "level"), pairs)


def runs_here(name):
    if name == "avx512":
        return native.status()[name] == "usable"
    return "vpclmulqdq" in Path("/proc/cpuinfo").read_text()


def emulated(level):
    """Whether Bochs runs the builds at this level that the CPU cannot."""
    return bool(os.environ.get("EMULATE_ALL")) or (
        level == "O3" and "EMULATE_NONE" not in os.environ
    )


def run(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def check(done):
    """Check a watcher's report: no leak, every planted one caught, and nothing left out."""
    cases, details, failures = {verdict: [] for verdict in VERDICTS}, [], []
    for line in done.stdout.splitlines():
        details.append(line)
        verdict, _, name = line.partition(": ")
        if verdict in VERDICTS:
            cases[verdict].append(name)
            failures += details if verdict.isupper() else []
            details = []
    assert not failures and done.returncode == 0, "\n".join(failures + details)

    planted = {f"planted {leak}" for leak in ("branch", "index", "divisor", "dividend")}
    assert planted <= set(cases["caught"])
    wanted = {
        f"{slot} {name}"
        for slot in ("mul", "ksquare", "inverse")
        for name in gf2ring.methods(slot)
        if slot != "inverse" or ring.inverse_is_constant_time.get(name)
    }
    wanted |= {"mul_sparse", "BIKE level 5", "BIKE 5.2 level 5", "HQC 5.1 level 5"}
    wanted |= {"BIKE at r = 1019", "HQC at n = 5147"}
    assert wanted <= {name.partition(",")[0] for name in cases["clean"]}


@pytest.mark.parametrize("name", ["avx2", "portable", "m4_ref"])
@builds(*LEVELS)
def test_under_valgrind(compiler, level, name):
    check(run(*VALGRIND, build(compiler, level) / "watch_valgrind", name))


@pytest.mark.parametrize("name", ["avx512", "avx2_vpclmul"])
@builds(*LEVELS)
def test_traces(compiler, level, name):
    if not runs_here(name) and not emulated(level):
        pytest.skip(f"this CPU lacks {name}, and emulation is slow: set EMULATE_ALL=1")
    command = [build(compiler, level) / "watch_trace", name]
    check(run(*command) if runs_here(name) else bochs.run([command])[0])


@pytest.mark.skipif("EMULATE_NONE" in os.environ, reason="emulation is slow")
@pytest.mark.parametrize("compiler", ARM_COMPILERS)
def test_neon_traces(compiler):
    watcher = build(compiler, "O3") / "watch_trace"
    check(run("qemu-aarch64", "-cpu", "max,pauth=off,sve=off", watcher, "neon"))


@builds("O3")
def test_avx512_source_under_valgrind(compiler, level):
    check(run(*VALGRIND, build(compiler, level, stand_ins=True) / "watch_valgrind", "avx512"))
