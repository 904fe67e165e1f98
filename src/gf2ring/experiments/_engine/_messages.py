"""What a run tells its user: progress, warnings, and where it stands after Ctrl-C."""

from __future__ import annotations

import inspect
import warnings
from typing import Any

_DELAY_SECONDS = 0.5  # shorter runs show no bar


def progress_bar(total: int, done: int, unit: str, progress: bool | None) -> Any:
    """Return a tqdm bar. With ``progress=None`` it shows only where someone is watching."""
    from tqdm.auto import tqdm

    return tqdm(
        total=total,
        initial=done,
        unit=f" {unit}",
        unit_scale=total >= 1000,
        smoothing=0.05,
        miniters=0,  # a result that finishes no unit is shown too
        delay=0 if progress else _DELAY_SECONDS,
        disable=None if progress is None else not progress,
    )


def warn(message: str) -> None:
    """Give a UserWarning that points at the line where the user called this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("gf2ring."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def interruption(message: str) -> KeyboardInterrupt:
    """Return a KeyboardInterrupt that IPython shows as this message, without a traceback."""
    error = KeyboardInterrupt(message)
    vars(error)["_render_traceback_"] = lambda: [f"Interrupted. {message}"]
    return error
