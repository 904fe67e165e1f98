"""BIKE, from the third round to version 5.2."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._schemes.variant import check_version
from gf2ring.bike._parameters import AnyDecoder, resolve
from gf2ring.kem import Sizes
from gf2ring.reference._base import (
    Scheme,
    Stream,
    Values,
    aes256,
    distinct,
    inversion_steps,
    shake256,
    without_repeats,
    xor,
)
from gf2ring.reference._decoding import decode


def _aes_counter(seed: bytes) -> Stream:
    return aes256(seed, lambda i: i.to_bytes(16, "little"))


def _by_rejection(stream: Stream, k: int, n: int) -> list[int]:
    return distinct(k, n, lambda: stream.integer(4) % 2 ** n.bit_length())


def _by_scaling(stream: Stream, k: int, n: int) -> list[int]:
    """The list is filled from its end, at one word a position."""
    words = np.frombuffer(stream.read(4 * k), "<u4").tolist()
    return without_repeats([i + (u * (n - i) >> 32) for i, u in enumerate(reversed(words))])


def _by_reduction(stream: Stream, k: int, n: int) -> list[int]:
    """The same without bias: words of the last, partial run of residues are discarded."""
    candidates = []
    for i in reversed(range(k)):
        while (u := stream.integer(4)) - u % (n - i) > 2**32 - (n - i):
            pass
        candidates.append(i + u % (n - i))
    return without_repeats(candidates[::-1])


_Sampler = Callable[[Stream, int, int], list[int]]  # k distinct positions below n


class _Version(NamedTuple):
    stream: Callable[[bytes], Stream]
    sample_key: _Sampler
    sample_error: _Sampler
    hash: Callable[[bytes], Any]
    mu_bytes: int = 0  # of the public key, which H hashes after m


_VERSIONS = {
    "5.2": _Version(shake256, _by_reduction, _by_scaling, hashlib.sha3_384, 32),
    "5.1": _Version(shake256, _by_scaling, _by_scaling, hashlib.sha3_384),
    "4.2": _Version(shake256, _by_rejection, _by_rejection, hashlib.sha3_384),
    "4.1": _Version(_aes_counter, _by_rejection, _by_rejection, hashlib.sha384),
}
_SEED = 32
_MAX_KEY_DRAWS = 1000


def _if_any(mu: bytes) -> Values:
    return {"mu": mu} if mu else {}


class BIKE(Scheme):
    """BIKE in plain Python. **It is not constant-time.**

    Keys have the layouts of `bike.KEM`. No version checks the decoder's last residual: the
    comparison with H(m) alone decides.

    Args:
        level: 1, 3 or 5.
        version: "5.2" or "5.1", as for `bike.KEM`; "4.2", which published hardware computes; or
            "4.1", which Chen, Chou and Krausz optimise.
        decoder: In place of a level, a `bike.Decoder` or an `mdpc.Decoder` of two blocks. It gives
            r, d and t. d must be odd. If 2 is not primitive modulo r, h0 and h1 are drawn again
            from the same stream until h0 has an inverse.

    Examples:
        >>> from gf2ring import bike
        >>> kem = BIKE(decoder=bike.Decoder(1019, 15, 18, threshold="model"), version="5.1")
        >>> key = kem.keygen(bytes(64), trace=True)
        >>> key["h"] * key["h0"] == key["h1"]
        True
    """

    _scheme = "BIKE"
    _versions = tuple(_VERSIONS)

    def __init__(
        self,
        level: int | None = None,
        version: str | None = None,
        *,
        decoder: AnyDecoder | None = None,
    ) -> None:
        self.version = check_version(version, _VERSIONS)
        self._row = _VERSIONS[self.version]
        level, decoder, self._name = resolve(level, self.version, decoder)
        self.level = level
        """The security level, or None with a decoder of your own."""
        self.decoder = decoder
        """The decoder that decapsulation runs."""
        self.r, self.d, self.t = decoder.r, decoder.d, decoder.t
        self.ring = Ring(self.r)
        own = {"level": level} if level else {"decoder": decoder}
        self._arguments = {**own, "version": self.version}
        size = (self.r + 7) // 8
        self._mu_bytes = min(self._row.mu_bytes, size)
        self._short_key_bytes = 2 * size + self._mu_bytes + _SEED
        sk = self._short_key_bytes + (0 if self._mu_bytes else 8 * self.d + size)
        self.sizes = Sizes(size, sk, size + _SEED, _SEED, 64, 64)

    def _fits(self, field: str, length: int) -> bool:
        short = field == "secret_key" and length == self._short_key_bytes
        return short or super()._fits(field, length)

    def _hash(self, data: bytes) -> bytes:
        """The hash behind both L, of two encoded elements, and K, of a message and a ciphertext."""
        return bytes(self._row.hash(data).digest()[:_SEED])

    def _error(self, m: bytes, mu: bytes) -> Values:
        """H(m, mu). Before version 5.2, mu is empty."""
        stream = self._row.stream(m + mu)
        positions = np.array(self._row.sample_error(stream, self.t, 2 * self.r), int)
        e0 = self.ring.from_support(positions[positions < self.r])
        e1 = self.ring.from_support(positions[positions >= self.r] - self.r)
        return {"e_positions": positions, "e0": e0, "e1": e1}

    def _keygen(self, randomness: bytes, trace: bool) -> Values:
        seed, sigma = randomness[:_SEED], randomness[_SEED:]
        stream = self._row.stream(seed)
        for _ in range(_MAX_KEY_DRAWS):
            positions = np.array([self._row.sample_key(stream, self.d, self.r) for _ in range(2)])
            h0, h1 = self.ring.from_support(positions)
            if h0.is_unit():
                break
        else:
            raise ValueError(f"found no invertible h0 of weight {self.d} at r={self.r}")
        inverse = h0.inverse()
        h = h1 * inverse
        pk = h.to_bytes()
        if mu := pk[: self._mu_bytes]:
            sk = h0.to_bytes() + h1.to_bytes() + mu + sigma
        else:
            sk = positions.astype("<u4").tobytes() + h0.to_bytes() + h1.to_bytes() + pk + sigma

        values = {"seed": seed, "sigma": sigma, "h_positions": positions, "h0": h0, "h1": h1}
        values |= inversion_steps(h0) if trace else {}
        return values | {"inverse": inverse, "h": h, **_if_any(mu), "pk": pk, "sk": sk}

    def _encaps(self, pk: bytes, randomness: bytes) -> Values:
        m, h = randomness[:_SEED], self._element(pk, "the public key")
        mu = pk[: self._mu_bytes]
        error = self._error(m, mu)
        c0 = error["e0"] + error["e1"] * h
        mask = self._hash(error["e0"].to_bytes() + error["e1"].to_bytes())
        c1 = xor(m, mask)
        ct = c0.to_bytes() + c1
        values = {"m": m, "h": h, **_if_any(mu), **error, "c0": c0, "mask": mask, "c1": c1}
        return values | {"ct": ct, "ss": self._hash(m + ct)}

    def _decaps(self, sk: bytes, ct: bytes, trace: bool) -> Values:
        (h0, h1, mu), sigma = self._open(sk), sk[-_SEED:]
        c0, c1 = self._element(ct[:-_SEED], "the ciphertext"), ct[-_SEED:]
        values: Values = {
            "h0": h0,
            "h1": h1,
            **_if_any(mu),
            "c0": c0,
            "c1": c1,
            "syndrome": c0 * h0,
        }
        values |= decode(self.decoder, h0, h1, values["syndrome"], trace)
        e0, e1 = values["e0"], values["e1"]
        mask = self._hash(e0.to_bytes() + e1.to_bytes())
        m = xor(c1, mask)
        again = self._error(m, mu)
        accepted = again["e0"] == e0 and again["e1"] == e1
        values |= {"mask": mask, "m": m} | {f"again_{name}": again[name] for name in again}
        return values | {"accepted": accepted, "ss": self._hash((m if accepted else sigma) + ct)}

    def _open(self, sk: bytes) -> tuple[Poly, Poly, bytes]:
        """Return h0, h1 and mu of a key in any layout, once its fields are seen to agree."""
        size, long = self.sizes.public_key, len(sk) != self._short_key_bytes
        start, end = 8 * self.d * long, len(sk) - self._mu_bytes - _SEED
        h0, h1, *public = (
            self._element(sk[i : i + size], "the secret key") for i in range(start, end, size)
        )
        if h0.weight != self.d or h1.weight != self.d:
            raise ValueError(f"the secret key is damaged: h0 and h1 must have the weight {self.d}")
        if long:
            listed = np.sort(np.frombuffer(sk[:start], "<u4").reshape(2, self.d))
            if (listed != [h0.support(), h1.support()]).any():
                raise ValueError(
                    "the secret key's fields disagree: its indices are not the positions of the "
                    "ones of h0 and h1"
                )
            if public[0] * h0 != h1:
                raise ValueError(
                    "the secret key's fields disagree: the public key in it is not h1 / h0"
                )
        mu = sk[end:-_SEED]
        if mu and not (h0.is_unit() and (h1 / h0).to_bytes().startswith(mu)):
            raise ValueError("the secret key's fields disagree: mu is not the start of h1 / h0")
        return h0, h1, mu
