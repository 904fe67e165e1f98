"""Constant-time arithmetic in GF(2)[x]/(x^r - 1), for any r.

`Ring` makes elements, and `Poly` is one element or a batch of them. The modules are:

- `bike`, `hqc`: the key encapsulation mechanisms, whose results are the tuples of `kem`.
- `leda`: LEDAcrypt's key generation.
- `reference`: the schemes in plain Python, with older versions and intermediate values.
- `kat`: known-answer files.
- `mdpc`: decoders, models of their failure rates, and the cost of attacks.
- `experiments`: failure rates, timings, and experiments of your own.
- `explore`: choosing parameters, and plots.

Examples:
    >>> R = Ring(11)
    >>> a = R("x^3 + x + 1")
    >>> a * a.inverse() == 1
    True
"""

import importlib as _importlib
import typing as _typing

from gf2ring._ring.methods import methods
from gf2ring._ring.poly import NotInvertibleError, Poly, stack
from gf2ring._ring.ring import Ring
from gf2ring._util.backends import backends

if _typing.TYPE_CHECKING:
    from gf2ring import bike, experiments, explore, hqc, kat, kem, leda, mdpc, reference

__version__ = "0.2.0"
__all__ = [
    "NotInvertibleError",
    "Poly",
    "Ring",
    "backends",
    "bike",
    "experiments",
    "explore",
    "hqc",
    "kat",
    "kem",
    "leda",
    "mdpc",
    "methods",
    "reference",
    "stack",
]

# Pickles and tracebacks name these by their public path.
for _public in (NotInvertibleError, Poly, Ring, backends, methods, stack):
    _public.__module__ = __name__

if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import a submodule at its first use, which keeps `import gf2ring` quick."""
        if name in __all__:
            return _importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
