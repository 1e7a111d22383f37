"""Nothing is lost: studies are broken off in real processes, and then go on."""

import os
import resource
import signal
import subprocess
import sys
import time

import pytest

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.storage.checkpoint import CHECKPOINT
from simulate.errors import InputError

# It halts, once, at the move that the environment names, until its marker is taken away.
BOT = """
import itertools, os, pathlib, time

MOVES = itertools.count()

def bold(view, moves, rng):
    if next(MOVES) == int(os.environ.get("HALT_AT", -1)):
        marker = pathlib.Path("halted")
        marker.touch()
        while marker.exists():
            time.sleep(0.02)
    return len(moves) - 1 if view.turn_total > 7 else 0
"""
PLAYER = "bot.py:bold"
GAMES = 600
TYPED = f"sweep pig -p {PLAYER} --vary goal=5:7 -n {GAMES} --interpreted --figure turns --out out"
OPTIONS = {"vary": {"goal": "5:7"}, "games": GAMES, "interpreted": True, "figures": "turns"}
WITHIN_SECOND_POINT = 2800


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(BOT)
    return tmp_path


@pytest.fixture
def start():
    children = []

    def started(typed=TYPED, halt_at=-1, **options):
        # With -B, since a full disk would leave Python's own cache cut short for every later test.
        command = [sys.executable, "-B", "-m", "evenhand", *typed.split()]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        env = os.environ | {"HALT_AT": str(halt_at)}
        children.append(subprocess.Popen(command, env=env, **pipes, **options))
        return children[-1]

    yield started
    for child in children:
        child.kill()
        child.communicate()


@pytest.fixture
def played(monkeypatch):
    """The first deal and the number of deals of each stretch that this process plays."""
    stretches, tables = [], Runner.columns

    def counted(runner, plan, deals, first_deal=0, *more):
        stretches.append((first_deal, deals))
        return tables(runner, plan, deals, first_deal, *more)

    monkeypatch.setattr(Runner, "columns", counted)
    return stretches


def halted(child, folder):
    while not (folder / "halted").exists():
        assert child.poll() is None, child.communicate()
        time.sleep(0.02)
    return child


def break_off(monkeypatch, study, stretches):
    """Interrupt a study in this process, once it has played so many stretches."""
    left, tables = iter(range(stretches)), Runner.columns

    def interrupted(*arguments):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return tables(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Runner, "columns", interrupted)
        study()


def sweep(**options):
    return eh.sweep("pig", PLAYER, **OPTIONS | options)


def assert_goes_on_to_the_unbroken_table(played):
    resumed = sweep(out="out")
    assert 0 < sum(deals for _, deals in played) < 3 * GAMES
    assert eh.load("out").table.equals(sweep(seed=resumed.to_dict()["seed"]).table)


