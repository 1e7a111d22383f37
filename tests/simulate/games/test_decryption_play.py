"""Decryption's secrets, its greedy player, and whole games."""

import random
from collections import Counter

import pytest
from tabletop import Tabletop, assert_figures_agree, assert_replay_is_as_stored

import evenhand as eh
from simulate import NO_CARD, Stream
from simulate.games.decryption.rules import fits
from simulate.games.decryption.secret_rules import FAMILY, RuleSet, in_words, includes, size_of
from simulate.games.decryption.state import Kind, Phase
from simulate.records.live import new


def members(rules):
    return {rule for rule in range(len(FAMILY)) if includes(rules, rule)}


def positions(table, seed=1):
    """Each move of a random game, before it is made."""
    rng = random.Random(seed)
    while not table.state.over:
        move = rng.choice(table.moves())
        yield move
        table.referee.apply(table.state, move)


def imagine(table, key):
    rng, world = new(table.variant.game.shape(Stream)), table.variant.new_state()
    rng.restart(key, 0)
    table.referee.deal_afresh(table.view(), world, rng)
    return world


def seen_from(table, state, seat):
    view = table.variant.new_state()
    table.referee.show(state, seat, view)
    return repr(view)


def first_wins(*players, **options):
    return eh.run("decryption", players, seed=1, **options).to_dict()["players"][0]["win"]


def test_a_set_of_rules_is_counted_in_every_word():
    rng = random.Random(1)
    sets = [RuleSet(*(rng.getrandbits(50) for _ in range(4))) for _ in range(50)]
    for rules in (*sets, RuleSet(*[2**50 - 1] * 4)):
        assert size_of(rules) == len(members(rules)) == sum(word.bit_count() for word in rules)


def test_a_view_shows_no_rival_its_rule_or_its_label():
    table = Tabletop("decryption")
    next(move for move in positions(table) if table.state.turns)
    secrets = [
        (seat.secret, seat.final_rule, seat.final_rule_strictness) for seat in table.view(2).seats
    ]
    assert [all(secret) for secret in secrets] == [any(secret) for secret in secrets]
    assert [any(secret) for secret in secrets] == [False, False, True, False]


@pytest.mark.parametrize("seed", range(4))
def test_the_possible_rules_are_those_that_agree_with_every_card_shown(seed):
    table = Tabletop("decryption", seed=seed, hands=1, max_clauses=3)
    state, rules = table.state, table.rules
    agreeing, stuck = {}, {}

    def shown(seat, last, card, does):
        agreeing[seat] = {rule for rule in agreeing[seat] if fits(rules, rule, last, card) == does}

    for move in positions(table, seed):
        for seat, expected in agreeing.items():
            assert state.seats[seat].secret in members(state.seats[seat].possible) == expected
        mover, own, rival = state.to_move, state.seats[state.to_move], state.seats[move.target]
        if move.kind == Kind.START:
            first = table.variant.rows[move.card]
            odd = "odd" if first["number"] % 2 else "even"
            met = {f"only {first['colour']}", f"only {first['shape']}s", f"only {odd} numbers"}
            agreeing[mover] = {
                rule
                for rule in range(1, len(FAMILY))
                if all(one in met for one in in_words(rule).split(", and ") if "only" in one)
            }
            shown(mover, move.card, move.amount, True)
        elif move.kind == Kind.GUESS:
            last = rival.row.top
            shown(move.target, last, move.card, fits(rules, rival.secret, last, move.card))
        elif move.kind in (Kind.LAY, Kind.TAKE):
            card = move.card if move.kind == Kind.LAY else state.discards.top
            shown(mover, own.row.top, card, True)
        elif move.kind == Kind.KEY_GENERATOR:
            stuck.pop(move.target, None)
        elif move.kind == Kind.DISCARD and state.phase == Phase.ANSWER:
            stuck[mover] = own.row.top
        if mover in stuck and move.card != NO_CARD:
            shown(mover, stuck[mover], move.card, False)


def test_the_table_cannot_tell_who_could_have_taken_a_discard():
    def views(rule):
        """What seat 2 sees, when asked and afterwards, if seat 1 has this rule."""
        table = Tabletop("decryption", 3)
        rule_for = {in_words(rule): rule for rule in range(1, 88)}
        for seat, words in zip(table.state.seats, ("only red", rule, "only red"), strict=True):
            table.put(seat.hand, "Red circle 1", "Red circle 2", "Red square 3")
            table.play(Kind.RULE, amount=rule_for[words])
            table.play(Kind.START, "Red circle 1", amount=table.card("Red circle 2"))
        table.play(Kind.DISCARD, "Red square 3")
        asked = []
        while table.state.phase == Phase.OFFER:
            asked.append(table.state.to_move)
            when_asked = seen_from(table, table.state, 2)
            table.play(Kind.LEAVE)
        return asked, when_asked, seen_from(table, table.state, 2)

    could, could_not = views("only red"), views("only circles")
    assert (could[0], could_not[0]) == ([1, 2], [2])
    assert could[1:] == could_not[1:]


