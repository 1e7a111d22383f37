"""Decryption, a rule at a time."""

import pytest
from tabletop import Tabletop

import evenhand as eh
from simulate.errors import InputError
from simulate.games.decryption.rules import begun_by, fits
from simulate.games.decryption.secret_rules import FAMILY, in_words
from simulate.games.decryption.state import Kind, Phase, row_points

KEY = "Key generator"
RULE = {in_words(rule): rule for rule in range(1, len(FAMILY))}
ROWS = (
    ("only red", "Red circle 1", "Red square 2"),
    ("only circles", "Green circle 1", "Blue circle 2"),
    ("numbers go up by 1", "Green square 1", "Green square 2"),
    ("the colour changes", "Blue square 1", "Green triangle 2"),
)


def begun(*hands, **rules):
    """Four seats have begun ROWS and hold these cards, or else a card that fits only seat 3."""
    table = Tabletop("decryption", **rules)
    for number, (_, *starters) in enumerate(ROWS):
        held = hands[number] if number < len(hands) else ["Blue triangle 8"]
        table.put(table.state.seats[number].hand, *starters, *held)
    for rule, first, second in ROWS:
        table.play(Kind.RULE, amount=RULE[rule])
        table.play(Kind.START, first, amount=table.card(second))
    return table


def points(table):
    return [row_points(seat, table.rules) for seat in table.state.seats]


def play_on(table, until=lambda state: False, choice=0):
    while not (table.state.over or until(table.state)):
        table.referee.apply(table.state, table.moves()[choice])


def test_the_deck_has_a_card_for_each_colour_shape_and_number_and_the_key_generators():
    *code_cards, generator = Tabletop("decryption").variant.rows
    looks = {(card["colour"], card["shape"], card["number"]) for card in code_cards}
    assert len(looks) == sum(card["count"] for card in code_cards) == 72
    columns = ("name", "count", "colour", "shape", "number")
    assert [generator[column] for column in columns] == [KEY, 6, None, None, None]
    assert Tabletop("decryption", numbers=10, key_generators=1).variant.card_count == 91


@pytest.mark.parametrize(("hand_size", "generators"), [(2, 0), (5, 3), (8, 6), (12, 6)])
def test_each_seat_is_dealt_a_hand_and_key_generators_shrink_to_fit(hand_size, generators):
    state = Tabletop("decryption", hand_size=hand_size).state
    assert [len(seat.hand) for seat in state.seats] == [hand_size] * 4
    assert len(state.deck) == 72 + generators - 4 * hand_size


@pytest.mark.parametrize(("max_clauses", "size"), [(1, 15), (2, 87), (3, 199)])
def test_the_size_of_the_family(max_clauses, size):
    assert len(Tabletop("decryption", max_clauses=max_clauses).rules.family) - 1 == size


@pytest.mark.parametrize(
    ("rule", "last", "good", "bad"),
    [
        ("only red", "Red circle 1", "Red square 5", "Blue circle 1"),
        ("only green", "Green circle 1", "Green square 5", "Red circle 1"),
        ("only blue", "Blue circle 1", "Blue square 5", "Green circle 1"),
        ("the colour changes", "Red circle 1", "Blue circle 1", "Red square 2"),
        ("only circles", "Red circle 1", "Blue circle 4", "Red square 1"),
        ("only squares", "Red square 1", "Blue square 4", "Red triangle 1"),
        ("only triangles", "Red triangle 1", "Blue triangle 4", "Red circle 1"),
        ("the shape changes", "Red circle 1", "Red square 1", "Blue circle 2"),
        ("only even numbers", "Red circle 2", "Red circle 8", "Red circle 3"),
        ("only odd numbers", "Red circle 1", "Red circle 7", "Red circle 2"),
        ("even and odd alternate", "Red circle 1", "Red circle 6", "Red circle 3"),
        ("numbers go up by 1", "Red circle 8", "Red circle 1", "Red circle 7"),
        ("numbers go up by 2", "Red circle 7", "Red circle 1", "Red circle 5"),
        ("numbers go down by 1", "Red circle 1", "Red circle 8", "Red circle 2"),
        ("numbers go down by 2", "Red circle 2", "Red circle 8", "Red circle 4"),
        ("only green, and numbers go up by 2", "Green circle 2", "Green square 4", "Red circle 4"),
        ("only red, and numbers go up by 2", "Red circle 2", "Red square 4", "Red circle 5"),
    ],
)
def test_each_clause(rule, last, good, bad):
    table = Tabletop("decryption")
    verdicts = [
        fits(table.rules, RULE[rule], table.card(last), table.card(card))
        for card in (good, bad, KEY)
    ]
    assert verdicts == [True, False, False]


