"""Choices, what seats can see while a game waits, and the mistakes that are named."""

import re
import textwrap

import pytest
from own_games import marked_line
from quick_check import shorten_check
from tabletop import Tabletop

import evenhand as eh
from simulate.model import choices
from simulate.model.streams import Stream
from simulate.records.live import new

GAME = """\
from enum import IntEnum
from typing import Annotated

import evenhand as eh

Kind = IntEnum("Kind", "PLAY PASS BID")
End = IntEnum("End", "DONE")


class Rules(eh.GameRules):
    cards: eh.Shared[eh.GameCard]


class Seat(eh.Record):
    hand: eh.Hand
    coins: int
    plan: Annotated[int, eh.Seen.BY_OWNER]


class State(eh.Table):
    deck: eh.DrawPile
    table: eh.Pile
    seats: eh.Seats[Seat]


async def ask(state, seat):
    await state.choose(seat, Kind.PLAY, Kind.PASS)


async def play(state, rules):
    me, rival = state.seats[0], state.seats[1]
    for _ in range(4):
        state.draw(state.deck, me.hand)
    state.begin_turn(0)
{}
    state.finish(End.DONE)

{}

DECK = [{{"name": "Ace", "count": 3}}, {{"name": "King", "count": 3}}]
GAME = eh.Game(
    name="mine", seats=3, state=State, rules=Rules, kinds=Kind, ends=End, deck=DECK, play=play,
    score=lambda state, rules, seat: state.seats[seat].coins,
)
"""


@pytest.fixture
def written(tmp_path):
    def write(body, helpers=""):
        body = textwrap.indent(textwrap.dedent(body), "    ")
        (tmp_path / "mine.py").write_text(GAME.format(body, textwrap.dedent(helpers)))
        return tmp_path / "mine.py"

    return write


def test_copies_of_a_card_are_one_move_and_declining_gives_no_card(written):
    table = Tabletop(written("me.coins = await state.pick(me, Kind.PLAY, me.hand, Kind.PASS)"))
    assert sorted((move.kind.name, move.card) for move in table.moves()) == [
        ("PASS", eh.NO_CARD),
        ("PLAY", 0),
        ("PLAY", 1),
    ]
    table.play(2)
    assert table.state.seats[0].coins == eh.NO_CARD


@pytest.mark.parametrize(
    "cards", ["(c for c in me.hand)", "[0, 1, 1, 0]", "(c % 2 for c in range(9))", "both(me)"]
)
def test_cards_may_be_given_in_any_way(written, cards):
    helper = "def both(me):\n    yield from me.hand\n    yield 1"
    table = Tabletop(written(f"await state.pick(0, Kind.PLAY, {cards})", helper))
    assert sorted(move.card for move in table.moves()) == [0, 1]


@pytest.mark.parametrize("how", ["or_else=Kind.PASS", "if_any=True"])
def test_a_seat_with_no_card_to_pick_is_not_asked(written, how):
    table = Tabletop(written(f"me.coins = await state.pick(rival, Kind.PLAY, rival.hand, {how})"))
    assert (table.state.over, table.state.seats[0].coins) == (True, eh.NO_CARD)


def test_the_move_goes_back_to_the_seat_whose_turn_it_is(written):
    table = Tabletop(written("await ask(state, 2)\nme.coins = 10 + state.to_move"))
    assert table.state.to_move == 2
    table.play(1)
    assert table.state.seats[0].coins == 10


def test_play_stops_at_the_first_await_after_the_end(written):
    table = Tabletop(written("state.finish(End.DONE, 1)\nawait ask(state, 0)\nme.coins = 5"))
    assert (table.state.over, table.state.seats[0].coins) == (True, 0)


AT_ONCE = """
bids = await state.choose_at_once(
    lambda seat: (eh.Move(Kind.BID, amount=n + seat) for n in range(9))
)
for number, seat in enumerate(state.seats):
    seat.coins = bids[number].amount
await ask(state, 0)
"""


def test_no_seat_learns_a_choice_that_is_made_at_once_before_all_have_chosen(written):
    views = []
    for first in (0, 8):
        table = Tabletop(written(AT_ONCE))
        table.play(amount=first)
        table.referee.show(table.state, 1, view := table.variant.new_state())
        views.append(bytes(view._block.bytes))
    assert views[0] == views[1]
    table.play(amount=3)
    table.play(amount=10)
    assert [seat.coins for seat in table.state.seats] == [8, 3, 10]


