"""RV's four 512-bit kernels under Karatsuba, against the library's product."""

import ctypes

import numpy as np
import pytest

import gf2ring
from gf2ring import Ring

from . import compiled
from .timing import Side, call

LEAVES = ("mul512", "karat_mult_1_512", "karat_mult_1_512_SB", "SB512")  # RV's names
BATCH = 16


def plain_product(library, leaf, a, b):
    """A side whose result is the product modulo x^r - 1. The time leaves that reduction out."""
    size, pointer = ctypes.c_size_t, ctypes.c_void_p
    kernel = library.rv_product
    kernel.argtypes = size, size, pointer, pointer, pointer, size
    kernel.restype = None
    out = np.zeros((2, a.r // 64), np.uint64)
    return Side(
        lambda n: kernel(leaf, n, out.ctypes, a.words.ctypes, b.words.ctypes, a.r // 512),
        result=lambda: (out[0] ^ out[1]).tobytes(),
    )


@pytest.mark.skipif("avx512" not in gf2ring.backends(), reason="RV's kernels need avx512")
def test_leaves(bench, tmp_path):
    library = compiled.load(tmp_path, "avx512", "rv_leaves.cpp")
    for r in 4096, 16384, 65536:
        a, b = Ring(r, backend="avx512").random((2, BATCH), seed=1)
        ours = call(lambda a=a, b=b: a * b, BATCH, convert=lambda c: c[0].to_bytes())
        peers = {name: plain_product(library, i, a[0], b[0]) for i, name in enumerate(LEAVES)}
        expect = (a[0] * b[0]).to_bytes()
        bench.versus(
            "product, against RV's leaves", f"r = {r}", {"avx512": ours}, peers, expect=expect
        )
