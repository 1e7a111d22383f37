"""Python strategies in worker processes, when a worker or their parent is killed."""

import subprocess
import sys
import time

import psutil
import pytest

import evenhand as eh
from evenhand.execution.pools import WATCH_SECONDS

# In a worker it notes its process, and does as the file `orders` says.
BOT = """
import os, pathlib, time

class Bold:
    def __init__(self):
        self.home, self.here = os.getpid(), pathlib.Path.cwd()

    def __call__(self, view, moves, rng):
        if os.getpid() != self.home and (self.here / "orders").exists():
            (self.here / f"{os.getpid()}.worker").touch()
            if (orders := (self.here / "orders").read_text()) == "die once":
                (self.here / "orders").unlink()
            if orders.startswith("die"):
                os.kill(os.getpid(), 9)
            time.sleep(600)
        return len(moves) - 1 if view.turn_total > 7 else 0
"""
SCRIPT = """
import evenhand as eh
from evenhand.execution import chunks, dispatcher
chunks.TRIAL_SECONDS = dispatcher.PROCESS_SECONDS = 0
eh.run("pig", "bot.py:Bold", games=100, jobs=2)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(BOT)
    return tmp_path


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_killed_worker_is_explained_and_the_finished_work_is_kept(folder, monkeypatch, capsys):
    def run(**more):
        return eh.run("pig", "bot.py:Bold", games=600, rules={"goal": 10}, seed=1, **more)

    def after_the_first_step(plan):
        return (folder / "out" / "checkpoint").exists()

    monkeypatch.setattr("evenhand.execution.chunks.TRIAL_SECONDS", 0)
    monkeypatch.setattr("evenhand.execution.dispatcher.PROCESS_SECONDS", 0)
    monkeypatch.setattr("evenhand.execution.dispatcher._can_be_sent", after_the_first_step)
    (folder / "orders").write_text("die")
    with pytest.raises(eh.PlayError, match=r"worker process was killed.*same command again"):
        run(jobs=2, out="out")
    assert run(jobs=1, out="out").seats.equals(run(jobs=1).seats)
    assert "Going on from the work saved" in capsys.readouterr().err


def test_the_work_of_a_worker_that_is_lost_once_is_done_again(folder, monkeypatch):
    def run(jobs):
        return eh.run("pig", "bot.py:Bold", games=100, rules={"goal": 10}, seed=1, jobs=jobs).seats

    monkeypatch.setattr("evenhand.execution.chunks.TRIAL_SECONDS", 0)
    monkeypatch.setattr("evenhand.execution.dispatcher.PROCESS_SECONDS", 0)
    (folder / "orders").write_text("die once")
    assert run(2).equals(run(1))
    assert not (folder / "orders").exists()


def is_running(file):
    try:
        return psutil.Process(int(file.stem)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_workers_end_with_their_parent(folder):
    (folder / "orders").write_text("sleep")
    with subprocess.Popen([sys.executable, "-c", SCRIPT], stderr=subprocess.DEVNULL) as parent:
        try:
            wait_until(lambda: len(list(folder.glob("*.worker"))) == 2)
            assert all(map(is_running, folder.glob("*.worker")))
        finally:
            parent.kill()
    wait_until(lambda: not any(map(is_running, folder.glob("*.worker"))))


def test_workers_go_on_when_temporary_files_are_swept_away(folder, monkeypatch):
    def run(jobs):
        return eh.run("pig", "bot.py:Bold", games=100, rules={"goal": 10}, seed=1, jobs=jobs).seats

    monkeypatch.setattr("evenhand.execution.chunks.TRIAL_SECONDS", 0)
    monkeypatch.setattr("evenhand.execution.dispatcher.PROCESS_SECONDS", 0)
    (temporary := folder / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    first, workers = run(2), psutil.Process().children()
    for file in temporary.glob("*.*"):
        file.unlink()
    time.sleep(3 * WATCH_SECONDS)
    assert run(2).equals(first)
    assert workers and all(worker.status() != psutil.STATUS_ZOMBIE for worker in workers)