@pytest.mark.parametrize("seats", [3, 6])
def test_an_imagined_table_agrees_with_the_view_at_every_move(seats):
    phases, stuck = set(), 0
    for seed in range(4):
        table = Tabletop("decryption", seats, seed=seed, hands=2)
        state = table.state
        for key, _ in enumerate(positions(table)):
            world = imagine(table, key)
            phases.add(state.phase)
            assert seen_from(table, world, state.to_move) == seen_from(table, state, state.to_move)
            for seat in world.seats:
                assert not seat.row or includes(seat.possible, seat.secret)
                if seat.stuck_after != NO_CARD:
                    stuck += len(seat.hand)
                    last = seat.stuck_after
                    assert not any(fits(table.rules, seat.secret, last, card) for card in seat.hand)
    assert stuck
    assert phases == set(Phase)


def test_each_possible_rule_is_imagined_as_often():
    table = Tabletop("decryption", 2)
    next(move for move in positions(table) if table.state.turns)
    possible = members(table.state.seats[1].possible)
    drawn = Counter(imagine(table, key).seats[1].secret for key in range(60 * len(possible)))
    assert drawn.keys() == possible
    assert 30 < min(drawn.values()) <= max(drawn.values()) < 90


def test_random_play_agrees_with_a_separate_implementation():
    assert_figures_agree(
        eh.run("decryption", "random", games=20_000, seed=1),
        bonuses=(1.1593, 0.0093),
        correct_guesses=(10.07, 0.036),
        end_scored=1,
        guesses=(48.382, 0.038),
        seat0_score=(33.299, 0.055),
        seat0_win=(0.24927, 0.0042),
        turns=72,
    )


def test_greedy_beats_three_random_seats():
    assert first_wins("greedy", *["random"] * 3, games=4000)["low"] > 0.65


def test_greedy_gains_by_choosing_its_rule():
    assert first_wins("greedy:variety=1", *["greedy"] * 3, games=1000)["high"] < 0.15


def test_greedy_deduces_and_denies_bonuses_even_when_rules_are_picked_by_lot():
    games = eh.run("decryption", "greedy:variety=1", games=500, seed=1).games
    assert games.correct_guesses.sum() > 0.35 * games.guesses.sum()  # By chance, a fifth are.
    assert games.bonuses.mean() < 0.1


def test_greedy_picks_strict_rules_when_only_wrong_guesses_score():
    def commonest(**rules):
        seats = eh.run("decryption", "greedy", games=100, seed=1, rules=rules).seats
        return seats.final_rule_strictness.mode()[0]

    assert (commonest(), commonest(pickup_points=0, correct_points=0)) == ("loose", "strict")


def test_the_report_gives_results_by_kind_of_rule():
    run = eh.run("decryption", "greedy", games=1000, seed=1, rules={"hands": 1})
    scores = {row["value"]: row["score"] for row in run.to_dict()["labels"]}
    assert len(scores) == 6 + 3
    assert scores["loose"]["low"] > scores["strict"]["high"]
    assert "shows no cause" in str(run)


@pytest.mark.parametrize("players", ["random", "greedy"])
@pytest.mark.parametrize(
    ("seats", "rules"),
    [
        (6, {"hand_size": 2, "hands": 500, "max_clauses": 1}),
        (6, {"hand_size": 13}),  # No draw pile.
        (2, {"hand_size": 52, "hands": 100, "numbers": 12}),  # The most turns.
        (6, {"hand_size": 100, "numbers": 100, "key_generators": 98, "max_clauses": 3, "hands": 1}),
        (3, {"bonus_below": 1000, "bonus_points": 1000, "wrong_points": 1000, "numbers": 6}),
        (2, {"bonus_below": 0, "bonus_points": 0, "wrong_points": 0, "key_generators": 0}),
        (4, {"Red circle 1.count": 200, "Blue square 2.count": 0}),
    ],
)
def test_games_finish_at_the_bounds_of_the_rules(seats, rules, players):
    run = eh.run("decryption", players, seats=seats, rules=rules, games=4, seed=1)
    assert set(run.games.end) == {"scored"}
    assert run.seats.win.sum() == pytest.approx(4)


def test_a_replay_gives_rules_in_words():
    moves = eh.replay("decryption", "random", seed=1).to_dict()["moves"]
    told = {move["text"].split('"')[1] for move in moves if move["kind"] == "rule"}
    assert told and told <= {in_words(rule) for rule in range(1, 88)}


def test_the_stored_replay():
    assert_replay_is_as_stored("decryption")