def test_numbers_wrap_round_at_the_highest():
    table = Tabletop("decryption", numbers=10)
    up, one = RULE["numbers go up by 1"], table.card("Red circle 1")
    assert fits(table.rules, up, table.card("Red circle 10"), one)
    assert not fits(table.rules, up, table.card("Red circle 8"), one)


def test_a_seat_picks_among_the_rules_that_two_of_its_code_cards_can_begin():
    table = Tabletop("decryption", max_clauses=1)
    table.put(table.state.seats[0].hand, "Red circle 1", KEY, "Red square 2")
    assert sorted(in_words(move.amount) for move in table.moves()) == [
        "even and odd alternate",
        "numbers go down by 1",
        "numbers go up by 1",
        "only red",
        "the shape changes",
    ]


def test_any_two_code_cards_begin_some_rule():
    rules = Tabletop("decryption", max_clauses=1, numbers=6).rules
    assert all(any(begun_by(rules, one, other)) for one in range(54) for other in range(54))


def test_the_first_starter_meets_the_only_clauses_and_the_second_fits_after_it():
    table = Tabletop("decryption")
    table.put(table.state.seats[0].hand, "Blue circle 1", "Red circle 2", "Red square 3")
    table.play(Kind.RULE, amount=RULE["only red, and numbers go up by 1"])
    (move,) = table.moves()
    assert table.names([move.card, move.amount]) == ["Red circle 2", "Red square 3"]


def test_a_card_starts_a_row_twice_only_from_two_copies():
    table = Tabletop("decryption")
    table.put(table.state.seats[0].hand, "Red circle 1", "Red circle 1", "Red circle 2")
    table.play(Kind.RULE, amount=RULE["only red"])
    assert [(move.card, move.amount) for move in table.moves()] == [(0, 0), (0, 1), (1, 0)]


def test_seats_begin_their_rows_in_order_and_the_first_turn_moves_left_with_each_hand():
    table = Tabletop("decryption", 2, hand_size=3)
    state, openings = table.state, []
    while not state.over:
        movers = []
        for _ in range(4):
            movers.append(state.to_move)
            table.referee.apply(state, table.moves()[0])
        assert movers == [0, 0, 1, 1]
        openings.append(state.to_move)
        play_on(table, lambda state: state.phase == Phase.RULE)
    assert (openings, state.turns) == ([0, 1, 0], 6)


def test_the_moves_of_a_turn():
    table = begun(["Red circle 5", "Blue square 4", KEY, KEY])
    counts = [len(table.moves(kind)) for kind in (Kind.GUESS, Kind.DISCARD, Kind.KEY_GENERATOR)]
    assert (counts, len(table.moves())) == ([6, 3, 3], 12)
    assert not table.moves(Kind.GUESS, target=0) + table.moves(Kind.KEY_GENERATOR, target=0)


def test_a_correct_guess_is_the_last_card_and_a_wrong_one_is_not():
    table = begun(["Red circle 3", "Red circle 4"], ["Red circle 7"], [], [])
    state = table.state
    table.play(Kind.GUESS, "Red circle 3", target=2)
    table.play(Kind.GUESS, "Red circle 7", target=2)
    assert (state.guesses, state.correct_guesses) == (2, 1)
    assert table.names(state.seats[2].wrong) == ["Red circle 7"]
    assert points(table) == [12, 12, 15, 12]
    assert state.to_move == 0  # Seats without cards are skipped, but their rows stay in play.
    table.play(Kind.GUESS, "Red circle 4", target=2)
    assert state.correct_guesses == 2


