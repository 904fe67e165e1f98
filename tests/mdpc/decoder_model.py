"""Every decoder in plain numpy, on the full parity-check matrix, as docs/decoders.md has them."""

import functools
import math
from fractions import Fraction
from types import SimpleNamespace

import numpy as np

from experiments.trial_model import MASK, Generator, split_mix

LINES = {1: ("13.53", "0.0069722"), 3: ("15.2588", "0.005265"), 5: ("17.8785", "0.00402312")}
BIKE_FLIP_LINES = {
    1: (11.101432337243956, 0.006254868353074983),
    3: (13.282669604666431, 0.004533882596007288),
    5: (15.430866686308178, 0.0036083738659016262),
}


@functools.cache
def _excess_errors(n, w, t):
    rho = {k: math.comb(w, k) * math.comb(n - w, t - k) for k in range(1, t + 1, 2)}
    return Fraction(sum((k - 1) * p for k, p in rho.items()), sum(rho.values()))


def model_threshold(r, d, t, weight, blocks=2, floor=True):
    n, w = blocks * r, blocks * d
    x = weight * _excess_errors(n, w, t)
    p1, p0 = (weight + x) / (t * d), ((w - 1) * weight - x) / ((n - t) * d)
    if not p0 < p1 < 1:
        return d
    q = math.log((1 - p0) / (1 - p1))
    theta = (math.log((n - t) / t) + d * q) / (math.log(p1 / p0) + q)
    return min(max(math.ceil(theta), (d + 1) // 2 if floor else 0), d)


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
        "bf_max": ["max"] * iterations,
        "step_by_step": ["drawn"] * iterations,
        "pickyfix": ["fix"] + ["picky"] * (iterations + 1),
        "sum_product": ["beliefs"] * iterations,
        "min_sum": ["beliefs"] * iterations,
    }.get(algorithm, ["plain"] * iterations)


def _generator(seed, syndrome):
    value = sum(1 << int(i) for i in np.flatnonzero(syndrome))
    words = (value >> 64 * i & MASK for i in range(-(-len(syndrome) // 64)))
    index = sum(split_mix(word + i * 0x9E3779B97F4A7C15 & MASK) for i, word in enumerate(words, 1))
    return Generator(f"gf2ring decoder {seed or 0:x}", index & MASK)


class Beliefs:
    def __init__(self, options, checks, syndrome):
        self.options, self.signs = options, 1 - 2.0 * syndrome[:, None]
        self.members = np.argsort(checks.ravel(), kind="stable").reshape(options.r, -1) // options.d
        self.prior = math.log((len(checks) - options.t) / options.t)
        self.messages, self.sums = np.zeros(self.members.shape), np.zeros(len(checks))

    def iterate(self):
        y = self.prior + self.sums[self.members] - self.messages
        others = np.stack([np.delete(y, k, axis=1) for k in range(y.shape[1])], axis=1)
        if self.options.algorithm == "min_sum":
            told = np.where(others < 0, -1, 1).prod(axis=2) * abs(others).min(axis=2)
        else:
            told = 2 * np.arctanh(np.tanh(others / 2).prod(axis=2).clip(1e-15 - 1, 1 - 1e-15))
        self.messages = self.options.alpha * self.signs * told
        self.sums = np.bincount(self.members.ravel(), self.messages.ravel())
        d = self.options.d
        if self.options.decision == "weighted":
            return (d + 1) * self.prior + (d - 1) * self.sums < 0
        return self.prior + self.sums < 0


def decode(options, h, syndrome, rule=None, error=None):
    """Return a record of each step: threshold, flips, syndrome_weight, and the three arrays.

    `options` has the attributes of a Decoder. `h` is a support for each block, and `syndrome` and
    `error` are arrays of bits. `rule(state)` stands in for the decoder's threshold.
    """
    r, d, majority = options.r, options.d, (options.d + 1) // 2
    checks = np.concatenate([(np.arange(r)[:, None] + support) % r for support in h])
    n = len(checks)
    s, e = np.array(syndrome, int), np.zeros(n, bool)
    generator, trace = _generator(options.draw_seed, s), []
    beliefs = Beliefs(options, checks, s) if options.alpha else None
    undo_at, stuck = np.full(n, -1), False

    def flip(chosen):
        e[:] ^= chosen
        s[:] ^= np.bincount(checks[chosen].ravel(), minlength=r) % 2
        return int(chosen.sum())

    def only(positions):
        return np.isin(np.arange(n), positions)

    def ask(step):
        weight, named = int(s.sum()), options.threshold
        if named == "model":
            left = max(1, options.t - int(e.sum())) if options.lifetime else options.t
            left = int((e != error).sum()) if options.model_errors == "true" else left
            return model_threshold(r, d, left, weight, options.blocks, options.model_floor)
        if isinstance(named, str):
            return level_rule(int(named[-1]), options.algorithm, d, weight)
        state = SimpleNamespace(weight=weight, initial_weight=int(np.sum(syndrome)), step=step)
        return (rule or named.rule)(state)

    def largest(counter, count):
        last = np.sort(counter)[-count]
        tied, missing = np.flatnonzero(counter == last), count - int((counter > last).sum())
        random = options.ties == "random"
        taken = list(generator.subset(missing, len(tied)) if random else range(missing))
        return last, (counter > last) | only(tied[taken])

    for step, kind in enumerate(step_kinds(options.algorithm, options.iterations)):
        counter, threshold, flips = s[checks].sum(axis=1), 0, 0
        if s.any() and not stuck:
            if kind in ("plain", "mark", "backflip", "picky", "drawn"):
                threshold = ask(step)
            if options.algorithm == "bike_flip":
                if step == 0:
                    first = Fraction(threshold)
                sinking = first + (majority - first) * min(step, 3) / 3 + options.delta
                threshold = {"larger": max, "smaller": min}[options.choose](threshold, sinking)
            threshold = math.ceil(threshold)
            chosen = counter >= threshold

            if kind == "mark":
                marked = {"black": chosen}
                marked["gray"] = ~chosen & (counter >= threshold - options.gray_margin)
            elif kind in ("black", "gray"):
                threshold = options.masked_threshold
                chosen = marked[kind] & (counter >= threshold)
            elif kind == "backflip":
                c0, c1 = options.lifetime
                life = np.floor(c0 + c1 * (counter - threshold)).clip(1, 5)
                undo_at = np.where(chosen & ~e, step + life, undo_at)
            elif kind == "picky":
                chosen = np.where(e, counter >= majority, chosen)
            elif kind in ("max", "fix"):
                threshold, chosen = largest(counter, options.fix_flips or 1)
            elif kind == "drawn":
                tickets = np.repeat(np.arange(n), counter * chosen)
                stuck = not len(tickets)
                chosen = only([] if stuck else tickets[generator.below(len(tickets))])
            elif kind == "beliefs":
                chosen = beliefs.iterate() != e

            flips = flip(chosen)
            if s.any():
                flips += flip(e & (undo_at == step))
            if options.near_codewords and s.sum() == d:
                for block, v in np.ndindex(len(h), r):
                    if s[(v + 2 * np.array(h[block])) % r].all():
                        flips += flip(only(block * r + (v + np.array(h[block])) % r))
                        break
        arrays = {"counters": counter, "syndrome": s.copy(), "estimate": e.copy()}
        trace.append({"threshold": threshold, "flips": flips, "syndrome_weight": s.sum(), **arrays})
    return trace
