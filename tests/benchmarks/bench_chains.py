"""The search for addition chains, and inverses along them."""

import pytest

from gf2ring import Ring

from .process import in_new_process


def test_block_sizes(bench):
    setup = "import pandas; from gf2ring import explore"
    usage = in_new_process(setup, "sizes = explore.block_sizes(10**4, 5 * 10**4)", "len(sizes)")
    bench.record("block_sizes with chains", "10^4 to 5 x 10^4", usage.seconds, "s", at_most=2)


@pytest.mark.parametrize("r", [12157, 40829])
def test_inverse_along_a_chain(bench, r):
    a = Ring(r).random(unit=True, seed=1)
    sides = {
        name: lambda name=name: a.inverse("fermat", name) for name in ("dgk", "bp", "shortest")
    }
    for name, seconds in bench.race(sides).items():
        bench.record("Fermat's inverse", f"{name}, r = {r}", seconds, "s")
