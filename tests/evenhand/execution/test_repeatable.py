"""The same seed gives the same games, and nothing else does. On every built-in game."""

import os
import subprocess
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from built_ins import GAMES, RUNNER, players_of
from scipy.stats import chisquare

import evenhand as eh
from evenhand.execution import dispatcher
from evenhand.execution.transcript import transcribe
from evenhand.plans.plan import make_plan
from evenhand.studies.check.played import PlayedGames
from simulate.model.streams import deal_key

every_game = pytest.mark.parametrize("name", GAMES)
UNLIKELY = 1e-4


def mixed(name):
    """A table with the game's strategies in turn."""
    players = players_of(name)
    return [players[seat % len(players)] for seat in range(GAMES[name].usual_seats)]


@every_game
def test_tables_do_not_depend_on_jobs_or_on_the_length_of_the_run(name, monkeypatch):
    monkeypatch.setattr(dispatcher, "SMALL_WORK", 0)
    for player in players_of(name):
        short = eh.run(name, player, games=6, seed=3, jobs=1)
        long = eh.run(name, player, games=18, seed=3, jobs=3)
        pd.testing.assert_frame_equal(short.games, long.games.head(len(short.games)))
        pd.testing.assert_frame_equal(short.seats, long.seats.head(len(short.seats)))


DIGESTS = """
import hashlib
from evenhand.plans.plan import make_plan
from evenhand.execution.runner import Runner
from simulate.loading import built_in_names
for name in built_in_names():
    arrays = Runner(1, False).columns(make_plan(name, seed=3), 20).arrays.values()
    print(name, hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest())
"""


def test_tables_do_not_depend_on_the_hash_seed():
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", DIGESTS], env=os.environ | {"PYTHONHASHSEED": seed}, text=True
        )
        for seed in "12"
    )
    assert first == second
    assert len(first.splitlines()) == len(GAMES)


def openings(name, player, seed, games=6):
    played = PlayedGames(RUNNER, make_plan(name, player, seed=seed))
    return [played.facts(played.state_at(played.record([index], 1)[0])) for index in range(games)]


@every_game
def test_neighbouring_seeds_share_no_deals(name):
    deals = [str(facts) for seed in (1, 2, 3) for facts in openings(name, "random", seed)]
    assert len(set(deals)) == len(deals)
    assert len({deal_key(seed, deal) for seed in range(30) for deal in range(30)}) == 900


@every_game
def test_changing_a_bot_changes_neither_the_deal_nor_the_luck_of_the_same_moves(name):
    assert openings(name, "random", 1) == openings(name, "greedy", 1)
    # A bot that throws dice at every move leaves the table as if its moves were read from a list.
    played = PlayedGames(RUNNER, make_plan(name, "greedy:mistakes=0.5", seed=1))
    deal, *later = played.record([0], 60)
    state = played.state_at(deal)
    for position in later:
        played.referee.apply(state, position.before.move)
        if position.moves:
            assert played.facts(state) == played.facts(played.state_at(position))


@every_game
def test_seats_rotate_and_a_game_replays_alone(name):
    plan = make_plan(name, mixed(name), seed=5)
    games, seats = RUNNER.tables(plan, 3)
    if len(set(plan.variant.sides)) == plan.variant.seats:
        sittings = pd.crosstab(seats["player"], seats["seat"])
        assert (sittings.nunique(axis=1) == 1).all()
    last = len(games) - 1
    alone, rows = transcribe(RUNNER, plan, last), seats[seats["game"] == last]
    assert (alone.turns, alone.end) == tuple(games.loc[last, ["turns", "end"]])
    assert (alone.players, alone.score) == (list(rows["player"]), list(rows["score"]))


@pytest.mark.parametrize("name", [name for name, game in GAMES.items() if game.card])
def test_a_shuffle_of_the_games_cards_is_uniform(name):
    played = PlayedGames(RUNNER, make_plan(name, "random", seed=1))
    state, orders = played.variant.new_state(), Counter()
    pile = played.variant.piles(state)[0]
    cards = range(min(4, len(played.variant.rows), played.variant.room))
    for deal in range(2400):
        state.put_back(pile)
        for card in cards:
            state._put(card, pile, 0)
        state._shuffles.restart(deal_key(1, deal), 0)
        state.shuffle(pile)
        orders[tuple(pile)] += 1
    assert len(orders) == np.prod(range(1, len(cards) + 1))
    assert chisquare(list(orders.values())).pvalue > UNLIKELY


@every_game
def test_random_favours_no_place_in_the_list_of_moves(name):
    played = PlayedGames(RUNNER, make_plan(name, "random", seed=1))
    choices = [one for one in played.record(range(10**6), 1500) if len(one.moves) > 1]
    for place in (0, -1):
        odds = np.array([1 / len(one.moves) for one in choices])
        picked = sum(one.chosen == place % len(one.moves) for one in choices)
        assert abs(picked - odds.sum()) < 4 * np.sqrt((odds * (1 - odds)).sum())
