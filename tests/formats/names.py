"""The formats of each kind."""

from gf2ring._formats.registry import FORMATS, Element, Memory

ELEMENT_FORMATS = [name for name, format in FORMATS.items() if isinstance(format, Element)]
MEMORY_FORMATS = [name for name, format in FORMATS.items() if isinstance(format, Memory)]
