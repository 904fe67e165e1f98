"""Compares designs of the descent in the weight by their variance times their CPU time.

Run it with: PYTHONPATH=tests python -m experiments.rare_designs [REPLICAS]
With 32 replicas, chance alone moves a figure by a quarter.
"""

import statistics
import sys
import time
from unittest import mock

from gf2ring import mdpc
from gf2ring.experiments._rare import _walk
from gf2ring.experiments._rare._verdict import log2_mean
from gf2ring.experiments._streams import make_stream

R, D, T, START, LAST = 587, 15, 18, 24, 20
DESIGNS = {
    "the default": {},
    "16 chains, 32 moves": {"CHAINS": 16, "MOVES": 32, "SURVIVORS": 8, "RETURNS": 8},
    "64 chains, 8 moves": {"CHAINS": 64, "SURVIVORS": 2, "RETURNS": 2},
    "4 chains, 128 moves": {"CHAINS": 4, "MOVES": 128, "SURVIVORS": 32, "RETURNS": 32},
    "16 chains, 4 moves": {"CHAINS": 16, "MOVES": 4, "SURVIVORS": 8, "RETURNS": 8},
    "no burn-in": {"BURN_IN": 0},
    "a step onward every third round": {"ONWARD_EVERY": 3, "SURVIVORS": 2},
}


def replica(decoder, stream, index):
    search = _walk.Search(decoder._native, decoder.backend, stream, index, _walk.CHAINS, bool)
    walk = _walk.Walk(search)
    walk.count(START, 0, 256, 10**6)
    return [walk.visit(last=t == LAST) for t in range(START, LAST - 1, -1)][-1].log2_rate


def main(replicas=32):
    decoder = mdpc.Decoder(R, D, T, threshold="model")
    stream = make_stream(R, D, T, 1, "fixed", "uniform")
    print("design, log2 of the rate, variance in bits^2, seconds a replica, their product")
    for name, changes in DESIGNS.items():
        with mock.patch.dict(vars(_walk), changes):
            start = time.process_time()
            logs = [replica(decoder, stream, index) for index in range(replicas)]
        seconds, variance = (time.process_time() - start) / replicas, statistics.variance(logs)
        print(f"{name}, {log2_mean(logs):.2f}, {variance:.3f}, {seconds:.3f}", end=", ")
        print(f"{variance * seconds:.4f}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
