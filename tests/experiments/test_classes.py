"""Classes of keys and errors for any number of blocks, and those of the user's."""

import math
import pickle
from itertools import combinations

import numpy as np
import pytest

from experiments import trial_model as model
from gf2ring import Ring, experiments, mdpc
from gf2ring.experiments._dfr._classes import density
from gf2ring.experiments._dfr._streams import draw, make_stream


def supports(stream, index):
    return tuple(set(block.support().tolist()) for part in draw(stream, index) for block in part)


@pytest.mark.parametrize("blocks", [2, 3, 8])
@pytest.mark.parametrize(
    ("keys", "errors"),
    [
        ("fresh", "uniform"),
        ("fixed:26", "N:3"),
        ("filtered:3", "2N:4"),
        ("type1:4", "C:5"),
        ("type2:3", "pair:7"),
        ("type3:4", "pair:100:8"),
        ("gathering:30:1", "gathering:20:0"),
        ("gathering:5:0", "gathering:199:1"),
    ],
)
def test_trials_follow_the_documented_generator(blocks, keys, errors):
    stream = make_stream(200, 5, 17, 11, keys, errors, blocks)
    for index in (0, 1, 2, 2**63):
        assert supports(stream, index) == model.trial(200, 5, 17, 11, index, keys, errors, blocks)


def test_gatherings_and_pairs_have_their_pattern():
    h, e = draw(make_stream(211, 9, 21, 1, "gathering:30:2", "gathering:15:1", 3), range(50))
    for block, window, inside in ((h[:, 0], 30, 7), (e[:, 0], 15, 6)):
        fullest = h.ring.from_support(range(window)).correlate(block).max(axis=-1)
        assert fullest.min() == inside
    assert (e[:, 0].weight == 7).all() and (e.weight.sum(-1) == 21).all()
    _, e = draw(make_stream(211, 9, 21, 1, "fresh", "pair:40:3", 3), range(50))
    assert e[:, 0].distance_spectrum()[:, 40].min() == 3


def test_published_densities_of_gatherings():
    level1 = 12323, 71, 134
    keys, errors = ("gathering:4000:1", "uniform"), ("fresh", "gathering:4000:1")
    # Without their r - 1 images, 2^-100.88 and 2^-98.35. A key and an error share theirs.
    images = math.log2(12322)
    assert math.log2(density(*level1, *keys)) == pytest.approx(-87.29, abs=0.005)
    assert math.log2(density(*level1, *errors)) == pytest.approx(-98.35 + images, abs=0.005)
    assert math.log2(density(*level1, keys[0], errors[1])) == pytest.approx(-185.64, abs=0.01)


@pytest.mark.parametrize("r", [101, 105])
def test_the_density_of_gatherings_by_enumeration(r):
    """Blocks with an image that lies in a window, up to rotation. Few have two such images."""
    blocks = [(0, *rest) for rest in combinations(range(1, 10), 6)]
    units = [k for k in range(r) if math.gcd(k, r) == 1]
    images = {
        min(tuple(sorted((p - first) * k % r for p in block)) for first in block)
        for block in blocks
        for k in units
    }
    share = 3 * r * len(images) / math.comb(r, 7)
    assert density(r, 7, 2, "gathering:10:0", "uniform", 3) == pytest.approx(share, rel=0.02)


