"""X-Code's rules, one by one."""

import pytest
from tabletop import Tabletop, assert_figures_agree, assert_replay_is_as_stored

import evenhand as eh
from simulate.errors import InputError
from simulate.games.xcode.state import End, Kind
from simulate.model.table import LOG_WIDTH, Event
from simulate.play.setup import new_moves
from simulate.records.live import new
from simulate.records.raw import longs_at

SEVENS = ("7 left", "7 right", "7 left")
TIMES = ("Time left", "Time right", "Time left")
ODDS = ("1 left", "3 right", "5 left")


def table(*hands, seats=4, now=10.0, **rules):
    """Seat 0 is to move at `now`. The others are free 1, 2, 3... seconds later."""
    top = Tabletop("xcode", seats, **{"overdraw": 0} | rules)
    top.state.to_move, top.state.seconds = 0, now
    for number, seat in enumerate(top.state.seats):
        seat.free_at = seat.free_from = seat.free_by = now + number
        top.put(seat.hand, *hands[number] if number < len(hands) else ())
    return top


def hand(top, seat=0, state=None):
    return top.names((state or top.state).seats[seat].hand)


def listed(top, kind):
    return sorted(top.variant.rows[move.card]["name"] for move in top.moves(kind))


def copies(**rules):
    return {row["name"]: row["count"] for row in Tabletop("xcode", **rules).variant.rows}


def stream(top, key=1):
    rng = new(top.variant.game.shape(eh.Stream))
    rng.restart(key, 0)
    return rng


def test_each_symbol_has_two_cards_pointing_each_way():
    deck = copies()
    codes = {f"{symbol} {arrow}": 2 for symbol in "0123456789*#" for arrow in ("left", "right")}
    assert deck == codes | {"Time left": 6, "Time right": 6, "Joker": 3}


def test_an_odd_time_card_points_left():
    deck = copies(level=2)
    assert (deck["Time left"], deck["Time right"], deck["Joker"]) == (5, 4, 0)


@pytest.mark.parametrize(
    ("level", "expected"),
    [(1, (3, 12, 3, 6)), (2, (0, 9, 3, 6)), (3, (0, 6, 3, 5)), (4, (6, 3, 4, 6))],
)
def test_a_level_sets_four_rules(level, expected):
    rules = Tabletop("xcode", level=level).rules
    assert (rules.jokers, rules.time_cards, rules.set_size, rules.hand_limit) == expected


def test_a_rule_that_is_set_overrides_the_level_as_it_is():
    rules = Tabletop("xcode", level=3, hand_limit=6, jokers=2).rules
    assert (rules.hand_limit, rules.jokers, rules.time_cards) == (6, 2, 6)


@pytest.mark.parametrize(("seats", "limit"), list(enumerate((8, 7, 6, 6, 5, 5, 5), 2)))
def test_each_table_size_is_dealt_three_cards_and_has_its_hand_limit(seats, limit):
    top = Tabletop("xcode", seats)
    assert top.rules.hand_limit == limit
    assert [len(seat.hand) for seat in top.state.seats] == [3] * seats
    assert len(top.state.deck) == 63 - 3 * seats


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"level": 4, "hand_limit": 3}, "hand_limit .3. is below set_size"),
        ({"set_size": 7}, "hand_limit .6. is below set_size"),
        ({"set_size": 2, "hand_limit": 2}, "hand_limit"),
        ({"seats": 9}, "2 to 8 seats"),
        ({"seats": 1}, "2 to 8 seats"),
        ({"level": 5}, "level"),
        ({"timer": 0}, "timer"),
        ({"pace": -1}, "pace"),
        ({"overdraw": 1.5}, "overdraw"),
        ({"talk": "loud"}, "talk"),
        (
            {"seats": 8, "jokers": 0, "time_cards": 0}
            | {f"{digit} {arrow}.count": 0 for digit in range(9) for arrow in ("left", "right")},
            "8 seats are dealt more than the deck's 12 cards",
        ),
    ],
)
def test_impossible_rules_are_refused_by_name(options, named):
    with pytest.raises(InputError, match=named):
        Tabletop("xcode", **options)


