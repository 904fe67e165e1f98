"""QC-MDPC codes of any number of blocks: decoders, their parts, and models of them."""

from gf2ring.mdpc import models
from gf2ring.mdpc._algorithm import Algorithm, Trials
from gf2ring.mdpc._attack_costs import AttackCosts, attack_costs
from gf2ring.mdpc._decoder import Decoded, Decoder
from gf2ring.mdpc._elements import counters, random_error
from gf2ring.mdpc._key_statistics import key_statistics
from gf2ring.mdpc._sampler import Draw, Sampler
from gf2ring.mdpc._threshold import State, Threshold

__all__ = [
    "Algorithm",
    "AttackCosts",
    "Decoded",
    "Decoder",
    "Draw",
    "Sampler",
    "State",
    "Threshold",
    "Trials",
    "attack_costs",
    "counters",
    "key_statistics",
    "models",
    "random_error",
]

# Pickles name it by its public path.
AttackCosts.__module__ = __name__
