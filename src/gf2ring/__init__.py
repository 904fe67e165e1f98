"""Constant-time arithmetic in GF(2)[x]/(x^r - 1), for any r."""

__version__ = "0.1.0"
