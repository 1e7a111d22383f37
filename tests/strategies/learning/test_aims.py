"""The gaps that a network is told of, against the games' own rules and SciPy's shortest paths."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path

import evenhand as eh
from evenhand.plans.plan import make_plan
from simulate.play.setup import new_moves, new_referee
from simulate.records.live import new
from simulate.records.shapes import shape_of
from strategies.learning.cells import Numbers
from strategies.learning.inputs import MOVE, Form, starting_weights
from strategies.learning.lookahead import choose, judge_move, judge_view
from strategies.learning.player import LearnedPlayer
from strategies.learning.samples import Samples
from strategies.learning.saving import player_bytes, player_from
from strategies.learning.survey import Survey

EXAMPLES = Path(__file__).parents[3] / "examples"
GAMES = {"jewels": 16, "railways": 3, "plague": 2, "dominion": 2}


def positions(variant, games, first=0):
    """Of random play, which buys or builds whenever it can."""
    referee, state, moves = new_referee(variant), variant.new_state(), new_moves(variant.game)
    rng = np.random.default_rng(first)
    for key in range(first, first + games):
        referee.deal(state, key)
        while not state.over and state.turns < 70:
            referee.list_moves(state, moves)
            referee.show(state, state.to_move, referee.view)
            yield referee, state, moves
            liked = [move for move in moves if move.kind.name in ("BUY", "ROUTE")] or list(moves)
            referee.apply(state, liked[rng.integers(len(liked))])


@cache
def untrained(name):
    variant = make_plan(EXAMPLES / f"{name}.py", "random").variant
    samples, numbers = Samples(variant), new(shape_of(Numbers))
    for referee, state, moves in positions(variant, GAMES[name]):
        samples.note(referee.view, state.to_move, numbers, moves)
    player = LearnedPlayer.untrained(variant)
    inputs = Survey(samples).inputs(player.inputs, tries_moves=True)
    return replace(player, inputs=inputs, weights=starting_weights(inputs, 1)), variant


def aims_read(name):
    """For some positions: the state, the rules, and each aim's terms."""
    player, variant = untrained(name)
    mind, spare = player.workspace(variant), new_referee(variant)
    for number, (_, state, _) in enumerate(positions(variant, 1, first=99)):
        if number % 3 == 0:
            rows = np.zeros((player.inputs.starts[-1], 1))
            for term in mind.terms[: judge_view(spare, mind, state, state.to_move).stop_term]:
                rows[term.row] += term.value
            blocks = player.inputs.blocks(rows).items()
            yield state, variant.rules, {path: part[:, 0] for (path, _), (_, part) in blocks}


def summary(gaps, worths=1.0):
    quick, slow = (worths * rate ** np.array(gaps, float) for rate in (0.5, 0.8))
    found = [quick.sum() / 2, quick.max(initial=0), slow.sum() / 2, slow.max(initial=0)]
    return pytest.approx(found, abs=1e-5)


def test_it_finds_what_cards_cost_and_reads_what_each_seat_lacks():
    for state, rules, read in aims_read("jewels"):
        me, rival = state.players[state.to_move], state.players[state.next_seat]
        shared = [rules.cards[card] for row in state.rows for card in row]
        cards = [*shared, *(rules.cards[card] for card in me.reserved)]
        points = np.array([card.points for card in cards], float)
        points /= np.sqrt(np.mean([card.points**2 for card in rules.cards]))
        assert read["<cost of cards for 0>"][:4] == summary([me.lacks(card) for card in cards])
        assert read["<cost of cards for 0>"][4:] == summary(list(map(me.lacks, cards)), points)
        wishes = [
            sum(max(0, count - rival.discounts[gem]) for gem, count in patron.wishes.items())
            for patron in state.patrons
        ]
        assert read["<cost of Patron for 1>"] == summary(wishes)


