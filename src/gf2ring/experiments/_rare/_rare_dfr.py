"""Failure rates too small to count, for each error weight or as a sum over causes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from gf2ring import Ring
from gf2ring._util.checks import integer
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring.experiments._dfr._cases import cases, check_names
from gf2ring.experiments._dfr._settings import Setting
from gf2ring.experiments._engine._experiment import Job, Values
from gf2ring.experiments._engine._settings import check_confidence
from gf2ring.experiments._rare._causes import NAMES, Term, cause_of, region_of
from gf2ring.experiments._rare._estimates import added, counted, spread_of, standing_doubt
from gf2ring.experiments._rare._examples import examples_of
from gf2ring.experiments._rare._features import (
    FEATURES,
    OF_ERRORS,
    OF_KEYS,
    Code,
    least_unusual,
    log2,
)
from gf2ring.experiments._rare._findings import Findings, Wish, mass_in
from gf2ring.experiments._rare._plan import Planner
from gf2ring.experiments._rare._search import Question, Row, Search
from gf2ring.experiments._rare._tasks import (
    POPULATION,
    Method,
    Stored,
    checked_population,
    experiment_of,
    findings_of,
    run_searches,
    table_of,
)

if TYPE_CHECKING:
    import pandas as pd


def rare_dfr(
    r: int | Iterable[int],
    d: int | Iterable[int],
    t: int | Iterable[int],
    *,
    seed: int,
    keys: Any = "fresh",
    replicas: int = 8,
    population: int = POPULATION,
    shard: tuple[int, int] | None = None,
    out: StrPath | None = None,
    workers: int | None = None,
    executor: Any = None,
    confidence: float = 0.95,
    progress: bool | None = None,
    **decoder_options: Any,
) -> pd.DataFrame:
    """Estimate failure rates that may be too small to count, for each error weight down to t.

    It counts wherever that is cheaper. Below, it adds up the causes of failure: the waterfall,
    near-codewords, half codewords and, for an average over keys, weak keys. Several Monte Carlo
    methods check each other and the counts, and get more effort until they agree. **The result is
    an estimate and no bound: it is too low if a kind of failure hides from all of them.** The seed
    fixes the result, however the work is divided.

    Args:
        r: The block size. As in `dfr`, settings may be lists, and every combination is run.
        d: The weight of each block of the key.
        t: The last weight, and the one that the decoder assumes at every weight.
        seed: A non-negative integer.
        keys: ``"fresh"`` for the average over all keys, or ``"filtered:M"`` for those without
            types II and III from M up; or one key, as ``"fixed"``, ``"fixed:SEED"`` or your own
            blocks, such as ``(h0, h1)``, for which only counted rows are reliable.
        replicas: The independent runs of each method, which give the intervals. The first 8 decide
            what is run, and fewer are never reliable.
        population: The chains in a run. The limits on trials and on effort grow with it.
        shard: ``(k, n)`` runs the first 8 replicas, and part k of n of the others. `load` merges
            the parts.
        out: A CSV file that saves each run about every ten seconds. The same call resumes, and
            more ``replicas`` extend it.
        workers: The number of local threads; by default, one for each usable CPU.
        executor: A Dask ``Client`` or a `concurrent.futures.Executor` to run on.
        confidence: The level of the two-sided interval.
        progress: Whether to show a bar. By default, only in terminals and notebooks.
        **decoder_options: Those of `mdpc.Decoder`. ``algorithm`` is ``"bgf"`` (the default),
            ``"bg"``, ``"classic"``, ``"backflip"``, ``"bike_flip"``, ``"bf_max"``,
            ``"step_by_step"``, ``"pickyfix"``, ``"sum_product"``, ``"min_sum"`` or an
            `mdpc.Algorithm`. Most need a ``threshold``: ``"level1"``, ``"level3"``, ``"level5"``,
            ``"model"``, an integer or an `mdpc.Threshold`. Others are ``blocks``, ``iterations``
            and the algorithm's own.

    Returns:
        A row for each weight ``t``, falling, with the argument t as ``decoder_t``. It has
        ``log2_dfr``, which is NaN if no failure was met, between ``log2_low`` and ``log2_high``;
        ``reliable``, or else the reason for ``doubt``; the largest ``cause``, and the ``method``
        that found it: ``"counted"``, ``"descent"``, ``"tilt"`` or ``"ladder"``; all ``causes``,
        which ``pandas.DataFrame(row.causes)`` shows; and `Examples` of its failures as
        ``examples``. ``log2_by_weight``, ``log2_by_tilt`` and ``log2_by_overlap`` are what the
        descent, the tilt and the near-codewords' ladder found, where they ran. ``spread`` (in
        bits), ``acceptance`` and ``families`` describe the leading runs, ``trials`` and
        ``failures`` are the plain count, and ``decodings`` is all the work.

    Warns:
        UserWarning: If a row is not reliable.

    Examples:
        >>> table = rare_dfr(523, 15, 18, threshold="model", keys="fixed", seed=1)
        >>> last = table.iloc[-1]
        >>> int(last.t), round(last.log2_dfr), last.method, bool(last.reliable)
        (18, -11, 'counted', True)
    """
    require("experiments.rare_dfr", "pandas", "scipy")
    check_names({k: v for k, v in decoder_options.items() if k != "errors"}, rare_dfr)
    check_confidence(confidence)
    seed, design = integer("seed", seed, 0), (checked_population(population),)
    jobs = [
        Job(setting, case, Stored(partial(_wishes, question_of(setting, population))), design)
        for setting, case in cases(r, d, t, seed=seed, keys=keys, **decoder_options).items()
    ]
    where = {"shard": shard, "out": out, "workers": workers, "executor": executor}
    pools = run_searches(_RATES, jobs, replicas, seed=seed, progress=progress, **where)
    return table_of(_RATES, pools, confidence, warns=shard is None)


class Rate(NamedTuple):
    """A failure rate in log2, with its interval, its largest cause and the term of each cause."""

    log2_dfr: float
    log2_low: float
    log2_high: float
    reliable: bool
    doubt: str
    cause: str
    causes: tuple[Term, ...]


def rate_by_cause(
    r: int,
    d: int,
    t: int,
    *,
    seed: int,
    target: float = 0.0,
    keys: Any = "fresh",
    population: int = POPULATION,
    out: StrPath | None = None,
    workers: int | None = None,
    executor: Any = None,
    confidence: float = 0.95,
    progress: bool | None = None,
    **decoder_options: Any,
) -> Rate:
    """Return the last row of `rare_dfr` for one setting, without the work for the others.

    With a `target` rate, the search ends once the interval lies below it, or shows that the
    rate is not a bit below it. The result is then reliable if that finding is, however wide the
    interval, and a rate above the target may leave out causes. It never warns.
    """
    seed, design = integer("seed", seed, 0), (checked_population(population),)
    ((setting, case),) = cases(r, d, t, seed=seed, keys=keys, **decoder_options).items()
    question = question_of(setting, population)
    question = question._replace(all_weights=False, target=target, confidence=confidence)
    job = Job(setting, case, Stored(partial(_wishes, question)), design)
    where = {"out": out, "workers": workers, "executor": executor, "progress": progress}
    run_searches(_RATES, [job], 8, seed=seed, **where)
    search = Search(question, findings_of([job.count]))
    values = _result(search, search.rows[setting.t], confidence)
    return Rate(*(values[name] for name in Rate._fields))


def question_of(setting: Setting, population: int) -> Question:
    code = Code(setting.r, setting.d, setting.t, setting.blocks)
    features: tuple[str, ...] = OF_ERRORS
    if not setting.keys.startswith(("fixed", "own:")) and code.r >= 3:
        kind, _, number = setting.keys.partition(":")
        refused = int(number) if kind == "filtered" else math.inf
        types = (name for name in OF_KEYS[:2] if least_unusual(code, name) < refused)
        features = (*features, *types, "gathering")
    is_built_in = setting.algorithm_digest is None
    return Question(code, features, is_built_in, population, doubt=standing_doubt(setting))


def _wishes(question: Question, findings: Findings) -> list[Wish]:
    return Planner(Search(question, findings)).wishes()


def _result(search: Search, row: Row, confidence: float) -> Values:
    if row.is_counted:
        failures, trials = search.findings.count(row.weight)
        ends = counted(failures, trials, confidence).log2_ends()
        counts: Counter[str] = Counter()
        for cell, count in search.findings.counted_cells(row.weight).items():
            counts[cause_of(region_of(cell, dict.fromkeys(FEATURES, 1)))] += round(count)
        causes = tuple(
            Term(cause, *counted(counts[cause], trials, confidence).log2_ends(), "counted")
            for cause in NAMES.values()
            if counts[cause]
        )
    else:
        ends, causes = row.estimate.log2_ends(confidence), row.sum.terms(confidence)
    found = [term for term in causes if not math.isnan(term.log2_term)]
    leader = max(found, key=lambda term: term.log2_term, default=Term("", 0, 0, 0, ""))
    return {
        **dict(zip(("log2_dfr", "log2_low", "log2_high"), ends, strict=True)),
        **{"reliable": not row.doubt, "doubt": row.doubt, "causes": causes},
        **{"cause": leader.cause, "method": leader.method},
    }


def _rows(
    setting: Setting, design: Sequence[int], findings: Findings, confidence: float
) -> Iterator[Values]:
    search, ring = Search(question_of(setting, design[0]), findings), Ring(setting.r)
    most = len(findings.best(("count", setting.t, 0)))  # examples: as many as there are replicas
    for weight, row in search.rows.items():
        if not (row.is_counted or row.doubt or findings.best(search.ending)):
            row.doubt = "the run is unfinished"
        masses = {key: mass_in(replicas, key) for key, replicas in row.sum.samples.items()}
        by = {
            f"log2_by_{name}": log2(added(x for key, x in masses.items() if key[0] == route).mean)
            for name, route in {"weight": "descent", "tilt": "tilt", "overlap": "overlap"}.items()
        }
        replicas = [] if row.is_counted else row.sum.leading_replicas()
        peaks = [max(levels, key=lambda x: x["log2"]) for levels in replicas if levels]
        examples = [
            x["example"] for x in peaks or findings.every(("count", weight, 0)) if x["example"]
        ]
        values = [sum(2 ** x["log2"] for x in levels) for levels in replicas]
        own = [key for key in findings.begun() if key[1] == weight and key[0] != "descent"]
        decodings = sum(run["decodings"] for key in own for run in findings.every(key))
        yield {
            "t": weight,
            **_result(search, row, confidence),
            **{name: x if x > -math.inf else math.nan for name, x in by.items()},
            "spread": spread_of(values) if values else math.nan,
            **{
                name: _mean([x[name] for x in peaks if name in x])
                for name in ("acceptance", "families")
            },
            **dict(zip(("failures", "trials"), findings.count(weight), strict=True)),
            "decodings": decodings + findings.spent(search.descent, weight),
            "examples": examples_of(examples[:most], ring, setting.d, setting.blocks),
            "decoder_t": setting.t,
        }


def _mean(values: list[float]) -> float:
    return fmean(values) if values else math.nan


_RATES = Method(
    kind="rare",
    design=("population",),
    rows=_rows,
    columns=(
        *("t", "log2_dfr", "log2_low", "log2_high", "reliable", "method", "cause", "doubt"),
        *("log2_by_weight", "log2_by_tilt", "log2_by_overlap", "spread", "acceptance", "families"),
        *("trials", "failures", "decodings", "causes", "examples", "decoder_t"),
    ),
)
RARE = experiment_of(_RATES)