def test_a_fresh_deal_imagines_any_choice_that_earlier_seats_could_have_made(written):
    table = Tabletop(written(AT_ONCE))
    table.play(amount=4)
    table.play(amount=4)
    referee, world, imagined = table.referee, table.variant.new_state(), [set(), set()]
    referee.show(table.state, 2, referee.view)
    rng = new(table.variant.game.shape(Stream))
    for _ in range(80):
        referee.deal_afresh(referee.view, world, rng)
        referee.apply(world, table.moves()[0])
        for seat in (0, 1):
            imagined[seat].add(world.seats[seat].coins)
    assert imagined == [set(range(9)), set(range(1, 10))]


SOME_SEATS = """
moves = await state.choose_at_once(lambda seat: (Kind.PLAY, Kind.PASS) if seat in {} else None)
for number, seat in enumerate(state.seats):
    seat.coins = moves[number].kind
"""


@pytest.mark.parametrize("seats", [(), (0,), (2,), (0, 2), (1, 2)])
def test_a_seat_with_no_options_sits_out(written, seats):
    table, asked = Tabletop(written(SOME_SEATS.format(seats))), []
    while not table.state.over:
        assert (table.state._is_sealed, table.state._sealed_so_far) == (True, len(asked))
        asked.append(table.state.to_move)
        table.play(2)
    assert tuple(asked) == seats
    kinds = [2 if seat in seats else eh.NO_MOVE.kind for seat in range(3)]
    assert [seat.coins for seat in table.state.seats] == kinds


def test_a_seat_may_keep_its_own_card_in_a_local_and_no_other_view_shows_it(written):
    body = "card = me.hand.top + 7\nawait ask(state, me)\nme.coins = card"
    table = Tabletop(written(body))
    shown = []
    for seat in (0, 1):
        table.referee.show(table.state, seat, view := table.variant.new_state())
        shown.append(view._paused.play.card)
    assert shown == [table.state.seats[0].hand.top + 7, 0]


@pytest.mark.parametrize(
    "body",
    [
        "card = await state.pick(me, Kind.PLAY, me.hand)\n"
        "state.play_card(me.hand, card, state.table)",
        "card = state.draw(state.deck, state.table)",
        "card = len(me.hand) + state.chance.roll(6)",
        "card: Annotated[int, eh.Seen.BY_ALL] = state.deck.top",
        "card = me.hand.top\nawait lay(state, me, card)",
        "card = 0\nif 0 in me.hand:\n    card = 1\n    state.move_card(me.hand, 0, state.table)",
        "card = 0\nfor one in me.hand:\n    if one:\n        card += 1\nrival.coins = card",
        "card = (await state.choose(me, Kind.BID)).amount\nme.plan = me.plan - card",
        "card = 0\nif me.hand.top:\n    card = 1\n    await ask(state, 2)",
        "move = await state.choose(me, (eh.Move(Kind.PLAY, c) for c in me.hand), Kind.PASS)\n"
        "if move.kind == Kind.PLAY:\n    state.play_card(me.hand, move.card, state.table)\n"
        "card = move.card + 1",
    ],
)
def test_what_all_have_seen_may_be_kept_while_a_rival_chooses(written, body):
    helper = (
        "async def lay(state, me, card):\n  state.play_card(me.hand, card, state.table)\n"
        "  await ask(state, 2)"
    )
    file = written(f"{body}\nawait ask(state, rival)\nme.coins = card", helper)
    assert eh.run(file, games=2, seed=1, interpreted=True).to_dict()["ends"]["done"]["value"] == 1


