"""The deterministic generators behind known answers. They are for tests, never for real keys."""

from __future__ import annotations

from gf2ring._util.byte_rows import BytesLike, one_string
from gf2ring._util.checks import integer
from gf2ring._util.extras import require
from gf2ring.reference._base import shake256

SEED_BYTES = 48


def check_seed(name: str, length: int) -> None:
    if length != SEED_BYTES:
        raise ValueError(f"{name} has {length} bytes; expected {SEED_BYTES} bytes")


class NistGenerator:
    """NIST's generator for known answers: CTR_DRBG on AES-256, with no derivation function.

    It needs the `cryptography` package. Two draws of 32 bytes differ from one of 64.

    Args:
        seed: 48 bytes. The default is that from which the seeds of the records are drawn.

    Examples:
        >>> NistGenerator().draw(48)[:8].hex()
        '061550234d158c5e'
    """

    def __init__(self, seed: BytesLike = bytes(range(SEED_BYTES))) -> None:
        require("NIST's generator", "cryptography")
        self._state = bytes(SEED_BYTES)  # the key, then the counter
        material = one_string("'seed'", seed, check_seed)
        self._state = bytes(a ^ b for a, b in zip(self._stream(SEED_BYTES), material, strict=True))

    def draw(self, n: int) -> bytes:
        """Return the next `n` bytes."""
        n = integer("n", n, 0)
        stream = self._stream(-(-n // 16) * 16 + SEED_BYTES)
        self._state = stream[-SEED_BYTES:]
        return stream[:n]

    def _stream(self, n: int) -> bytes:
        from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

        key, counter = self._state[:32], int.from_bytes(self._state[32:], "big")
        mode = modes.CTR(((counter + 1) % 2**128).to_bytes(16, "big"))
        return Cipher(algorithms.AES(key), mode).encryptor().update(bytes(n))


class ShakeGenerator:
    """That of HQC before version 5.1: consecutive pieces of SHAKE256(seed, separator)."""

    def __init__(self, seed: BytesLike = bytes(range(SEED_BYTES)), *, separator: int) -> None:
        self.draw = shake256(one_string("'seed'", seed, check_seed) + bytes([separator])).read
