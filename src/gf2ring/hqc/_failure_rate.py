"""The analysis of HQC's failure rate in its specification of 2025-02-19, sections 2.4 and 2.5.8."""

import functools

import numpy as np

from gf2ring._util.chances import Floats, log_binomial, log_choose, odd_overlap
from gf2ring._util.checks import block_size, integer
from gf2ring._util.extras import require
from gf2ring.hqc._parameters import code_sizes

_RIVALS = 255  # the other words of the Reed-Muller code


def failure_rate(
    *, n: int, w: int, wr: int, n1: int, n2: int, k: int, we: int | None = None
) -> float:
    """Return log2 of the failure rate that HQC's specification derives. It needs scipy.

    The bits of the error are taken to be independent. Under that assumption the result is an upper
    bound: a union bound for each Reed-Muller block, then the chance that more than (n1 - k) // 2
    blocks are wrong. The true error's weight varies less than that of independent bits, which also
    makes the result too high. It is an average over keys, and not a proof.

    Args:
        n: The ring's degree.
        w: The weight of x and of y.
        wr: The weight of r1 and of r2.
        n1: The symbols in a Reed-Solomon codeword.
        n2: The bits in a block, a multiple of 128.
        k: The bytes in a message.
        we: The weight of e. By default it is `wr`.

    Examples:
        >>> round(failure_rate(n=17669, w=66, wr=75, n1=46, n2=384, k=16), 2)
        -132.89
    """
    require("A model", "scipy")
    n, w, wr, we, n1, n2 = checked_sizes(n, w, wr, we, n1, n2)
    k = integer("k", k, 1, n1)
    return log2_rate(log_symbol_bound(bit_chance(n, w, wr, we), n2), n1, k)


def log2_rate(log_symbol: float, n1: int, k: int) -> float:
    """Return log2 of the chance of too many wrong blocks, given ln of the chance of each."""
    if log_symbol >= 0:
        return 0.0
    wrong = np.arange((n1 - k) // 2 + 1, n1 + 1)
    terms = log_choose(n1, wrong) + wrong * log_symbol
    terms += (n1 - wrong) * np.log(-np.expm1(log_symbol))
    return min(0.0, float(np.logaddexp.reduce(terms) / np.log(2)))


def checked_sizes(n: int, w: int, wr: int, we: int | None, n1: int, n2: int) -> tuple[int, ...]:
    n, (_, n1, n2) = block_size(n, "n"), code_sizes(1, n1, n2)
    if n1 * n2 > n:
        raise ValueError(f"a codeword of n1 * n2 = {n1 * n2} bits does not fit in n = {n}")
    w, wr = integer("w", w, 1, n), integer("wr", wr, 1, n)
    return n, w, wr, wr if we is None else integer("we", we, 0, n), n1, n2


def bit_chance(n: int, w: int, wr: int, we: int) -> float:
    """Return the chance that a given bit of x r2 + y r1 + e is set."""
    return (1 - (1 - 2 * odd_overlap(n, w, wr)) ** 2 * (1 - 2 * we / n)) / 2


def log_symbol_bound(p: float, n2: int) -> float:
    """Return ln of a bound on the chance of a wrong block, if bits flip with chance p."""
    return _log_sum(_log_harmful_shares(n2) + log_binomial(n2, p)[n2 // 4 :])


@functools.lru_cache(maxsize=64)
def _log_harmful_shares(n2: int) -> Floats:
    """Return ln of a bound on the share of errors that are nearer to another word, or as near.

    There is one for each weight from n2 / 4 up.
    """
    m, h = n2 // 2, n2 // 4  # the distance between words, and half of it
    of_m, of_h = (log_choose(size, np.arange(-n2, n2 + 1)) for size in (m, h))
    nearer, shared = np.arange(h + 1, m + 1), np.arange(h + 1)
    weights = np.arange(h, n2 + 1)
    harmful = np.array(
        [
            _log_sum(
                np.log(_RIVALS / 2) + of_m[[n2 + h]] + of_m[n2 + v - h],
                np.log(_RIVALS) + of_m[n2 + nearer] + of_m[n2 + v - nearer],
                np.log(_RIVALS * (_RIVALS - 1) / 4)
                + 3 * of_h[n2 + shared]
                + of_h[np.minimum(n2 + v - m + shared, 2 * n2)],
            )
            for v in weights
        ]
    )
    return np.asarray(np.minimum(harmful - log_choose(n2, weights), 0))


def _log_sum(*logs: Floats) -> float:
    return float(np.logaddexp.reduce(np.concatenate(logs)))
