"""What a seat can know, and the tables that it may imagine from that."""

import random

import pytest
from s3psys_table import Duel
from tabletop import Tabletop

from simulate import Stream
from simulate.games.s3psys.state import Kind, Step, Type
from simulate.model.streams import deal_key
from simulate.model.table import LOG_WIDTH, Event
from simulate.play.setup import new_moves, new_referee
from simulate.records.live import new
from simulate.records.raw import longs_at

EXECUTE, SCRIPT, INSTALL, GAIN, HACK, COUNTER, ALLOW, DISCARD = Kind


def seen_by(table, seat, state=None):
    """All that a seat is told: its view, and its moves if it is to move."""
    state, view, moves = state or table.state, table.variant.new_state(), []
    table.referee.show(state, seat, view)
    if state.to_move == seat:
        table.referee.list_moves(state, moves := new_moves(table.variant.game))
    return repr(view), list(moves)


@pytest.mark.parametrize("answers", [(), (ALLOW,), (COUNTER,)])
def test_the_rival_cannot_tell_which_card_is_installed(answers):
    views = set()
    for card in ("Data Heist", "Logic Bomb", "Mining Rig"):
        duel = Duel("Data Heist", "Logic Bomb", "Mining Rig", bits=(0, 1))
        duel.play(INSTALL, card)
        duel.answer(*answers)
        views.add(repr(seen_by(duel, 1)))
    assert len(views) == 1


@pytest.mark.parametrize("answers", [(), (COUNTER,)])
def test_the_rival_cannot_tell_which_plot_is_executed_or_whether_it_has_a_copy(answers):
    views = set()
    for plots in (["Data Heist"] * 2, ["Data Heist", "Bank Job"], ["Bank Job", "Logic Bomb"]):
        duel = Duel(bits=(0, 2))
        duel.put(duel.me.settled, *plots)
        duel.play(EXECUTE, plots[0])
        duel.answer(*answers)
        views.add(repr(seen_by(duel, 1)))
    assert len(views) == 1


def test_a_hack_names_a_place_and_shows_nothing_until_it_happens():
    views = set()
    for cards in (["Data Heist", "Data Heist"], ["Logic Bomb", "Mining Rig"]):
        duel = Duel(bits=(3, 1))
        duel.put(duel.rival.fresh, *cards)
        before = seen_by(duel, 0)
        duel.play(HACK, target=1)
        assert duel.view(1).announced.target == 1
        duel.play(COUNTER)
        views.add(repr((before, seen_by(duel, 0))))
    assert len(views) == 1


def test_a_countered_script_stays_known_and_tells_nothing_of_the_rest_of_the_hand():
    views = set()
    for hand in (["Cash Out", "Honeypot", "Cash Out"], ["Honeypot", "Purge", "Cash Out"]):
        duel = Duel(*hand, bits=(0, 1))
        duel.play(SCRIPT, "Cash Out")
        assert duel.view(1).announced.card == duel.card("Cash Out")
        duel.play(COUNTER)
        duel.play(INSTALL, "Honeypot")
        assert duel.names(duel.view(1).seats[0].hand) == ["Cash Out", "?"]
        views.add(repr(seen_by(duel, 1)))
    assert len(views) == 1


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("how", ["played", "discarded", "shaken down"])
def test_of_two_copies_it_is_the_known_one_that_leaves(how, seed):
    duel = Duel("Cash Out", "Cash Out", bits=(0, 1), seed=seed, hand_size=1 + (how != "discarded"))
    duel.answer(SCRIPT, COUNTER, SCRIPT if how == "played" else GAIN)
    if how == "discarded":
        duel.play(DISCARD)
    if how == "shaken down":
        duel.me.bits = 0
        duel.put(duel.rival.hand, "Shakedown")
        duel.play(SCRIPT)
    assert duel.names(duel.view(1).seats[0].hand) == ["?"]


def random_play(table, seed):
    """Stops before each move of a game."""
    rng = random.Random(seed)
    while not table.state.over:
        yield
        table.referee.apply(table.state, rng.choice(table.moves()))


def test_a_fresh_deal_fits_all_that_is_known_and_its_pending_action_can_be_played():
    pending = set()
    for seed in range(6):
        table = Tabletop("s3psys", seed=seed)
        referee, world = table.referee, table.variant.new_state()
        rng = new(table.variant.game.shape(Stream))
        rng.restart(seed, 0)
        deck = sorted(table.variant.stocks[0])

        def types(pile, cards=table.rules.cards):
            return {cards[card].type for card in pile}

        for _ in random_play(table, seed):
            seat = table.state.to_move
            referee.deal_afresh(table.view(), world, rng)
            assert seen_by(table, seat, world) == seen_by(table, seat)
            for side in world.seats:
                assert types(side.declared) <= {Type.PLOT}
                assert types(side.settled) <= {Type.PLOT, Type.TRAP}
                assert Type.SCRIPT not in types([*side.fresh, *side.installing])
            if world.step == Step.ANSWER:
                pending.add(world.announced.kind)
                referee.apply(world, table.moves(ALLOW)[0])
                assert not any(side.installing for side in world.seats)
            assert sorted(card for pile in table.variant.piles(world) for card in pile) == deck
    assert pending == {EXECUTE, SCRIPT, INSTALL, GAIN, HACK}


def test_a_card_is_recorded_as_played_once_when_it_leaves_the_hand_and_by_its_owner():
    for seed in range(10):
        table = Tabletop("s3psys")
        state = table.state = table.variant.new_state(logged=True)
        new_referee(table.variant, logged=True).deal(state, deal_key(seed, 0))
        for _ in random_play(table, seed):
            pass
        log = list(longs_at(state, state._log_at, state._logged * LOG_WIDTH))
        piles = table.variant.layout.piles
        plays = 0
        for start in range(0, len(log), LOG_WIDTH):
            event, _, source, target, _, _, seat, _ = log[start : start + LOG_WIDTH]
            leaves_hand = piles[source].name in ("hand", "installing")
            is_play = leaves_hand and piles[target].name in ("resolving", "fresh")
            assert (event == Event.PLAYED) == is_play
            assert not is_play or seat == piles[source].owner
            plays += is_play
        assert plays
