"""A setting: all that decides a failure rate. How it is stored, and how tables show it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from gf2ring.experiments._dfr._probes import DIGEST_PREFIX
from gf2ring.experiments._engine._merging import OLD
from gf2ring.experiments._engine._settings import arranged
from gf2ring.experiments._results import _cells as cells
from gf2ring.experiments._results._rows import Row
from gf2ring.mdpc._settings import defaults_of
from gf2ring.mdpc._table import OPTIONS
from gf2ring.mdpc._threshold import affine_digest

if TYPE_CHECKING:
    import pandas as pd

CODE_COLUMNS = ("r", "d", "t", "blocks", "keys", "errors")
DIGEST_COLUMNS = ("threshold_digest", "algorithm_digest", "revision")
OPTIONS_WITH_COLUMNS = ("gray_margin", "masked_threshold", "delta", "lifetime")
# Every column in which a table may show a setting, in the order to read them.
SHOWN_COLUMNS = (
    *("r", "d", "t", "algorithm", "blocks", "threshold", "iterations", "steps"),
    *(*OPTIONS, "keys", "errors", *DIGEST_COLUMNS),
)

_OWN = "own:"
_INTEGER_OR_NONE = cells.optional(cells.INTEGER)

SETTING_COLUMNS = {
    **dict.fromkeys(["r", "d", "t"], cells.INTEGER),
    "algorithm": cells.TEXT,
    "threshold": cells.optional(cells.labelled("rule", cells.TEXT)),
    "threshold_digest": cells.DIGEST,
    **dict.fromkeys(["iterations", "steps", *OPTIONS_WITH_COLUMNS[:3]], _INTEGER_OR_NONE),
    "lifetime": cells.optional(cells.labelled("affine", cells.PAIR)),
    "keys": cells.TEXT,
    "errors": cells.TEXT,
    "blocks": cells.INTEGER,
    "algorithm_digest": cells.DIGEST,
    "options": cells.NAMED,
}


class Setting(NamedTuple):
    """Counts are added up only within one setting.

    ``options`` has the names and values of all options without a field, in sorted order. One that
    was added to a decoder later is left out at its default, so that no stored setting changes.
    A sampler's name is ``sampler:NAME:DIGEST:DENSITY``.
    """

    r: int
    d: int
    t: int
    algorithm: str
    threshold: str | None
    threshold_digest: str | None
    iterations: int | None
    steps: int | None
    gray_margin: int | None
    masked_threshold: int | None
    delta: int | None
    lifetime: tuple[float, float] | None
    keys: str
    errors: str
    blocks: int = 2
    algorithm_digest: str | None = None
    options: tuple[tuple[str, Any], ...] = ()
    has_old_rule: bool = False  # whether threshold_digest is the coarse one of gf2ring-dfr-1

    def __str__(self) -> str:
        return f"r={self.r}, d={self.d}, t={self.t}"

    def to_row(self) -> dict[str, Any]:
        """Return the values of ``SETTING_COLUMNS``."""
        return {**self._asdict(), "algorithm": _OWN * bool(self.algorithm_digest) + self.algorithm}

    @classmethod
    def from_row(cls, row: Row) -> Setting:
        """Undo ``to_row``. A row of ``gf2ring-dfr-1`` lacks the last columns."""
        setting = cls(**{name: row[name] for name in SETTING_COLUMNS if name in row})
        return setting._replace(
            algorithm=setting.algorithm.removeprefix(_OWN * bool(setting.algorithm_digest)),
            has_old_rule=bool(setting.threshold_digest) and "options" not in row,
        )

    @property
    def has_own_decoder(self) -> bool:
        """Whether the algorithm or the threshold is the user's function, and not just affine."""
        is_function = self.threshold_digest not in (None, affine_digest(str(self.threshold)))
        return is_function or self.algorithm_digest is not None

    def code(self) -> dict[str, str]:
        """Return the digest of each function of the user's."""
        probed = {f"the algorithm {self.algorithm!r}": self.algorithm_digest}
        for role, name in (("keys", self.keys), ("errors", self.errors)):
            if name.startswith("sampler:"):
                _, word, digest = name.split(":", 2)
                probed[f"the sampler of {role} {word!r}"] = digest
        found = {k: OLD * (not v.startswith(DIGEST_PREFIX)) + v for k, v in probed.items() if v}
        if self.threshold_digest:
            found[f"the rule {self.threshold!r}"] = OLD * self.has_old_rule + self.threshold_digest
        return found

    def unversioned(self) -> Setting:
        """Return what stays the same when those functions are edited."""
        keys, errors = (
            name.rsplit(":", 2)[0] if name.startswith("sampler:") else name
            for name in (self.keys, self.errors)
        )
        digests: dict[str, Any] = dict.fromkeys(DIGEST_COLUMNS[:2])
        return self.revised(0)._replace(keys=keys, errors=errors, has_old_rule=False, **digests)

    def revised(self, number: int) -> Setting:
        """Return the setting for another version of the code, which has the same digests."""
        options = dict(self.options) | {"revision": number}
        kept = [item for item in sorted(options.items()) if item != ("revision", 0)]
        return self._replace(options=tuple(kept))


def with_settings(
    kind: str,
    settings: Sequence[Setting],
    columns: Mapping[str, Any],
    results: Iterable[str],
    others: Sequence[str] = (),
) -> pd.DataFrame:
    """Return a table with a row for each setting, and these columns too.

    ``others`` names those of the columns that count as settings. ``results`` names those that come
    directly after the settings that differ.
    """
    import pandas as pd

    table = pd.DataFrame(settings, columns=Setting._fields).drop(
        columns=["options", "has_old_rule"]
    )
    gappy = [name for name in ("iterations", "steps") if table[name].isna().any()]
    table = table.astype(dict.fromkeys([*gappy, *OPTIONS_WITH_COLUMNS[:3]], "Int64"))
    if table["algorithm_digest"].isna().all():
        del table["algorithm_digest"]
    shown = sorted({name for setting in settings for name, _ in setting.options})
    options = [_implied(setting) | dict(setting.options) for setting in settings]
    for name in shown:
        values = [row.get(name) for row in options]
        exact = None in values and not any(isinstance(value, float) for value in values)
        table[name] = pd.Series(values, dtype=object if exact else None)
    names = dict.fromkeys([*SHOWN_COLUMNS, *shown, *others, "seed"])
    implied = ["steps", *OPTIONS, *DIGEST_COLUMNS]
    return arranged(table.assign(**columns), kind, names, results, implied)


def _implied(setting: Setting) -> dict[str, Any]:
    defaults = defaults_of(setting.algorithm, setting.threshold)
    implicit = (name for name in defaults.keys() & OPTIONS if OPTIONS[name].implicit)
    return {name: defaults[name] for name in implicit} | {"revision": 0}
