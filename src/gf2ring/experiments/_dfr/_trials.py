"""Single trials: getting them back from a run, and running your own."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gf2ring import Poly, Ring
from gf2ring._util.checks import integer
from gf2ring.experiments._dfr._simulator import run_given
from gf2ring.experiments._dfr._streams import Errors, Keys, draw, draw_words, make_stream
from gf2ring.mdpc._base import DecoderBase
from gf2ring.mdpc._elements import check_weight, join


def syndrome_of(h: Poly, e: Poly) -> Poly:
    """Return the sum of ``e * h`` over the blocks."""
    return (e * h).sum(axis=-1)


class Trial(NamedTuple):
    """The key and the error of a simulated trial with two blocks, or of a batch of them.

    Attributes:
        h0: The first block of the key.
        h1: Its second block.
        e0: The first block of the error.
        e1: Its second block.
    """

    h0: Poly
    h1: Poly
    e0: Poly
    e1: Poly

    @property
    def h(self) -> Poly:
        """The key, with its blocks along the last axis, as `mdpc.Decoder` takes it."""
        return join({"h0": self.h0, "h1": self.h1}, self.h0.r)

    @property
    def e(self) -> Poly:
        """The error, likewise."""
        return join({"e0": self.e0, "e1": self.e1}, self.e0.r)

    @property
    def syndrome(self) -> Poly:
        """What the decoder is given: ``e0 * h0 + e1 * h1``."""
        return self.e0 * self.h0 + self.e1 * self.h1


class BlockTrial(NamedTuple):
    """A simulated trial with more than two blocks, or a batch of them.

    Attributes:
        h: The key, with its blocks along the last axis.
        e: The error, in the same shape.
    """

    h: Poly
    e: Poly

    @property
    def syndrome(self) -> Poly:
        """What the decoder is given: the sum of ``e * h`` over the blocks."""
        return syndrome_of(self.h, self.e)


@overload
def replay(
    r: int,
    d: int,
    t: int,
    *,
    seed: int,
    index: ArrayLike,
    keys: Keys = ...,
    errors: Errors = ...,
    blocks: Literal[2] = ...,
) -> Trial: ...
@overload
def replay(
    r: int,
    d: int,
    t: int,
    *,
    seed: int,
    index: ArrayLike,
    keys: Keys = ...,
    errors: Errors = ...,
    blocks: int,
) -> Trial | BlockTrial: ...
def replay(
    r: int,
    d: int,
    t: int,
    *,
    seed: int,
    index: ArrayLike,
    keys: Keys = "fresh",
    errors: Errors = "uniform",
    blocks: int = 2,
) -> Trial | BlockTrial:
    """Return trial ``index`` of a `dfr` run as Poly values.

    The result has the key ``h`` and the error ``e``, with the blocks along their last axis, and
    the ``syndrome``. With two blocks it is the tuple ``(h0, h1, e0, e1)``, and else ``(h, e)``.
    ``r``, ``d``, ``t``, ``blocks`` and ``seed`` must be those of the run.

    Args:
        index: The trial's index, such as one from `failed_trials`. An array gives batches.
        keys: As in the run: ``"fresh"``, ``"fixed"``, ``"fixed:SEED"``, ``"filtered:M"``,
            ``"type1:F"``, ``"type2:M"``, ``"type3:M"``, ``"gathering:M:EPS"``, or your own.
        errors: As in the run: ``"uniform"``, ``"N:L"``, ``"2N:L"``, ``"C:L"``,
            ``"gathering:M:EPS"``, ``"pair:D"``, ``"pair:D:K"``, or an `mdpc.Sampler`.

    Examples:
        >>> trial = replay(587, 15, 18, seed=1, index=10**9)
        >>> trial.h0.weight, trial.e0.weight + trial.e1.weight
        (15, 18)
        >>> replay(587, 15, 18, blocks=3, seed=1, index=range(5)).e.shape
        (5, 3)
    """
    stream = make_stream(r, d, t, integer("seed", seed, 0), keys, errors, blocks)
    if blocks != 2:
        return BlockTrial(*draw(stream, index))
    parts = draw_words(stream, index, by_block=True)  # so that no block need be copied
    return Trial(*(Poly._wrap(Ring(r), words[..., b, :]) for words in parts for b in (0, 1)))


def failures(
    decoder: DecoderBase,
    h0: Poly | None = None,
    h1: Poly | None = None,
    e0: Poly | None = None,
    e1: Poly | None = None,
    *,
    h: Poly | None = None,
    e: Poly | None = None,
) -> bool | NDArray[np.bool_]:
    """Run the simulator on keys and errors of your choice, and say which trials fail.

    Call it as ``failures(decoder, h, e)``, with the blocks along the last axis, or for two blocks
    as ``failures(decoder, h0, h1, e0, e1)``. The arguments broadcast. Errors may have any weight.

    A trial decodes the error's syndrome, and fails unless the output is the error. The answers
    are those of ``decoder.decode``, but much sooner, in a time that depends on key and error.

    Returns:
        A bool for a single trial, or else an array of them.

    Examples:
        >>> from gf2ring import Ring, bike
        >>> R = Ring(587)
        >>> h0, h1 = R.random(2, weight=15, seed=1)
        >>> errors = R.from_support([range(0, 30, 10), range(3)])
        >>> decoder = bike.Decoder(587, 15, 18, threshold="model")
        >>> failures(decoder, h0, h1, errors, R.zero).tolist()
        [False, False]
        >>> failures(decoder, h0, h1, h1, h0)  # a codeword has no syndrome
        True
    """
    if not isinstance(decoder, DecoderBase):
        raise TypeError(
            f"'decoder' must be an mdpc.Decoder or a bike.Decoder, not {type(decoder).__name__}."
        )
    named: dict[str, Any] = {"h0": h0, "h1": h1, "e0": e0, "e1": e1, "h": h, "e": e}
    given = {name: value for name, value in named.items() if value is not None}
    if list(given) == ["h0", "h1", "e0", "e1"]:
        h, e = join({"h0": h0, "h1": h1}, decoder.r), join({"e0": e0, "e1": e1}, decoder.r)
        check_weight("h0", given["h0"], decoder.d)
        check_weight("h1", given["h1"], decoder.d)
        failed = run_given(decoder, h, e).failed
    elif list(given) in (["h0", "h1"], ["h0", "e"], ["h", "e"]):
        failed = run_given(decoder, *given.values()).failed
    else:
        raise TypeError("failures takes (decoder, h, e), or (decoder, h0, h1, e0, e1).")
    return failed if failed.shape else bool(failed)
