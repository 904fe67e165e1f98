"""liboqs' BIKE through ctypes."""

import ctypes

from ..timing import Side, fastest
from .build import builds


class KEM:
    """BIKE at level 1, 3 or 5, with the calls of `gf2ring.bike.KEM` and a `Side` for each."""

    def __init__(self, level):
        self._kems = {}
        sizes = (ctypes.c_size_t * 4)()
        for library in builds("liboqs"):
            library.peer_kem.restype = ctypes.c_void_p
            kem = self._kems[library] = ctypes.c_void_p(library.peer_kem(f"BIKE-L{level}".encode()))
            if not kem:
                raise ValueError(f"liboqs has no BIKE of level {level}")
            library.peer_sizes(kem, sizes)
        self._sizes = dict(zip(("pk", "sk", "ct", "ss"), sizes, strict=True))

    def keygen(self):
        return self.keygen_side(next).once()

    def encaps(self, pk):
        return self.encaps_side(pk, next).once()

    def decaps(self, sk, ct):
        return self.decaps_side(sk, ct, next).once()

    def keygen_side(self, choose=fastest):
        pk, sk = self._buffer("pk"), self._buffer("sk")
        return choose(self._sides("keygen", (pk, sk), lambda: (pk.raw, sk.raw)))

    def encaps_side(self, pk, choose=fastest):
        ct, ss = self._buffer("ct"), self._buffer("ss")
        buffers = ct, ss, self._buffer("pk", pk)
        return choose(self._sides("encaps", buffers, lambda: (ct.raw, ss.raw)))

    def decaps_side(self, sk, ct, choose=fastest):
        ss = self._buffer("ss")
        buffers = ss, self._buffer("ct", ct), self._buffer("sk", sk)
        return choose(self._sides("decaps", buffers, lambda: ss.raw))

    def _buffer(self, field, data=None):
        size = self._sizes[field]
        if data is not None and len(data) != size:
            raise ValueError(f"{field} has {len(data)} bytes, but liboqs takes {size}")
        return ctypes.create_string_buffer(b"" if data is None else bytes(data), size)

    def _sides(self, name, buffers, result):
        return (self._side(library, name, buffers, result) for library in self._kems)

    def _side(self, library, name, buffers, result):
        function = library[f"peer_{name}"]
        function.restype = ctypes.c_bool

        def repeat(n):
            if not function(ctypes.c_size_t(n), self._kems[library], *buffers):
                raise RuntimeError(f"liboqs' {name} failed")

        return Side(repeat, result=result)