def test_seats_start_within_a_second_and_the_soonest_moves():
    first = set()
    for seed in range(20):
        state = Tabletop("xcode", seed=seed).state
        times = [seat.free_at for seat in state.seats]
        assert all(0 <= time < 1 for time in times)
        assert (state.seconds, state.to_move) == (min(times), times.index(min(times)))
        first.add(state.to_move)
    assert first == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("moves", "mean"),
    [
        ([(Kind.DRAW,)], 5),
        ([(Kind.DISCARD,), *[(Kind.PICK, card) for card in SEVENS]], 7),
        ([(Kind.OFFER, "7 left"), (Kind.REFUSE,)], 12),
        ([(Kind.LAY,)], 10),
        ([(Kind.WAIT,)], 2),
    ],
)
def test_a_move_is_one_turn_and_takes_its_duration_times_pace_give_or_take_half(moves, mean):
    shares = []
    for seed in range(25):
        top = table(SEVENS, pace=2, seed=seed)
        turns = top.state.turns
        for move in moves:
            top.play(*move)
        assert top.state.turns == turns + 1
        shares.append((top.state.seats[0].free_at - 10) / (2 * mean))
    assert 0.5 <= min(shares) < 0.65
    assert 1.35 < max(shares) <= 1.5


def test_a_seat_moves_twice_running_while_the_others_are_busy():
    top = table(ODDS, seats=2)
    top.state.seats[1].free_at = 100
    top.play(Kind.DRAW)
    assert (top.state.to_move, top.state.seconds) == (0, top.state.seats[0].free_at)


def test_the_team_loses_when_the_sand_runs_out_before_a_seat_is_free():
    top = table(ODDS, now=179.5)
    top.play(Kind.DRAW)
    assert (top.state.end, top.state.seconds, top.wins) == (End.TIME, 180, [0] * 4)


def test_a_draw_needs_room_and_a_card():
    assert not table(ODDS + SEVENS).moves(Kind.DRAW)
    top = table(ODDS)
    top.put(top.state.deck, "9 left")
    top.play(Kind.DRAW)
    assert hand(top) == [*ODDS, "9 left"]
    assert not top.moves(Kind.DRAW)


def test_discards_are_shuffled_only_when_a_card_is_needed():
    top = table(ODDS)
    top.put(top.state.deck, "9 left")
    top.put(top.state.discards, "2 left", "2 left")
    top.play(Kind.DRAW)
    assert (len(top.state.deck), len(top.state.discards)) == (0, 2)
    top.play(Kind.DRAW)
    assert (hand(top, 1), len(top.state.deck), len(top.state.discards)) == (["2 left"], 1, 0)


@pytest.mark.parametrize(
    ("held", "pile", "kept", "lost"),
    [(5, 2, 0, 7), (4, 2, 5, 0), (5, 1, 6, 0)],
    ids=["fills the hand", "leaves room", "takes the last card"],
)
def test_an_overdraw_costs_the_whole_hand(held, pile, kept, lost):
    top = table(["1 left"] * held, overdraw=1)
    top.put(top.state.deck, *["9 left"] * pile)
    top.play(Kind.DRAW)
    assert (len(hand(top)), len(top.state.discards)) == (kept, lost)
    assert top.state.seats[0].free_at <= 10 + 7.5


def test_a_discard_is_three_picks_among_unlike_cards_jokers_included():
    assert not table(ODDS[:2]).moves(Kind.DISCARD)
    top = table([*SEVENS, "Joker"])
    top.play(Kind.DISCARD)
    assert listed(top, None) == ["7 left", "7 right", "Joker"]
    for card in ("Joker", "7 left", "7 left"):
        assert (top.state.to_move, top.state.seconds) == (0, 10)
        top.play(Kind.PICK, card)
    assert (hand(top), top.state.to_move) == (["7 right"], 1)
    assert top.names(top.view(2).discards) == ["Joker", "7 left", "7 left"]


def test_each_unlike_card_but_a_joker_can_be_offered():
    assert listed(table([*SEVENS, "Joker"]), Kind.OFFER) == ["7 left", "7 right"]


@pytest.mark.parametrize(
    ("seats", "card", "neighbour"),
    [(4, "7 left", 1), (4, "7 right", 3), (2, "7 left", 1), (2, "7 right", 1)],
)
def test_an_offer_goes_where_its_arrow_points(seats, card, neighbour):
    top = table(SEVENS, seats=seats)
    top.play(Kind.OFFER, card)
    assert top.state.to_move == neighbour


@pytest.mark.parametrize(
    ("card", "answers"), [("7 left", ["2 right", "Time right"]), ("7 right", ["2 left"])]
)
def test_an_answer_is_a_refusal_or_a_card_with_the_opposite_arrow(card, answers):
    top = table(SEVENS, ["2 right", "2 right", "2 left", "Time right", "Joker"], seats=2)
    top.play(Kind.OFFER, card)
    assert listed(top, Kind.ACCEPT) == answers
    assert len(top.moves()) == len(answers) + len(top.moves(Kind.REFUSE)) == len(answers) + 1


