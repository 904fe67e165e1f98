"""BIKE, from the third round to version 5.1."""

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gf2ring import bike, mdpc
from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._util.checks import choice
from gf2ring.kem import Sizes
from gf2ring.reference._base import (
    Scheme,
    Stream,
    Values,
    aes256,
    check_level,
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


class _Version(NamedTuple):
    stream: Callable[[bytes], Stream]
    sample: Callable[[Stream, int, int], list[int]]  # k distinct positions below n
    hash: Callable[[bytes], Any]


_VERSIONS = {
    "5.1": _Version(shake256, _by_scaling, hashlib.sha3_384),
    "4.2": _Version(shake256, _by_rejection, hashlib.sha3_384),
    "4.1": _Version(_aes_counter, _by_rejection, hashlib.sha384),
}
_LEVELS = {1: (12323, 71, 134), 3: (24659, 103, 199), 5: (40973, 137, 264)}
_SEED = 32
_MAX_KEY_DRAWS = 1000


class BIKE(Scheme):
    """BIKE in plain Python. **It is not constant-time.**

    Keys have the layouts of `bike.KEM`. No version checks the decoder's last residual: the
    comparison with H(m) alone decides.

    Args:
        level: 1, 3 or 5.
        version: "5.1"; "4.2", which published hardware computes; or "4.1", which CCK optimise.
        decoder: In place of a level, a `bike.Decoder` or an `mdpc.Decoder` of two blocks. It gives
            r, d and t. d must be odd. If 2 is not primitive modulo r, h0 and h1 are drawn again
            from the same stream until h0 has an inverse.

    Examples:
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
        *,
        version: str,
        decoder: bike.Decoder | mdpc.Decoder | None = None,
    ) -> None:
        self.version = choice("version", version, _VERSIONS)
        self._row = _VERSIONS[version]
        if (level is None) == (decoder is None):
            raise TypeError("give either a level or a 'decoder', which has its own r, d and t")
        self.level = None if level is None else check_level(level)
        """The security level, or None with a decoder of your own."""
        if self.level:
            decoder = bike.Decoder(*_LEVELS[self.level], threshold=f"level{self.level}")
        if not isinstance(decoder, bike.Decoder | mdpc.Decoder):
            raise TypeError(
                f"'decoder' must be a bike.Decoder or an mdpc.Decoder, not {type(decoder).__name__}"
            )
        self.decoder = decoder
        """The decoder that decapsulation runs."""
        self.r, self.d, self.t = r, d, t = decoder.r, decoder.d, decoder.t
        if isinstance(decoder, mdpc.Decoder) and decoder.blocks != 2:
            raise ValueError(f"BIKE has 2 blocks, but the decoder has {decoder.blocks}")
        if d % 2 == 0 or d >= r:
            raise ValueError(
                f"d must be odd and below r, or h0 has no inverse, but is {d} at r={r}"
            )
        self.ring = Ring(r)
        self._name = f"level {self.level}" if self.level else f"with r={r}, d={d}, t={t}"
        own = {"level": self.level} if self.level else {"decoder": decoder}
        self._arguments = {**own, "version": self.version}
        size = (r + 7) // 8
        self.sizes = Sizes(size, 8 * d + 3 * size + _SEED, size + _SEED, _SEED, 64, 64)

    def _relatives(self) -> list[Scheme]:
        return [BIKE(level, version=self.version) for level in _LEVELS]

    def _fits(self, field: str, length: int) -> bool:
        short = field == "secret_key" and length == 2 * self.sizes.public_key + _SEED
        return short or super()._fits(field, length)

    def _hash(self, data: bytes) -> bytes:
        """L of two encoded elements, and K of a message and a ciphertext."""
        return bytes(self._row.hash(data).digest()[:_SEED])

    def _error(self, m: bytes) -> Values:
        """H(m)."""
        positions = np.array(self._row.sample(self._row.stream(m), self.t, 2 * self.r), int)
        e0 = self.ring.from_support(positions[positions < self.r])
        e1 = self.ring.from_support(positions[positions >= self.r] - self.r)
        return {"e_positions": positions, "e0": e0, "e1": e1}

    def _keygen(self, randomness: bytes, trace: bool) -> Values:
        seed, sigma = randomness[:_SEED], randomness[_SEED:]
        stream = self._row.stream(seed)
        for _ in range(_MAX_KEY_DRAWS):
            positions = np.array([self._row.sample(stream, self.d, self.r) for _ in range(2)])
            h0, h1 = self.ring.from_support(positions)
            if h0.is_unit():
                break
        else:
            raise ValueError(f"found no invertible h0 of weight {self.d} at r={self.r}")
        inverse = h0.inverse()
        h = h1 * inverse
        pk = h.to_bytes()
        sk = positions.astype("<u4").tobytes() + h0.to_bytes() + h1.to_bytes() + pk + sigma

        values = {"seed": seed, "sigma": sigma, "h_positions": positions, "h0": h0, "h1": h1}
        values |= inversion_steps(h0) if trace else {}
        return values | {"inverse": inverse, "h": h, "pk": pk, "sk": sk}

    def _encaps(self, pk: bytes, randomness: bytes) -> Values:
        m, h = randomness[:_SEED], self._element(pk, "the public key")
        error = self._error(m)
        c0 = error["e0"] + error["e1"] * h
        mask = self._hash(error["e0"].to_bytes() + error["e1"].to_bytes())
        c1 = xor(m, mask)
        ct = c0.to_bytes() + c1
        values = {"m": m, "h": h, **error, "c0": c0, "mask": mask, "c1": c1}
        return values | {"ct": ct, "ss": self._hash(m + ct)}

    def _decaps(self, sk: bytes, ct: bytes, trace: bool) -> Values:
        (h0, h1), sigma = self._open(sk), sk[-_SEED:]
        c0, c1 = self._element(ct[:-_SEED], "the ciphertext"), ct[-_SEED:]
        values: Values = {"h0": h0, "h1": h1, "c0": c0, "c1": c1, "syndrome": c0 * h0}
        values |= decode(self.decoder, h0, h1, values["syndrome"], trace)
        e0, e1 = values["e0"], values["e1"]
        mask = self._hash(e0.to_bytes() + e1.to_bytes())
        m = xor(c1, mask)
        again = self._error(m)
        accepted = again["e0"] == e0 and again["e1"] == e1
        values |= {"mask": mask, "m": m} | {f"again_{name}": again[name] for name in again}
        return values | {"accepted": accepted, "ss": self._hash((m if accepted else sigma) + ct)}

    def _open(self, sk: bytes) -> tuple[Poly, Poly]:
        """Return h0 and h1 of a secret key in either layout, once its fields are seen to agree."""
        size, long = self.sizes.public_key, len(sk) == self.sizes.secret_key
        start = 8 * self.d * long
        h0, h1, *public = (
            self._element(sk[i : i + size], "the secret key")
            for i in range(start, len(sk) - _SEED, size)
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
        return h0, h1
