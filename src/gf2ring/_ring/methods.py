"""The names of the algorithms, read from the native tables."""

import itertools
from collections.abc import Mapping

from gf2ring._core.ring import (
    inverse_objections,
    ksquare_objections,
    max_named_levels,
    product_method_base,
    product_method_splits,
)
from gf2ring._util.checks import MAX_R, choice, show

_NAMES = {
    "mul": tuple(product_method_splits),
    "ksquare": tuple(ksquare_objections(3)),
    "inverse": ("auto", *inverse_objections(3)),
}


def methods(slot: str) -> tuple[str, ...]:
    """Return the names of the algorithms for "mul", "ksquare" or "inverse".

    - "mul", for ``Ring(r, mul=...)``: "auto", "schoolbook", "karatsuba", "karatsuba3",
      "karatsuba5", "toom3", "toom3_rv", "toom4", "bernstein5" and "fafft".
    - "ksquare", for ``Ring(r, ksquare=...)``: "auto", "squarings", "table", "computed" and
      "network".
    - "inverse", for `Poly.inverse`: "auto", "fermat", "fermat_bp", "subfield", "bernstein_yang"
      and "lifting"; and the variable-time "euclid", "brunner", "kobayashi" and "blinded".

    Examples:
        >>> methods("ksquare")
        ('auto', 'squarings', 'table', 'computed', 'network')
    """
    return _NAMES[choice("slot", slot, _NAMES)]


def objections(slot: str, r: int) -> Mapping[str, str | None]:
    """Return, for each method of the slot, None if it applies at this r and else the reason."""
    if slot == "ksquare" and r > MAX_R:
        return dict.fromkeys(_NAMES[slot], "works up to r = 2^22") | {"auto": None}
    if slot == "ksquare":
        return ksquare_objections(r)
    if slot == "inverse":
        return {"auto": None, **inverse_objections(r)}
    return dict.fromkeys(_NAMES[slot])


def method_index(slot: str, name: object, r: int) -> int:
    """Return the place of a method in `methods(slot)`, if it applies at this r."""
    if isinstance(name, str) and name == "auto":
        return 0
    reasons = objections(slot, r)
    if not isinstance(name, str) or name not in reasons:
        problem = f"there is no {slot} method {show(name)}"
    elif reasons[name]:
        problem = f"the {slot} method {name!r} {reasons[name]}"
    else:
        return _NAMES[slot].index(name)
    usable = ", ".join(repr(other) for other, reason in reasons.items() if not reason)
    raise ValueError(f"{problem}; at r={r} use one of {usable}")


def product_levels(mul: object, r: int) -> int:
    """Return the native code of a product method, or of a tuple of successive ones."""
    if not isinstance(mul, tuple | list):
        return method_index("mul", mul, r)
    if not 1 <= len(mul) <= max_named_levels:
        raise ValueError(f"'mul' must name 1 to {max_named_levels} levels, but names {len(mul)}")
    indices = [method_index("mul", name, r) for name in mul]
    for name, following in itertools.pairwise(mul):
        if not product_method_splits[name]:
            raise ValueError(
                f"the mul method {name!r} plans the whole of its product, so it must come last, "
                f"but {following!r} follows it"
            )
    return sum(index * product_method_base**level for level, index in enumerate(indices))
