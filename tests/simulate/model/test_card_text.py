"""Card text, cards by name, the supply, and pieces in play."""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

import pytest
from tabletop import Tabletop

import evenhand as eh

Kind = IntEnum("Kind", "PLAY")
End = IntEnum("End", "DONE")
Event = IntEnum("Event", "DEATH TURN_START")
Colour = IntEnum("Colour", "RED DARK_BLUE")


class Card(eh.GameCard):
    text: eh.CardText


class Rules(eh.GameRules):
    cards: eh.Shared[Card]


class Token(eh.Piece):
    wounds: int


class State(eh.Table):
    supply: eh.Supply
    bought: eh.Pile
    tokens: Annotated[eh.InPlay[Token], 3]
    said: Annotated[eh.List[int], 20]


def say(state, rules, *, number: int = 1):
    state.said.append(number)


def say_colour(state, rules, seat, *, colour: Colour):
    state.said.append(100 * seat + colour)


def summon(state, rules, *, card: eh.CardNumber, copies: int = 1):
    for _ in range(copies):
        state.tokens.add(card)


async def echo(state, rules, seat):
    await state.resolve(rules, rules.card_named("Spell"), seat)


def set_up(state, rules):
    state.begin_turn(0)


def list_moves(state, rules, moves):
    moves.add(Kind.PLAY)


def apply(state, rules, move):
    state.resolve(rules, rules.card_named("Spell"), 1)
    state.finish(End.DONE)


async def play(state, rules):
    await state.resolve(rules, rules.card_named("Spell"), 1)


def game(text, **form):
    deck = [{"name": "Agent 47", "count": 0}, {"name": "Spell", "count": 2, "text": text}]
    form = form or {"set_up": set_up, "list_moves": list_moves, "apply": apply}
    verbs = [say, say_colour, summon] + [echo] * ("play" in form)
    shared = {"state": State, "rules": Rules, "kinds": Kind, "ends": End, "events": Event}
    return eh.Game(name="text", deck=deck, verbs=verbs, **shared, **form)


def said(text, when=0, **changes):
    table = Tabletop(game(text), **changes)
    table.state.resolve(table.rules, table.card("Spell"), 1, when=when)
    return list(table.state.said)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        ("say 2; say", [2, 1]),
        (" Say +2 ;\nSAY −3.", [2, -3]),
        ("say colour dark_blue; say_colour Red", [102, 101]),
        ("say 4; death: say 5", [4]),
    ],
)
def test_the_steps_are_carried_out_in_order(text, expected):
    assert said(text) == expected


def test_the_steps_after_an_event_wait_for_it():
    text = "say 1; on death: say 2; say 3; Turn start: say 4"
    assert [said(text, when) for when in Event] == [[2, 3], [4]]


@pytest.mark.parametrize(("text", "copies"), [("summon “agent 47”", 1), ("summon Agent 47 2", 2)])
def test_text_may_name_a_token_that_is_in_no_deck(text, copies):
    table = Tabletop(game(text))
    table.play()
    assert [token.card for token in table.state.tokens] == [table.card("Agent 47")] * copies


@pytest.mark.parametrize("text", ['summon "Agent 47" 3', "death: summon Agent 47 3."])
def test_a_number_in_a_cards_name_is_not_the_one_that_is_set(text):
    changed = eh.deck(game(text), rules={"Spell.summon": 2}).table.text[1]
    assert changed == text.replace("3", "2")
    with pytest.raises(eh.InputError, match="gives summon no number"):
        eh.deck(game('summon "Agent 47"'), rules={"Spell.summon": 2})


def test_a_number_in_the_text_is_set_by_its_verb():
    assert said("say 2; say_colour red", **{"spell.say": "7"}) == [7, 101]
    with pytest.raises(eh.InputError, match="gives summon no number"):
        said("say 2", **{"Spell.summon": 3})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("say 1; sumon Spell", r"(?is)row.*'sumon'.*Did you mean 'summon'"),
        ("deth: say 1", "Did you mean 'death'"),
        ("say two", "whole number"),
        ("say 1, say 2", "whole number"),
        ("say 1 2", "Put ; between steps"),
        ("say_colour", "needs its `colour`"),
        ("say_colour bleu", "Unknown colour"),
        ("summon Spel", "text of 'Spell'.*Did you mean 'Spell'"),
        ("say; " * 17, "at most 16 steps"),
    ],
)
def test_wrong_text_is_refused_before_play(text, cause):
    with pytest.raises(eh.InputError, match=cause):
        Tabletop(game(text))


def test_effects_that_trigger_each_other_without_end_are_named_with_their_line():
    with pytest.raises(eh.PlayError, match="keep triggering each other") as fault:
        eh.run(game("echo", play=play), games=1, seed=1, interpreted=True)
    assert f"{Path(__file__).name}, line {echo.__code__.co_firstlineno + 1}:" in str(fault.value)


def test_an_unknown_name_is_an_error_that_suggests_the_nearest():
    with pytest.raises(LookupError, match="Did you mean 'Spell'"):
        Tabletop(game("")).rules.card_named("spell")


def test_a_supply_counts_its_stacks_down():
    table = Tabletop(game(""))
    state, spell = table.state, table.card("Spell")
    state.supply.stock(spell, 2)
    state.supply.stock(table.card("Agent 47"), 0)
    assert (list(state.supply.names()), state.supply.count(eh.NO_CARD)) == ([spell], 0)
    assert [state.gain(state.supply, spell, state.bought) for _ in range(3)] == [True, True, False]
    assert (list(state.supply.names()), state.supply.empty_stacks) == ([], 1)
    assert table.names(state.bought) == ["Spell", "Spell"]


def test_pieces_keep_their_own_counters_when_another_leaves():
    tokens = Tabletop(game("")).state.tokens
    for wounds in (1, 2, 3):
        tokens.add(0).wounds = wounds
    tokens.remove(tokens[0])
    tokens.add(1)
    assert [(token.card, token.wounds) for token in tokens] == [(0, 2), (0, 3), (1, 0)]
    with pytest.raises(IndexError, match="at most 3"):
        tokens.add(0)


def test_a_counter_cannot_have_a_default_that_would_be_lost():
    with pytest.raises(eh.InputError, match="start at 0"):

        class Knight(eh.Piece):
            health: int = 3
