"""BIKE's decoders and hashes in plain Python, on sets of positions and on integers."""

import functools
import hashlib
import math
from fractions import Fraction

LEVELS = {1: (12323, 71, 134), 3: (24659, 103, 199), 5: (40973, 137, 264)}
LINES = {1: ("13.53", "0.0069722"), 3: ("15.2588", "0.005265"), 5: ("17.8785", "0.00402312")}
BIKE_FLIP_LINES = {
    1: (11.101432337243956, 0.006254868353074983),
    3: (13.282669604666431, 0.004533882596007288),
    5: (15.430866686308178, 0.0036083738659016262),
}


@functools.cache
def _excess_errors(r, d, t):
    rho = {k: math.comb(2 * d, k) * math.comb(2 * r - 2 * d, t - k) for k in range(1, t + 1, 2)}
    return Fraction(sum((k - 1) * p for k, p in rho.items()), sum(rho.values()))


def model_threshold(r, d, t, weight):
    x = weight * _excess_errors(r, d, t)
    p1, p0 = (weight + x) / (t * d), ((2 * d - 1) * weight - x) / ((2 * r - t) * d)
    if p1 >= 1:
        return d
    q = math.log((1 - p0) / (1 - p1))
    theta = (math.log((2 * r - t) / t) + d * q) / (math.log(p1 / p0) + q)
    return min(max(math.ceil(theta), (d + 1) // 2), d)


def level_rule(level, algorithm, d, weight):
    if algorithm == "bike_flip":
        intercept, slope = map(Fraction, BIKE_FLIP_LINES[level])
        return intercept + slope * weight
    intercept, slope = map(Fraction, LINES[level])
    return max(math.floor(intercept + slope * weight), (d + 1) // 2)


def step_kinds(algorithm, iterations):
    black_gray = ["mark", "black", "gray"]
    return {
        "bgf": black_gray + ["plain"] * (iterations - 1),
        "bg": black_gray * iterations,
        "backflip": ["backflip"] * iterations,
    }.get(algorithm, ["plain"] * iterations)


def decode(options, h, syndrome, rule):
    """Return the estimate, as pairs (block, j), and (threshold, flips, weight) for each step.

    `options` has the attributes of a Decoder. `h` is two supports and `syndrome` is one.
    `rule(weight, initial_weight, step, errors_left)` gives the threshold before BIKE-Flip's floor.
    """
    r, majority = options.r, (options.d + 1) // 2
    positions = [(block, j) for block in (0, 1) for j in range(r)]
    s, e, trace = set(syndrome), set(), []
    black, gray, undo_at, first = set(), set(), {}, None

    def flip(chosen):
        e.symmetric_difference_update(chosen)
        for block, j in chosen:
            s.symmetric_difference_update((j + p) % r for p in h[block])

    for step, kind in enumerate(step_kinds(options.algorithm, options.iterations)):
        if not s:
            trace.append((0, 0, 0))
            continue
        counter = {(block, j): sum((j + p) % r in s for p in h[block]) for block, j in positions}
        if kind in ("black", "gray"):
            threshold, candidates = options.masked_threshold, black if kind == "black" else gray
        else:
            left = max(1, options.t - len(e)) if kind == "backflip" else options.t
            threshold, candidates = rule(len(s), len(syndrome), step, left), positions
        if options.algorithm == "bike_flip":
            first = Fraction(threshold) if step == 0 else first
            floor = first + (majority - first) * min(step, 3) / 3
            threshold = math.ceil(max(threshold, floor + options.delta))

        chosen = {x for x in candidates if counter[x] >= threshold}
        if kind == "mark":
            black = chosen
            gray = {x for x in positions if 0 < threshold - counter[x] <= options.gray_margin}
        if kind == "backflip":
            c0, c1 = options.lifetime
            for x in chosen - e:
                undo_at[x] = step + min(max(math.floor(c0 + c1 * (counter[x] - threshold)), 1), 5)
        flip(chosen)
        due = {x for x in e if undo_at.get(x) == step} if s else set()
        flip(due)
        trace.append((threshold, len(chosen) + len(due), len(s)))
    return e, trace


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
