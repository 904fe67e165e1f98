"""Choosing a backend."""

import os
import warnings

from gf2ring._core import backend as _native

_USABLE = tuple(name for name, status in _native.status().items() if status == "usable")


def backends() -> tuple[str, ...]:
    """Return the backends that are usable on this CPU, best first.

    They are among "avx512", "avx2", "neon", "portable" and "m4_ref", the Cortex-M4's code.

    Examples:
        >>> "portable" in backends()
        True
    """
    return _USABLE


def resolve_backend(requested: str | None) -> str:
    """Return the backend to run on. None means GF2RING_BACKEND, or else the best one."""
    if requested is None:
        name = os.environ.get("GF2RING_BACKEND") or _USABLE[0]
        if name not in _USABLE:
            try:
                _native.check(name)
            except ValueError as error:
                raise ValueError(f"GF2RING_BACKEND is set, but {error}") from None
        return name
    if not isinstance(requested, str):
        raise TypeError(f"'backend' must be a name or None, not {type(requested).__name__}")
    _native.check(requested)
    return requested


def stored_backend(requested: str | None) -> str | None:
    """Return the backend to request for an object that is being unpickled."""
    if requested is None or requested in _USABLE:
        return requested
    warnings.warn(
        f"the backend {requested!r} is not usable here, so the default takes its place",
        RuntimeWarning,
        stacklevel=3,
    )
    return None
