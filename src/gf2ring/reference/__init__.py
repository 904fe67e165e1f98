"""BIKE, HQC and LEDAcrypt in plain Python, for research and test vectors.

**Nothing here is constant-time. Never use it for real keys**: `bike.KEM` and `hqc.KEM` are for
those. These have older versions, take toy parameters, and show their intermediate values.

Examples:
    >>> kem = BIKE(1, version="4.2")
    >>> pk, sk = kem.keygen()
    >>> sent = kem.encaps(pk, trace=True)
    >>> sent["e0"].weight + sent["e1"].weight
    134
    >>> kem.decaps(sk, sent["ct"]) == sent["ss"]
    True
"""

from gf2ring.reference._bike import BIKE
from gf2ring.reference._hqc import HQC
from gf2ring.reference._leda import LEDA

__all__ = ["BIKE", "HQC", "LEDA"]

# Pickles name these by their public path.
for _public in (BIKE, HQC, LEDA):
    _public.__module__ = __name__
