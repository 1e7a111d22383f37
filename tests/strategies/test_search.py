import math
from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest
from toys import RACE, ROSHAMBO, race, walker

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan
from simulate.play.program import with_advisers
from simulate.records.live import new
from simulate.records.shapes import shape_of
from strategies.catalog import bot_for, tuned
from strategies.search.halving import NO_ADVICE, Candidates
from strategies.search.tree import NO_NODE, SLOTS, Tree


def wins(game, players, games, **options):
    seats = eh.run(game, players, games=games, seed=1, jobs=1, **options).seats
    return seats.win[seats.player == players[0]]


def in_python(game, players, games, **options):
    return eh.run(game, players, games=games, seed=1, interpreted=True, **options)


def test_search_beats_greedy_at_protege():
    won = wins("protege", ["search:playouts=1000", "greedy"], 160)
    assert won.mean() - 2 * won.sem() > 0.5


def test_search_beats_random_at_connect_four():
    assert wins("connect-four", ["search:playouts=200", "random"], 300).mean() >= 0.98


@pytest.mark.parametrize("rival", ["random", "greedy"])
def test_search_does_not_lose_tic_tac_toe(rival):
    assert wins("tic-tac-toe", ["search:playouts=2000", rival], 300).min() >= 0.5


def test_more_playouts_are_stronger():
    assert wins("connect-four", ["search:playouts=200", "search:playouts=50"], 100).mean() > 0.65


@pytest.mark.parametrize("player", ["search:playouts=30", "search:playouts=300,follow=greedy"])
def test_a_game_owes_nothing_to_the_games_before_it(player):
    plan = make_plan("protege", player, seed=1)
    with Runner(1, False) as runner:
        together = runner.tables(plan, 4).games
        alone = [runner.tables(plan, 1, deal).games for deal in range(4)]
    pd.testing.assert_frame_equal(together, pd.concat(alone, ignore_index=True))


def test_search_plays_the_same_games_compiled_and_as_python():
    options = {"players": "search:playouts=12,horizon=4", "games": 2, "seed": 1}
    compiled, python = (eh.run("protege", interpreted=slow, **options) for slow in (False, True))
    pd.testing.assert_frame_equal(compiled.games, python.games)


def test_search_goes_on_when_its_tree_is_full():
    small = {"rows": 4, "columns": 5, "connect": 4}
    assert wins("connect-four", [f"search:playouts={SLOTS}", "random"], 2, rules=small).min() >= 0.5
    tree = new(shape_of(Tree))
    tree.clear(8)
    slots = [tree.reach(key) for key in range(16, 16 * 10, 16)]
    assert len(set(slots[:8])) == 8
    assert slots[8] == NO_NODE
    assert tree.reach(32) == slots[1]


@pytest.mark.parametrize("playouts", [1, 2, 3])
def test_the_fewest_playouts_still_give_a_move(playouts):
    assert len(in_python(RACE, f"search:playouts={playouts}", 2).games) == 2


def test_the_tree_foresees_the_best_reply():
    # The second seat sees the first one's sign, so it always wins.
    assert in_python(ROSHAMBO, "search:playouts=12", 6).seats.groupby("seat").win.mean()[1] == 1


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_progress_on_any_scale_guides_a_team_that_playouts_never_see_win(scale):
    rules = {"teams": 1, "goal": 30, "max_turns": 60, "scale": scale}
    assert in_python(RACE, "random", 5, rules=rules).seats.win.isna().all()
    assert (in_python(RACE, "search:playouts=40,horizon=3", 2, rules=rules).seats.win == 1).all()


def test_without_progress_the_score_judges_a_playout_that_is_cut_short():
    rules = {"goal": 30, "max_turns": 30}
    run = in_python(race(progress=None), "search:playouts=30,horizon=3", 2, seats=1, rules=rules)
    assert (run.seats.win == 1).all()


def test_partners_search_for_their_side():
    players = ["search:playouts=30,horizon=4", "walker"] * 2
    seats = in_python(RACE, players, 8, rules={"teams": 2, "max_turns": 200}).seats
    assert seats.win[seats.player == players[0]].mean() > 0.8


def test_search_keeps_to_a_habit():
    run = in_python(RACE, "search:playouts=10,never=run+rest", 2, seats=1)
    assert list(run.games.turns) == [6, 6]


