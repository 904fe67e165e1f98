"""Keys, and the published parameter sets."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._schemes.key_source import KeySource, key_shape
from gf2ring._util.checks import integer


class Keys(NamedTuple):
    """The result of `keygen`: batches of elements."""

    public: Poly
    """The n0 - 1 blocks ``secret[i] / secret[-1]``."""
    secret: Poly
    """The n0 blocks of the parity-check matrix, each of weight v."""

    def __repr__(self) -> str:
        return f"<LEDAcrypt keys: p={self.secret.r}, n0={len(self.secret)}>"


def keygen(p: int, n0: int, v: int, seed: int | None = None, *, backend: str | None = None) -> Keys:
    """Generate a LEDAcrypt key.

    This does not reproduce official key bytes, and it leaves out the decoding test on which the
    failure rates of long-term keys depend.

    Args:
        p: A prime modulo which 2 is primitive. `PRESETS` has the published ones.
        n0: The number of blocks: 2, 3 or 4.
        v: The odd weight of each secret block.
        seed: A non-negative int, for a key that can be repeated. None draws from the OS.
        backend: As for `Ring`.

    Examples:
        >>> keys = keygen(8237, 3, 79, seed=1)
        >>> (keys.public * keys.secret[-1] == keys.secret[:-1]).tolist()
        [True, True]
    """
    p, v = key_shape("p", p, "v", v)
    n0 = integer("n0", n0, 2, 4)
    secret = KeySource(Ring(p, backend=backend), f"LEDAcrypt/{n0}/{v}", seed).draw("h", n0, v)
    return Keys(secret[:-1] * secret[-1].inverse(), secret)


@dataclass(frozen=True)
class Preset:
    """A published parameter set. The error weight t plays no part in key generation."""

    category: int
    n0: int
    p: int
    v: int
    t: int

    def keygen(self, seed: int | None = None, *, backend: str | None = None) -> Keys:
        """Call `keygen` with these parameters."""
        return keygen(self.p, self.n0, self.v, seed, backend=backend)


# (p, v, t) for ephemeral keys, for a failure rate of 2^-64, and for one as low as the category's.
_PUBLISHED = {
    (1, 2): ((10883, 71, 133), (23371, 71, 130), (28277, 69, 129)),
    (1, 3): ((8237, 79, 84), (16067, 79, 83), (19709, 79, 82)),
    (1, 4): ((7187, 83, 67), (13397, 83, 66), (16229, 83, 65)),
    (3, 2): ((21011, 103, 198), (40787, 103, 195), (52667, 103, 195)),
    (3, 3): ((15373, 117, 125), (28411, 117, 124), (36629, 115, 123)),
    (3, 4): ((13109, 123, 99), (22901, 123, 98), (30803, 123, 98)),
    (5, 2): ((35339, 137, 263), (61717, 137, 261), (83579, 135, 260)),
    (5, 3): ((25603, 155, 166), (42677, 153, 165), (58171, 153, 165)),
    (5, 4): ((21611, 163, 132), (35507, 163, 131), (48371, 161, 131)),
}
_SECURITY_BITS = {1: 128, 3: 192, 5: 256}

PRESETS: Mapping[str, Preset] = MappingProxyType(
    {
        f"category{category}-n{n0}-{use}": Preset(category, n0, *parameters)
        for (category, n0), sets in _PUBLISHED.items()
        for use, parameters in zip(
            ("ephemeral", "dfr64", f"dfr{_SECURITY_BITS[category]}"), sets, strict=True
        )
    }
)
"""The published sets, such as ``"category1-n2-ephemeral"``, ``"-dfr64"`` and ``"-dfr128"``."""
