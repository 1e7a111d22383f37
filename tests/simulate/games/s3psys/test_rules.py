import pytest
from s3psys_table import Duel, deck_of
from tabletop import Tabletop

import evenhand as eh
from simulate.games.s3psys.state import End, Kind

EXECUTE, SCRIPT, INSTALL, GAIN, HACK, COUNTER, ALLOW, DISCARD = Kind


def test_the_deck_has_eighteen_cards_of_four_types():
    rows = Tabletop("s3psys").variant.rows
    assert sum(row["count"] for row in rows) == 18
    assert {row["type"] for row in rows} == {"plot", "trap", "hardware", "script"}


@pytest.mark.parametrize(
    ("rules", "hands", "bits"),
    [
        ({}, [5, 5], [2, 2]),
        ({"first_draw": True}, [6, 5], [2, 2]),
        ({"hand_size": 9, "first_draw": True}, [9, 9], [2, 2]),
        ({"hand_size": 0, "starting_bits": 0}, [0, 0], [0, 0]),
        ({"starting_bits": 4, "head_start": 3}, [5, 5], [4, 7]),
    ],
)
def test_the_deal(rules, hands, bits):
    state = Tabletop("s3psys", **rules).state
    assert [len(seat.hand) for seat in state.seats] == hands
    assert [seat.bits for seat in state.seats] == bits
    assert (state.turns, state.to_move) == (1, 0)


@pytest.mark.parametrize("actions", [1, 2, 5])
def test_a_turn_has_its_actions_and_then_the_rival_draws(actions):
    duel = Duel(actions=actions)
    for _ in range(actions):
        assert duel.state.turns == 1
        duel.play(GAIN)
    assert (duel.state.turns, duel.state.to_move, duel.me.bits) == (2, 1, 2 + actions)
    assert duel.names(duel.rival.hand) == ["Purge"]


def test_an_empty_pile_is_refilled_from_the_discards_if_there_are_any():
    duel = Duel()
    duel.put(duel.state.deck)
    duel.put(duel.state.discards, "Bank Job")
    duel.pass_turn()
    assert duel.names(duel.rival.hand) == ["Bank Job"]
    duel.pass_turn()
    assert (duel.state.turns, len(duel.me.hand)) == (3, 0)


def test_the_turn_ends_by_discarding_to_the_limit_a_card_at_a_time():
    duel = Duel(*["Purge"] * 4, "Cash Out", "Cash Out", "Honeypot")
    duel.answer(GAIN, GAIN)
    duel.rival.bits = 9
    assert duel.kinds() == [DISCARD] * 3
    duel.play(DISCARD, "Honeypot")
    assert duel.cards(DISCARD) == ["Purge", "Cash Out"]
    duel.play(DISCARD, "Purge")
    assert (duel.state.turns, duel.names(duel.state.discards)) == (2, ["Honeypot", "Purge"])


def test_copies_give_one_move_but_each_face_down_card_can_be_hacked():
    duel = Duel("Cash Out", "Cash Out", "Purge", "Honeypot", "Honeypot", "Mining Rig", "Bank Job")
    duel.put(duel.me.declared, "Data Heist")
    duel.put(duel.me.settled, "Logic Bomb", "Data Heist", "Bank Job", "Bank Job")
    duel.put(duel.rival.settled, "Data Heist", "Data Heist")
    duel.put(duel.rival.fresh, "Coprocessor")
    duel.put(duel.rival.hardware, "Packet Sniffer")
    assert duel.cards(EXECUTE) == ["Data Heist", "Bank Job"]
    assert duel.cards(SCRIPT) == ["Cash Out", "Purge"]
    assert duel.cards(INSTALL) == ["Honeypot", "Mining Rig", "Bank Job"]
    assert [move.target for move in duel.moves(HACK)] == [0, 1, 2]
    assert len(duel.moves()) == 11


def test_nobody_passes():
    assert Duel().kinds() == [GAIN]


def test_a_script_acts_and_is_discarded_even_if_it_does_nothing():
    duel = Duel("Cash Out", "Purge")
    duel.play(SCRIPT, "Cash Out")
    duel.play(SCRIPT, "Purge")
    assert (duel.me.bits, duel.me.viruses) == (4, 0)
    assert duel.names(duel.state.discards) == ["Cash Out", "Purge"]


