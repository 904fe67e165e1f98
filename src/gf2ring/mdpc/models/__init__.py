"""Models of MDPC decoding. They need scipy.

All average over uniform keys of `blocks` blocks of weight `d`, and uniform errors of weight `t`.
None is a bound, and none knows of near-codewords or weak keys, so none shows the error floor.
"""

from gf2ring.mdpc.models._bf_max import bf_max
from gf2ring.mdpc.models._first_step import counters, syndrome_weight
from gf2ring.mdpc.models._markov import markov

__all__ = ["bf_max", "counters", "markov", "syndrome_weight"]