@pytest.mark.parametrize(("blow", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_after_a_signal_the_same_command_goes_on_with_the_saved_seed(
    blow, status, start, folder, played
):
    def hear_ctrl_c():  # A shell's background jobs inherit deafness to it.
        signal.signal(signal.SIGINT, signal.default_int_handler)

    child = halted(start(halt_at=WITHIN_SECOND_POINT, preexec_fn=hear_ctrl_c), folder)
    child.send_signal(blow)
    assert child.wait(60) == status
    assert not (folder / "out" / "manifest.json").exists()
    assert_goes_on_to_the_unbroken_table(played)


def test_a_full_disk_is_explained_and_the_same_command_goes_on(start, folder, played):
    room = 2600

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    child = start(preexec_fn=fill)
    _, complaint = child.communicate(timeout=120)
    assert child.returncode == 2 and "run the same command again" in complaint
    assert "Traceback" not in complaint
    assert (folder / "out" / CHECKPOINT).stat().st_size == room
    assert_goes_on_to_the_unbroken_table(played)


def test_a_second_run_waits_for_the_first_and_takes_its_work(start, folder):
    first = halted(start(halt_at=WITHIN_SECOND_POINT), folder)
    second = start(halt_at=0)  # Were it to play a single move, it would never end.
    assert "Waiting" in second.stderr.readline()
    (folder / "halted").unlink()
    outputs = [child.communicate(timeout=120)[0] for child in (first, second)]
    assert first.returncode == second.returncode == 0 and outputs[0] == outputs[1]
    saved = eh.load("out")
    assert saved.table.equals(sweep(seed=saved.to_dict()["seed"]).table)


def test_a_long_point_goes_on_from_within(monkeypatch, played):
    break_off(monkeypatch, lambda: sweep(out="out"), 1)
    ((_, done),) = played
    break_off(monkeypatch, lambda: sweep(out="out"), 1)
    assert 0 < done < GAMES and played[1][0] == done


@pytest.mark.parametrize(
    "study",
    [
        lambda **more: eh.compare(
            "pig", "hold", changes={"head_start": 3}, until_decided=True, **more
        ),
        lambda **more: eh.tune(
            "pig", "hold", vary={"goal": "5:300"}, aim={"turns": 3}, games=100, jobs=1, **more
        ),
    ],
    ids=["compare", "tune"],
)
def test_a_study_that_steers_by_its_results_takes_the_same_path(study, monkeypatch, played):
    unbroken = study(seed=1).to_dict()
    stretches = len(played)
    played.clear()
    break_off(monkeypatch, lambda: study(seed=1, out="out"), stretches // 4 * 2)
    assert study(seed=1, out="out").to_dict() == unbroken
    assert len(played) == stretches


def test_other_rules_seeds_or_code_are_refused_and_the_work_is_kept(monkeypatch, folder):
    break_off(monkeypatch, lambda: sweep(out="out", seed=1), 2)
    kept = (folder / "out" / CHECKPOINT).read_bytes()
    for change, word in [({"rules": {"sides": 4}, "seed": 1}, "rules"), ({"seed": 2}, "seed")]:
        with pytest.raises(InputError, match=f"unfinished sweep .* differs in its {word}"):
            sweep(out="out", **change)
    (folder / "bot.py").write_text(BOT.replace("> 7", "> 1 + 1"))
    with pytest.raises(InputError, match="differs in its code"):
        sweep(out="out", seed=1)
    assert (folder / "out" / CHECKPOINT).read_bytes() == kept
    assert sweep(out="out", seed=1, force=True).table.equals(sweep(seed=1).table)


def test_an_edited_deck_is_noticed(monkeypatch, folder):
    def study():
        options = {"games": 2, "interpreted": True, "deck": "cards.csv", "out": "out"}
        eh.sweep("protege", "random", vary={"target": "3,4"}, **options)

    (folder / "cards.csv").write_text("name,count,effect,amount\nOne,40,add,1\n")
    break_off(monkeypatch, study, 1)
    (folder / "cards.csv").write_text("name,count,effect,amount\nOne,41,add,1\n")
    with pytest.raises(InputError, match="differs in its deck"):
        study()


def test_a_deck_that_is_edited_during_a_sweep_changes_none_of_it(monkeypatch, folder):
    sheet, tables = folder / "cards.csv", Runner.columns
    options = {"vary": {"target": "3,4"}, "games": 4, "seed": 1, "interpreted": True, "deck": sheet}
    sheet.write_text("name,count,effect,amount\nOne,40,add,1\n")
    undisturbed = eh.sweep("protege", "random", **options).to_dict()

    def meddling(*arguments):
        sheet.write_text("name,count,effect,amount\nOne,20,add,1\nTwo,20,add,2\n")
        return tables(*arguments)

    monkeypatch.setattr("evenhand.studies.sweep.BATCH", 1)
    monkeypatch.setattr(Runner, "columns", meddling)
    assert eh.sweep("protege", "random", **options).to_dict() == undisturbed


def test_a_damaged_line_is_played_again(monkeypatch, folder, played):
    break_off(monkeypatch, lambda: sweep(out="out"), 3)
    checkpoint = folder / "out" / CHECKPOINT
    *lines, last = checkpoint.read_bytes().splitlines(keepends=True)
    checkpoint.write_bytes(b"".join([*lines, last.replace(b'"turns":[', b'"turns":[9')]))
    played.clear()
    assert_goes_on_to_the_unbroken_table(played)


def test_a_file_that_is_not_our_checkpoint_is_left_alone(folder):
    checkpoint = folder / "out" / CHECKPOINT
    checkpoint.parent.mkdir(parents=True)
    checkpoint.write_text("mine\n")
    with pytest.raises(InputError, match="not a checkpoint"):
        sweep(out="out")
    assert checkpoint.read_text() == "mine\n"
