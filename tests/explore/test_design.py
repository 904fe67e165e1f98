import json
import pickle
import re

import pytest
import sympy

from gf2ring import experiments, explore, mdpc, reference
from gf2ring._cli import main

TOY = {"security": 16, "dfr": 2**-8, "seed": 1}


@pytest.fixture(scope="module")
def found():
    return explore.design(**TOY)


def test_the_weights_reach_the_level_and_little_more(found):
    assert found.d % 2 and min(mdpc.attack_costs(found.r, found.d, found.t)) >= 31
    assert max(mdpc.attack_costs(found.r, found.d - 4, found.t - 4)) < 31


@pytest.mark.parametrize("choice", ["least", "software", "hardware"])
def test_each_choice_meets_the_rate_and_is_a_kem(found, choice):
    kem, column = found.kem(choice), found.table[choice]
    assert found.r <= kem.r == column["r"] <= 1.1 * found.r and sympy.is_primitive_root(2, kem.r)
    options = {name: getattr(kem.decoder, name) for name in ("algorithm", "threshold", "delta")}
    counted = experiments.dfr(kem.r, found.d, found.t, **options, trials=20_000, seed=7)
    assert counted.low[0] < 2 ** column["its upper end (log2)"] <= TOY["dfr"]

    public_key, secret_key = kem.keygen(bytes(kem.sizes.keygen_randomness))
    ciphertext, secret = kem.encaps(public_key, bytes(kem.sizes.encaps_randomness))
    assert len(public_key) == column["public key (bytes)"]
    assert len(ciphertext) == column["ciphertext (bytes)"]
    plain = reference.BIKE(decoder=kem.decoder, version="5.2")
    assert kem.decaps(secret_key, ciphertext) == plain.decaps(secret_key, ciphertext) == secret


def test_it_shows_itself(found):
    for text in repr(found), found._repr_html_():
        assert "no proof" in text and "used more than once" in text and str(found.r) in text
        assert f"r = {found.r} meets" in text  # with any doubt about smaller sizes
    body = found.table.to_latex(float_format="%.1f")
    assert f"r & {found.r} &" in body and not re.search("[_^#%$]", body)
    assert pickle.loads(pickle.dumps(found)).kem().r == found.r


def test_the_command(found, capsys):
    command = "design --security 16 --dfr 2^-8 --seed 1 --format json"
    assert main(command.split()) == 0
    least = json.loads(capsys.readouterr().out)[0]
    assert [least[name] for name in ("choice", "r", "d", "t")] == [
        "least",
        found.r,
        found.d,
        found.t,
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"security": 5}, "'security'"),
        ({"dfr": 64}, "'dfr'"),
        ({"dfr": 2**-200}, "every decoder fails.* a higher 'security' raises d"),
        ({"threshold": 99, "delta": 1}, "No r up to .* a higher 'security' raises d"),
        ({"threshold": "model", "algorithm": "bgf"}, "not constant-time"),
        ({"blocks": 3}, "blocks"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ValueError, match=message):
        explore.design(**TOY | arguments)
