"""Each scheme as known answers see it: its parameters, its randomness and its title."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, TypeAlias

from gf2ring import bike, hqc, mdpc, reference
from gf2ring._schemes.kem import BaseKEM
from gf2ring._schemes.variant import LEVELS
from gf2ring._util.checks import choice
from gf2ring.kat._generators import NistGenerator, ShakeGenerator
from gf2ring.kat._parameters import DECODER, Parameter, Words, flag, read_values, text_of
from gf2ring.reference._base import Scheme as Plain

AnyKEM: TypeAlias = BaseKEM[Any] | Plain


class Scheme:
    """What holds for most schemes. A subclass says where its own differs."""

    name: ClassVar[str]  # in commands and comments
    plain: ClassVar[Any]
    native: ClassVar[Any] = None
    # The parameter that names a published set, and those that make a set of the user's own.
    selector: ClassVar[dict[str, Parameter]] = {"level": Parameter("of BIKE or HQC: 1, 3 or 5")}
    own: ClassVar[dict[str, Parameter]] = {}

    def make(self, version: str, words: Words, plain: bool = False) -> AnyKEM:
        """Return the KEM with these parameters: the native one if it takes them, unless `plain`."""
        if not words:
            (first,) = self.selector
            raise ValueError(
                f"{self.name} needs {flag(first)}{', or its parameters' * bool(self.own)}"
            )
        arguments = self.arguments(read_values(self.name, self.selector | self.own, words))
        kem: AnyKEM = self.plain(version=version, **arguments)
        if self.native and not plain:
            with suppress(ValueError):  # an older version, or a toy
                kem = self.native(version=version, **arguments)
        return kem

    def arguments(self, values: dict[str, Any]) -> dict[str, Any]:
        """Return the KEM's keyword arguments for the values of parameters."""
        return values

    def values(self, kem: Any) -> dict[str, Any]:
        """Return the values of the parameters that make this KEM again."""
        return {name: getattr(kem, name) for name in self.selector}

    def published(self) -> Iterator[AnyKEM]:
        """Yield a KEM for every published set and version."""
        for level in LEVELS:
            yield from (self.make(v, {"level": str(level)}) for v in self.plain._versions)

    def generator(self, kem: Any) -> Callable[..., NistGenerator | ShakeGenerator]:
        """Return what makes the scheme's generator, from a seed or from none."""
        return NistGenerator

    def requests(self, kem: Any) -> tuple[list[int], list[int]]:
        """Return the sizes of the draws of `keygen` and of `encaps`.

        NIST's generator renews its state after each, so they must be split as the scheme does.
        """
        return [kem.sizes.keygen_randomness], [kem.sizes.encaps_randomness]

    def short_key(self, kem: Any, sk: bytes) -> bytes:
        raise ValueError(f"only BIKE has a short layout of secret keys, and this is {kem._title}")

    def title(self, kem: Any) -> str:
        """Return the comment that heads the official file of a published set."""
        return str(kem._scheme)


class _BIKE(Scheme):
    name, plain, native = "bike", reference.BIKE, bike.KEM
    own: ClassVar = {
        "r": Parameter("the block size"),
        "d": Parameter("the odd weight of h0 and of h1"),
        "t": Parameter("the weight of the error"),
    } | DECODER

    def arguments(self, values: dict[str, Any]) -> dict[str, Any]:
        if values.keys() == {"level"}:
            return values
        if "level" in values or not values.keys() >= {"r", "d", "t"}:
            raise ValueError("give either --level, or -r, -d and -t with the decoder's options")
        return {"decoder": mdpc.Decoder(**values)}

    def values(self, kem: Any) -> dict[str, Any]:
        if kem.level:
            return super().values(kem)
        return {"r": kem.r, "d": kem.d, "t": kem.t, **kem.decoder._options()}

    def short_key(self, kem: Any, sk: bytes) -> bytes:
        """The long layout, which version 5.2 does not have, ends with h0, h1, pk and sigma."""
        size = kem.sizes.public_key
        return sk if kem.version == "5.2" else sk[-3 * size - 32 : -size - 32] + sk[-32:]


