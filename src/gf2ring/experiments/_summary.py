"""The table of failure rates: one row a setting, with its interval."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gf2ring.experiments._classes import density
from gf2ring.experiments._intervals import clopper_pearson
from gf2ring.experiments._settings import Setting, with_settings

if TYPE_CHECKING:
    import pandas as pd

WEIGHTED_COLUMNS = ("density", "weighted_dfr", "weighted_low", "weighted_high")
OUTCOME_COLUMNS = ("trials", "failures", "dfr", "low", "high", *WEIGHTED_COLUMNS, "histogram")


class Counts(NamedTuple):
    """The outcome for one setting. ``seed`` is a tuple where several seeds were pooled."""

    setting: Setting
    seed: int | tuple[int, ...]
    trials: int
    failures: int
    histogram: tuple[int, ...] | None = None


def summary(outcomes: Iterable[Counts], confidence: float, histogram: bool = False) -> pd.DataFrame:
    """Return the table that ``dfr`` and ``load`` give."""
    import pandas as pd

    rows = list(outcomes)
    settings = [row.setting for row in rows]
    trials = pd.Series([row.trials for row in rows], dtype=np.int64)
    failures = pd.Series([row.failures for row in rows], dtype=np.int64)
    low, high = clopper_pearson(failures, trials, confidence)
    rates = {"dfr": failures / trials, "low": low, "high": high}
    share = np.array([density(s.r, s.d, s.t, s.keys, s.errors, s.blocks) for s in settings])
    columns = {
        "seed": pd.Series([row.seed for row in rows], dtype=object),
        "trials": trials,
        "failures": failures,
        **rates,
        "density": share,
        **{f"weighted_{name}": rate * share for name, rate in rates.items()},
    }
    table = with_settings(settings, columns)
    if histogram:
        table["histogram"] = pd.Series([row.histogram for row in rows], dtype=object)
    return table
