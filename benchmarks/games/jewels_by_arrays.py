"""The game of examples/jewels.py with arrays and bit masks, which makes no list or dict in play.

It lists the same moves in the same order, so a seed gives the same games.
"""

from collections.abc import Iterator
from enum import IntEnum
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

import evenhand as eh
from simulate.loading import load_file

EXAMPLES = Path(__file__).parent.parent.parent / "examples"
jewels: Any = load_file(EXAMPLES / "jewels.py")
End, COLOURS = jewels.End, len(jewels.Gem)
Gems = Annotated[eh.Array[int], COLOURS]
TRIPLES = tuple(sum(1 << gem for gem in gems) for gems in combinations(range(COLOURS), 3))


class Kind(IntEnum):
    TAKE, TAKE_TWO, BUY, RESERVE, RESERVE_UNSEEN, RETURN, RETURN_GOLD, WELCOME, PASS = range(9)


class Rules(jewels.Rules):  # type: ignore[misc]
    patrons: eh.Components[jewels.Patron] = eh.sheet(EXAMPLES / "jewels_patrons.csv")
    costs: eh.Shared[Gems]
    wishes: eh.Shared[Gems]


class Player(eh.Record):
    gems: Gems
    discounts: Gems
    gold: int
    held: int
    points: int
    bought: eh.Pile
    reserved: eh.Hand


class State(eh.Table):
    bank: Gems
    gold: int
    patrons: Annotated[eh.List[int], 10]
    rows: Annotated[eh.Array[eh.Pile], 3]
    cheap: Annotated[eh.DrawPile, "cheap"]
    middling: Annotated[eh.DrawPile, "middling"]
    dear: Annotated[eh.DrawPile, "dear"]
    players: eh.Seats[Player]

    def deck(self, row: int) -> eh.Pile:
        return self.cheap if row == 0 else self.middling if row == 1 else self.dear


def prepare(rules: Rules) -> dict[str, Any]:
    return {
        "costs": [[card.cost[gem] for gem in jewels.Gem] for card in rules.cards],
        "wishes": [[patron.wishes[gem] for gem in jewels.Gem] for patron in rules.patrons],
    }


def set_up(state: State, rules: Rules) -> None:
    state.bank.fill(rules.gems)
    state.gold, patrons = rules.gold, state.patrons
    for patron in range(len(rules.patrons)):
        patrons.append(patron)
    for place in range(rules.seats + 1):
        other = place + state.chance.below(len(patrons) - place)
        patrons[place], patrons[other] = patrons[other], patrons[place]
    while len(patrons) > rules.seats + 1:
        patrons.pop()


async def play(state: State, rules: Rules) -> None:
    while True:
        passes = 0
        for seat, me in enumerate(state.players):
            fill_rows(state, rules)
            if not state.begin_turn(seat):
                return
            move = await state.choose(me, options(state, rules, me))
            passes += move.kind == Kind.PASS
            act(state, rules, me, move)
            while me.held > rules.most_gems:
                move = await state.choose(me, spare_gems(me))
                act(state, rules, me, move)
            if any(is_pleased(rules, one, me) for one in state.patrons):
                move = await state.choose(me, visitors(state, rules, me))
                act(state, rules, me, move)
        if passes == rules.seats or any(me.points >= rules.goal for me in state.players):
            finish(state, End.STUCK if passes == rules.seats else End.POINTS)
            return


def fill_rows(state: State, rules: Rules) -> None:
    for row in range(3):
        while state.deck(row) and len(state.rows[row]) < rules.row_size:
            state.draw(state.deck(row), state.rows[row])


def lacks(rules: Rules, me: Player, card: int) -> int:
    cost, short = rules.costs[card], 0
    for gem in range(COLOURS):
        short += max(0, cost[gem] - me.discounts[gem] - me.gems[gem])
    return short


