"""The least ratios to the peers that each kind of CPU should reach."""

from gf2ring._core import backend as native

# For AVX-512, for AVX2 with VPCLMULQDQ, and for PCLMULQDQ alone.
_RATIOS = {
    "product, BIKE": (2.2, 3.5, 2.2),
    "product, HQC": (4, 2.2, 1.4),
    "inverse, level 1": (6, 8, 5),
    "inverse": (4.5, 7, 4.5),
    "keygen, level 1": (5, 7, 4.6),
    "keygen": (4.5, 6.5, 4.2),
    "encaps": (2.2, 2.3, 1.9),
    "decaps": (4, 5.5, 3.7),
    "trial": (40, 50, 40),
}


def against(peer, what, backend, level=None):
    """The `targets` of `Recorder.versus`, for the CPU's best backend."""
    ratios = _RATIOS.get(f"{what}, level {level}") or _RATIOS.get(what)
    column = {"avx512": 0, "avx2": 1 if native.avx2_uses_vpclmul() else 2}.get(backend)
    return {} if ratios is None or column is None else {(backend, peer): ratios[column]}
