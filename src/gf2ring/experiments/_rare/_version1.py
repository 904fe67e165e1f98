"""Reading the files of release 0.2.0, whose descents could be too low without a sign of it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean

from gf2ring import Ring
from gf2ring.experiments._dfr._settings import SETTING_COLUMNS, Setting
from gf2ring.experiments._engine._experiment import Values
from gf2ring.experiments._engine._settings import seeds_of
from gf2ring.experiments._rare._estimates import pooled, spread_of
from gf2ring.experiments._rare._examples import examples_of
from gf2ring.experiments._rare._features import log2
from gf2ring.experiments._rare._floor_terms import Overlap, floor_rows
from gf2ring.experiments._results._cells import INTEGER, SEED, WORD, Codec, labelled
from gf2ring.experiments._results._rows import Row

_DOUBT = "release 0.2.0 did not test its mixing, so run it again"
_KEY = ("descent", 0, 0)

_LOG2 = labelled("log2", Codec(lambda x: repr(float(x)), float))
_REAL = labelled("real", Codec(lambda x: repr(float(x)), float))
_POSITIONS = labelled(
    "at", Codec(lambda xs: " ".join(map(str, xs)), lambda cell: tuple(map(int, cell.split())))
)
_FINDINGS = {
    "rare": {"by_weight": WORD, "weight_rate": _LOG2, "weight_families": _REAL, "acceptance": _REAL}
    | {"by_overlap": WORD, "overlap_rate": _LOG2, "overlap_families": _REAL, "rest": _LOG2}
    | {"undone": _LOG2, "trials": INTEGER, "failures": INTEGER, "weak_rate": _LOG2},
    "floor": {"trials": INTEGER, "failures": INTEGER, "rate": _LOG2, "families": _REAL},
}


def columns(kind: str, design: Mapping[str, Codec]) -> dict[str, Codec]:
    numbers = dict.fromkeys(["replica", "levels", "level", "decodings"], INTEGER)
    found = {**numbers, **_FINDINGS[kind], "example": _POSITIONS}
    return {**SETTING_COLUMNS, "seed": SEED, **design, **found}


def rows(
    kind: str, setting: Setting, by_seed: Mapping[int, list[Row]], confidence: float
) -> Iterator[Values]:
    """Yield the table's rows. A replica has a row for each level, and counts if all are there."""
    replicas: dict[tuple[int, int], dict[int, Row]] = defaultdict(dict)
    for seed, stored in by_seed.items():
        for row in stored:
            replicas[seed, row["replica"]][row["level"]] = row
    whole = [of for _, of in sorted(replicas.items()) if len(of) == of[min(of)]["levels"]]
    levels = sorted(set.intersection(*map(set, whole)), reverse=True) if whole else []
    groups = [[of[level] for of in whole] for level in levels]
    if kind == "floor":
        found = floor_rows(setting, map(_overlap, groups), confidence)
    else:
        found = (_weight(setting, group, confidence) for group in groups)
    return ({**row, "seed": seeds_of(by_seed), "replicas": len(whole)} for row in found)


def _sums(group: list[Row]) -> dict[str, int]:
    return {name: sum(row[name] for row in group) for name in ("trials", "failures", "decodings")}


def _overlap(group: list[Row]) -> Overlap:
    rates = [2 ** row["rate"] for row in group]
    descent = pooled(rates, _KEY) if all(rate > 0 for rate in rates) else None
    examples = [row["example"] for row in group]
    return Overlap(
        group[0]["level"], **_sums(group), descent=descent, doubt=_DOUBT, examples=examples
    )


def _weight(setting: Setting, group: list[Row], confidence: float) -> Values:
    weights = [2 ** row["weight_rate"] for row in group]
    sums = [row for row in group if row["by_overlap"] != "skipped"]
    joined = [
        2 ** row["overlap_rate"] + 2 ** row["rest"] if row["by_overlap"] != "skipped" else alone
        for row, alone in zip(group, weights, strict=True)
    ]
    rates = max(weights, joined, key=sum)
    ends = pooled(rates, _KEY).log2_ends(confidence)
    examples = (row["example"] for row in group)
    return {
        "t": group[0]["level"],
        **dict(zip(("log2_dfr", "log2_low", "log2_high"), ends, strict=True)),
        **{"reliable": False, "doubt": _DOUBT, "method": "descent", "cause": "", "causes": ()},
        "log2_by_weight": log2(fmean(weights)) if any(weights) else math.nan,
        "log2_by_overlap": log2(fmean(2 ** x["overlap_rate"] for x in sums)) if sums else math.nan,
        "log2_by_tilt": math.nan,
        "spread": spread_of(rates),
        "acceptance": fmean(row["acceptance"] for row in group),
        "families": fmean(row["weight_families"] for row in group),
        **_sums(group),
        "examples": examples_of(examples, Ring(setting.r), setting.d, setting.blocks),
        "decoder_t": setting.t,
    }
