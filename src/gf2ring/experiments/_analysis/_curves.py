"""Splitting a table of failure rates into curves, and naming them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from gf2ring.experiments._dfr._intervals import clopper_pearson
from gf2ring.experiments._dfr._settings import CODE_COLUMNS, DIGEST_COLUMNS, SHOWN_COLUMNS

if TYPE_CHECKING:
    import pandas as pd

_SAMPLER = re.compile(r"^(sampler:[^:]*):.*")  # its name, before its digest and density
_FOLLOW_D_AND_T = ("iterations", "masked_threshold")  # their defaults can
_SPEAK_FOR_THEMSELVES = ("algorithm", "threshold", "operation", "backend", "method", "cpu")


def check_rates(results: pd.DataFrame, x: str = "r") -> None:
    """Raise ValueError unless this is a table of counts with the column ``x``."""
    if not {x, "trials", "failures"} <= set(getattr(results, "columns", ())) or results.empty:
        raise ValueError(
            "Expected a table of failure rates, as experiments.dfr and experiments.load give: "
            f"a DataFrame of at least one row, with the columns {x}, trials and failures."
        )
    failures, trials = results["failures"], results["trials"]
    if failures.dtype.kind in "iuf" and trials.dtype.kind in "iuf" and (failures > trials).any():
        raise ValueError("A row has more failures than trials. Are the two columns swapped?")
    for name in ("trials", "failures"):
        for count in results[name].tolist():
            if not isinstance(count, int | float) or not count >= 0 or count % 1:
                raise ValueError(f"The column {name} must hold counts, but has {count!r}.")


def with_rates(counts: pd.DataFrame) -> pd.DataFrame:
    """Return a table of counts with ``dfr``, and with 95% intervals where it has none."""
    import pandas as pd

    check_rates(counts, "trials")
    table = counts.assign(dfr=(counts["failures"] / counts["trials"]).astype(float))
    ends = clopper_pearson(table["failures"], table["trials"], 0.95)
    for name, end in zip(("low", "high"), ends, strict=True):
        table[name] = table[name].fillna(pd.Series(end, table.index)) if name in table else end
    return table


def curves(
    results: pd.DataFrame, x: str = "r", also: Sequence[str] = ()
) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """Split a table by its setting apart from ``x``, and by the columns ``also``."""
    import pandas as pd

    # Digests change along a curve, and so do the steps with the iterations.
    along = {x, *DIGEST_COLUMNS, *["steps"] * (x != "r" and "iterations" in results)}
    known = [name for name in SHOWN_COLUMNS if name in results and name not in along]
    table = results.reset_index(drop=True)
    keys = table[list(dict.fromkeys([*known, *(name for name in also if name != x)]))]
    keys = keys.astype(object)
    for name in {"keys", "errors"} & set(keys):
        keys[name] = [_SAMPLER.sub(r"\1", v) if isinstance(v, str) else v for v in keys[name]]
    if x in ("d", "t") and "algorithm" in table:
        for _, rows in table.groupby("algorithm"):
            for name in set(_FOLLOW_D_AND_T) & set(keys):
                if rows[name].nunique() > 1 == rows.groupby(x)[name].nunique().max():
                    keys.loc[rows.index, name] = None
    if any(versions := _versions(table, _labels(keys), x)):
        keys["code_version"] = pd.Series(versions, dtype=object)
    for _, curve in table.groupby(np.array(_labels(keys)), sort=False):
        yield dict(keys.loc[curve.index[0]]), curve.sort_values(x, kind="stable")


def _labels(table: pd.DataFrame) -> list[str]:
    return [repr(values) for values in table.to_numpy().tolist()]


def _versions(table: pd.DataFrame, curve_of: list[str], x: str) -> list[str | None]:
    """Number the edits of a function that share its name, in the table's order at each ``x``.

    Digests depend on the setting, so only their order can match edits from one x to the next.
    """
    digests = _labels(table[[n for n in (*DIGEST_COLUMNS, "keys", "errors") if n in table]])
    points = list(zip(curve_of, map(str, table[x]), strict=True))
    seen: dict[tuple[str, str], dict[str, int]] = {point: {} for point in points}
    numbers = [
        seen[p].setdefault(d, len(seen[p]) + 1) for p, d in zip(points, digests, strict=True)
    ]
    return [
        f"version {number} of {len(seen[point])}" if len(seen[point]) > 1 else None
        for point, number in zip(points, numbers, strict=True)
    ]


def _given(value: Any) -> bool:
    import pandas as pd

    return pd.isna(value) is not True


def describe(setting: Mapping[str, Any], names: Sequence[str]) -> str:
    """Return these parts of a setting in words."""

    def shown(name: str, value: Any) -> str:
        words = name.replace("_", " ")
        if name in ("keys", "errors"):
            return f"{str(value).removeprefix('sampler:')} {name}"
        if name == "blocks":
            return f"{value} blocks"
        bare = isinstance(value, str) and (
            name in _SPEAK_FOR_THEMSELVES or name not in SHOWN_COLUMNS
        )
        return value if bare else f"{words} = {value}"

    return ", ".join(shown(name, setting[name]) for name in names if _given(setting.get(name)))


def labels_of(settings: Sequence[Mapping[str, Any]], always: Sequence[str] = ()) -> list[str]:
    """Name each curve by what differs between them.

    Decoders differ in their options by nature, so an option is named only where it differs
    within one algorithm.
    """
    options = set(SHOWN_COLUMNS) - {*CODE_COLUMNS, "algorithm", "threshold"}

    def differs(name: str, setting: Mapping[str, Any]) -> bool:
        if name == "steps" and "iterations" in setting:
            return False
        peers = settings
        if name in options:
            peers = [s for s in settings if s.get("algorithm") == setting.get("algorithm")]
        elif name == "threshold":
            peers = [s for s in settings if _given(s[name])]
        return len({str(s[name]) for s in peers}) > 1

    return [
        describe(s, [name for name in s if name in always or differs(name, s)]) for s in settings
    ]
