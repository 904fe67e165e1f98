"""The timing and the table behind `make bench`. These need no peer."""

from types import SimpleNamespace

import pytest

from benchmarks import timing
from benchmarks.recorder import Recorder
from benchmarks.table import markdown
from benchmarks.timing import Race, Side

MACHINE = {
    "cpu": "EPYC",
    "family": 26,
    "compiler": "GCC 12",
    "python": "3.11",
    "version": "1.0",
}


class Clock:
    """A time that only the sides move."""

    def __init__(self):
        self.now = 0.0
        self.turns = []

    def side(self, name, seconds, **fields):
        def repeat(n):
            self.now += n * seconds
            self.turns.append(name)

        return Side(repeat, **fields)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(timing, "clock", lambda: clock.now)
    return clock


def test_sides_take_turns_and_share_the_time(clock):
    sides = {"batch": clock.side("batch", 64e-6, per=64), "slow": clock.side("slow", 0.0251)}
    race = Race(sides | {"glacial": clock.side("glacial", 5)}, seconds=0.1)
    for _ in range(race.rounds):
        race.run_round()
    assert race.best() == pytest.approx({"batch": 1e-6, "slow": 0.0251, "glacial": 5})
    assert (clock.turns.count("slow"), clock.turns.count("glacial")) == (1 + 4, 1)
    assert "slow" in clock.turns[-30:-5]


def test_versus_records_the_ratio_and_refuses_a_wrong_peer(clock):
    rows = []
    benchmark = SimpleNamespace(extra_info={}, pedantic=lambda run, rounds: run())
    bench = Recorder(benchmark, rows, folder=None)
    ours = {"avx2": clock.side("ours", 1e-6, result=lambda: b"right")}
    peers = {"NTL": clock.side("NTL", 8e-6, result=lambda: b"wrong")}
    bench.versus("product", "r = 11", ours, peers, {("avx2", "NTL"): 9})
    assert "| 1 µs    | NTL: 8 µs | 8x       | ≥ 9x   | **no** |" in markdown(rows, MACHINE)
    with pytest.raises(AssertionError, match=r"different result from \['NTL'\]"):
        bench.versus("product", "r = 11", ours, peers, expect=b"right")