def test_a_plot_is_installed_on_one_turn_and_takes_the_whole_of_a_later_one():
    duel = Duel("Bank Job")
    duel.play(INSTALL, "Bank Job")
    assert (duel.me.face_down, duel.me.points, duel.kinds()) == (1, 0, [GAIN])
    duel.pass_turn()
    duel.pass_turn()
    duel.rival.bits = 0
    duel.play(EXECUTE, "Bank Job")
    assert (duel.me.points, duel.me.bits, duel.me.face_down) == (1, 4, 0)
    assert (duel.state.turns, duel.names(duel.state.discards)) == (4, ["Bank Job"])


def test_a_plot_is_only_the_first_action_even_after_a_countered_one():
    duel = Duel(bits=(0, 1))
    duel.put(duel.me.settled, "Data Heist")
    duel.answer(GAIN, COUNTER)
    assert duel.kinds() == [GAIN]


def test_the_oldest_copy_of_a_plot_is_executed():
    duel = Duel()
    duel.put(duel.me.settled, "Data Heist", "Honeypot", "Data Heist")
    duel.play(EXECUTE)
    assert duel.names(duel.me.settled) == ["Honeypot", "Data Heist"]


def test_a_plot_ends_the_actions_even_if_it_grants_more():
    duel = Duel(deck=deck_of(Rush="plot: +5 actions"))
    duel.put(duel.me.settled, "Rush")
    duel.play(EXECUTE)
    assert duel.state.turns == 2


def test_hardware_turns_up_in_its_owners_next_turn_and_acts_in_each():
    duel = Duel("Mining Rig", "Honeypot")
    duel.play(INSTALL, "Mining Rig")
    duel.play(INSTALL, "Honeypot")
    assert (duel.me.face_down, duel.me.bits) == (2, 2)
    duel.begin_turn(0)
    assert (duel.names(duel.me.hardware), duel.me.face_down, duel.me.bits) == (["Mining Rig"], 1, 3)
    duel.begin_turn(1)
    duel.begin_turn(0)
    assert duel.me.bits == 4


def test_hardware_can_give_actions_and_cards():
    duel = Duel()
    duel.put(duel.me.hardware, "Coprocessor", "Packet Sniffer")
    duel.begin_turn(0)
    assert (duel.state.actions_left, len(duel.me.hand)) == (3, 2)


@pytest.mark.parametrize(
    ("pieces", "bits", "left"),
    [
        (["Drain", "Rig"], 1, ["Drain", "Rig"]),
        (["Rig", "Drain"], 0, ["Rig", "Drain"]),
        (["Rig", "Short", "Rig", "Rig"], 5, ["Rig", "Rig"]),
        (["Short", "Rig", "Rig"], 3, ["Rig"]),
    ],
)
def test_hardware_acts_oldest_first_and_only_while_it_is_face_up(pieces, bits, left):
    deck = deck_of(Rig="hardware:+1 bit", Drain="hardware:-9 bits", Short="hardware:-2 hardware")
    duel = Duel(deck=deck)
    duel.put(duel.me.hardware, *pieces)
    duel.begin_turn(0)
    assert (duel.me.bits, duel.names(duel.me.hardware)) == (bits, left)


@pytest.mark.parametrize(("cost", "hacks"), [(0, 1), (2, 1), (3, 0)])
def test_a_hack_needs_its_price(cost, hacks):
    duel = Duel(hack_cost=cost)
    duel.put(duel.rival.fresh, "Mining Rig")
    assert len(duel.moves(HACK)) == hacks


def test_hacked_hardware_is_discarded_with_no_effect():
    duel = Duel()
    duel.put(duel.rival.settled, "Logic Bomb")
    duel.put(duel.rival.fresh, "Mining Rig")
    duel.play(HACK, target=1)
    assert (duel.bits, duel.state.hacks) == ((1, 0), 1)
    assert duel.names(duel.state.discards) == ["Mining Rig"]


@pytest.mark.parametrize(("rule", "points"), [("hacker", (1, 0)), ("owner", (0, 1))])
def test_a_hacked_plot_acts_for_the_seat_that_the_rule_names(rule, points):
    duel = Duel(hacked_plot=rule)
    duel.put(duel.rival.settled, "Data Heist")
    duel.play(HACK)
    assert (duel.me.points, duel.rival.points) == points
    assert duel.state.actions_left == 1


@pytest.mark.parametrize("rule", ["hacker", "owner"])
def test_a_trap_acts_for_its_owner(rule):
    duel = Duel(hacked_plot=rule, bits=(3, 0))
    duel.put(duel.rival.settled, "Logic Bomb", "Honeypot")
    duel.play(HACK, target=0)
    duel.play(HACK, target=0)
    assert (duel.me.viruses, duel.rival.viruses, duel.bits) == (1, 0, (0, 1))


