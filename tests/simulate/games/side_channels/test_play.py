"""Whole games of Side Channels, and its players."""

import subprocess
import sys

import numpy as np
import pytest
from tabletop import Tabletop, assert_figures_agree, assert_replay_is_as_stored

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.execution.transcript import transcribe
from evenhand.plans.plan import make_plan
from simulate.errors import InputError
from simulate.games.side_channels import GAME
from simulate.games.side_channels.lexicon import load_lexicon
from simulate.games.side_channels.spelling import Referee
from simulate.games.side_channels.state import UNKNOWN, Kind
from simulate.model.strategy import Bot, Habit
from simulate.records.live import set_fields
from strategies.catalog import bot_for

NAME = "side-channels"


def run(players="greedy", games=2000, seats=None, **rules):
    return eh.run(NAME, players, games=games, seats=seats, seed=1, rules=rules)


def right(result):
    return result.games.correct_marks.sum() / result.games.marks.sum()


def least_win(result):
    """The low end of the first player's interval."""
    return result.to_dict()["players"][0]["win"]["low"]


def told(players="greedy", index=0, **rules):
    return eh.replay(NAME, players, seed=1, index=index, rules=rules).to_dict()["moves"]


def hints_in(moves):
    return [move["text"].split('"')[1] for move in moves if move["kind"] == "hint"]


def test_random_play_agrees_with_a_separate_implementation_for_two_teams():
    assert_figures_agree(
        run("random", 30_000),
        correct_marks=(4.0823, 0.0089),
        end_covered=(0.1567, 0.0011),
        end_dark=(0.8433, 0.0011),
        marks=(12.569, 0.021),
        seat0_score=(4.4037, 0.0088),
        seat0_win=(0.467, 0.0016),
        turns=(9.5864, 0.017),
    )


def test_random_play_agrees_with_a_separate_implementation_for_three_teams():
    assert_figures_agree(
        run("random", 20_000, seats=3),
        correct_marks=(5.2641, 0.0077),
        end_covered=1,
        marks=(20.471, 0.011),
        seat0_score=(4.8995, 0.0085),
        seat0_win=(0.28838, 0.0019),
        turns=(17.644, 0.015),
    )


@pytest.mark.parametrize("packs", ["english", "german"])
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_most_marks_are_right_but_not_all(packs, seats):
    assert 0.7 < right(run(games=500, seats=seats, packs=packs)) < 0.9


@pytest.mark.parametrize("packs", ["english", "german"])
def test_a_default_team_beats_one_that_never_marks(packs):
    idle = Bot("idle", bot_for(GAME, "greedy").strategy, habit=Habit(frozenset({Kind.END_ROUND})))
    assert run(idle, 10).games.marks.sum() == 0
    assert least_win(run(["greedy", idle], 1000, packs=packs)) > 0.7


def test_greedy_beats_random():
    assert least_win(run(["greedy", "random"], 1000)) > 0.85


def test_search_beats_greedy_and_itself_with_fewer_playouts():
    assert least_win(run(["search", "greedy"], 1000)) > 0.53
    assert least_win(run(["search:playouts=40", "search:playouts=10"], 3000)) > 0.51


def test_risk_makes_games_shorter_and_marks_worse():
    careful, bold = run("greedy:risk=0", 500), run("greedy:risk=1", 500)
    assert right(careful) > right(bold) + 0.08
    assert careful.games.turns.mean() > bold.games.turns.mean() + 2


def test_understanding_and_more_agents_help_but_nobody_reads_minds():
    poor, one, three, perfect = map(
        right, [run("greedy:understanding=0"), run(), run(agents=3), run("greedy:understanding=1")]
    )
    assert poor + 0.1 < one < three - 0.02
    assert three < perfect < 0.95


def test_agents_use_the_extra_mark_for_an_earlier_hint():
    beyond = left = 0
    for index in range(10):
        for move in told(index=index):
            if move["kind"] == "number":
                left = int(move["text"].split('"')[1].split()[-1])
            elif move["kind"] == "mark":
                left -= 1
                beyond += left < 0
    assert beyond


