"""Addition chains, and inverses along them."""

import numpy as np
import pytest

import integers
from gf2ring import NotInvertibleError, Ring
from gf2ring._ring import chains


def test_the_search_finds_the_known_lengths():
    """Knuth's c(k): the least n that needs k steps (The Art of Computer Programming, 4.6.3)."""
    least = [1, 2, 3, 5, 7, 11, 19, 29, 47, 71, 127, 191, 379, 607, 1087, 1903]
    lengths = [len(chains.shortest(n)) - 1 for n in range(1, 1904)]
    assert [lengths.index(k) + 1 for k in range(16)] == least


def test_each_step_adds_an_earlier_value():
    for n in [*range(1, 300), *range(300, 2**18, 997), 2**16 - 1, 2**18 - 1, 2**22 - 1]:
        chain = chains.shortest(n)
        assert (chain[0], chain[-1]) == (1, n)
        assert all(chain[i] - chain[i - 1] in chain[:i] for i in range(1, len(chain)))
        assert len(chain) <= n.bit_length() + n.bit_count() - 1


@pytest.mark.parametrize("chain", ["dgk", "bp", "shortest"])
@pytest.mark.parametrize("r", [3, 5, 7, 9, 31, 73, 127, 511, 587, 12157])
def test_named_chains(backend, r, chain):
    a = Ring(r, backend=backend).random(2, unit=True, seed=1)
    for x, y in zip(a, a.inverse("fermat", chain), strict=True):
        assert integers.mul(int(x), int(y), r) == 1
    with pytest.raises(NotInvertibleError, match="index 0"):
        (a * (a.ring.x + 1)).inverse(chain=chain)


@pytest.mark.parametrize(
    ("r", "chain"),
    [
        (3, [1]),
        (11, [1, 2, 3, 6, 9]),
        (11, np.array([1, 2, 4, 5, 8, 9])),  # 5 is not used, and 8 does not add to it
        (101, range(1, 100)),
        (127, (1, 2, 4, 6)),  # 2 has the order 7
    ],
)
def test_a_users_chain(r, chain):
    a = Ring(r).random(unit=True, seed=1)
    assert integers.mul(int(a), int(a.inverse(chain=chain)), r) == 1


@pytest.mark.parametrize(
    ("r", "method", "chain", "error", "message"),
    [
        (11, "fermat", [1, 2, 4, 8], ValueError, "from 1 to 9, which is r - 2, but it runs from 1"),
        (7, "fermat", [], ValueError, "to 2, which is one less than the order of 2, but it is"),
        (11, "fermat", [1, 2, 5, 9], ValueError, "5 in 'chain' is not the sum"),
        (11, "fermat", [1, 2, 4, 3, 9], ValueError, "3 follows 4"),
        (11, "fermat", [1, 2.0, 9], TypeError, "must be an integer"),
        (11, "fermat", "short", ValueError, "'dgk', 'bp', 'shortest', or a list"),
        (11, "fermat", 9, TypeError, "or a list"),
        (11, "subfield", "dgk", ValueError, "goes with the method 'fermat'"),
        (12, "auto", "shortest", ValueError, "needs an odd r"),
    ],
)
def test_refusals(r, method, chain, error, message):
    with pytest.raises(error, match=message):
        Ring(r).one.inverse(method, chain)
