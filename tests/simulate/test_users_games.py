"""A designer's own game: `new`, edits, code that will not compile, bugs, notebooks and recipes."""

import json
import os
import re
import shutil
import sys
from functools import partial, reduce
from pathlib import Path

import pandas as pd
import pytest
from own_games import AT_TOP, IN_APPLY, IN_GAME, IN_RULES, TEMPLATE, before, marked_line, write_game
from quick_check import shorten_check
from tabletop import Tabletop
from typer.testing import CliRunner

import evenhand as eh
from evenhand.cli import app
from simulate.compiler import CannotCompile, compiled
from simulate.loading import built_in_names, load_file

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
RECIPES = ("two_decks", "sealed_bids", "tug_of_war", "factions")


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    eh.new("mine")
    return tmp_path / "mine.py"


def test_a_new_game_compiles_and_keeps_the_contract(mine):
    told = eh.check(mine, seed=1).to_dict()
    assert (told["passed"], told["seats"], told["notes"]) == (True, [2, 3, 4], [])
    assert set(re.findall(r"^(?:from|import) (\w+)", mine.read_text(), re.M)) == {
        "enum",
        "evenhand",
    }


def test_a_new_game_rewards_skill(mine):
    players = eh.run(mine, ["greedy", "random"], games=2000, seed=1).to_dict()["players"]
    assert players[0]["win"]["low"] > 0.65


def test_a_new_game_is_the_file_that_mypy_checks_but_for_its_name(mine):
    starter = (ROOT / "evenhand/studies/new/starters/ferry.py").read_text("utf-8")
    assert mine.read_text("utf-8") == starter.replace('"ferry"', '"mine"')


