"""Secret rotations: CCK's transposition and the walk against the barrel shifter; mul_sparse."""

import ctypes

import numpy as np
import pytest

import gf2ring
from gf2ring import Ring

from . import compiled
from .timing import Side, call

WEIGHTS = {12323: 71, 24659: 103, 40973: 137}


def rotations(library, name, a, amounts):
    """A side for the sum of a x^-amount, whose result is its words as bytes."""
    size, pointer = ctypes.c_size_t, ctypes.c_void_p
    signature = ctypes.CFUNCTYPE(None, size, pointer, pointer, size, pointer, size)
    kernel = signature(pointer.in_dll(library, name).value)
    out, amounts = np.zeros_like(a.words), amounts.astype(np.uint32)
    return Side(
        lambda n: kernel(n, out.ctypes, a.words.ctypes, a.r, amounts.ctypes, len(amounts)),
        result=out.tobytes,
    )


@pytest.mark.parametrize("name", compiled.FLAGS)
def test_rotations(bench, tmp_path, name):
    if name not in gf2ring.backends():
        pytest.skip(f"this CPU has no {name}")
    library = compiled.load(
        tmp_path, name, "rotations.cpp", "kernels/rotation/generic_walk.cpp", "base/scratch.cpp"
    )
    for r, d in WEIGHTS.items():
        a, h = Ring(r).random(seed=1), Ring(r).random(weight=d, seed=1)
        barrel = {"barrel shifter": rotations(library, "barrel", a, h.support())}
        for way in ("transposition", "walking"):
            bench.versus(
                f"d rotations by {way}",
                f"r = {r}",
                {name: rotations(library, way, a, h.support())},
                barrel,
                expect=(a * h.conjugate()).words.tobytes(),
                seconds=0.05,
            )


@pytest.mark.parametrize("r", WEIGHTS)
def test_mul_sparse(bench, fast_backends, r):
    for backend in fast_backends:
        ring = Ring(r, backend=backend)
        a, h = ring.random(16, seed=1), ring.random(16, weight=WEIGHTS[r], seed=1)
        ours = {backend: call(lambda a=a, h=h: a.mul_sparse(h), per=16)}
        dense = {"dense product": call(lambda a=a, h=h: a * h, per=16)}
        bench.versus("mul_sparse", f"r = {r}", ours, dense, seconds=0.05)