def test_a_discard_is_offered_leftwards_to_those_it_fits_until_one_takes_it():
    table = begun(["Red circle 4"])
    state = table.state
    table.play(Kind.DISCARD, "Red circle 4")
    assert (state.to_move, [move.kind for move in table.moves()]) == (1, [Kind.TAKE, Kind.LEAVE])
    table.play(Kind.LEAVE)
    assert state.to_move == 3
    table.play(Kind.TAKE)
    assert table.names(state.seats[3].row)[-1] == "Red circle 4"
    assert (points(table), len(state.discards)) == ([12, 12, 12, 14], 0)
    assert (state.to_move, state.turns, state.guesses) == (1, 2, 0)


def test_a_taken_discard_is_offered_no_further():
    table = begun(["Red circle 3"])
    table.play(Kind.DISCARD, "Red circle 3")
    table.play(Kind.TAKE)
    assert (table.state.phase, table.state.to_move) == (Phase.TURN, 1)


def test_a_seat_cannot_take_its_own_discard():
    table = begun(["Red square 5"])
    table.play(Kind.DISCARD, "Red square 5")
    table.play(Kind.LEAVE)
    assert (table.state.phase, table.names(table.state.discards)) == (Phase.TURN, ["Red square 5"])


def test_a_discarded_key_generator_fits_no_rule():
    table = begun([KEY])
    table.play(Kind.DISCARD, KEY)
    assert (table.state.phase, table.names(table.state.discards)) == (Phase.TURN, [KEY])


def test_a_key_generator_makes_a_rival_draw_and_lay_a_card_that_fits():
    table = begun([KEY], ["Blue square 5"], ["Red circle 3", "Red circle 6"])
    state = table.state
    table.put(state.deck, "Blue square 3")
    table.play(Kind.KEY_GENERATOR, target=2)
    assert state.to_move == 2
    assert table.names(move.card for move in table.moves()) == ["Red circle 3", "Blue square 3"]
    table.play(Kind.LAY, "Blue square 3")
    assert table.names(state.seats[2].row)[-1] == "Blue square 3"
    assert (points(table)[2], state.to_move, state.turns, state.correct_guesses) == (13, 1, 2, 0)


def test_a_rival_with_nothing_that_fits_discards_and_nobody_may_take_it():
    table = begun([KEY], ["Blue square 5"], ["Red circle 6", KEY, KEY])
    state = table.state
    table.put(state.deck)
    table.play(Kind.KEY_GENERATOR, target=2)
    assert [move.kind for move in table.moves()] == [Kind.DISCARD] * 2
    table.play(Kind.DISCARD, "Red circle 6")
    assert (state.phase, state.to_move, points(table)[2]) == (Phase.TURN, 1, 12)
    assert table.names(state.discards) == ["Red circle 6"]


def test_a_rival_with_no_card_even_after_the_draw_does_nothing():
    table = begun([KEY], ["Blue square 5"], [])
    table.put(table.state.deck)
    table.play(Kind.KEY_GENERATOR, target=2)
    assert (table.state.phase, table.state.to_move) == (Phase.TURN, 1)
    assert table.names(table.state.seats[2].generators) == [KEY]


def test_a_rival_with_an_empty_hand_still_draws_and_answers():
    table = begun([KEY], ["Blue square 5"], [])
    table.put(table.state.deck, "Blue square 3")
    table.play(Kind.KEY_GENERATOR, target=2)
    assert [move.kind for move in table.moves()] == [Kind.LAY]


