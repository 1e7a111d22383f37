"""Saved work and learned players are reused only while the game is really the same."""

import json
from contextlib import chdir

import pytest
from small_studies import SAVED

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.execution.training import cache_path
from evenhand.plans.plan import make_plan
from evenhand.storage.checkpoint import CHECKPOINT
from simulate.loading import load_game
from strategies.learning.training import Lesson

GAME = """
import functools
from collections import deque
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Annotated

import pandas as pd

import evenhand as eh
import prices

HERE = Path(__file__).parent
STEP = 1
TOLLS = pd.DataFrame({"toll": [0, 0]})
QUEUE = deque([0])
End = IntEnum("End", "DONE")
Team = IntEnum("Team", "RED BLUE", start=0)

class Kind(IntEnum):
    TAKE = 0
    def fee(self):
        return 0 * 1

@dataclass(frozen=True)
class Tax:
    rate: int
    def __call__(self):
        return self.rate // 10

class Limits:
    floor: int = 0

TAX = Tax(rate=1)
rebate = functools.partial(min, 0)

@functools.cache
def tip():
    return int("0")

def stars(cell):
    return cell.count("*")

class Card(eh.GameCard):
    weight: int = eh.column(1, "How heavy it is")
    rank: int = eh.column("*", parse=stars)

class Town(eh.Component):
    size: int = eh.column(4)
    def worth(self):
        return self.size * 0

class Road(eh.Component):
    start: Town
    end: Town
    toll: dict[Team, int]

class Rules(eh.GameRules):
    towns: eh.Components[Town] = eh.sheet("towns.csv")
    roads: eh.Components[Road] = eh.sheet("roads.csv")
    map: eh.Map[Town, Road]
    cards: eh.Shared[Card]
    most: int = eh.stated(2, "Most a turn", 1, 5)
    bonus: int

def is_ally(state, viewer, owner):
    return viewer == owner

class Seat(eh.Record):
    team: Team = eh.label(chosen=False, side=False)
    plot: Annotated[Team, eh.Seen.BY_NOBODY, eh.SeenIf(is_ally)]
    coins: Annotated[int, eh.Seen.BY_OWNER] = 3
    hand: eh.Hand
    kept: Annotated[eh.Pile, eh.Seen.BY_NOBODY, eh.Holds(lambda card: card.weight > 0)]

class State(eh.Table):
    stones: int = 10
    first_take: int = eh.metric("The first take", missing=-1)
    plain: int
    owner: eh.Each[Road, int] = eh.NOBODY
    spies: Annotated[eh.Each[Town, bool], eh.Seen.BY_ALL]
    bank: dict[Team, int] = {Team.RED: 7}
    queue: list[int] = [8, 9]
    deck: eh.DrawPile
    seats: eh.Seats[Seat]

def prepare(rules):
    return {"bonus": int((HERE / "bonus.txt").read_text())}

def extras():
    oddments = TAX() + rebate(5) + tip() + Limits.floor + QUEUE[0] + Kind.TAKE.fee()
    return oddments + prices.charge() + int(TOLLS.toll[0])

async def turn(state, rules):
    move = await state.choose(
        state.to_move, (eh.Move(Kind.TAKE, amount=n) for n in range(1, rules.most + 1))
    )
    state.stones -= move.amount * STEP + rules.bonus + extras() + rules.towns[0].worth()

async def play(state, rules):
    while state.begin_turn(state.turns % 2):
        await turn(state, rules)
        if state.stones <= 0:
            state.finish(End.DONE, state.to_move)

def score(state, rules, seat):
    return state.seats[seat].coins

def unused():
    return "nothing"

def describe(state, rules, move):
    return "takes"

def first(view, moves, rng):
    return 0

GAME = eh.Game(
    name="heap", state=State, rules=Rules, kinds=Kind, ends=End, play=play, deck="cards.csv",
    prepare=prepare, score=score, describe=describe, strategies=[first], title="Heap",
)
"""
FILES = {
    "heap.py": GAME,
    "prices.py": "def charge():\n    return 0\n",
    "cards.csv": "name,count,weight,rank\nAsh,3,,**\nElm,2,2,*\n",
    "bonus.txt": "0\n",
    "towns.csv": "name,size\nAlder,\nMoor,2\nFen,3\n",
    "roads.csv": "name,start,end,toll\nHigh,Alder,Moor,1 red\nLow,Moor,Fen,2 blue\n",
}
EDITS = {
    "a field's default": ("stones: int = 10", "stones: int = 40"),
    "a seat's field's default": ("BY_OWNER] = 3", "BY_OWNER] = 4"),
    "a field's type": ("plain: int", "plain: eh.Int8"),
    "a rule's default": ("stated(2,", "stated(3,"),
    "a column's default": ("column(1,", "column(2,"),
    "a parse function": ('count("*")', 'count("*") + 1'),
    "a cell": ("Elm,2,2", "Elm,2,3"),
    "a count": ("Elm,2,2", "Elm,1,2"),
    "a file that prepare reads": ("bonus.txt", "0", "1"),
    "prepare": ("read_text())", "read_text()) + 1"),
    "a field's Seen mark": ("int, eh.Seen.BY_OWNER", "int, eh.Seen.BY_ALL"),
    "a pile's Seen mark": ("hand: eh.Hand", "hand: eh.Pile"),
    "a Holds mark": ("card.weight > 0", "card.weight > 1"),
    "a pile that is no longer stocked": ("eh.DrawPile", "Annotated[eh.Pile, eh.Seen.BY_NOBODY]"),
    "a metric's missing value": ("missing=-1", "missing=0"),
    "a new metric": ("plain: int", 'plain: int = eh.metric("Plain")'),
    "the rules of play": ("stones <= 0", "stones < 0"),
    "a helper that awaits": ("+ rules.bonus", "- rules.bonus"),
    "the score": ("return state.seats", "return -state.seats"),
    "the sides": ("score=score,", "score=score, sides=lambda rules: [0, 0],"),
    "a constant": ("STEP = 1", "STEP = 2"),
    "a neighbouring module": ("prices.py", "return 0", "return 1"),
    "an object's attribute": ("rate=1", "rate=10"),
    "an object's special method": ("rate // 10", "rate // 1"),
    "a class's constant": ("floor: int = 0", "floor: int = 1"),
    "an enum's method": ("0 * 1", "1 * 1"),
    "a partial function": ("partial(min, 0)", "partial(min, 1)"),
    "a cached function": ('int("0")', 'int("1")'),
    "a deque": ("deque([0])", "deque([1])"),
    "a table's cell": ("Fen,3", "Fen,4"),
    "a table's new row": ("Fen,3\n", "Fen,3\nTor,1\n"),
    "a table's column's default": ("column(4)", "column(5)"),
    "a cost in a cell": ("2 blue", "2 red"),
    "a row's method": ("size * 0", "size * 1"),
    "a link of the map": ("Low,Moor,Fen", "Low,Alder,Fen"),
    "the default for each row": ("= eh.NOBODY", "= 0"),
    "a mark on each row": ("bool], eh.Seen.BY_ALL", "bool], eh.Seen.BY_NOBODY"),
    "a dict's default": ("RED: 7", "RED: 8"),
    "a list's default": ("[8, 9]", "[8]"),
    "the goal": ("score=score,", "score=score, goal=eh.Goal.LOW_SCORE,"),
    "a label that becomes a side": ("side=False", "side=True"),
    "a SeenIf test": ("viewer == owner", "viewer != owner"),
    "a hand that others see": ("hand: eh.Hand", "hand: Annotated[eh.Pile, eh.Seen.BY_OTHERS]"),
    "what is possible": ("score=score,", "score=score, possible=lambda state, rules: True,"),
    "a data frame": ('"toll": [0, 0]', '"toll": [1, 0]'),
}
HARMLESS = {
    "a comment at the top": ("import functools", "# A remark.\n\nimport functools"),
    "a comment in the rules": ("        await turn", "        # Now.\n\n        await turn"),
    "a function that is not called": ('"nothing"', '"something"'),
    "describe": ('"takes"', '"grabs"'),
    "the title": ('"Heap"', '"The Heap"'),
    "a rule's meaning": ("Most a turn", "The limit"),
    "a column's meaning": ("How heavy it is", "Its mass"),
    "a metric's meaning": ("The first take", "The opening"),
    "a bot that does not play": ("rng):\n    return 0", "rng):\n    return len(moves) - 1"),
    "the layout of a file that prepare reads": ("bonus.txt", "0", " 0 "),
    "the order of a table's columns": (
        "towns.csv",
        FILES["towns.csv"],
        "size,name\n,Alder\n2,Moor\n3,Fen",
    ),
    "a sheet's line endings": ("cards.csv", "\n", "\r\n"),
}
SWEEP = {"vary": {"most": "2:3"}, "games": 20, "seed": 1, "interpreted": True}


