"""The key generation of BIKE-1, BIKE-2 and BIKE-3 (round 2, 2019), as in DGK's Table 1."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from gf2ring._ring.poly import Poly, stack
from gf2ring._ring.ring import Ring
from gf2ring._schemes.key_source import KeySource, key_shape, remembered
from gf2ring._util.checks import choice

_SIGMAS = {"BIKE-1": 2, "BIKE-2": 2, "BIKE-3": 3}


class Round2Keys(NamedTuple):
    """The result of `round2_keygen`: batches of elements.

    Attributes:
        public: (g h1, g h0) for BIKE-1, (h1 / h0,) for BIKE-2, and (h1 + g h0, g) for BIKE-3.
        secret: (h0, h1).
        sigma: The further secrets of the CCA form: two uniform elements, or three for BIKE-3.
    """

    public: Poly
    secret: Poly
    sigma: Poly | None

    def __repr__(self) -> str:
        return f"<Round2Keys: r={self.public.r}, {'CPA' if self.sigma is None else 'CCA'} form>"


Round2Keys.__module__ = "gf2ring.bike"


def round2_keygen(
    variant: str,
    r: int,
    d: int,
    *,
    cca: bool = False,
    seed: int | None = None,
    backend: str | None = None,
) -> Round2Keys:
    """Generate a key of BIKE's round 2. This does not reproduce official key bytes.

    Args:
        variant: ``"BIKE-1"``, ``"BIKE-2"`` or ``"BIKE-3"``.
        r: A prime modulo which 2 is primitive. `ROUND2_PRESETS` has the published ones.
        d: The odd weight of h0 and of h1.
        cca: Whether to draw the further secrets of the CCA form.
        seed: A non-negative int, for a key that can be repeated. None draws from the OS.
        backend: As for `Ring`.

    Examples:
        >>> keys = round2_keygen("BIKE-2", 11779, 71, seed=1)
        >>> h0, h1 = keys.secret
        >>> keys.public[0] * h0 == h1
        True
    """
    secret, *drawn = _plan(backend, variant, r, d, cca).make(seed)
    if variant == "BIKE-2":
        public = drawn[-1]
    else:
        (g,) = drawn[-1]
        g += 1 - g.weight % 2  # uniform among the elements of odd weight
        public = g * secret[::-1] if variant == "BIKE-1" else stack([secret[1] + g * secret[0], g])
    return tuple.__new__(Round2Keys, (public, secret, drawn[0] if cca else None))


@remembered
def _plan(backend: str | None, variant: str, r: int, d: int, cca: bool) -> KeySource:
    variant = choice("variant", variant, _SIGMAS)
    r, d = key_shape("r", r, "d", d)
    if not isinstance(cca, bool | np.bool_):
        raise TypeError(f"'cca' must be True or False, not {type(cca).__name__}")
    draws = {"h": (2, d)} | ({"sigma": (_SIGMAS[variant], 0)} if cca else {})
    ring, label = Ring(r, backend=backend), f"{variant}-{'CCA' if cca else 'CPA'}/{d}"
    if variant == "BIKE-2":
        return KeySource(ring, label, draws, divisor=0)
    return KeySource(ring, label, draws | {"g": (1, 0)})


@dataclass(frozen=True)
class Round2Preset:
    """A published parameter set.

    Attributes:
        variant: "BIKE-1", "BIKE-2" or "BIKE-3".
        cca: Whether it is the form that aims at security against chosen ciphertexts.
        level: 1, 3 or 5.
        r: The block size.
        d: The weight of h0 and of h1.
        t: The weight of the error, which plays no part in key generation.
    """

    __module__ = "gf2ring.bike"

    variant: str
    cca: bool
    level: int
    r: int
    d: int
    t: int

    def keygen(self, seed: int | None = None, *, backend: str | None = None) -> Round2Keys:
        """Call `round2_keygen` with these parameters. `backend` is as for `Ring`."""
        return round2_keygen(self.variant, self.r, self.d, cca=self.cca, seed=seed, backend=backend)


# (r, d, t) at levels 1, 3 and 5.
_CPA = ((10163, 71, 134), (19853, 103, 199), (32749, 137, 264))
_CCA = ((11779, 71, 134), (24821, 103, 199), (40597, 137, 264))
_BIKE_3_CPA = ((11027, 67, 154), (21683, 99, 226), (36131, 133, 300))

ROUND2_PRESETS: Mapping[str, Round2Preset] = MappingProxyType(
    {
        f"{variant}-{form}-level{level}": Round2Preset(variant, form == "CCA", level, *parameters)
        for variant, form, levels in (
            ("BIKE-1", "CPA", _CPA),
            ("BIKE-1", "CCA", _CCA),
            ("BIKE-2", "CPA", _CPA),
            ("BIKE-2", "CCA", _CCA),
            ("BIKE-3", "CPA", _BIKE_3_CPA),
        )
        for level, parameters in zip((1, 3, 5), levels, strict=True)
    }
)
"""The published parameter sets, under names such as ``"BIKE-2-CCA-level1"``."""
