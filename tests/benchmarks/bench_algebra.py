"""Cyclic codes, and the extractors of the guide on privacy amplification."""

import re
from pathlib import Path

import pytest
import sympy

from gf2ring import Ring

from .process import MB, in_new_process

GUIDE = Path(__file__).parents[2] / "docs" / "privacy-amplification.md"


@pytest.mark.parametrize("r", [4095, 65535, 99991, 2**18 - 1])
def test_factors(bench, r):
    setup = f"import gf2ring; R = gf2ring.Ring({r})"
    usage = in_new_process(setup, "found = R.factors()", "len(found)")
    bench.record("factors", f"r = {r}, {usage.value:.0f} factors", usage.seconds, "s")


@pytest.mark.parametrize("r", [10**4, 10**5, 10**6])
def test_division(bench, r):
    R = Ring(r)
    a, b = R.random(seed=1), R.from_int(int(R.random(seed=2)) >> r // 2)
    times = bench.race({"divmod": lambda: divmod(a, b), "product": lambda: a * b})
    for name, seconds in times.items():
        bench.record("division by half the degree", f"{name}, r = {r}", seconds, "s")


@pytest.mark.parametrize("n", [10**6, 10**8])
@pytest.mark.parametrize("name", ["toeplitz", "modified_toeplitz", "circulant", "randextract"])
def test_extractors(bench, name, n):
    """The circulant extractor takes the next n that suits it."""
    if name == "randextract" and n > 10**6:
        pytest.skip("it takes 260 bytes for each bit of input")
    while name == "circulant" and not (sympy.isprime(n + 1) and sympy.is_primitive_root(2, n + 1)):
        n += 1
    m = n // 2
    seed_bits, statement = {
        "toeplitz": (n + m - 1, "toeplitz(data, seed)"),
        "modified_toeplitz": (n - 1, f"modified_toeplitz(data, seed, {m})"),
        "circulant": (n + 1, f"circulant(data, seed, {m})"),
        "randextract": (n + m - 1, f"ToeplitzHashing({n}, {m}).extract(data, seed)"),
    }[name]
    setup = re.search(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)[1]
    setup += "from randextract import ToeplitzHashing\n" * (name == "randextract")
    setup += f"data, seed = (Ring(k).random(seed=k).bits() for k in ({n}, {seed_bits}))"
    usage = in_new_process(setup, f"out = {statement}", "len(out)", runs=3 if n < 10**7 else 1)
    assert usage.value == m
    what, case = "extractors: time and peak memory", f"{name}, n = {n}"
    bench.record(what, case, usage.peak_bytes / MB, "MB", seconds=usage.seconds)
