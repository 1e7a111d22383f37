"""Cards are dealt to slots that take only some of them, about evenly among the ways that fit."""

from collections import Counter
from itertools import permutations
from random import Random

import pytest

from simulate.model.streams import Stream
from simulate.play.matching import new_matching
from simulate.records.live import new
from simulate.records.shapes import shape_of


def distance_from_uniform(allowed, cards, required, deals):
    """`allowed` has each slot's cards, and `required` those that must be in some slot."""
    matching, rng = new_matching(cards, 1), new(shape_of(Stream))
    for slot, names in enumerate(allowed):
        matching.ruled_out[slot] = sum(1 << card for card in range(cards) if card not in names)
        matching.add(slot, 0b11)
    matching.slots = len(allowed)
    for card in range(cards):
        matching.add(card, 0b10 if card in required else 0b01)
    exact = {
        deal
        for deal in permutations(range(cards), len(allowed))
        if required <= set(deal) and all(map(set.__contains__, allowed, deal))
    }
    found = Counter()
    for _ in range(deals):
        matching.solve(rng)
        found[tuple(matching.mates[slot] - len(allowed) for slot in range(len(allowed)))] += 1
    assert set(found) <= exact
    return sum(abs(found[deal] / deals - 1 / len(exact)) for deal in exact) / 2, len(exact)


@pytest.mark.parametrize("seed", range(6))
def test_random_constraints_are_met_about_evenly(seed):
    rng = Random(seed)
    real = rng.sample(range(6), 4 + seed % 3)
    allowed = [{card, *rng.sample(range(6), 2)} for card in real]
    distance, ways = distance_from_uniform(allowed, 6, set(real[: seed % 2 * 2]), 250)
    assert distance < 0.04 + 0.4 * (ways / 250) ** 0.5  # The second term is sampling noise.


def test_the_only_deal_that_fits_is_always_found():
    staircase = [set(range(slot, 8)) for slot in range(8)]
    assert distance_from_uniform(staircase, 8, set(), 10) == (0, 1)
