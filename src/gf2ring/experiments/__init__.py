"""Batch experiments: failure rates, timings and your own, in files that resume and merge.

The failure-rate simulator is variable-time. It is for made-up keys, never for real ones.
"""

from gf2ring.experiments._analysis._extrapolate import extrapolate
from gf2ring.experiments._analysis._least_r import LeastR, least_r
from gf2ring.experiments._analysis._tuning import Tuned, tune_threshold
from gf2ring.experiments._dfr._experiment import dfr, failed_trials
from gf2ring.experiments._dfr._trials import BlockTrial, Trial, failures, replay
from gf2ring.experiments._load import load
from gf2ring.experiments._rare._error_floor import error_floor
from gf2ring.experiments._rare._examples import Examples
from gf2ring.experiments._rare._rare_dfr import rare_dfr
from gf2ring.experiments._sweep._experiment import sweep
from gf2ring.experiments._timing._experiment import timing

__all__ = [
    "BlockTrial",
    "Examples",
    "LeastR",
    "Trial",
    "Tuned",
    "dfr",
    "error_floor",
    "extrapolate",
    "failed_trials",
    "failures",
    "least_r",
    "load",
    "rare_dfr",
    "replay",
    "sweep",
    "timing",
    "tune_threshold",
]

# Pickles name them by their public paths.
BlockTrial.__module__ = Examples.__module__ = Trial.__module__ = __name__
LeastR.__module__ = Tuned.__module__ = __name__
