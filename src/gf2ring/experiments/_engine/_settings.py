"""From arguments that take one value or several to settings, and from settings to a table."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import islice, product
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeVar

from gf2ring._util.checks import block_size

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

MOST_SETTINGS = 100_000  # of one call


def is_several(given: Any) -> bool:
    """Whether an argument is a collection of values, and not a single value."""
    single = isinstance(given, str | bytes | Mapping) or getattr(given, "ndim", None) == 0
    return isinstance(given, Iterable) and not single


def values_of(name: str, given: Any) -> list[Any]:
    """Return the values of an argument, whether one was given or several."""
    values = list(islice(given, MOST_SETTINGS + 1)) if is_several(given) else [given]
    if not values:
        raise ValueError(f"'{name}' is empty; give at least one value.")
    if len(values) > MOST_SETTINGS:
        raise ValueError(f"'{name}' has more than {MOST_SETTINGS:,} values, the most for one call.")
    return values


def several(name: str, given: Any, check: Callable[[Any], T]) -> list[T]:
    """Return the same, checked and without repeats."""
    return list(dict.fromkeys(map(check, values_of(name, given))))


def sizes_of(r: Any) -> list[int]:
    """Return one block size, or several, as a list."""
    return several("r", r, block_size)


def combinations(lists: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """Return each choice of one value from each list. The last changes fastest."""
    if (count := math.prod(map(len, lists.values()))) > MOST_SETTINGS:
        sizes = " x ".join(f"{len(v):,} {name}" for name, v in lists.items() if len(v) > 1)
        raise ValueError(
            f"The lists multiply out to {count:,} settings ({sizes}), and one call takes at most "
            f"{MOST_SETTINGS:,}. Shorten them, or make a call for each part."
        )
    return [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]


def check_confidence(confidence: float) -> None:
    """Raise ValueError unless this is a confidence level."""
    if not isinstance(confidence, Real) or not 0 < confidence < 1:
        raise ValueError(
            f"'confidence' must lie between 0 and 1, as 0.95 does; got {confidence!r}."
        )


def seeds_of(by_seed: Collection[int]) -> int | tuple[int, ...]:
    """Return the cell of the column ``seed``: a tuple where several seeds were pooled."""
    return next(iter(by_seed)) if len(by_seed) == 1 else tuple(by_seed)


def arranged(
    table: pd.DataFrame,
    kind: str,
    settings: Iterable[str],
    results: Iterable[str],
    implied: Collection[str] = (),
) -> pd.DataFrame:
    """Put first the settings that differ, then the results, and then all else.

    The settings that are ``implied`` tend to follow from the others, and come first only if rows
    would look alike without them. ``attrs`` gets the table's ``kind`` and its ``settings``.
    """
    names = [name for name in settings if name in table]
    texts = {name: list(map(str, table[name])) for name in names}

    def distinct(*columns: str) -> int:
        return len(set(zip(*(texts[name] for name in columns), strict=True))) or 1

    differing = [name for name in names if distinct(name) > 1]
    leading = [name for name in differing if name not in implied]
    for name in differing:
        leading += [name] * (distinct(*leading, name) > distinct(*leading))
    order = [*(name for name in names if name in leading), *results, *names, *table]
    table = table[list(dict.fromkeys(order))].copy()
    table.attrs = {"kind": kind, "settings": tuple(names)}
    return table
