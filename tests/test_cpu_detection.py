"""The choice of backends, on made-up feature bits. Positions are those of Intel's manual."""

from concurrent.futures import ThreadPoolExecutor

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


def runnable(features, darwin=""):
    return native.runnable(*registers(features), "pmull" in features, darwin)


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
    assert native.runnable(*others, False, "") == ALWAYS


@pytest.mark.parametrize("release", ["9.8.0", "19.6.0", "20.6.0", "21.2.0", "unknown"])
def test_macos_before_12_2_loses_the_mask_registers(release):
    assert runnable(ICE_LAKE, release) == ["avx2", *ALWAYS]


@pytest.mark.parametrize("release", ["21.3.0", "21.10.0", "22.0.0", "25.1.0"])
def test_later_macos_keeps_them(release):
    assert runnable(ICE_LAKE, release) == ["avx512", "avx2", *ALWAYS]


def test_predicted_costs_follow_the_multiplier_of_avx2():
    """A new thread has planned nothing yet, so it gives the costs that this one must."""
    before = native.avx2_uses_vpclmul()
    if not native.set_avx2_uses_vpclmul(True):
        pytest.skip("needs VPCLMULQDQ")
    costs = []
    try:
        for wide in (True, False, True):
            native.set_avx2_uses_vpclmul(wide)
            costs.append(native.product_cost("avx2", 193))
            with ThreadPoolExecutor(1) as pool:
                assert costs[-1] == pool.submit(native.product_cost, "avx2", 193).result()
    finally:
        native.set_avx2_uses_vpclmul(before)
    assert costs[0] < costs[1]
