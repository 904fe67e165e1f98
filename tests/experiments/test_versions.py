"""Files of each version load, resume and extend."""

import shutil

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from experiments.helpers import SAMPLES, TOY, NoWork, counts, toy
from gf2ring import experiments, mdpc
from gf2ring.experiments._dfr._records import DFR_FORMATS
from gf2ring.experiments._results._store import open_store

BACKFLIP = {"algorithm": "backflip", "iterations": 10, "lifetime": (1.1, 0.45), "seed": 2**64 + 1}
IN_VERSION_2 = [
    {},
    {"blocks": 3, "near_codewords": True, "errors": "N:4"},
    {"algorithm": "min_sum", "threshold": None, "iterations": 9, "alpha": 0.5, "r": 353},
    {"algorithm": "bf_max", "threshold": None, "ties": "random"},
    {"threshold": mdpc.Threshold(lambda state: 10, name="mine")},
]


@pytest.fixture
def out(tmp_path):
    return shutil.copy(SAMPLES / "dfr-1.csv", tmp_path / "dfr.csv")


def test_version_1_loads_and_resumes(out):
    assert counts(experiments.load(out)) == [(200, n) for n in (146, 133, 89, 0)]
    times = experiments.load(SAMPLES / "timing-1.csv")
    assert times.microseconds.tolist() == [0.301, 2.418, 4.518, 53.245]
    for options in ({"r": [419, 587]}, BACKFLIP):
        resumed = toy(trials=200, out=out, executor=NoWork(), **options)
        assert_frame_equal(resumed, toy(trials=200, **options))
    assert out.read_bytes() == (SAMPLES / "dfr-1.csv").read_bytes()


@pytest.mark.parametrize("delimiter", ",;")
def test_version_1_gains_columns_when_it_is_extended(out, delimiter):
    header, rows = out.read_bytes().replace(b",", delimiter.encode()).split(b"\n", 1)
    out.write_bytes(b"\xef\xbb\xbfR\xe9sultats\r\n" + header + b"\r\n" + rows)
    new = toy(trials=50, blocks=3, out=out)
    title, longer, rest = out.read_bytes().split(b"\r\n")
    assert title.endswith(b"\xe9sultats") and longer.startswith(header) and rest.startswith(rows)
    table = experiments.load(out)
    assert counts(table[table.blocks == 3]) == counts(new)
    assert counts(table[table.blocks == 2]) == counts(experiments.load(SAMPLES / "dfr-1.csv"))
    assert counts(toy(trials=300, out=out)) == counts(toy(trials=300))
    assert pd.read_csv(out, sep=delimiter, skiprows=1, encoding="latin-1").trials.sum() == 950


def test_such_a_file_torn_anywhere_in_its_last_row_resumes(out, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)  # it would take most of the time
    run = {**TOY, "trials": 8, "blocks": 3, "out": out}
    expected = experiments.failed_trials(**run).tolist()
    whole = out.read_bytes()
    for size in range(whole.rindex(b"gf2ring-dfr-2"), len(whole)):
        out.write_bytes(whole[:size])
        assert experiments.failed_trials(**run).tolist() == expected
        assert out.read_bytes() == whole


def test_version_2_loads_and_resumes(out):
    shutil.copy(SAMPLES / "dfr-2.csv", out)
    for options in IN_VERSION_2:
        resumed = toy(trials=200, out=out, executor=NoWork(), histogram=True, **options)
        assert_frame_equal(resumed, toy(trials=200, histogram=True, **options))
    both = experiments.load(out, SAMPLES / "dfr-1.csv")
    assert both.trials.tolist() == [200] * (len(IN_VERSION_2) + 3)


def copy_rows(source, target, version=2, **changes):
    """Append the rows of one file to another, with other values."""
    form = DFR_FORMATS[version - 1]
    with open_store(source, DFR_FORMATS) as store:
        rows = list(store.rows())
    with open_store(target, [form]) as store:
        list(store.rows())
        for row in rows:
            store.append(form.row({**row, **changes}))


def test_an_option_of_a_later_release_needs_no_new_version(tmp_path):
    out = tmp_path / "dfr.csv"
    plain = toy(trials=100, out=out)
    later = {"damping": 1e-7, "order": "a, b; c", "steps_of": (1, 2.5), "twice": True}
    copy_rows(out, out, options=tuple(later.items()))
    table = experiments.load(out)
    assert counts(table) == counts(plain) * 2
    assert table[list(later)].dropna().to_dict("records") == [later]
    assert counts(toy(trials=200, out=out)) == counts(toy(trials=200))


def affine(b):
    def rule(state):
        return np.maximum(np.floor(0.007375 * state.weight + b), 32).astype(int)

    return {"r": 7750, "d": 63, "t": 120, "threshold": mdpc.Threshold(rule, name="mine")}


def test_a_slightly_edited_rule_starts_a_new_count(tmp_path):
    out = tmp_path / "dfr.csv"
    toy(trials=20, out=out, **affine(14.77))
    with pytest.warns(UserWarning, match="a new count starts"):
        toy(trials=20, out=out, **affine(14.771))
    assert len(experiments.load(out)) == 2


def test_a_rule_in_version_1_resumes_and_is_then_known_in_full(out):
    mine = {"threshold": mdpc.Threshold(lambda state: 10, name="mine"), "errors": "N:4"}
    with pytest.warns(UserWarning, match="earlier release for the rule 'mine'"):
        assert counts(toy(trials=200, out=out, executor=NoWork(), **mine)) == [(200, 133)]
        longer = toy(trials=300, out=out, **mine)
    assert_frame_equal(longer, toy(trials=300, **mine))
    assert counts(experiments.load(out).query("threshold == 'mine'")) == counts(longer)
    assert_frame_equal(toy(trials=300, out=out, executor=NoWork(), **mine), longer)


def test_old_rows_of_a_rule_count_for_one_version_of_it_only(tmp_path):
    new, out = tmp_path / "new.csv", tmp_path / "old.csv"
    toy(trials=20, out=new, **affine(14.77))
    copy_rows(new, out, version=1, threshold_digest="0123456789abcdef")
    with pytest.warns(UserWarning, match="earlier release"):
        toy(trials=30, out=out, **affine(14.77))
    with pytest.warns(UserWarning, match="a new count starts"):
        toy(trials=25, out=out, **affine(14.771))
    assert sorted(experiments.load(out).trials) == [25, 30]