class _HQC(Scheme):
    name, plain, native = "hqc", reference.HQC, hqc.KEM
    own: ClassVar = {
        "n": Parameter("the ring's degree. --level gives the sizes that are left out"),
        "w": Parameter("the weight of x and y"),
        "wr": Parameter("the weight of r1, r2 and e"),
        "k": Parameter("the bytes in a message"),
        "n1": Parameter("the length of the outer code"),
        "n2": Parameter("the length of the inner code"),
    }
    _ROUND_4 = ("2023-04", "2024-10")

    def values(self, kem: Any) -> dict[str, Any]:
        if kem.level:
            return super().values(kem)
        sizes = kem.ring.r, kem.w, kem.wr, kem.code.k, kem.code.n1, kem.code.n2
        return dict(zip(self.own, sizes, strict=True))

    def generator(self, kem: Any) -> Callable[..., NistGenerator | ShakeGenerator]:
        if kem.version == "5.1":
            return NistGenerator
        return partial(ShakeGenerator, separator=int(kem.version in self._ROUND_4))

    def requests(self, kem: Any) -> tuple[list[int], list[int]]:
        """The message, and then the salt."""
        return [kem.sizes.keygen_randomness], [kem.code.k, kem.sizes.encaps_randomness - kem.code.k]

    def title(self, kem: Any) -> str:
        return f"HQC-{96 + 32 * kem.level if kem.version in self._ROUND_4 else kem.level}"


class _LEDA(Scheme):
    name, plain = "leda", reference.LEDA
    selector: ClassVar = {"preset": Parameter("of LEDAcrypt, such as category1-n2-ephemeral", str)}

    def published(self) -> Iterator[AnyKEM]:
        return iter(reference.LEDA._relatives())

    def requests(self, kem: Any) -> tuple[list[int], list[int]]:
        """One seed at a time."""
        seed = kem.sizes.encaps_randomness
        return [seed] * (kem.sizes.keygen_randomness // seed), [seed]

    def title(self, kem: Any) -> str:
        return "LEDAKEM-CPA" if kem._ephemeral else "LEDAKEM"


SCHEMES: Mapping[str, Scheme] = {scheme.name: scheme for scheme in (_BIKE(), _HQC(), _LEDA())}


def scheme_of(kem: object) -> Scheme:
    for scheme in SCHEMES.values():
        if isinstance(kem, (scheme.plain, scheme.native or ())):
            return scheme
    raise TypeError(
        "'kem' must be a bike.KEM or an hqc.KEM, or one of gf2ring.reference, "
        f"not {type(kem).__name__}"
    )


def is_published(kem: AnyKEM) -> bool:
    scheme = scheme_of(kem)
    return scheme.values(kem).keys() == scheme.selector.keys()


def official_title(kem: AnyKEM) -> str:
    """Return the comment that heads the official file, or else the KEM's own description."""
    return scheme_of(kem).title(kem) if is_published(kem) else kem._title


def words_of(kem: AnyKEM) -> Words | None:
    """Return the KEM's parameters as text, or None if one is a function of the user's."""
    values = scheme_of(kem).values(kem)
    words = {name: text for name, value in values.items() if (text := text_of(value)) is not None}
    return words if len(words) == len(values) else None


def describe(kem: AnyKEM) -> str | None:
    """Return the `Record.parameters` of this KEM's records."""
    if is_published(kem) or (words := words_of(kem)) is None:
        return None
    words = {"scheme": scheme_of(kem).name, "version": kem.version, **words}
    return " ".join(f"{name}={text}" for name, text in words.items())


def described(parameters: str) -> AnyKEM:
    """Return the KEM of a `Record.parameters`."""
    words = dict(word.partition("=")[::2] for word in parameters.split())
    try:
        scheme = SCHEMES[choice("scheme", words.pop("scheme", None), SCHEMES)]
        return scheme.make(words.pop("version", ""), words)
    except (TypeError, ValueError) as error:
        raise ValueError(f"the comment with the parameters is damaged: {error}") from None
