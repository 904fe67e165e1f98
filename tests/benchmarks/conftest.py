"""The benchmarks' fixtures, and the report at the end of a run."""

import dataclasses
import json
import os
import platform
from pathlib import Path

import pytest

import gf2ring

from .recorder import Recorder
from .table import markdown

FOLDER = Path(os.environ.get("GF2RING_BENCH_OUT", Path(__file__).parents[2] / "build" / "bench"))
_rows = []


@pytest.fixture
def bench(benchmark):
    FOLDER.mkdir(parents=True, exist_ok=True)
    yield Recorder(benchmark, _rows, FOLDER)
    benchmark.skipped = not benchmark.extra_info  # a row of memory, say, has no race to warn of


@pytest.fixture(scope="session")
def fast_backends():
    """The vector backends of this CPU, best first, or else its best one."""
    usable = gf2ring.backends()
    return [name for name in usable if name not in ("portable", "m4_ref")] or [usable[0]]


def _machine():
    import cpuinfo

    cpu = cpuinfo.get_cpu_info()
    return {
        "cpu": cpu.get("brand_raw", platform.machine()),
        "family": cpu.get("family"),
        "compiler": gf2ring._core.backend.compiler,
        "python": platform.python_version(),
        "version": gf2ring.__version__,
    }


def pytest_terminal_summary(terminalreporter):
    if not _rows:
        return
    machine = _machine()
    table = markdown(_rows, machine)
    results = {"machine": machine, "rows": [dataclasses.asdict(row) for row in _rows]}
    (FOLDER / "results.json").write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    (FOLDER / "table.md").write_text(table + "\n", encoding="utf-8")
    terminalreporter.write_line(f"\n{table}\n\nThe table, its JSON and the plots are in {FOLDER}")
