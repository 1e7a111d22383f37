"""Each rule of Side Channels, played in Python."""

from collections import Counter

import pytest
from tabletop import Tabletop

from simulate import HIDDEN
from simulate.errors import InputError
from simulate.games.side_channels.state import (
    AGENTS,
    COORDINATOR,
    DARK,
    MOST_HINTS,
    NEUTRAL,
    UNKNOWN,
    End,
    Kind,
)
from simulate.games.side_channels.tables import LANGUAGES, load_table
from simulate.games.side_channels.words import picture
from simulate.model.moves import Move
from simulate.model.streams import deal_key
from simulate.model.table import UNFINISHED

TINY = {"board": 5, "team_cards": 1, "first_team_extra": 0}


class Board(Tabletop):
    def __init__(self, seats=None, **rules):
        super().__init__("side-channels", seats, **rules)

    def deals(self, count):
        """The words of so many boards."""
        for deal in range(count):
            self.referee.deal(self.state, deal_key(1, deal))
            yield self.words

    @property
    def words(self):
        return self.names(self.state.words)

    @property
    def hints(self):
        return {self.rules.hints[move.target] for move in self.moves(Kind.HINT)}

    def hint(self, number=1):
        hint = next(filter(self.state.allows, range(len(self.rules.hints))))
        self.referee.apply(self.state, Move(Kind.HINT, 0, hint, 0))
        self.play(Kind.NUMBER, amount=number)

    def places(self, owner):
        key, covered = self.state.key, self.state.covered
        return [place for place in range(len(key)) if key[place] == owner and not covered[place]]

    def mark(self, *owners):
        for owner in owners:
            self.play(Kind.MARK, target=self.places(owner)[0])

    def round(self, *owners):
        self.hint()
        self.mark(*owners)

    def rest(self):
        self.hint()
        self.play(Kind.END_ROUND)

    @property
    def due(self):
        return self.state.to_move, self.state.role

    @property
    def scores(self):
        return [self.referee.score(self.state, seat) for seat in range(self.variant.seats)]


def word_list(folder, words, name="words.txt"):
    (folder / name).write_text("\n".join(words.split()), "utf-8")
    return str(folder / name)


@pytest.mark.parametrize(("seats", "cards"), [(2, [9, 8]), (3, [7, 6, 6]), (4, [6, 5, 5, 5])])
def test_the_default_key(seats, cards):
    table = Board(seats)
    assert Counter(table.state.key) == {**dict(enumerate(cards)), DARK: 1, NEUTRAL: 24 - sum(cards)}
    assert len(set(table.words)) == 25
    assert table.due == (0, COORDINATOR)


def test_the_rules_size_the_key():
    table = Board(board=12, team_cards=2, first_team_extra=3, dark=4)
    assert Counter(table.state.key) == {0: 5, 1: 2, DARK: 4, NEUTRAL: 1}


def test_a_place_on_the_board_says_nothing_of_its_owner():
    table = Board(**TINY)
    seen = Counter(place for _ in table.deals(300) for place in enumerate(table.state.key))
    assert all(35 < seen[place, owner] < 85 for place in range(5) for owner in (0, 1, DARK))


def test_the_coordinator_gives_a_word_and_then_a_number_up_to_its_uncovered_cards():
    table = Board()
    assert {move.kind for move in table.moves()} == {Kind.HINT}
    table.round(0, NEUTRAL)
    table.rest()
    table.play(Kind.HINT, target=table.moves()[7].target)
    assert table.due == (0, COORDINATOR)
    assert [(move.kind, move.amount) for move in table.moves()] == [
        (Kind.NUMBER, number) for number in range(1, 9)
    ]


def test_no_hint_is_on_the_board_or_a_compound_or_inflection_of_a_word_there(tmp_path):
    table = Board(packs=word_list(tmp_path, "SNOW rainbow dog moon horse"), **TINY)
    illegal = {"snow", "snowman", "rainbow", "rain", "dog"}
    assert illegal <= set(table.rules.hints)
    assert not illegal & table.hints
    assert {"winter", "campfire"} <= table.hints
    before = table.hints
    table.round(NEUTRAL)
    assert table.hints == before  # A covered card is still on the board.


def test_hints_are_in_the_language_of_the_board_and_within_the_length():
    english, german = Board(hint_length=5).hints, Board(packs="german").hints
    assert max(map(len, english)) == 5
    assert max(map(len, german)) > 12
    assert english <= set(load_table("english").hints)
    assert german <= set(load_table("german").hints)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_state_has_a_bit_for_every_hint(language):
    assert len(load_table(language).hints) <= MOST_HINTS


