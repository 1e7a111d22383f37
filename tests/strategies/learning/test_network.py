import math
from dataclasses import replace
from enum import IntEnum, auto
from itertools import pairwise
from types import SimpleNamespace
from typing import Annotated

import numpy as np
import pytest

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan
from simulate.play.setup import new_moves, new_referee
from simulate.records.live import set_fields
from strategies.learning import gradients, practice, watching
from strategies.learning.columns import card_names
from strategies.learning.inputs import FIRST_HEAD, LEAD_SLOPE, MOST_COPIES, SECOND_LAYER, Form
from strategies.learning.lookahead import choose, judge_move, judge_view
from strategies.learning.player import Adviser


class Kind(IntEnum):
    PLAY = auto()
    BID = auto()


class End(IntEnum):
    DONE = auto()


class Card(eh.GameCard):
    rank: int


class Rules(eh.GameRules):
    bids: int = eh.stated(3, "Amounts to choose from", 1, 5000)
    cards: eh.Shared[Card]


class Seat(eh.Record):
    hand: eh.Hand
    debt: eh.Int8
    secret: Annotated[int, eh.Seen.BY_OWNER]


class State(eh.Table):
    deck: eh.DrawPile
    played: eh.Pile
    seats: eh.Seats[Seat]
    flags: int
    wide: eh.Int32
    share: eh.Float32
    last: int = eh.NO_CARD
    kind: Kind
    bids: Annotated[eh.List[eh.Int16], 8]
    unused: int


def set_up(state, rules):
    for seat in state.seats:
        seat.secret = state.chance.roll(4)
        for _ in range(3):
            state.draw(state.deck, seat.hand)
    state.begin_turn(0)


def list_moves(state, rules, moves):
    for card in state.seats[state.to_move].hand.names():
        moves.add(Kind.PLAY, card, target=state.turns % 2)
    for amount in range(rules.bids):
        moves.add(Kind.BID, amount=amount)


def apply(state, rules, move):
    me, state.kind = state.seats[state.to_move], move.kind
    if move.kind == Kind.PLAY:
        state.play_card(me.hand, move.card, state.played)
        state.last = move.card
        state.bids.clear()
    else:
        me.debt -= move.amount % 3
        state.bids.append(move.amount + 1)
    state.flags |= 1 << state.chance.below(40)
    state.wide, state.share = state.chance.below(5000), state.chance.random()
    if state.turns == 7:
        state.finish(End.DONE, state.chance.below(rules.seats))
    state.begin_turn(state.next_seat)


def inputs(view, rules, numbers):
    numbers.append(sum(rules.cards[card].rank for card in view.played))


DECK = [{"name": name, "count": 4, "rank": rank} for rank, name in enumerate("ABCD", 1)]
GAME = eh.Game(
    name="medley",
    seats=3,
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck=DECK,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    inputs=inputs,
    progress=lambda state, rules, seat: state.seats[seat].debt,
)


def trained(games=40, interpreted=True, game=GAME, **options):
    plan = make_plan(game, f"learned:games={games}", seed=1, **options)
    with Runner(1, False, interpreted=interpreted) as runner:
        return runner.ready(plan).entrants[0].knowledge, plan.variant


@pytest.fixture(scope="module")
def medley():
    """A player whose weights are all at random, so that each one matters."""
    player, variant = trained()
    weights = np.random.default_rng(1).normal(0, 0.05, player.weights.shape).astype(np.float32)
    return replace(player, weights=weights, sharpness=1.0), variant


def positions(variant, key=5):
    """Each view of one game, with the referee, the whole state and the moves."""
    referee, state, moves = new_referee(variant), variant.new_state(), new_moves(variant.game)
    referee.deal(state, key)
    while not state.over:
        referee.list_moves(state, moves)
        referee.show(state, state.to_move, referee.view)
        yield referee, state, moves
        referee.apply(state, moves[(key + state.turns) % len(moves)])


def named_inputs(player, variant, state, seat):
    mind, rows = player.workspace(variant), np.zeros((player.inputs.starts[-1], 1), np.float32)
    for term in mind.terms[: judge_view(new_referee(variant), mind, state, seat).stop_term]:
        rows[term.row] += term.value
    return {key: (one, part[:, 0]) for key, (one, part) in player.inputs.blocks(rows).items()}


