"""QC-MDPC codes of any number of blocks: decoders, their parts, and models of them."""

from gf2ring.mdpc import models
from gf2ring.mdpc._algorithm import Algorithm
from gf2ring.mdpc._decoder import Decoded, Decoder
from gf2ring.mdpc._elements import counters, random_error
from gf2ring.mdpc._key_statistics import key_statistics
from gf2ring.mdpc._sampler import Sampler
from gf2ring.mdpc._threshold import Threshold

__all__ = [
    "Algorithm",
    "Decoded",
    "Decoder",
    "Sampler",
    "Threshold",
    "counters",
    "key_statistics",
    "models",
    "random_error",
]
