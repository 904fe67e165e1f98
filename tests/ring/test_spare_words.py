"""An operator reuses the array of an element that has died, but never one that is in sight."""

import weakref

import pytest

from gf2ring import Ring


@pytest.mark.parametrize("look", [lambda w: w, lambda w: w[1:], memoryview])
def test_words_that_outlive_their_element_keep_their_value(look):
    x = Ring(200).from_support([70])
    seen = look((x * x).words)
    before = bytes(seen)
    assert any(before)
    assert (x + x, x * x * x) == (0, x.ring.from_support([10]))
    assert bytes(seen) == before


def test_a_weak_reference_dies_with_the_element():
    x = Ring(200).from_support([70])
    square = x * x
    weak = weakref.ref(square._words)
    del square
    assert weak() is None
