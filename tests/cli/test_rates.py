"""The commands for failure rates."""

import csv
import io
import json
import sys

import pandas as pd
import pytest

from experiments.helpers import counts, toy
from gf2ring import bike, experiments, mdpc
from gf2ring._cli import main

DFR = "dfr -r 419 -d 15 -t 18 --trials 200 --seed 1"
MINE = """
from gf2ring import mdpc

def greedy(trials):
    while not trials.done.all():
        counters = trials.counters()
        trials.flip(counters == counters.max(axis=(1, 2), keepdims=True))

def broken(trials):
    raise ValueError("my own mistake")

def ten(state):
    return 10

half = mdpc.Sampler(lambda draw: draw.subset(draw.t, draw.r), name="half", density=2**-18)
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(command):
        assert main(command.split()) == 0
        return capsys.readouterr().out

    return run


def test_no_name_reaches_a_spreadsheet_as_a_formula(run):
    names = {name: "'" + name for name in ("=cmd()", "+1", "-1", "@SUM(A1)")}
    names |= {"a;=cmd()": "a;'=cmd()", "a-b": "a-b"}
    for name in names:
        toy(threshold=bike.Threshold(lambda state: 10, name=name), trials=1, out="dfr.csv")
    toy(algorithm="bike_flip", delta=-1, trials=1, out="dfr.csv")
    rows = list(csv.DictReader(io.StringIO(run("plot dfr.csv --format csv"))))
    assert {row["threshold"] for row in rows} == {*names.values(), "model"}
    assert {row["delta"] for row in rows} == {"", "-1"}


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("-t 16:18 --blocks 2,3 -d 13 15", {"t": [16, 17, 18], "blocks": [2, 3], "d": [13, 15]}),
        ("--near-codewords --errors N:7", {"near_codewords": True, "errors": "N:7"}),
        ("--model-floor yes no -r 307", {"model_floor": [True, False], "r": 307}),
        ("--keys gathering:99:1 --errors pair:5", {"keys": "gathering:99:1", "errors": "pair:5"}),
        ("--threshold affine:0.02:6.5:8", {"threshold": mdpc.Threshold.affine(0.02, 6.5, 8)}),
        (
            "--algorithm backflip min_sum --iterations 4 9 --lifetime 1 0.5 2 0.25 --alpha 0.5",
            {
                "algorithm": ["backflip", "min_sum"],
                "iterations": [4, 9],
                "lifetime": [(1, 0.5), (2, 0.25)],
                "alpha": 0.5,
            },
        ),
    ],
)
def test_flags_are_the_arguments_of_dfr(run, flags, options):
    rows = json.loads(run(f"{DFR} --threshold model {flags} --histogram --format json"))
    expected = toy(trials=200, histogram=True, **options)
    assert counts(pd.DataFrame(rows)) == counts(expected)
    assert [tuple(row["histogram"]) for row in rows] == expected.histogram.tolist()


def test_functions_from_a_file(run, tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    own = "--algorithm mine.py:greedy bgf --threshold mine.py:ten --errors mine.py:half"
    printed = run(f"{DFR} {own} --iterations 9 --out dfr.csv")
    written = (tmp_path / "dfr.csv").read_bytes()
    assert "weighted_high" in printed and "NaN" not in printed and "<NA>" not in printed
    assert run(f"{DFR} {own} --iterations 9 --out dfr.csv") == printed
    assert (tmp_path / "dfr.csv").read_bytes() == written

    exec(MINE, mine := {})
    algorithms = ["bgf", mdpc.Algorithm(mine["greedy"], name="greedy")]
    run_here = {"threshold": mdpc.Threshold(mine["ten"], name="ten"), "errors": mine["half"]}
    expected = toy(trials=200, iterations=9, algorithm=algorithms, **run_here)
    table = experiments.load("dfr.csv")
    assert counts(table) == counts(expected) and table.density.tolist() == [2**-18] * 2
    assert "Wrote" in run("plot dfr.csv -x algorithm --label {errors}")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--algorithm mine.py:broken", 'mine.py", line 10, in broken'),
        ("--algorithm mine.py:absent", "does not define 'absent'"),
        ("--algorithm mine.py", "mine.py:NAME"),
        ("--algorithm yours.py:f", "yours.py"),
        ("--threshold affine:1:2", "affine:A:B:MINIMUM"),
        ("--threshold model --algorithm backflip --lifetime 1", "pairs of numbers"),
        ("", "needs 'threshold'"),
    ],
)
def test_mistakes(run, tmp_path, capsys, flags, message):
    (tmp_path / "mine.py").write_text(MINE)
    assert main(f"{DFR} {flags}".split()) == 1
    assert message in capsys.readouterr().err


def test_choosing_the_points_of_an_estimate(run):
    run(f"{DFR} -r 401 419 443 --threshold model --out dfr.csv")
    (row,) = json.loads(run("plot dfr.csv --extrapolate 587 --points 401 443 --format json"))
    assert (row["r1"], row["r2"]) == (401, 443)


def test_a_file_imports_its_neighbour(run, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    (tmp_path / "code").mkdir()
    (tmp_path / "code/neighbour_of_mine.py").write_text("TEN = 10")
    (tmp_path / "code/mine.py").write_text(
        "def ten(state):\n    from neighbour_of_mine import TEN\n    return TEN"
    )
    rows = json.loads(run(f"{DFR} --threshold code/mine.py:ten 10 --format json"))
    assert rows[0]["failures"] == rows[1]["failures"] > 0


@pytest.mark.parametrize(
    "text",
    [
        "r,trials,failures\n701,50000,412\n757,50000,37\n",
        "\ufeff# mine\r\nR; Trials; Failures\r\n701; 5e4; 412\r\n757; 50000; 37\r\n;;\r\n",
        "r  trials failures\n701 50000 412\n757 50000 37",
    ],
)
def test_another_simulators_counts(run, tmp_path, text):
    (tmp_path / "theirs.csv").write_bytes(text.encode())
    rows = json.loads(run("plot theirs.csv --format json"))
    assert [(row["r"], row["dfr"]) for row in rows] == [(701, 412 / 50000), (757, 37 / 50000)]
    assert "An estimate" in run("plot theirs.csv --extrapolate 900")
    assert (tmp_path / "theirs.png").exists()
