"""The installed wheel on emulated processors, which fault on any instruction that they lack."""

import platform

import pytest

from targets.installs import COMPUTE, run

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 wheel")


@pytest.mark.parametrize(
    ("cpu", "backends"),
    [
        ("Nehalem", ["portable", "m4_ref"]),
        ("SandyBridge", ["portable", "m4_ref"]),
        ("Haswell", ["avx2", "portable", "m4_ref"]),
    ],
)
def test_picks_its_backend_and_computes(installed, cpu, backends):
    output = run("qemu-x86_64", "-cpu", cpu, installed.python, COMPUTE, cwd=installed.path)
    assert output.split() == backends