SECRET = "keeps a secret"
REFUSED = {
    "state.choose(me, Kind.PASS)  # Here.": "write `await` before it",
    "if me.hand:\n    ask(state, 0)  # Here.": "write `await` before it",
    "await len(me.hand)  # Here.": "Only a choice",
    "await ask(state)  # Here.": "missing a required argument",
    "card = state.deck.top\nawait ask(state, me)  # Here.\n"
    "me.coins = card": f"`card` {SECRET} from `deck`",
    "card = state.draw(state.deck, me.hand)\nawait state.choose(1, Kind)  # Here.\n"
    "me.coins = card": SECRET,
    "plan = 2 * rival.plan\nawait state.choose(me, Kind)  # Here.\nme.coins = plan": SECRET,
    "for card in me.hand:\n    await ask(state, 1)  # Here.\n    me.coins += card": SECRET,
    "seat = 0\nace = 0 in state.seats[seat].hand\nseat = 1\nawait ask(state, seat)  # Here.\n"
    "me.coins = ace": SECRET,
    "cards = iter([1])\nawait ask(state, 0)  # Here.\nme.coins = next(cards)": "is an iterator",
    "for card in map(abs, state.table):  # Here.\n    await ask(state, 0)": "Put `list(...)` round",
    "me.coins = sum(await ask(state, n) for n in range(2))  # Here.": "Put [ ] round it",
    "try:  # Here.\n    await ask(state, 0)\nexcept KeyError:\n    pass": "cannot be used here",
    "xs = [1]\nys = xs\nawait ask(state, 0)\nys.append(2)  # Here.\n"
    "me.coins = len(xs)": "another name",
    "rows = [[]] * 2\nawait ask(state, 0)\nrows[0].append(2)  # Here.": "twice in another",
    "await state.choose_at_once(  # Here.\n"
    "    lambda seat: eh.Move(Kind.BID, amount=state.chance.roll(6)))": "roll no dice",
    "xs = {9, 1}\nawait ask(state, 0)\nme.coins = sum(x for x in xs)\n"
    "me.coins = list(xs)[0]  # Here.": "loses its order",
    "global DECK  # Here.": "only its own locals",
    "found = False\nif 0 in rival.hand:\n    found = True\nawait ask(state, me)  # Here.\n"
    "me.coins = found": SECRET,
    "aces = 0\nfor card in me.hand:\n    if card:\n        continue\n    aces += 1\n"
    "await ask(state, 1)  # Here.\nme.coins = aces": SECRET,
    "spy = state.chance.below(3)\nstate.seats[spy].plan = 1\nawait ask(state, 0)  # Here.\n"
    "me.coins = spy": SECRET,
    "move = await state.choose(me, eh.Move(Kind.BID, amount=3))\nme.plan = move.amount > 2\n"
    "await ask(state, 1)  # Here.\nme.coins = move.amount": SECRET,
    "die: Annotated[int, eh.Seen.BY_NOBODY] = state.chance.roll(6)\nawait ask(state, 1)  # Here.\n"
    "me.coins = die": SECRET,
    "odd = 1 if me.hand.top else 2\nawait ask(state, 1)  # Here.\nme.coins = odd": SECRET,
    "card = rules.cards[me.hand.top]\nawait ask(state, 1)  # Here.\nme.coins = card.count": SECRET,
    "cards = list(me.hand)\nawait ask(state, 1)  # Here.\nme.coins = cards[0]": SECRET,
    "move = await state.choose(me, (eh.Move(Kind.PLAY, c) for c in me.hand), Kind.PASS)\n"
    "is_ace = move.card == 0\nawait ask(state, 1)  # Here.\nme.coins = is_ace": SECRET,
    "if me.hand.top:  # Here.\n    await ask(state, 1)\n    me.coins = 1\n"
    "else:\n    await state.choose(1, Kind.PASS, Kind.PLAY)": "two like choices",
}


@pytest.mark.parametrize("body", REFUSED)
def test_a_mistake_is_refused_with_its_line_before_play(written, body):
    with pytest.raises(eh.InputError, match=re.escape(REFUSED[body])) as refusal:
        eh.start(file := written(body), seed=1)
    assert marked_line(file) in str(refusal.value)


def test_an_await_left_out_of_a_plain_helper_is_refused(written):
    file = written("forgot(state)", "def forgot(state):\n    ask(state, 0)  # Here.")
    with pytest.raises(eh.InputError, match="make `forgot` an `async def`") as refusal:
        eh.run(file, games=1, seed=1)
    assert marked_line(file) in str(refusal.value)


def test_all_that_cannot_be_kept_is_told_at_once(written):
    body = "a = iter([1])\nb = open\nc = b(me)\nawait ask(state, 0)\nme.coins = next(a) + c"
    with pytest.raises(eh.InputError, match=r"(?s)`a` .* `list.* `c` .* `coins: int"):
        eh.start(written(body))


FAILING = {
    "if me.coins:\n    best = 1\nawait ask(state, 0)\nme.coins = best  # Here.": "UnboundLocal",
    "if me.coins:\n    best = None\nawait ask(state, 0)\nme.coins = best is None  # Here.": (
        "UnboundLocal"
    ),
    "cards = [0] * 257\nawait ask(state, 0)  # Here.\nme.coins = cards[0]": "more than the 256",
    "moves = [Kind.BID] * 3000\nawait state.choose(0, moves)  # Here.": "over 2048 options",
    "await state.pick(rival, Kind.PLAY, rival.hand)  # Here.": "has no options",
    "while True:  # Here.\n"
    "    await state.pick(1, Kind.PLAY, rival.hand, if_any=True)": "without a choice",
}


