"""Affine rules, the model's variants, and the digests of users' rules."""

import gc
import math
import pickle
import weakref
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gf2ring import Ring, bike, experiments, mdpc
from gf2ring.kat._parameters import text_of
from gf2ring.mdpc import Decoder, Threshold
from gf2ring.mdpc._threshold_text import parse_threshold


def first_thresholds(r, d, t, weights, blocks=2, **options):
    """The threshold that the native decoder takes at each of these syndrome weights."""
    ring = Ring(r)
    syndromes = ring.from_bits(np.arange(r) < np.array(weights)[:, None])
    decoder = Decoder(r, d, t, blocks=blocks, algorithm="classic", iterations=1, **options)
    out = decoder.decode(ring.random(blocks, weight=d, seed=1), syndromes, trace=True)
    return out.trace.threshold[:, 0].tolist()


def check_line(r, a, b, minimum, rounding):
    rule, weights = Threshold.affine(a, b, minimum, rounding=rounding), range(1, r + 1)
    rounded = math.floor if rounding == "down" else math.ceil
    expected = [max(rounded(Fraction(str(a)) * s + Fraction(str(b))), minimum) for s in weights]
    assert first_thresholds(r, 1, 1, weights, threshold=rule) == expected
    wrapped = Threshold(rule.rule, name="the same, in Python")
    assert first_thresholds(r, 1, 1, weights, threshold=wrapped) == expected


@pytest.mark.parametrize("rounding", ["down", "up"])
@pytest.mark.parametrize(
    ("a", "b"),
    [
        (0.1, 0.7),  # in floats, 0.1 S + 0.7 falls short of several integers
        (Fraction(1, 3), Fraction(-2, 3)),
        (Fraction(1, 3) - Fraction(1, 10**30), Fraction(150, 10**30)),
        (-0.07, 20),
        (1e-300, 5),
    ],
)
def test_affine_rules_are_exact(a, b, rounding):
    check_line(300, a, b, 3, rounding)


@given(st.floats(-9, 9), st.floats(-99, 99), st.integers(-50, 50), st.sampled_from(["down", "up"]))
def test_any_affine_rule(a, b, minimum, rounding):
    check_line(97, a, b, minimum, rounding)


def test_an_affine_rule_is_constant_time_and_pickles():
    rule = Threshold.affine(0.0069722, 13.53, 36)
    assert Decoder(12323, 71, 134, threshold=rule).constant_time
    assert not Decoder(12323, 71, 134, threshold=Threshold(rule.rule, name="a")).constant_time
    data = pickle.dumps(rule)
    assert b"mdpc._" not in data and pickle.loads(data) == rule
    assert bike.Threshold is Threshold


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((math.nan, 1, 1), ValueError, "'a' must be finite"),
        ((1, "2", 1), TypeError, "'b' must be a number"),
        (([0, 0], [1, 2, 3], 1), ValueError, "'a' has 2 and 'b' has 3"),
        ((0, range(17), 1), ValueError, "from 1 to 16 steps"),
        ((0, [], 1), ValueError, "'b' has 0"),
        ((1, 2, 1.5), TypeError, "'minimum'"),
        ((13.53, 0.0069722, 36), ValueError, "Check a and b"),
    ],
)
def test_bad_lines(arguments, error, message):
    with pytest.raises(error, match=message):
        Decoder(12323, 71, 134, threshold=Threshold.affine(*arguments))


