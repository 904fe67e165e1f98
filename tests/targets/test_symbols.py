"""Wide instructions must stay behind the run-time dispatch.

The linker keeps one copy of each inline function and template instance. If an object built for
AVX-512 offers one, baseline code may end up calling it.
"""

import platform
import re

import pytest

from targets.installs import run

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86-64 objects")

WIDE = ("avx2", "avx2_vpclmul", "avx512")


def escapes(path, backend):
    """What in this object could be reached without choosing its backend."""
    symbols = run("nm", "--demangle", "--extern-only", "--defined-only", "--just-symbols", path)
    # The other is a pointer for the unwinder, and holds no code.
    own = (f"gf2ring::{backend}::", "DW.ref.__gxx_personality_v0")
    shared = [name for name in symbols.splitlines() if not name.startswith(own)]
    return shared + re.findall(r" (\.init_array|\.ctors)", run("objdump", "-h", path))


def wide_instructions(path):
    listing = run("objdump", "--disassemble", "--no-show-raw-insn", path)
    return set(re.findall(r":\t(v\w+|pclmul\w+|popcnt|andn|s[ah][lr]x|rorx|pext|pdep)\s", listing))


@pytest.mark.parametrize("backend", WIDE)
def test_wide_objects_share_no_symbol(build, backend):
    objects = list((build.objects / f"gf2ring_{backend}.dir").rglob("*.o"))
    assert any(map(wide_instructions, objects))
    assert {path.name: found for path in objects if (found := escapes(path, backend))} == {}


@pytest.mark.parametrize("backend", WIDE)
def test_secrets_meet_only_the_byte_forms_of_blends_and_masks(build, backend):
    """Intel promises data-independent timing for VPBLENDVB and VPMOVMSKB, but not for these."""
    unlisted = {"vblendvpd", "vblendvps", "vmovmskpd", "vmovmskps", "vtestpd", "vtestps"}
    objects = (build.objects / f"gf2ring_{backend}.dir").rglob("*.o")
    # The compiler's blends in `permutation` choose between public indices.
    secret = [p for p in objects if "vartime" not in p.name and p.parent.name != "permutation"]
    assert secret
    assert {p: found for p in secret if (found := wide_instructions(p) & unlisted)} == {}


@pytest.mark.parametrize("target", ["gf2ring_native", "gf2ring_portable", "_core"])
def test_other_objects_have_baseline_instructions(build, target):
    objects = list((build.objects / f"{target}.dir").rglob("*.o"))
    assert objects
    assert {path.name: found for path in objects if (found := wide_instructions(path))} == {}


@pytest.mark.parametrize(
    ("planted", "expected"),
    [
        ("inline int f(int x) { return x; } namespace gf2ring::avx2 { auto g = f; }", "f(int)"),
        ("int f(); namespace gf2ring::avx2 { int x = f(); }", ".init_array"),
    ],
)
def test_the_audit_finds_a_planted_escape(tmp_path, planted, expected):
    (tmp_path / "planted.cpp").write_text(planted)
    run("c++", "-std=c++20", "-mavx2", "-c", "planted.cpp", cwd=tmp_path)
    assert escapes(tmp_path / "planted.o", "avx2") == [expected]
