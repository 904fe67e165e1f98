"""The probes of probes.py, for AArch64 assembly. Only traces use them.

A probe keeps the registers that it borrows below the stack pointer, and leaves the flags alone.
"""

import re

INSTRUCTION = re.compile(r"\s+([a-z][\w.]*)\s*(.*?)\s*(?://.*)?$")
CONDITIONAL = re.compile(r"[ct]bn?z|b\.?(?:eq|ne|[cv][cs]|h[si]|l[ost]|le|mi|pl|g[et])")
REGISTER = re.compile(r"\b[xw]\d+\b")
# The library functions that backends call, and the arguments that steer them.
CALLS = {"memset": ["x0", "x2"], "memcpy": ["x0", "x1", "x2"], "memmove": ["x0", "x1", "x2"]}


def steering(name, operands, unprobed_calls):
    """The registers that decide where an instruction goes, what it touches, or what it divides."""
    if name in ("br", "blr"):
        return [operands]
    if name in ("b", "bl"):
        if operands not in CALLS and not operands.startswith(unprobed_calls):
            raise SystemExit(f"probes_aarch64.py does not know what steers {operands}")
        return CALLS.get(operands, [])
    if name in ("udiv", "sdiv", "fdiv"):
        return [operand.strip() for operand in operands.split(",")[1:]]
    if address := re.search(r"\[((?:x\d+|sp)\b.*)", operands):  # with any step after it
        return REGISTER.findall(address[1])
    return []


def probe(site, registers, line):
    """Code that adds these registers to a site's digest, and counts the visit."""
    free = (f"{n}" for n in range(9, 18) if not re.search(rf"\b[xw]{n}\b", line))
    page, digest, word = next(free), next(free), next(free)
    slot = f".Lprobe_digests+{4 * site}"
    yield f"stp x{page}, x{digest}, [sp, #-32]!"
    yield f"adrp x{page}, {slot}"
    yield f"ldr w{digest}, [x{page}, #:lo12:{slot}]"
    yield f"add w{digest}, w{digest}, #1"
    yield ".arch_extension crc"
    for register in registers:
        kind, number = register[0], register[1:].partition(".")[0]
        if kind in "xw":
            yield f"crc32c{kind} w{digest}, w{digest}, {register}"
            continue
        size = "s" if kind == "s" else "d"  # an operand of a floating-point division
        view = "w" if size == "s" else "x"
        yield f"str x{word}, [sp, #16]"
        for lane in range(1 + register.endswith((".4s", ".2d"))):
            yield f"umov {view}{word}, v{number}.{size}[{lane}]"
            yield f"crc32c{view} w{digest}, w{digest}, {view}{word}"
        yield f"ldr x{word}, [sp, #16]"
    yield f"str w{digest}, [x{page}, #:lo12:{slot}]"
    yield f"ldp x{page}, x{digest}, [sp], #32"


def add_probes(lines, sites, unprobed_calls):
    """Yield the lines with probes among them, and describe each probe in `sites`."""
    function = ""
    for line in lines:
        if label := re.match(r"([A-Za-z_][\w.$]*):", line):
            function = label[1]
        elif found := INSTRUCTION.match(line):
            name, operands = found.groups()
            site = len(sites)
            if CONDITIONAL.fullmatch(name):
                # Each way adds to the digest. The far jump is unconditional, since the probes
                # may put the target out of a conditional branch's reach.
                sites.append(f"{function} {name} {operands}")
                tested, comma, target = operands.rpartition(",")
                yield f"{name} {tested}{comma} 98f"
                yield from (*probe(site, ["wzr"], line), "b 99f", "98:")
                yield from (*probe(site, ["xzr"], line), f"b {target}", "99:")
                continue
            if registers := steering(name, operands, unprobed_calls):
                sites.append(f"{function} {name} {operands}")
                yield from probe(site, registers, line)
        yield line
