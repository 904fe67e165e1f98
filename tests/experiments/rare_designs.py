"""Compares designs of the descent in the weight by their variance times their CPU time.

Usage: python -m experiments.rare_designs [REPLICAS]
It follows one band of BGF at level 1 to about 2^-37. With 32 replicas, chance alone moves a figure
by a quarter.
"""

import statistics
import sys
import time
from unittest import mock

from gf2ring import mdpc
from gf2ring.experiments._dfr._streams import make_stream
from gf2ring.experiments._rare import _walk
from gf2ring.experiments._rare._verdict import log2_mean

R, D, T, CAP, BASE, LAST = 12323, 71, 134, 5078, 152, 143
DESIGNS = {
    "32 chains, the default work for each": (32, {}),
    "8 chains, 4 times the moves": (8, {"RENEWAL": 0.5, "ONWARD_EVERY": 2, "SURVIVORS": 8}),
    "64 chains, half the moves": (64, {"RENEWAL": 0.06, "SURVIVORS": 2, "RETURNS": 2}),
    "32 chains, every decoding finished": (32, {"PATIENCE": 1}),
}


def replica(decoder, stream, index, chains):
    search = _walk.Search(decoder._native, decoder.backend, stream, index, chains, bool)
    walk = _walk.Walk(search, cap=CAP)
    walk.start(BASE)
    assert walk.climb(BASE, 2 * BASE)
    return [walk.visit(last=t == LAST) for t in range(walk.weight, LAST - 1, -1)][-1].log2_rate


def main(replicas=32):
    decoder = mdpc.Decoder(R, D, T, threshold="level1")
    stream = make_stream(R, D, T, 1, "fixed", "uniform")
    print("design | log2 of the rate | variance in bits^2 | seconds a replica | their product")
    for name, (chains, changes) in DESIGNS.items():
        with mock.patch.dict(vars(_walk), changes):
            start = time.process_time()
            logs = [replica(decoder, stream, index, chains) for index in range(replicas)]
        seconds, variance = (time.process_time() - start) / replicas, statistics.variance(logs)
        figures = log2_mean(logs), variance, seconds, variance * seconds
        print(name, *(f"{figure:.2f}" for figure in figures), sep=" | ", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
