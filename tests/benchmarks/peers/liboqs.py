"""liboqs' BIKE through ctypes: the KEM, and the product and inverse inside it."""

import ctypes

import numpy as np

from ..timing import Side
from .build import load

LEVELS = {12323: 1, 24659: 3, 40973: 5}
_PADDED_BYTES = 8192
_ALIGNMENT = 64


def product(r, a, b):
    return _ring_operation("mul", r, a, b)


def inverse(r, a):
    return _ring_operation("inverse", r, a)


def _ring_operation(name, r, *operands):
    function = load("liboqs")[f"peer_{name}_l{LEVELS[r]}"]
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


class KEM:
    """BIKE at level 1, 3 or 5, with the calls of `gf2ring.bike.KEM` and a `Side` for each."""

    def __init__(self, level):
        self._library = load("liboqs")
        self._library.peer_kem.restype = ctypes.c_void_p
        self._kem = ctypes.c_void_p(self._library.peer_kem(f"BIKE-L{level}".encode()))
        if not self._kem:
            raise ValueError(f"liboqs has no BIKE of level {level}")
        sizes = (ctypes.c_size_t * 4)()
        self._library.peer_sizes(self._kem, sizes)
        self._sizes = dict(zip(("pk", "sk", "ct", "ss"), sizes, strict=True))

    def keygen(self):
        return self.keygen_side().once()

    def encaps(self, pk):
        return self.encaps_side(pk).once()

    def decaps(self, sk, ct):
        return self.decaps_side(sk, ct).once()

    def keygen_side(self):
        pk, sk = self._buffer("pk"), self._buffer("sk")
        return self._side("keygen", (pk, sk), lambda: (pk.raw, sk.raw))

    def encaps_side(self, pk):
        ct, ss = self._buffer("ct"), self._buffer("ss")
        return self._side("encaps", (ct, ss, self._buffer("pk", pk)), lambda: (ct.raw, ss.raw))

    def decaps_side(self, sk, ct):
        ss = self._buffer("ss")
        buffers = ss, self._buffer("ct", ct), self._buffer("sk", sk)
        return self._side("decaps", buffers, lambda: ss.raw)

    def _buffer(self, field, data=None):
        size = self._sizes[field]
        if data is not None and len(data) != size:
            raise ValueError(f"{field} has {len(data)} bytes, but liboqs takes {size}")
        return ctypes.create_string_buffer(b"" if data is None else bytes(data), size)

    def _side(self, name, buffers, result):
        function = self._library[f"peer_{name}"]
        function.restype = ctypes.c_bool

        def repeat(n):
            if not function(ctypes.c_size_t(n), self._kem, *buffers):
                raise RuntimeError(f"liboqs' {name} failed")

        return Side(repeat, result=result)
