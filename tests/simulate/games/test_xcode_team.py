"""X-Code's greedy team: its choices at a set table, and its results."""

import pytest

import evenhand as eh
from simulate.games.xcode.state import Kind
from simulate.records.live import new
from strategies.games.xcode import Memory, Team, greedy
from tests.simulate.games.test_xcode import ODDS, SEVENS, TIMES, stream, table


def choose(top, stalled=0, **parameters):
    """Make greedy's move. Returns its kind and the name of its card, if it has one."""
    moves, shape = top.moves(), top.variant.game.shape
    scratch = new(shape(Memory), laid_at=top.state.turns - stalled), new(shape(Team))
    move = moves[greedy(top.view(), moves, stream(top), top.rules, *scratch, **parameters)]
    top.referee.apply(top.state, move)
    return move.kind, None if move.card == eh.NO_CARD else top.variant.rows[move.card]["name"]


def play(games=200, players="greedy", seats=4, **rules):
    return eh.run("xcode", players, games=games, seed=1, seats=seats, rules=rules)


def win_rate(*options, **rules):
    return play(*options, **rules).seats["win"].fillna(0).mean()


def test_a_card_is_passed_to_the_seat_that_collects_it():
    full = ["7 left", "1 left", "2 left", "3 left", "4 left", "5 left"]
    top = table(full, ["7 left", "7 right", "9 right"])
    assert choose(top) == (Kind.OFFER, "7 left")
    assert choose(top) == (Kind.ACCEPT, "9 right")


def test_a_swap_that_would_break_up_a_pair_is_refused():
    top = table(["1 left"], ["7 right", "7 right"])
    top.play(Kind.OFFER)
    assert choose(top) == (Kind.REFUSE, None)


def test_dead_cards_are_dropped():
    dead = ["0 left", "1 right", "2 left"]
    top = table([*dead, "7 left", "8 left", "Joker"])
    top.state.solved, top.state.symbols_solved = 0b111, 3
    assert choose(top) == (Kind.DISCARD, None)
    assert sorted(choose(top)[1] for _ in dead) == dead


@pytest.mark.parametrize(
    ("now", "flip_at", "kind"),
    [(10, 0, Kind.DRAW), (175, 0, Kind.WAIT), (178, 0, Kind.LAY_TIME), (130, 60, Kind.LAY_TIME)],
)
def test_a_time_set_is_held_until_the_sand_is_low(now, flip_at, kind):
    assert choose(table(TIMES, now=now), flip_at=flip_at)[0] == kind


def test_a_seat_that_must_turn_the_hourglass_is_not_kept_busy():
    full = ["7 left", "1 left", "2 left", "3 left", "4 left", "5 left"]
    top = table(full, ["7 left", "7 right", "9 right", *TIMES], now=170)
    assert choose(top)[0] != Kind.OFFER


@pytest.mark.parametrize(
    ("now", "overdraw", "draws"), [(10, 0.02, True), (140, 0.02, False), (140, 0, True)]
)
def test_the_last_time_set_is_not_risked_on_an_overdraw(now, overdraw, draws):
    top = table([*TIMES, "1 left", "3 right"], now=now, overdraw=overdraw)
    assert (choose(top)[0] == Kind.DRAW) == draws


def test_a_late_time_set_is_not_traded_to_a_seat_that_the_swap_keeps_busy():
    holder = ["Time left", "Time left", "Joker", "7 right", "7 right", "1 right"]
    top = table(holder, ["Time right", "Time right", "7 right"], now=160)
    assert choose(top) != (Kind.OFFER, "Time left")


@pytest.mark.parametrize(("free_by", "offers"), [(25, True), (70, False)])
def test_a_neighbour_that_offers_keep_from_moving_is_left_alone(free_by, offers):
    full = ["7 left", "1 left", "2 left", "3 left", "4 left", "5 left"]
    top = table(full, ["7 left", "7 right", "9 right"])
    top.state.seats[1].free_by = free_by
    assert (choose(top)[0] == Kind.OFFER) == offers


@pytest.mark.parametrize(("free_by", "keeps"), [(175, False), (185, True)])
def test_a_spare_time_set_is_kept_if_the_other_may_come_too_late(free_by, keeps):
    top = table([*TIMES, "7 left", "8 left", "9 left"], TIMES, now=165)
    top.state.seats[1].free_by = free_by
    top.play(Kind.DISCARD)
    assert all(not choose(top)[1].startswith("Time") for _ in range(3)) == keeps


@pytest.mark.parametrize("shown", [1, 2])
@pytest.mark.parametrize(("stalled", "keeps"), [(0, True), (200, False)])
def test_of_two_seats_that_hoard_a_pair_unheard_the_higher_gives_way(stalled, keeps, shown):
    top = table(["7 left", "7 left", "1 right"], (), (), ["7 right", "7 right", *ODDS], talk="none")
    for slot in range(shown):
        top.state.show(top.state.seats[0].hand, slot)
    top.state.to_move, top.state.solved = 3, 0b101010
    top.play(Kind.DISCARD)
    assert (choose(top, stalled)[1] != "7 right") == keeps