def write_files(folder):
    for name, text in FILES.items():
        (folder / name).write_text(text)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path)
    return tmp_path


def edit(folder, *change):
    *names, old, new = change
    (name,) = names or [name for name, text in FILES.items() if old in text]
    (folder / name).write_bytes(FILES[name].replace(old, new).encode())


def keys():
    """What the saved folder, a task in its checkpoint and the learned player are found by."""
    plan, runner = make_plan("heap.py", "random", seed=1), Runner(1, False, None, interpreted=True)
    return plan.setting.digest, runner._key_of(plan), cache_path(plan.variant, Lesson(), runner)


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    """From another folder, so a game that is only moved must keep its keys too."""
    with chdir(place := tmp_path_factory.mktemp("before")):
        write_files(place)
        return keys()


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_that_changes_the_game_changes_every_key(name, before, folder):
    edit(folder, *EDITS[name])
    assert set(before).isdisjoint(keys())


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_edit_changes_no_key(name, before, folder):
    edit(folder, *HARMLESS[name])
    assert keys() == before


def test_an_edited_game_is_played_afresh_and_the_earlier_results_are_kept(folder, capsys):
    old = eh.sweep("heap.py", "random", out="out", **SWEEP)
    edit(folder, *HARMLESS["a comment at the top"])
    eh.sweep("heap.py", "random", out="out", **SWEEP)
    assert "Going on" in capsys.readouterr().err
    assert not (folder / "out" / "earlier-1").exists()

    edit(folder, *EDITS["a field's default"])
    new = eh.sweep("heap.py", "random", out="out", **SWEEP)
    assert "earlier-1" in capsys.readouterr().err
    assert new.table.equals(eh.sweep("heap.py", "random", **SWEEP).table)
    assert new.table.turns.min() > 2 * old.table.turns.max()
    assert eh.load("out").table.equals(new.table)
    assert eh.load("out/earlier-1").table.equals(old.table)
    assert (folder / "out" / "earlier-1" / "report.html").exists()


