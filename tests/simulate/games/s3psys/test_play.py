"""Whole games: known figures, odd rules and decks, replays, and how `greedy` plays."""

import random

import pytest
from s3psys_table import Duel, deck_of
from tabletop import assert_figures_agree, assert_replay_is_as_stored

import evenhand as eh
from simulate import Stream
from simulate.games.s3psys import GAME
from simulate.games.s3psys.effects import LARGEST, MOST_TERMS, Term, Thing, write_effect
from simulate.games.s3psys.state import Kind, Type
from simulate.records.live import new
from strategies.games.s3psys import counters_affordable, greedy

EXECUTE, SCRIPT, INSTALL, GAIN, HACK, COUNTER, ALLOW, DISCARD = Kind
RIVALS = ["greedy", "random"]


def test_random_play_agrees_with_a_separate_implementation():
    assert_figures_agree(
        eh.run("s3psys", "random", games=60_000, seed=1),
        counters=(10.768, 0.019),
        end_points=(0.78957, 0.0017),
        end_virus=(0.21043, 0.0017),
        hacks=(3.3343, 0.0071),
        seat0_score=(2.0272, 0.005),
        seat0_win=(0.53332, 0.002),
        turns=(17.725, 0.025),
    )


def test_the_stored_replay():
    assert_replay_is_as_stored("s3psys")


def test_a_replay_tells_how_a_counter_war_came_out():
    duel, told = Duel("Cash Out", bits=(2, 1)), []
    for kind in (SCRIPT, COUNTER, COUNTER):
        before = duel.variant.new_state()
        duel.referee.copy(duel.state, before)
        (move,) = duel.moves(kind)
        duel.play(kind)
        told.append(GAME.describe(before, duel.rules, move, duel.state))
    assert told == [
        "announces the script Cash Out",
        "counters for 1 bit",
        "counters for 2 bits, and plays Cash Out (+2 bits)",
    ]


def only(kind, effect, count=18):
    return [{"name": "Card", "count": count, "type": kind, "effect": effect}]


@pytest.mark.parametrize(
    "deck",
    [
        pytest.param(only("plot", ""), id="blanks"),
        pytest.param(only("script", "+1 action; +1 card"), id="a loop"),
        pytest.param(only("hardware", "-100 actions"), id="no actions"),
        pytest.param(only("hardware", f"+{LARGEST} bits;" * MOST_TERMS), id="riches"),
        pytest.param(only("script", f"+{LARGEST} cards", 4096), id="the whole deck in hand"),
        pytest.param(only("hardware", "+4000 cards; -3999 cards;" * 16, 4096), id="churn"),
    ],
)
def test_a_deck_that_cannot_end_a_game_leaves_it_unfinished(deck):
    games = eh.run("s3psys", RIVALS, games=2, seed=1, deck=deck).games
    assert set(games.end) == {"unfinished"}


def test_effects_that_churn_the_deck_are_cut_off_early():
    deck = only("hardware", "+200 cards; -199 cards;" * 16, 200)
    assert eh.run("s3psys", "random", games=4, seed=1, deck=deck).games.turns.max() < 50


def test_the_largest_numbers_are_counted_exactly():
    duel = Duel(deck=deck_of(Mint="hardware:" + f"+{LARGEST} bits;" * MOST_TERMS))
    duel.put(duel.me.hardware, *["Mint"] * 20)
    for _ in range(8):
        duel.begin_turn(0)
    assert duel.me.bits == 2 + 8 * 20 * MOST_TERMS * LARGEST > 2**32


@pytest.mark.parametrize(
    "name", [name for name, rule in GAME.declared_rules.items() if rule.kind is int]
)
def test_each_rule_plays_at_both_bounds_and_they_differ(name):
    bounds = GAME.declared_rules[name].bounds
    low, high = (
        eh.run("s3psys", RIVALS, games=20, seed=1, rules={name: value}).games
        for value in (bounds.low, 9 if name == "hand_size" else bounds.high)
    )
    assert not low.equals(high)


