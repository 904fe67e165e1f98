"""Print the requirements of an extra of the installed package, so that it need not be rebuilt."""

import re
import sys
from importlib.metadata import requires


def requirements(extra):
    for line in requires("gf2ring"):
        requirement, _, marker = line.partition(";")
        if re.search(rf"extra == .{extra}\b", marker):
            if nested := re.fullmatch(r"gf2ring\[(.*)\]", requirement.strip()):
                for name in nested[1].split(","):
                    yield from requirements(name.strip())
            else:
                yield requirement


print(*requirements(sys.argv[1]), sep="\n")