@pytest.mark.parametrize("kind", [EXECUTE, SCRIPT, INSTALL, GAIN, HACK])
def test_every_action_can_be_countered_which_spends_it_and_leaves_its_card(kind):
    duel = Duel("Cash Out", "Honeypot", bits=(2, 1))
    duel.put(duel.me.settled, "Data Heist")
    duel.put(duel.rival.settled, "Bank Job")
    duel.play(kind)
    assert (duel.state.to_move, duel.state.turns, duel.kinds()) == (1, 1, [COUNTER, ALLOW])
    duel.play(COUNTER)
    if kind != HACK:  # Paying for the hack left too little to answer.
        duel.play(ALLOW)
    assert duel.bits == (2 - (kind == HACK), 0)
    assert sorted(duel.names(duel.me.hand)) == ["Cash Out", "Honeypot"]
    assert (duel.me.face_down, duel.rival.face_down, duel.me.points) == (1, 1, 0)
    assert (duel.state.counters, duel.state.hacks, len(duel.state.discards)) == (1, 0, 0)
    turn_and_actions = (2, 2) if kind == EXECUTE else (1, 1)
    assert (duel.state.turns, duel.state.actions_left) == turn_and_actions


@pytest.mark.parametrize(
    ("counters", "bits"),
    [(0, (21, 20)), (1, (20, 19)), (2, (19, 19)), (3, (18, 16)), (4, (15, 16))],
)
def test_each_counter_costs_one_more_and_an_even_number_lets_the_action_happen(counters, bits):
    duel = Duel(bits=(20, 20))
    duel.answer(GAIN, *[COUNTER] * counters, ALLOW)
    assert (duel.bits, duel.state.counters, duel.state.to_move) == (bits, counters, 0)


def test_a_seat_that_cannot_pay_is_not_asked_and_the_price_starts_again():
    duel = Duel(bits=(4, 7), counter_cost=3)
    duel.answer(GAIN, COUNTER, COUNTER)
    assert (duel.bits, duel.kinds()) == ((1, 4), [GAIN])
    duel.answer(GAIN, COUNTER)
    assert (duel.bits, duel.state.turns) == ((1, 1), 2)


def test_a_free_counter_needs_no_bits():
    duel = Duel(bits=(0, 0), counter_cost=0)
    duel.answer(GAIN, COUNTER)
    assert (duel.bits, duel.state.counters, duel.kinds()) == ((0, 0), 1, [GAIN])


def test_a_countered_plot_can_be_executed_later_or_hacked():
    duel = Duel(bits=(0, 1))
    duel.put(duel.me.settled, "Honeypot", "Data Heist", "Data Heist")
    duel.answer(EXECUTE, COUNTER)
    duel.begin_turn(0)
    duel.play(EXECUTE)
    assert (duel.me.points, duel.names(duel.me.declared), duel.me.face_down) == (1, [], 2)
    duel.rival.bits = 2
    duel.begin_turn(0)
    duel.answer(EXECUTE, COUNTER)
    duel.play(HACK, target=0)
    assert duel.rival.points == 1


def test_tokens_never_go_below_zero_and_terms_go_from_left_to_right():
    duel = Duel.with_script("-5 points; +1 point; +1 virus; -5 viruses; -5 bits; rival +3 bits")
    duel.play(SCRIPT)
    assert (duel.me.points, duel.me.viruses, duel.bits) == (1, 0, (0, 3))


def test_a_card_can_neither_discard_nor_draw_itself():
    duel = Duel.with_script("-1 card; +3 cards")
    duel.put(duel.state.deck)
    duel.put(duel.state.discards, "Filler")
    duel.play(SCRIPT)
    assert (duel.names(duel.me.hand), duel.names(duel.state.discards)) == (["Filler"], ["Card"])


def test_each_card_of_a_hand_is_as_likely_to_be_discarded():
    duel, honeypots = Duel(), 0
    for _ in range(600):
        duel.put(duel.me.hand, "Shakedown")
        duel.put(duel.rival.hand, "Purge", "Honeypot", "Purge", "Purge")
        duel.put(duel.state.deck, "Purge")
        duel.put(duel.state.discards)
        duel.state.actions_left, duel.state.actions_taken = 2, 0
        duel.play(SCRIPT)
        honeypots += duel.card("Honeypot") in duel.state.discards
    assert (len(duel.me.hand), len(duel.rival.hand)) == (1, 3)
    assert honeypots == pytest.approx(150, abs=35)


