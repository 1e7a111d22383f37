import pytest
from tabletop import Tabletop, assert_figures_agree, assert_replay_is_as_stored

import evenhand as eh
from simulate.games import protege

BLANKS = [
    {"name": "Add 1", "count": 5, "effect": "add", "amount": 1},
    {"name": "Doodle", "count": 5, "effect": "blank"},
]


class Protege(Tabletop):
    """Seat 0 is to play. Both seats draw a card that can always be played, so nobody is stuck."""

    def __init__(self, *hand, **rules):
        super().__init__("protege", **rules)
        self.me, self.rival = self.state.seats
        self.mine, self.theirs = self.me.computers[0], self.rival.computers[0]
        self.put(self.me.hand, *hand)
        self.put(self.rival.hand)
        self.put(self.state.deck, *["Add 1"] * 8)
        self.put(self.state.discards)

    def targets(self, card):
        return [move.target for move in self.moves(card=card)]

    def turn(self, seat, card, target=0):
        """Give a seat the move and a card, and play it."""
        self.state.to_move = seat
        self.put(self.state.seats[seat].hand, card)
        self.play(card=card, target=target)

    def begin_my_turn(self):
        protege.take_turns(self.state, self.rules, 0)


def test_each_seat_is_dealt_three_and_the_first_draws_a_fourth():
    table = Tabletop("protege", deck=BLANKS)
    assert [len(seat.hand) for seat in table.state.seats] == [4, 3]
    assert (table.state.to_move, table.state.turns) == (0, 1)


def test_the_deck_has_48_cards_of_14_names():
    variant = Tabletop("protege").variant
    assert (variant.card_count, len(variant.rows)) == (48, 14)


def test_head_start_goes_on_the_second_seats_first_computer():
    seats = Tabletop("protege", head_start=7).state.seats
    assert [[one.chips for one in seat.computers[:2]] for seat in seats] == [[0, 0], [7, 0]]


def test_copies_of_a_card_give_one_move_for_each_computer():
    assert Protege("Add 2", "Add 2", computers=3).targets("Add 2") == [0, 1, 2]


def test_add_puts_chips_on_your_own_computer_and_is_discarded():
    table = Protege("Add 4")
    table.play(card="Add 4", target=0)
    assert (table.mine.chips, table.theirs.chips) == (4, 0)
    assert table.names(table.state.discards) == ["Add 4"]


def test_after_a_card_is_played_the_rival_draws_and_moves():
    table = Protege("Add 4")
    table.play(card="Add 4", target=0)
    assert (table.state.to_move, table.state.turns) == (1, 2)
    assert table.names(table.rival.hand) == ["Add 1"]


def test_an_add_that_would_overshoot_cannot_be_played():
    table = Protege("Add 5", "Add 4")
    table.mine.chips = 16
    assert (table.targets("Add 5"), table.targets("Add 4")) == ([1], [0, 1])


@pytest.mark.parametrize(("overshoot", "chips"), [("clamp", 20), ("bounce", 17), ("allow", 23)])
def test_other_readings_of_overshoot(overshoot, chips):
    table = Protege("Add 5", overshoot=overshoot)
    table.mine.chips = 18
    table.play(card="Add 5", target=0)
    assert (table.mine.chips, table.mine.solved) == (chips, chips == 20)


def test_a_bounce_never_goes_below_zero():
    table = Protege("Add 5", overshoot="bounce", target=2)
    table.play(card="Add 5", target=0)
    assert table.mine.chips == 0


def test_subtract_needs_a_chip_and_stops_at_zero():
    table = Protege("Subtract 3")
    table.theirs.chips = 2
    assert table.targets("Subtract 3") == [0]
    table.play(card="Subtract 3")
    assert table.theirs.chips == 0


def test_antivirus_does_not_stop_a_subtract():
    table = Protege()
    table.turn(1, "Antivirus")
    table.theirs.chips = 5
    table.turn(0, "Subtract 2")
    assert table.theirs.chips == 3


@pytest.mark.parametrize(("card", "chips"), [("Subtract 2", 20), ("Subtract 3", 19)])
def test_a_subtract_from_above_the_target_can_solve_for_the_rival_or_pass_it(card, chips):
    table = Protege(card, overshoot="allow")
    table.theirs.chips = 22
    table.play(card=card)
    assert (table.theirs.chips, table.rival.solved) == (chips, chips == 20)


