"""The second layer of Poly: a batch as an array of elements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from gf2ring._ring.numpy_functions import apply_to_elements
from gf2ring._ring.operand import Operand
from gf2ring._ring.words import axes, holds_element, index

if TYPE_CHECKING:
    from typing_extensions import Self


class Batches(Operand):
    """Indexing, reshaping and reductions, which act on the batch axes alone."""

    __slots__ = ()
    __array_ufunc__ = None

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return apply_to_elements(self, function, args, kwargs)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("one element has no len(); use .r or .weight")
        return len(self._words)

    def __iter__(self) -> Iterator[Self]:
        if not self.shape:
            raise TypeError("one element is not iterable; use .support() or .bits()")
        return map(self._like, self._words)

    def __getitem__(self, key: Any) -> Self:
        if not self.shape and isinstance(key, int | np.integer | slice):
            raise IndexError(
                "one element has no batch axis to index; for coefficients use .coefficient(i) "
                "or .bits()"
            )
        if not isinstance(key, int | slice) and holds_element(key):
            raise TypeError(
                "a Poly is no index: use int(a) for its number, a.support() for its positions, "
                "or a comparison such as batch == a for a mask"
            )
        return self._like(index(self._words, key))

    def reshape(self, *shape: int | Sequence[int]) -> Self:
        """Return the same elements in another batch shape, given as to `ndarray.reshape`."""
        target = self._words[..., 0].reshape(*shape).shape  # type: ignore[arg-type]
        return self._like(self._words.reshape(*target, self._words.shape[-1]))

    def ravel(self) -> Self:
        """Return the elements along one axis, in C order."""
        return self.reshape(-1)

    @property
    def T(self) -> Self:
        """The batch with its axes reversed. `H.T.conjugate()` transposes H's binary matrix."""
        return self._like(np.ascontiguousarray(np.moveaxis(self._words.T, 0, -1)))

    def sum(self, axis: int | tuple[int, ...] | None = None) -> Self:
        """Return the sum along batch axes, by default all of them."""
        total = np.bitwise_xor.reduce(self._words, axes(axis, len(self.shape)))
        return self._like(np.ascontiguousarray(total))

    def prod(self, axis: int | tuple[int, ...] | None = None) -> Self:
        """Return the product along batch axes, by default all of them."""
        if axis is None:
            return self.reshape(-1).prod(0)
        words = self._words
        for one in sorted(axes(axis, len(self.shape)), reverse=True):
            words = self._native.prod(np.moveaxis(words, one, -2), self._ring._threads)
        return self._like(words)
