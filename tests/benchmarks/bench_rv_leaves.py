"""RV's four 512-bit kernels under Karatsuba, against the library's product."""

import pytest

import gf2ring
from gf2ring import Ring

from .peers import rv
from .timing import call

BATCH = 16


@pytest.mark.skipif("avx512" not in gf2ring.backends(), reason="RV's kernels need avx512")
@pytest.mark.parametrize(("r", "tree"), [(4096, "2"), (16384, "42"), (65536, "442")])
def test_leaves(bench, r, tree):
    a, b = Ring(r, backend="avx512").random((2, BATCH), seed=1)
    ours = {"avx512": call(lambda: a * b, BATCH, convert=lambda c: c[0].to_bytes())}
    data = a[0].to_bytes(), b[0].to_bytes()
    peers = {leaf: rv.product(r, *data, [leaf], [tree]) for leaf in rv.LEAVES}
    expect = (a[0] * b[0]).to_bytes()
    bench.versus("product, against RV's leaves", f"r = {r}", ours, peers, expect=expect)
