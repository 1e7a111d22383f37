"""Layers, cards taken face up and tests, against the exact deals that look the same to a seat.

A script is played on every order of a small deck, and with every outcome of its shuffles and secret
choices, in plain lists. The cases in which seat 0 saw the same things are what it may imagine.
"""

from collections import Counter, defaultdict
from enum import IntEnum
from itertools import permutations
from random import Random
from typing import Annotated

import pytest
from tabletop import Tabletop

import evenhand as eh

FaceDown = Annotated[eh.Pile, eh.Seen.BY_NOBODY]
PILES = ("deck", "discards", "aside", "other", "hand", "mine", "held")
SEEN = ("discards", "mine")  # By seat 0. `hand` is seat 1's, and all but seat 0 see `held`.


class Rules(eh.GameRules):
    cards: eh.Shared[eh.GameCard]


class Seat(eh.Record):
    hand: eh.Hand
    held: Annotated[eh.Pile, eh.Seen.BY_OTHERS]


class State(eh.Table):
    deck: eh.DrawPile
    discards: eh.Pile
    aside: FaceDown
    other: FaceDown
    seats: eh.Seats[Seat]


def game_of(rows, state=State, rules=Rules, set_up=lambda state, rules: None):
    names = {"kinds": IntEnum("Kind", "PASS"), "ends": IntEnum("End", "DONE")}
    steps = {"set_up": set_up, "list_moves": print, "apply": lambda *_: None}
    return eh.Game(name="piles", state=state, rules=rules, deck=rows, **names, **steps)


def table_of(deck, seed=1):
    rows = [{"name": str(card), "count": deck.count(card)} for card in sorted(set(deck))]
    return Tabletop(game_of(rows), seed=seed)


def pile_of(state, name):
    own = {"hand": state.seats[1].hand, "mine": state.seats[0].hand, "held": state.seats[0].held}
    return own[name] if name in own else getattr(state, name)


def contents(piles):
    """The order of a rival's hand is its own affair."""
    return tuple(tuple(sorted(piles(name)) if name == "hand" else piles(name)) for name in PILES)


def is_even(card):
    return card % 2 == 0


def is_low(card):
    return card < 2


def is_seen(step):
    """To `deal` is to draw from a pile that has just been shuffled, and so is face down."""
    verb, name, to = step
    return to in SEEN or (name in SEEN and verb != "deal")


def outcomes(piles, step):
    """Each way that a step can go in plain lists, with what seat 0 sees of it."""
    verb, name, *rest = step
    cards = piles[name]
    if verb == "shuffle":
        return [(piles | {name: order}, None) for order in permutations(cards)]
    if verb == "tell":
        return [(piles, tuple(map(rest[0], cards)))]
    if verb == "tuck":
        return [(piles | {name: cards[-1:] + cards[:-1]}, None)]
    if verb == "sort":
        return [(piles | {name: tuple(sorted(cards))}, None)]
    if verb == "stack":
        return [(piles | {name: (), rest[0]: piles[rest[0]] + cards[::-1]}, None)]
    slots = {"first": [0], "choose": range(len(cards))}.get(verb, [len(cards) - 1])
    return [
        (
            piles
            | {name: cards[:slot] + cards[slot + 1 :], rest[0]: (*piles[rest[0]], cards[slot])},
            cards[slot] if is_seen(step) else None,
        )
        for slot in slots
    ]


def play_step(table, step, rng):
    """The same on the engine's table."""
    state, (verb, name, *rest) = table.state, step
    pile = pile_of(state, name)
    if verb in ("shuffle", "tuck"):
        return getattr(state, verb)(pile)
    if verb == "sort":
        return pile.sort()
    if verb == "tell":
        state.tell(pile, rest[0])
        return tuple(map(rest[0], pile))
    to = pile_of(state, rest[0])
    if verb == "stack":
        return state.move_all(pile, to)
    if verb in ("draw", "deal"):
        card = state.draw(pile, to)
    else:
        card = state.move_slot(pile, 0 if verb == "first" else rng.randrange(len(pile)), to)
    return card if is_seen(step) else None


def exact_deals(deck, script, history):
    """The chance of each table, given what seat 0 saw at each step."""
    cases = Counter((order, *[()] * 6) for order in permutations(deck))
    for step, seen in zip(script, history, strict=True):
        after = Counter()
        for case, weight in cases.items():
            ways = outcomes(dict(zip(PILES, case, strict=True)), step)
            for piles, shown in ways:
                after[tuple(piles.values())] += weight / len(ways) * (shown == seen)
        cases = +after
    exact = Counter()
    for case, weight in cases.items():
        exact[contents(dict(zip(PILES, case, strict=True)).get)] += weight / cases.total()
    return exact


