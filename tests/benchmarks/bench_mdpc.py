"""Counters against products, and each decoder against a trial of BGF, at level 1."""

import pytest

from gf2ring import Ring, mdpc
from gf2ring.experiments._dfr._simulator import run_trials
from gf2ring.experiments._dfr._streams import make_stream
from mdpc.examples import black_gray_flip

from .process import in_new_process
from .timing import call

R, D, T = 12323, 71, 134


def trials(backend, count, per_step=False, blocks=2, **options):
    decoder = mdpc.Decoder(R, D, T, blocks=blocks, backend=backend, **options)
    stream = make_stream(R, D, T, 1, "fresh", "uniform", blocks)
    units = int(run_trials(decoder, stream, 0, count).steps.sum()) if per_step else count
    return call(lambda: run_trials(decoder, stream, 0, count), per=units)


@pytest.mark.parametrize(
    ("what", "target", "count", "operation"),
    [
        ("mdpc.counters", 6, 16, lambda h, a, b: mdpc.counters(h, a)),
        ("correlate, dense", 60, 4, lambda h, a, b: a.correlate(b)),
        ("distance_spectrum of a key block", 5, 8, lambda h, a, b: h.distance_spectrum()),
    ],
)
def test_counting(bench, fast_backends, what, target, count, operation):
    for backend in fast_backends:
        ring = Ring(R, backend=backend)
        h, (a, b) = ring.random(count, weight=D, seed=1), ring.random((2, 64), seed=2)
        operands = h, a[:count], b[:count]
        sides = {
            "ours": call(lambda operands=operands: operation(*operands), per=count),
            "product": call(lambda a=a, b=b: a * b, per=64),
        }
        times = bench.race(sides, seconds=0.1)
        ratio = times["ours"] / times["product"]
        bench.record(what, f"r = {R}", ratio, "products", backend=backend, at_most=target)


@pytest.mark.parametrize(
    ("what", "target", "count", "options"),
    [
        ("three blocks", 1.7, 100, {"blocks": 3, "threshold": "level1"}),
        ("BGF as an Algorithm", 8, 40, {"algorithm": mdpc.Algorithm(black_gray_flip, name="BGF")}),
        ("BF-Max", 20, 10, {"algorithm": "bf_max"}),
        (
            "an iteration of min-sum",
            40,
            1,
            {"algorithm": "min_sum", "iterations": 20, "per_step": True},
        ),
    ],
)
def test_decoders(bench, fast_backends, what, target, count, options):
    for backend in fast_backends:
        sides = {
            "ours": trials(backend, count, **options),
            "bgf": trials(backend, 100, threshold="level1"),
        }
        times = bench.race(sides, seconds=0.2)
        ratio = times["ours"] / times["bgf"]
        bench.record(what, "level 1", ratio, "BGF trials", backend=backend, at_most=target)


@pytest.mark.parametrize("count", [1000, 20000])
def test_memory_of_an_algorithm(bench, count):
    setup = f"""
from gf2ring import mdpc
from gf2ring.experiments._dfr import _simulator, _streams
def fixed(trials):
    for threshold in (46, 42, 38, 36):
        trials.flip(trials.counters() >= threshold)
decoder = mdpc.Decoder({R}, {D}, {T}, algorithm=mdpc.Algorithm(fixed, name="fixed"))
stream = _streams.make_stream({R}, {D}, {T}, 1, "fresh", "uniform")
"""
    run = in_new_process(setup, f"_simulator.run_trials(decoder, stream, 0, {count})")
    bench.record(
        "memory with an Algorithm", f"{count} trials", run.peak_bytes / 1e6, "MB", at_most=100
    )
