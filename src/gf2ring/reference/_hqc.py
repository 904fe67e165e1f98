"""HQC, from the fourth round of 2023 to release 5.1."""

import hashlib
from typing import NamedTuple

import numpy as np

from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._schemes.variant import check_version, set_name
from gf2ring.hqc import Code
from gf2ring.hqc._parameters import resolve
from gf2ring.kem import Sizes
from gf2ring.reference._base import (
    Scheme,
    Stream,
    Values,
    distinct,
    shake256,
    without_repeats,
    xor,
)


class _Version(NamedTuple):
    separator: bytes  # follows the seed of a stream
    alignment: int  # a read from a stream skips to a multiple of this
    code: str  # the version of hqc.KEM that has the same code and weights
    key_vectors: tuple[str, ...] = ("y", "x")  # in the order drawn
    encryption_vectors: tuple[str, ...] = ("r2", "e", "r1")
    round4: bool = False  # seeds of 40 bytes, SHAKE256 for every hash, and one sampler
    hashed_key: int | None = None  # in round 4, the bytes of the public key in theta; None is all
    key_blocks: bool = False  # the key sampler reads w big-endian triples at a time
    seed_only: bool = False  # the secret key is its seed


_VERSIONS = {
    "5.1": _Version(b"", 1, "5.1", seed_only=True),
    "5.0": _Version(b"\1", 8, "5.0", key_blocks=True),
    "2026-02": _Version(b"\1", 1, "5.0"),
    "2024-10": _Version(b"\2", 8, "5.0", round4=True, hashed_key=32),
    "2023-04": _Version(b"\2", 8, "5.0", ("x", "y"), ("r1", "r2", "e"), round4=True),
}
_SALT = 16
_TRIPLES = 2**24  # the key sampler draws three bytes at a time


