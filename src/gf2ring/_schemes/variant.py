"""What every object has that stands for one level and version of a scheme."""

from typing import Any, ClassVar

from gf2ring._util.backends import resolve_backend, stored_backend
from gf2ring._util.checks import choice, integer, pickle_version, show

_PICKLE_VERSION = 1


class Variant:
    """A level and version on a backend. A subclass sets `_scheme` and `_versions`."""

    _scheme: ClassVar[str]
    _versions: ClassVar[tuple[str, ...]]
    _levels: ClassVar[tuple[int, ...]] = (1, 3, 5)

    def __init__(self, level: int, *, version: str, backend: str | None = None) -> None:
        self._level = integer("level", level)
        if self._level not in self._levels:
            listed = ", ".join(map(str, self._levels))
            raise ValueError(f"'level' must be one of {listed}, but is {show(self._level)}")
        self._version = choice("version", version, self._versions)
        self._backend = resolve_backend(backend)
        self._requested_backend = backend

    @property
    def level(self) -> int:
        """The security level: 1, 3 or 5."""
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
        return f"{self._scheme} level {self._level}, version {self._version!r}"

    def _options(self) -> dict[str, Any]:
        """Return the keyword arguments that make this object again."""
        backend = {} if self._requested_backend is None else {"backend": self._requested_backend}
        return {"version": self._version, **backend}

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self._options().items())
        return f"{self._scheme.lower()}.{type(self).__name__}({self._level}{options})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Variant) or type(other) is not type(self):
            return NotImplemented
        return (self._title, self._requested_backend) == (other._title, other._requested_backend)

    def __hash__(self) -> int:
        return hash((self._title, self._requested_backend))

    def __getstate__(self) -> dict[str, Any]:
        return {"format": _PICKLE_VERSION, "level": self._level, **self._options()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        options = dict(state)
        pickle_version(type(self).__name__, options.pop("format"), _PICKLE_VERSION)
        options["backend"] = stored_backend(options.get("backend"))
        type(self).__init__(self, **options)