def test_each_sort_of_field_reaches_the_network_with_the_seat_that_looks_first(medley):
    for _, state, _ in positions(medley[1]):
        me = state.to_move
        given = named_inputs(*medley, state, me)

        def number(path, given=given):
            one, values = given[path, Form.NUMBER]
            return values[1:] @ one.knots

        assert number("seats[1].debt") == state.seats[(me + 1) % 3].debt
        assert number("seats[0].secret") == state.seats[me].secret
        assert number("wide") == pytest.approx(state.wide, abs=0.01)
        assert number("share") == pytest.approx(state.share, abs=1e-6)
        assert number("kind") == state.kind
        assert number("bids[0]") == (state.bids[0] if state.bids else 0)
        assert number("game.inputs[0]") == sum(card + 1 for card in state.played)
        assert (
            sum(1 << int(bit) for bit in given["flags", Form.BITS][1].nonzero()[0]) == state.flags
        )
        assert list(given["last", Form.CARD][1]) == [card == state.last for card in range(4)]
        copies = [state.seats[me].hand.count(card) for card in range(4)]
        assert given["seats[0].hand", Form.PILE][1] == pytest.approx(np.log2(np.add(copies, 1)))
        tally = given["bids", Form.TALLY][1].reshape(-1, MOST_COPIES).sum(axis=1)
        assert list(tally) == [min(state.bids.count(bid), MOST_COPIES) for bid in range(4)]
    assert not {"unused", "seats[1].secret", "seats[1].hand", "deck"} & {path for path, _ in given}


def test_changing_only_what_a_seat_cannot_see_never_changes_its_chances(medley):
    adviser, rng = Adviser(*medley), medley[1].new_state().chance
    for referee, state, moves in positions(medley[1]):
        chances, rival = adviser.move_chances(referee.view, moves), state.next_seat
        referee.deal_afresh(referee.view, referee.world, rng)
        referee.world.seats[rival].secret = state.seats[rival].secret + 1
        referee.show(referee.world, state.to_move, referee.view)
        assert adviser.move_chances(referee.view, moves) == chances
        referee.view.share += 0.25
        assert adviser.move_chances(referee.view, moves) != chances
        assert sum(adviser.win_chances(referee.view)) == pytest.approx(1)


def test_a_player_knows_cards_by_name_and_keeps_its_mind_when_knots_are_refined(medley):
    player, variant = medley
    other = make_plan(
        GAME, "random", deck=[*DECK[::-1], {"name": "E", "count": 0, "rank": 2}]
    ).variant
    finer = [
        one._replace(step=one.step / 2, count=2 * one.count + 3) if one.form == Form.NUMBER else one
        for one in player.inputs.each
    ]
    there = player.with_inputs(replace(player.inputs, cards=card_names(other), each=tuple(finer)))
    assert there.weights.shape != player.weights.shape
    for referee, _, moves in positions(variant):
        expected = Adviser(player, variant).move_chances(referee.view, moves)
        assert Adviser(there, variant).move_chances(referee.view, moves) == pytest.approx(
            expected, abs=1e-5
        )


def test_a_view_read_by_its_changes_is_judged_as_one_read_whole(medley):
    player, variant = medley
    # The game's own inputs are not worked out again after a move.
    each = tuple(one for one in player.inputs.each if not one.path.startswith(("game", "len(game")))
    player = player.with_inputs(replace(player.inputs, each=each))
    mind, other, spare = player.workspace(variant), player.workspace(variant), new_referee(variant)
    for referee, state, moves in positions(variant):
        choose(referee, mind, referee.view, moves, variant.new_state().chance)
        for move in moves:
            referee.copy(state, referee.world)
            referee.apply(referee.world, move)
            mind.standings.measure(referee, referee.world, False)
            by_changes = list(judge_move(referee, mind, referee.view, referee.world).values)
            whole = list(judge_view(spare, other, referee.world, state.to_move).values)
            assert by_changes == pytest.approx(whole, abs=1e-4)