def test_agents_may_mark_any_uncovered_card_or_end_the_round():
    table = Board()
    table.round(0)
    assert table.due == (0, AGENTS)
    assert (len(table.moves(Kind.MARK)), len(table.moves())) == (24, 25)
    table.play(Kind.END_ROUND)
    assert (table.due, table.state.turns) == ((1, COORDINATOR), 2)


@pytest.mark.parametrize("extra_marks", [0, 1, 3])
def test_agents_go_on_up_to_the_number_and_the_extra_marks(extra_marks):
    table = Board(extra_marks=extra_marks)
    table.hint(2)
    table.mark(*[0] * (2 + extra_marks))
    assert table.due == (1, COORDINATOR)
    assert table.state.marks == table.state.correct_marks == 2 + extra_marks


def test_the_round_may_be_ended_only_after_min_marks():
    table = Board(min_marks=2)
    table.hint(3)
    for _ in range(2):
        assert not table.moves(Kind.END_ROUND)
        table.mark(0)
    assert table.moves(Kind.END_ROUND)


def test_min_marks_gives_no_marks_beyond_the_limit():
    table = Board(min_marks=5)
    table.round(0, 0)
    assert table.due == (1, COORDINATOR)


@pytest.mark.parametrize(("owner", "scores"), [(NEUTRAL, [0, 0]), (1, [0, 1])])
def test_a_miss_ends_the_round(owner, scores):
    table = Board()
    table.round(owner)
    assert (table.due, table.scores) == ((1, COORDINATOR), scores)
    assert (table.state.marks, table.state.correct_marks) == (1, 0)


@pytest.mark.parametrize(("owner", "wins"), [(0, [1, 0]), (1, [0, 1])])
def test_a_team_wins_when_its_cards_are_covered_by_anyone(owner, wins):
    table = Board(**TINY)
    table.round(owner)
    assert (table.wins, table.state.end, table.state.turns) == (wins, End.COVERED, 1)


def test_a_dark_card_loses():
    table = Board()
    table.round(DARK)
    assert (table.wins, table.state.end) == ([0, 1], End.DARK)


def test_the_others_play_on_without_a_team_that_is_out():
    table = Board(3, board=10, team_cards=2, first_team_extra=0, dark=2)
    table.round(0, DARK)
    assert len(table.places(DARK)) == 1
    table.round(0)  # Its last card, which is now neutral.
    assert (table.state.over, table.due, table.scores) == (False, (2, COORDINATOR), [1, 0, 0])
    table.rest()
    assert table.due == (1, COORDINATOR)
    table.round(DARK)
    assert (table.wins, table.state.end) == ([0, 0, 1], End.DARK)


def test_after_a_forfeit_the_next_coordinator_covers_a_card_of_its_own():
    table = Board(3, forfeit=1)
    table.hint()
    assert table.due == (1, COORDINATOR)
    assert [move.target for move in table.moves()] == table.places(1)
    table.play(Kind.COVER, target=table.places(1)[2])
    assert (table.due, table.state.step, table.state.turns) == ((1, COORDINATOR), Kind.HINT, 2)
    assert (table.scores, table.state.marks) == ([0, 1, 0], 0)


def test_a_forfeit_passes_over_a_team_that_is_out_and_can_win_the_game():
    table = Board(3, forfeit=1, **TINY)
    table.state.teams[1].out = True
    table.hint()
    table.play(Kind.COVER)
    assert (table.wins, table.state.end) == ([0, 0, 1], End.COVERED)


def test_forfeit_is_a_chance():
    table, forfeits = Board(forfeit=0.25, **TINY), 0
    for _ in table.deals(400):
        table.hint()
        forfeits += table.state.step == Kind.COVER
    assert 70 < forfeits < 130


def test_a_game_is_unfinished_after_max_turns():
    table = Board(max_turns=3)
    for _ in range(3):
        table.rest()
    assert (table.state.over, table.state.end, table.state.turns) == (True, UNFINISHED, 3)


def test_progress_goes_by_cards_to_go_and_a_team_that_is_out_is_last():
    table = Board(3)
    table.round(0, NEUTRAL)
    table.round(1, DARK)
    first, out, third = (table.referee.progress(table.state, seat) for seat in range(3))
    assert out < first == third


def test_packs_are_picked_by_capacity_times_multiplier():
    table = Board(packs="english*0.36,times", **TINY)  # 144 to 48.
    times = [":" in word for words in table.deals(300) for word in words]
    assert sum(times) / len(times) == pytest.approx(0.25, abs=0.04)


