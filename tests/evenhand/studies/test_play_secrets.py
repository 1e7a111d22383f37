"""`play` tells no secret, and shows no guess as a fact."""

import io
from enum import IntEnum
from typing import Annotated

import pytest

import evenhand as eh

Kind = IntEnum("Kind", "STASH DIG WAIT")
End = IntEnum("End", "DONE")
Role = IntEnum("Role", "MINER THIEF GHOST", start=0)
RANKS = dict.fromkeys(range(7), "low") | {7: "high"}


class Card(eh.GameCard):
    is_trap: bool = False


class Cave(eh.Component):
    depth: int


class Rules(eh.GameRules):
    caves: eh.Components[Cave] = eh.sheet(
        [{"name": "Pit", "depth": 1}, {"name": "Deep", "depth": 9}]
    )
    cards: eh.Shared[Card]
    least: int = 1
    most: int = 50


class Seat(eh.Record):
    gold: Annotated[int, eh.Seen.BY_OWNER]
    luck: Annotated[float, eh.Seen.BY_OWNER]
    is_rich: Annotated[bool, eh.Seen.BY_OWNER]
    job: Annotated[Role, eh.Seen.BY_OWNER]
    dice: Annotated[eh.Array[int], 3, eh.Seen.BY_OWNER]
    notes: Annotated[eh.List[int], 4, eh.Seen.BY_OWNER]
    lair: Annotated[Cave, eh.Seen.BY_OWNER]
    caches: Annotated[eh.Each[Cave, int], eh.Seen.BY_OWNER]
    bribes: Annotated[dict[Role, int], eh.Seen.BY_OWNER]
    allies: Annotated[set[Role], eh.Seen.BY_OWNER]
    disguise: Annotated[Role | None, eh.Seen.BY_OWNER]
    badge: Annotated[int, eh.Seen.BY_OWNER, eh.SeenIf(lambda state, viewer, owner: viewer == 1)]
    hand: eh.Hand
    steps: int = 4

    def is_ahead(self):
        return self.gold > self.steps


class State(eh.Table):
    deck: eh.DrawPile
    dug: eh.Pile
    is_hurt: bool
    mine: Annotated[eh.Array[int], 2]
    seats: eh.Seats[Seat]


async def play(state, rules):
    for seat in state.seats:
        seat.gold = 7
        state.draw(state.deck, seat.hand)
        state.draw(state.deck, seat.hand)
    state.mine[0], state.mine[1] = 3, 0
    state.begin_turn(0)
    stash = await state.choose(
        0, (eh.Move(Kind.STASH, amount=n) for n in (rules.least, rules.most))
    )
    if stash.amount > 20:
        state.seats[0].is_rich = True
    if (await state.choose(1, Kind.DIG, Kind.WAIT)).kind == Kind.DIG:
        state.is_hurt = rules.cards[state.draw(state.deck, state.dug)].is_trap
    else:
        state.is_hurt = state.chance.roll(1000) == 1
    state.finish(End.DONE)


def hide(view, rules, seat):
    view.mine[1] = 0


def name(rules, card):
    return rules.cards[card].name


@pytest.fixture
def shown(monkeypatch, capsys):
    """The lines that seat 1 is shown, up to its first move."""

    def lines(rules=None, seed=1, **words):
        deck = [{"name": "Ore", "count": 199}, {"name": "Trap", "count": 1, "is_trap": True}]
        game = eh.Game(
            name="mine", state=State, rules=Rules, kinds=Kind, ends=End, play=play, deck=deck,
            hide=hide, **words,
        )  # fmt: skip
        monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
        eh.play(game, "random", seat=1, seed=seed, rules=rules, interpreted=True)
        return [line.strip() for line in capsys.readouterr().out.splitlines()]

    return lines


