"""The libraries that gf2ring is timed against.

Every ring operation takes r and little-endian bytes, and gives a `Side` whose result is such bytes.
"""
