"""liboqs' BIKE through ctypes."""

import ctypes

from ..timing import Side
from .build import load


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
