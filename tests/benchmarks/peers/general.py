"""The peers that take any r: NTL and OpenSSL, looped natively, and python-flint and galois."""

import ctypes
import weakref

import numpy as np

from integers import galois_poly

from ..timing import Side, call, fastest
from .build import builds


class _NativePeer:
    """A library behind native/ring_peer.h."""

    def __init__(self, name):
        self._name = name

    def product(self, r, a, b):
        return self._side("product", r, a, b)

    def inverse(self, r, a):
        return self._side("inverse", r, a, a)

    def blinded_quotient(self, r, a, b):
        """Give a / b with b blinded: the arithmetic of BIKE-2 key generation in DGK's baselines."""
        return self._side("blinded_quotient", r, a, b)

    def _side(self, operation, r, a, b):
        return fastest(self._side_in(each, operation, r, a, b) for each in builds(self._name))

    def _side_in(self, library, operation, r, a, b):
        library.peer_new.restype = ctypes.c_void_p
        operands = ctypes.c_void_p(library.peer_new(r, a, b))
        function = library[f"peer_{operation}"]

        def result():
            out = ctypes.create_string_buffer(len(a))
            library.peer_result(operands, out)
            return out.raw

        side = Side(lambda n: function(ctypes.c_size_t(n), operands), result=result)
        weakref.finalize(side, library.peer_free, operands)
        return side


class _PythonPeer:
    """A library of Python polynomials. Subclasses convert, and give the extended gcd."""

    def product(self, r, a, b):
        a, b = self._read(a), self._read(b)
        modulus = self._modulus(r)
        return call(lambda: self._reduce(a * b, r, modulus), convert=lambda c: self._write(c, r))

    def inverse(self, r, a):
        a, modulus = self._read(a), self._modulus(r)
        return call(lambda: self._xgcd(a, modulus)[1], convert=lambda c: self._write(c, r))

    def _modulus(self, r):
        return self._read((1 << r | 1).to_bytes(r // 8 + 1, "little"))


class _Flint(_PythonPeer):
    def _read(self, data):
        import flint

        bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
        return flint.nmod_poly(bits.tolist(), 2)

    def _write(self, poly, r):
        return np.packbits([int(poly[i]) for i in range(r)], bitorder="little").tobytes()

    def _reduce(self, poly, r, modulus):
        return poly.truncate(r) + poly.right_shift(r)

    def _xgcd(self, a, b):
        return a.xgcd(b)


class _Galois(_PythonPeer):
    def _read(self, data):
        return galois_poly(int.from_bytes(data, "little"))

    def _write(self, poly, r):
        return int(poly).to_bytes((r + 7) // 8, "little")

    def _reduce(self, poly, r, modulus):
        return poly % modulus

    def _xgcd(self, a, b):
        import galois

        return galois.egcd(a, b)


ntl = _NativePeer("ntl")
openssl = _NativePeer("openssl")
flint = _Flint()
galois = _Galois()
