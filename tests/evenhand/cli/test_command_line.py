import json
import os
import signal
import subprocess
import sys
import time

import pytest
from pandas.testing import assert_frame_equal

import evenhand as eh
from evenhand import cli

EVENHAND = [sys.executable, "-m", "evenhand"]


@pytest.fixture
def typed(monkeypatch, capsys, tmp_path):
    """Run a command in this process, and give its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["evenhand", *words])
        with pytest.raises(SystemExit) as leaving:
            cli.main()
        return leaving.value.code, *capsys.readouterr()

    return run


def test_json_is_one_strict_object_and_is_what_python_returns(typed):
    status, out, _ = typed(
        *[
            "run",
            "pig",
            "-p",
            "hold:at=25",
            "-p",
            "random",
            "-n",
            "101",
            "--seed",
            "4",
            "--set",
            "goal=50",
            "--json",
        ]
    )
    found = json.loads(out, parse_constant=pytest.fail)
    assert (status, found["games"], found["seed"], found["rules"]["goal"]) == (0, 102, 4, 50)
    assert [one["player"] for one in found["players"]] == ["hold:at=25", "random"]
    assert (
        found
        == eh.run("pig", ["hold:at=25", "random"], games=101, seed=4, rules={"goal": 50}).to_dict()
    )


def test_the_command_that_a_result_shows_makes_it_again(typed):
    first = json.loads(
        typed("run", "kuhn", "--precision", "0.02", "--set", "King.count=2", "--json")[1]
    )
    again = json.loads(typed(*first["command"].split()[1:], "--json")[1])
    assert (again["seats"], again["games"]) == (first["seats"], first["games"])


def test_a_run_is_saved_and_may_be_typed_again(typed, tmp_path):
    for _ in range(2):
        status, out, _ = typed("run", "kuhn", "-n", "500", "--out", "my résults")
        assert (status, "seed" in out) == (0, True)
    assert len(eh.load(tmp_path / "my résults").games) == 500
    assert (tmp_path / "my résults" / "report.html").is_file()


def test_games_and_rules_list_what_there_is(typed):
    games = {game["name"]: game for game in json.loads(typed("games", "--json")[1])["games"]}
    general = {"random", "greedy", "planner", "search", "learned", "best"}
    assert set(games["pig"]["strategies"]) == general | {"hold"}
    rules = {
        rule["name"]: rule for rule in json.loads(typed("rules", "protege", "--json")[1])["rules"]
    }
    assert [rules[name]["source"] for name in ("target", "overshoot", "head_start")] == [
        "stated",
        "interpreted",
        "invented",
    ]
    assert rules["overshoot"]["default"] == "illegal"
    assert "overshoot" in typed("rules", "protege")[1]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("run protoge", "Did you mean 'protege'"),
        ("run missing.py", "no file missing.py"),
        ("run protege --set taget=3", "Did you mean 'target'"),
        ("run protege --set target=many", "whole number from 1"),
        ("run protege --set target=0", "whole number from 1"),
        ("run protege --set target=1.5", "whole number"),
        ("run protege --set overshoot=clam", "Did you mean 'clamp'"),
        ("run protege --set target", "NAME=VALUE"),
        ("run protege --set target=5 --set target=6", "twice"),
        ("run protege --set hand_size=30", "cannot make a game"),
        ("run protege -p gredy", "Did you mean 'greedy'"),
        ("run protege -p random -p random -p random", "3 players were given"),
        ("run protege --seats 3", "takes 2 seats"),
        ("run protege -n 0", "games must be"),
        ("run protege --seed -1", "seed must be"),
        ("run protege --jobs 0", "jobs must be"),
        ("run protege --precision 0", "precision must be"),
        ("run pig --deck cards.csv", "no cards"),
        ("replay protege --index -1", "index must be"),
    ],
)
def test_bad_input_is_refused_before_anything_is_compiled_or_written(
    typed, tmp_path, monkeypatch, words, said
):
    monkeypatch.setattr("simulate.play.program.compiled", lambda *_: pytest.fail("It compiled."))
    status, out, errors = typed(*words.split(), "--out", "results")
    assert (status, out) == (2, "")
    assert said in errors
    assert not any(tmp_path.iterdir())


def test_what_a_strategy_prints_stays_out_of_the_json(typed, tmp_path):
    (tmp_path / "bots.py").write_text(
        "def chatty(view, moves, rng):\n    print('hmm')\n    return 0\n"
    )
    status, out, errors = typed("run", "kuhn", "-p", "bots.py:chatty", "-n", "2", "--json")
    assert (status, json.loads(out)["games"], "hmm" in errors) == (0, 2, True)


def test_precision_plays_until_every_win_rate_is_known_that_closely():
    run = eh.run("pig", ["greedy", "random"], precision=0.005, seed=1)
    found = run.to_dict()
    wins = [one["win"] for one in found["seats"] + found["players"]]
    assert 0.004 < max(win["high"] - win["value"] for win in wins) <= 0.005
    assert_frame_equal(
        run.seats, eh.run("pig", ["greedy", "random"], games=found["games"], seed=1).seats
    )


def test_games_caps_precision_and_the_result_says_so():
    found = eh.run("pig", precision=0.001, games=1000, seed=1).to_dict()
    assert (found["games"], "stopped before" in found["notes"][0]) == (1000, True)


def test_a_run_too_large_for_memory_keeps_summaries_and_says_so(monkeypatch):
    whole = eh.run("kuhn", games=5000, seed=1).to_dict()
    monkeypatch.setattr("evenhand.studies.run.MOST_ROW_BYTES", 1000)
    run = eh.run("kuhn", games=5000, seed=1)
    assert run.to_dict()["seats"] == whole["seats"]
    with pytest.raises(eh.InputError, match="summaries only"):
        run.games  # noqa: B018


def test_ctrl_c_stops_a_run_and_leaves_only_its_checkpoint(tmp_path):
    command = [*EVENHAND, "run", "pig", "-p", "random", "-n", "10000000000", "--out", "results"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        # Tests that a shell starts in the background ignore Ctrl-C, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert "summaries" in process.stderr.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
        assert "Traceback" not in process.stderr.read()
    assert {path.name for path in tmp_path.glob("*/*")} <= {"checkpoint"}


@pytest.mark.parametrize("words", [["games"], ["replay", "pig", "--json"]])
def test_a_closed_pipe_is_no_traceback(words):
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run([*EVENHAND, *words], stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert (ran.returncode, "Error" in ran.stderr) == (141, False)


def test_help_loads_nothing_heavy():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", *EVENHAND[1:], "--help"],
        capture_output=True,
        text=True,
    )
    assert "replay" in ran.stdout
    assert "numpy" not in ran.stderr


def test_two_first_runs_at_once_with_no_home_and_no_display(tmp_path):
    home = tmp_path / "no home"
    home.write_text("A file, so that nothing can be made under it.")
    bare = {name: value for name, value in os.environ.items() if name in ("PATH", "PYTHONPATH")}
    bare |= {"HOME": str(home), "EVENHAND_CACHE": str(tmp_path / "caché")}
    command = [
        *EVENHAND,
        "run",
        "tic-tac-toe",
        "-p",
        "random",
        "-n",
        "100",
        "--seed",
        "1",
        "--json",
        "--out",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen([*command, name], cwd=tmp_path, env=bare, **pipes) for name in "ab"]
    (first, said), (second, also_said) = (run.communicate() for run in runs)
    assert [run.returncode for run in runs] == [0, 0]
    assert json.loads(first) == json.loads(second)
    assert "Compiling the game tic-tac-toe" in said + also_said


@pytest.mark.parametrize("name", ["strategies.py", "simulate.py", "reports.py"])
def test_a_file_that_hides_one_of_our_packages_is_named(tmp_path, name):
    (tmp_path / name).write_text("")
    ran = subprocess.run(
        [sys.executable, "-c", "import evenhand"], cwd=tmp_path, capture_output=True, text=True
    )
    assert f"{name} hides" in ran.stderr
    assert "Rename it" in ran.stderr
