"""The parts of the search for rare failures: chains, intervals and verdicts."""

import itertools
import json
import math
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from gf2ring import Ring, experiments, mdpc
from gf2ring._core.rare import SCORE_UNIT, Chains, gathering_edges
from gf2ring.experiments._dfr._cases import cases
from gf2ring.experiments._dfr._streams import make_stream
from gf2ring.experiments._rare import _estimates as estimates
from gf2ring.experiments._rare import _run, _tails
from gf2ring.experiments._rare._causes import Sum
from gf2ring.experiments._rare._examples import elements
from gf2ring.experiments._rare._features import FEATURES, Code, densities, outlook
from gf2ring.experiments._rare._findings import Findings
from gf2ring.experiments._rare._plan import Planner
from gf2ring.experiments._rare._rare_dfr import question_of
from gf2ring.experiments._rare._run import HEAD, Subject, Task
from gf2ring.experiments._rare._search import Question, Search
from gf2ring.experiments._rare._tasks import start
from gf2ring.experiments._rare._tilt import PLAN


def subject(r, d, t, keys="fixed", population=32, judge=None, **options):
    decoder = mdpc.Decoder(r, d, t, **options or {"threshold": "model"})
    stream = make_stream(r, d, t, 1, keys, "uniform", decoder.blocks)
    common = decoder.backend, stream, population, lambda: None
    return Subject(judge, *common) if judge else Subject(decoder._native, *common, decoder)


def chains_of(examined, feature=0):
    return Chains(examined.judge, examined.backend, examined.stream, examined.check, feature)


def keys_and_errors(rows, r, d, blocks):
    keys, errors = np.split(rows[:, HEAD:].astype(np.int64), [blocks * d], axis=1)
    return Ring(r).from_support(keys.reshape(-1, blocks, d)), elements(Ring(r), blocks, errors)


def log2_mean(logs):
    return np.logaddexp2.reduce(logs) - math.log2(len(logs))


