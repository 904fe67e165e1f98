"""One build from the sdist, which most of these checks share."""

import shutil
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from targets.installs import ROOT, Venv, compiler_cache, run


@dataclass
class Build:
    wheel: Path
    objects: Path
    seconds: float
    cpu_seconds: float
    peak_bytes: int  # of the largest single process


@pytest.fixture(scope="session")
def outside(tmp_path_factory):
    """A directory outside the checkout."""
    path = tmp_path_factory.mktemp("packages")
    yield path
    shutil.rmtree(path)


@pytest.fixture(scope="session")
def sdist(outside):
    run(sys.executable, "-m", "build", "--sdist", "--outdir", outside, ROOT)
    (path,) = outside.glob("gf2ring-*.tar.gz")
    return path


@pytest.fixture(scope="session")
def build(outside, sdist):
    """A wheel, built with two jobs. The compiler cache is empty, so the times are a user's."""
    with tarfile.open(sdist) as archive:
        archive.extractall(outside / "source", filter="data")
    (source,) = (outside / "source").iterdir()
    usage = outside / "usage"
    timer = ["time", "-o", usage, "-f", "%e %U %S %M"]
    pip = [sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", outside / "built", source]
    run(*timer, *pip, **compiler_cache(outside))
    seconds, user, system, kibibytes = map(float, usage.read_text().split())
    (wheel,) = (outside / "built").iterdir()
    return Build(wheel, source / "build/CMakeFiles", seconds, user + system, int(kibibytes) << 10)


@pytest.fixture(scope="session")
def repaired_wheel(outside, build):
    run(sys.executable, "-m", "auditwheel", "repair", "-w", outside / "repaired", build.wheel)
    (wheel,) = (outside / "repaired").iterdir()
    return wheel


@pytest.fixture(scope="session")
def installed(outside, repaired_wheel):
    """A new environment with the wheel in it."""
    venv = Venv(outside / "from-wheel")
    venv.install(repaired_wheel)
    return venv
