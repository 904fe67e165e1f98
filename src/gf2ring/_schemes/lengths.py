"""The check on the lengths of a KEM's arguments, which native and reference KEMs share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, ClassVar

from gf2ring._util.byte_rows import LengthCheck
from gf2ring.kem import Sizes


class Lengths:
    """Refuses a byte string of the wrong length, and says what that length would fit."""

    # What else a byte string may be, by its field of Sizes and its length.
    _other_lengths: ClassVar[Mapping[tuple[str, int], str]] = {}
    _name: str  # of the parameters, as in "level 1"

    if TYPE_CHECKING:

        @property
        def version(self) -> str: ...
        @property
        def sizes(self) -> Sizes: ...
        @property
        def _title(self) -> str: ...

    def _fits(self, field: str, length: int) -> bool:
        return bool(length == getattr(self.sizes, field))

    def _relatives(self) -> Iterable[Lengths]:
        """Return the scheme's published sets, and this one, in every version."""
        raise NotImplementedError

    def _length_check(self, field: str) -> LengthCheck:
        def check(name: str, length: int) -> None:
            if not self._fits(field, length):
                fits = [] if field.endswith("randomness") else self._what_fits(field, length)
                raise ValueError(
                    f"{name} has {length} bytes; expected {getattr(self.sizes, field)} bytes for "
                    f"{self._title}{'. That length fits ' * bool(fits)}{'; or '.join(fits)}"
                )

        return check

    def _what_fits(self, field: str, length: int) -> list[str]:
        sets: dict[str, dict[str, None]] = {}
        for other in self._relatives():
            if other._fits(field, length):
                sets.setdefault(other._name, {})[repr(other.version)] = None
        names = [self._name] if self._name in sets else list(sets)[:3]
        fits = [
            f"{name.removeprefix('with ')}, version {' or '.join(sets[name])}" for name in names
        ]
        fits += [f"a {f.replace('_', ' ')}" for f in Sizes._fields[:4] if self._fits(f, length)]
        known = self._other_lengths.get((field, length))
        return [*fits, known] if known else fits