def last_cards(*hands, pile=(), to_solve=(7,)):
    """Eight seats at level 4, with only these cards left."""
    top = table(*hands, seats=8, level=4, timer=1e9)
    top.put(top.state.deck, *pile)
    top.state.solved = 0xFFF - sum(1 << symbol for symbol in to_solve)
    top.state.symbols_solved = 12 - len(to_solve)
    return top


def test_with_empty_piles_and_no_hand_of_three_the_game_is_lost():
    """Only swaps are left, and they keep every hand's size, so no hand can ever hold a set."""
    top = last_cards(*[("7 left", "7 right")] * 2, *[("1 left", "1 right")] * 6)
    for _ in range(50):
        assert {move.kind for move in top.moves()} == {Kind.OFFER, Kind.WAIT}
        top.referee.apply(top.state, top.moves(Kind.OFFER)[0])
        top.referee.apply(top.state, top.moves()[-1])
        assert [len(seat.hand) for seat in top.state.seats] == [2] * 8


@pytest.mark.parametrize(("hand", "draws"), [(ODDS[:1], False), (ODDS[:2], True)])
def test_the_last_card_is_left_for_a_hand_that_can_then_discard(hand, draws):
    top = last_cards(hand, *[("7 left", "7 right")] * 2, pile=["2 left"])
    assert (choose(top)[0] == Kind.DRAW) == draws


@pytest.mark.parametrize(("other", "lays"), [(ODDS[:2], False), (ODDS, True)])
def test_a_set_is_not_laid_if_that_would_strand_the_other_cards(other, lays):
    top = last_cards([*SEVENS, "7 right"], other, to_solve=(7, 8))
    assert (choose(top)[0] == Kind.LAY) == lays


@pytest.mark.parametrize(("size", "kind"), [(0, Kind.WAIT), (2, Kind.DRAW), (3, Kind.DISCARD)])
def test_a_far_seat_hands_in_its_cards_when_few_are_left(size, kind):
    top = last_cards(SEVENS, *[()] * 5, ODDS[:size], pile=["7 right", *TIMES])
    top.state.to_move = 6
    assert choose(top)[0] == kind


def test_the_last_symbol_comes_before_the_hourglass():
    top = table(SEVENS + TIMES, now=179)
    top.state.solved, top.state.symbols_solved = 0xFFF - (1 << 7), 11
    assert choose(top)[0] == Kind.LAY


def test_four_seats_hardly_ever_lose_at_level_1():
    assert win_rate(1000) >= 0.99


@pytest.mark.parametrize("seats", range(2, 9))
def test_every_table_size_is_a_team(seats):
    assert win_rate(seats=seats) >= 0.8
    assert win_rate(seats=seats, talk="none") >= 0.4


@pytest.mark.parametrize(
    ("seats", "paces"),
    [(2, (1.5, 1.2, 0.75)), (4, (2.2, 1.7, 1)), (6, (2.6, 1.8, 0.8)), (8, (2.9, 2, 0.9))],
)
def test_the_levels_get_harder_in_order(seats, paces):
    """No one pace tells all four apart, so each level meets the next at a pace of its own."""
    for level, pace in enumerate(paces, 1):
        easier, harder = (win_rate(seats=seats, level=one, pace=pace) for one in (level, level + 1))
        assert easier > harder + 0.1


def test_less_talk_and_early_flips_cost_games():
    wins = [win_rate(level=3, talk=talk) for talk in ("all", "neighbours", "none")]
    assert wins[0] > wins[1] > wins[2] > 0
    assert win_rate(200, "greedy:flip_at=80", level=3) < wins[0] - 0.2


@pytest.mark.parametrize("level", [1, 2, 3, 4])
@pytest.mark.parametrize("talk", ["all", "neighbours", "none"])
@pytest.mark.parametrize("seats", [2, 4, 6, 8])
def test_with_time_enough_the_team_cracks_the_code(seats, talk, level):
    assert win_rate(20, seats=seats, level=level, talk=talk, timer=1e9) == 1


@pytest.mark.parametrize("talk", ["neighbours", "none"])
def test_the_team_needs_no_overdraw_to_break_a_stalemate(talk):
    assert win_rate(seats=5, talk=talk, overdraw=0, timer=1e9) == 1


def test_a_run_gives_the_teams_result_and_warns_of_the_clock():
    text = " ".join(str(play()).split())
    assert all(words in text for words in ("The team wins", "Symbols solved", "against a clock"))
    assert "Fair" not in text


def test_a_replay_shows_the_clock_and_plots_one_line_for_the_team():
    replay = eh.replay("xcode", "random", seed=1)
    assert replay.to_dict()["moves"][0]["text"].startswith("[0:00.1, 2:59.9 left]")
    (axes,) = replay.plot().axes
    assert [line.get_label() for line in axes.lines] == ["The team"]
