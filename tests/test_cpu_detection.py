"""The choice of backends, on made-up feature bits. Positions are those of Intel's manual."""

import pytest

from gf2ring._core import backend as native

LEAF1_ECX = {
    "sse3": 0,
    "pclmulqdq": 1,
    "ssse3": 9,
    "sse41": 19,
    "sse42": 20,
    "popcnt": 23,
    "osxsave": 27,
    "avx": 28,
}
LEAF7_EBX = {
    "bmi1": 3,
    "avx2": 5,
    "bmi2": 8,
    "f": 16,
    "dq": 17,
    "bw": 30,
    "vl": 31,
}
LEAF7_ECX = {"vbmi": 1, "vbmi2": 6, "gfni": 8, "vpclmulqdq": 10, "vpopcntdq": 14}
XCR0 = {"xmm_saved": 1, "ymm_saved": 2, "masks_saved": 5, "low_zmm_saved": 6, "high_zmm_saved": 7}
REGISTERS = (LEAF1_ECX, LEAF7_EBX, LEAF7_ECX, XCR0)

NEHALEM = {"sse3", "ssse3", "sse41", "sse42", "popcnt"}
SANDY_BRIDGE = NEHALEM | {"pclmulqdq", "osxsave", "avx", "xmm_saved", "ymm_saved"}
HASWELL = SANDY_BRIDGE | {"bmi1", "avx2", "bmi2"}
ZMM_SAVED = {"masks_saved", "low_zmm_saved", "high_zmm_saved"}
SKYLAKE_X = HASWELL | ZMM_SAVED | {"f", "dq", "bw", "vl"}
ICE_LAKE = SKYLAKE_X | {"vbmi", "vbmi2", "gfni", "vpclmulqdq", "vpopcntdq"}

ALWAYS = ["portable", "m4_ref"]


def registers(features):
    return [sum(1 << bit for name, bit in bits.items() if name in features) for bits in REGISTERS]


def runnable(features):
    return native.runnable(*registers(features), "pmull" in features)


@pytest.mark.parametrize(
    ("features", "expected"),
    [
        pytest.param(set(), [], id="nothing"),
        pytest.param(NEHALEM, [], id="Nehalem"),
        pytest.param(SANDY_BRIDGE, [], id="Sandy Bridge"),
        pytest.param(HASWELL, ["avx2"], id="Haswell"),
        pytest.param(SKYLAKE_X, ["avx2"], id="Skylake-X"),
        pytest.param(SKYLAKE_X | {"vbmi"}, ["avx2"], id="Cannon Lake"),
        pytest.param(HASWELL | ZMM_SAVED | {"f", "vpopcntdq"}, ["avx2"], id="Knights Mill"),
        pytest.param(HASWELL | {"vpclmulqdq"}, ["avx2"], id="Zen 3"),
        pytest.param(HASWELL | {"vpclmulqdq", "gfni"}, ["avx2"], id="Alder Lake"),
        pytest.param(ICE_LAKE, ["avx512", "avx2"], id="Ice Lake"),
        pytest.param(ICE_LAKE - ZMM_SAVED, ["avx2"], id="Ice Lake, old OS"),
        pytest.param({"pmull"}, ["neon"], id="Arm with PMULL"),
    ],
)
def test_known_processors(features, expected):
    assert runnable(features) == expected + ALWAYS


@pytest.mark.parametrize("missing", sorted(ICE_LAKE))
def test_each_feature_is_needed(missing):
    assert runnable(ICE_LAKE - {missing}) == ([] if missing in HASWELL else ["avx2"]) + ALWAYS


@pytest.mark.parametrize("missing", sorted(ICE_LAKE))
def test_features_of_the_wide_multiplier_of_avx2(missing):
    needed = missing in HASWELL | {"vpclmulqdq"}
    assert native.runs_avx2_vpclmul(*registers(ICE_LAKE - {missing})) == (not needed)


def test_no_other_bit_stands_in():
    others = [0xFFFFFFFF - sum(1 << bit for bit in bits.values()) for bits in REGISTERS]
    assert native.runnable(*others, False) == ALWAYS
