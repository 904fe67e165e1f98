"""Show the version, the CPU, and the backends and methods."""

import argparse
import json
import platform
from typing import Any

import numpy as np

import gf2ring
from gf2ring._core import backend as native
from gf2ring._util.backends import resolve_backend
from gf2ring._util.machine import cpu_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("table", "json"), default="table")


def run(args: argparse.Namespace) -> None:
    facts: dict[str, Any] = {
        "version": gf2ring.__version__,
        "python": platform.python_version(),
        "numpy": np.__version__,
        "compiler": native.compiler,
        "cpu": cpu_name(),
        "backend": resolve_backend(None),
    }
    backends = native.status()
    methods = {slot: gf2ring.methods(slot) for slot in ("mul", "ksquare", "inverse")}
    if args.format == "json":
        print(json.dumps({**facts, "backends": backends, "methods": methods}, indent=2))
        return
    sections = {
        "gf2ring": facts,
        "backends": backends,
        "methods": {slot: " ".join(names) for slot, names in methods.items()},
    }
    for title, entries in sections.items():
        print(title)
        for name, value in entries.items():
            print(f"  {name:<10}{value}")