SECRETS = {
    "a rare card": lambda state, rules, seat: name(rules, seat.hand.top),
    "a test of cards": lambda s, rules, seat: any(rules.cards[c].is_trap for c in seat.hand),
    "two cards together": lambda state, rules, seat: seat.hand[0] < seat.hand[1],
    "a card in a hand": lambda state, rules, seat: 1 in seat.hand,
    "a count of cards": lambda state, rules, seat: seat.hand.count(1),
    "a number": lambda state, rules, seat: seat.gold,
    "a far threshold": lambda state, rules, seat: "rich" if seat.gold > 10**6 else "poor",
    "one value": lambda state, rules, seat: seat.gold * 3 + 1 == 112,
    "a fraction": lambda state, rules, seat: f"{seat.luck:.1f}",
    "a key": lambda state, rules, seat: RANKS[seat.gold],
    "a bar": lambda state, rules, seat: "#" * seat.gold,
    "a truth": lambda state, rules, seat: seat.is_rich,
    "a member": lambda state, rules, seat: seat.job is Role.GHOST,
    "two fields together": lambda s, r, seat: seat.job == Role.THIEF and seat.gold == 99,
    "an array": lambda state, rules, seat: sum(seat.dice) > 12,
    "a list's length": lambda state, rules, seat: len(seat.notes),
    "a row": lambda state, rules, seat: seat.lair.depth > 5,
    "an item for each row": lambda state, rules, seat: seat.caches[rules.caves["Deep"]] == 3,
    "a dict": lambda state, rules, seat: sum(seat.bribes.values()),
    "a set": lambda state, rules, seat: Role.THIEF in seat.allies,
    "a value or None": lambda state, rules, seat: seat.disguise is Role.GHOST,
    "a method": lambda state, rules, seat: seat.is_ahead(),
}


@pytest.mark.parametrize("secret", SECRETS)
def test_a_picture_marks_the_rivals_secret_and_shows_your_own(secret, shown):
    def picture(state, rules):
        theirs, yours = (SECRETS[secret](state, rules, seat) for seat in state.seats)
        return f"Theirs: {theirs}\nYours: {yours}\nSteps: {state.seats[0].steps}"

    lines = shown(picture=picture)
    assert "Theirs: ?" in lines and "Steps: 4" in lines
    assert "?" not in next(line for line in lines if line.startswith("Yours: "))


def test_what_hide_blanks_is_unknown_even_where_the_blank_is_its_true_value(shown):
    lines = shown(picture=lambda state, rules: f"Seams: {state.mine[0]} {state.mine[1]}")
    assert "Seams: 3 ?" in lines


def test_a_secret_that_the_seat_is_let_in_on_is_shown(shown):
    assert "Badge: 0" in shown(picture=lambda state, rules: f"Badge: {state.seats[0].badge}")


def test_a_line_that_only_a_secret_would_add_is_marked(shown):
    def picture(state, rules):
        return "\n".join(["Top", *["They have the trap"] * (1 in state.seats[0].hand), "Bottom"])

    lines = shown(picture=picture)
    assert lines[lines.index("Top") :][:3] == ["Top", "?", "Bottom"]


def test_your_move_is_not_told_by_its_likely_outcome(shown):
    def describe(state, rules, move, after):
        return f"{move.kind.name.lower()}s {'painfully' if after.is_hurt else 'safely'}"

    lines = shown(describe=describe)
    assert "1. digs ?" in lines and "2. wait" in lines


@pytest.mark.parametrize(("least", "most"), [(1, 50), (0, 21), (50, 50), (0, 0)])
def test_a_move_that_only_changes_a_secret_is_not_told_even_if_it_was_forced(least, most, shown):
    for seed in range(3):
        assert "Seat 0: stash (in secret)" in shown({"least": least, "most": most}, seed)


class Night(eh.Table):
    thief: Annotated[int, eh.Seen.BY_NOBODY]
    holes: int


async def night(state, rules):
    state.thief = 1 + state.chance.below(2)
    state.begin_turn(0)
    deeds = await state.choose_at_once(
        lambda seat: (Kind.DIG, Kind.WAIT) if seat == state.thief else None, secret=True
    )
    state.holes = sum(deed.kind == Kind.DIG for deed in deeds)
    await state.choose(0, Kind.WAIT)
    state.finish(End.DONE)


def test_a_secret_choice_tells_neither_the_last_move_nor_who_made_it(monkeypatch, capsys):
    game = eh.Game(name="night", seats=3, state=Night, kinds=Kind, ends=End, play=night)
    screens = set()
    for seed in range(6):
        monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
        assert eh.play(game, "random", seed=seed, interpreted=True).to_dict()["moves"] == []
        screens.add(capsys.readouterr().out)
    assert len(screens) == 2  # With a hole, and without.
    assert all("secret choices have been made" in one and "Seat" not in one for one in screens)