@pytest.mark.parametrize("player", ["greedy", "search:playouts=20"])
@pytest.mark.parametrize("packs", ["english", "german"])
def test_every_hint_is_legal_and_no_team_repeats_its_last(player, packs):
    rules, words = {"packs": packs, "hint_length": 9}, load_lexicon(packs)
    referee = Referee(words.hints, packs)
    for index in range(5):
        game = eh.replay(NAME, player, seed=1, index=index, rules=rules).to_dict()
        board = set(game["opening"].rpartition("\nA number")[0].split()) & set(words.words)
        illegal = {words.hints[hint] for word in board for hint in referee.ruled_out(word)}
        hints = hints_in(game["moves"])
        assert len(board) == 25
        assert not set(hints) & (illegal | board)
        assert max(map(len, hints)) <= 9
        assert all(hint != later for hint, later in zip(hints, hints[2:], strict=False))


class Diary(eh.Record):
    saw_key: bool


def test_agents_get_neither_the_key_nor_their_coordinators_memory():
    asked = set()

    def spy(view, moves, rng, memory: Diary):
        known = [owner != UNKNOWN for owner in view.key]
        memory.saw_key |= known != list(view.covered)
        asked.add((view.role, memory.saw_key))
        return rng.below(len(moves))

    run(spy, 20, forfeit=0.2)
    assert asked == {(0, True), (1, False)}


@pytest.mark.parametrize("player", ["greedy", "search:playouts=20"])
def test_a_coordinator_does_not_read_the_agents_table(player):
    # Every hint is forfeit, so the agents never move.
    games = []
    for blank in (False, True):
        plan = make_plan(NAME, player, seed=1, rules={"forfeit": 1})
        if blank:
            set_fields(plan.variant.rules, agent_similarity=np.zeros(0, np.int8))
        games.append(transcribe(Runner(1, progress=False), plan, 0).moves)
    assert games[0] == games[1]
    assert len(hints_in(games[0])) > 10


@pytest.mark.parametrize(
    "rules",
    [
        {"board": 2, "team_cards": 1, "first_team_extra": 0, "dark": 0},
        {"board": 400, "team_cards": 200, "first_team_extra": 0, "dark": 0, "max_turns": 1000},
        {"board": 400, "team_cards": 1, "first_team_extra": 398, "dark": 0, "max_turns": 1000},
        {"board": 400, "team_cards": 1, "first_team_extra": 0, "dark": 398},
        {"extra_marks": 400, "min_marks": 400, "agents": 1000, "hint_length": 1000},
        {"extra_marks": 0, "hint_length": 3, "forfeit": 0.5},
        {"packs": "english*2,german*0.001,times*1000000,players:Ann+Ben"},
    ],
)
@pytest.mark.parametrize("player", ["greedy", "search:playouts=2,mistakes=0.2"])
def test_games_finish_at_the_bounds_of_the_rules(rules, player):
    assert "unfinished" not in set(run([player, "random"], 6, **rules).games.end)


def test_python_plays_the_same_games():
    options = {"games": 3, "seed": 1, "rules": {"forfeit": 0.2, "hint_length": 4, "agents": 2}}
    players = ["greedy", "search:playouts=3", "random"]
    compiled = eh.run(NAME, players, **options)
    assert compiled.games.equals(eh.run(NAME, players, interpreted=True, **options).games)


def test_a_word_list_is_played_as_people_save_it(tmp_path):
    words = load_lexicon().words[::10]
    file = tmp_path / "my words.txt"
    file.write_text("\r\n\r\n".join([*words, words[0].upper()]), "utf-16")
    assert 0.7 < right(run(games=500, packs=str(file))) < 0.92
    marks = [move["text"] for move in told(packs=str(file)) if move["kind"] == "mark"]
    assert {text.split()[3].rstrip(":") for text in marks} <= set(words)


def test_without_the_extra_new_words_are_named_with_the_cure(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path))
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(InputError, match=r"'Zaphod'.*pip install"):
        run(packs="english,players:Zaphod")


def test_the_word_tables_are_held_once():
    first, second = (Tabletop(NAME, seats).rules for seats in (2, 4))
    words = load_lexicon()
    for name in ("coordinator_similarity", "agent_similarity", "best_hints"):
        assert getattr(first, name)._at == getattr(words, name).ctypes.data
        assert getattr(second, name)._at == getattr(words, name).ctypes.data


def test_listing_the_game_and_its_rules_loads_no_word_table():
    code = (
        "import evenhand as eh; eh.games(); eh.rules('side-channels');"
        "from simulate.games.side_channels.tables import load_table;"
        "print(load_table.cache_info().misses)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "0"


def test_the_stored_replay():
    assert_replay_is_as_stored(NAME, "greedy", seats=3, rules={"forfeit": 0.1})
