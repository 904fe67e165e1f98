"""The HQC key encapsulation mechanism, in three versions, and its error-correcting code.

The versions have public keys and ciphertexts of the same sizes, yet do not work together:

- `"5.1"` is what the HQC team's release 5.1.0 computes;
- `"5.0"` is what `pqcrypto` 1.0.0 computes;
- `"2026-02"` is what liboqs computes.
"""

from gf2ring.hqc._code import Code
from gf2ring.hqc._failure_rate import failure_rate
from gf2ring.hqc._kem import KEM, Ciphertext, PublicKey, SecretKey
from gf2ring.hqc._least_n import Lengths, least_n
from gf2ring.hqc._wrong_symbols import wrong_symbols

__all__ = [
    "KEM",
    "Ciphertext",
    "Code",
    "Lengths",
    "PublicKey",
    "SecretKey",
    "failure_rate",
    "least_n",
    "wrong_symbols",
]

# Pickles name these by their public path.
for _public in (KEM, Ciphertext, Code, Lengths, PublicKey, SecretKey):
    _public.__module__ = __name__
