"""`check` fails fresh deals that go against what a seat has seen, and passes those that do not."""

import re
from enum import IntEnum
from typing import Annotated

import pytest
from quick_check import shorten_check

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan
from evenhand.studies.check.checks import examine
from evenhand.studies.check.played import PlayedGames

Kind, End = IntEnum("Kind", "HINT PASS"), IntEnum("End", "DONE")
Colour = IntEnum("Colour", "UNKNOWN RED BLUE GREEN", start=0)


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    shorten_check(monkeypatch, 60, 8)
    monkeypatch.setattr("evenhand.studies.check.imagined.GAMES", 70)
    monkeypatch.setattr("evenhand.studies.check.imagined.MORE_ROUNDS", 1)


def failure(**parts):
    game = eh.Game(name="hints", kinds=Kind, ends=End, **parts)
    played = PlayedGames(Runner(1, True), make_plan(game, "random", None, 1))
    (outcome,) = examine([played], ["fresh_deals_work"])
    return "" if outcome.passed else outcome.detail


class Card(eh.GameCard):
    colour: Colour


class Rules(eh.GameRules):
    cards: eh.Shared[Card]


class Holder(eh.Record):
    hand: Annotated[eh.Pile, eh.Seen.BY_NOBODY]
    hinted: Colour


class Hints(eh.Table):
    deck: eh.DrawPile
    seats: eh.Seats[Holder]


def hints(tells, **more):
    async def play(state, rules):
        for number, seat in enumerate(state.seats):
            state.open_to(seat.hand, 1 - number)
            state.draw(state.deck, seat.hand)
        for turn in range(8):
            if (await state.choose(turn % 2, Kind.HINT, Kind.PASS)).kind == Kind.HINT:
                hint(state, rules, state.seats[1 - turn % 2])
        state.finish(End.DONE)

    def hint(state, rules, seat):
        seat.hinted = rules.cards[seat.hand.top].colour
        if tells:
            state.tell(seat.hand, lambda card: rules.cards[card].colour == seat.hinted)

    deck = [{"name": f"{one}{n}", "colour": one} for one in ("red", "blue") for n in range(3)]
    return failure(state=Hints, rules=Rules, play=play, deck=deck, **more)


def redeal_until_it_fits(state, rules, seat, rng):
    me = state.seats[seat]
    while me.hinted not in (Colour.UNKNOWN, rules.cards[me.hand.top].colour):
        cards = [*state.deck, me.hand.top]
        state.put_back(state.deck)
        state.put_back(me.hand)
        state.bring_in(cards.pop(rng.below(len(cards))), me.hand)
        for card in cards:
            state.bring_in(card, state.deck)


def test_imagined_hands_that_contradict_the_hints_fail_in_the_games_own_words():
    detail = hints(False)
    assert re.search(r"`seats\[(.)\].hand\[0\]` while `seats\[\1\].hinted` is (red|blue)", detail)
    assert "`state.tell`" in detail
    assert "_pools" not in detail


@pytest.mark.parametrize("way", [{"tells": True}, {"tells": False, "guess": redeal_until_it_fits}])
def test_imagined_hands_that_fit_the_hints_pass(way):
    assert hints(**way) == ""


def test_a_card_that_lies_still_all_game_is_not_blamed_for_the_values_that_it_missed(monkeypatch):
    async def play(state, rules):
        state.seats[0].hinted = Colour.RED if state.chance.below(2) else Colour.BLUE
        for turn in range(12):
            await state.choose(turn % 2, Kind.HINT, Kind.PASS)
        state.finish(End.DONE)

    monkeypatch.setattr("evenhand.studies.check.contradictions.GAMES_TO_SUSPECT", 1)
    deck = [{"name": f"Card {number}", "colour": "red"} for number in range(16)]
    assert failure(state=Hints, rules=Rules, play=play, deck=deck) == ""


class Suspect(eh.Record):
    is_mole: Annotated[bool, eh.Seen.BY_OWNER]
    was_cleared: bool


class Crew(eh.Table):
    seats: eh.Seats[Suspect]


async def find_the_mole(state, rules):
    state.seats[state.chance.below(4)].is_mole = True
    for turn in range(6):
        await state.choose(turn % 4, Kind.HINT, Kind.PASS)
        state.seats[0].was_cleared = not state.seats[0].is_mole
    state.finish(End.DONE)


def toss_coins(state, rules, seat, rng):
    for other in range(1, 4):
        state.seats[other].is_mole |= other != seat and rng.below(2) == 1


def fits_the_record(state, rules):
    return not (state.seats[0].was_cleared and state.seats[0].is_mole)


def test_a_guess_with_the_wrong_number_of_moles_fails():
    detail = failure(state=Crew, play=find_the_mole, seats=4, guess=toss_coins)
    assert "in `seats[].is_mole`, but real games only ever have" in detail


def test_a_role_that_was_shown_must_be_imagined_so():
    detail = failure(state=Crew, play=find_the_mole, seats=4)
    assert "True for `seats[0].is_mole` while `seats[0].was_cleared` is True" in detail
    assert failure(state=Crew, play=find_the_mole, seats=4, possible=fits_the_record) == ""
