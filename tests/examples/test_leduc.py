"""Leduc poker against the figures that OpenSpiel 2.0 gives for its `leduc_poker`."""

import pytest

from benchmarks import leduc


@pytest.fixture(scope="module")
def tree():
    return leduc.whole_tree()


def test_the_views_are_the_936_information_states(tree):
    assert [len(states) for states in tree.states] == [468, 468]


def test_the_first_seat_loses_by_the_known_amount(tree):
    assert leduc.first_seats_value(tree) == pytest.approx(-0.085606, abs=1e-6)


def test_random_play_is_exploited_by_the_known_amount(tree):
    assert leduc.exploitability(tree, leduc.at_random) == pytest.approx(2.373611, abs=1e-6)


def test_the_club_player_is_far_harder_to_exploit(tree):
    assert leduc.exploitability(tree, leduc.club_policy()) < 0.3