class HQC(Scheme):
    """HQC in plain Python. **It is not constant-time.**

    Args:
        level: 1, 3 or 5. It supplies any of the six parameters that are left out.
        version: "5.1", "5.0" or "2026-02", as for `hqc.KEM`; or "2024-10" or "2023-04", of NIST's
            fourth round. Those two do not bind the salt, so are not IND-CCA2.
        n: The ring's r, at least ``n1 * n2``.
        w: The weight of x and y.
        wr: The weight of r1, r2 and e.
        k: The bytes in a message, as for `hqc.Code`.
        n1: The length of the outer code.
        n2: The length of the inner code.

    Examples:
        >>> kem = HQC(version="5.1", n=1283, w=9, wr=10, k=4, n1=10, n2=128)
        >>> pk, sk = kem.keygen(bytes(32))
        >>> ct, ss = kem.encaps(pk, b"four" + bytes(16))
        >>> kem.decaps(sk, ct, trace=True)["m"]
        b'four'
    """

    _scheme = "HQC"
    _versions = tuple(_VERSIONS)

    def __init__(
        self,
        level: int | None = None,
        version: str | None = None,
        *,
        n: int | None = None,
        w: int | None = None,
        wr: int | None = None,
        k: int | None = None,
        n1: int | None = None,
        n2: int | None = None,
    ) -> None:
        self.version = check_version(version, _VERSIONS)
        self._row = row = _VERSIONS[self.version]
        level, own = resolve(level, row.code, n=n, w=w, wr=wr, k=k, n1=n1, n2=n2)
        self.level = level
        """The security level, or None for parameters of your own."""
        self.code = Code(version=row.code, k=own.k, n1=own.n1, n2=own.n2)
        """The error-correcting code."""
        self._inner = Code(version=row.code, k=own.n1, n1=own.n1, n2=own.n2)
        self.ring = Ring(own.n)
        self.w = own.w
        """The weight of x and y."""
        self.wr = own.wr
        """The weight of r1, r2 and e."""
        self._name = set_name(level, **own._asdict())
        self._arguments = {
            **({"level": level} if level else own._asdict()),
            "version": self.version,
        }

        self._element_bytes = (self.ring.r + 7) // 8
        self._seed_bytes = 40 if row.round4 else 32
        pk, k = self._seed_bytes + self._element_bytes, self.code.k
        ct = self._element_bytes + own.n1 * own.n2 // 8 + _SALT
        if row.round4:
            self.sizes = Sizes(pk, 40 + k + pk, ct, 64, 80 + k, k + _SALT)
        else:
            self.sizes = Sizes(pk, 32 if row.seed_only else pk + 64 + k, ct, 32, 32, k + _SALT)

    # Samplers

    def _xof(self, seed: bytes) -> Stream:
        return shake256(seed + self._row.separator, self._row.alignment)

    def _truncated(self, data: bytes) -> Poly:
        """Return the element made of the first n bits."""
        return self.ring.from_int(int.from_bytes(data, "little") & (1 << self.ring.r) - 1)

    def _dense(self, seed: bytes) -> Poly:
        return self._truncated(self._xof(seed).read(self._element_bytes))

    def _sparse(self, stream: Stream, weight: int) -> list[int]:
        """Sample at four bytes a position: for encryption, and in round 4 for keys too."""
        n, words = self.ring.r, enumerate(np.frombuffer(stream.read(4 * weight), "<u4").tolist())
        if self._row.round4:
            return without_repeats([i + z % (n - i) for i, z in words])
        return without_repeats([i + (z * (n - i) >> 32) for i, z in words])

    def _key_sparse(self, stream: Stream, weight: int) -> list[int]:
        """Sample a key's positions, by rejection."""
        if self._row.round4:
            return self._sparse(stream, weight)
        n, block = self.ring.r, list[int]()

        def draw() -> int:
            if self._row.key_blocks and not block:
                block.extend(reversed(stream.read(3 * weight)))
            z = block.pop() << 16 | block.pop() << 8 | block.pop() if block else stream.integer(3)
            return z % n if z < _TRIPLES - _TRIPLES % n else n

        return distinct(weight, n, draw)

    def _vectors(self, seed: bytes, for_key: bool) -> Values:
        stream = self._xof(seed)
        values: Values = {}
        sample, weight = (self._key_sparse, self.w) if for_key else (self._sparse, self.wr)
        for name in self._row.key_vectors if for_key else self._row.encryption_vectors:
            positions = np.array(sample(stream, weight))
            values |= {f"{name}_positions": positions, name: self.ring.from_support(positions)}
        return values

    # Encryption

    def _encrypt(self, pk: bytes, m: bytes, salt: bytes) -> Values:
        """Return all up to "c", the ciphertext without its salt, and "K", its secret."""
        h = self._dense(pk[: self._seed_bytes])
        s = self._element(pk[self._seed_bytes :], "the public key")
        values: Values = {"m": m, "salt": salt, "h": h, "s": s}
        if self._row.round4:
            hashed = pk[: self._row.hashed_key]
            values["theta"] = hashlib.shake_256(m + hashed + salt + b"\3").digest(40)
        else:
            values["pk_hash"] = hashlib.sha3_256(pk + b"\1").digest()
            both = hashlib.sha3_512(values["pk_hash"] + m + salt + b"\0").digest()
            values |= {"K": both[:32], "theta": both[32:]}
        values |= self._vectors(values["theta"], for_key=False)
        codeword = self.code.encode(m)
        u = values["r1"] + h * values["r2"]
        v = xor(codeword, (s * values["r2"] + values["e"]).to_bytes()[: len(codeword)])
        values |= {"symbols": self._inner.decode(codeword), "codeword": codeword, "u": u, "v": v}
        values["c"] = u.to_bytes() + v
        if self._row.round4:
            values["K"] = hashlib.shake_256(m + values["c"] + b"\4").digest(64)
        return values

    # The KEM

    def _keygen(self, randomness: bytes, trace: bool) -> Values:
        row, k = self._row, self.code.k
        values: Values = {}
        if row.round4:
            seed_y, sigma, seed_h = randomness[:40], randomness[40:-40], randomness[-40:]
        else:
            start = shake256(randomness + (bytes([k]) if row.seed_only else row.separator))
            seed_pke, sigma = start.read(32), start.read(k)
            seeds = hashlib.sha3_512(seed_pke + b"\2").digest()
            seed_y, seed_h = seeds[:32], seeds[32:]
            values |= {"seed": randomness, "seed_pke": seed_pke}
        values |= {"sigma": sigma, "seed_y": seed_y, "seed_h": seed_h}
        values |= self._vectors(seed_y, for_key=True)
        h = self._dense(seed_h)
        s = values["x"] + h * values["y"]
        pk = seed_h + s.to_bytes()
        if row.round4:
            sk = seed_y + sigma + pk
        else:
            sk = randomness if row.seed_only else pk + seed_y + sigma + randomness
        return values | {"h": h, "s": s, "pk": pk, "sk": sk}

    def _encaps(self, pk: bytes, randomness: bytes) -> Values:
        m, salt = randomness[:-_SALT], randomness[-_SALT:]
        values = self._encrypt(pk, m, salt)
        return values | {"ct": values["c"] + salt, "ss": values["K"]}

    def _decaps(self, sk: bytes, ct: bytes, trace: bool) -> Values:
        pk, sigma, y = self._open(sk)
        c, salt = ct[:-_SALT], ct[-_SALT:]
        u, v = self._truncated(c[: self._element_bytes]), c[self._element_bytes :]
        word = xor(v, (u * y).to_bytes()[: len(v)])
        values: Values = {"y": y, "u": u, "v": v, "word": word, "symbols": self._inner.decode(word)}
        m = self.code.decode(word)

        again = self._encrypt(pk, m, salt)
        if self._row.round4:
            rejection = hashlib.shake_256(sigma + c + b"\4").digest(64)
        else:
            rejection = hashlib.sha3_256(again["pk_hash"] + sigma + ct + b"\3").digest()
        accepted = again["c"] == c
        values |= {"m": m} | {f"again_{name}": again[name] for name in again if name != "m"}
        values |= {"rejection": rejection, "accepted": accepted}
        return values | {"ss": again["K"] if accepted else rejection}

    def _open(self, sk: bytes) -> tuple[bytes, bytes, Poly]:
        """Return the public key, sigma and y of a secret key."""
        if self._row.seed_only:
            key = self._keygen(sk, trace=False)
            return key["pk"], key["sigma"], key["y"]
        size = self.sizes.public_key
        if self._row.round4:
            seed_y, sigma, pk = sk[:40], sk[40:-size], sk[-size:]
        else:
            pk, seed_y, sigma = sk[:size], sk[size : size + 32], sk[size + 32 : -32]
        s = self._element(pk[self._seed_bytes :], "the public key within the secret key")
        y = self._vectors(seed_y, for_key=True)["y"]
        if (s + self._dense(pk[: self._seed_bytes]) * y).weight != self.w:
            raise ValueError(
                "the fields of this secret key disagree: it is damaged, or of another version"
            )
        return pk, sigma, y
