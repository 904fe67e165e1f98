"""BIKE: the key encapsulation mechanism, its decoders, and the key generation of round 2."""

from gf2ring.bike._decoder import Decoded, Decoder
from gf2ring.bike._kem import KEM, Ciphertext, SecretKey
from gf2ring.bike._round2 import ROUND2_PRESETS, Round2Keys, Round2Preset, round2_keygen
from gf2ring.mdpc import Threshold

__all__ = [
    "KEM",
    "ROUND2_PRESETS",
    "Ciphertext",
    "Decoded",
    "Decoder",
    "Round2Keys",
    "Round2Preset",
    "SecretKey",
    "Threshold",
    "round2_keygen",
]
