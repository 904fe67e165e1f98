"""``python -m gf2ring``."""

import sys

from gf2ring._cli import main

if __name__ == "__main__":
    sys.exit(main())