def test_a_virus_shuts_out_all_but_reboot_and_antivirus():
    table = Protege()
    table.mine.chips = 5
    table.turn(1, "Worm")
    table.turn(1, "Stop Virus")
    names = [row["name"] for row in table.variant.rows]
    for seat, kinds in ((0, ["Reboot", "Antivirus"]), (1, [])):
        table.state.to_move = seat
        table.put(table.state.seats[seat].hand, *names)
        on_mine = [
            names[move.card]
            for move in table.moves(target=0)
            if protege.aimed_at(table.state, move.kind) == 0
        ]
        assert on_mine == kinds


def test_agent_smith_adds_a_chip_each_turn_and_several_stack():
    table = Protege()
    table.turn(0, "Agent Smith")
    table.turn(0, "Agent Smith")
    table.begin_my_turn()
    assert table.mine.chips == 2
    assert table.names(table.mine.cards) == ["Agent Smith"] * 2


def test_worms_stack_and_stop_at_zero():
    table = Protege()
    table.turn(1, "Worm")
    table.turn(1, "Worm")
    table.mine.chips = 3
    table.begin_my_turn()
    assert table.mine.chips == 1
    table.begin_my_turn()
    assert table.mine.chips == 0


def test_smiths_and_worms_act_as_one_net_change():
    table = Protege()
    table.mine.chips, table.mine.smiths, table.mine.worms = 19, 1, 1
    table.begin_my_turn()
    assert (table.mine.chips, table.mine.solved) == (19, False)


@pytest.mark.parametrize("overshoot", ["illegal", "clamp", "bounce", "allow"])
def test_smiths_stop_at_the_target_whatever_overshoot_says(overshoot):
    table = Protege(overshoot=overshoot)
    table.mine.chips, table.mine.smiths = 19, 3
    table.begin_my_turn()
    assert (table.mine.chips, table.mine.solved) == (20, True)


@pytest.mark.parametrize(("smiths", "worms", "chips"), [(2, 0, 24), (0, 5, 20)])
def test_above_the_target_a_gain_climbs_on_and_a_loss_stops_at_it(smiths, worms, chips):
    table = Protege(overshoot="allow")
    table.mine.chips, table.mine.smiths, table.mine.worms = 22, smiths, worms
    table.begin_my_turn()
    assert table.mine.chips == chips


@pytest.mark.parametrize(("smiths", "worms"), [(1, 0), (0, 1)])
def test_a_virus_pauses_smiths_and_worms(smiths, worms):
    table = Protege()
    table.mine.chips, table.mine.smiths, table.mine.worms = 5, smiths, worms
    table.turn(1, "Stop Virus")
    assert (table.state.to_move, table.mine.chips) == (0, 5)


def test_reboot_lets_agent_smith_add_chips_again():
    table = Protege()
    table.turn(0, "Agent Smith")
    table.turn(1, "Stop Virus")
    table.turn(0, "Reboot")
    table.begin_my_turn()
    assert table.mine.chips == 1
    assert sorted(table.names(table.state.discards)) == ["Reboot", "Stop Virus"]


def test_reboot_needs_a_virus_and_debug_a_worm():
    table = Protege("Reboot", "Debug", "Add 1")
    assert table.targets("Reboot") == table.targets("Debug") == []


def test_debug_discards_every_worm_and_leaves_agent_smith():
    table = Protege()
    for seat, card in ((1, "Worm"), (0, "Agent Smith"), (1, "Worm"), (0, "Debug")):
        table.turn(seat, card)
    assert (table.mine.worms, table.names(table.mine.cards)) == (0, ["Agent Smith"])
    assert sorted(table.names(table.state.discards)) == ["Debug", "Worm", "Worm"]


def test_antivirus_cures_and_then_keeps_out_viruses_worms_and_a_second_antivirus():
    table = Protege()
    for seat, card in ((1, "Worm"), (1, "Stop Virus"), (0, "Antivirus")):
        table.turn(seat, card)
    assert table.names(table.mine.cards) == ["Antivirus"]
    assert (table.mine.has_virus, table.mine.worms) == (False, 0)
    table.put(table.rival.hand, "Worm", "Stop Virus")
    assert table.targets("Worm") == table.targets("Stop Virus") == [1]
    table.state.to_move = 0
    table.put(table.me.hand, "Antivirus")
    assert table.targets("Antivirus") == [1]


def test_a_solved_computer_never_changes_and_keeps_its_cards():
    table = Protege()
    table.turn(1, "Worm")
    table.mine.chips = 15
    table.turn(0, "Add 5")
    table.put(table.rival.hand, "Subtract 1", "Worm", "Stop Virus")
    assert table.moves(target=0) == []
    table.begin_my_turn()
    assert (table.mine.chips, table.names(table.mine.cards)) == (20, ["Worm"])