@pytest.mark.parametrize("body", FAILING)
def test_a_fault_in_play_names_its_line(written, body):
    with pytest.raises(eh.PlayError, match=FAILING[body]) as fault:
        eh.run(file := written(body), games=1, seed=1, interpreted=True)
    assert marked_line(file) in str(fault.value)


def test_play_must_finish_the_game(written):
    with pytest.raises(eh.PlayError, match=r"call `state.finish`") as fault:
        eh.run(file := written("return  # Here."), games=1, seed=1, interpreted=True)
    assert marked_line(file) in str(fault.value)


def test_an_annotation_raises_the_limit_of_a_list(written):
    body = "xs: Annotated[list[int], 900] = [2] * 900\nawait ask(state, 0)\nme.coins = sum(xs)"
    table = Tabletop(written(body))
    table.play(1)
    assert table.state.seats[0].coins == 1800


BLUFF = """
move = await state.choose(me, (eh.Move(Kind.PLAY, card) for card in me.hand.names()), Kind.PASS)
state.move_card(me.hand, move.card, state.seats[2].hand)
await ask(state, 1)
await ask(state, 2)
me.coins = move.card
"""


def imagined_worlds(table, count=40):
    world, rng = table.variant.new_state(), new(table.variant.game.shape(Stream))
    for _ in range(count):
        table.referee.deal_afresh(table.view(), world, rng)
        yield world


def test_a_card_that_was_chosen_and_is_still_hidden_is_in_no_view_but_its_holders(written):
    seen = []
    for card in ("Ace", "King"):
        table = Tabletop(written(BLUFF))
        table.play(card=card)
        seen.append(repr(table.view()._paused.play))
        assert table.view()._paused._chosen_2._card == eh.HIDDEN
        table.play(1)
        assert table.view()._paused.play.move_card == table.card(card)
    assert seen[0] == seen[1]


def test_a_fresh_deal_imagines_the_chosen_card_as_the_one_where_it_went(written):
    table = Tabletop(written(BLUFF))
    table.play(card="Ace")
    pairs = {(one._paused.play.move_card, one.seats[2].hand.top) for one in imagined_worlds(table)}
    assert pairs == {(0, 0), (1, 1)}


VOTES = """
votes = await state.choose_at_once(
    lambda seat: (Kind.PLAY, Kind.PASS) if seat < me.coins + 2 else None, secret=True
)
rival.coins = sum(vote.kind == Kind.PASS for vote in votes)
await ask(state, 1)
me.coins = votes[0].kind
await ask(state, 2)
state.finish(End.DONE, eh.HIGHEST_SCORE)
"""


def test_secret_votes_stay_secret_and_are_imagined(written):
    table = Tabletop(written(VOTES))
    assert table.state._is_secret_choice
    table.play(1)
    table.play(2)
    assert table.view().seats[1].coins == 1
    assert [vote.kind for vote in table.view()._paused.play.votes] == [-1, 2, -1]
    imagined = {tuple(v.kind for v in one._paused.play.votes) for one in imagined_worlds(table)}
    assert imagined == {(1, 2, -1), (2, 2, -1)}


@pytest.mark.parametrize("body", [BLUFF.replace(", Kind.PASS", ""), VOTES])
def test_check_passes_a_game_whose_views_hide_a_local(written, body, monkeypatch):
    shorten_check(monkeypatch)
    checks = eh.check(written(body), seed=1, games=20, interpreted=True).to_dict()["checks"]
    assert [one for one in checks if not one["passed"]] == []


def test_check_finds_where_play_differs_from_pythons_own_coroutine(written, monkeypatch):
    shorten_check(monkeypatch)
    # Only Python's own form of the choice is changed, so the two differ.
    monkeypatch.setattr(choices, "seat_number", lambda state, seat: 0)
    file = written("await ask(state, 0)\nawait state.choose(1, Kind)  # Here.\nawait ask(state, 2)")
    checks = eh.check(file, seed=1, games=20, interpreted=True).to_dict()["checks"]
    (failed,) = (one for one in checks if not one["passed"])
    assert failed["name"] == "modes_agree"
    assert "`to_move` is 1 in the engine, but 0" in failed["detail"]
    assert marked_line(file) in failed["detail"]
