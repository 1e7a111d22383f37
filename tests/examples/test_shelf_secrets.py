"""In each kind of game, views hold no secret, and fresh deals fit all that the seat has seen."""

from pathlib import Path
from random import Random

import pytest
from onlooker import Onlooker
from tabletop import Tabletop

from evenhand.studies.check.facts import facts_of
from simulate.model.streams import deal_key

EXAMPLES = Path(__file__).parents[2] / "examples"
SHELF = ("railways", "jewels", "five_dice", "plague", "fireworks", "leduc", "traitors")
MOST_MOVES, POSITIONS = 90, 10


def positions(name):
    """Some tables of random games, each with the onlooker of the seat to move and the moves."""
    table = Tabletop(str(EXAMPLES / f"{name}.py"))
    found = 0
    for seed in range(100):
        if found >= POSITIONS:
            return
        rng, made = Random(seed), []
        onlooker = Onlooker(table, seed % table.variant.seats)
        with onlooker.watching():
            table.referee.deal(table.state, deal_key(seed, 0))
            while not table.state.over and len(made) < MOST_MOVES:
                moves = table.moves()
                if table.state.to_move == onlooker.seat and rng.random() < 0.25:
                    found += 1
                    yield table, onlooker, made, rng
                # Rare kinds of move are made as often as common ones.
                kind = rng.choice(sorted({move.kind for move in moves}))
                made.append(rng.choice([move for move in moves if move.kind == kind]))
                table.referee.apply(table.state, made[-1])


def fresh_deal(table, view, key):
    world = table.variant.new_state()
    luck = table.variant.new_state().chance
    luck.restart(key, 0)
    table.referee.deal_afresh(view, world, luck)
    return world


def view_of(table, state):
    view = table.variant.new_state()
    table.referee.show(state, state.to_move, view)
    return view


def teams(state):
    return [int(seat.team) for seat in state.seats]


def teams_fit(table, world, made):
    """By the moves alone: a traitor knows all, and each sabotage took a traitor in the party."""
    real, imagined, seat = teams(table.state), teams(world), table.state.to_move
    party, sabotages, deeds = [], 0, 0
    for move in made:
        if move.kind.name == "PROPOSE":
            party, sabotages, deeds = move.party, 0, 0
        sabotages += move.kind.name == "SABOTAGE"
        deeds += move.kind.name in ("SABOTAGE", "HELP")
        if deeds == len(party) and sabotages > sum(imagined[one] for one in party):
            return False
    return imagined == real if real[seat] else (sum(imagined), imagined[seat]) == (sum(real), 0)


@pytest.mark.parametrize("name", SHELF)
def test_each_fresh_deal_fits_all_that_the_seat_has_seen(name):
    dealt = 0
    for table, onlooker, made, rng in positions(name):
        for _ in range(2):
            world = fresh_deal(table, view_of(table, table.state), rng.getrandbits(60))
            assert onlooker.accepts(world, rng)
            assert name != "traitors" or teams_fit(table, world, made)
            dealt += 1
    assert dealt >= 2 * POSITIONS


@pytest.mark.parametrize("name", SHELF)
def test_changing_only_what_a_seat_cannot_see_never_changes_its_view(name):
    changes = 0
    for table, onlooker, _, rng in positions(name):
        twin = table.variant.new_state()
        twin._block.bytes[:] = table.state._block.bytes
        twin.chance.bits(), twin._shuffles.bits()
        hidden = [pile for pile in table.variant.piles(twin) if not onlooker.sees(pile._number)]
        slots = [(pile._cards(), slot) for pile in hidden for slot in range(len(pile))]
        for _ in range(12 * (len(slots) > 1)):
            (one, first), (other, second) = rng.sample(slots, 2)
            one[first], other[second] = other[second], one[first]
            if onlooker._can_undo(twin, None):
                changes += 1
            else:
                one[first], other[second] = other[second], one[first]
        if name == "traitors" and not teams(twin)[onlooker.seat]:
            others = [seat for number, seat in enumerate(twin.seats) if number != onlooker.seat]
            for seat, team in zip(
                others, [seat.team for seat in others[1:] + others], strict=False
            ):
                seat.team, changes = team, changes + 1
        views = [view_of(table, state) for state in (table.state, twin)]
        for states in (views, [fresh_deal(table, view, 1) for view in views]):
            assert facts_of(table.variant, states[0]) == facts_of(table.variant, states[1])
    assert changes or name == "five_dice"  # Its only secret is the dice to come.


@pytest.mark.parametrize("name", ["plague", "fireworks"])
def test_the_onlooker_rejects_deals_that_forget_layers_or_hints(name):
    verdicts = []
    for table, onlooker, _, rng in positions(name):
        view = view_of(table, table.state)
        view._pools._is_busy = False
        verdicts.append(onlooker._can_undo(fresh_deal(table, view, rng.getrandbits(60)), None))
    assert not all(verdicts)
