"""The package as users get it: from a wheel, the sdist and git, on the Pythons that it declares."""

import sys
import zipfile

import pytest

from targets.installs import (
    ROOT,
    Venv,
    compiler_cache,
    declared_minimum,
    declared_pythons,
    find_python,
    run,
)


def test_build_from_source(build, capsys):
    with capsys.disabled():
        print(
            f"\nA build with 2 jobs took {build.seconds:.0f} s ({build.cpu_seconds:.0f} s of CPU),"
            f" and {build.peak_bytes / 1e6:.0f} MB in its largest process."
        )
    assert build.peak_bytes < 2e9


def test_wheel_passes_auditwheel_and_needs_no_other_library(repaired_wheel):
    assert "manylinux" in repaired_wheel.name
    names = zipfile.ZipFile(repaired_wheel).namelist()
    (library,) = (name for name in names if ".so" in name)
    assert library.startswith("gf2ring/_core.")
    assert {"gf2ring/py.typed", "gf2ring/_core/__init__.pyi"} <= set(names)


def test_from_the_wheel(installed):
    installed.check()


def test_from_the_sdist_on_the_oldest_python_and_numpy(outside, sdist, build):
    python, numpy = declared_minimum('requires-python = "'), declared_minimum('"numpy')
    assert python == declared_pythons()[0]
    venv = Venv(outside / "oldest", find_python(python))
    venv.install(sdist, f"numpy=={numpy}", **compiler_cache(outside))
    venv.check()


def test_from_git_on_the_newest_python_and_numpy(outside, build):
    """This installs the last commit, not the working tree."""
    venv = Venv(outside / "newest", find_python(declared_pythons()[-1]))
    venv.install(f"git+{ROOT.as_uri()}", **compiler_cache(outside))
    venv.check()


@pytest.mark.parametrize(
    ("platform", "target"),
    [
        ("linux", "manylinux_x86_64"),
        ("macos", "macosx_x86_64"),
        ("macos", "macosx_arm64"),
        ("windows", "win_amd64"),
    ],
)
def test_cibuildwheel_accepts_its_configuration(platform, target):
    options = ["--config-file", "cibuildwheel.toml", "--print-build-identifiers"]
    if platform == "macos":  # each Mac builds for its own processor
        options += ["--archs", target.removeprefix("macosx_")]
    builds = run(sys.executable, "-m", "cibuildwheel", "--platform", platform, *options, cwd=ROOT)
    for version in declared_pythons():
        assert f"cp{version.replace('.', '')}-{target}" in builds.split()