COMMANDS = [
    "rules",
    "deck",
    "replay",
    "run -n 20 -p search:playouts=4 -p random",
    "cards -n 200",
    "compare -n 100 --with capacity=12",
    "sweep -n 100 --vary seats=2:4",
    "tune -n 200 --vary head_start=0:1 --aim seat0_win=0.5",
    "tournament -n 100 -p greedy -p random",
    "probe -n 100",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_works_on_a_new_game(command, mine):
    study, *options = command.split()
    seed = ["--seed", "1"] * (study not in ("rules", "deck"))
    done = CliRunner().invoke(app, [study, "mine.py", *options, *seed, "--json"])
    assert done.exit_code == 0, done.exception
    assert "mine" in json.loads(done.stdout)["game"]
    assert "does not compile" not in done.stderr


def test_new_overwrites_only_with_force(mine):
    mine.write_text("# An afternoon's work.")
    with pytest.raises(eh.InputError, match="--force"):
        eh.new("mine.py")
    assert mine.read_text() == "# An afternoon's work."
    eh.new("mine", force=True)
    assert "GAME" in mine.read_text()
    assert sorted(file.name for file in mine.parent.iterdir()) == ["AGENTS.md", "mine.py"]


@pytest.mark.parametrize(
    "name", ["", "a.b", 'x"y', "random", "strategies", "x" * 300, "mine.py/x", 3]
)
def test_new_refuses_a_name_that_would_do_harm(name, mine):
    with pytest.raises(eh.InputError):
        eh.new(name)
    assert sorted(file.name for file in mine.parent.iterdir()) == ["AGENTS.md", "mine.py"]


def test_new_takes_a_folder_and_any_alphabet(mine):
    assert eh.rules(eh.new("games/Fähre 2").to_dict()["file"]).to_dict()["game"] == "Fähre 2"


def test_an_edit_to_an_imported_file_takes_effect_within_one_process(tmp_path):
    use = before(IN_APPLY, "state.overloads += house.toll()")
    file, house = write_game(tmp_path, before(AT_TOP, "import house"), use), tmp_path / "house.py"
    counts = []
    for toll in (100, 200):
        house.write_text(f"def toll():\n    return {toll}\n")
        os.utime(house, (0, 0))  # The same size and time, which fools Python's own cache.
        run = eh.run(file, "random", games=5, seed=1)
        assert "does not compile" not in repr(run)
        counts.append(run.games["overloads"])
    assert set(counts[1] - counts[0]) == {36 * 100}


def test_an_edit_within_a_games_folder_takes_effect(tmp_path):
    edits = before(AT_TOP, "from .house import PEARLS"), ('4, "weight": 1', 'PEARLS, "weight": 1')
    file = write_game(tmp_path, *edits, name="__init__.py")
    for pearls in (4, 8):
        (tmp_path / "house.py").write_text(f"PEARLS = {pearls}")
        os.utime(tmp_path / "house.py", (0, 0))
        assert load_file(file).DECK[0]["count"] == pearls


def test_an_edit_to_the_game_takes_effect_within_one_process(tmp_path):
    for pearls in (4, 8):
        file = write_game(tmp_path, ('"Pearls", "count": 4', f'"Pearls", "count": {pearls}'))
        assert set(eh.run(file, "random", games=5, seed=1).games["turns"]) == {32 + pearls}


def test_code_that_will_not_compile_plays_the_same_games_with_a_notice(tmp_path, mine, capsys):
    lookup = before(IN_APPLY, "state.overloads += TOLLS['a']  # Here.")
    file = write_game(tmp_path, before(AT_TOP, "TOLLS = {'a': 0}"), lookup, name="slow.py")
    slow = eh.run(file, "random", games=5, seed=1)
    assert marked_line(file) in capsys.readouterr().err
    pd.testing.assert_frame_equal(slow.seats, eh.run(mine, "random", games=5, seed=1).seats)


@pytest.mark.parametrize("given", ["{'mine': score}", "['score']", "score"])
def test_strategies_that_are_not_a_list_of_functions_are_refused(given, tmp_path):
    file = write_game(tmp_path, before(IN_GAME, f"strategies={given},"))
    with pytest.raises(eh.InputError, match=r"strategies=\[greedy\]"):
        eh.rules(file)


NEWCOMERS = [
    ("print(state.turns)", "take it out"),
    ("state.turns += TOLLS['ferry']", "`TOLLS` holds text"),
    ("state.turns += rules.cards[0].name == 'Rats'", "is text"),
    ("state.turns += len(f'{state.turns:3d}')", "`describe`"),
    ("state.turns += state.turns is state.to_move", "=="),
    ("state.turns += state.overlods", "Did you mean 'overloads'"),
    ("import math", "top of the file"),
    ("state.turns += len({state.turns} ^ {1})", "(a - b)"),
    ("state.turns += 0xFFFFFFFFFFFFFFFF % (1 + state.turns)", "2**63"),
    ("state.turns += len([1, (2, 3)])", "use a tuple"),
    ("heapq.heappush([1], 2)", "`min`"),
]


def test_a_notice_lists_every_line_at_once_with_its_remedy(tmp_path):
    lines = [code for code, _ in NEWCOMERS]
    helper = "\n    ".join(["def g(state, toll):", *lines[-3:]])
    function = "\n    ".join(["def f(state, rules):", "g(state, Fraction(1, 2))", *lines[:-3]])
    imports = "import heapq\nfrom fractions import Fraction"
    top = f"{imports}\nTOLLS = {{'ferry': 2}}\n{helper}\n{function}"
    module = load_file(write_game(tmp_path, before(AT_TOP, top)))
    with pytest.raises(CannotCompile) as notice:
        compiled(module.f, [module.GAME.shape(record) for record in (module.State, module.Rules)])
    said = dict(re.findall(r"line \d+: `(.*)`. To make it fast: (.*)", str(notice.value)))
    assert said.keys() == {*lines, "g(state, Fraction(1, 2))"}
    assert [code for code, remedy in NEWCOMERS if remedy not in said[code]] == []


def test_a_bug_in_compiled_code_gives_its_line_seed_and_index(tmp_path):
    bug = "if state.overloads == 12:\n    state.seats[9].coins += 1  # Here."
    file = write_game(tmp_path, before(IN_APPLY, bug))
    with pytest.raises(eh.PlayError, match="IndexError") as error:
        eh.run(file, "random", games=100_000, seed=4)
    assert marked_line(file) in str(error.value)
    index = int(re.search(r"seed 4, in the game of index (\d+)", str(error.value))[1])
    with pytest.raises(eh.PlayError, match="IndexError"):
        eh.replay(file, "random", seed=4, index=index, interpreted=True)


@pytest.mark.parametrize("name", built_in_names())
def test_a_copy_of_a_built_in_game_plays_as_a_users_game(name, tmp_path, monkeypatch):
    stem, games = name.replace("-", "_"), ROOT / "simulate" / "games"
    shutil.copytree(games, tmp_path, dirs_exist_ok=True)
    file = tmp_path / stem / "__init__.py" if (games / stem).is_dir() else tmp_path / f"{stem}.py"
    original = eh.run(name, "random", games=2, seed=1)
    for module in [one for one in sys.modules if one.startswith("simulate.games.")]:
        monkeypatch.setitem(sys.modules, module, None)  # Importing the original now fails.
    copy = eh.run(file, "random", games=2, seed=1, interpreted=True)
    pd.testing.assert_frame_equal(copy.seats, original.seats)


@pytest.mark.parametrize("stem", ["decryption", "s3psys", "side_channels", "xcode"])
def test_an_edit_to_a_copied_folder_takes_effect(stem, tmp_path):
    folder = shutil.copytree(ROOT / "simulate" / "games" / stem, tmp_path / stem)
    eh.rules(folder / "__init__.py")
    with (folder / "play.py").open("a") as file:
        file.write("def list_moves(state, rules, moves):\n    raise ValueError('edited')\n")
    with pytest.raises(eh.PlayError, match="ValueError: edited"):
        eh.run(folder / "__init__.py", "random", games=1, interpreted=True)


def test_a_game_can_be_defined_and_redefined_in_a_notebook(tmp_path):
    import nbformat
    from nbclient import NotebookClient

    play = "run = eh.run(GAME, 'random', games=50, seed=1); print(run.seats.score.max() >= 1000)"
    edit = "def take_cargo(state, rules, seat):\n    seat.coins += 1000"
    cells = [TEMPLATE, play, edit, play, "print(eh.check(GAME, 'random', seats=2, seed=1).passed)"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    client = NotebookClient(notebook, resources={"metadata": {"path": tmp_path}})
    client.execute(env=os.environ | {"PYTHONPATH": str(ROOT)})
    printed = "".join(one.get("text", "") for cell in notebook.cells for one in cell.outputs)
    assert re.findall("^(True|False)$", printed, re.M) == ["False", "True", "True"]
    assert "does not compile" not in printed


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_compiles_and_keeps_the_contract(recipe, monkeypatch):
    shorten_check(monkeypatch)
    told = eh.check(EXAMPLES / f"{recipe}.py", seed=1, games=100).to_dict()
    assert (told["passed"], told["notes"]) == (True, []), told["checks"]


def test_a_fresh_deal_keeps_each_card_within_its_deck():
    table = Tabletop(EXAMPLES / "two_decks.py")
    table.play(kind=2)
    world, seen = table.variant.new_state(), set()
    for _ in range(40):
        table.referee.deal_afresh(table.view(), world, table.state.chance)
        seen.update(table.names(world.hands[0]))
        assert set(table.names(world.safe)) == {"Copper", "Silver"}
    assert seen == {"Dust", "Ruby"}


def test_a_sealed_bid_is_unseen_until_all_have_bid():
    table = Tabletop(EXAMPLES / "sealed_bids.py")
    table.play(amount=7)
    view = table.view(1)
    assert (view.seats[0].coins, view._paused._sealed[0].amount) == (10, 0)
    table.play(amount=3)
    assert [(seat.coins, seat.prizes) for seat in table.view(1).seats] == [(3, 1), (7, 0)]


def test_partners_win_together():
    run = eh.run(EXAMPLES / "tug_of_war.py", games=200, seed=1)
    assert set(run.seats.groupby("game")["win"].agg(tuple)) == {(1, 0, 1, 0), (0, 1, 0, 1)}


def test_results_are_given_by_faction():
    labels = eh.run(EXAMPLES / "factions.py", games=4000, seed=1).to_dict()["labels"]
    wins = {one["value"]: one["win"] for one in labels}
    assert wins["hare"]["low"] > max(wins["fox"]["high"], wins["tortoise"]["high"])


def test_the_tutorials_edits_do_what_it_says(tmp_path, monkeypatch):
    monkeypatch.setattr("evenhand.check", partial(eh.check, interpreted=True))
    shorten_check(monkeypatch)
    tutorial = (ROOT / "docs" / "first-game.md").read_text("utf-8")
    rule, bonus, kinds, row, theft, _ = re.findall(r"```python\n(.*?)```", tutorial, re.S)
    text = (file := Path(eh.new(tmp_path / "mine").to_dict()["file"])).read_text("utf-8")

    def checked_after(*edits):
        file.write_text(reduce(lambda text, edit: text.replace(*edit), edits, text), "utf-8")
        return eh.check(file, "random", seats=2, seed=1)

    edits = [before(IN_RULES, rule)]
    table = checked_after(*edits).table
    assert list(table["name"][~table["passed"]]) == ["rules_matter"]
    edits += [
        before("            take_cargo(state, rules, player)", bonus),
        ('Kind = IntEnum("Kind", "LOAD")', kinds.strip()),
        before('    {"name": "Rats"', row),
        before("        state.draw(state.deck, player.hand)  #", theft),
    ]
    assert checked_after(*edits).passed
    assert "steal" in set(eh.replay(file, seed=1, interpreted=True).table["kind"])


def test_a_fault_in_a_list_of_cards_is_numbered_from_the_first_card(tmp_path):
    file = write_game(tmp_path, ('"Hens", "count": 8,', '"Hens",'))
    with pytest.raises(eh.InputError, match=r"row 2 \('Hens'\), column 'count'"):
        eh.deck(file)
