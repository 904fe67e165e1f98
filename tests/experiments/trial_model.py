"""The trials that a seed stands for, in plain Python, as docs/result-files.md defines them."""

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


def two_blocks(g, blocks):
    if blocks == 2:
        return 0, 1
    one = g.below(blocks)
    return sorted([one, (one + 1 + g.below(blocks - 1)) % blocks])


def gather(g, r, k, m, eps):
    start, inside = g.below(r), rotated(g.subset(k - eps - 1, m - 1), 1, r)
    return rotated({0} | inside | rotated(g.subset(eps, r - m), m, r), start, r)


def label(text, blocks):
    return f"gf2ring {text}" if blocks == 2 else f"gf2ring {text} blocks {blocks}"


def draw_key(g, r, d, blocks, kind, m=0, eps=0):
    def fresh(but=None, special=None):
        return [special if b == but else g.subset(d, r) for b in range(blocks)]

    if kind == "fresh":
        return fresh()
    if kind == "fixed":
        g = Generator(label(f"fixed key {r} {d} {m:x}", blocks), 0)
        return fresh()
    if kind == "filtered":
        drawn = iter(lambda: g.subset(d, r), None)
        good = (block for block in drawn if max(distances(block, r).values()) < m)
        return next(
            key
            for key in zip(*[good] * blocks, strict=False)
            if all(max(overlaps(*pair, r).values()) < m for pair in combinations(key, 2))
        )
    if kind == "gathering":
        return fresh(0, gather(g, r, d, m, eps))
    if kind == "type3":
        b, c = two_blocks(g, blocks)
        key = fresh(c)
        key[c] = g.near(rotated(key[b], g.below(r), r), d, m, r)
        return key
    side, start, step = g.below(blocks), g.below(r), g.unit(r)
    if kind == "type1":
        terms = [*range(m), *(m + i for i in g.subset(d - m, r - m))]
    else:
        runs = zip(g.composition(d, d - m), g.composition(r - d, d - m), strict=True)
        pattern = "".join("1" * ones + "0" * zeros for ones, zeros in runs)
        terms = [i for i, bit in enumerate(pattern) if bit == "1"]
    return fresh(side, {(start + i * step) % r for i in terms})


def draw_word(g, r, key, kind):
    if kind == "2N":
        return draw_word(g, r, key, "N") ^ draw_word(g, r, key, "N")
    if kind == "N":
        side, shift = divmod(g.below(len(key) * r), r)
        return rotated(key[side], shift, r, side * r)
    (b, c), shift = two_blocks(g, len(key)), g.below(r)
    return rotated(key[c], shift, r, b * r) | rotated(key[b], shift, r, c * r)


def draw_error(g, r, t, key, kind, number=0, second=1):
    n = len(key) * r
    if kind == "uniform":
        return g.subset(t, n)
    if kind == "gathering":
        first = gather(g, r, t // len(key), number, second)
        return first | {r + i for i in g.subset(t - len(first), n - r)}
    if kind == "pair":
        word = set()
        while len(word) < 2 * second:
            if not word & (pair := rotated({0, number}, g.below(r), r)):
                word |= pair
        return g.near(word, t, len(word), n)
    while True:
        word = draw_word(g, r, key, kind)
        if word and number <= len(word) <= n - (t - number):
            return g.near(word, t, number, n)


def parse(name):
    kind, *numbers = name.split(":")
    return kind, *map(int, numbers)


def trial(r, d, t, seed, index, keys="fresh", errors="uniform", blocks=2):
    """Return the support of each block of the key, and then of each block of the error."""
    g = Generator(label(f"trials {r} {d} {t} {keys} {errors} {seed:x}", blocks), index)
    key = draw_key(g, r, d, blocks, *parse(keys))
    error = draw_error(g, r, t, key, *parse(errors))
    return *key, *({i % r for i in error if i // r == b} for b in range(blocks))