def test_it_reads_the_routes_that_each_goal_still_needs():
    gaps_seen = set()
    for state, rules, read in aims_read("railways"):
        seat, lengths = state.to_move, np.full((len(rules.towns),) * 2, np.inf)
        for route in rules.routes:
            if state.owner[route] in (seat, eh.NOBODY):
                lengths[route.start, route.end] = state.owner[route] != seat
        far = shortest_path(csgraph_from_dense(lengths, null_value=np.inf), directed=False)
        goals = [rules.cards[card] for card in state.players[seat].goals]
        ends = [[state.players[seat].home, goal.start, goal.end] for goal in goals]
        gaps = [far[[int(town) for town in towns]].sum(axis=0).min() for towns in ends]
        assert read["<way to players[].goals>"][:4] == summary(gaps)
        gaps_seen |= set(gaps)
    assert len(gaps_seen) > 2


def test_it_reads_how_far_a_pawn_is_from_amounts_and_from_other_pawns():
    for state, rules, read in aims_read("plague"):
        here = state.seats[state.to_move].city
        others = [seat.city for number, seat in enumerate(state.seats) if number != state.to_move]
        assert read["<way to seats[].city>"][:4] == summary(
            [rules.map.distance(here, city) for city in others]
        )
        cubes = np.array([list(state.cubes[city]) for city in rules.cities]) / 3
        gaps = [[rules.map.distance(here, city)] for city in rules.cities]
        assert read["<way to cubes[][]>"][:4] == summary(gaps, cubes)


def test_a_game_with_no_map_and_one_currency_has_no_aims():
    assert not any(one.form == Form.AIM for one in untrained("dominion")[0].inputs.each)


@pytest.mark.parametrize("name", GAMES)
def test_a_saved_player_judges_a_view_by_its_changes_as_it_would_whole(name):
    player, variant = untrained(name)
    weights = np.random.default_rng(1).normal(0, 0.03, player.weights.shape).astype(np.float32)
    saved = player_from(player_bytes(replace(player, weights=weights)), "it")
    assert saved.inputs == player.inputs
    mind, other, spare = saved.workspace(variant), saved.workspace(variant), new_referee(variant)
    for number, (referee, state, moves) in enumerate(positions(variant, 1, first=99)):
        if number % 9:
            continue
        judge_view(referee, mind, state, state.to_move)
        for move in list(moves)[::2]:
            referee.copy(state, referee.world)
            referee.apply(referee.world, move)
            mind.standings.measure(referee, referee.world, False)
            by_changes = list(judge_move(referee, mind, referee.view, referee.world).values)
            whole = list(judge_view(spare, other, referee.world, state.to_move).values)
            assert by_changes == pytest.approx(whole, abs=1e-4)


def test_a_move_is_judged_with_the_choices_that_it_opens():
    """Going to the Depot gains nothing by itself. What it lets the seat build does."""
    player, variant = untrained("railways")
    referee, state, moves = next(
        one for one in positions(variant, 1) if one[2][0].kind.name == "PLACE"
    )
    me = state.players[state.to_move]
    me.timber = me.iron = 9
    referee.show(state, state.to_move, referee.view)
    player = replace(player, lead_scale=player.lead_scale._replace(factor=0.05))
    mind = player.workspace(variant)
    choose(referee, mind, referee.view, moves, state.chance)
    depot = next(at for at, move in enumerate(moves) if move.space.name == "Depot")
    assert mind.gains[depot].progress > 0
    rows = np.zeros((player.inputs.starts[-1], 1))
    for term in mind.terms[mind.options[depot].first_gain : mind.options[depot].stop_gain]:
        rows[term.row] += term.value
    assert player.inputs.blocks(rows)[f"{MOVE}<way to players[].goals>", Form.AIM][1].sum() > 0


def test_a_move_that_the_policy_has_ruled_out_is_not_tried():
    player, variant = untrained("jewels")
    player = player.with_inputs(player.inputs)
    policy, _ = player.inputs.networks(player.weights)
    player.inputs.blocks(policy)[f"{MOVE}RESERVE", Form.KIND][1][0, 0] = -2 * player.margin
    referee, state, moves = next(positions(variant, 1))
    before = referee.work.tried
    choose(referee, player.workspace(variant), referee.view, moves, state.chance)
    assert referee.work.tried - before == sum(move.kind.name != "RESERVE" for move in moves) > 9
