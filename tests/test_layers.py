"""Includes and imports point one way, as docs/architecture.md says."""

import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CSRC = ROOT / "csrc"

# A folder may include itself and earlier layers. The folders of one layer are independent.
LAYERS = [
    ["base"],
    ["portable", "avx2", "avx512", "neon"],
    ["m4_ref"],
    ["kernels"],
    ["ring"],
    ["mdpc"],
    ["simulation", "schemes"],
    ["bindings", "firmware"],
]
RANK = {folder: rank for rank, layer in enumerate(LAYERS) for folder in layer}


def includes():
    """Each (file, header that it includes), as paths from csrc."""
    for path in sorted([*CSRC.rglob("*.h"), *CSRC.rglob("*.cpp")]):
        for name in re.findall(r'^\s*#\s*include "(.*)"', path.read_text("utf-8"), re.MULTILINE):
            if name != "vec.h":  # the build chooses which
                header = CSRC / name if (CSRC / name).exists() else path.parent / name
                yield path.relative_to(CSRC), header.resolve().relative_to(CSRC.resolve())


def allowed(source, header):
    (user, user_part), (used, used_part) = source.parts[:2], header.parts[:2]
    if user == used == "schemes":  # one scheme knows nothing of another
        return user_part == used_part or len(header.parts) == 2
    return user == used or RANK[used] < RANK[user]


def test_every_folder_has_a_layer():
    assert {path.name for path in CSRC.iterdir() if path.is_dir()} == set(RANK)


def test_includes_point_down():
    found = list(includes())
    assert len(found) > 200
    assert [f"{a} includes {b}" for a, b in found if not allowed(a, b)] == []


def test_no_kernels_include_each_other():
    order = graphlib.TopologicalSorter()
    for source, header in includes():
        if source.parts[0] == header.parts[0] == "kernels" and source.parent != header.parent:
            order.add(source.parent.name, header.parent.name)
    assert "common" in order.static_order()  # which raises on a cycle


def test_only_the_bindings_know_python():
    known = re.compile(r"#\s*include <(pybind11/|Python\.h)")
    files = [*CSRC.rglob("*.h"), *CSRC.rglob("*.cpp")]
    users = {f.relative_to(CSRC).parts[0] for f in files if known.search(f.read_text("utf-8"))}
    assert users == {"bindings"}


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("kernels/linear/generic.cpp", "ring/ring.h"),
        ("avx512/vec.h", "avx2/vec.h"),
        ("firmware/gf2ring_bike.cpp", "bindings/common.h"),
        ("schemes/hqc/kem.cpp", "schemes/bike/layout.h"),
        ("schemes/kem.h", "schemes/bike/layout.h"),
    ],
)
def test_a_planted_include_is_refused(source, header):
    assert not allowed(Path(source), Path(header))


def test_imports_point_down():
    """The contracts are in .importlinter."""
    lint = "from importlinter.cli import lint_imports_command as main; main()"
    command = [sys.executable, "-c", lint, "--no-cache"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")


def native_imports(package):
    """The submodules of the extension that a package imports. import-linter cannot see them."""
    for path in (ROOT / "src/gf2ring" / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    yield from re.findall(r"^gf2ring\._core\.(\w+)", prefix + alias.name)


@pytest.mark.parametrize(
    ("package", "may_use"),
    [
        ("_util", {"backend"}),
        ("_formats", set()),
        (
            "_ring",
            {
                "backend",
                "chains",
                "conversions",
                "counting",
                "matrices",
                "plans",
                "ring",
                "ring_algebra",
            },
        ),
        ("mdpc", {"backend", "counting", "ring", "mdpc", "simulator"}),
    ],
)
def test_low_packages_use_no_scheme_of_the_extension(package, may_use):
    used = set(native_imports(package))
    assert used <= may_use
    assert bool(used) == bool(may_use)
