"""QC-MDPC codes of any number of blocks."""

from gf2ring.mdpc import models

__all__ = ["models"]