@pytest.mark.parametrize("seed", range(6))
def test_made_up_decks_play_alike_in_python_and_compiled_and_can_be_told(seed):
    rng = random.Random(seed)

    def term():
        thing = rng.choice(list(Thing))
        return Term(
            rng.random() < 0.5, rng.randint(-2, -1 if thing == Thing.HARDWARE else 2), thing
        )

    deck = [
        {
            "name": f"Card {number}",
            "count": 2,
            "type": rng.choice(list(Type)).name,
            "effect": write_effect(term() for _ in range(rng.randint(0, 3))),
        }
        for number in range(10)
    ]
    options = {"seed": seed, "deck": deck, "rules": {"max_turns": 25}}
    compiled, python = (
        eh.run("s3psys", RIVALS, games=6, interpreted=interpreted, **options)
        for interpreted in (False, True)
    )
    assert compiled.games.equals(python.games)
    assert compiled.seats.equals(python.seats)
    assert eh.replay("s3psys", RIVALS, **options).to_dict()["end"] == compiled.games.end[0]


def test_greedy_beats_random_four_times_in_five():
    run = eh.run("s3psys", RIVALS, games=10_000, seed=1)
    assert run.to_dict()["players"][0]["win"]["low"] > 0.8


def test_two_greedy_players_finish_their_games():
    assert eh.run("s3psys", "greedy", games=5000, seed=1).games.end.eq("unfinished").mean() < 0.01


def test_greedy_still_goes_for_points_when_each_is_a_small_share_of_the_race():
    duel = Duel(points_to_win=1000)
    duel.put(duel.me.settled, "Data Heist")
    assert choice(duel).kind == EXECUTE


def choice(duel):
    moves = duel.moves()
    return moves[greedy(duel.view(), moves, new(GAME.shape(Stream)), duel.rules)]


@pytest.mark.parametrize(
    ("bits", "kind"), [((0, 0), EXECUTE), ((1, 1), GAIN), ((2, 3), EXECUTE), ((5, 4), GAIN)]
)
def test_greedy_saves_until_it_can_force_its_plot_through(bits, kind):
    duel = Duel(bits=bits)
    duel.put(duel.me.settled, "Data Heist")
    assert choice(duel).kind == kind


def test_greedy_does_not_execute_the_plot_that_would_kill_it():
    duel = Duel()
    duel.me.points = duel.me.viruses = 1
    duel.put(duel.me.settled, "Corporate Coup")
    assert choice(duel).kind == GAIN


@pytest.mark.parametrize(("kind", "answer"), [(EXECUTE, COUNTER), (GAIN, ALLOW), (SCRIPT, ALLOW)])
def test_greedy_counters_a_plot_but_not_a_trifle(kind, answer):
    duel = Duel("Purge", bits=(0, 2))
    duel.put(duel.me.settled, "Data Heist")
    duel.play(kind)
    assert choice(duel).kind == answer


@pytest.mark.parametrize(("card", "answer"), [("Data Heist", COUNTER), ("Logic Bomb", ALLOW)])
def test_greedy_guards_its_plot_and_lets_its_trap_be_hacked(card, answer):
    duel = Duel(bits=(1, 2))
    duel.put(duel.rival.settled, card)
    duel.play(HACK)
    assert choice(duel).kind == answer


@pytest.mark.parametrize(
    ("viruses", "discards", "rule", "kind"),
    [
        (0, [], "hacker", HACK),
        (0, [], "owner", GAIN),
        (1, [], "hacker", GAIN),
        (1, ["Logic Bomb", "Logic Bomb", "Corporate Coup"], "hacker", HACK),
    ],
)
def test_greedy_hacks_when_the_unseen_cards_favour_it(viruses, discards, rule, kind):
    duel = Duel(hacked_plot=rule)
    duel.me.viruses = viruses
    duel.put(duel.state.discards, *discards)
    duel.put(duel.rival.settled, "Data Heist")
    assert choice(duel).kind == kind


def test_greedy_knows_how_many_counters_its_bits_buy():
    for price in range(5):
        for bits in range(-1, 60):
            paid = [sum(range(price, price + 2 * n, 2)) for n in range(1, 12)]
            assert counters_affordable(bits, price) == sum(total <= bits for total in paid)