@pytest.mark.parametrize(("r", "distance"), [(11, 3), (15, 3), (15, 2), (12, 6)])
def test_the_density_of_pairs_by_enumeration(r, distance):
    images = {distance * k % r for k in range(r) if math.gcd(k, r) == 1}
    errors = list(combinations(range(3 * r), 2))
    pairs = sum(a // r == b // r and b - a in images for a, b in errors)
    assert density(r, 3, 2, "fresh", f"pair:{distance}", 3) == pytest.approx(pairs / len(errors))


@pytest.mark.parametrize(("r", "d", "m"), [(587, 15, 4), (587, 15, 5), (12323, 71, 6)])
def test_the_density_of_a_filter_is_the_share_that_passes(r, d, m):
    seen = mdpc.key_statistics(Ring(r).random((4000, 2), weight=d, seed=1))
    share = np.mean((seen.type2 < m) & (seen.type3 < m))
    assert density(r, d, 2, f"filtered:{m}", "uniform") == pytest.approx(share, abs=0.06)


@pytest.mark.parametrize(
    ("keys", "errors"), [("type3:4", "uniform"), ("type2:4", "uniform"), ("fresh", "N:4")]
)
def test_densities_of_three_blocks_are_those_seen(keys, errors):
    h, e = draw(make_stream(211, 7, 14, 1, "fresh", "uniform", 3), range(12000))
    if errors == "N:4":
        counts = h.correlate(e) == 4
    elif keys == "type2:4":
        counts = h.distance_spectrum() == 4
    else:
        counts = h.correlate(h[:, [1, 2, 0]]) == 4
    expected = 12000 * density(211, 7, 14, keys, errors, 3)
    assert expected > 10 and abs(counts.sum() - expected) < 5 * math.sqrt(expected)


@pytest.mark.parametrize(
    ("keys", "errors", "message"),
    [
        ("gathering:300:1", "uniform", "first number must be from 1 to 211"),
        ("gathering:3:1", "uniform", "second number must be from 6 to 8"),
        ("gathering:30", "uniform", "'keys' must be"),
        ("fresh", "gathering:30:7", "second number must be from 0 to 6"),
        ("fresh", "pair:106", "first number must be from 1 to 105"),
        ("fresh", "pair:5:11", "second number must be from 1 to 10"),
    ],
)
def test_empty_classes_are_refused(keys, errors, message):
    with pytest.raises(ValueError, match=message):
        make_stream(211, 9, 21, 1, keys, errors, 3)


def shifted_copies(draw):
    first = draw.subset(draw.d, draw.r)
    return [(first + draw.below(draw.r)) % draw.r for _ in range(draw.blocks)]


def on_the_key(draw):
    return draw.support[1, draw.subset(draw.t, draw.d)]


def test_samplers_draw_from_the_documented_generator():
    keys = mdpc.Sampler(shifted_copies, name="copies", density=0.25)
    errors = mdpc.Sampler(on_the_key, name="on-key", density=lambda r, d, t, blocks: blocks / r)
    stream = make_stream(101, 7, 3, 5, keys, errors, 3)
    run = {"algorithm": "bf_max", "blocks": 3, "trials": 1, "seed": 1}
    assert experiments.dfr(101, 7, 3, keys=keys, errors=errors, **run).density[0] == 0.25 * 3 / 101
    for index in range(3):
        g = model.Generator(
            "gf2ring trials 101 7 3 sampler:copies sampler:on-key 5 blocks 3", index
        )
        first = g.subset(7, 101)
        key = [model.rotated(first, g.below(101), 101) for _ in range(3)]
        error = {sorted(key[1])[i] for i in g.subset(3, 7)}
        assert supports(stream, index) == (*key, error, set(), set())


def test_a_sampler_may_return_elements_and_pickles():
    h = Ring(101).random(2, weight=7, seed=1)
    given = mdpc.Sampler(lambda draw: h, name="given")
    assert all((part == h).all() for part in draw(make_stream(101, 7, 14, 1, given, given), 0))
    stream = make_stream(101, 7, 3, 5, mdpc.Sampler(shifted_copies, name="copies"), "uniform")
    assert supports(pickle.loads(pickle.dumps(stream)), 4) == supports(stream, 4)
    table = experiments.dfr(101, 7, 14, keys=given, algorithm="bf_max", trials=1, seed=1)
    assert math.isnan(table.density[0])


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda draw: None, TypeError, "integer positions, but returned None"),
        (lambda draw: [1, 2], ValueError, r"shape \(3,\), but returned shape \(2,\)"),
        (lambda draw: [1, 2, 202], ValueError, "from 0 to 201, but one is 202"),
        (lambda draw: np.array([1, 2, -1]), ValueError, "one is -1"),
        (lambda draw: [1, 2, 1], ValueError, "repeated"),
        (lambda draw: Ring(101).one, ValueError, "shape"),
        (lambda draw: draw.subset(3, 2), ValueError, "'k'"),
        (lambda draw: draw.below(0), ValueError, "'n'"),
    ],
)
def test_a_bad_draw_raises(function, error, message):
    with pytest.raises(error, match=message):
        draw(make_stream(101, 7, 3, 1, "fresh", mdpc.Sampler(function, name="bad")), 0)


@pytest.mark.parametrize("options", [{"name": "a:b"}, {"name": "a b"}, {"name": "a", "density": 0}])
def test_bad_samplers(options):
    with pytest.raises(ValueError, match=r"'name'|'density'"):
        mdpc.Sampler(on_the_key, **options)