def test_solving_the_last_computer_wins_at_once():
    table = Protege()
    table.mine.chips = table.me.computers[1].chips = 19
    table.turn(0, "Add 1", target=0)
    assert not table.state.over
    table.turn(0, "Add 1", target=1)
    assert table.wins == [1, 0]
    assert [table.referee.score(table.state, seat) for seat in (0, 1)] == [2, 0]


def test_agent_smith_can_win_before_the_draw():
    table = Protege(computers=1)
    table.mine.chips, table.mine.smiths = 19, 1
    table.begin_my_turn()
    assert (table.wins, len(table.me.hand)) == ([1, 0], 0)


def test_a_blank_is_one_move_that_does_nothing():
    table = Protege("Doodle", "Doodle", deck=BLANKS)
    table.play(card="Doodle")
    assert (table.mine.chips, table.names(table.state.discards)) == (0, ["Doodle"])


@pytest.mark.parametrize(("redraw", "cards"), [("literal", 4), ("reset", 3)])
def test_a_stuck_player_throws_in_the_hand_and_redraws(redraw, cards):
    table = Protege("Reboot", "Debug", "Subtract 1", redraw=redraw)
    table.put(table.state.deck, *["Add 1"] * 6, "Reboot")
    redraws = table.state.redraws
    table.begin_my_turn()
    assert table.names(table.me.hand) == ["Add 1"] * cards
    assert (len(table.state.discards), table.state.redraws - redraws) == (4, 1)
    assert table.state.to_move == 1


def test_a_redraw_may_reshuffle_the_cards_just_thrown_in():
    table = Protege("Reboot", "Debug")
    table.put(table.state.deck)
    table.put(table.rival.hand, "Add 1")
    table.begin_my_turn()
    assert sorted(table.names(table.me.hand)) == ["Debug", "Reboot"]


def test_an_empty_pile_is_refilled_from_the_discards():
    table = Protege()
    table.put(table.state.deck)
    table.put(table.state.discards, "Add 3", "Add 3")
    table.begin_my_turn()
    assert table.names(table.me.hand) == table.names(table.state.deck) == ["Add 3"]


def test_with_no_cards_left_nothing_is_drawn():
    table = Protege("Add 2")
    table.put(table.state.deck)
    table.begin_my_turn()
    assert table.names(table.me.hand) == ["Add 2"]


def test_a_game_that_runs_out_of_turns_is_unfinished():
    run = eh.run("protege", "random", games=50, seed=1, rules={"max_turns": 5})
    assert set(run.games.end) == {"unfinished"}
    assert set(run.games.turns) == {5}
    assert run.seats.win.isna().all()


def test_a_deck_of_which_no_card_can_be_played_ends_unfinished():
    deck = [{"name": "Reboot", "count": 9, "effect": "reboot"}]
    games = eh.run("protege", games=3, seed=1, deck=deck).games
    assert (set(games.end), set(games.redraws)) == ({"unfinished"}, {400})


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"hand_size": 25}, "hand_size 25"),
        ({"head_start": 20}, "head_start"),
        ({"Worm.amount": 0}, "amount"),
    ],
)
def test_rules_that_cannot_make_a_game_are_refused(rules, words):
    with pytest.raises(eh.InputError, match=words):
        eh.run("protege", rules=rules)


def test_random_play_agrees_with_a_separate_implementation():
    assert_figures_agree(
        eh.run("protege", "random", games=60_000, seed=1),
        end_solved=1,
        redraws=(1.8139, 0.0069),
        seat0_score=(1.4023, 0.0029),
        seat0_win=(0.53888, 0.002),
        turns=(49.112, 0.042),
    )


def test_random_play_agrees_when_overshoot_is_allowed():
    assert_figures_agree(
        eh.run("protege", "random", games=20_000, seed=1, rules={"overshoot": "allow"}),
        end_solved=(0.59725, 0.0045),
        end_unfinished=(0.40275, 0.0045),
        redraws=(4.3991, 0.038),
        seat0_score=(1.0788, 0.0066),
        seat0_win=(0.50663, 0.0059),
        turns=(193.45, 1.6),
    )


def test_greedy_beats_random():
    run = eh.run("protege", ["greedy", "random"], games=20_000, seed=1)
    assert run.to_dict()["players"][0]["win"]["low"] > 0.68


def test_the_stored_replay():
    assert_replay_is_as_stored("protege")
