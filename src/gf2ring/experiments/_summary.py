"""The table of failure rates: one row a setting, with its interval."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gf2ring.experiments._classes import density
from gf2ring.experiments._intervals import clopper_pearson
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
    table["weighted_low"] = table["low"] * table["density"]
    table["weighted_high"] = table["high"] * table["density"]
    return table