def played(deck, script, seed):
    table, rng = table_of(deck, seed), Random(seed)
    history = [play_step(table, step, rng) for step in script]
    table.referee.apply(table.state, None)
    return table, history


def imagined(table, deals):
    view, world, found = table.view(0), table.variant.new_state(), Counter()
    for _ in range(deals):
        table.referee.deal_afresh(view, world, table.state.chance)
        found[contents(lambda name: pile_of(world, name))] += 1 / deals
    return found


def steps(text):
    tests = {"even": is_even, "low": is_low}
    return [tuple(tests.get(word, word) for word in step.split()) for step in text.split(",")]


SIX, TWINS = (0, 1, 2, 3, 4, 5), (0, 0, 1, 1, 2, 2)
DISCARD_TWO = "draw deck discards, draw deck discards"
TAKE_FACE_UP = "draw deck hand, draw deck discards, draw discards hand"
SCRIPTS = {
    "discards shuffled onto the deck": f"{DISCARD_TWO}, shuffle discards, stack discards deck",
    "by way of a face-down pile": f"{DISCARD_TWO}, stack discards aside, shuffle aside, "
    "stack aside deck",
    "one of a layer is turned up": f"{DISCARD_TWO}, draw deck discards, shuffle discards, "
    "stack discards deck, draw deck discards",
    "a layer is drawn into a hand": f"draw deck hand, {DISCARD_TWO}, shuffle discards, "
    "stack discards deck, draw deck hand, choose hand discards",
    "a layer goes under the deck": f"{DISCARD_TWO}, shuffle discards, deal discards deck, "
    "tuck deck, deal discards deck, tuck deck",
    "shuffled cards are dealt apart": f"{DISCARD_TWO}, shuffle discards, deal discards hand, "
    "deal discards aside",
    "a known card in each part": f"{DISCARD_TWO}, draw discards aside, draw discards other, "
    "draw deck aside, draw deck other, shuffle aside, shuffle other, stack aside deck, "
    "stack other deck",
    "a card is taken face up": TAKE_FACE_UP,
    "and the hand is sorted": f"{TAKE_FACE_UP}, sort hand, draw deck hand",
    "and one is played": f"{TAKE_FACE_UP}, draw deck hand, choose hand discards",
    "and one is laid face down": f"{TAKE_FACE_UP}, choose hand aside, draw deck hand",
    "into an empty hand": "draw deck discards, draw discards hand, draw deck hand, "
    "choose hand aside",
    "a card is passed on": "draw deck hand, draw deck mine, draw mine hand",
    "hints": "draw deck held, draw deck held, draw deck held, tell held even, tell held low",
    "hints follow their cards": "draw deck held, draw deck held, tell held even, "
    "first held aside, draw deck held, tell held low",
    "a hint and a layer": f"{DISCARD_TWO}, shuffle discards, stack discards deck, draw deck held, "
    "draw deck aside, draw deck held, tell held even",
}


@pytest.mark.parametrize("deck", [SIX, TWINS], ids=["unique", "twins"])
@pytest.mark.parametrize("name", SCRIPTS)
def test_fresh_deals_are_those_that_look_the_same_and_about_as_likely(name, deck):
    script = steps(SCRIPTS[name])
    table, history = played(deck, script, len(name))
    exact, found = exact_deals(deck, script, history), imagined(table, 150)
    assert set(found) <= set(exact)
    for place in range(len(PILES)):
        tops = Counter()
        for case in exact:
            tops[case[place][-1:]] += exact[case] - found[case]
        assert max(map(abs, tops.values())) < 0.14


@pytest.mark.parametrize("name", SCRIPTS)
def test_games_that_look_the_same_to_a_seat_give_it_the_same_fresh_deals(name):
    """So nothing that the seat remembers depends on what it did not see."""
    script, by_history = steps(SCRIPTS[name]), defaultdict(set)
    for seed in range(14):
        table, history = played((0, 0, 0, 1, 1, 2), script, seed)
        view = table.view(0)
        table.state.chance.restart(0, 0)
        piles = [pile_of(view, name) for name in PILES]
        known = [view.known_copies(pile, card) for pile in piles for card in range(3)]
        by_history[tuple(history)].add((*imagined(table, 3), *known, *map(tuple, piles)))
    assert len(by_history) < 14
    assert all(len(views) == 1 for views in by_history.values())


