"""The two KEMs of LEDAcrypt revision 3.0, as the authors' known answers fix them.

Two faults of the authors' code that the known answers cannot see are repaired: a syndrome is zero
only if all of it is, and the re-derived error is compared in full.
"""

import hashlib
import itertools
import warnings
from collections.abc import Iterator

import numpy as np

from gf2ring import mdpc
from gf2ring._ring.poly import Poly, stack
from gf2ring._ring.ring import Ring
from gf2ring._schemes.variant import check_version
from gf2ring._util.checks import choice
from gf2ring.kem import Sizes
from gf2ring.leda import PRESETS
from gf2ring.leda._key_test import overlap_bounds
from gf2ring.reference._base import Scheme, Stream, Values, aes256, distinct, inversion_steps, xor

# By category: the bytes of a seed, and the hash.
_CATEGORIES = {1: (24, hashlib.sha3_256), 3: (32, hashlib.sha3_384), 5: (40, hashlib.sha3_512)}

# By p, for the ephemeral sets: the iterations, and the threshold from each syndrome weight on.
# These are what the authors' search of their table gives, which is often one row too high.
_EPHEMERAL = {
    10883: (6, {0: 39, 3292: 41, 4176: 43}),
    8237: (5, {0: 43, 2313: 45, 3030: 47}),
    7187: (4, {0: 46, 2325: 47, 2590: 49}),
    21011: (6, {0: 54, 3930: 56, 7149: 58, 8293: 59, 8618: 61}),
    15373: (5, {0: 62, 3980: 64, 5523: 66, 6145: 67, 6344: 69}),
    13109: (4, {0: 65, 3146: 67, 4551: 69, 5158: 70, 5332: 72}),
    35339: (4, {0: 71, 5931: 72, 9784: 74, 12924: 75, 13737: 77, 14749: 78, 15073: 80}),
    25603: (4, {0: 81, 6294: 82, 8005: 84, 9635: 85, 10100: 87, 10712: 88, 10930: 90}),
    21611: (4, {0: 85, 4788: 86, 6434: 88, 7951: 89, 8392: 91, 8943: 92, 9131: 94}),
}
# By p, for the long-term sets: the first threshold, b0. The second, b1, belongs to the key.
_FIRST_THRESHOLD = {
    **{23371: 39, 16067: 43, 13397: 46, 28277: 38, 19709: 43, 16229: 45},
    **{40787: 56, 28411: 63, 22901: 67, 52667: 55, 36629: 62, 30803: 66},
    **{61717: 74, 42677: 82, 35507: 88, 83579: 72, 58171: 81, 48371: 85},
}


