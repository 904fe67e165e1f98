"""From a level, or a decoder of the user's, to BIKE's parameters."""

from __future__ import annotations

from gf2ring import mdpc
from gf2ring._core import bike as _native
from gf2ring._schemes.variant import check_level, set_name
from gf2ring.bike._decoder import Decoder

AnyDecoder = Decoder | mdpc.Decoder


def resolve(level: object, version: str, decoder: object) -> tuple[int | None, AnyDecoder, str]:
    """Return the level or None, the decoder, and the name of the set."""
    if (level is None) == (decoder is None):
        raise TypeError("give either a level or a 'decoder', which has its own r, d and t")
    if isinstance(level, AnyDecoder):
        raise TypeError("a decoder goes in place of the level, by its name: decoder=...")
    number = None if level is None else check_level(level)
    if number:
        decoder = _decoder_of(number, version)
    if not isinstance(decoder, AnyDecoder):
        raise TypeError(
            f"'decoder' must be a bike.Decoder or an mdpc.Decoder, not {type(decoder).__name__}"
        )
    r, d, t = decoder.r, decoder.d, decoder.t
    if decoder.blocks != 2:
        raise ValueError(f"BIKE has 2 blocks, but the decoder has {decoder.blocks}")
    if d % 2 == 0 or d >= r:
        raise ValueError(f"d must be odd and below r, or h0 has no inverse, but is {d} at r={r}")
    return number, decoder, set_name(number, r=r, d=d, t=t)


def _decoder_of(level: int, version: str) -> Decoder:
    algorithm = "bike_flip" if version == "5.2" else "bgf"
    return Decoder(*_native.levels()[level], algorithm=algorithm, threshold=f"level{level}")
