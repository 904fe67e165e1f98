"""The search for r, on made-up rates and against counts; and the search for a threshold."""

import itertools
import math
import pickle
from types import SimpleNamespace

import pytest
import sympy

from gf2ring import experiments, mdpc
from gf2ring.experiments._analysis import _least_r
from gf2ring.experiments._rare._causes import Term
from gf2ring.experiments._rare._rare_dfr import Rate

USABLE = [p for p in sympy.primerange(37, 8000) if sympy.is_primitive_root(2, p)]
CURVES = {
    "a waterfall": lambda r: -(max(0, r - 400) ** 2) / 2000,
    "a floor": lambda r: max(-max(0, r - 400) / 8, -12 - 9 * math.log2(r / 500)),
    "a plateau": lambda r: -max(0, r - 400) / 8 if r < 560 else -20 - max(0, r - 2000) / 4,
}


@pytest.fixture
def pretend(monkeypatch):
    """Replace the estimator by a curve, with intervals of half a bit each way."""
    asked = []

    def use(curve, doubt=lambda r: ""):
        def rate(r, *_, **__):
            asked.append(r)
            ends = curve(r), curve(r) - 0.5, curve(r) + 0.5
            return Rate(*ends, not doubt(r), doubt(r), "made up", (Term("made up", *ends, ""),))

        monkeypatch.setattr(_least_r, "rate_by_cause", rate)
        return asked

    return use


@pytest.mark.parametrize("bits", [1, 9, 22, 31])
@pytest.mark.parametrize("name", CURVES)
def test_the_least_prime_whose_upper_end_meets_the_target(pretend, name, bits):
    asked = pretend(CURVES[name])
    found = experiments.least_r(15, 18, dfr=2**-bits, seed=1)
    assert found.r == found.decoder.r == next(r for r in USABLE if CURVES[name](r) + 0.5 <= -bits)
    assert found.evidence.r.tolist() == sorted(asked)
    assert len(asked) <= (24 if name == "a plateau" else 12)
    assert found.evidence.meets.tolist() == [r >= found.r for r in sorted(asked)]


def test_a_floor_that_never_gets_there(pretend):
    pretend(CURVES["a floor"])
    with pytest.warns(UserWarning, match=r"No r up to 2963 meets 2\^-40: .* made up"):
        found = experiments.least_r(15, 18, dfr=2**-40, seed=1, max_r=3000)
    assert (found.r, found.decoder, found.cause) == (None, None, "made up")


def test_a_decoder_that_never_works_is_not_followed_to_the_largest_ring():
    """Five flips cannot mend 18 errors."""
    with pytest.warns(UserWarning, match=r"No r up to .* the rate there is 2\^0.0"):
        found = experiments.least_r(15, 18, dfr=2**-10, seed=1, algorithm="bf_max", iterations=5)
    (tried,) = set(found.evidence.r)
    assert found.r is None and 60 * 15 * 18 < tried <= 64 * 15 * 18


def test_a_bound_without_a_failure_is_given_as_one():
    search = _least_r._Search(USABLE, -30)
    search.rates[37] = Rate(math.nan, -math.inf, -40, True, "", "", ())
    assert search.outcome()[2].endswith("at most 2^-40.0 (no failure was met).")


def test_an_estimate_in_doubt_gives_no_r(pretend):
    pretend(CURVES["a waterfall"], lambda r: "<doubt>" * (r > 520))
    with pytest.warns(UserWarning, match="not reliable .<doubt>."):
        found = experiments.least_r(15, 18, dfr=2**-30, seed=1)
    assert found.r is None and not found.evidence.meets.any()
    assert "<doubt>" not in found._repr_html_()


def test_a_size_in_doubt_is_passed_over(pretend):
    pretend(CURVES["a waterfall"], lambda r: "doubt" * (r == 653))
    found = experiments.least_r(15, 18, dfr=2**-30, seed=1)
    assert found.r == 659 and "A smaller r may too" in found.reason


@pytest.mark.parametrize("estimate", [-80, math.nan])
def test_a_doubt_far_below_the_target_sends_the_search_back(pretend, estimate):
    def cliff(r):
        return -r / 200 if r < 800 else -40 if r < 850 else estimate

    asked = pretend(cliff, lambda r: "doubt" * (r > 850))
    search = _least_r._Search(USABLE, -30)
    while r := search.next_size([773, 859]):
        search.rates[r] = _least_r.rate_by_cause(r)
    assert asked[:2] == [773, 859] and search.outcome()[0] == 821


def test_a_steep_waterfall_is_not_overshot(pretend):
    asked = pretend(lambda r: -(max(0, r - 400) ** 2) / 1000)
    found = experiments.least_r(15, 18, dfr=2**-40, seed=1)
    assert found.r == 613 and max(asked) < 1.1 * found.r