@pytest.mark.parametrize(("r", "d", "t", "blocks"), [(101, 7, 12, 2), (64, 9, 20, 3)])
def test_the_score_follows_key_and_error(r, d, t, blocks):
    """With one round, the mean is the score that the chain started with."""
    native = chains_of(subject(r, d, t, "fresh", threshold="model", blocks=blocks))
    _, rows = native.draw(1, t, t, False, 8, 8)
    costs = [0, *np.random.default_rng(1).integers(-300, 900, d).tolist()]
    moved, results = native.anneal(2, rows, costs, 50, (1, 1), (r // 3, r), False, 200, 16, 0)
    assert (results[:, :2] > 0).all()
    h, error = keys_and_errors(moved, r, d, blocks)
    assert (h.weight == d).all() and (error.weight.sum(axis=1) == t).all()
    syndrome = (h * error).sum(-1)
    every = mdpc.counters(h, syndrome[:, None]).reshape(8, -1)
    own = every[error.bits().reshape(8, -1) > 0].reshape(8, t)
    histograms = [np.bincount(counters, minlength=d + 1) for counters in own]
    assert np.array_equal(native.counters(moved), np.column_stack([histograms, syndrome.weight]))
    _, again = native.anneal(3, moved, costs, 50, (1, 1), (0, r), False, 1, 16, 0)
    scores = np.take(costs, own).sum(axis=1) + 50 * syndrome.weight
    assert again[:, 2] == pytest.approx(SCORE_UNIT * scores)


@pytest.mark.parametrize(("keys", "failing"), [("fixed", False), ("fixed", True), ("fresh", True)])
def test_tilted_chains_have_the_tilted_law(keys, failing):
    """Uniform states, weighted by the tilt, give the mean score that the chains must have."""
    native = chains_of(subject(53, 5, 4, keys))
    costs, window = [0, 0, 0, 200, 700, 1300], (12, 18)
    _, rows = native.draw(1, 4, 4, failing, 20_000, 10**7)
    counts = native.counters(rows)
    scores = SCORE_UNIT * (counts[:, :-1] @ costs)
    inside = (window[0] <= counts[:, -1]) & (counts[:, -1] <= window[1])
    expected = np.average(scores, weights=inside * np.exp(-scores))
    assert abs(expected - scores[inside].mean()) > 0.2
    rows = rows[inside][:16]
    _, results = native.anneal(2, rows, costs, 0, (1, 1), window, failing, 8000, 16, 0)
    assert results[:, 2].mean() == pytest.approx(expected, abs=0.04)


def test_a_search_by_guesses_is_uniform():
    """One column in 30 shares a check with a given one. All such pairs must stay equally likely.

    The first fit in a run favours those that follow a gap, unless the move makes up for that.
    """
    r, d = 701, 5
    examined = subject(r, d, 2)
    native, window = chains_of(examined), (0, 2 * d - 2)
    _, rows = native.draw(1, 2, 2, False, 100_000, 100_000)
    rows = rows[native.counters(rows)[:, -1] <= window[1]]
    moved, results = native.anneal(2, rows, [0] * (d + 1), 0, (1, 1), window, False, 20, 500, 0)
    assert results[:, 0].mean() > 20 * 0.4  # eight plain tries would give 0.23
    key = np.reshape(examined.stream.given_key, (2, d))

    def name(a, b):
        """Of the pair of columns, up to rotation."""
        return min((p // r, q // r, (p - q) % r) for p, q in [(a, b), (b, a)])

    first_row = [block * r + -p % r for block in range(2) for p in key[block].tolist()]
    pairs = {name(*pair) for pair in itertools.combinations(first_row, 2)}
    counts = Counter(name(*error) for error in moved[:, -2:].tolist())
    assert counts.keys() == pairs
    assert chisquare(list(counts.values())).pvalue > 0.01


def test_features_against_their_definitions():
    r, d, t = 211, 9, 12
    native = chains_of(subject(r, d, t, "fresh", threshold="model", blocks=3))
    _, rows = native.draw(1, t, t, False, 50, 50)
    h, error = keys_and_errors(rows, r, d, 3)
    kinds = experiments.Examples(h, error).kinds()
    sizes = np.abs(np.fft.fft(h.bits()))[..., 1:].max(axis=(1, 2))
    found = native.extremes(rows)[:, ::2]
    assert np.array_equal(found[:, :4], kinds[list(FEATURES[:4])])
    edges = np.array(gathering_edges(d))
    assert (edges[found[:, 4]] < sizes + 0.01).all()
    assert (sizes - 0.01 < edges[found[:, 4] + 1]).all()


@pytest.mark.parametrize("feature", FEATURES)
def test_ladders_count_each_key_and_error_once(feature):
    """If all fail, a level's mass is the share of uniform states whose largest level it is."""
    examined = subject(211, 9, 12, "fresh", 64, lambda rows: np.ones(len(rows), bool))
    native = chains_of(examined)
    _, rows = native.draw(1, 12, 12, False, 20_000, 20_000)
    largest = native.extremes(rows)[:, 2 * FEATURES.index(feature)]
    runs = [start(examined, Task(feature, 12, 0, 0, k), {"beside": -99}) for k in range(4)]
    levels = [run.advance()["levels"][0] for run in runs]
    mass = np.mean([2 ** x["log2"] * sum(x["cells"].values()) for x in levels])
    assert mass == pytest.approx(np.mean(largest == levels[0]["level"]), rel=0.3)


@pytest.mark.parametrize("d", [15, 71])
def test_compact_keys_are_reached_from_the_levels_above(d):
    """All keys from a size of 0.93 d on fail, and so do all below once the descent has begun.

    The descent must then give the densities. With levels one unit wide, it lost the keys that
    have no position far out, and was 10 bits below counts for BGF at level 1.
    """
    r, edges, descends = 1019, gathering_edges(d), False

    def judge(rows):
        return descends | (np.take(edges, rows[:, 0]) >= 0.93 * d)

    run = start(subject(r, d, 2, "fresh", 32, judge, algorithm="bf_max"), Task("gathering", 2), {})
    run._lowest, densities = int(np.searchsorted(edges, 0.85 * d)), {}
    while run.stage:
        descends = run.stage not in ("begin", "climb")
        run.advance(0)
        densities.setdefault(run.height, run.density)
    assert run.level == run._lowest and run.log2 == pytest.approx(densities[run.level], abs=2.5)


def test_fragile_failures_get_their_full_weight():
    """Below weight 12, only one new position in about 200 keeps an error failing."""

    def judge(rows):
        errors = rows[:, HEAD + 30 :].astype(np.int64)
        return errors.sum(axis=1) % (200 if errors.shape[1] > 12 else 2) == 0

    examined, hints = subject(1009, 15, 12, judge=judge), {"start": 13, "beside": -99}
    runs = [start(examined, Task("descent", 12, 0, 0, k), hints).advance() for k in range(8)]
    assert log2_mean([run["levels"][-1]["log2"] for run in runs]) == pytest.approx(-1, abs=0.3)


def test_the_tilt_against_a_count():
    examined, logs = subject(503, 15, 18, population=32), []
    for part in (-1, 0):
        scout = start(examined, Task("scout", 18, part), {"beside": -20}).advance()
        hints = {name: scout[name] for name in PLAN} | {"beside": -20}
        runs = [start(examined, Task("tilt", 18, part, 0, k), hints).advance() for k in range(6)]
        logs.append(log2_mean([run["levels"][0]["log2"] for run in runs]))
    setting = {"threshold": "model", "keys": "fixed", "seed": 1, "max_failures": 200}
    count = experiments.dfr(503, 15, 18, **setting, trials=10**6).dfr[0]
    assert np.logaddexp2(*logs) == pytest.approx(math.log2(count), abs=0.7)


def test_common_failures_need_no_long_schedule():
    """The score stays zero, and so does its deviation."""
    scout = start(subject(419, 15, 18, population=8), Task("scout", 18), {"beside": -20}).advance()
    assert not any(scout["score"]) and len(scout["schedule"]) < 12


@pytest.mark.parametrize("route", ["survey", "count", "descent", "overlap", "repeats", "scout"])
def test_a_slow_stage_is_stored_half_way(route, monkeypatch):
    """With no patience, each call decodes one batch. The rest of the run goes undisturbed."""
    monkeypatch.setattr(_run, "LEAST_PATIENCE", 0)
    examined, task = subject(467, 15, 18, "fresh", 4), Task(route, 18)
    hints = {"beside": -20, "start": 20, "wanted": 9, "most": 2000}
    state, pauses = start(examined, task, hints).state(), 0
    while pauses < 4 and state["stage"]:
        (run := start(examined, task, hints)).restore(state)
        run.advance(0)
        assert run.stages > state["stages"] or len(run.journal) > len(state["journal"])
        state, pauses = json.loads(json.dumps(run.state())), pauses + bool(run.journal)
    (run := start(examined, task, hints)).restore(state)
    whole = start(examined, task, hints).advance()
    assert pauses and json.dumps(run.advance()) == json.dumps(whole)


def test_frozen_keys_and_a_frozen_quarter_hold_the_mixing_back():
    accepted = np.full((16, 2), 50)
    accepted[:5, 1] = 0
    assert (_run.slowest(accepted, False), _run.slowest(accepted, True)) == (50, 0)
    assert _run.slowest(accepted[:, ::-1], False) == 0


@pytest.mark.parametrize(
    ("one_in", "least", "most", "unmixed"),
    [(1, 4, 8, None), (8, 32, 72, None), (48, 192, 480, None), (192, 512, 768, 12)],
)
def test_the_moves_rise_until_the_chains_have_mixed(one_in, least, most, unmixed):
    def judge(rows):
        return rows[:, HEAD + 30 :].astype(np.int64).sum(axis=1) % one_in == 0

    run = start(
        subject(1009, 15, 12, judge=judge), Task("descent", 12), {"start": 13, "beside": -99}
    )
    run.advance()
    assert least <= run.rounds <= most and run.finding["levels"][-1]["families"] >= 8
    assert run.finding.get("unmixed") == unmixed


def lognormal_estimates(spread, route="descent"):
    logs = np.random.default_rng(1).normal(-40 - spread**2 * math.log(2) / 2, spread, (1000, 8))
    return [estimates.pooled(values, (route, 0, 0)) for values in (2**logs).tolist()]


@pytest.mark.parametrize("spread", [0.3, 1.2])
def test_intervals_hold_the_mean(spread):
    assert np.mean([x.low <= 2**-40 <= x.high for x in lognormal_estimates(spread)]) > 0.93


def test_lucky_replicas_seldom_pass():
    assert np.mean([x.width <= estimates.PRECISE for x in lognormal_estimates(2)]) < 0.01


@pytest.mark.parametrize("spread", [0, 0.7, 1.1])
def test_eight_passes_of_the_tilt_do_not_agree_by_luck(spread):
    """At level 1 its spread is at least 1.1 bits, so 8 passes that agree can be 1 bit off."""
    assert min(x.width for x in lognormal_estimates(spread, "tilt")) > estimates.PRECISE


def made_up(rates, counts, others=(), spread=0.1, target=0.0, r=1019, **notes):
    """Return the search at t = 18 with these rates by descent, counts, and (key, levels) pairs."""
    findings = Findings()
    survey = {"start": max(rates), "steep": [], "decodings": 0, "levels": []}
    findings.add(Task("survey", 18), survey | notes)
    for k, noise in enumerate(itertools.islice(itertools.cycle([spread, -spread]), 8)):
        for key, found in [(("descent", 18, 0), rates), *others]:
            cell = "{}" if key[0] == "overlap" else "0"
            levels = [
                {"level": level, "log2": log2 + noise, "cells": {cell.format(level): 1.0}}
                | {"samples": 128, "families": 50}
                for level, log2 in found.items()
            ]
            passes = {"levels": levels * 3, "passes": 3} if key[0] == "tilt" else {}
            findings.add(Task(*key, 0, k), {"levels": levels, "decodings": 0} | passes | notes)
        for weight, (failures, trials) in ({18: (0, 8)} | counts).items():
            count = {"failures": failures // 8, "trials": trials // 8}
            count["cells"] = {"0": count["failures"]}
            findings.add(Task("count", weight, 0, 0, k), count)
    question = Question(Code(r, 15, 18, 2), ("overlap",), False, 128, target=target)
    return Search(question, findings)


LARGE = 4373  # an r at which the tilt may stand in for the descent
COLLAPSING = mdpc.Threshold.affine([1, 0], [-94, 10], 1)
LATE_COLLAPSE = mdpc.Threshold.affine([0.02, 1, 0], [11.7, -72, 10], 1)
ALL = [16, 17, 18]  # the weights from t = 16 up
STRICT_SECOND = mdpc.Threshold.affine(0, [10, 15], 1)
PICKY = {"algorithm": "pickyfix", "threshold": 10, "iterations": 2}
LIFE = {"lifetime": (1.1, 0.45)}
RATES = {21: -5, 20: -10, 19: -20, 18: -30}


@pytest.mark.parametrize(
    ("count", "doubt"),
    [
        ((64, 2**16), ""),
        ((64, 2**14), estimates.CONTRADICTED),
        ((64, 2**18), estimates.CONTRADICTED),
        ((0, 2**14), estimates.CONTRADICTED),
    ],
)
def test_a_contradiction_in_either_direction_is_carried_down_and_up_to_a_count(count, doubt):
    rows = made_up({23: -1, 22: -2} | RATES, {22: (48, 192), 20: count}).rows
    assert [rows[t].doubt for t in (23, 22, 21, 19, 18)] == ["", "", doubt, doubt, doubt]
    assert rows[20].is_counted == bool(count[0])


def test_a_count_that_contradicts_is_extended_first():
    ladder = ("overlap", 18, 0), {6: -61, 5: -61}
    search = made_up(RATES, {21: (48, 1536), 20: (64, 2**14), 19: (0, 8)}, [ladder])
    assert [wish[:2] for wish in Planner(search).wishes()] == [(("count", 20, 0), 1)]


def test_the_deepest_row_that_can_be_counted_is():
    """On Arpin et al.'s decoder the descent was a bit too low at 2^-17.5, and less so above."""
    ladder = ("overlap", 18, 0), {6: -61, 5: -61}
    search = made_up(RATES | {19: -17}, {21: (48, 1536), 20: (48, 49152), 19: (0, 8)}, [ladder])
    assert [wish[:2] for wish in Planner(search).wishes()] == [(("count", 19, 0), 1)]


def test_a_method_that_finds_more_is_believed_and_the_other_barred():
    rows = made_up(RATES, {}, [(("tilt", 19, 0), {19: -17})]).rows
    assert rows[19].estimate.log2_ends()[0] == pytest.approx(-17, abs=0.1)
    assert not rows[19].doubt and rows[18].doubt


def test_causes_add_up():
    row = made_up(RATES, {}, [(("overlap", 18, 0), {6: -31, 5: -31})]).rows[18]
    terms = {term.cause: round(term.log2_term) for term in row.sum.terms(0.95)}
    assert terms == {"waterfall": -30, "near-codewords": -30} and not row.doubt
    assert row.estimate.log2_ends()[0] == pytest.approx(-29, abs=0.1)


def test_what_a_search_left_undone_is_a_doubt():
    ladder = ("overlap", 18, 0), {9: -36, 8: -33}
    assert made_up(RATES, {}, [ladder]).rows[18].doubt == estimates.UNSEARCHED
    short = {21: -5, 20: -10, 19: -15}
    row = made_up(short, {}, [(("tilt", 18, 0), {18: -30})]).rows[18]
    assert row.doubt == estimates.UNSEARCHED and row.sum.terms(0.95)[0].log2_high > -21
    checked = [(("tilt", 18, 0), {18: -30}), (("tilt", 19, 0), {19: -15})]
    assert made_up(short, {}, checked, r=LARGE).rows[18].doubt == ""
    assert made_up(short, {}, checked).rows[18].doubt == estimates.UNSEARCHED


def test_rows_below_a_failed_test_of_mixing_are_in_doubt():
    """On Arpin et al.'s decoder at r = 587, such a descent was 3 bits too low."""
    ladder = ("overlap", 18, 0), {6: -61, 5: -91}
    search = made_up(RATES, {21: (48, 1536), 20: (0, 8)}, [ladder], unmixed=19)
    assert (search.rows[19].doubt, search.rows[18].doubt) == ("", estimates.UNSEARCHED)
    assert [wish[:2] for wish in Planner(search).wishes()] == [(("descent", 18, 0), 1)]


@pytest.mark.parametrize(("log2", "doubt"), [(-65, ""), (-50, estimates.UNSEARCHED)])
def test_a_descent_far_above_the_line_refutes_it(log2, doubt):
    """One that had lost most of a cause of 2^-42 still gave 2^-55, where the line gave 2^-74."""
    ladder = ("overlap", 18, 0), {6: -46, 5: -76}
    search = made_up({21: -5, 20: -25, 19: -45, 18: log2}, {}, [ladder], unmixed=19)
    assert search.rows[18].doubt == doubt


def test_a_cliff_neither_checks_the_tilt_nor_gives_a_slope():
    """With as many steps as errors, all heavier ones fail. Such a row was 7 bits too low."""
    runs = [(("overlap", 18, 0), {6: -30, 5: -60, 4: -90}), (("tilt", 18, 0), {18: -50})]
    check = ("tilt", 19, 0), {19: 0}
    assert made_up({19: 0}, {}, [*runs, check], r=LARGE).rows[18].doubt == estimates.UNSEARCHED
    assert made_up({20: 0, 19: -20}, {}, runs).rows[18].doubt == estimates.UNSEARCHED
    assert made_up({20: -2, 19: -20}, {}, runs).rows[18].doubt == ""


@pytest.mark.parametrize(("last", "doubt"), [(-30, estimates.UNSEARCHED), (-45, "")])
def test_a_ladder_that_is_cut_off_while_it_grows_is_a_doubt(last, doubt):
    """Overlap 2 is usual, so its failures belong to the waterfall, which no descent reached."""
    runs = [(("overlap", 18, 0), {5: -34, 4: -32, 3: last}), (("tilt", 18, 0), {18: -50})]
    assert made_up({21: -5, 20: -30}, {}, runs, r=3001).rows[18].doubt == doubt


@pytest.mark.parametrize(("log2", "doubt"), [(-29.5, estimates.IN_A_TAIL), (-31, "")])
def test_a_tail_that_exceeds_the_estimate_is_a_doubt(log2, doubt):
    assert made_up(RATES, {}, [(("tail", 18, 0), {18: log2})]).rows[18].doubt == doubt


@pytest.mark.parametrize(
    ("tail", "keys", "t", "algorithm", "threshold", "iterations"),
    [
        (_tails.LIGHT_SYNDROME, "fresh", 8, "classic", COLLAPSING, 8),
        (_tails.HEAVY_SYNDROME, "fixed", 24, "classic", mdpc.Threshold.affine(1, -306, 10), 24),
        (_tails.WATCHED.index((1, 0)), "fresh", 10, "step_by_step", 9, 10),
        (_tails.WATCHED.index((0, 1)), "fresh", 7, "classic", 10, 1),
        (_tails.WATCHED.index((0, 2)), "fresh", 12, "classic", STRICT_SECOND, 2),
    ],
)
def test_a_tail_counts_the_failures_that_lie_in_it(tail, keys, t, algorithm, threshold, iterations):
    """Each decoder fails mostly in one tail, but often enough for a plain count."""
    options = {"algorithm": algorithm, "threshold": threshold, "iterations": iterations}
    count = experiments.dfr(1499, 15, t, keys=keys, trials=400_000, seed=1, **options)
    examined = subject(1499, 15, t, keys, 128, **options)
    runs = (start(examined, Task("tail", t, tail, 0, k), {"beside": -16}) for k in range(6))
    found = sum(2 ** level["log2"] for run in runs for level in run.advance()["levels"]) / 6
    assert 40 < count.failures[0] < 1000
    assert math.log2(found) == pytest.approx(math.log2(count.failures[0] / 400_000), abs=0.7)


@pytest.mark.parametrize("tail", _tails.TAILS)
def test_a_tail_counts_each_error_once(tail, monkeypatch):
    """No counter reaches the threshold of this decoder often enough, so the rate is 1."""
    monkeypatch.setattr(_tails, "_COUNTABLE", math.inf)
    monkeypatch.setattr(_tails, "_SAMPLE", 1024)
    examined = subject(199, 15, 12, "fresh", 128, algorithm="classic", threshold=15, iterations=1)
    runs = (start(examined, Task("tail", 12, tail, 0, k), {"beside": -8}) for k in range(4))
    found = sum(2 ** level["log2"] for run in runs for level in run.advance()["levels"]) / 4
    assert found == pytest.approx(1, abs=0.25)


def test_chains_refuse_to_watch_more_entries_than_an_error_has():
    native, watched = chains_of(subject(199, 15, 1)), 2
    _, rows = native.draw(1, 1, 1, False, 4, 4)
    with pytest.raises(ValueError, match="too few entries"):
        native.anneal(2, rows, [0] * 16, 0, (0, 0), (0, 15), False, 1, 1, watched)


def test_a_single_error_has_no_pair_to_watch():
    task = Task("tail", 1, _tails.WATCHED.index((0, 2)))
    assert start(subject(199, 15, 1), task, {"beside": -30}).advance()["levels"] == []


@pytest.mark.parametrize(
    ("r", "t", "options", "worse"),
    [
        (1499, 16, {"algorithm": "classic", "threshold": LATE_COLLAPSE, "iterations": 8}, True),
        (523, 8, PICKY | {"fix_flips": 16}, True),
        (523, 8, PICKY | {"fix_flips": 4}, False),
        (1019, 14, {"threshold": "model"}, False),
        (1019, 14, {"algorithm": "backflip", "threshold": "model", "iterations": 30} | LIFE, False),
        (1019, 1, {"threshold": "model"}, False),
    ],
)
def test_a_decoder_that_does_worse_on_lighter_errors_is_recognised(r, t, options, worse):
    """Counts showed the reliable rows of the first two to be 3 and 2 bits too low."""
    examined = subject(r, 15, t, population=128, **options)
    finding = start(examined, Task("lighter", t), {"start": t}).advance()
    for weight in finding["weights"]:
        weight[0] += 18 - t
    rows = made_up(RATES, {}, [(("lighter", 18, 0), {})], weights=finding["weights"]).rows
    assert rows[18].doubt == estimates.NOT_MONOTONE * worse


def test_a_bump_in_the_rate_puts_the_estimates_that_missed_it_in_doubt():
    """One between t and the waterfall left the row above it reliable, and 3 bits too low."""
    tried = [[18, 0, 4096, 18], [19, 8, 512, 19], [20, 0, 4096, 20]]
    counted = made_up(RATES, {21: (48, 1536)}, [(("lighter", 18, 0), {})], weights=tried).rows
    estimated = made_up(RATES | {19: -6}, {21: (48, 1536)}).rows
    assert [row.doubt for row in counted.values()] == ["", *[estimates.CONTRADICTED] * 3]
    assert [estimated[t].doubt for t in (21, 20, 18)] == ["", estimates.NOT_MONOTONE, ""]


@pytest.mark.parametrize(
    ("r", "d", "t", "threshold", "steep"),
    [
        (3001, 21, 9, mdpc.Threshold.affine([2, 0], [-387, 12], 7), [9, 10, 11]),
        (3001, 21, 9, "model", [9, 10, 11]),
        (3001, 21, 9, "level1", [9, 10, 11]),
        (3001, 21, 9, mdpc.Threshold.affine([0.01, 0], [6.18, 12], 7), [9, 10, 11]),
        (4001, 25, 22, mdpc.Threshold.affine([4, 0], [-2110, 15], 10), [22, 23, 24]),
        (3001, 21, 12, 11, []),
        (1499, 15, 16, LATE_COLLAPSE, ALL),
        (1499, 15, 16, mdpc.Threshold.affine([0, 0, 0.2], [10, 10, -30], 8), ALL),
        (919, 15, 16, mdpc.Threshold.affine([0.08, 0], [-3, 12], 7), ALL),
        (919, 15, 16, mdpc.Threshold.affine([0.04, 0], [3, 12], 7), []),
        (919, 15, 16, mdpc.Threshold.affine([0.04, 0], [3, 9], 7), ALL),  # a low second line
        (919, 15, 16, mdpc.Threshold.affine([4, 0], [0, 10], 1), ALL),  # above d throughout
        (3001, 21, 9, mdpc.Threshold.affine([0, 0.01], [22, 10], 7), [9, 10, 11]),
        (4001, 25, 23, mdpc.Threshold.affine([0.001, 0], [9.522, 20], 1), [23, 24, 25]),  # below D
        (1499, 21, 30, mdpc.Threshold.affine(0.001, 11.55, 11), [30, 31, 32]),  # the model has 14
        (919, 15, 16, mdpc.Threshold.affine([0, 0, 0, 1], 10, 7), []),  # a line that is not reached
        (12323, 71, 134, "level1", []),
        (12323, 71, 134, mdpc.Threshold.fitted(12323, 71, 134), []),
        (523, 15, 18, "model", []),
        (523, 15, 1, mdpc.Threshold.affine(0.01, 9, 1), [1, 2, 3]),
        (523, 15, 1, mdpc.Threshold.affine(0, [9, 12], 1), []),
    ],
)
def test_a_steep_threshold_is_recognised(r, d, t, threshold, steep):
    """By the rule of docs/rare-method.md. Under the first line, the descent is 2 bits too low."""
    examined = subject(r, d, t, algorithm="classic", iterations=3, threshold=threshold)
    found = start(examined, Task("survey", t), {})._steep_weights(t + 3)
    assert found == steep


@pytest.mark.parametrize(("steep", "doubted"), [(20, [20, 19, 18]), (18, [18]), (21, [])])
def test_a_steep_threshold_is_a_doubt_unless_a_count_follows(steep, doubted):
    rows = made_up(RATES, {21: (48, 1536)}, steep=[steep]).rows
    assert {t: row.doubt for t, row in rows.items() if row.doubt} == dict.fromkeys(
        doubted, estimates.STEEP
    )


@pytest.mark.parametrize(("trials", "again"), [(2**16, True), (2**18, False)])
def test_a_count_well_above_its_estimate_is_extended(trials, again):
    """A few failures contradict nothing, even where the estimate is 2 bits too low."""
    rates = {21: -5, 20: -10, 19: -14.5, 18: -18}
    others = [(("overlap", 18, 0), {6: -91, 5: -91})]
    search = made_up(rates, {21: (48, 1536), 20: (48, 49152), 19: (8, trials)}, others)
    search.findings.add(Task("count", 18, 0, 1), {"failures": 0, "trials": 8, "cells": {}})
    assert not search.rows[19].is_contradicted
    assert ((("count", 19, 0), 1) in [wish[:2] for wish in Planner(search).wishes()]) == again


def test_a_weak_key_is_reliable_only_where_counted():
    rows = made_up(RATES, {20: (64, 2**16)}, weak=True).rows
    assert (rows[20].doubt, rows[19].doubt) == ("", estimates.WEAK_KEY)


OWN_BLOCKS = tuple(Ring(1019).from_support(np.arange(30).reshape(2, 15) ** 2))
OWN_DECODER = mdpc.Algorithm(lambda trials: trials.flip(trials.counters() >= 11), name="one step")


@pytest.mark.parametrize(
    ("options", "doubt"),
    [
        ({"threshold": "model"}, ""),
        ({"threshold": 11}, ""),
        ({"threshold": STRICT_SECOND}, ""),
        ({"threshold": "model", "keys": OWN_BLOCKS}, estimates.OWN_KEY),
        ({"threshold": mdpc.Threshold(lambda state: 11, name="11")}, estimates.OWN_FUNCTION),
        ({"algorithm": OWN_DECODER}, estimates.OWN_FUNCTION),
    ],
)
def test_a_key_or_function_of_your_own_is_reliable_only_where_counted(options, doubt):
    """A key can hide a light codeword, and a function can fail on any rare condition."""
    findings = made_up(RATES, {20: (64, 2**16)}).findings
    (setting,) = cases(1019, 15, 18, seed=1, **{"keys": "fixed"} | options)
    rows = Search(question_of(setting, 128), findings).rows
    assert (rows[20].doubt, rows[19].doubt) == ("", doubt)


def test_more_effort_takes_a_ladder_at_least_as_far():
    """One faded against the term that it had found before, and so lost 35 bits."""
    ladder = ("overlap", 18, 0), {7: -21, 6: -20, 5: -20}
    search = made_up(RATES, {21: (48, 1536), 20: (0, 8)}, [ladder], spread=1.5)
    (wish,) = Planner(search).wishes()
    examined = subject(1019, 15, 18, threshold="model")
    run = start(examined, Task(*wish.key, wish.effort), wish.hints | {"beside": 0})
    assert min(level["level"] for level in run.advance()["levels"]) == 5


def test_the_tilt_is_checked_on_the_last_count():
    floor = [(("overlap", t, 0), {6: -30, 5: -60, 4: -90}) for t in (18, 19)]

    def doubt(*tilts):
        runs = floor + [(("tilt", t, 0), {t: log2}) for t, log2 in tilts]
        return made_up({22: -5, 21: -8}, {20: (64, 2**16)}, runs, r=LARGE).rows[18].doubt

    assert doubt((20, -10), (19, -20), (18, -40)) == ""
    assert doubt((21, -8), (19, -20), (18, -40)) == estimates.UNSEARCHED


def test_replicas_that_disagree_get_more_effort():
    ladder = ("overlap", 18, 0), {6: -61, 5: -61}
    search = made_up(RATES, {21: (48, 1536), 20: (0, 8)}, [ladder], spread=1.5)
    assert search.rows[18].doubt == estimates.SPREAD
    assert [wish[:3] for wish in Planner(search).wishes()] == [(("descent", 18, 0), 1, 8)]


@pytest.mark.parametrize("target", [0.0, 2**-40])
def test_a_tilt_too_coarse_to_be_checked_gets_more_effort_whatever_the_target(target):
    others = [(("overlap", t, 0), {6: -91, 5: -91}) for t in (18, 19)]
    others += [(("tilt", 18, 0), {18: -50}), (("tilt", 19, 0), {19: -15}), (("scout", 19, 0), {})]
    counts = {21: (48, 1536), 20: (0, 8)}
    search = made_up({21: -5, 20: -10, 19: -15}, counts, others, 3, target, LARGE)
    assert [wish[:2] for wish in Planner(search).wishes()] == [(("scout", 19, 0), 1)]


def test_a_count_whose_upper_end_meets_the_target_needs_no_estimate():
    """With no failure, the upper end is 3.69 over the trials."""
    for trials, is_enough in (2**21, False), (2**22, True):
        search = made_up({21: -5}, {18: (0, trials)}, target=2**-20)
        search.question = search.question._replace(all_weights=False)
        wishes = [wish[:2] for wish in Planner(search).wishes()]
        assert wishes == ([] if is_enough else [(("count", 18, 0), 1)])
        assert (search.rows[18].doubt == "") == is_enough


def test_a_search_ends_once_one_cause_misses_the_target():
    ladder = ("overlap", 18, 0), {6: -31, 5: -31}
    assert Planner(made_up({21: -5}, {}, [ladder], target=2**-20)).wishes()
    search = made_up({21: -5}, {}, [ladder], target=2**-40)
    search.question = search.question._replace(all_weights=False)
    assert Planner(search).wishes() == [] and search.rows[18].doubt == ""


def test_a_ladder_that_went_deeper_bounds_the_rest_by_its_own_last_levels():
    """Both runs end on a steep fall. At the first one's end, the second was not falling yet."""
    findings = Findings()
    for k, masses in enumerate([{12: -60, 11: -80}, {12: -60, 11: -55, 10: -70, 9: -90}]):
        levels = [
            {"level": level, "log2": log2, "cells": {str(level): 1.0}, "samples": 128}
            for level, log2 in masses.items()
        ]
        findings.add(Task("overlap", 18, 0, 0, k), {"levels": levels})
    tail = Sum(findings, Code(1019, 15, 18, 2)).tails["overlap"]
    assert math.log2(tail.high) == pytest.approx(-71, abs=0.01)  # half of the second's 2^-70


def test_what_one_descent_found_counts_although_the_others_ended():
    """Three descents of eight met small trapping sets, which were half of a rate of 2^-20."""
    findings = Findings()
    for k, masses in enumerate([{19: -19, 18: -20}] + [{19: -30}] * 7):
        levels = [
            {"level": level, "log2": log2, "cells": {"0": 1.0}, "samples": 128}
            for level, log2 in masses.items()
        ]
        findings.add(Task("descent", 18, 0, 0, k), {"levels": levels})
    total = Sum(findings, Code(1019, 15, 18, 2)).total
    assert total.mean == pytest.approx(2**-23) and total.high > 2**-21


@pytest.mark.parametrize("cell", ["0", "5"])
@pytest.mark.parametrize(("log2", "doubt"), [(-29, estimates.TRAPPED), (-32, "")])
def test_traps_are_a_doubt_in_any_region_whose_estimate_they_exceed(cell, log2, doubt):
    search = made_up(RATES, {}, [(("overlap", 18, 0), {6: -30, 5: -60, 4: -90})])
    level = {"level": 18, "log2": log2, "cells": {cell: 1.0}, "samples": 128, "size": 5}
    search.findings.add(Task("traps", 18), {"levels": [level], "decodings": 0})
    assert Search(search.question, search.findings).rows[18].doubt == doubt


def test_a_waterfall_in_doubt_asks_no_more_of_a_small_cause(monkeypatch):
    ladder = ("overlap", 18, 0), {6: -61, 5: -61}
    search = made_up(RATES, {21: (48, 1536), 20: (0, 8)}, [ladder], spread=1.5)
    planner = Planner(search)
    monkeypatch.setattr(planner, "_more", lambda key, *_: [] if key[0] == "descent" else [key])
    assert {wish.key[0] for wish in planner.wishes()} == {"count"}


def test_a_rate_just_below_the_target_is_searched_for_every_cause():
    ladder = ("overlap", 18, 0), {6: -61, 5: -61}
    search = made_up(RATES, {21: (48, 1536), 20: (0, 8)}, [ladder], target=2**-29.6)
    search.question = search.question._replace(features=FEATURES, all_weights=False)
    assert {wish.key[0] for wish in Planner(search).wishes()} == set(FEATURES[1:])


def test_each_pass_of_the_tilt_is_an_estimate_even_if_it_met_no_failure():
    examined = subject(503, 15, 18, population=8)
    scout = start(examined, Task("scout", 18), {"beside": -20}).advance()
    hints = {name: scout[name] for name in PLAN} | {"beside": -20}
    run = start(examined, Task("tilt", 18, 0, 1), hints).advance()
    assert run["passes"] == len({level["log2"] for level in run["levels"]}) == 3

    findings, level = Findings(), {"level": 18, "log2": -10, "cells": {"0": 1.0}, "samples": 8}
    for k, found in enumerate([[level, level], []]):
        findings.add(Task("tilt", 18, 0, 1, k), {"levels": found, "passes": 3})
    assert Sum(findings, Code(503, 15, 18, 2)).total.mean == pytest.approx(2**-10 * 2 / 6)


@pytest.mark.parametrize(("r", "doubt"), [(1019, ""), (1018, estimates.COMPOSITE)])
def test_an_average_at_a_composite_size_is_reliable_only_where_counted(r, doubt):
    """At r = 1300 and d = 23, keys with ones r / 2 apart hid 2 bits of a rate of 2^-25."""
    search = made_up(RATES, {20: (64, 2**16)})
    question = search.question._replace(code=Code(r, 15, 18, 2), features=FEATURES)
    rows = Search(question, search.findings).rows
    assert (rows[20].doubt, rows[19].doubt) == ("", doubt)


def test_a_plateau_below_a_cliff_is_not_taken_to_fall_like_the_cliff():
    code, rates = Code(1019, 15, 18, 2), {9: 0, 8: -20, 7: -20}
    table = densities(code, "overlap")
    masses = {level: table[level] + rate for level, rate in rates.items()}
    assert outlook(code, "overlap", masses, range(6, 7)) == pytest.approx(table[6] - 20)
