"""Python runs this at its start, from beside a rebuilt copy of the package.

An editable install has an import hook that would win over PYTHONPATH, and hide the copy.
"""

import sys
from importlib.machinery import PathFinder


class ByThePath:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name.partition(".")[0] == "gf2ring":
            return PathFinder.find_spec(name, path, target)
        return None


sys.meta_path.insert(0, ByThePath)
