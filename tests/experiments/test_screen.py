"""Tries that are given up early leave no bias. A checked build also recounts every counter."""

import math

import pytest

from gf2ring import experiments, mdpc
from gf2ring.experiments._dfr._streams import make_stream
from gf2ring.experiments._rare import _walk


def descend(r, blocks, block, cap, first, steps):
    """Return log2 of the rate so many steps below a weight or an overlap, and the decodings."""
    decoder = mdpc.Decoder(r, 15, 18, threshold="model", blocks=blocks)
    stream = make_stream(r, 15, 18, 1, "fixed", "uniform", blocks)
    search = _walk.Search(decoder._native, decoder.backend, stream, 0, 256, bool)
    walk = _walk.Walk(search, block, cap=cap)
    if block is None:
        walk.start(first)
    else:
        walk.count(18, first, 2000, 10**6)
    if cap:
        assert walk.climb(first + 2, 40)
        steps += walk.weight - first
    levels = [walk.visit(last=step == steps) for step in range(steps + 1)]
    assert not cap or levels[-1].syndromes.max() < cap
    return levels[-1].log2_rate, search.decodings


@pytest.fixture(autouse=True)
def always_hasty(monkeypatch):
    monkeypatch.setattr(_walk, "_FEW_ACCEPTED", 2)


@pytest.mark.parametrize(("r", "blocks", "cap"), [(503, 2, None), (563, 3, None), (503, 2, 504)])
def test_by_weight(r, blocks, cap):
    setting = {"threshold": "model", "keys": "fixed", "seed": 1, "blocks": blocks}
    count = experiments.dfr(r, 15, 18, **setting, trials=10**6, max_failures=100).dfr[0]
    assert descend(r, blocks, None, cap, 21, 3)[0] == pytest.approx(math.log2(count), abs=0.6)


def test_by_overlap(monkeypatch):
    hasty = descend(1019, 2, 1, None, 9, 2)
    monkeypatch.setattr(_walk, "PATIENCE", 1)
    patient = descend(1019, 2, 1, None, 9, 2)
    assert hasty != patient and hasty[0] == pytest.approx(patient[0], abs=0.5)
