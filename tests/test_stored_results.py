"""What the schemes and experiments return was pickled by the first release, and must still load."""

import pickle
from pathlib import Path

from gf2ring import bike, experiments, hqc, leda

SAMPLE = Path(__file__).parent / "samples" / "results1.pickle"


def results():
    values = {}
    for kem in bike.KEM(1, version="5.1"), hqc.KEM(1, version="5.1"):
        keys = kem.keygen(bytes(kem.sizes.keygen_randomness))
        sent = kem.encaps(keys.public_key, bytes(kem.sizes.encaps_randomness))
        opened = kem.load_public_key(keys.public_key), kem.load_ciphertext(sent.ciphertext)
        values[repr(kem)] = (kem, kem.sizes, keys, sent, *opened)
        values[f"key of {kem!r}"] = (kem.load_secret_key(keys.secret_key),)
    values["code"] = (hqc.Code(1, version="5.1"),)
    values["presets"] = (
        leda.PRESETS["category1-n2-ephemeral"],
        bike.ROUND2_PRESETS["BIKE-2-CCA-level1"],
    )
    values["trial"] = (experiments.replay(467, 15, 18, seed=1, index=43),)
    values["leda"] = (leda.keygen(101, 2, 5, seed=1),)
    return values


def test_sample_of_the_first_release():
    stored, fresh = pickle.loads(SAMPLE.read_bytes()), results()
    assert stored.keys() == fresh.keys()
    for name in fresh:
        for old, new in zip(stored[name], fresh[name], strict=True):
            assert type(old) is type(new), name
            if name.startswith("key of"):
                assert bytes(old) == bytes(new)
            elif name == "leda":
                assert (old.public == new.public).all() and (old.secret == new.secret).all()
            else:
                assert old == new, name