@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "bgf"},
        {"algorithm": "classic", "iterations": 6},
        {"algorithm": "backflip", "iterations": 6, "lifetime": (1.1, 0.45)},
        {"algorithm": "bike_flip", "delta": -1},
    ],
)
def test_a_line_for_each_step(options):
    def by_hand(state):
        step = min(state.step, 3)
        return np.maximum(state.weight * (3, 2, 2, 1)[step] // 100 + (7, 9, 5, 6)[step], 9)

    rule = Threshold.affine([0.03, 0.02, 0.02, 0.01], np.array([7, 9, 5, 6]), 9)
    ours, theirs = (
        Decoder(587, 15, 22, threshold=threshold, **options)
        for threshold in (rule, Threshold(by_hand, name="by hand"))
    )
    assert ours.constant_time and pickle.loads(pickle.dumps(ours)) == ours
    h = Ring(587).random((40, 2), weight=15, seed=1)
    syndromes = (h * mdpc.random_error(h.ring, 22, shape=40, seed=2)).sum(-1)
    found, expected = (decoder.decode(h, syndromes, trace=True) for decoder in (ours, theirs))
    assert found.trace.tolist() == expected.trace.tolist()
    rules = [rule, theirs.threshold]
    counts = experiments.dfr(587, 15, 22, threshold=rules, trials=300, seed=1, **options).failures
    assert 0 < counts[0] == counts[1] < 300


def test_an_integer_is_a_threshold():
    decoder = Decoder(97, 5, 3, threshold=np.int64(4))
    assert decoder.constant_time and decoder.threshold.name == "4"
    assert first_thresholds(97, 5, 3, [1, 50, 97], threshold=4) == [4, 4, 4]
    assert pickle.loads(pickle.dumps(decoder)) == decoder
    for bad in (True, 4.0, [4, 3]):
        with pytest.raises(TypeError, match="'threshold' must be"):
            Decoder(97, 5, 3, threshold=bad)


def test_coefficients_and_values():
    rule = Threshold.affine([0.5, Fraction(1, 3)], 2, [4, None], rounding="up")
    assert (rule.a, rule.b, rule.minimum) == ((0.5, Fraction(1, 3)), (2, 2), (4, None))
    assert (rule(1), rule(9), rule(1, step=1), rule(9, step=99)) == (4, 7, 3, 5)
    assert rule([[1], [9]]).tolist() == [[4], [7]] and rule([]).shape == (0,)
    assert Threshold.affine([0.5, 0.5], 2, 4) == Threshold.affine(0.5, 2, 4)
    own = Threshold(lambda state: state.initial_weight - state.weight + state.d, name="own")
    assert own.a is None and own([5, 6], d=3, initial_weight=10).tolist() == [8, 7]
    with pytest.raises(AttributeError, match=r"rule\(weights, d=...\)"):
        own(5)
    with pytest.raises(TypeError, match="integers"):
        rule(1.5)


@pytest.mark.parametrize(
    ("sizes", "a", "b"),
    [
        ((12323, 71, 134), 0.006254868353074983, 11.101432337243956),
        ((24659, 103, 199), 0.004533882596007288, 13.282669604666431),
        ((40973, 137, 264), 0.0036083738659016262, 15.430866686308178),
    ],
)
def test_fitted_lines_are_those_of_bike_5_2(sizes, a, b):
    rule = Threshold.fitted(*sizes)
    assert (rule.a, rule.b) == (pytest.approx(a, rel=1e-9), pytest.approx(b, rel=1e-9))


def test_a_line_cannot_be_fitted_where_every_position_is_wrong():
    with pytest.raises(ValueError, match="no threshold to fit"):
        Threshold.fitted(11, 3, 22)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("model", "model"),
        ("36", Threshold.affine(0, 36, None)),
        ("0.007,13.5,36", Threshold.affine(0.007, 13.5, 36)),
        ("affine:7e-3:13.5:36", Threshold.affine(0.007, 13.5, 36)),
        ("affine:1/3:2,-1:none:up", Threshold.affine(Fraction(1, 3), [2, -1], None, rounding="up")),
        ("fitted:1019:17:18:3", Threshold.fitted(1019, 17, 18, blocks=3)),
    ],
)
def test_rules_as_text(text, rule):
    assert parse_threshold(text) == rule == parse_threshold(text_of(rule))


@pytest.mark.parametrize("text", ["", "level2", "3.5", "1,2", "affine:1:2", "affine:1/0:1:1"])
def test_text_that_is_no_rule(text):
    with pytest.raises(ValueError, match="is no threshold. Expected level1"):
        parse_threshold(text)


def test_the_model_at_worked_values():
    """Theta is 41.5501 and 24.0225 for two blocks, and 42.0483 for three."""
    level1 = 12323, 71, 134
    assert first_thresholds(*level1, [4868, 2000], threshold="model") == [42, 36]
    assert first_thresholds(*level1, [4868, 2000], threshold="model", model_floor=False) == [42, 25]
    assert first_thresholds(*level1, [4868], blocks=3, threshold="model") == [43]


def digest(rule, **options):
    return Decoder(7750, 63, 120, threshold=Threshold(rule, name="a"), **options)._rule_digest()


def test_a_digest_sees_a_small_edit():
    def line(b):
        return lambda state: np.maximum(np.floor(0.007375 * state.weight + b), 32).astype(int)

    assert digest(line(14.77)) != digest(line(14.771))


@pytest.mark.parametrize(
    "edit",
    [
        lambda state: state.weight == 7700,  # above d t
        lambda state: (state.initial_weight == 2) & (state.step == 4),
        lambda state: (state.weight == 1234) & (state.step == 90),
    ],
)
def test_a_digest_covers_every_weight_and_late_steps(edit):
    options = {"algorithm": "classic", "iterations": 100}
    assert digest(lambda state: 32 + edit(state), **options) != digest(lambda state: 32, **options)


def test_a_table_may_end_at_the_heaviest_first_syndrome():
    table = np.full(63 * 120 + 1, 32)
    assert len(digest(lambda state: table[state.weight])) == 16


@pytest.mark.parametrize("front", [mdpc, bike])
def test_a_decoder_whose_rule_belongs_to_its_owner_is_collected(front):
    class Owner:
        def __init__(self):
            self.decoder = front.Decoder(227, 11, 5, threshold=Threshold(self.rule, name="own"))

        def rule(self, state):
            return 7

    owner = Owner()
    owner.decoder._rule_digest()
    reference = weakref.ref(owner)
    del owner
    gc.collect()
    assert reference() is None