def test_a_seat_that_did_not_follow_suit_has_none_but_may_draw_one():
    table = table_of((0, 1, 2, 3, 5, 7, 9, 11))
    state, hand = table.state, table.state.seats[1].hand
    for _ in range(8):
        state.draw(state.deck, state.deck if is_even(state.deck.top) or len(hand) == 3 else hand)
        state.shuffle(state.deck)
    assert len(hand) == 3
    state.tell(hand, is_even)
    state.move_slot(hand, 1, state.discards)
    state.draw(state.deck, hand)
    evens = {sum(map(is_even, case[PILES.index("hand")])) for case in imagined(table, 60)}
    assert evens == {0, 1}
    view = table.view(0).seats[1].hand
    assert [view.could_be(slot, 0) for slot in range(3)] == [False, False, True]


def test_a_bot_can_count_what_it_remembers():
    table, history = played(SIX, steps(TAKE_FACE_UP), 1)
    card, view = history[-1], table.view(0)
    assert (view.known_copies(view.seats[1].hand, card), view.owned(1, card)) == (1, 1)
    assert sum(view.known_copies(view.seats[1].hand, other) for other in SIX) == 1
    table.state.move_slot(table.state.seats[1].hand, 0, table.state.aside)
    view = table.view(0)
    assert (view.known_copies(view.seats[1].hand, card), view.owned(1, card)) == (0, 0)


def test_a_shuffled_pile_that_stays_where_it_is_can_be_seen():
    table, _ = played(SIX, steps(f"{DISCARD_TWO}, shuffle discards"), 1)
    assert list(table.view(0).discards) == list(table.state.discards)


@pytest.mark.parametrize("seed", range(12))
def test_after_any_steps_the_real_table_is_among_those_imagined(seed):
    """Knowledge may be lost, when it is too tangled to keep, but it is never wrong."""
    rng, table = Random(seed), table_of((0, 0, 1, 1, 2) if seed % 2 else (0, 1, 2, 3), seed)
    for number in range(60):
        name = rng.choice([name for name in PILES if pile_of(table.state, name)])
        verb = rng.choice(["shuffle", "tell", "tuck", "sort", "stack", *["draw", "choose"] * 4])
        last = rng.choice([is_even, is_low] if verb == "tell" else PILES)
        play_step(table, (verb, name, last), rng)
        if rng.random() < 0.5 or number % 15 == 14:
            table.referee.apply(table.state, None)
        if number % 15 == 14:
            real = contents(lambda name: pile_of(table.state, name))
            assert any(real in imagined(table, 20) for _ in range(30))


class Stacked(eh.Table):
    others: Annotated[eh.DrawPile, "other"]
    cities: Annotated[eh.DrawPile, "city"]
    part: FaceDown
    deck: FaceDown


class StackedFromPile(Stacked):
    epidemics: Annotated[eh.DrawPile, "epidemic"]


@pytest.mark.parametrize(("state", "home"), [(Stacked, "box"), (StackedFromPile, "epidemic")])
def test_each_part_of_a_deck_hides_one_special_card_and_its_back_does_not_show(state, home):
    def set_up(state, rules):
        for _ in range(2):
            state.draw(state.cities, state.part), state.draw(state.cities, state.part)
            if home == "box":
                state.bring_in(0, state.part)
            else:
                state.draw(state.epidemics, state.part)
            state.shuffle(state.part)
            state.move_all(state.part, state.deck)

    class Card(eh.GameCard):
        deck: str

    rules = type("Rules", (eh.GameRules,), {"__annotations__": {"cards": eh.Shared[Card]}})
    decks = {"Epidemic": home, "A": "city", "B": "city", "C": "other", "D": "other"}
    rows = [{"name": name, "count": 3, "deck": deck} for name, deck in decks.items()]
    table = Tabletop(game_of(rows, state, rules, set_up))
    view, world, found = table.view(0), table.variant.new_state(), set()
    assert len(set(view.deck)) == 1
    for _ in range(80):
        table.referee.deal_afresh(view, world, table.state.chance)
        found.add(tuple(slot for slot, card in enumerate(world.deck) if card == 0))
    assert found == {(low, high) for low in range(3) for high in range(3, 6)}
