"""BIKE's sampler and hashes in plain Python, on integers."""

import hashlib

LEVELS = {1: (12323, 71, 134), 3: (24659, 103, 199), 5: (40973, 137, 264)}


def sample(seed, weights, n):
    """Return a list of distinct positions below n for each weight, from one stream."""
    stream = hashlib.shake_256(seed).digest(4 * sum(weights))
    words = (int.from_bytes(stream[i : i + 4], "little") for i in range(0, len(stream), 4))
    lists = []
    for weight in weights:
        p = []
        for i in reversed(range(weight)):
            candidate = i + (next(words) * (n - i) >> 32)
            p.insert(0, i if candidate in p else candidate)
        lists.append(p)
    return lists


def error(m, r, weight):
    """H: return the supports of e0 and e1."""
    (p,) = sample(m, [weight], 2 * r)
    return [j for j in p if j < r], [j - r for j in p if j >= r]


def short_hash(*pieces):
    """L and K."""
    return hashlib.sha3_384(b"".join(pieces)).digest()[:32]


def times_sparse(a, support, r):
    """Return the integer a times the sum of x^p, modulo x^r - 1."""
    product = 0
    for p in support:
        product ^= a << int(p)
    return (product ^ product >> r) & ((1 << r) - 1)
