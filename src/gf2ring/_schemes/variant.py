"""The base class of KEMs and codes: one parameter set and version of a scheme."""

from collections.abc import Collection
from typing import Any, ClassVar

from gf2ring._util.backends import resolve_backend, stored_backend
from gf2ring._util.checks import choice, integer, pickle_version, show

LEVELS = (1, 3, 5)

_PICKLE_VERSION = 1


def check_level(level: object) -> int:
    if (number := integer("level", level)) not in LEVELS:
        raise ValueError(f"'level' must be one of 1, 3, 5, but is {show(number)}")
    return number


def check_version(version: object, versions: Collection[str], advice: str = "") -> str:
    if version is None:
        raise TypeError(
            "'version' has no default, since two sides that use different ones get different "
            f"secrets: add version={' or '.join(map(repr, versions))}{advice}"
        )
    return choice("version", version, versions)


def set_name(level: int | None, **sizes: int) -> str:
    """Return what messages call a level, or sizes of the user's own."""
    listed = ", ".join(f"{name}={size}" for name, size in sizes.items())
    return f"level {level}" if level else f"with {listed}"


class Variant:
    """A parameter set and version on a backend. A subclass sets `_scheme` and `_versions`."""

    _scheme: ClassVar[str]
    _versions: ClassVar[tuple[str, ...]]

    def __init__(
        self, level: int | None, own: dict[str, Any], name: str, version: str, backend: str | None
    ) -> None:
        """`own` has the keyword arguments that stand in for a level, and `name` describes them."""
        self._level, self._name, self._version = level, name, version
        self._own = {} if level else own
        self._backend = resolve_backend(backend)
        self._requested_backend = backend

    @property
    def level(self) -> int | None:
        """The security level: 1, 3 or 5. None for parameters of your own."""
        return self._level

    @property
    def version(self) -> str:
        """The version of the scheme."""
        return self._version

    @property
    def backend(self) -> str:
        """The backend that computes."""
        return self._backend

    @property
    def _title(self) -> str:
        return f"{self._scheme} {self._name}, version {self._version!r}"

    def _options(self) -> dict[str, Any]:
        """Return the keyword arguments that make this object again."""
        backend = {} if self._requested_backend is None else {"backend": self._requested_backend}
        return {"version": self._version, **self._own, **backend}

    def __repr__(self) -> str:
        arguments = [f"{name}={value!r}" for name, value in self._options().items()]
        listed = ", ".join([str(self._level), *arguments] if self._level else arguments)
        return f"{self._scheme.lower()}.{type(self).__name__}({listed})"

    def _identity(self) -> tuple[Any, ...]:
        return self._title, self._requested_backend, *self._own.values()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Variant) or type(other) is not type(self):
            return NotImplemented
        return self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __getstate__(self) -> dict[str, Any]:
        return {"format": _PICKLE_VERSION, "level": self._level, **self._options()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        options = dict(state)
        pickle_version(type(self).__name__, options.pop("format"), _PICKLE_VERSION)
        options["backend"] = stored_backend(options.get("backend"))
        type(self).__init__(self, **options)