@pytest.mark.parametrize(
    ("answer", "hands"),
    [(Kind.ACCEPT, [["2 right"], ["7 left"]]), (Kind.REFUSE, [["7 left"], ["2 right"]])],
)
def test_an_offer_delays_both_seats_alike_though_one_is_busy(answer, hands):
    top = table(["7 left"], ["2 right"])
    top.state.seats[1].free_at = 50
    top.play(Kind.OFFER)
    top.play(answer)
    assert [hand(top, 0), hand(top, 1)] == hands
    assert top.state.seats[1].free_at - 50 == pytest.approx(top.state.seats[0].free_at - 10)
    assert (top.state.to_move, top.state.seconds) == (2, 12)


@pytest.mark.parametrize(
    ("held", "laid"),
    [
        (["7 right", "7 right", "7 left", "7 left", "Joker"], ["7 left", "7 left", "7 right"]),
        (["Joker", "Joker", "7 right", "7 left"], ["7 left", "7 right", "Joker"]),
        (["Joker", "Joker", "Joker", "7 right"], ["7 right", "Joker", "Joker"]),
    ],
)
def test_a_set_uses_few_jokers_and_left_arrows_first(held, laid):
    top = table(held)
    top.play(Kind.LAY)
    assert top.names(top.view(1).laid) == laid
    assert sorted(hand(top) + laid) == sorted(held)
    assert [top.referee.score(top.state, seat) for seat in range(4)] == [1] * 4


def test_there_is_one_move_for_each_set_that_a_hand_can_complete():
    top = table(["Joker", "Joker", "7 left", "7 right", "# right", "Time left"])
    assert listed(top, Kind.LAY) == ["# right", "7 left"]
    assert listed(top, Kind.LAY_TIME) == ["Time left"]


@pytest.mark.parametrize(
    ("held", "level"),
    [(["Joker"] * 3, 1), (["7 left", "Joker", "8 left"], 1), (SEVENS, 4), (TIMES, 4)],
)
def test_jokers_alone_or_too_few_cards_are_no_set(held, level):
    top = table(held, level=level)
    assert not top.moves(Kind.LAY) + top.moves(Kind.LAY_TIME)


def test_a_symbol_is_solved_once():
    top = table(SEVENS, ["7 right", "Joker", "Joker"])
    top.play(Kind.LAY)
    assert top.state.to_move == 1
    assert not top.moves(Kind.LAY)


@pytest.mark.parametrize(
    ("time_set", "now", "left"), [("flip", 170, 170), ("flip", 20, 20), ("reset", 20, 180)]
)
def test_a_time_set_turns_or_refills_the_hourglass(time_set, now, left):
    top = table(TIMES, now=now, time_set=time_set)
    top.play(Kind.LAY_TIME)
    assert top.state.runs_out_at == now + left
    assert (top.state.time_sets, top.referee.score(top.state, 0)) == (1, 0)


def test_a_second_turn_of_the_hourglass_undoes_the_first():
    top = table(TIMES, ["Time left", "Joker", "Joker"], now=170)
    top.play(Kind.LAY_TIME)
    top.play(Kind.LAY_TIME)
    assert top.state.runs_out_at == 171 + 11


def test_the_twelfth_set_wins_at_the_moment_it_is_begun_even_on_the_last_turn():
    top = table(SEVENS, now=179.9, max_turns=1)
    top.state.solved, top.state.symbols_solved = 0xFFF - (1 << 7), 11
    top.play(Kind.LAY)
    assert (top.state.end, top.state.seconds, top.wins) == (End.CRACKED, 179.9, [1] * 4)
    assert top.referee.progress(top.state, 0) == 1


def test_time_that_runs_out_on_the_last_turn_is_a_loss_and_not_a_cut_off():
    top = table(ODDS, now=179.9, max_turns=1)
    top.play(Kind.WAIT)
    assert top.state.end == End.TIME


def test_progress_rises_as_a_set_is_gathered_and_laid():
    apart, together = table(SEVENS[:2], SEVENS[2:]), table(SEVENS)
    steps = [top.referee.progress(top.state, 0) for top in (apart, together)]
    together.play(Kind.LAY)
    assert 0 < steps[0] < steps[1] < together.referee.progress(together.state, 0) == 1 / 12


