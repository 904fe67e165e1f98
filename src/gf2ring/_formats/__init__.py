"""Text and files, to and from the words of elements.

`readers` finds the structure of a text, and a format from `registry` reads its cells. Within this
package an element is an int, whose bit i is the coefficient of x^i.
"""

from gf2ring._formats.elements import Request
from gf2ring._formats.reading import parse, read
from gf2ring._formats.registry import NAMES
from gf2ring._formats.writing import format_for_name, save, to_text

__all__ = ["NAMES", "Request", "format_for_name", "parse", "read", "save", "to_text"]
