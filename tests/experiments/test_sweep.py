"""sweep, against a bare loop over the documented seeds."""

import functools
import hashlib
import json
import random
import shutil

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from experiments.helpers import SAMPLES, NoWork
from gf2ring import Ring, experiments, mdpc
from gf2ring._cli import main

RUN = {"sides": [3, 6], "scale": 0.1, "trials": 1005, "batch": 10, "seed": 1}


def dice(seed, n, sides, scale, bonus=0):
    throws = np.random.default_rng(seed).integers(0, sides, n)
    sums = {"counts": np.bincount(throws), "mass": (scale * throws).sum()}
    return sums | {"failures": np.sum(throws == 0) + bonus, "huge": 2**70, "any": n > 0}


def seed_of(seed, call):
    data = hashlib.shake_256(f"gf2ring sweep {seed:x} {call}".encode()).digest(8)
    return int.from_bytes(data, "little") >> 1


def run(function=dice, **changes):
    return experiments.sweep(function, **RUN | changes)


def assert_same(a, b):
    assert_frame_equal(a, b, check_exact=True)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "sweep.csv"


def test_sums_are_those_of_a_loop():
    table = run()
    assert list(table)[:4] == ["sides", "trials", "counts", "mass"]
    for row in table.itertuples():
        calls = [dice(seed_of(1, k), 10 if k < 100 else 5, row.sides, 0.1) for k in range(101)]
        padded = [np.pad(c["counts"], (0, row.sides - len(c["counts"]))) for c in calls]
        assert (
            row.counts.tolist() == sum(padded).tolist() and row.counts.sum() == row.trials == 1005
        )
        assert row.mass == pytest.approx(sum(call["mass"] for call in calls), rel=1e-12)
        assert (row.huge, row.any, row.scale) == (101 * 2**70, 101, 0.1)


def test_no_bit_depends_on_how_the_work_is_divided(out, tmp_path):
    expected = run(workers=1)
    assert_same(run(workers=5), expected)
    for trials in (333, 640, 1005):
        table = run(trials=trials, out=out)
    assert_same(table, expected)
    assert_same(run(out=out, executor=NoWork()), expected)
    assert_same(experiments.load(out), expected)
    assert_same(run(trials=77, out=out), run(trials=77))
    for k, n in [(2, 3), (0, 3), (1, 2), (2, 7), (1, 3)]:
        run(shard=(k, n), out=tmp_path / f"part-{k}-{n}.csv")
    assert_same(experiments.load(tmp_path / "part-*.csv", out), expected)
    with pytest.warns(UserWarning, match="calls 67 to 100 are missing"):
        assert experiments.load(tmp_path / "part-[01]-3.csv").trials.tolist() == [670, 670]


def test_seeds_pool(out):
    one, two = (run(seed=seed, out=out).failures for seed in (1, 2))
    assert experiments.load(out).failures.equals(one + two)


@pytest.mark.parametrize("seen_by_probes", [True, False])
def test_an_edit_starts_a_new_count(out, seen_by_probes):
    def edited(seed, n, **setting):
        return dice(seed, n, bonus=int(seen_by_probes or seed == seed_of(1, 0)), **setting)

    edited.__name__ = "dice"
    before = run(out=out)
    with pytest.warns(UserWarning, match="a new count starts"):
        after = run(edited, out=out)
    assert after.failures.equals(run(edited).failures) and (after.failures > before.failures).all()
    assert_same(run(edited, out=out, executor=NoWork()), after)
    assert_same(run(out=out, executor=NoWork()), before)
    assert len(experiments.load(out)) == 4


def test_the_first_call_is_replayed_even_if_it_was_stored_late(out):
    def edited(seed, n, **setting):
        return dice(seed, n, bonus=int(seed == seed_of(1, 0)), **setting)

    edited.__name__ = "dice"
    run(out=out, workers=1)
    header, first, *rest = out.read_text().splitlines(keepends=True)
    out.write_text("".join([header, *rest[:6], first, *rest[6:]]))
    with pytest.warns(UserWarning, match="a new count starts"):
        assert run(edited, out=out).failures.equals(run(edited).failures)


