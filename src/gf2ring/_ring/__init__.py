"""`Ring`, `Poly` and their parts."""
