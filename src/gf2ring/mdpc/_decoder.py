"""Decoders for quasi-cyclic MDPC codes with any number of blocks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring._ring.poly import Poly
from gf2ring.mdpc._base import DecoderBase
from gf2ring.mdpc._elements import blocks_of, check_weight, element
from gf2ring.mdpc._table import describe_options


def describe(r: int, success: bool | NDArray[np.bool_]) -> str:
    """Return the repr of a result, which shows no error."""
    if isinstance(success, bool):
        return f"<Decoded: r={r}, success={success}>"
    count = np.count_nonzero(success)
    return f"<Decoded: r={r}, shape={success.shape}, {count} of {success.size} succeeded>"


class Decoded(NamedTuple):
    """What `Decoder.decode` found.

    Attributes:
        error: The estimate after the last step, with the blocks along its last axis.
        success: Whether ``(error * h).sum(-1)`` is the syndrome: a bool, or an array for a batch.
        trace: A record for each step, along the last axis. None unless ``trace`` was given.
    """

    error: Poly
    success: bool | NDArray[np.bool_]
    trace: np.recarray[Any, Any] | None

    def __repr__(self) -> str:
        return describe(self.error.r, self.success)


Decoded.__module__ = "gf2ring.mdpc"


class Decoder(DecoderBase):
    """A decoder: it looks for a sparse error e with sum(e_b h_b) = syndrome.

    The counter of a position is the number of unsatisfied checks that it takes part in. Most
    algorithms flip, at each step, the positions whose counter reaches a threshold.
    The attribute ``constant_time`` says whether a given decoder runs in constant time.

    Args:
        r: The block size.
        d: The weight of each block of the key.
        t: The weight of the error. Only ``"model"``, belief propagation and your own code use it.
        blocks: The number of blocks, from 2 to 16.
        algorithm: One of these, or an `Algorithm` of your own.

            - ``"bgf"``, ``"bike_flip"``: the decoders of BIKE 5.1 and of BIKE 5.2.
            - ``"classic"``, ``"bg"``, ``"backflip"``, ``"pickyfix"``: plain bit flipping,
              Black-Gray, Backflip and PickyFix. These need ``iterations``.
            - ``"bf_max"``, ``"step_by_step"``: one flip in each step.
            - ``"sum_product"``, ``"min_sum"``: belief propagation. These need ``iterations``.
        threshold: ``"level1"``, ``"level3"``, ``"level5"``, ``"model"``, an integer or a
            `Threshold`. All algorithms need one, except ``"bf_max"``, belief propagation and your
            own. A level's name is BIKE's rule for that level, and also sets ``delta``, ``lifetime``
            and ``fix_flips``, which you must give otherwise. ``"model"`` computes a threshold for
            any sizes, in variable time.
        iterations: As the literature counts them: a black-gray iteration is three steps. None
            means the usual number, if there is one.
        backend: As for `Ring`. Every backend gives the same results.
        **options: Those of the list below that go with the algorithm.

    {options}

    Each argument is also an attribute, with its default filled in, or None if it is not used.

    Examples:
        >>> from gf2ring import Ring, mdpc
        >>> R = Ring(1019)
        >>> h = R.random(3, weight=17, seed=1)
        >>> e = mdpc.random_error(R, 18, blocks=3, seed=2)
        >>> out = Decoder(1019, 17, 18, blocks=3, algorithm="bf_max").decode(h, (e * h).sum())
        >>> out.success, (out.error == e).tolist()
        (True, [True, True, True])
    """

    __module__ = "gf2ring.mdpc"
    __slots__ = ()

    def decode(
        self, h: Poly | Sequence[Poly], syndrome: Poly, trace: bool | str = False
    ) -> Decoded:
        """Estimate the error behind a syndrome. Keys and syndromes broadcast.

        Args:
            h: The key, with its blocks of weight d along the last axis, or a list of the blocks.
            syndrome: ``(e * h).sum(-1)``.
            trace: Whether to record each step: its ``step``, ``kind``, ``threshold``, number of
                ``flips``, and the ``syndrome_weight`` after it. Once the syndrome is zero nothing
                flips, and the last three are 0. ``"full"`` adds arrays: the ``counters`` that the
                step began with, and the bits of the ``syndrome`` and the ``estimate`` after it.

        Returns:
            ``error``, ``success`` (the residual syndrome is zero) and ``trace``.
        """
        key = blocks_of("h", h, self.r, self.blocks)
        check_weight("h", key, self.d)
        return Decoded(*self._decode(key, element("syndrome", syndrome, self.r), trace))


Decoder.__doc__ = Decoder.__doc__ and describe_options(Decoder.__doc__)
