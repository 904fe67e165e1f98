import pickle
from collections import Counter
from itertools import combinations, permutations
from math import comb

import numpy as np
import pytest
from scipy.stats import chisquare

from experiments import trial_model as model
from experiments.helpers import toy
from gf2ring import Ring, experiments

KEYS = ["fresh", "fixed:7", "filtered:3", "type1:5", "type2:4", "type3:4"]
ERRORS = ["uniform", "N:5", "2N:9", "C:0"]


def supports(trial):
    return tuple(set(part.support().tolist()) for part in trial)


def batch(r, d, t, count, **classes):
    trials = experiments.replay(r, d, t, seed=3, index=range(count), **classes)
    return [supports(parts) for parts in zip(*trials, strict=True)]


def test_the_models_generator_is_xoshiro256_plus_plus():
    # The first outputs from the state (1, 2, 3, 4), as its authors' code gives them.
    generator = model.Generator("", 0)
    generator.state = [1, 2, 3, 4]
    assert [generator.next() for _ in range(3)] == [41943041, 58720359, 3588806011781223]
    assert model.split_mix(0x9E3779B97F4A7C15) == 0xE220A8397B1DCDAF


@pytest.mark.parametrize("errors", ERRORS)
@pytest.mark.parametrize("keys", KEYS)
@pytest.mark.parametrize(("r", "seed"), [(131, 0), (192, 2**200 + 1)])
def test_trials_follow_the_documented_generator(r, seed, keys, errors):
    for index in (0, 1, 2**40 + 5, 2**64 - 1):
        trial = experiments.replay(r, 7, 10, seed=seed, index=index, keys=keys, errors=errors)
        assert supports(trial) == model.trial(r, 7, 10, seed, index, keys, errors)


@pytest.mark.parametrize(("r", "d", "t"), [(2, 1, 1), (2, 2, 4), (64, 64, 128), (2**22, 900, 2000)])
def test_extreme_sizes(r, d, t):
    assert supports(experiments.replay(r, d, t, seed=1, index=2)) == model.trial(r, d, t, 1, 2)


def test_indices_keep_their_shape():
    trials = experiments.replay(101, 5, 6, seed=1, index=[[4, 9, 2], [0, 1, 4]])
    assert trials.e1.shape == (2, 3)
    assert trials.syndrome[1, 2] == experiments.replay(101, 5, 6, seed=1, index=4).syndrome
    assert experiments.replay(101, 5, 6, seed=1, index=[]).h0.shape == (0,)


@pytest.mark.parametrize("index", [-1, 1.5, 2**64, "3"])
def test_bad_indices(index):
    with pytest.raises(ValueError, match="'index'"):
        experiments.replay(101, 5, 6, seed=1, index=index)


def test_supports_are_uniform():
    drawn = Counter(frozenset(h0) for h0, *_ in batch(7, 3, 2, 3500))
    assert len(drawn) == comb(7, 3)
    assert chisquare(list(drawn.values())).pvalue > 0.001


def test_the_filter_is_uniform_on_the_keys_that_pass():
    r, blocks = 11, list(combinations(range(11), 2))
    passing = [(a, b) for a in blocks for b in blocks if max(model.overlaps(a, b, r).values()) < 2]
    trials = experiments.replay(r, 2, 2, seed=1, index=range(30000), keys="filtered:2")
    sides = (map(tuple, block.support().tolist()) for block in trials[:2])
    drawn = Counter(zip(*sides, strict=True))
    assert drawn.keys() == set(passing)
    assert chisquare(list(drawn.values())).pvalue > 0.001


def test_weak_keys_have_their_pattern():
    r, d = 587, 15
    for h0, h1, *_ in batch(r, d, 18, 20, keys="type1:8"):
        assert any(
            {(a + i * (b - a)) % r for i in range(8)} <= h
            for h in (h0, h1)
            for a, b in permutations(h, 2)
        )
    for h0, h1, *_ in batch(r, d, 18, 20, keys="type2:8"):
        assert 8 in [*model.distances(h0, r).values(), *model.distances(h1, r).values()]
    for h0, h1, *_ in batch(r, d, 18, 20, keys="type3:8"):
        assert 8 in model.overlaps(h0, h1, r).values()


def test_errors_near_words_leave_light_syndromes():
    def weights(t, errors):
        return experiments.replay(
            587, 15, t, seed=1, index=range(50), errors=errors
        ).syndrome.weight

    assert (weights(15, "N:15") == 15).all()
    assert (weights(30, "2N:30") <= 30).all()
    assert (weights(30, "C:30") == 0).all()


def test_a_fixed_key_stays_and_errors_change():
    trials = experiments.replay(587, 15, 18, seed=5, index=[0, 1], keys="fixed")
    assert trials.h0[0] == trials.h0[1] and trials.e0[0] != trials.e0[1]
    assert trials.h1[0] == experiments.replay(587, 15, 18, seed=6, index=9, keys="fixed:5").h1


def test_a_key_of_the_callers():
    key = Ring(419).random(2, weight=15, seed=1)
    assert experiments.replay(419, 15, 18, seed=1, index=3, keys=tuple(key)).h1 == key[1]
    assert toy(keys=key, trials=1)["keys"][0] != toy(keys=key[::-1], trials=1)["keys"][0]


@pytest.mark.parametrize(
    ("classes", "patterns"),
    [
        ({"keys": "type2:3"}, lambda h0, h1, e: [model.distances(h, 101) for h in (h0, h1)]),
        ({"keys": "type3:3"}, lambda h0, h1, e: [model.overlaps(h0, h1, 101)]),
        ({"errors": "N:3"}, lambda h0, h1, e: map(model.overlaps, e, (h0, h1), (101, 101))),
    ],
)
def test_densities_are_those_seen_among_uniform_trials(classes, patterns):
    seen = [
        sum(list(found.values()).count(3) for found in patterns(h0, h1, error))
        for h0, h1, *error in batch(101, 5, 6, 4000)
    ]
    row = toy(r=101, d=5, t=6, trials=100, **classes).iloc[0]
    assert row.density == pytest.approx(np.mean(seen), abs=4 * np.std(seen) / 4000**0.5)
    assert row.weighted_dfr == row.dfr * row.density


def test_density_of_progressions():
    # Either block holds one of r (r - 1) / 2 progressions, and d - f other positions.
    expected = 587 * 586 * comb(587 - 8, 15 - 8) / comb(587, 15)
    assert toy(r=587, keys="type1:8", trials=1).density[0] == pytest.approx(expected)


def test_a_trial_pickles_by_its_public_name():
    trial = experiments.replay(101, 5, 4, seed=1, index=0)
    data = pickle.dumps(trial, protocol=0)
    assert b"gf2ring.experiments\nTrial\n" in data
    assert supports(pickle.loads(data)) == supports(trial)


def test_a_key_of_three_blocks_points_to_the_missing_argument():
    key = Ring(467).random(3, weight=15, seed=1)
    with pytest.raises(TypeError, match="has 3: check 'blocks'"):
        experiments.replay(467, 15, 18, keys=key, seed=1, index=0)
