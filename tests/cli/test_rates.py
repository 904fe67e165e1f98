"""The commands for failure rates."""

import csv
import io

import pytest

from experiments.helpers import toy
from gf2ring import bike
from gf2ring._cli import main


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
