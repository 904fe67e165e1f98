"""What a benchmark gets as its `bench` fixture."""

from .table import Row
from .timing import Race, Side, call


class Recorder:
    """Times sides against each other, and adds rows to the table."""

    def __init__(self, benchmark, rows, folder):
        self._benchmark = benchmark
        self._rows = rows
        self.folder = folder  # for plots

    def race(self, sides, seconds=0.15):
        """Time a dict of sides or plain functions in turns, for about `seconds` each.

        Returns the shortest time of one operation for each key, in seconds.
        """
        race = Race({k: s if isinstance(s, Side) else call(s) for k, s in sides.items()}, seconds)
        times = self._benchmark.extra_info.setdefault("seconds", [])
        if times:  # pytest-benchmark drives one race in a test
            for _ in range(race.rounds):
                race.run_round()
        else:
            self._benchmark.pedantic(race.run_round, rounds=race.rounds)
        times.append({str(name): best for name, best in race.best().items()})
        return race.best()

    def versus(self, what, case, ours, peers, targets=None, *, expect=None, seconds=0.15):
        """Race our backends against peers, and record how many times faster each is.

        `ours` maps backends to sides, `peers` names to sides, and `targets` (backend, peer) to the
        least ratio. The first backend gets a row for each peer, the others for the first peer and
        for their targets. Every side's result must equal `expect`, where that is given.
        """
        targets = targets or {}
        sides = {**ours, **peers}
        times = self.race(sides, seconds)
        if expect is not None:
            wrong = [name for name, side in sides.items() if side.result() != expect]
            assert not wrong, f"{what}, {case}: a different result from {wrong}"
        for i, backend in enumerate(ours):
            for j, peer in enumerate(peers):
                if i == 0 or j == 0 or (backend, peer) in targets:
                    self.record(
                        what,
                        case,
                        times[peer] / times[backend],
                        "x",
                        backend=backend,
                        at_least=targets.get((backend, peer)),
                        seconds=times[backend],
                        peer=peer,
                        peer_seconds=times[peer],
                    )
        return times

    def record(self, what, case, value, unit, *, backend=None, **fields):
        """Add a row. The unit "s" is scaled for display; `fields` are those of `Row`."""
        self._rows.append(Row(what, case, backend, float(value), unit, **fields))
