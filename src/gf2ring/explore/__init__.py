"""Choosing r, and looking at results. Tables are pandas DataFrames; plots use matplotlib axes."""

from gf2ring.explore._design import Design, design
from gf2ring.explore._leakage import Leakage, leakage, plot_leakage
from gf2ring.explore._model_plots import plot_counters, plot_syndrome_weights
from gf2ring.explore._plots import plot_cost, plot_timing, plot_trace
from gf2ring.explore._rare_plot import plot_rare
from gf2ring.explore._rate_plot import plot_dfr
from gf2ring.explore._schedule import schedule
from gf2ring.explore._sizes import block_sizes, recommend
from gf2ring.explore._tree import splits

__all__ = [
    "Design",
    "Leakage",
    "block_sizes",
    "design",
    "leakage",
    "plot_cost",
    "plot_counters",
    "plot_dfr",
    "plot_leakage",
    "plot_rare",
    "plot_syndrome_weights",
    "plot_timing",
    "plot_trace",
    "recommend",
    "schedule",
    "splits",
]

# Pickles name them by their public paths.
Design.__module__ = Leakage.__module__ = __name__