@pytest.mark.parametrize(
    ("talk", "known"), [("all", [0, 1, 2, 3, 4]), ("neighbours", [0, 1, 4]), ("none", [0])]
)
def test_talk_says_whose_hands_a_seat_knows(talk, known):
    top = Tabletop("xcode", 5, talk=talk)
    view = top.view(0)
    for seat in range(5):
        assert hand(top, seat, view) == (hand(top, seat) if seat in known else ["?"] * 3)
    assert set(top.names(view.deck)) == {"?"}


def test_offered_and_swapped_cards_lie_face_up_without_talk():
    top = table(ODDS, ["2 right", "4 right"], talk="none")
    top.play(Kind.OFFER, "5 left")
    assert hand(top, 0, top.view(2)) == ["?", "?", "5 left"]
    top.play(Kind.ACCEPT, "2 right")
    assert hand(top, 0, top.view(2)) == ["?", "?", "2 right"]
    assert hand(top, 1, top.view(2)) == ["?", "5 left"]


def test_giving_up_a_card_that_was_seen_does_not_betray_its_twin():
    top = table(["7 left", "1 left", "3 left", "7 left"], talk="none")
    top.state.show(top.state.seats[0].hand, 3)
    top.play(Kind.DISCARD)
    top.play(Kind.PICK, "7 left")
    assert hand(top, 0, top.view(2)) == ["?"] * 3


@pytest.mark.parametrize(("seats", "talk"), [(2, "none"), (4, "neighbours"), (8, "none")])
def test_a_fresh_deal_from_a_view_has_the_same_moves_and_plays_on(seats, talk):
    top = Tabletop("xcode", seats, talk=talk, timer=400 / seats)
    referee, world, rng = top.referee, top.variant.new_state(), stream(top)
    imagined, kinds = new_moves(top.variant.game), set()
    while not top.state.over:
        view, moves = top.view(), top.moves()
        assert not any(seat.free_at for seat in view.seats)
        referee.deal_afresh(view, world, rng)
        referee.list_moves(world, imagined)
        assert list(imagined) == moves
        assert min(seat.free_at for seat in world.seats) == world.seconds
        move = moves[rng.below(len(moves))]
        referee.apply(world, move)
        referee.apply(top.state, move)
        kinds.add(move.kind)
    assert kinds >= {Kind.PICK, Kind.ACCEPT, Kind.REFUSE}


def test_laid_cards_count_as_played_and_discards_do_not():
    top = table([*SEVENS[:2], "Joker"], ODDS)
    state = top.variant.new_state(logged=True)
    log_at = state._log_at
    top.referee.copy(top.state, state)
    top.state, state._log_at = state, log_at
    top.play(Kind.LAY)
    top.play(Kind.DISCARD)
    top.play(Kind.PICK, "1 left")
    log = list(longs_at(state, log_at, LOG_WIDTH * state._logged))
    assert log[::LOG_WIDTH] == [Event.PLAYED] * 3 + [Event.MOVED]


@pytest.mark.parametrize("rules", [{"pace": 0}, {"timer": 1e12, "set_size": 5, "time_cards": 0}])
def test_a_game_that_cannot_end_is_unfinished(rules):
    games = eh.run("xcode", "random", games=4, seed=1, rules=rules | {"jokers": 0}).games
    assert set(games["end"]) == {"unfinished"}
    assert set(games["turns"]) == {20_000}


def test_the_stored_replay():
    assert_replay_is_as_stored("xcode", rules={"set_size": 2})


def test_random_play_agrees_with_a_separate_implementation():
    assert_figures_agree(
        eh.run("xcode", "random", games=20_000, seed=1),
        end_time=1,
        seat0_score=(0.1107, 0.0023),
        seat0_win=0,
        seconds=(178.93, 0.27),
        time_sets=(0.12345, 0.0024),
        turns=(59.553, 0.1),
    )


def test_long_random_games_agree_with_a_separate_implementation():
    rules = {"set_size": 2, "time_set": "reset", "timer": 2000}
    assert_figures_agree(
        eh.run("xcode", "random", games=5000, seed=1, rules=rules),
        end_cracked=(0.763, 0.0078),
        end_time=(0.237, 0.0078),
        seat0_score=(11.611, 0.016),
        seat0_win=(0.763, 0.0078),
        seconds=(3336.4, 16),
        time_sets=(5.0373, 0.016),
        turns=(1041.8, 5),
    )
