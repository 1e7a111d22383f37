"""Fireworks: a co-operative game in which you see every hand but your own.

The rules are those of Hanabi, by Antoine Bauza, told in our own words. The team builds five
fireworks, one of each colour, by playing its cards in order from 1 to 5. Each colour has three 1s,
two each of the 2s, 3s and 4s, and one 5. On your turn you do one of three things:

- Spend a hint token to name a colour or a number, and point at every such card in one other hand.
- Discard a card, win back a token, and draw. You may not while the team has all its tokens.
- Play a card, and draw. If it does not fit, it is discarded and a fuse burns. A 5 wins a token.

The show ends when the last fuse has burnt, when all five fireworks are done, or when everyone has
had one more turn after the last card was drawn. The score is the number of cards played.

    evenhand run examples/fireworks.py -p examples/fireworks_club.py:club --seats 3
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import Annotated

import evenhand as eh

Colour = IntEnum("Colour", "RED YELLOW GREEN BLUE WHITE", start=0)
End = IntEnum("End", "PERFECT OUT_OF_CARDS EXPLOSION")
Blast = IntEnum("Blast", "SCORES_NOTHING KEEPS_SCORE")
COLOURS = tuple(Colour)
COPIES = {1: 3, 2: 2, 3: 2, 4: 2, 5: 1}
TOP_RANK = max(COPIES)
NO_SLOT = -1


class Card(eh.GameCard):
    colour: Colour
    rank: int = eh.column(low=1, high=TOP_RANK)


class Kind(eh.Kinds):
    PLAY = eh.names(slot=int)
    DISCARD = eh.names(slot=int)
    HINT_COLOUR = eh.names(seat=eh.SeatNumber, colour=Colour)
    HINT_RANK = eh.names(seat=eh.SeatNumber, rank=int)


class Rules(eh.GameRules):
    hand_size: int = eh.stated(lambda rules: 5 if rules.seats <= 3 else 4, "Cards in a hand", 1, 8)
    hints: int = eh.stated(8, "Hint tokens", 1, 20)
    fuses: int = eh.stated(3, "Mistakes that end the show", 1, 10)
    blast: Blast = eh.interpreted(Blast.SCORES_NOTHING, "What a show that explodes is worth")
    cards: eh.Shared[Card]


class Seat(eh.Record):
    hand: Annotated[eh.Pile, eh.Seen.BY_OTHERS]  # The oldest card comes first.
    pointed_at: int = NO_SLOT  # The newest card of the last hint since this seat's turn.


class State(eh.Table):
    deck: eh.DrawPile
    display: eh.Pile = eh.series("Cards played")
    discards: eh.Pile
    seats: eh.Seats[Seat]
    heights: Annotated[eh.Array[int], len(Colour)]
    hints: int = eh.series("Hint tokens")
    mistakes: int = eh.metric("cards that were played and did not fit")
    last_turns: int  # Those begun with an empty deck.


async def play(state: State, rules: Rules) -> None:
    state.hints = rules.hints
    for seat in state.seats:
        for _ in range(rules.hand_size):
            state.draw(state.deck, seat.hand)
    while state.begin_turn(state.turns % rules.seats):
        state.last_turns += not state.deck
        await take_turn(state, rules, state.seats[state.to_move])
        if state.mistakes == rules.fuses:
            state.finish(End.EXPLOSION)
        elif all(height == TOP_RANK for height in state.heights):
            state.finish(End.PERFECT, winner=0)
        elif state.last_turns == rules.seats:
            state.finish(End.OUT_OF_CARDS)


async def take_turn(state: State, rules: Rules, me: Seat) -> None:
    move = await state.choose(
        me,
        (Kind.PLAY(slot) for slot in range(len(me.hand))),
        (Kind.DISCARD(slot) for slot in range(len(me.hand)) if state.hints < rules.hints),
        hints(state, rules),
    )
    me.pointed_at = NO_SLOT
    if move.kind == Kind.PLAY:
        play_card(state, rules, me, move.slot)
        state.draw(state.deck, me.hand)
    elif move.kind == Kind.DISCARD:
        state.move_slot(me.hand, move.slot, state.discards)
        state.hints += 1
        state.draw(state.deck, me.hand)
    else:
        give_hint(state, rules, move)


def hints(state: State, rules: Rules) -> Iterator[eh.Move]:
    """A hint costs a token, and must point at a card."""
    for number, seat in enumerate(state.seats):
        if state.hints and number != state.to_move:
            for colour in COLOURS:
                if any(rules.cards[card].colour == colour for card in seat.hand):
                    yield Kind.HINT_COLOUR(number, colour)
            for rank in range(1, TOP_RANK + 1):
                if any(rules.cards[card].rank == rank for card in seat.hand):
                    yield Kind.HINT_RANK(number, rank)


def points_at(hint: eh.Move, card: Card) -> bool:
    return card.colour == hint.colour if hint.kind == Kind.HINT_COLOUR else card.rank == hint.rank


def give_hint(state: State, rules: Rules, hint: eh.Move) -> None:
    seat = state.seats[hint.seat]
    state.hints -= 1
    state.tell(seat.hand, lambda card: points_at(hint, rules.cards[card]))
    for slot, card in enumerate(seat.hand):
        if points_at(hint, rules.cards[card]):
            seat.pointed_at = slot


def fits(state: State, card: Card) -> bool:
    return card.rank == state.heights[card.colour] + 1


def play_card(state: State, rules: Rules, me: Seat, slot: int) -> None:
    card = rules.cards[me.hand[slot]]
    if fits(state, card):
        state.play_slot(me.hand, slot, state.display)
        state.heights[card.colour] += 1
        if card.rank == TOP_RANK:
            state.hints = min(state.hints + 1, rules.hints)
    else:
        state.play_slot(me.hand, slot, state.discards)
        state.mistakes += 1


def score(state: State, rules: Rules, seat: int) -> int:
    is_lost = state.mistakes == rules.fuses and rules.blast == Blast.SCORES_NOTHING
    return 0 if is_lost else len(state.display)


def known_to_fit(state: State, rules: Rules, hand: eh.Pile, slot: int) -> bool:
    """Whether the hints alone show that a card can be played."""
    return all(
        fits(state, card) or not hand.could_be(slot, number)
        for number, card in enumerate(rules.cards)
    )


def progress(state: State, rules: Rules, seat: int) -> float:
    """Cards played, half for each that is known to fit, a little for tokens, less for mistakes."""
    ready = 0
    for holder in state.seats:
        for slot in range(len(holder.hand)):
            ready += known_to_fit(state, rules, holder.hand, slot)
    return len(state.display) + ready / 2 + state.hints / 8 - 3 * state.mistakes


def picture(state: State, rules: Rules) -> str:
    heights = ", ".join(f"{colour.name.lower()} {state.heights[colour]}" for colour in Colour)
    lines = [f"{heights}; {state.hints} hints, {rules.fuses - state.mistakes} fuses left"]
    for number, seat in enumerate(state.seats):
        lines.append(f"seat {number}: " + " ".join(rules.cards[card].name for card in seat.hand))
    return "\n".join(lines)


GAME = eh.Game(
    name="fireworks",
    title="Fireworks",
    credit="The rules of Hanabi, by Antoine Bauza",
    seats=range(2, 6),
    default_seats=3,
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    play=play,
    goal=eh.Goal.HIGH_SCORE,
    sides=lambda rules: [0] * rules.seats,
    score=score,
    score_name="cards played",
    progress=progress,
    picture=picture,
    deck=[
        {"name": f"{colour.name.title()}-{rank}", "count": copies, "colour": colour, "rank": rank}
        for colour in Colour
        for rank, copies in COPIES.items()
    ],
)
