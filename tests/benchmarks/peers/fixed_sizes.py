"""The peers whose arithmetic is compiled for three values of r, looped natively."""

import ctypes

import numpy as np

from ..timing import Side, fastest
from .build import builds

_PADDED_BYTES = 8192
_ALIGNMENT = 64


class _FixedPeer:
    """A library with a function for each operation and level, on padded operands."""

    def __init__(self, name, levels):
        self._name = name
        self.levels = levels  # by r

    def product(self, r, a, b):
        return self._side("mul", r, a, b)

    def inverse(self, r, a):
        return self._side("inverse", r, a)

    def _side(self, operation, r, *operands):
        return fastest(self._side_in(each, operation, r, operands) for each in builds(self._name))

    def _side_in(self, library, operation, r, operands):
        function = library[f"peer_{operation}_l{self.levels[r]}"]
        out = _padded(b"")
        buffers = [out, *map(_padded, operands)]
        return Side(
            lambda n: function(ctypes.c_size_t(n), *buffers), result=lambda: out.raw[: (r + 7) // 8]
        )


def _padded(data):
    room = np.zeros(_PADDED_BYTES + _ALIGNMENT, np.uint8)
    buffer = (ctypes.c_char * _PADDED_BYTES).from_buffer(room, -room.ctypes.data % _ALIGNMENT)
    buffer.raw = data
    return buffer


liboqs_ring = _FixedPeer("liboqs", {12323: 1, 24659: 3, 40973: 5})
hqc_avx2 = _FixedPeer("hqc", {17669: 1, 35851: 3, 57637: 5})
