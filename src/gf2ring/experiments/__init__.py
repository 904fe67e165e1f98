"""Batch experiments: decoding failure rates and timings, in files that resume and merge.

The failure-rate simulator is variable-time. It is for made-up keys, never for real ones.
"""

from gf2ring.experiments._dfr import dfr, failed_trials
from gf2ring.experiments._extrapolate import extrapolate
from gf2ring.experiments._load import load
from gf2ring.experiments._timing import timing
from gf2ring.experiments._trials import BlockTrial, Trial, failures, replay

__all__ = [
    "BlockTrial",
    "Trial",
    "dfr",
    "extrapolate",
    "failed_trials",
    "failures",
    "load",
    "replay",
    "timing",
]

# Pickles name them by their public paths.
BlockTrial.__module__ = Trial.__module__ = __name__
