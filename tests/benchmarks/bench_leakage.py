"""BP's timing test, on every kind of secret computation."""

import pytest
from matplotlib.figure import Figure

import gf2ring
from gf2ring import Ring, bike, explore, hqc

R = 12323
THRESHOLD = 4.5
LEAKY = ("euclid", "brunner", "kobayashi")


def record(bench, result, backend, leaky=False):
    target = {"at_least" if leaky else "at_most": THRESHOLD}
    case = f"{result.what}, {len(result.fixed_ns)} calls of each kind"
    bench.record("timing leakage, abs(t)", case, abs(result.t), "", backend=backend, **target)


@pytest.mark.parametrize("operation", ["mul", "ksquare", "inverse"])
def test_ring(bench, fast_backends, operation):
    methods = gf2ring.methods(operation)
    for backend in fast_backends:
        figure = Figure(figsize=(10, 2.6 * ((len(methods) + 1) // 2)), layout="constrained")
        for i, method in enumerate(methods, 1):
            result = explore.leakage(Ring(R, backend=backend), operation, method=method)
            record(bench, result, backend, method in LEAKY)
            explore.plot_leakage(result, figure.add_subplot((len(methods) + 1) // 2, 2, i))
        figure.savefig(bench.folder / f"leakage-{operation}-{backend}.png")


@pytest.mark.parametrize("scheme", [bike, hqc], ids=["bike", "hqc"])
@pytest.mark.parametrize("level", [1, 3, 5])
def test_decapsulation(bench, fast_backends, scheme, level):
    for backend in fast_backends:
        kem = scheme.KEM(level, version="5.1", backend=backend)
        record(bench, explore.leakage(kem, "decaps"), backend)
