"""BF-Max's failure rate in closed form, after Baldelli et al., "BF-Max"."""

import numpy as np

from gf2ring._util.chances import Floats, log_binomial
from gf2ring.mdpc.models._code import Code, checked


def bf_max(r: int, d: int, t: int, blocks: int = 2) -> float:
    """Return log2 of a model of the failure rate of BF-Max with t steps.

    Each step must flip an error, and a tie counts as a miss. Counters are independent binomials,
    drawn afresh at each step. The model lies above the counts in the waterfall, and the more so if
    the decoder has more steps. It can lie below them on the error floor.

    r is the block size, d the weight of each of the `blocks` blocks of the key, and t the weight
    of the error.

    Examples:
        >>> round(bf_max(2000, 17, 18), 2)
        -33.24
    """
    code, t = checked(r, d, t, blocks)
    misses = np.minimum([_log_miss(code, errors) for errors in range(1, t + 1)], 0)
    return float(_log_any(np.logaddexp.reduce(_log_hazard(misses))) / np.log(2))


def _log_miss(code: Code, errors: int) -> float:
    """Return ln of the chance that no error's counter exceeds all other counters."""
    right, wrong = log_binomial(code.d, code.chances(errors))
    reaches = np.minimum(np.logaddexp.accumulate(right[::-1])[::-1], 0)
    rival = _log_any(np.log(code.n - errors) + _log_hazard(reaches))
    # The largest of the errors' counters is x if all are at most x and at least one is x.
    at_most = np.logaddexp.accumulate(wrong)
    share = np.minimum(wrong - np.where(np.isfinite(at_most), at_most, 0), 0)
    largest = errors * at_most + _log_any(np.log(errors) + _log_hazard(share))
    return float(np.logaddexp.reduce(largest + rival))


# The hazard -ln(1 - p) adds up over independent events. Below e^-40 it rounds to p in a double.
_TINY = -40


def _log_hazard(log_chance: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.where(log_chance < _TINY, log_chance, np.log(-np.log1p(-np.exp(log_chance))))


def _log_any(log_hazard: Floats) -> Floats:
    """Return ln of the chance of any event, given ln of their total hazard."""
    with np.errstate(divide="ignore"):
        return np.where(log_hazard < _TINY, log_hazard, np.log(-np.expm1(-np.exp(log_hazard))))
