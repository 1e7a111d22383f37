"""Whatever is typed or passed gives a right result or a refusal, never a traceback."""

import inspect
import json
import pickle
import random
import sys

import numpy as np
import pandas as pd
import pytest

import evenhand as eh
from evenhand import cli

NUMBERS = [
    *["0", "1", "2", "3", "7", "12", "0.5", "-1", "-0", "+4", "1e1", "2.0", " 5 ", "1_0", "0x10"],
    *["nan", "inf", "-inf", "1e400", "1e-400", "1e308", "9" * 30, "9" * 5000, "1e999999999"],
    *["", " ", "٣", "²", "½", "５", "true", "None", "\u202e1", "\udcff", "\x1b[2J", "%s{0}", "[/]"],
]
NAMES = [
    *["goal", "head_start", "max_turns", "seats", "player0.at", "player1.mistakes"] * 3,
    *["", ".", "Goal", "player9.at", "player٣.at", "a.b.c", "=", "\udcff", "王", "__class__"],
]
CELLS = ["King.count", "king.COUNT", "King.rank", "King.name", "King.", ".count", "King.cöunt"]
FIGURES = ["turns", "seat0_win", "player0_win", "seat0_score", "seat9_win", "", "end_", "王"]


def number(rng):
    return rng.choice(NUMBERS[:7] if rng.random() < 0.4 else NUMBERS)


def values(rng):
    parts = [number(rng) for _ in range(rng.choice([1, 2, 2, 2, 3, 4]))]
    return rng.choice([":", ":", ",", ",", "..", "::"]).join(parts)


def player(rng):
    if rng.random() < 0.5:
        return f"hold:{rng.choice(['at', 'mistakes'])}={number(rng)}"
    name = rng.choice(["hold", "hold", "hold", "random", "", "hold.py", "王", "\udcff.py:f", ":"])
    key = rng.choice(["at", "at", "mistakes", "never", "always", "", "rules"])
    return f"{name}{rng.choice(':::,')}{key}{rng.choice(['=', '=', '=', '', '=='])}{number(rng)}"


def changing(rng, command, option, value):
    if rng.random() < 0.25:
        return [command, "kuhn", "-p", "random", option, f"{rng.choice(CELLS)}={value(rng)}"]
    table = ["pig", "-p", "hold", "-p", "random"]
    return [command, *table, option, f"{rng.choice(NAMES)}={value(rng)}"]


LINES = {
    "--set": lambda rng: changing(rng, "run", "--set", number),
    "--with": lambda rng: changing(rng, "compare", "--with", number),
    "sweep --vary": lambda rng: changing(rng, "sweep", "--vary", values),
    "tune --vary": lambda rng: [*changing(rng, "tune", "--vary", values), "--aim", "turns=5"],
    "--aim": lambda rng: [
        *["tune", "pig", "-p", "random", "--vary", "goal=2,3"],
        *["--aim", f"{rng.choice(FIGURES)}={rng.choice([number, values])(rng)}"],
    ],
    "-p": lambda rng: ["run", "pig", "-p", player(rng)],
    "numbers": lambda rng: [
        *["run", "pig", "-p", "random"],
        *[rng.choice(["--seed", "--seats", "--jobs", "--margin", "--precision"]), number(rng)],
    ],
}


@pytest.mark.parametrize("option", LINES)
def test_a_typed_option_gives_strict_json_or_a_refusal(option, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    rng, statuses = random.Random(option), set()
    for _ in range(40):
        command, game, *words = LINES[option](rng)
        line = [command, game, "-n", "2", "--seed", "1", "--json", *words]
        monkeypatch.setattr(sys, "argv", ["evenhand", *line])
        with pytest.raises(SystemExit) as leaving:
            cli.main()
        out, errors = capsys.readouterr()
        statuses.add(leaving.value.code)
        if leaving.value.code == 0:
            assert json.loads(out, parse_constant=pytest.fail)["game"] == game, line
        else:
            assert (leaving.value.code, out, "Error: " in errors) == (2, "", True), line
            assert "\x1b" not in errors, line
    assert statuses == {0, 2}


class WouldPlay(BaseException):
    """The arguments were taken."""


ODD = [
    *[None, True, -1, 2.5, float("nan"), 10**5000, 1j, pd.NA, int, object(), b"x"],
    *["", "a\0b", "\udcff", "x" * 5000, "x" * 300 + ".py", "a\0.py", "~nobody-at-all/a.py"],
    *[[], [None], [[1]], {1: 2}, {"a": None}, {1, "a"}, range(10**30)],
    *[np.array([]), np.array([1, 2]), pd.Series([1, 2]), pd.DataFrame({"a": [1]})],
]
VARY = {"vary": {"King.count": [1, 2]}}
NEEDS = {
    "compare": {"changes": {"King.count": 2}},
    "sweep": VARY,
    "tune": VARY | {"aim": {"turns": 2}},
    "tournament": {"players": ["random", "greedy"]},
    "playtests": {"files": pd.DataFrame({"play": [1, 2], "winner": [1, 2]})},
}
STUDIES = ["run", "replay", "cards", "check", "probe", "report", "rules", "deck", *NEEDS]


@pytest.fixture
def takes(monkeypatch, tmp_path):
    """Whether a call gets as far as playing. Any error but a refusal fails the test."""
    monkeypatch.chdir(tmp_path)

    def stop(*_, **__):
        raise WouldPlay

    monkeypatch.setattr("evenhand.execution.runner.Runner.__enter__", stop)

    def call(function, *given, **named):
        try:
            function(*given, **named)
        except eh.InputError:
            return False
        except WouldPlay:
            pass
        return True

    return call


@pytest.mark.parametrize("study", STUDIES)
def test_an_argument_of_any_type_is_taken_or_refused(takes, study):
    function, usual = getattr(eh, study), {"game": "kuhn", **NEEDS.get(study, {})}
    assert takes(function, **usual)
    rng = random.Random(study)
    for name in [name for name in inspect.signature(function).parameters if name != "scheduler"]:
        for value in ODD if study == "run" else rng.sample(ODD, 8):
            takes(function, **usual | {name: value})
        assert not takes(function, **usual | {name: range(10**30)}), name


@pytest.mark.parametrize("name", ["target", "overshoot", "seats", "Agent Smith.count"])
def test_a_rules_value_of_any_type_is_taken_or_refused(takes, name):
    assert takes(eh.sweep, "protege", vary={name: ["clamp" if name == "overshoot" else 2]})
    for value in ODD:
        takes(eh.run, "protege", rules={name: value})
        takes(eh.compare, "protege", changes={name: value})
        takes(eh.sweep, "protege", vary={name: value})


def test_nothing_odd_is_a_saved_folder(takes):
    assert not any(takes(eh.load, value) for value in ODD)


def test_a_switch_given_in_words_means_what_they_say(tmp_path):
    (tmp_path / "mine.py").write_text("My work.")
    with pytest.raises(eh.InputError, match="exists already"):
        eh.new(tmp_path / "mine", force="no")


def test_players_and_rules_may_come_from_tables():
    tables = {"players": np.array(["hold", "random"]), "rules": pd.Series({"goal": 20})}
    found = eh.run("pig", **tables, games=np.int64(10), seed=1).to_dict()
    assert (
        found == eh.run("pig", ["hold", "random"], rules={"goal": 20}, games=10, seed=1).to_dict()
    )


def test_an_exported_function_is_still_an_ordinary_one():
    assert pickle.loads(pickle.dumps(eh.run)) is eh.run
    with pytest.raises(TypeError, match="unexpected keyword argument 'gmaes'"):
        eh.run("pig", gmaes=1)
