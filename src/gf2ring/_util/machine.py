"""The machine: its processor, and the memory and CPUs that this process may use."""

import ctypes
import math
import os
import platform
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

_MEMBERSHIPS = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")


@cache
def cpu_name() -> str:
    """Return the processor's model name, or failing that its architecture."""
    with suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "win32":
            import winreg

            path = r"HARDWARE\DESCRIPTION\System\CentralProcessor\0"
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, path) as key:
                return " ".join(winreg.QueryValueEx(key, "ProcessorNameString")[0].split())
        if platform.system() == "Darwin":
            command = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.check_output(command, text=True).strip()
        for line in Path("/proc/cpuinfo").read_text(errors="replace").splitlines():
            if line.startswith("model name"):
                return " ".join(line.partition(":")[2].split())
    return platform.processor() or platform.machine()


def _cgroup_limits(controller: str, *files: str) -> Iterator[list[int]]:
    """Yield the numbers in these files, for each cgroup of this process that sets a limit there.

    A limit on an ancestor holds too: Slurm sets it on the job, and runs the process in a step.
    Version 1 has a folder for each controller; version 2 has one tree, and names no controller.
    """
    with suppress(OSError):  # only Linux has cgroups
        for line in _MEMBERSHIPS.read_text(errors="replace").splitlines():
            _, controllers, path = line.split(":", 2)
            if controllers and controller not in controllers.split(","):
                continue
            group = PurePosixPath(path.lstrip("/"))
            for folder in (_CGROUPS / controllers / part for part in (group, *group.parents)):
                with suppress(OSError):
                    words = " ".join((folder / name).read_text() for name in files).split()
                    if all(map(str.isdecimal, words)):  # "max" and -1 mean no limit
                        yield list(map(int, words))


@cache
def memory_bytes() -> float:
    """Return the memory that this process may use, or infinity if the system does not say."""
    limits: list[float] = [math.inf]
    if sys.platform == "win32":
        status = (ctypes.c_uint64 * 8)(64)  # MEMORYSTATUSEX: its own size, then the memory's
        if ctypes.windll.kernel32.GlobalMemoryStatusEx(status):
            limits.append(status[1])
    else:
        with suppress(ValueError, OSError):
            limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    for name in ("memory.max", "memory.limit_in_bytes"):
        limits += (limit for (limit,) in _cgroup_limits("memory", name))
    return min(limits)


def usable_cpus() -> int:
    """Return how many CPUs this process may keep busy, given its affinity and its CPU quota."""
    counts = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()]
    for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        counts += (math.ceil(quota / period) for quota, period in _cgroup_limits("cpu", *files))
    return min(count or 1 for count in counts)