def test_settings_come_back_as_they_were(out):
    values = [1, 1.0, "a, b; =c", None, (1, 2.5), True, np.int64(7)]
    table = experiments.sweep(lambda s, n, x: {"a b": n}, x=values, trials=3, seed=0, out=out)
    assert list(map(repr, table.x)) == [*map(repr, values[:-1]), "7"]
    out.write_text(out.read_text().replace(",", ";").replace(".", ","))
    assert sorted(map(repr, experiments.load(out).x)) == sorted(map(repr, table.x))


def test_the_stored_sample(out, capsys):
    shutil.copy(SAMPLES / "sweep-1.csv", out)
    expected = run(trials=45)
    assert_same(run(trials=45, out=out, executor=NoWork()), expected)
    assert main(["plot", str(out), "-x", "sides", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)[1]["counts"] == expected.counts[1].tolist()


def seeds_the_world(seed, n, **_):
    random.seed(seed)
    return {"x": random.random()}


@pytest.mark.parametrize(
    ("function", "changes", "error", "message"),
    [
        (lambda *a, **k: {"x": np.random.default_rng().random()}, {}, ValueError, "different res"),
        (seeds_the_world, {}, ValueError, "seeds a global generator"),
        (lambda *a, **k: 3, {}, TypeError, "must return a dict"),
        (lambda *a, **k: {"x": {1: 2}}, {}, TypeError, "np.bincount"),
        (lambda *a, **k: {"x": pd.Series([4, 4]).value_counts()}, {}, TypeError, "is a Series"),
        (lambda *a, **k: {"x": np.ma.masked_less([1, 2], 2)}, {}, TypeError, "is a MaskedArray"),
        (dice, {"scale": {"a": 1}}, TypeError, "functools.partial"),
        (lambda *a, **k: {"sides": 1}, {}, ValueError, "returns 'sides'"),
        (dice, {"scale": np.sin}, TypeError, "functools.partial"),
        (dice, {"n": 3}, TypeError, "cannot be called 'n'"),
        (dice, {"batch": 0}, ValueError, "'batch'"),
        (dice, {"sides": range(999), "scale": range(999)}, ValueError, "998,001 settings"),
        ("dice", {}, TypeError, "takes a function"),
    ],
)
def test_refusals(out, function, changes, error, message):
    with pytest.raises(error, match=message):
        run(function, out=out, **changes)
    assert not out.exists()


def test_a_partial_has_its_functions_name():
    assert set(run(functools.partial(dice, bonus=1), trials=1).function) == {"dice"}


def rarely(seed, n, chance):
    return {"hits": (np.random.default_rng(seed).random(n) < np.max(chance)).sum()}


def test_what_a_partial_binds_is_part_of_the_function(out):
    """No probe and no replayed call has a hit."""
    run = {"trials": 10**5, "batch": 100, "seed": 1}
    experiments.sweep(functools.partial(rarely, chance=0), **run, out=out)
    for chance in (3e-5, np.array([4e-5])):
        other = functools.partial(rarely, chance=chance)
        with pytest.warns(UserWarning, match="a new count starts"):
            table = experiments.sweep(other, **run, out=out)
        assert table.hits[0] == sum(other(seed_of(1, k), 100)["hits"] for k in range(1000)) > 0
        assert_same(experiments.sweep(other, **run, out=out, executor=NoWork()), table)


def test_a_partial_may_bind_anything(out):
    decoders = [mdpc.Decoder(587, 15, 18, threshold="model", iterations=k) for k in (3, 9)]
    bound = [*decoders, Ring(7), Ring(7).one, Ring(7).x, np.int64(3), {"a": 1, (1, 2): 3}, object()]
    functions = [functools.partial(lambda x, seed, n: {"n": n}, x) for x in bound]
    assert len({experiments.sweep(f, trials=1, seed=1).digest[0] for f in functions}) == len(bound)


def test_a_long_run_probes_for_chance_in_rare_events():
    shared = np.random.default_rng(1)
    with pytest.raises(ValueError, match="different results"):
        experiments.sweep(
            lambda seed, n: {"places": np.flatnonzero(shared.random(n) < 1e-3).sum()},
            trials=10**7,
            batch=10**4,
            seed=1,
        )


def test_integers_beside_none_stay_integers():
    table = experiments.sweep(lambda s, n, x: {"n": n}, x=[None, 2**60 + 1], trials=1, seed=0)
    assert table.x.tolist() == [None, 2**60 + 1]
