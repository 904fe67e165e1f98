"""The table of failure rates: one row a setting, with its interval."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gf2ring.experiments._classes import density
from gf2ring.experiments._records import Setting

if TYPE_CHECKING:
    import pandas as pd

_OPTIONAL_INTEGERS = ("gray_margin", "masked_threshold", "delta")


class Counts(NamedTuple):
    """The outcome for one setting. ``seed`` is a tuple where several seeds were pooled."""

    setting: Setting
    seed: int | tuple[int, ...]
    trials: int
    failures: int


def check_confidence(confidence: float) -> None:
    """Raise ValueError unless this is a confidence level."""
    if not isinstance(confidence, Real) or not 0 < confidence < 1:
        raise ValueError(
            f"'confidence' must lie between 0 and 1, as 0.95 does; got {confidence!r}."
        )


def clopper_pearson(
    failures: ArrayLike, trials: ArrayLike, confidence: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the ends of the exact two-sided interval for each binomial rate."""
    from scipy.special import betaincinv

    bad = np.asarray(failures, np.float64)
    good = np.asarray(trials, np.float64) - bad
    tail = (1 - confidence) / 2
    low = np.where(bad > 0, betaincinv(np.maximum(bad, 1), good + 1, tail), 0.0)
    high = np.where(good > 0, betaincinv(bad + 1, np.maximum(good, 1), 1 - tail), 1.0)
    return low, high


def summary(outcomes: Iterable[Counts], confidence: float) -> pd.DataFrame:
    """Return the table that ``dfr`` and ``load`` give."""
    import pandas as pd

    rows = list(outcomes)
    table = pd.DataFrame([row.setting for row in rows], columns=Setting._fields)
    table = table.astype(dict.fromkeys(_OPTIONAL_INTEGERS, "Int64"))
    table["seed"] = pd.Series([row.seed for row in rows], dtype=object)
    table["trials"] = np.array([row.trials for row in rows], np.int64)
    table["failures"] = np.array([row.failures for row in rows], np.int64)
    table["dfr"] = table["failures"] / table["trials"]
    table["low"], table["high"] = clopper_pearson(table["failures"], table["trials"], confidence)
    table["density"] = [density(s.r, s.d, s.t, s.keys, s.errors) for s, *_ in rows]
    table["weighted_dfr"] = table["dfr"] * table["density"]
    return table
