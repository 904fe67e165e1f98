"""The key generation of LEDAcrypt, revision 3.0, as Barenghi and Pelosi describe it."""

from gf2ring.leda._keygen import PRESETS, Keys, Preset, keygen

__all__ = ["PRESETS", "Keys", "Preset", "keygen"]

# Pickles name these by their public path.
for _public in (Keys, Preset, keygen):
    _public.__module__ = __name__
