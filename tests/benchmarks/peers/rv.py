"""Robert and Véron's products for AVX-512, as rv_products.cpp writes them from their paper."""

import ctypes
import functools
import tempfile
from pathlib import Path

from .. import compiled
from ..timing import Side, fastest

LEAVES = ("mul512", "karat_mult_1_512", "karat_mult_1_512_SB", "SB512")  # RV's names
# The splits above 2048 bits, as rv_products.cpp spells them. The first at each of HQC's sizes is
# the paper's. It has none for BIKE's, which take its Karatsuba, and schoolbook for the last words.
TREES = {
    12323: ("23", "32"),
    24659: ("43", "223"),
    40973: ("45", "225"),
    17669: ("3t",),
    35851: ("23t", "32t"),
    57637: ("25t", "52t"),
}


@functools.cache
def _builds():
    with tempfile.TemporaryDirectory() as folder:
        sources = "rv_products.cpp", "base/interrupt.cpp"
        return [
            compiled.load(Path(folder), "avx512", *sources, compiler=name)
            for name in compiled.COMPILERS
        ]


def product(r, a, b, leaves=LEAVES, trees=None):
    """Give the fastest of these trees over these leaves, by either compiler."""
    return fastest(
        _side(library, r, a, b, LEAVES.index(leaf), tree)
        for library in _builds()
        for leaf in leaves
        for tree in trees or TREES[r]
    )


def _side(library, r, a, b, leaf, tree):
    size = ctypes.c_size_t
    out, x, y = (ctypes.create_string_buffer(data, len(a) + 8) for data in (b"", a, b))
    return Side(
        lambda n: library.rv_product(size(n), out, x, y, size(r), size(leaf), tree.encode()),
        result=lambda: out.raw[: len(a)],
    )
