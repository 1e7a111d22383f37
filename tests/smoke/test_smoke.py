"""The main jobs, briefly. `.ci/smoke` also runs these on other Pythons, libraries and machines."""

import json
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import pandas as pd
import pytest

import evenhand as eh
from evenhand.execution import chunks, dispatcher

DARTS = Path(__file__).with_name("darts.py")
BOT = """
import os, pathlib

class Signing:
    def __init__(self):
        self.folder = pathlib.Path.cwd()

    def __call__(self, view, moves, rng):
        (self.folder / f"{os.getpid()}.pid").touch()
        return int(view.points[0] > view.points[1] + 2 and view.to_move == 0)
"""


@pytest.fixture
def command(tmp_path):
    def command(*words, status=0):
        done = subprocess.run(
            [sys.executable, "-m", "evenhand", *words],
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=1200,
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        assert "does not compile" not in done.stdout + done.stderr
        return done.stderr if status else done.stdout

    return command


def checksum(table, *columns):
    return zlib.crc32(json.dumps(table[list(columns)].to_numpy(float).tolist()).encode())


def test_a_seed_gives_the_same_tables_on_every_machine(command, tmp_path):
    """The checksums are those of release 0.1.0 on x86-64 Linux."""
    said = command("run", "protege", "-n", "2000", "--seed", "1", "--out", "résultats 1")
    folder = tmp_path / "résultats 1"
    assert "2,000 games" in said
    assert checksum(pd.read_parquet(folder / "games.parquet"), "turns") == 4176314886
    assert checksum(pd.read_parquet(folder / "seats.parquet"), "win", "score") == 868528702
    assert "data:image/png" in (folder / "report.html").read_text("utf-8")


def test_a_sweep_saves_its_results_and_opens_again(command, tmp_path):
    vary = ["--vary", "head_start=0:2", "-n", "200", "--seed", "1"]
    printed = json.loads(command("sweep", "protege", *vary, "--out", "out", "--json"))
    assert len(printed["points"]) == 3
    assert eh.load(tmp_path / "out").to_dict()["points"] == printed["points"]


def test_a_missing_argument_is_named(command):
    assert "Missing argument" in command("run", status=2)


def test_a_users_game_sums_floats_alike_compiled_and_as_python(command, tmp_path):
    shutil.copy(DARTS, tmp_path)
    run = ["run", "darts.py", "-p", "random", "-n", "300", "--seed", "1"]
    command(*run, "--out", "compiled")
    command(*run, "--out", "python", "--interpreted")
    compiled, python = (eh.load(tmp_path / name) for name in ("compiled", "python"))
    assert compiled.games.best.nunique() > len(compiled.games.best.round(9).unique())
    pd.testing.assert_frame_equal(compiled.games, python.games, check_exact=True)


def test_worker_processes_play_the_same_games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(chunks, "TRIAL_SECONDS", 0)
    monkeypatch.setattr(dispatcher, "PROCESS_SECONDS", 0)
    (tmp_path / "bot.py").write_text(BOT)
    alone, shared = (eh.run(DARTS, "bot.py:Signing", games=100, seed=1, jobs=n) for n in (1, 2))
    assert len(list(tmp_path.glob("*.pid"))) > 1
    pd.testing.assert_frame_equal(alone.games, shared.games, check_exact=True)