def test_counts_confirm_the_size_and_refute_a_smaller_one(tmp_path):
    arguments = {"d": 15, "t": 18, "seed": 1, "threshold": "model", "iterations": 3}
    found = experiments.least_r(**arguments, dfr=2**-9, out=tmp_path / "r.csv")
    sizes = [found.r, USABLE[USABLE.index(found.r) - 2]]
    counts = experiments.dfr(sizes, **arguments | {"seed": 2}, trials=30_000)
    assert counts.dfr[0] < 2**-9 < counts.dfr[1]

    stored = (tmp_path / "r.csv").read_bytes()
    again = experiments.least_r(**arguments, dfr=2**-9, out=tmp_path / "r.csv", workers=1)
    assert again.evidence.equals(found.evidence) and (tmp_path / "r.csv").read_bytes() == stored
    assert pickle.loads(pickle.dumps(found)).evidence.equals(found.evidence)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"dfr": -64}, ValueError, r"such as 2\*\*-64"),
        ({"dfr": 2 ^ -64}, ValueError, "not a power"),
        ({"dfr": "2^-64"}, TypeError, "must be a number"),
        ({"dfr": 2**-256}, ValueError, "every decoder fails"),
        ({"dfr": 2**-80, "max_r": 500}, ValueError, "raise d or 'max_r'"),
        ({"d": 5001, "t": 10**4}, ValueError, "above the limit"),
        ({"max_r": 36}, ValueError, "No prime"),
        ({"algorithm": ["bgf", "classic"]}, TypeError, "no list"),
        ({"errors": "N:5"}, TypeError, "'errors'"),
        ({"iteration": 3}, TypeError, "'iterations'"),
    ],
)
def test_refusals(pretend, arguments, error, message):
    asked = pretend(CURVES["a waterfall"])
    with pytest.raises(error, match=message):
        experiments.least_r(**{"d": 15, "t": 18, "dfr": 2**-10, "seed": 1} | arguments)
    assert not asked


def test_a_search_of_years_is_refused(monkeypatch):
    ticks = itertools.count()  # so 4 trials take ten seconds, and 8 sizes 2e7 trials each
    monkeypatch.setattr(_least_r, "time", SimpleNamespace(process_time=lambda: 10 * next(ticks)))
    with pytest.raises(ValueError, match="roughly 13 years of CPU"):
        experiments.least_r(15, 18, dfr=2**-30, seed=1)


@pytest.mark.parametrize("by_step", [False, True])
def test_tuning_mends_a_poor_line(by_step):
    poor = mdpc.Threshold.affine(0.03, 8, 8)
    code = {"r": 467, "d": 15, "t": 18, "algorithm": "classic", "iterations": 4}
    tuned = experiments.tune_threshold(**code, seed=1, threshold=poor, by_step=by_step, trials=500)
    assert isinstance(tuned.threshold.b, tuple) == by_step
    assert tuned.evidence.threshold[tuned.evidence.chosen].tolist() == [tuned.threshold]
    rules = [poor, mdpc.Threshold.fitted(467, 15, 18), tuned.threshold]
    before, fitted, after = experiments.dfr(**code, threshold=rules, trials=10**4, seed=99).failures
    assert after < before / 1.5 and after < 1.2 * fitted


def test_tuning_keeps_the_start_unless_another_is_shown_to_be_better(monkeypatch):
    rates = iter([(-20, -21, -19, True), (-21, -22, -20.5, True), (-30, -31, -29, False)])
    judge = "gf2ring.experiments._analysis._tuning.rate_by_cause"
    monkeypatch.setattr(judge, lambda *_, **__: Rate(*next(rates), "", "", ()))
    tuned = experiments.tune_threshold(467, 15, 18, seed=1, trials=500)
    assert tuned.threshold == mdpc.Threshold.fitted(467, 15, 18)


def test_tuning_keeps_the_minimum_of_each_step():
    start = mdpc.Threshold.affine(0.02, 5, [9, 8])
    code = {"r": 467, "d": 15, "t": 18, "algorithm": "classic", "iterations": 4}
    tuned = experiments.tune_threshold(**code, seed=1, threshold=start, by_step=True, trials=500)
    assert tuned.evidence.threshold[2].minimum == (9, 8, 8, 8)


def test_tuning_refuses_a_bad_file_before_the_search(monkeypatch, tmp_path):
    monkeypatch.delattr("gf2ring.experiments._analysis._tuning.dfr")
    with pytest.raises(FileNotFoundError, match="no directory"):
        experiments.tune_threshold(467, 15, 18, seed=1, out=tmp_path / "missing" / "a.csv")


def test_what_cannot_be_tuned():
    with pytest.raises(ValueError, match="no threshold to tune"):
        experiments.tune_threshold(467, 15, 18, seed=1, algorithm="bf_max")
    with pytest.raises(TypeError, match="starts from a line"):
        experiments.tune_threshold(467, 15, 18, seed=1, threshold="model")


def test_doubts_near_the_target_send_the_search_far_enough():
    """The rate falls by a bit in 50, and is known only to 4 bits from above."""
    search = _least_r._Search(_least_r.primitive_primes(1000, 20_000), -64)
    while (r := search.next_size([5000, 5300])) is not None:
        rate = (5000 - r) / 50 - 1
        is_sure = rate + 4 <= -64 or rate - 1 > -64
        search.rates[r] = _least_r.Rate(rate, rate - 1, rate + 4, is_sure, "", "waterfall", ())
    assert 8350 <= search.outcome()[0] <= 8450


def test_a_size_that_passes_by_its_upper_end_alone_shows_no_rate():
    """The floor's term is no estimate of a rate whose waterfall is only known to be below 2^-70."""
    causes = Term("waterfall", math.nan, -math.inf, -70, ""), Term("floor", -170, -175, -80, "")
    evidence = _least_r.evidence_of({37: Rate(-170, -175, -70, True, "", "floor", causes)}, -64)
    assert evidence.meets.all() and evidence.log2_dfr.isna().all()
    assert evidence.log2_sum_high.tolist() == [-70, -70]