def options(state: State, rules: Rules, me: Player) -> Iterator[eh.Move]:
    left, colours = 0, 0
    for gem in range(COLOURS):
        left |= (state.bank[gem] > 0) << gem
        colours += state.bank[gem] > 0
    for gems in TRIPLES:
        if gems & left == gems:
            yield eh.Move(Kind.TAKE, target=gems)
    if 0 < colours < 3:
        yield eh.Move(Kind.TAKE, target=left)
    for gem in range(COLOURS):
        if state.bank[gem] >= 4:
            yield eh.Move(Kind.TAKE_TWO, target=gem)
    has_move = left != 0
    for row in range(4):
        for card in state.rows[row] if row < 3 else me.reserved:
            if lacks(rules, me, card) <= me.gold:
                has_move = True
                yield eh.Move(Kind.BUY, card, row)
    if len(me.reserved) < rules.most_reserved:
        for row in range(3):
            for card in state.rows[row]:
                has_move = True
                yield eh.Move(Kind.RESERVE, card, row)
        for row in range(3):
            if state.deck(row):
                yield eh.Move(Kind.RESERVE_UNSEEN, target=row)
    if not has_move:
        yield eh.Move(Kind.PASS)


def spare_gems(me: Player) -> Iterator[eh.Move]:
    for gem in range(COLOURS):
        if me.gems[gem]:
            yield eh.Move(Kind.RETURN, target=gem)
    if me.gold:
        yield eh.Move(Kind.RETURN_GOLD)


def is_pleased(rules: Rules, patron: int, me: Player) -> bool:
    return all(me.discounts[gem] >= rules.wishes[patron][gem] for gem in range(COLOURS))


def visitors(state: State, rules: Rules, me: Player) -> Iterator[eh.Move]:
    for place, patron in enumerate(state.patrons):
        if is_pleased(rules, patron, me):
            yield eh.Move(Kind.WELCOME, target=place)


def take(state: State, me: Player, gem: int, count: int) -> None:
    state.bank[gem] -= count
    me.gems[gem] += count
    me.held += count


def take_gold(state: State, me: Player, count: int) -> None:
    state.gold -= count
    me.gold += count
    me.held += count


def act(state: State, rules: Rules, me: Player, move: eh.Move) -> None:
    match move.kind:
        case Kind.TAKE:
            for gem in range(COLOURS):
                take(state, me, gem, move.target >> gem & 1)
        case Kind.TAKE_TWO | Kind.RETURN:
            take(state, me, move.target, 2 if move.kind == Kind.TAKE_TWO else -1)
        case Kind.RETURN_GOLD:
            take_gold(state, me, -1)
        case Kind.BUY:
            buy(state, rules, me, move.card)
            pile = state.rows[move.target] if move.target < 3 else me.reserved
            state.play_card(pile, move.card, me.bought)
        case Kind.RESERVE:
            state.move_card(state.rows[move.target], move.card, me.reserved)
            state.show(me.reserved, len(me.reserved) - 1)
            take_gold(state, me, min(1, state.gold))
        case Kind.RESERVE_UNSEEN:
            state.draw(state.deck(move.target), me.reserved)
            take_gold(state, me, min(1, state.gold))
        case Kind.WELCOME:
            me.points += rules.patrons[state.patrons.pop(move.target)].points


def buy(state: State, rules: Rules, me: Player, card: int) -> None:
    take_gold(state, me, -lacks(rules, me, card))
    for gem in range(COLOURS):
        take(state, me, gem, -min(me.gems[gem], max(0, rules.costs[card][gem] - me.discounts[gem])))
    me.discounts[rules.cards[card].colour - 1] += 1
    me.points += rules.cards[card].points


def standing(player: Player) -> int:
    return 1000 * player.points - len(player.bought)


def finish(state: State, end: int) -> None:
    best = max(standing(player) for player in state.players)
    state.finish(end)
    for seat, player in enumerate(state.players):
        if standing(player) == best:
            state.share_win(seat)


def score(state: State, rules: Rules, seat: int) -> float:
    return state.players[seat].points


GAME = eh.Game(
    name="jewels-by-arrays",
    seats=range(2, 5),
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    set_up=set_up,
    play=play,
    score=score,
    prepare=prepare,
    deck=EXAMPLES / "jewels.csv",
)