@pytest.mark.parametrize(("bonus_below", "bonus"), [(0, 0), (5, 0), (6, 500)])
def test_each_card_scores_by_its_rule_and_all_but_the_starters_count_against_the_bonus(
    bonus_below, bonus
):
    worth = {"starter_points": 1, "correct_points": 3, "wrong_points": 20, "pickup_points": 100}
    hand = ["Red circle 3", "Red circle 7", "Green square 4", KEY]
    table = begun(hand, [], [], [], **worth, bonus_points=500, bonus_below=bonus_below, hands=1)
    table.put(table.state.deck, "Red circle 5")
    table.play(Kind.GUESS, "Red circle 3", target=2)
    table.play(Kind.GUESS, "Red circle 7", target=2)
    table.play(Kind.DISCARD, "Green square 4")
    table.play(Kind.TAKE)
    table.play(Kind.KEY_GENERATOR, target=2)
    table.play(Kind.LAY)
    assert table.referee.score(table.state, 2) == 1 + 2 * 3 + 20 + 100 + bonus
    assert table.referee.progress(table.state, 2) == table.referee.score(table.state, 2)
    assert table.state.bonuses == 3 * (bonus_below > 0) + (bonus > 0)


@pytest.mark.parametrize(("wrong", "total"), [(2, 16), (3, 8)])
def test_the_third_card_ends_the_bonus(wrong, total):
    table = begun(["Red square 5", "Red square 6", "Red square 7"][:wrong], [], [], [], hands=1)
    while not table.state.over:
        table.referee.apply(table.state, table.moves(Kind.GUESS, target=1)[0])
    assert table.referee.score(table.state, 1) == total
    assert table.wins == ([0, 1, 0, 0] if wrong == 2 else [1 / 3, 0, 1 / 3, 1 / 3])


def test_totals_carry_over_and_all_cards_are_dealt_anew():
    table = Tabletop("decryption")
    state = table.state
    play_on(table, lambda state: state.hands_played == 1)
    assert all(seat.total >= 2 and len(seat.hand) == 8 and not seat.row for seat in state.seats)
    assert (len(state.deck), len(state.discards)) == (46, 0)


def test_a_deal_does_not_depend_on_how_earlier_hands_were_played():
    def third_deal(choice, seed=1):
        table = Tabletop("decryption", seed=seed)
        play_on(table, lambda state: state.hands_played == 2, choice)
        return [list(pile) for pile in table.variant.piles(table.state)]

    assert third_deal(0) == third_deal(-1) != third_deal(0, seed=2)


@pytest.mark.parametrize(
    ("rule", "subject", "strictness"),
    [
        ("the colour changes", "colour", "loose"),
        ("only circles", "shape", "middling"),
        ("numbers go up by 1", "number", "strict"),
        ("only circles, and even and odd alternate", "shape_and_number", "middling"),
        ("the colour changes, and only circles, and numbers go up by 1", "all_three", "strict"),
    ],
)
def test_a_seat_is_labelled_by_its_final_rule(rule, subject, strictness):
    table = Tabletop("decryption", 2, hand_size=2, max_clauses=3)
    seat = table.state.seats[0]
    play_on(table, lambda state: state.hands_played == 2)
    table.put(seat.hand, "Red circle 1", "Blue circle 2")
    table.play(Kind.RULE, amount=RULE[rule])
    play_on(table)
    labels = seat.final_rule, seat.final_rule_strictness
    assert [value.name.lower() for value in labels] == [subject, strictness]


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ({"numbers": 7}, "numbers must be even"),
        ({"numbers": 4}, "numbers"),
        ({"max_clauses": 4}, "max_clauses"),
        ({"hand_size": 1}, "hand_size"),
        ({"hand_size": 20}, "hand_size 20 for 4 seats"),
        ({"key_generators": 7}, "key_generators"),
        ({"hands": 500}, "hands 500"),
        ({f"{KEY}.count": 7}, "key_generators"),
        ({f"{KEY}.number": 3}, "a key generator none"),
        ({"Red circle 1.number": 9}, "Red circle 1"),
    ],
)
def test_rules_that_cannot_make_a_game_are_refused_by_name(rules, named):
    with pytest.raises(InputError, match=named):
        eh.run("decryption", games=1, rules=rules)