def test_an_adviser_forgets_one_seat_before_it_plays_another():
    class Notes(eh.Record):
        seat: int = -1

    asked = Counter()

    def greedy(view, moves, rng, memory: Notes):
        assert memory.seat in (-1, view.to_move)
        memory.seat = view.to_move
        asked[view.to_move] += 1
        return 1

    in_python(race(strategies=[greedy]), "search:playouts=8,follow=greedy", 2, seats=3)
    assert set(asked) == {0, 1, 2}


def test_an_adviser_that_looks_ahead_does_not_disturb_the_search():
    run = in_python(RACE, "search:playouts=12,follow=greedy,horizon=3", 3, seats=1)
    assert (run.games.turns <= 6).all()


def test_greedy_is_compiled_only_if_it_is_followed():
    plain = bot_for(RACE, "search")
    follower = tuned(plain, {"follow": "greedy"})
    assert [bot.strategy.name for bot in with_advisers([plain])] == ["search"]
    assert [bot.strategy.name for bot in with_advisers([follower])] == ["search", "greedy"]
    assert tuned(follower, {"follow": "random"}).adviser is None
    with pytest.raises(eh.InputError, match="this game has none"):
        bot_for(ROSHAMBO, "search:follow=greedy")


def test_the_cost_follows_the_settings():
    def cost(settings):
        return bot_for(RACE, f"search:{settings}").cost

    assert cost("playouts=400") == 4 * cost("playouts=100")
    assert cost("follow=greedy") > 2 * cost("follow=random")
    assert cost("horizon=5") < cost("horizon=50")


def test_a_game_may_set_the_defaults_of_its_search():
    game = replace(RACE, strategies=[eh.tuned_search(playouts=7, follow="greedy")])
    assert bot_for(game, "search").setting("playouts") == 7
    assert bot_for(game, "search").adviser.name == "greedy"
    assert bot_for(game, "search:follow=random").adviser is None
    assert bot_for(replace(RACE, strategies=[walker]), "search").setting("playouts") == 200
    with pytest.raises(eh.InputError, match="Did you mean 'playouts'"):
        eh.tuned_search(playout=7)


@pytest.mark.parametrize("advice", [NO_ADVICE, 2])
def test_every_move_is_as_likely_to_be_a_candidate_and_to_win_a_tie(advice):
    candidates, rng = new(shape_of(Candidates)), new(shape_of(eh.Stream))
    first, drawn, draws = Counter(), Counter(), 2000
    for _ in range(draws):
        candidates.draw(5, 3, advice, rng)
        places = [candidates.place(rank) for rank in range(3)]
        assert len(set(places)) == 3
        assert advice in (NO_ADVICE, places[0])
        first[places[candidates.advised]] += 1
        drawn.update(places[candidates.advised :])
    others = 5 - candidates.advised
    for tally in (first, drawn):
        assert len(tally) == others
        assert max(abs(n - tally.total() / others) for n in tally.values()) < 2 * math.sqrt(draws)


@pytest.mark.parametrize(("leads", "chosen"), [([0.5], 0), ([0.5, -0.5, 0.5], 0), ([0.5] * 9, 1)])
def test_the_advice_stands_unless_it_is_convincingly_beaten(leads, chosen):
    candidates = new(shape_of(Candidates))
    candidates.draw(2, 2, 0, new(shape_of(eh.Stream)))
    for lead in leads:
        candidates.note(1, lead)
    candidates.halve()
    assert (candidates.size, candidates.place(0)) == (1, chosen)


def test_search_follows_a_greedy_that_the_game_lists_unless_told_otherwise():
    game = race(strategies=[eh.Strategy(walker, "greedy")])
    assert bot_for(game, "search").adviser.strategy.function is walker
    assert bot_for(game, "search:follow=random").adviser is None
    guided = bot_for(game, "search:games=9,follow=learned,playouts=5")
    assert (guided.adviser.setting("games"), guided.setting("playouts")) == (9, 5)
    assert tuned(guided, {"follow": "greedy"}).adviser.name == "greedy"


def test_progress_that_misleads_does_not_turn_a_search_from_a_sure_win():
    game = race(
        strategies=[eh.Strategy(walker, "greedy")],
        progress=lambda state, rules, seat: -state.steps[seat],
        goal=eh.Goal.WIN,
    )
    run = in_python(game, "search:playouts=60,horizon=1", 2, seats=1, rules={"max_turns": 7})
    assert (run.seats.win == 1).all()
