"""Keys, and the published parameter sets."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._schemes.key_source import KeySource, key_shape, remembered
from gf2ring._util.checks import integer
from gf2ring.leda._key_test import overlap_bounds

_MAX_ATTEMPTS = 1000


class Keys(NamedTuple):
    """The result of `keygen`: batches of elements.

    Attributes:
        public: The n0 - 1 blocks ``secret[i] / secret[-1]``.
        secret: The n0 blocks of the parity-check matrix, each of weight v.
    """

    public: Poly
    secret: Poly

    def __repr__(self) -> str:
        return f"<LEDAcrypt keys: p={self.secret.r}, n0={len(self.secret)}>"


def keygen(
    p: int,
    n0: int,
    v: int,
    seed: int | None = None,
    *,
    tau: int | None = None,
    backend: str | None = None,
) -> Keys:
    """Generate a LEDAcrypt key.

    This does not reproduce official key bytes; `reference.LEDA` does.

    Args:
        p: A prime modulo which 2 is primitive. `PRESETS` has the published ones.
        n0: The number of blocks: 2, 3 or 4.
        v: The odd weight of each secret block.
        seed: A non-negative int, for a key that can be repeated. None draws from the OS.
        tau: If given, keys are drawn until one passes the test on which the failure rates of
            long-term keys depend: that one iteration corrects any `tau` errors. The test is
            **variable-time**. A preset has its own `tau`.
        backend: As for `Ring`.

    Raises:
        ValueError: If none of 1000 keys passes the test.

    Examples:
        >>> keys = keygen(8237, 3, 79, seed=1)
        >>> (keys.public * keys.secret[-1] == keys.secret[:-1]).tolist()
        [True, True]
    """
    source = _plan(backend, p, n0, v)
    secret, public = source.make(seed) if tau is None else _tested(source, seed, n0, v, tau)
    return tuple.__new__(Keys, (public, secret))


@remembered
def _plan(backend: str | None, p: int, n0: int, v: int) -> KeySource:
    p, v = key_shape("p", p, "v", v)
    n0 = integer("n0", n0, 2, 4)
    return KeySource(Ring(p, backend=backend), f"LEDAcrypt/{n0}/{v}", {"h": (n0, v)}, n0 - 1)


def _tested(first: KeySource, seed: int | None, n0: int, v: int, tau: int) -> list[Poly]:
    tau = integer("tau", tau, 1, v)
    for attempt in range(_MAX_ATTEMPTS):
        (blocks,) = KeySource(first.ring, first.label, {f"h{attempt or ''}": (n0, v)}).make(seed)
        if sum(overlap_bounds(blocks, tau)) < v:
            return [blocks, blocks[:-1] / blocks[-1]]
    raise ValueError(
        f"none of {_MAX_ATTEMPTS} keys passes the test with tau={tau} at p={blocks.r}, n0={n0} and "
        f"v={v}; lower 'tau', or raise 'p'"
    )


@dataclass(frozen=True)
class Preset:
    """A published parameter set.

    Attributes:
        category: NIST's security category: 1, 3 or 5.
        n0: The number of blocks.
        p: The block size.
        v: The weight of each secret block.
        t: The weight of the error, which plays no part in key generation.
    """

    category: int
    n0: int
    p: int
    v: int
    t: int

    @property
    def tau(self) -> int | None:
        """The errors that a long-term key must be sure to correct; None for any other set."""
        return _TAUS.get((self.n0, self.p, self.v))

    def keygen(
        self, seed: int | None = None, *, test: bool = False, backend: str | None = None
    ) -> Keys:
        """Call `keygen` with these parameters, and with `tau` if `test` is true.

        `backend` is as for `Ring`.
        """
        if test and self.tau is None:
            raise ValueError(
                "only the published long-term sets have a key test; for another, call "
                "leda.keygen with a 'tau' of your own"
            )
        return keygen(
            self.p, self.n0, self.v, seed, tau=self.tau if test else None, backend=backend
        )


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
# tau for the two long-term sets of each row above.
_PUBLISHED_TAUS = (
    (10, 11),
    (9, 10),
    (8, 9),
    (13, 15),
    (11, 13),
    (11, 12),
    (17, 18),
    (14, 16),
    (13, 15),
)
_TAUS = {
    (n0, p, v): tau
    for ((_, n0), sets), taus in zip(_PUBLISHED.items(), _PUBLISHED_TAUS, strict=True)
    for (p, v, _), tau in zip(sets[1:], taus, strict=True)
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
