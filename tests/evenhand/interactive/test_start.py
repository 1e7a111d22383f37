import copy
import random

import pytest
from every_game import GAMES

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan
from simulate.play.program import Watcher


def played_out(game, seed=0):
    chooser = random.Random(seed)
    while not game.over:
        game.apply(chooser.randrange(len(game.moves)))
    return game.turns, game.end, game.win, game.score


@pytest.mark.parametrize("name", ["protege", "pig", "duel"])
def test_the_same_moves_make_the_game_that_replay_tells(name):
    chosen = []
    watcher = Watcher(lambda job, *_: chosen.append(job.chosen), compiles=False)
    with Runner(1, False, interpreted=True) as runner:
        runner.columns(make_plan(GAMES[name], "random", seed=5), 1, 3, watcher)
    told = eh.replay(GAMES[name], "random", seed=5, index=3, interpreted=True).to_dict()
    game = eh.start(GAMES[name], seed=5, index=3)
    for index, move in zip(chosen, told["moves"], strict=True):
        assert (game.to_move, game.moves[index].kind.name.lower()) == (move["seat"], move["kind"])
        game.apply(index)
    assert [game.turns, game.end, game.win, game.score] == [
        told[key] for key in ("turns", "end", "win", "score")
    ]
    assert (game.to_move, game.moves) == (None, ())


def test_a_copy_goes_on_apart_and_meets_the_same_luck():
    game = eh.start(GAMES["duel"], seed=1)
    game.apply(0)
    twin, before = copy.deepcopy(game), game.moves
    result = played_out(twin)
    assert (game.over, game.win, game.moves) == (False, None, before)
    assert played_out(game) == result


def test_undo_goes_back_to_the_very_state():
    game = eh.start("pig", seed=1)
    first = played_out(game)
    with pytest.raises(eh.InputError, match="none to undo"):
        while True:
            game.undo()
    assert played_out(game) == first


def test_a_view_hides_the_other_hand_and_stays_as_it_was():
    game = eh.start("protege", seed=1)
    view = game.view(0)
    hand = list(view.seats[0].hand)
    game.apply(0)
    assert list(view.seats[0].hand) == hand
    assert max(hand) < eh.HIDDEN <= min(view.seats[1].hand)


@pytest.mark.parametrize("index", [-1, 99, 0.5, "0", None])
def test_a_move_that_is_not_listed_is_refused(index):
    with pytest.raises(eh.InputError, match="an index from 0 to"):
        eh.start("kuhn", seed=1).apply(index)