@pytest.mark.parametrize(
    ("effect", "left"), [("+2 actions", 3), ("rival +2 actions", 1), ("-9 actions; +1 action", 1)]
)
def test_actions_change_only_for_the_seat_whose_turn_it_is(effect, left):
    duel = Duel.with_script(effect)
    duel.play(SCRIPT)
    assert (duel.state.turns, duel.state.actions_left) == (1, left)
    duel.pass_turn()
    assert duel.state.actions_left == 2


def test_a_trap_can_take_the_hackers_actions():
    duel = Duel(deck=deck_of(Tar="trap: rival -1 action; +5 actions"))
    duel.put(duel.rival.settled, "Tar")
    duel.play(HACK)
    assert (duel.state.turns, duel.state.actions_left) == (2, 2)


def test_losing_hardware_takes_the_oldest_that_is_face_up():
    duel = Duel("Power Surge")
    duel.put(duel.rival.hardware, "Coprocessor", "Mining Rig")
    duel.put(duel.rival.fresh, "Packet Sniffer")
    duel.play(SCRIPT)
    assert (duel.names(duel.rival.hardware), duel.rival.face_down) == (["Mining Rig"], 1)
    assert duel.names(duel.state.discards) == ["Coprocessor", "Power Surge"]


def test_a_turn_stops_at_a_hundred_actions():
    duel = Duel.with_script("+1000 actions")
    duel.play(SCRIPT)
    duel.pass_turn()
    assert duel.me.bits == 2 + 99


@pytest.mark.parametrize(
    ("effect", "rules", "end", "wins"),
    [
        ("+3 points; +1 virus", {}, End.POINTS, [1, 0]),
        ("rival +4 points", {}, End.POINTS, [0, 1]),
        ("rival +2 viruses", {}, End.VIRUS, [1, 0]),
        ("+3 points; +2 viruses", {}, End.VIRUS, [0, 1]),
        ("+3 points; rival +2 viruses", {}, End.VIRUS, [1, 0]),
        ("+2 viruses; rival +3 viruses; +3 points", {}, End.DRAW, [0.5, 0.5]),
        ("+3 points; rival +9 points", {}, End.DRAW, [0.5, 0.5]),
        ("+1 point", {"points_to_win": 1}, End.POINTS, [1, 0]),
        ("+1 virus", {"viruses_to_lose": 1}, End.VIRUS, [0, 1]),
    ],
)
def test_the_result(effect, rules, end, wins):
    duel = Duel.with_script(effect, **rules)
    duel.play(SCRIPT)
    assert (duel.state.end, duel.wins) == (end, wins)
    assert duel.referee.score(duel.state, 0) == duel.me.points


def test_the_result_waits_for_the_whole_effect():
    duel = Duel.with_script("+2 viruses; +3 points; -1 virus; -1 point")
    duel.play(SCRIPT)
    assert not duel.state.over


def test_the_result_does_not_wait_for_the_next_piece_of_hardware():
    duel = Duel(deck=deck_of(Leak="hardware: +2 viruses", Patch="hardware: -2 viruses"))
    duel.put(duel.me.hardware, "Leak", "Patch")
    duel.begin_turn(0)
    assert (duel.wins, duel.me.viruses, len(duel.me.hand)) == ([0, 1], 2, 0)


def test_a_game_is_unfinished_after_max_turns():
    duel = Duel(max_turns=2)
    duel.pass_turn()
    assert not duel.state.over
    duel.pass_turn()
    assert (duel.state.end, duel.state.turns) == (eh.UNFINISHED, 2)


def test_progress_rises_with_points_and_falls_with_viruses():
    duel, standings = Duel(), []
    for duel.me.points, duel.me.viruses in [(3, 2), (0, 1), (0, 0), (1, 0), (3, 1)]:
        standings.append(duel.referee.progress(duel.state, 0))
    assert standings == sorted(set(standings))


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"hand_size": 10}, "hand_size 10"),
        ({"actions": 0}, "actions"),
        ({"points_to_win": 0}, "points_to_win"),
        ({"counter_cost": -1}, "counter_cost"),
        ({"Purge.effect": "-1 virux"}, "virux"),
    ],
)
def test_rules_that_cannot_make_a_game_are_refused(rules, words):
    with pytest.raises(eh.InputError, match=words):
        eh.run("s3psys", rules=rules)
