"""What the known answers of each scheme and version differ in."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

from gf2ring import bike, hqc, reference
from gf2ring._schemes.kem import BaseKEM
from gf2ring.kat._generators import NistGenerator, ShakeGenerator
from gf2ring.reference._base import Scheme

AnyKEM: TypeAlias = BaseKEM[Any] | Scheme

# The native KEM and the one in plain Python, by the name that the command line takes.
SCHEMES: dict[str, tuple[Any, Any]] = {
    "bike": (bike.KEM, reference.BIKE),
    "hqc": (hqc.KEM, reference.HQC),
    "leda": (None, reference.LEDA),
}
_ROUND_4 = ("2023-04", "2024-10")
_SALT_BYTES = 16


def check_kem(kem: object) -> None:
    if not isinstance(kem, BaseKEM | Scheme):
        raise TypeError(
            "'kem' must be a bike.KEM or an hqc.KEM, or one of gf2ring.reference, "
            f"not {type(kem).__name__}"
        )


def fastest(scheme: str, level: int | str, version: str) -> AnyKEM:
    """Return the native KEM of a level, or of a preset, if there is one; else the reference."""
    native, plain = SCHEMES[scheme]
    kem: AnyKEM = (native if native and version in native._versions else plain)(
        level, version=version
    )
    return kem


def published() -> Iterator[AnyKEM]:
    """Yield a KEM for every level and version of every scheme."""
    for scheme in ("bike", "hqc"):
        for level in (1, 3, 5):
            for version in SCHEMES[scheme][1]._versions:
                yield fastest(scheme, level, version)
    yield from reference.LEDA._relatives()


def generator(kem: AnyKEM) -> Callable[..., NistGenerator | ShakeGenerator]:
    """Return what makes the scheme's generator, from a seed or from none."""
    if kem._scheme != "HQC" or kem.version == "5.1":
        return NistGenerator
    return partial(ShakeGenerator, separator=int(kem.version in _ROUND_4))


def randomness(kem: AnyKEM, seed: bytes) -> tuple[bytes, bytes]:
    """Return what `keygen` and `encaps` draw in the record of this seed.

    NIST's generator renews its state after each request, so they must be split as the scheme does.
    """
    keygen, encaps = [kem.sizes.keygen_randomness], [kem.sizes.encaps_randomness]
    if kem._scheme == "HQC":
        encaps = [encaps[0] - _SALT_BYTES, _SALT_BYTES]
    elif isinstance(kem, reference.LEDA):
        keygen = encaps * (keygen[0] // encaps[0])
    draw = generator(kem)(seed).draw
    return b"".join(map(draw, keygen)), b"".join(map(draw, encaps))


def short_secret_key(kem: AnyKEM, sk: bytes) -> bytes:
    """Return h0, h1 and sigma, at any r. BIKE's long layout ends with h0, h1, pk and sigma."""
    size = kem.sizes.public_key
    return sk[-3 * size - 32 : -size - 32] + sk[-32:]


def official_title(kem: AnyKEM) -> str:
    """Return the comment that heads the official file, or else the KEM's own description."""
    if isinstance(kem, reference.LEDA):
        return "LEDAKEM-CPA" if kem._ephemeral else "LEDAKEM"
    level = getattr(kem, "level", None)
    if level is None:
        return kem._title
    if kem._scheme == "BIKE":
        return "BIKE"
    return f"HQC-{96 + 32 * level if kem.version in _ROUND_4 else level}"
