import random

import numpy as np
import pytest

from gf2ring._core import shared_kernels

COUNTS = [0, 1, 2, 7, 8, 9, 15, 16, 17, 33, 40, 41, 63, 64, 65, 75, 128, 134, 264]


def model(words, n):
    p = [i + (u * (n - i) >> 32) for i, u in enumerate(words)]
    for i in reversed(range(len(p))):
        if p[i] in p[i + 1 :]:
            p[i] = i
    return p


@pytest.mark.parametrize("last_first", [False, True])
def test_fixed_weight(backend, last_first):
    rng = random.Random(1)
    for count in COUNTS:
        # A small n makes long chains of replacements, which real parameters almost never do.
        for n in (count + 1, count + 3, 2 * count + 1, 17669, 2**31 - 1):
            drawn = [rng.getrandbits(32) for _ in range(count)]
            for words in (drawn, [0] * count, [2**32 - 1] * count):
                stream = np.array(words[::-1] if last_first else words, "<u4").tobytes()
                p = shared_kernels.fixed_weight(backend, stream, n, last_first).tolist()
                assert p == model(words, n)
                assert len(set(p)) == count


@pytest.mark.parametrize("word_count", [1, 3, 4, 7, 8, 9, 127, 128, 129, 257, 901, 2049, 4200])
def test_add_support(backend, word_count):
    rng = random.Random(word_count)
    bits = 64 * word_count
    for count in COUNTS:
        first = rng.choice([0, 1, 12323])
        edges = [0, first, first + bits - 1, first + bits, first + 2**17, first + 2**25, 2**31 - 1]
        positions = [
            rng.choice(edges) if rng.random() < 0.2 else rng.randrange(first + bits + 99)
            for _ in range(count)
        ]
        value = rng.getrandbits(bits + 64)  # the last word lies outside, and must stay as it is
        words = np.frombuffer(value.to_bytes(8 * word_count + 8, "little"), np.uint64).copy()
        shared_kernels.add_support(backend, words[:-1], np.array(positions, np.uint32), first)
        for position in positions:
            if first <= position < first + bits:
                value ^= 1 << (position - first)
        assert int.from_bytes(words.tobytes(), "little") == value
