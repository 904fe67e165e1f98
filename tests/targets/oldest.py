"""Run the tests on the oldest Python, with each requirement at its declared minimum.

Usage: python -m targets.oldest DIRECTORY [OPTIONS FOR PYTEST]
"""

import re
import subprocess
import sys
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement

from targets.installs import ROOT, Venv, declared_minimum, environment, find_python


def pinned(text):
    requirement = Requirement(text)
    floors = [part.version for part in requirement.specifier if part.operator in (">=", "==", "~=")]
    assert floors, f"pyproject.toml declares no minimum for {requirement.name}"
    return f"{requirement.name}=={floors[0]}"


def requirements(extra):
    for requirement in map(Requirement, requires("gf2ring")):
        if not requirement.marker or requirement.marker.evaluate({"extra": extra}):
            if requirement.name == "gf2ring":
                for nested in requirement.extras:
                    yield from requirements(nested)
            else:
                yield str(requirement)


def main(directory, *options):
    backend = re.search(
        r"^requires = \[(.*)\]", (ROOT / "pyproject.toml").read_text(), re.MULTILINE
    )
    pins = sorted({*map(pinned, [*requirements("test"), *re.findall(r'"(.*?)"', backend[1])])})
    print(*pins, flush=True)
    directory = Path(directory).resolve()
    venv = Venv(directory, find_python(declared_minimum('requires-python = "')))
    venv.run("pip", "install", "--prefer-binary", *pins)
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
