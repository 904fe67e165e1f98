"""Run the tests on the oldest Python with each requirement at its minimum, or on the newest of all.

Usage: python -m targets.versions oldest|newest DIRECTORY [OPTIONS FOR PYTEST]
"""

import re
import subprocess
import sys
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement

from targets.installs import (
    ROOT,
    Venv,
    declared_minimum,
    declared_pythons,
    environment,
    find_python,
)


def pinned(text):
    requirement = Requirement(text)
    floors = [part.version for part in requirement.specifier if part.operator in (">=", "==", "~=")]
    assert floors, f"pyproject.toml declares no minimum for {requirement.name}"
    return f"{requirement.name}=={floors[0]}"


def requirements(extra, python):
    for requirement in map(Requirement, requires("gf2ring")):
        marker, requirement.marker = requirement.marker, None
        if not marker or marker.evaluate({"extra": extra, "python_version": python}):
            if requirement.name == "gf2ring":
                for nested in requirement.extras:
                    yield from requirements(nested, python)
            else:
                yield str(requirement)


def main(end, directory, *options):
    python = {"oldest": declared_minimum('requires-python = "'), "newest": declared_pythons()[-1]}
    backend = re.search(
        r"^requires = \[(.*)\]", (ROOT / "pyproject.toml").read_text(), re.MULTILINE
    )
    wanted = {*requirements("test", python[end]), *re.findall(r'"(.*?)"', backend[1])}
    if end == "oldest":
        wanted = set(map(pinned, wanted))
    directory = Path(directory).resolve()
    venv = Venv(directory, find_python(python[end]))
    venv.run("pip", "install", "--prefer-binary", "--upgrade", "--upgrade-strategy=eager", *wanted)
    print(f"Python {python[end]}:", *map("==".join, venv.versions().items()), flush=True)
    venv.run(
        "pip",
        *("install", "--no-deps", "--no-build-isolation", ROOT),
        SKBUILD_BUILD_DIR=f"{directory}-objects",
        CMAKE_CXX_COMPILER_LAUNCHER="ccache",
        CCACHE_BASEDIR=ROOT,
        CCACHE_NOHASHDIR=1,
        CCACHE_SLOPPINESS="pch_defines,time_macros",
    )
    pytest = [venv.python, "-m", "pytest", "-q", "-n", "auto", "--dist", "loadfile", *options]
    return subprocess.run(pytest, cwd=ROOT, env=environment()).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
