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

from gf2ring import Ring, bike, mdpc
from gf2ring.mdpc import Decoder, Threshold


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
        ((1, 2, 1.5), TypeError, "'minimum'"),
        ((13.53, 0.0069722, 36), ValueError, "Check a and b"),
    ],
)
def test_bad_lines(arguments, error, message):
    with pytest.raises(error, match=message):
        Decoder(12323, 71, 134, threshold=Threshold.affine(*arguments))


def test_the_model_at_worked_values():
    """Theta is 41.5501 and 24.0225 for two blocks, and 42.0483 for three."""
    level1 = 12323, 71, 134
    assert first_thresholds(*level1, [4868, 2000], threshold="model") == [42, 36]
    assert first_thresholds(*level1, [4868, 2000], threshold="model", model_floor=False) == [42, 25]
    assert first_thresholds(*level1, [4868], blocks=3, threshold="model") == [43]


def digest(rule, version=2, **options):
    return Decoder(7750, 63, 120, threshold=Threshold(rule, name="a"), **options)._rule_digest(
        version
    )


def test_a_digest_sees_a_small_edit_and_the_first_version_is_kept():
    def line(b):
        return lambda state: np.maximum(np.floor(0.007375 * state.weight + b), 32).astype(int)

    assert digest(line(14.77)) != digest(line(14.771))
    assert (
        digest(line(14.77), 1) == digest(line(14.771), 1) == "28c8c70403326fe3"
    )  # as release 0.1.0 gives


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
