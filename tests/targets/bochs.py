"""Runs static x86-64 executables under Linux in Bochs, on an emulated CPU that has all of avx512.

    python tests/targets/bochs.py EXECUTABLE [ARGUMENT ...]

It needs Debian's bochs, bochs-term, bochsbios, vgabios, busybox-static, cpio, genisoimage, isolinux
and syslinux-common. Debian's kernel is fetched once into build/bochs, and is not installed.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

KERNEL = Path(__file__).parents[2] / "build/bochs/vmlinuz"
BOOT_FILES = ["/usr/lib/ISOLINUX/isolinux.bin", "/usr/lib/syslinux/modules/bios/ldlinux.c32"]

# Bochs 2.7 misreports the size of the compacted XSAVE area, and Linux would then turn AVX off.
# The other options shorten the boot.
BOOT = """default linux
label linux
kernel vmlinuz
append initrd=initrd console=ttyS0,115200 quiet clearcpuid=xsaves,xsavec,pku,fsrm \
mitigations=off nokaslr init_on_alloc=0 cryptomgr.notests lsm=capability
"""

MACHINE = """cpu: model=corei7_icelake_u, ips=200000000, reset_on_triple_fault=0
megs: 512
romimage: file=/usr/share/bochs/BIOS-bochs-latest, options=fastboot
vgaromimage: file=/usr/share/bochs/VGABIOS-lgpl-latest
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=console
display_library: term
sound: driver=dummy
speaker: enabled=0
log: log
panic: action=fatal
error: action=ignore
"""

# Exits with the result of GF2P8AFFINEQB on zeros. That must be zero, but Bochs 2.7 complements it.
AFFINE_TEST = b""".globl _start
_start: pxor %xmm0, %xmm0; gf2p8affineqb $0, %xmm0, %xmm0; movd %xmm0, %edi; mov $60, %eax; syscall
"""


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def kernel():
    if not KERNEL.exists():
        needs = output_of("apt-cache", "depends", "linux-image-cloud-amd64", text=True)
        KERNEL.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=KERNEL.parent) as folder:
            output_of("apt-get", "download", re.search(r"Depends: (\S+)", needs)[1], cwd=folder)
            output_of("dpkg-deb", "-x", *Path(folder).glob("*.deb"), folder)
            next(Path(folder).glob("boot/vmlinuz-*")).replace(KERNEL)
    return KERNEL


def complement_affine(executable):
    """Complement the constant that each GF2P8AFFINEQB adds, which is its last byte."""
    listing = output_of("objdump", "-h", "-d", "-w", "-j", ".text", executable, text=True)
    start, offset = re.search(r"\.text +\w+ +(\w+) +\w+ +(\w+)", listing).groups()
    code = bytearray(executable.read_bytes())
    for address, encoding in re.findall(r"(?m)^ *(\w+):\t([\w ]+)\tv?gf2p8affineqb", listing):
        end = int(address, 16) - int(start, 16) + int(offset, 16) + len(encoding.split())
        code[end - 1] ^= 0xFF
    executable.write_bytes(code)


def write_image(folder, commands):
    root, disc = folder / "root", folder / "disc"
    root.mkdir()
    disc.mkdir()
    shutil.copy("/bin/busybox", root)
    link = ["gcc", "-static", "-nostdlib", "-x", "assembler", "-", "-o", root / "affine"]
    output_of(*link, input=AFFINE_TEST)
    script = ["#!/busybox sh", "/affine || form=.complemented"]
    for i, (executable, *arguments) in enumerate(commands):
        output_of("strip", "-o", root / str(i), executable)
        complement_affine(shutil.copy(root / str(i), root / f"{i}.complemented"))
        script += ["echo @begin", f"/{i}$form {shlex.join(map(str, arguments))}", "echo @end $?"]
    (root / "init").write_text("\n".join([*script, "/busybox sleep 2", "/busybox poweroff -f"]))
    (root / "init").chmod(0o755)
    names = "\n".join(os.listdir(root)).encode()
    (disc / "initrd").write_bytes(output_of("cpio", "--quiet", "-oHnewc", input=names, cwd=root))
    (disc / "isolinux.cfg").write_text(BOOT)
    for path in [*BOOT_FILES, kernel()]:
        shutil.copy(path, disc)
    bootable = ["-b", "isolinux.bin", "-no-emul-boot", "-boot-load-size", "4", "-boot-info-table"]
    output_of("genisoimage", "-quiet", "-o", folder / "boot.iso", *bootable, disc)


def run(commands, timeout=3600):
    """Run the commands in one boot. Return a CompletedProcess for each, with stderr in stdout."""
    with tempfile.TemporaryDirectory(prefix="bochs-") as name:
        folder = Path(name)
        write_image(folder, commands)
        (folder / "bochsrc").write_text(MACHINE)
        (folder / "debugger").write_text("continue\nquit\n")  # Debian's build starts in it
        bochs = ["bochs", "-q", "-f", "bochsrc", "-rc", "debugger"]
        done = subprocess.run(
            bochs,
            cwd=folder,
            env=os.environ | {"TERM": "dumb"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
        )
        log = folder / "console"
        console = log.read_text(errors="replace") if log.exists() else ""
    results = re.findall(r"(?s)@begin\n(.*?)@end (\d+)\n", console)
    if len(results) != len(commands):
        raise RuntimeError(f"Bochs stopped early:\n{console}\n{done.stderr.decode()}")
    return [
        subprocess.CompletedProcess(command, int(status), text)
        for command, (text, status) in zip(commands, results, strict=True)
    ]


if __name__ == "__main__":
    (result,) = run([sys.argv[1:]])
    print(result.stdout, end="")
    sys.exit(result.returncode)
