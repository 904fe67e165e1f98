"""What a measurement was taken on."""

import platform
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def cpu_name() -> str:
    """Return the processor's model name, or failing that its architecture."""
    with suppress(OSError, subprocess.SubprocessError):
        if platform.system() == "Darwin":
            command = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.check_output(command, text=True).strip()
        for line in Path("/proc/cpuinfo").read_text(errors="replace").splitlines():
            if line.startswith("model name"):
                return " ".join(line.partition(":")[2].split())
    return platform.processor() or platform.machine()
