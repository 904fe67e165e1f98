"""The trials that a seed stands for, in plain Python, as docs/trials.md defines them."""

import hashlib
import struct
from collections import Counter
from itertools import combinations, pairwise
from math import gcd

MASK = 2**64 - 1


def rotl(x, n):
    return (x << n | x >> (64 - n)) & MASK


def split_mix(z):
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
    z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
    return z ^ z >> 31


class Generator:
    def __init__(self, label, index):
        key = struct.unpack("<4Q", hashlib.shake_256(label.encode()).digest(32))
        self.state = [split_mix(word + index * 0x9E3779B97F4A7C15 & MASK) for word in key]

    def next(self):
        a, b, c, d = self.state
        self.state = [a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17 & MASK), rotl(b ^ d, 45)]
        return rotl(a + d & MASK, 23) + a & MASK

    def below(self, n):
        while True:
            value, fraction = divmod((self.next() >> 32) * n, 2**32)
            if fraction >= 2**32 % n:
                return value

    def unit(self, r):
        while gcd(value := self.below(r), r) != 1:
            pass
        return value

    def subset(self, k, n):
        chosen = set()
        for last in range(n - k, n):
            value = self.below(last + 1)
            chosen.add(last if value in chosen else value)
        return chosen

    def composition(self, total, parts):
        cuts = sorted(cut + 1 for cut in self.subset(parts - 1, total - 1))
        return [b - a for a, b in pairwise([0, *cuts, total])]

    def near(self, word, k, shared, n):
        inside, outside = sorted(word), [i for i in range(n) if i not in word]
        chosen = {inside[i] for i in self.subset(shared, len(inside))}
        return chosen | {outside[i] for i in self.subset(k - shared, len(outside))}


def distances(block, r):
    return Counter(min((a - b) % r, (b - a) % r) for a, b in combinations(block, 2))


def overlaps(h0, h1, r):
    return Counter((a - b) % r for a in h0 for b in h1)


def rotated(block, shift, r, first=0):
    return {first + (position + shift) % r for position in block}


def draw_key(g, r, d, kind, m):
    if kind == "fresh":
        return g.subset(d, r), g.subset(d, r)
    if kind == "fixed":
        return draw_key(Generator(f"gf2ring fixed key {r} {d} {m:x}", 0), r, d, "fresh", 0)
    if kind == "filtered":
        blocks = iter(lambda: g.subset(d, r), None)
        good = (block for block in blocks if max(distances(block, r).values()) < m)
        pairs = zip(good, good, strict=False)
        return next(pair for pair in pairs if max(overlaps(*pair, r).values()) < m)
    if kind == "type3":
        h0 = g.subset(d, r)
        return h0, g.near(rotated(h0, g.below(r), r), d, m, r)
    side, start, step = g.below(2), g.below(r), g.unit(r)
    if kind == "type1":
        terms = [*range(m), *(m + i for i in g.subset(d - m, r - m))]
    else:
        runs = zip(g.composition(d, d - m), g.composition(r - d, d - m), strict=True)
        pattern = "".join("1" * ones + "0" * zeros for ones, zeros in runs)
        terms = [i for i, bit in enumerate(pattern) if bit == "1"]
    weak, other = {(start + i * step) % r for i in terms}, g.subset(d, r)
    return (other, weak) if side else (weak, other)


def draw_word(g, r, key, kind):
    if kind == "2N":
        return draw_word(g, r, key, "N") ^ draw_word(g, r, key, "N")
    if kind == "N":
        side, shift = divmod(g.below(2 * r), r)
        return rotated(key[side], shift, r, side * r)
    shift = g.below(r)
    return rotated(key[1], shift, r) | rotated(key[0], shift, r, r)


def draw_error(g, r, t, key, kind, shared):
    if kind == "uniform":
        return g.subset(t, 2 * r)
    while True:
        word = draw_word(g, r, key, kind)
        if word and shared <= len(word) <= 2 * r - (t - shared):
            return g.near(word, t, shared, 2 * r)


def parse(name):
    kind, _, number = name.partition(":")
    return kind, int(number or 0)


def trial(r, d, t, seed, index, keys="fresh", errors="uniform"):
    """Return the supports of h0, h1, e0 and e1."""
    g = Generator(f"gf2ring trials {r} {d} {t} {keys} {errors} {seed:x}", index)
    key = draw_key(g, r, d, *parse(keys))
    error = draw_error(g, r, t, key, *parse(errors))
    return *key, {i for i in error if i < r}, {i - r for i in error if i >= r}
