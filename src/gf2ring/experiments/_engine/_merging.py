"""Giving each row to the count that it belongs to, when a run resumes and when files are loaded."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any

from gf2ring.experiments._engine._experiment import Count, Experiment, Pools
from gf2ring.experiments._engine._messages import warn
from gf2ring.experiments._results._rows import Row

if TYPE_CHECKING:
    import pandas as pd

OLD = "old:"  # marks a digest of an earlier release, which this release cannot recompute


def old_digests(setting: Any) -> str | None:
    """If a setting has such a digest, return what the column ``continues`` calls the setting."""
    digests = setting.code().values()
    is_old = any(digest.startswith(OLD) for digest in digests)
    return "+".join(digest.removeprefix(OLD) for digest in digests) if is_old else None


def distribute(
    experiment: Experiment, rows: Iterable[Row], find: Callable[[Any, Any, Any], Count | None]
) -> None:
    """Add each row to the count ``find(setting, design, seed)``, if there is one.

    Rows with old digests go to the setting that continues them, if exactly one does.
    """
    heirs: dict[Hashable, set[Any]] = defaultdict(set)
    waiting: dict[Hashable, list[Row]] = {}

    def destination(setting: Any, row: Row) -> Callable[[Row], None]:
        count = find(setting, tuple(map(row.get, experiment.design)), row.get("seed"))
        if count is None:
            return lambda row: None
        count.planned = max(count.planned, row.get("sharded") or 0)
        return count.add

    adders: dict[Hashable, Callable[[Row], None]] = {}  # so that a setting is decoded only once
    for row in rows:
        cells = row.format.shared_cells(row.cells)
        if (add := adders.get(cells)) is None:
            setting = experiment.setting(row)
            if continued := row.get("continues"):
                heirs[setting.unversioned(), continued].add(setting)
            is_old = experiment.replay and old_digests(setting)
            add = waiting.setdefault(cells, []).append if is_old else destination(setting, row)
            adders[cells] = add
        add(row)
    for old in waiting.values():
        setting = experiment.setting(old[0])
        found = heirs[setting.unversioned(), old_digests(setting)]
        add = destination(next(iter(found)) if len(found) == 1 else setting, old[0])
        for row in old:
            add(row)


def pools_of(experiment: Experiment, rows: Iterable[Row]) -> Pools:
    """Return the counts of all settings in these rows."""
    pools: Pools = defaultdict(lambda: defaultdict(experiment.count))
    distribute(experiment, rows, lambda setting, design, seed: pools[setting, design][seed])
    return {key: dict(sorted(by_seed.items())) for key, by_seed in pools.items()}


def merged(experiment: Experiment, rows: Iterable[Row], confidence: float) -> pd.DataFrame:
    """Return the table of these rows, and warn of the units that they lack."""
    pools = pools_of(experiment, rows)
    for (setting, _), by_seed in pools.items():
        for count in by_seed.values():
            if gaps := count.done.gaps(0, max(count.done.end, count.planned), most=4):
                spans = ", ".join(f"{start} to {stop - 1}" for start, stop in gaps[:3])
                warn(
                    f"The results for {setting} have a gap: {experiment.unit} {spans}"
                    f"{', ...' * len(gaps[3:])} are missing. A run is unfinished, or a shard's "
                    f"file was left out; the other {experiment.unit} are counted."
                )
    return experiment.table(pools, confidence)