def test_a_dynamic_pack_gives_up_to_its_capacity_and_anew_for_each_board(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("def pets(): return ['cat', 'dog', 'horse', 'mouse']\npets.capacity = 2\n")
    table = Board(packs=f"{file}:pets*1000000,times", **TINY)
    pets = [frozenset(word for word in words if ":" not in word) for words in table.deals(60)]
    assert {len(some) for some in pets} == {2}
    assert len(set(pets)) == 6


def test_a_pack_runs_out_when_another_has_given_its_words(tmp_path):
    first = word_list(tmp_path, "cat dog horse", "first.txt")
    second = word_list(tmp_path, "DOG Horse cat moon star", "second.txt")
    table = Board(packs=f"{first},{second}", **TINY)
    for words in table.deals(30):
        assert sorted(words) == ["cat", "dog", "horse", "moon", "star"]
    assert [row["pack"] for row in table.variant.rows][2:4] == [f"{first}, {second}", second]


def test_a_count_takes_a_word_out_or_makes_it_likelier_but_never_puts_it_out_twice(tmp_path):
    packs = word_list(tmp_path, "cat dog horse moon star apple bread snow rain sun tree")
    table = Board(packs=packs, **TINY, **{"cat.count": 0, "dog.count": 30})
    boards = list(table.deals(100))
    seen = Counter(word for words in boards for word in words)
    assert all(len(set(words)) == 5 for words in boards)
    assert (seen["cat"], seen["dog"] > 95, seen["horse"] < 65) == (0, True, True)


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ({"board": 17}, "board=17 is too small.*need 18"),
        ({"team_cards": 12}, "team_cards=12"),
        ({"dark": 9}, "dark=9"),
        ({"first_team_extra": 9}, "first_team_extra=9"),
        ({"team_cards": 0}, "team_cards"),
        ({"agents": 0}, "agents"),
        ({"forfeit": 1.5}, "forfeit"),
        ({"extra_marks": -1}, "extra_marks"),
        ({"hint_length": 1}, "hint_length=1"),
        ({"packs": "englsh"}, "englsh.*english"),
        ({"packs": "players:Ann+Ben"}, "too few words.*players gives 2"),
        ({"board": 400, "apple.count": 0}, "too few words.*english gives 399"),
        ({"apple.name": "quince"}, "'apple' cannot be renamed"),
    ],
)
def test_impossible_rules_are_refused_by_name(rules, named):
    with pytest.raises(InputError, match=named):
        Board(**rules)


def seen(table, state):
    """All that a state holds, as plain data."""
    piles = [
        [(card, [pile.is_seen(slot, seat) for seat in range(4)]) for slot, card in enumerate(pile)]
        for pile in table.variant.piles(state)
    ]
    return bytes(state._block.bytes[: state._shape.size]), piles


def imagine(table, key):
    world, luck = table.variant.new_state(), table.variant.new_state().chance
    luck.restart(key, 0)
    table.referee.deal_afresh(table.view(), world, luck)
    return world


def test_only_the_coordinator_to_move_sees_the_key():
    table = Board(3)
    table.round(0, NEUTRAL)
    public = [
        owner if covered else UNKNOWN
        for owner, covered in zip(table.state.key, table.state.covered, strict=True)
    ]
    assert list(table.view().key) == list(table.state.key)
    assert list(table.view(0).key) == public
    table.hint()
    for seat in range(3):
        view = table.view(seat)
        assert list(view.key) == public
        assert {*view.unowned, *(card for team in view.teams for card in team.cards)} == {HIDDEN}


def test_another_key_gives_the_agents_the_same_view_and_the_same_moves():
    table = Board(3, dark=2)
    table.round(0, DARK)
    table.round(1)
    real, view, moves = table.state, seen(table, table.view()), table.moves()
    keys = set()
    for key in range(10):
        table.state = real
        table.state = imagine(table, key)
        keys.add(tuple(table.state.key))
        assert Counter(table.state.key) == Counter(real.key)
        assert (seen(table, table.view()), table.moves()) == (view, moves)
    assert len(keys) == 10


@pytest.mark.parametrize("role", [COORDINATOR, AGENTS])
def test_an_imagined_table_has_its_words_in_the_piles_that_its_key_says(role):
    table = Board()
    table.round(0, 1)
    if role == AGENTS:
        table.hint()
    key = list(table.state.key)
    world = table.state = imagine(table, 1)
    assert (list(world.key) == key) == (role == COORDINATOR)
    piles = {(0,): world.teams[0].cards, (1,): world.teams[1].cards, (NEUTRAL, DARK): world.unowned}
    for owners, pile in piles.items():
        places = [place for owner in owners for place in table.places(owner)]
        assert sorted(pile) == sorted(world.words[place] for place in places)


def test_the_picture_shows_each_word_its_owner_and_what_is_covered():
    table = Board()
    own, dark = (table.words[table.places(owner)[0]] for owner in (0, DARK))
    table.round(0)
    shown = picture(table.state, table.rules)
    assert all(word in shown for word in table.words)
    assert f"[0 {own}]" in shown
    assert f" X {dark}" in shown
