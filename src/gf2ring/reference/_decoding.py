"""A decoder's steps, as named values."""

from typing import Literal

import numpy as np

from gf2ring import bike, mdpc
from gf2ring._ring.poly import Poly, stack
from gf2ring.reference._base import Values


def decode(
    decoder: bike.Decoder | mdpc.Decoder, h0: Poly, h1: Poly, syndrome: Poly, trace: bool
) -> Values:
    """Return "e0", "e1" and "decoded" and, before them if `trace`, what each step computed."""
    detail: Literal["full", False] = "full" if trace else False
    if isinstance(decoder, bike.Decoder):
        e0, e1, decoded, steps = decoder.decode(h0, h1, syndrome, trace=detail)
    else:
        (e0, e1), decoded, steps = decoder.decode(stack([h0, h1]), syndrome, trace=detail)

    values: Values = {}
    ring, before = h0.ring, np.zeros((2, h0.r), np.uint8)
    for step in () if steps is None else steps:
        counters, threshold = step["counters"], int(step["threshold"])
        named = {"threshold": threshold, "counters": counters}
        named["flips"] = ring.from_bits(step["estimate"] ^ before)
        if step["kind"] == "mark":
            near = counters >= max(threshold - (decoder.gray_margin or 0), 0)
            named["gray"] = ring.from_bits(near & (counters < threshold))
        named |= {
            "e": ring.from_bits(step["estimate"]),
            "syndrome": ring.from_bits(step["syndrome"]),
        }
        values |= {f"step{step['step']}_{name}": value for name, value in named.items()}
        before = step["estimate"]
    return values | {"e0": e0, "e1": e1, "decoded": decoded}