def test_the_gradient_agrees_with_finite_differences(medley):
    player, variant = medley
    network = player.network(variant)
    learner, rng = practice.new_learner(variant, network), variant.new_state().chance
    settings = {"entropy_bonus": 0.3, "td_lambda": 0.7, "policy_lambda": 0.25, "revival": 0.2}
    settings["least_chance"] = 0.01
    set_fields(learner, long_game=99, lead_scale=(0.0, 0.2), **settings)
    job, notes = SimpleNamespace(seed=1, first_game=0, row=0), SimpleNamespace(learner=learner)
    for referee, state, moves in positions(variant):
        job.made, job.chosen = state.turns, choose(referee, learner, referee.view, moves, rng)
        watching.try_moves(job, referee, state, moves, notes)
    final = [-1.0, 1.0, -1.0]
    set_fields(learner.ending, values=final + [0.0] * 13)
    learner.is_over = True
    decisions = list(learner.decisions[: learner.decision_count])

    def total(weights, *records):
        terms = [term for one in records for term in learner.terms[one.first_term : one.stop_term]]
        return sum(weights[term.row] * term.value for term in terms)

    def last_layer(weights, *judgements):
        sums = total(weights, *judgements)
        sums[0] = 1
        first = np.maximum(sums, 0)
        second = np.maximum(first @ weights[SECOND_LAYER:FIRST_HEAD], 0)
        second[0] = 0
        return first + player.leak * np.minimum(sums, 0) + second

    def options_of(decision):
        return learner.options[decision.first_option : decision.stop_option]

    def log_chances(policy, decision):
        last = last_layer(policy, decision.before)
        gains = [
            SimpleNamespace(first_term=option.first_gain, stop_term=option.stop_gain)
            for option in options_of(decision)
        ]
        terms = zip(options_of(decision), gains, strict=True)
        scores = np.array([total(policy, *both) @ last for both in terms])
        return scores - np.log(np.exp(scores).sum())

    def heads(critic, *judgements):
        last, leads = last_layer(critic, *judgements), np.array(list(judgements[-1].leads))[:3]
        return critic[FIRST_HEAD : FIRST_HEAD + 3] @ last + leads * (critic[LEAD_SLOPE] @ last)

    # The targets and the advantages are constants, worked out with the weights as they are.
    start, fixed = player.weights.astype(float), []
    returns = {seat: np.roll(final, -seat) for seat in range(3)}
    for decision in reversed(decisions):
        options, later = options_of(decision), returns[decision.seat]
        after, expected = (
            np.array(list(one))[:3] for one in (decision.after.values, decision.expected)
        )
        logs = log_chances(player.inputs.networks(start)[0], decision)
        advantages = np.array([one.value - expected[0] if one.is_likely else 0 for one in options])
        on_logs = np.exp(logs) * advantages
        on_logs[decision.chosen] += 0.25 * (later[0] - after[0])
        if not options[decision.chosen].is_likely:
            on_logs[decision.chosen] += after[0] - expected[0]
        sampled = options[decision.sampled]
        assert sampled.score > gradients.LOWEST_SCORE
        regret = sampled.value - expected[0] - 0.3 * (logs[decision.sampled] - np.exp(logs) @ logs)
        on_logs[decision.sampled] += 0.2 * regret
        returns[decision.seat] = expected + 0.7 * (later - after)
        fixed.append((decision, on_logs, later, returns[decision.seat]))

    def objective(weights):
        (policy, critic), found = player.inputs.networks(weights), 0.0
        for decision, on_logs, later, now in fixed:
            logs = log_chances(policy, decision)
            found += gradients.POLICY_WEIGHT * (on_logs @ logs - 0.3 * np.exp(logs) @ logs)
            judged = [(now, heads(critic, decision.before))]
            if not decision.after.is_final:
                judged.append((later, heads(critic, decision.before, decision.after)))
            for targets, sums in judged:
                found += [1, 1 / 3, 1 / 3] @ (targets * sums - np.log(np.cosh(sums)))
        return found

    learner.learn(learner)
    gradient = np.array([list(row) for row in learner.gradient]) / gradients.UNITS
    assert (gradient.any(axis=1) <= np.array(list(learner.touched))).all()
    rng, views, critic_at = (
        np.random.default_rng(2),
        player.inputs.view_rows,
        player.inputs.starts[-1],
    )
    edges = [0, views.start, views.stop, critic_at, critic_at + views.start, len(start)]
    for first, stop in pairwise(edges):
        for _ in range(2):
            step = np.zeros_like(start)
            step[first:stop] = rng.normal(0, 1e-7, step[first:stop].shape)
            slope = (objective(start + step) - objective(start - step)) / 2
            assert (gradient * step).sum() == pytest.approx(slope, rel=0.01, abs=1e-9)


def test_thousands_of_moves_and_a_game_too_long_to_hold_are_learned_from(monkeypatch):
    monkeypatch.setattr(practice, "HELD_DECISIONS", 3)
    # With a `guess`, no games of so many moves are dealt in Python to learn about the secret.
    game = replace(GAME, guess=lambda world, rules, seat, rng: None)
    player, variant = trained(2, False, game, rules={"bids": 2000})
    referee, _, moves = next(positions(variant))
    chances = Adviser(player, variant).move_chances(referee.view, moves)
    assert len(chances) > 2000
    assert math.fsum(chances) == pytest.approx(1)
