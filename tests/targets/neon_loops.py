"""Print llvm-mca's estimate for the heaviest inner loops of each of neon's kernels.

Usage: python -m targets.neon_loops [PART OF A FUNCTION'S NAME]

Each loop is compiled by Clang without and with the SHA-3 instructions. Its cycles are a model's,
with every load in the first-level cache. It fails if such a loop has fallen back to scalar code.
"""

import json
import re
import shlex
import sys
from collections import defaultdict
from pathlib import Path

from targets.installs import ROOT, run

LLVM = 19
CORES = ("apple-m1", "neoverse-v1", "neoverse-v2")
LOOPS_A_FILE = 3
SCALAR = {"limb_steps", "Walk::Walk"}  # a serial chain, and the filling of a table
VECTOR = re.compile(r"\b[vq]\d+\b")
ARITHMETIC = re.compile(r"\t(eor|bic|and|orr|bcax|xar|pmul|tbl|cm[egh]|[su]?m(in|ax)|f[^m]|fm[^o])")


def weight(loop):
    return sum(bool(ARITHMETIC.match(line)) for line in loop)


def commands(sha3):
    """How CMake compiles each of neon's sources."""
    folder = ROOT / "build/neon-loops" / ("sha3" if sha3 else "plain")
    options = {
        "CMAKE_SYSTEM_NAME": "Linux",
        "CMAKE_SYSTEM_PROCESSOR": "aarch64",
        "CMAKE_CXX_COMPILER": f"clang++-{LLVM}",
        "CMAKE_CXX_COMPILER_TARGET": "aarch64-linux-gnu",
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_DISABLE_PRECOMPILE_HEADERS": "ON",
        "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
        "GF2RING_PYTHON": "OFF",
        "GF2RING_NEON_SHA3": "ON" if sha3 else "OFF",
    }
    run("cmake", "-S", ROOT, "-B", folder, *(f"-D{k}={v}" for k, v in options.items()))
    for entry in json.loads((folder / "compile_commands.json").read_text()):
        if "/gf2ring_neon.dir/" in entry["command"]:
            words = shlex.split(entry["command"])
            yield Path(entry["file"]), words[: words.index("-o")]


def heaviest_loops(source, command):
    """For each function, its inner loop with the most arithmetic, or all of it if it has no loop.

    Clang's comments say which loop a block is in.
    """
    path = ROOT / "build/neon-loops/kernel.s"
    run("ccache", *command, f"-mtune={CORES[0]}", "-S", source, "-o", path)
    loops, inner = defaultdict(list), set()
    function = label = header = None
    for line in path.read_text().splitlines():
        if found := re.match(r"(_Z\w+):", line):
            function, header = found[1], None
            inner.add((function, None))
        elif found := re.match(r"\.L(BB\w+):|// %bb", line):
            label, header = found[1], None
        if "This Inner Loop Header" in line:
            header = label
            inner.add((function, header))
            inner.discard((function, None))
        elif found := re.search(r"in Loop: Header=(\w+)", line):
            header = found[1]
        elif re.match(r"\t[a-z]", line):
            loops[function, header].append(line.partition("//")[0])
    by_weight = sorted(sorted(inner), key=lambda loop: weight(loops[loop]))
    return {loop[0]: loops[loop] for loop in by_weight if weight(loops[loop])}


def cycles(loop, core):
    path = ROOT / "build/neon-loops/loop.s"
    path.write_text("\n".join(line for line in loop if not line.startswith("\tbl")))
    options = ["-mtriple=aarch64", f"-mcpu={core}", "-mattr=+sha3,+aes", "-iterations=100"]
    return int(re.search(r"Total Cycles: +(\d+)", run(f"llvm-mca-{LLVM}", *options, path))[1]) / 100


def short_name(function):
    name = run("c++filt", "--no-params", function).strip()
    return re.sub(r"gf2ring::|neon::|\(anonymous namespace\)::|(?<=\d)ul?", "", name)


def main(part=None):
    print(f"{'Without / with SHA-3':60}{'Instructions':>14}{'Vector':>8}", end="")
    print(*(f"{core:>16}" for core in CORES), sep="")
    fallen = []
    for (source, plain), (_, sha3) in zip(commands(False), commands(True), strict=True):
        before, after = heaviest_loops(source, plain), heaviest_loops(source, sha3)
        names = sorted(after, key=lambda name: -weight(after[name]))
        for name in [name for name in names if part in name] if part else names[:LOOPS_A_FILE]:
            pair = [before.get(name), after[name]]
            share = sum(bool(VECTOR.search(line)) for line in pair[1]) / len(pair[1])
            lengths = " / ".join(str(len(loop)) if loop else "-" for loop in pair)
            times = [
                " / ".join(f"{cycles(loop, core):.0f}" if loop else "-" for loop in pair)
                for core in CORES
            ]
            title = f"{source.parent.name}: {short_name(name)}"
            print(f"{title:60.59}{lengths:>14}{share:8.0%}", *(f"{t:>16}" for t in times), sep="")
            if share < 1 / 3 and short_name(name) not in SCALAR:
                fallen.append(title)
    return f"Scalar code in {', '.join(fallen)}" if fallen else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
