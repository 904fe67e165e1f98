"""Progress bars, shown in terminals and notebooks and silent in logs."""

from __future__ import annotations

from typing import Any

_DELAY_SECONDS = 0.5  # shorter runs show nothing


def progress_bar(total: int, done: int, unit: str, progress: bool | None) -> Any:
    """Return a tqdm bar. With ``progress=None`` it shows only where someone is watching."""
    from tqdm.auto import tqdm

    return tqdm(
        total=total,
        initial=done,
        unit=f" {unit}",
        unit_scale=total >= 1000,
        smoothing=0.05,
        delay=0 if progress else _DELAY_SECONDS,
        disable=None if progress is None else not progress,
    )
