"""clang-cl lacks __GNUC__, so a barrier behind that macro would silently vanish there."""

import re
from pathlib import Path

CSRC = Path(__file__).parents[1] / "csrc"


def test_no_file_takes_gnuc_for_the_dialect():
    """A condition that names __GNUC__ asks about __clang__ too, or is for the Cortex-M4."""
    texts = {path: path.read_text("utf-8") for path in CSRC.rglob("*") if path.is_file()}
    conditions = [
        (path.name, line)
        for path, text in texts.items()
        for line in re.findall(r"^#if.*__GNUC__.*", text, re.MULTILINE)
    ]
    assert conditions
    assert [found for found in conditions if not re.search("__clang__|(?i:__arm_)", found[1])] == []
