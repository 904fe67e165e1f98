"""Bit-flipping decoders for quasi-cyclic MDPC codes with two blocks."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring._ring.poly import Poly
from gf2ring.mdpc._base import DecoderBase
from gf2ring.mdpc._decoder import describe
from gf2ring.mdpc._elements import check_weight, common_shape, element, join


class Decoded(NamedTuple):
    """What `Decoder.decode` found.

    Attributes:
        e0: The first block of the estimated error, after the last step.
        e1: The second block.
        success: Whether ``e0 * h0 + e1 * h1`` is the syndrome: a bool, or an array for a batch.
        trace: A record for each step, along the last axis. None unless ``trace`` was given.
    """

    e0: Poly
    e1: Poly
    success: bool | NDArray[np.bool_]
    trace: np.recarray[Any, Any] | None

    def __repr__(self) -> str:
        return describe(self.e0.r, self.success)


Decoded.__module__ = "gf2ring.bike"


class Decoder(DecoderBase):
    """`mdpc.Decoder` for two blocks: it looks for sparse (e0, e1) with e0 h0 + e1 h1 = syndrome.

    It has the same attributes and keywords, except ``blocks``. Its `decode` takes and returns the
    two blocks as separate values.

    Args:
        r: The block size.
        d: The weight of h0 and of h1.
        t: The weight of the error.
        **options: ``algorithm`` is "bgf" (the default), "bg", "classic", "backflip", "bike_flip",
            "bf_max", "step_by_step", "pickyfix", "sum_product", "min_sum" or an `mdpc.Algorithm`.
            ``threshold`` is "level1", "level3", "level5", "model", an integer or a `Threshold`.
            `mdpc.Decoder` describes the others.

    Examples:
        >>> from gf2ring import Ring
        >>> R = Ring(12323)
        >>> h0, h1 = R.random(2, weight=71, seed=1)
        >>> e0, e1 = R.random(2, weight=67, seed=1)
        >>> out = Decoder(12323, 71, 134, threshold="level1").decode(h0, h1, e0 * h0 + e1 * h1)
        >>> out.success, out.e0 == e0, out.e1 == e1
        (True, True, True)
    """

    __module__ = "gf2ring.bike"
    __slots__ = ()

    def __init__(self, r: int, d: int, t: int, **options: Any) -> None:
        if "blocks" in options:
            raise TypeError("bike.Decoder has two blocks: for 'blocks', use mdpc.Decoder")
        super().__init__(r, d, t, **options)

    def decode(self, h0: Poly, h1: Poly, syndrome: Poly, trace: bool | str = False) -> Decoded:
        """Estimate the error behind a syndrome. The three arguments broadcast.

        Args:
            h0: The first block of the key, of weight d.
            h1: The second block.
            syndrome: ``e0 * h0 + e1 * h1``. For a BIKE ciphertext that is ``c0 * h0``.
            trace: True records each step, and ``"full"`` adds its counters, syndrome and estimate.
                `mdpc.Decoder.decode` lists the fields.

        Returns:
            ``e0``, ``e1``, ``success`` (the residual syndrome is zero) and ``trace``.
        """
        operands = {"h0": h0, "h1": h1, "syndrome": syndrome}
        shapes = {name: element(name, poly, self.r).shape for name, poly in operands.items()}
        check_weight("h0", h0, self.d)
        check_weight("h1", h1, self.d)
        common_shape(shapes)
        error, success, steps = self._decode(join({"h0": h0, "h1": h1}, self.r), syndrome, trace)
        return Decoded(error[..., 0], error[..., 1], success, steps)