class LEDA(Scheme):
    """LEDAcrypt's KEMs in plain Python. **They are not constant-time, and not secure.**

    The authors' code draws errors from too small a range, and the known answers need that. It
    weakens every set, and in some the secret can often be read from the ciphertext and the public
    key. Making one of these objects gives a `UserWarning` that says so.

    Args:
        preset: A name of `leda.PRESETS`, such as "category1-n2-dfr64". Its parts are "category1",
            "category3" or "category5"; "n2", "n3" or "n4"; and "ephemeral", "dfr64", or the
            category's own "dfr128", "dfr192" or "dfr256". An ephemeral set gives KEM-CPA, and a
            long-term one the KEM that was meant to be IND-CCA2.
        version: "3.0".
    """

    _scheme = "LEDAcrypt"
    _versions = ("3.0",)

    def __init__(self, preset: str, version: str | None = None) -> None:
        self._configure(preset, version)
        warnings.warn(
            "LEDAcrypt's known answers draw errors from too small a range, so some shared secrets "
            "can be read from the ciphertext; use reference.LEDA for test vectors alone",
            stacklevel=2,
        )

    def _configure(self, preset: str, version: str | None) -> None:
        self.preset = self._name = choice("preset", preset, PRESETS)
        """The name of the parameter set."""
        self.version = check_version(version, self._versions)
        self._arguments = {"preset": self.preset, "version": self.version}
        self._set = own = PRESETS[preset]
        self.ring = Ring(own.p)
        self._seed_bytes, self._sha3 = _CATEGORIES[own.category]
        self._block_bytes = block = 8 * -(-own.p // 64)
        self._ephemeral, seed = own.tau is None, self._seed_bytes
        sk, drawn = (
            (8 * own.n0 * own.v + seed, 2 * seed) if self._ephemeral else (2 * seed + 2, seed)
        )
        secret = self._sha3().digest_size
        self.sizes = Sizes((own.n0 - 1) * block, sk, block + seed, secret, drawn, seed)

    @classmethod
    def _relatives(cls) -> list[Scheme]:
        kems = [cls.__new__(cls) for _ in PRESETS]  # with no warning, since nobody asked for these
        for kem, preset in zip(kems, PRESETS, strict=True):
            kem._configure(preset, "3.0")
        return [*kems]

    # Encodings: a block is 64-bit words, the highest first, and each little-endian.

    def _encode(self, blocks: Poly) -> bytes:
        return blocks.words[..., ::-1].tobytes()

    def _blocks(self, data: bytes, owner: str) -> Poly:
        rows = np.frombuffer(data, "<u8").reshape(-1, self._block_bytes // 8)[:, ::-1]
        return stack(self._element(row.tobytes(), owner) for row in rows)

    def _hash(self, data: bytes) -> bytes:
        return self._sha3(data).digest()

    # Samplers

    def _expander(self, seed: bytes) -> Stream:
        """NIST's seed expander."""
        padded = seed.ljust(40, b"\0")
        return aes256(padded[:32], lambda i: padded[32:] + b"\0\xa0\0\0" + i.to_bytes(4, "big"))

    def _draw(self, stream: Stream, count: int, limit: int) -> list[int]:
        """Draws have the bit length of p, whatever the limit. That is the fault in the errors."""
        bits = self._set.p.bit_length()
        return distinct(count, limit, lambda: stream.integer(-(-bits // 8)) % 2**bits)

    def _keys(self, stream: Stream) -> Iterator[list[list[int]]]:
        while True:
            yield [self._draw(stream, self._set.v, self._set.p) for _ in range(self._set.n0)]

    def _error(self, m: bytes) -> tuple[list[int], Poly]:
        if self._ephemeral:
            stream = Stream(lambda n: bytes(16) + hashlib.shake_128(m).digest(n))
        else:
            stream = self._expander(self._hash(m)[: self._seed_bytes])
        n0, p = self._set.n0, self._set.p
        positions = self._draw(stream, self._set.t, n0 * p)
        bits = np.zeros(n0 * p, np.uint8)
        bits[positions] = 1
        return positions, self.ring.from_bits(bits.reshape(n0, p))

    def _mask(self, encoded_error: bytes) -> bytes:
        return self._hash(b"\1" * self._ephemeral + encoded_error)[: self._seed_bytes]

    # The KEM

    def _keygen(self, randomness: bytes, trace: bool) -> Values:
        seed, tau = randomness[-self._seed_bytes :], self._set.tau
        stream = self._expander(seed)
        values: Values = {"seed": seed}
        for failures, drawn in enumerate(self._keys(stream)):
            positions = np.array(drawn)
            h = self.ring.from_support(positions)
            if tau is None:
                sigma = randomness[: self._seed_bytes]
                sk = np.array([-positions % self._set.p, positions], "<u4").tobytes() + sigma
                break
            alpha, beta = overlap_bounds(h, tau)
            if alpha + beta < self._set.v:
                sigma = stream.read(self._seed_bytes)
                sk = seed + bytes([failures, beta + 1]) + sigma
                values |= {"failures": failures, "alpha": alpha, "beta": beta, "b1": beta + 1}
                break
        values |= {"sigma": sigma, "h_positions": positions, "h": h}
        values |= inversion_steps(h[-1]) if trace else {}
        inverse = h[-1].inverse()
        public = (h[:-1] * inverse).conjugate()
        return values | {"inverse": inverse, "M": public, "pk": self._encode(public), "sk": sk}

    def _encaps(self, pk: bytes, randomness: bytes) -> Values:
        m, public = randomness, self._blocks(pk, "the public key")
        positions, e = self._error(m)
        c = (public * e[:-1]).sum() + e[-1]
        mask = self._mask(self._encode(e))
        tag = xor(m, mask)
        ss = self._hash(b"\0" + self._encode(e) if self._ephemeral else m + bytes(len(m)))
        values = {"m": m, "M": public, "e_positions": np.array(positions), "e": e, "c": c}
        return values | {"mask": mask, "tag": tag, "ct": self._encode(c) + tag, "ss": ss}

    def _decaps(self, sk: bytes, ct: bytes, trace: bool) -> Values:
        c, tag = ct[: self._block_bytes], ct[self._block_bytes :]
        sigma, padding = sk[-len(tag) :], bytes(self.sizes.public_key - len(tag))
        values = self._decode(*self._open(sk), self._blocks(c, "the ciphertext")[0])
        e = values["e"]
        good = values["decoded"] and int(e.weight.sum()) == self._set.t
        mask = self._mask(self._encode(e) if good or self._ephemeral else c + sigma + padding)
        m = xor(tag, mask)
        again = self._error(m)[1]
        accepted = good and bool((again == e).all())
        if self._ephemeral:
            ss = self._hash(b"\0" + (self._encode(e) if accepted else sigma + c + padding))
        else:
            ss = self._hash(m + (bytes(len(m)) if accepted else sigma))
        return values | {"mask": mask, "m": m, "again_e": again, "accepted": accepted, "ss": ss}

    def _open(self, sk: bytes) -> tuple[Poly, list[dict[int, int]]]:
        """Return a secret key's blocks, and each iteration's thresholds by syndrome weight."""
        n0, p, v, size = self._set.n0, self._set.p, self._set.v, self._seed_bytes
        if self._ephemeral:
            transposed, drawn = np.frombuffer(sk[:-size], "<u4").astype(int).reshape(2, n0, v)
            repeats = any(len(set(block)) < v for block in drawn.tolist())
            if repeats or drawn.max() >= p or (transposed != -drawn % p).any():
                raise ValueError(
                    "the secret key's fields disagree: it must hold distinct positions below p, "
                    "and before them their negatives"
                )
            iterations, thresholds = _EPHEMERAL[p]
            return self.ring.from_support(drawn), [thresholds] * iterations
        failures, b1 = sk[size : size + 2]
        if not 1 <= b1 <= v:
            raise ValueError(f"the secret key is damaged: its threshold must be from 1 to {v}")
        keys = itertools.islice(self._keys(self._expander(sk[:size])), failures, None)
        return self.ring.from_support(next(keys)), [{0: _FIRST_THRESHOLD[p]}, {0: b1}]

    def _decode(self, h: Poly, iterations: list[dict[int, int]], c: Poly) -> Values:
        columns = h.conjugate()
        s, e = columns[-1] * c, h + h
        values: Values = {"h": h, "syndrome": s}
        for i, thresholds in enumerate(iterations):
            weight = s.weight
            b = [b for least, b in thresholds.items() if least <= weight][-1]
            counters = mdpc.counters(columns, s)
            flips = self.ring.from_bits(counters >= b)
            s, e = s + (columns * flips).sum(), e + flips
            step = {"threshold": b, "counters": counters, "flips": flips, "e": e, "syndrome": s}
            values |= {f"step{i}_{name}": value for name, value in step.items()}
            if s == 0:
                break
        return values | {"e": e, "decoded": s == 0}
