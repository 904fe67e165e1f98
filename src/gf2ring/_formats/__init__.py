"""Text and files, to and from the words of elements. docs/formats.md describes what is read.

A text is first cleaned of its typography, comments, headings and the wrappers of other tools, with
every character keeping its line and column. Then one format's reader takes what is left. Within
this package an element is an int, whose bit i is the coefficient of x^i.
"""

from gf2ring._formats.reading import parse, read
from gf2ring._formats.request import Request
from gf2ring._formats.table import NAMES
from gf2ring._formats.writing import format_for_name, save, to_text

__all__ = ["NAMES", "Request", "format_for_name", "parse", "read", "save", "to_text"]
