"""A setting: all that decides a failure rate. How it is stored, and how tables show it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from gf2ring.experiments._cells import INTEGER, NAMED, PAIR, TEXT, WORD, labelled, optional
from gf2ring.experiments._reader import Row
from gf2ring.mdpc._table import ALGORITHMS, COMMON_DEFAULTS, MODEL_DEFAULTS, OPTIONS

if TYPE_CHECKING:
    import pandas as pd

    from gf2ring.experiments._streams import Stream
    from gf2ring.mdpc._base import DecoderBase

CODE_COLUMNS = ("r", "d", "t", "blocks", "keys", "errors")

_OWN = "own:"
_OPTIONS_WITH_COLUMNS = ("gray_margin", "masked_threshold", "delta", "lifetime")

SETTING_COLUMNS = {
    "r": INTEGER,
    "d": INTEGER,
    "t": INTEGER,
    "algorithm": TEXT,
    "threshold": optional(labelled("rule", TEXT)),
    "threshold_digest": optional(labelled("digest", WORD)),
    "iterations": optional(INTEGER),
    "steps": optional(INTEGER),
    "gray_margin": optional(INTEGER),
    "masked_threshold": optional(INTEGER),
    "delta": optional(INTEGER),
    "lifetime": optional(labelled("affine", PAIR)),
    "keys": TEXT,
    "errors": TEXT,
    "blocks": INTEGER,
    "algorithm_digest": optional(labelled("digest", WORD)),
    "options": NAMED,
}
# Scripts count on the places of these. All others go at the end of a table.
FIRST_COLUMNS = tuple(SETTING_COLUMNS)[: list(SETTING_COLUMNS).index("blocks")]

_first_values = itemgetter(*FIRST_COLUMNS)


class Setting(NamedTuple):
    """Counts are added up only within one setting.

    ``options`` has the names and values of all options without a field, in sorted order. One that
    was added to a decoder later is left out at its default, so that no stored setting changes.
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

    @classmethod
    def of(cls, decoder: DecoderBase, stream: Stream) -> Setting:
        """Return the setting of a decoder on these trials, with its resolved values."""
        options = dict(decoder._options())
        names = {key: options.pop(key, None) for key in ("algorithm", "threshold")}
        fields = {key: options.pop(key, None) for key in ("iterations", *_OPTIONS_WITH_COLUMNS)}
        fields |= {key: getattr(value, "name", value) for key, value in names.items()}
        return cls(
            r=decoder.r,
            d=decoder.d,
            t=decoder.t,
            threshold_digest=decoder._rule_digest() or None,
            steps=decoder.steps,
            keys=stream.keys_name,
            errors=stream.errors_name,
            blocks=stream.blocks,
            algorithm_digest=decoder._algorithm_digest() or None,
            options=tuple(sorted(options.items())),
            **fields,
        )

    def to_row(self) -> Row:
        """Return the values of ``SETTING_COLUMNS``."""
        return {**self._asdict(), "algorithm": _OWN * bool(self.algorithm_digest) + self.algorithm}

    @classmethod
    def from_row(cls, row: Row) -> Setting:
        """Undo ``to_row``. A row of ``gf2ring-dfr-1`` has only the first columns."""
        if "options" not in row:
            return cls(*_first_values(row))
        digest = row["algorithm_digest"]
        setting = cls._make((*_first_values(row), row["blocks"], digest, row["options"]))
        return setting._replace(algorithm=setting.algorithm[len(_OWN) :]) if digest else setting


@cache
def setting_columns() -> tuple[str, ...]:
    """Return every column in which a table may show a setting, in the order to read them."""
    first = ("r", "d", "t", "algorithm", "algorithm_digest", "blocks")
    return tuple(dict.fromkeys([*first, *FIRST_COLUMNS[:-2], *OPTIONS, "keys", "errors"]))


def is_later_column(name: str) -> bool:
    """Whether this column of a setting goes at the end of a table."""
    return name in setting_columns() and name not in FIRST_COLUMNS


def with_settings(settings: Sequence[Setting], columns: Mapping[str, Any]) -> pd.DataFrame:
    """Return a table with a row for each setting, and these columns too."""
    import pandas as pd

    table = pd.DataFrame([row[: len(FIRST_COLUMNS)] for row in settings], columns=FIRST_COLUMNS)
    gappy = [name for name in ("iterations", "steps") if table[name].isna().any()]
    table = table.astype(dict.fromkeys([*gappy, *_OPTIONS_WITH_COLUMNS[:3]], "Int64"))
    table = table.assign(**columns, blocks=[setting.blocks for setting in settings])
    if any(setting.algorithm_digest for setting in settings):
        table["algorithm_digest"] = [setting.algorithm_digest for setting in settings]
    shown = {name for setting in settings for name, _ in setting.options}
    options = [_implied(setting) | dict(setting.options) for setting in settings]
    for name in [*(name for name in OPTIONS if name in shown), *sorted(shown - set(OPTIONS))]:
        values = [row.get(name) for row in options]
        exact = None in values and not any(isinstance(value, float) for value in values)
        table[name] = pd.Series(values, dtype=object if exact else None)
    return table


def defaults_of(algorithm: object, threshold: object) -> dict[str, Any]:
    """Return the options that a decoder can use, with their defaults as its table gives them."""
    row = ALGORITHMS.get(algorithm) if isinstance(algorithm, str) else None
    model = isinstance(threshold, str) and threshold == "model"
    return (row.defaults if row else {}) | COMMON_DEFAULTS | (MODEL_DEFAULTS if model else {})


def _implied(setting: Setting) -> dict[str, Any]:
    defaults = defaults_of(setting.algorithm, setting.threshold)
    return {name: defaults[name] for name in defaults.keys() & OPTIONS if OPTIONS[name].implicit}
