"""The limits of a cgroup, as Docker and Slurm lay them out."""

import os

import pytest

from gf2ring import Ring
from gf2ring._util import machine

MIB = 2**20
LAYOUTS = {
    "Docker, version 2": ("0::/", {"memory.max": 300 * MIB, "cpu.max": "250000 100000"}),
    "Slurm, version 2": (
        "0::/slurm/job_7/step_0",
        {
            "slurm/job_7/memory.max": 300 * MIB,
            "slurm/job_7/cpu.max": "300000 100000",
            "slurm/job_7/step_0/memory.max": "max",
            "slurm/job_7/step_0/cpu.max": "max 100000",
            "slurm/job_8/memory.max": MIB,
        },
    ),
    "Docker, version 1, which mounts the container's group as the root": (
        "5:memory:/docker/a:b\n4:cpu,cpuacct:/docker/a:b\n1:name=systemd:/docker/a:b",
        {
            "memory/memory.limit_in_bytes": 300 * MIB,
            "cpu,cpuacct/cpu.cfs_quota_us": 150000,
            "cpu,cpuacct/cpu.cfs_period_us": 50000,
        },
    ),
}


@pytest.fixture
def confine(tmp_path, monkeypatch):
    def lay_out(memberships, files):
        for name, value in {"cgroup": memberships, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{value}\n")

    monkeypatch.setattr(machine, "_MEMBERSHIPS", tmp_path / "cgroup")
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    machine.memory_bytes.cache_clear()
    yield lay_out
    machine.memory_bytes.cache_clear()


@pytest.mark.parametrize("name", LAYOUTS)
def test_limits(confine, name):
    confine(*LAYOUTS[name])
    assert machine.memory_bytes() == 300 * MIB
    assert machine.usable_cpus() == 3


def test_no_limit(confine):
    assert machine.usable_cpus() == 64  # no file at all
    confine("1:cpu:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000})
    assert machine.usable_cpus() == 64
    assert 300 * MIB < machine.memory_bytes() < 2**50


def test_a_batch_beyond_the_limit_is_refused(confine):
    confine(*LAYOUTS["Slurm, version 2"])
    with pytest.raises(MemoryError, match="a batch of shape"):
        Ring(2**23).random(400, seed=1)
