"""A compiler launcher that puts probes into the assembly which the compiler made.

- With -DGF2RING_TRACED, every branch, address and division adds its outcome or operands to a
  digest of its own. watch_trace.cpp compares the digests.
- Elsewhere, every division first branches on its operands, which valgrind reports if one is secret.

The compiler never sees a probe, so the code between them is what it would ship. A probe borrows
one register, and touches neither the flags nor the stack. This file knows x86-64, and
probes_aarch64.py knows AArch64.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import probes_aarch64

INSTRUCTION = re.compile(r"\s+((?:(?:rep\w*|lock|notrack)[;\s]+)*[a-z]\w*)\s*([^#]*)")
OPERAND = re.compile(r"(?:[^,(]|\([^)]*\))+")
ADDRESS = re.compile(r"([^\s*:(,]*)\((%\w+)?(?:,\s*(%\w+)(?:,\s*\d)?)?\)")
INTEGER_DIVISION = re.compile(r"i?div([bwlq])")
FLOAT_DIVISION = re.compile(r"(v?)div([sp])([sd])")
DIVIDEND = {"b": ["%ax"], "w": ["%ax", "%dx"], "l": ["%eax", "%edx"], "q": ["%rax", "%rdx"]}
# The library functions that backends call, and the arguments that steer them.
CALLS = {
    "memset": ["%rdi", "%rdx"],
    "memcpy": ["%rdi", "%rsi", "%rdx"],
    "memmove": ["%rdi", "%rsi", "%rdx"],
}
# Labels, C++ functions, and the ways out on an error.
UNPROBED_CALLS = (".L", "_Z", "_Unwind_", "__cxa_", "__clang_call_terminate", "__stack_chk_fail")
SAVED, SPILLED = ".Lprobe_saved(%rip)", ".Lprobe_spilled"


def digest(operands, size, spare):
    """Code that sets the spare register to a digest of these operands."""
    target = spare if size == "q" else f"{spare}d"
    return [f"movl $1, {spare}d", *(f"crc32{size} {operand}, {target}" for operand in operands)]


def spilled_words(count):
    return [f"{SPILLED}+{8 * i}(%rip)" for i in range(count)]


def division(name, operands, spare):
    """Pieces of code that each put some of a division's operands in the spare register."""
    if found := INTEGER_DIVISION.fullmatch(name):
        size = found[1]
        yield digest(operands[:1], size, spare)
        yield digest(DIVIDEND[size], size.replace("b", "w"), spare)
    elif found := FLOAT_DIVISION.fullmatch(name):
        vex, shape, precision = found.groups()
        for operand in operands[:2]:
            if operand.endswith("(%rip)"):  # a constant
                continue
            if shape == "p" and operand.startswith("%"):
                words = {"x": 2, "y": 4, "z": 8}[operand[1]]
                spill = f"{vex}movups {operand}, {SPILLED}(%rip)"
                yield [spill, *digest(spilled_words(words), "q", spare)]
            else:
                size = "l" if precision == "s" else "q"
                if operand.startswith("%"):
                    spill = f"{vex}movs{precision} {operand}, {SPILLED}(%rip)"
                    yield [spill, *digest(spilled_words(1), size, spare)]
                else:
                    yield digest([operand], size, spare)
    elif "div" in name:
        raise SystemExit(f"probes.py does not know the division {name}")


def control(name, operands, spare):
    """The same, for what decides where an instruction goes next."""
    if name.removeprefix("notrack").strip().startswith(("jmp", "call")):
        if operands[0].startswith("*") and "@" not in operands[0]:
            yield [f"movq {operands[0][1:]}, {spare}"]
        elif (callee := operands[0].lstrip("*").partition("@")[0]) in CALLS:
            yield digest(CALLS[callee], "q", spare)
        elif not callee.startswith(UNPROBED_CALLS):
            raise SystemExit(f"probes.py does not know what steers {callee}")
    elif name.startswith("j"):
        yield [f"movl $256, {spare}d", f"set{name[1:]} {spare}b"]
    elif name.startswith("rep"):
        yield digest(["%rcx", "%rdi", *["%rsi"] * ("stos" not in name)], "q", spare)


def addresses(name, operands, spare):
    """The same, for what decides which memory an instruction touches."""
    text = ",".join(operands)
    found = ADDRESS.search(text)
    if not found or name.startswith(("lea", "nop", "rep")):
        return
    _, base, index = found.groups()
    if index and "mm" in index:  # a gather or a scatter
        move = "vmovdqu64" if index[1] == "z" or int(index[4:]) > 15 else "vmovdqu"
        words = spilled_words({"x": 2, "y": 4, "z": 8}[index[1]])
        yield [f"{move} {index}, {SPILLED}(%rip)", *digest(words + [base] * bool(base), "q", spare)]
    elif index or base not in ("%rip", "%rsp"):
        yield [f"leaq {found[0]}, {spare}"]
    mask = re.search(r"\{(%k\d)\}", text)
    if mask and base not in ("%rip", "%rsp"):
        yield [
            f"kmovq {mask[1]}, {spare}",
            f"movq {spare}, {SPILLED}(%rip)",
            *digest(spilled_words(1), "q", spare),
        ]


def add_probes(lines, sites, traced):
    function = ""
    for line in lines:
        if label := re.match(r"([A-Za-z_][\w.$]*):", line):
            function = label[1]
        elif found := INSTRUCTION.match(line):
            name, operands = found[1], [text.strip() for text in OPERAND.findall(found[2].strip())]
            spare = next(name for name in ("%r11", "%r10", "%r9", "%r8") if name not in line)
            for kind in (division, control, addresses) if traced else (division,):
                for code in kind(name, operands, spare):
                    if traced:
                        slot = f".Lprobe_digests+{4 * len(sites)}(%rip)"
                        use = [f"crc32l {slot}, {spare}d", f"movl {spare}d, {slot}"]
                        sites.append(f"{function} {name} {','.join(operands)}")
                    else:
                        swap = f"xchgq {spare}, %rcx"
                        use = [swap, "jrcxz 99f", "nop", "99:", swap]
                    yield from (f"movq {spare}, {SAVED}", *code, *use, f"movq {SAVED}, {spare}")
        yield line
    yield from (".bss", ".Lprobe_saved: .zero 8", f"{SPILLED}: .zero 64")


def tables(sites):
    if sites:
        yield from (
            '.section probe_digests,"aw"',
            ".balign 4",
            f".Lprobe_digests: .zero {4 * len(sites)}",
        )
        yield from ('.section probe_sites,"a"', *(f'.asciz "{site}"' for site in sites))


def main(command):
    cache = ["ccache"] if shutil.which("ccache") else []
    if "c++-header" in command:  # a precompiled header holds no code
        return subprocess.call(cache + command)
    output = command.index("-o") + 1
    target, assembly = command[output], Path(command[output] + ".s")
    command[output], command[command.index("-c")] = str(assembly), "-S"
    if status := subprocess.call(cache + command):
        return status
    lines, sites, traced = assembly.read_text().splitlines(), [], "-DGF2RING_TRACED" in command
    if "-DGF2RING_AARCH64" not in command:
        lines = list(add_probes(lines, sites, traced))
    elif traced:
        lines = list(probes_aarch64.add_probes(lines, sites, UNPROBED_CALLS))
    assembly.write_text("".join(line + "\n" for line in (*lines, *tables(sites))))
    machine = [flag for flag in command if flag.startswith(("--target=", "-march="))]
    status = subprocess.call([*cache, command[0], *machine, "-c", assembly, "-o", target])
    if status == 0:
        assembly.unlink()
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
