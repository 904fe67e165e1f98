"""Products from r = 2000 to 2^28: time, memory, threads and Ctrl-C."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from gf2ring import Ring

from .bench_methods import longest_wait
from .peers.general import ntl
from .process import in_new_process
from .timing import call

LARGEST = 2**28


def products(r, backend=None, threads=1):
    """A batch of 64 at small r, and one product at large r."""
    count = 64 if r <= 100_000 else 1
    a, b = Ring(r, backend=backend, threads=threads).random((2, count), seed=1)
    return call(lambda: a * b, per=count, convert=lambda c: c[0].to_bytes())


def test_smooth_curve(bench, fast_backends):
    """The grid is joined by the worst sizes for the FFT: just past each of its steps."""
    grid = np.r_[np.geomspace(2000, 2**22, 120), np.geomspace(2**22, LARGEST, 13)[1:]]
    steps = [int(2**k * part) + 500 for k in (17, 20, 23, 26) for part in (1, 1.25, 1.5)]
    sizes = np.unique([*grid.round().astype(int), *steps])
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for backend in fast_backends:
        times = bench.race({r: products(r, backend) for r in sizes.tolist()}, seconds=0.03)
        nanos = 1e9 * np.array(list(times.values())) / sizes
        curve = np.exp(np.polynomial.Polynomial.fit(np.log(sizes), np.log(nanos), 4)(np.log(sizes)))
        worst = np.argmax(nanos / curve)
        bench.record(
            "product, most above a smooth curve",
            f"r = {sizes[worst]}, of {len(sizes)} from 2000 to 2^28",
            100 * (nanos[worst] / curve[worst] - 1),
            "%",
            backend=backend,
            at_most=25,
        )
        (dots,) = axes.loglog(sizes, nanos, ".", markersize=4, label=backend)
        axes.fill_between(sizes, curve, 1.25 * curve, color=dots.get_color(), alpha=0.2, lw=0)
    axes.set(xlabel="r", ylabel="ns for a product, divided by r")
    axes.set_title("The bands go from a quartic fit to 25% above it", fontsize="medium")
    axes.grid(which="both", alpha=0.2)
    axes.legend()
    figure.savefig(bench.folder / "product-curve.svg", metadata={"Date": None})


@pytest.mark.parametrize("r", [2**17 - 1, 2**20 - 1, 2**20 + 2**12, 2**22 - 1, 2**24 - 1])
def test_against_ntl(bench, fast_backends, r):
    a, b = (x[0].to_bytes() for x in Ring(r).random((2, 1), seed=1))
    peer = ntl.product(r, a, b)
    ours = {backend: products(r, backend) for backend in fast_backends}
    bench.versus("long product", f"r = {r}", ours, {"NTL": peer}, expect=peer.once())


def test_largest(bench):
    sides = {threads: products(LARGEST, threads=threads) for threads in (1, 2)}
    times = bench.race(sides, seconds=2)
    assert sides[1].result() == sides[2].result()
    case = "r = 2^28"
    gain = times[1] / times[2]
    bench.record("one product on two threads", case, gain, "x", seconds=times[1], at_least=1.6)
    bench.record("longest wait for Ctrl-C", case, longest_wait(sides[1].once), "s", at_most=1)

    setup = f"import gf2ring; a, b = gf2ring.Ring({LARGEST}).random(2, seed=1)"
    elements = 2 + in_new_process(setup, "c = a * b").peak_bytes / (LARGEST / 8)
    bench.record("memory of a product and its operands", case, elements, "elements", at_most=10)
