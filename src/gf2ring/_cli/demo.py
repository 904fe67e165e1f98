"""Compute a BIKE-sized public key h1 / h0, check it, and show the times."""

import argparse
from collections.abc import Callable
from timeit import repeat

from gf2ring import Ring
from gf2ring._util.machine import cpu_name

_R, _D = 12323, 71


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--backend", help="one of those that `gf2ring info` lists as usable")
    parser.add_argument("--seed", type=int, help="draw the same secret every time")


def run(args: argparse.Namespace) -> None:
    ring = Ring(_R, backend=args.backend)
    h0, h1 = ring.random(2, weight=_D, seed=args.seed)
    h = h1 / h0
    if h * h0 != h1:
        raise ArithmeticError(f"(h1 / h0) * h0 is not h1 on the backend {ring.backend}")
    print(f"ring     GF(2)[x]/(x^{_R} - 1), as in BIKE level 1")
    print(f"backend  {ring.backend}, on {cpu_name()}")
    print(f"secret   h0 and h1, each of weight {_D}")
    print(f"public   h = h1 / h0, of weight {h.weight}, in {len(h.to_bytes())} bytes")
    print("check    h * h0 == h1: ok")
    print(f"product  {_microseconds(lambda: h * h0):8.1f} us")
    print(f"inverse  {_microseconds(h0.inverse):8.1f} us")
    print(f"h1 / h0  {_microseconds(lambda: h1 / h0):8.1f} us")


def _microseconds(call: Callable[[], object]) -> float:
    calls = 5
    return 1e6 * min(repeat(call, number=calls, repeat=20)) / calls