def test_each_edit_has_a_folder_of_its_own_unless_forced(folder):
    def turns(stones, **more):
        edit(folder, "stones: int = 10", f"stones: int = {stones}")
        result = eh.run("heap.py", "first", games=2, seed=1, interpreted=True, out="out", **more)
        return result.games.turns[0]

    assert [turns(3), turns(4), turns(5), turns(6, force=True)] == [3, 4, 5, 6]
    kept = sorted((folder / "out").glob("earlier-*"))
    assert [eh.load(place).games.turns[0] for place in kept] == [3, 4]


def test_unfinished_work_of_another_release_is_set_aside_whole(folder):
    (folder / CHECKPOINT).parent.mkdir()
    (folder / CHECKPOINT).write_bytes(work := (SAVED / "sweep.jsonl").read_bytes())
    eh.sweep("pig", "hold", vary={"goal": "5:7"}, games=40, interpreted=True, out=folder)
    assert (folder / "earlier-1" / CHECKPOINT).read_bytes() == work


def test_a_game_that_a_person_began_in_another_release_goes_on(folder, monkeypatch):
    def play(*typed):
        answers = iter([*typed, "quit"])
        monkeypatch.setattr("builtins.input", lambda prompt: next(answers))
        return eh.play("heap.py", "first", seed=1, interpreted=True, out="out").to_dict()["moves"]

    with monkeypatch.context() as earlier:
        earlier.setattr("evenhand.storage.checkpoint.build", lambda: "0.1.0")
        begun = play("1", "2")
    assert len(begun) == 4 and play() == begun == play()


def test_a_player_of_the_first_release_plays_its_own_game_with_no_notice(folder):
    game = json.loads((SAVED / "learn.json").read_text())
    options = {"games": 2, "interpreted": True, "rules": game["rules"]}
    notes = eh.run(game["game"], str(SAVED / "learn"), **options).to_dict()["notes"]
    assert not [note for note in notes if "other rules" in note]


def test_a_constant_that_a_notebook_changes_between_two_studies_is_noticed():
    game = load_game("heap.py")
    first = make_plan(game, "random").setting.digest
    assert make_plan(game, "random").setting.digest == first
    game.play.__globals__["TAX"] = game.play.__globals__["Tax"](rate=10)
    assert make_plan(game, "random").setting.digest != first


def test_each_of_the_games_bots_counts_where_the_best_player_is_to_be_picked(folder):
    first = make_plan("heap.py", "best").setting.digest
    assert make_plan("heap.py", "best").setting.digest == first
    edit(folder, *HARMLESS["a bot that does not play"])
    assert make_plan("heap.py", "best").setting.digest != first
