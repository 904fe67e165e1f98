"""Interpreters, and virtual environments outside the checkout to install the package in."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMPUTE = Path(__file__).with_name("compute.py")

# Nothing here may reach the checkout's package, or override what is under test.
_HIDDEN = ("PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV", "GF2RING_", "OPENBLAS_")


def environment(**variables):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(_HIDDEN)}
    kept["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{kept['PATH']}"
    return kept | {name: str(value) for name, value in variables.items()}


def run(*command, cwd=None, **variables):
    """Run a command that must succeed, and return what it printed."""
    command = [str(part) for part in command]
    env = environment(**variables)
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert result.returncode == 0, f"{command} failed:\n{result.stdout}\n{result.stderr}"
    return result.stdout


def declared_pythons():
    """The versions that wheels are built for, oldest first."""
    minors = re.findall(r'"cp3(\d+)-\*"', (ROOT / "cibuildwheel.toml").read_text())
    return [f"3.{minor}" for minor in sorted(map(int, minors))]


def declared_minimum(pattern):
    """The version that follows this pattern and `>=` in pyproject.toml."""
    return re.search(pattern + r">=([\d.]+)", (ROOT / "pyproject.toml").read_text())[1]


def find_python(version):
    """That Python from the PATH or from pyenv, or else from conda-forge."""
    prefix = ROOT / "build" / f"python{version}"
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    candidates = [shutil.which(f"python{version}"), shutil.which("python", path=prefix / "bin")]
    for python in filter(None, [*candidates, *pyenv.glob(f"versions/{version}.*/bin/python")]):
        # pyenv's shims exist for versions that are not active, and Debian's Python may lack venv.
        if subprocess.run([python, "-c", "import ensurepip"], capture_output=True).returncode == 0:
            return python
    assert shutil.which("micromamba"), f"put python{version} on the PATH, or install micromamba"
    channel = ["--override-channels", "-c", "conda-forge"]
    run("micromamba", "create", "-y", "-p", prefix, *channel, f"python={version}")
    return prefix / "bin" / "python"


def compiler_cache(directory):
    """Variables that let builds under this directory share the objects that they have in common."""
    return {
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "CMAKE_BUILD_PARALLEL_LEVEL": 2,
        "CCACHE_DIR": directory / "ccache",
        "CCACHE_BASEDIR": directory,
        "CCACHE_NOHASHDIR": 1,
        "CCACHE_SLOPPINESS": "pch_defines,time_macros",
        "SKBUILD_BUILD_DIR": "build",
        "TMPDIR": directory,
    }


class Venv:
    """A new virtual environment, whose commands run in its own directory."""

    def __init__(self, path, python=sys.executable):
        run(python, "-m", "venv", path)
        self.path = path
        self.python = path / "bin" / "python"

    def run(self, program, *arguments, **variables):
        return run(self.path / "bin" / program, *arguments, cwd=self.path, **variables)

    def install(self, *requirements, **variables):
        options = ["--no-cache-dir", "--only-binary", "numpy"]
        self.run("pip", "install", *options, *requirements, **variables)

    def versions(self):
        """The version of each package that did not come with the environment."""
        frozen = self.run("pip", "list", "--format=freeze", "--exclude=pip", "--exclude=setuptools")
        return dict(line.split("==") for line in frozen.split())

    def check(self):
        """The package must run its demonstration and compute correctly, with numpy alone."""
        assert set(self.versions()) == {"gf2ring", "numpy"}
        assert self.run("gf2ring", "demo").strip()
        return self.run("python", COMPUTE).split()
