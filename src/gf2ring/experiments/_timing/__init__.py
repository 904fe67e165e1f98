"""Timings of ring operations and of schemes."""
