"""A real Dask scheduler and two workers on loopback, in a folder that lacks the user's files."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import chdir, contextmanager
from pathlib import Path

import pytest
from dask import config
from distributed import Client
from pandas.testing import assert_frame_equal
from small_studies import SAVED, STUDIES, played, study_of
from typer.testing import CliRunner

import evenhand as eh
from evenhand.cli import app
from evenhand.execution import training
from evenhand.plans.plan import TRAININGS
from strategies.learning.saving import read_player

GAMES = Path(eh.__file__).parent.parent / "simulate" / "games"


@contextmanager
def dask(folder, *arguments):
    command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def worker(folder, address):
    return dask(folder, "worker", address, "--nthreads", "1", "--no-nanny")


@contextmanager
def dying_worker(client, folder):
    """One more worker, which dies with the first task that it is given."""
    others = set(client.nthreads())
    with worker(folder, client.scheduler.address) as victim:
        client.wait_for_workers(len(others) + 1, 120)
        client.run(
            lambda dask_worker: setattr(dask_worker, "execute", lambda *_, **__: os._exit(1)),
            workers=list(set(client.nthreads()) - others),
        )
        yield
        assert victim.poll() == 1


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    options = ["--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "at.json"]
    with (
        dask(folder, "scheduler", *options),
        Client(scheduler_file=str(folder / "at.json"), set_as_default=False) as client,
        worker(folder, client.scheduler.address),
        worker(folder, client.scheduler.address) as second,
    ):
        client.wait_for_workers(2, 120)
        yield client, second


@pytest.fixture
def own_files(tmp_path):
    """A game with a deck and a helper beside it, and a strategy in a file of its own."""
    source = (GAMES / "kuhn.py").read_text().replace("rules.ante\n", "ante_of(rules)\n")
    header = "from __future__ import annotations\nfrom stakes import ante_of\n"
    (tmp_path / "poker.py").write_text(header + source)
    (tmp_path / "kuhn.csv").write_text("name,count,rank\nLow,2,1\nHigh,3,2\n")
    (tmp_path / "stakes.py").write_text(
        "def ante_of(rules):\n    return sum(rules.ante for _ in range(3))\n"
    )
    (tmp_path / "bots.py").write_text(
        "def bold(view, moves, rng, odds=0.7):\n    return rng.random() < odds\n"
    )
    return str(tmp_path / "poker.py"), [f"{tmp_path / 'bots.py'}:bold", "random"]


def test_a_users_files_go_with_the_work_and_give_the_same_tables(cluster, own_files):
    client, _ = cluster
    here = eh.run(*own_files, games=3000, seed=1)
    away = eh.run(*own_files, games=3000, seed=1, scheduler=client)
    assert_frame_equal(away.games, here.games)
    assert_frame_equal(away.seats, here.seats)
    assert away.to_dict()["notes"] == []
    assert all(client.run(lambda: "evenhand.execution.packing" in sys.modules).values())


def test_sweep_tune_and_compare_give_the_same_results_as_here(cluster, own_files, tmp_path):
    vary = {"player0.odds": "0.2,0.9", "High.count": "1,4"}
    for study, options in [
        (eh.sweep, {"vary": vary, "games": 3000, "out": tmp_path / "out", "force": True}),
        (eh.tune, {"vary": vary, "aim": {"player0_win": 1}, "games": 64}),
        (eh.compare, {"changes": {"High.count": 1}, "games": 3000}),
    ]:
        away = study(*own_files, seed=1, scheduler=cluster[0], **options)
        assert away.to_dict() == study(*own_files, seed=1, **options | {"out": None}).to_dict()


def test_players_adapt_there_to_the_same_weights_though_a_worker_dies(
    cluster, monkeypatch, tmp_path
):
    client, _ = cluster
    here, train = [], training._train

    def sweep(cache, **where):
        monkeypatch.setattr(training, "cache_folder", lambda: tmp_path / cache)
        options = {"vary": {"ante": [1, 2]}, "games": 200, "seed": 1}
        found = eh.sweep("kuhn", "learned:games=300", **options, **where).to_dict()
        files = (tmp_path / cache).rglob("*.npz")
        return found, {file.name: read_player(file).digest for file in files}

    monkeypatch.setattr(training, "_train", lambda *a: here.append(a[0].lesson) or train(*a))
    with dying_worker(client, tmp_path):
        away = sweep("away", scheduler=client)
    assert [lesson.start for lesson in here] == [None]
    assert len(away[1]) == 1 + 2 * TRAININGS
    assert away == sweep("here")


def tasks_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize(
    ("study", "players", "options"),
    [
        (eh.cards, "random", {"games": 70_001}),
        (eh.cards, "random", {"games": 300, "experiments": True}),
        (eh.tournament, ["random", "random:mistakes=0.5"], {"games": 200}),
        (eh.probe, "random", {"games": 100, "pairs": False}),
    ],
    ids=["cards", "experiments", "tournament", "probe"],
)
def test_the_other_studies_play_there_and_give_the_same_table(cluster, study, players, options):
    client, _ = cluster
    before = tasks_done(client)
    away = study("kuhn", players, seed=1, scheduler=client, **options)
    assert tasks_done(client) >= before + 2
    here = study("kuhn", players, seed=1, **options)
    assert_frame_equal(away.table, here.table, check_exact=True)
    assert away.to_dict() == here.to_dict()


@pytest.mark.parametrize("study", ["check", "replay"])
def test_a_study_that_stays_here_says_so(cluster, study):
    client, _ = cluster
    words = [study, "kuhn", "-p", "random", "--scheduler", client.scheduler.address]
    ran = CliRunner().invoke(app, words, catch_exceptions=False)
    assert ran.exit_code == 0
    assert f"`{study}` plays on this machine, so the cluster was not used." in ran.output


def test_a_game_in_a_folder_goes_with_its_caches_and_locks(cluster, tmp_path):
    file = shutil.copytree(GAMES / "side_channels", tmp_path / "words") / "__init__.py"
    away, here = (
        eh.run(file, "random", games=2, seed=1, interpreted=True, scheduler=scheduler)
        for scheduler in (cluster[0], None)
    )
    assert_frame_equal(away.seats, here.seats)


def test_a_fault_on_a_worker_names_the_users_line(cluster, tmp_path):
    (tmp_path / "bots.py").write_text("def broken(view, moves, rng):\n    return moves[5].kind\n")
    with pytest.raises(eh.PlayError, match=r"bots.py, line 2: IndexError(.|\n)*index 0"):
        eh.run("kuhn", f"{tmp_path / 'bots.py'}:broken", games=50, scheduler=cluster[0])


def test_an_unreachable_scheduler_is_refused(monkeypatch):
    monkeypatch.setattr("evenhand.execution.pools.CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(eh.InputError, match=f"No Dask scheduler answers at {address}"):
            eh.run("kuhn", games=10, scheduler=address)


@pytest.mark.parametrize(
    "name",
    [
        name
        for name in STUDIES
        if study_of(name) in ("learn", "matchups", "build") or "pairs" in STUDIES[name]
    ],
)
def test_a_study_survives_a_worker_that_dies_with_its_task(cluster, name, tmp_path):
    client, _ = cluster
    before = tasks_done(client)
    with dying_worker(client, tmp_path), chdir(SAVED.parent.parent):
        away = getattr(eh, study_of(name))(**STUDIES[name], seed=1, scheduler=client)
    assert tasks_done(client) > before
    assert away.to_dict() == played(name).to_dict()


def test_a_task_that_kills_every_worker_that_takes_it_is_explained(tmp_path):
    def fatal(view, moves, rng):
        os._exit(1)

    with (
        config.set({"distributed.scheduler.allowed-failures": 0}),
        Client(
            n_workers=0,
            processes=False,
            protocol="tcp",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            set_as_default=False,
        ) as client,
        worker(tmp_path, client.scheduler.address),
        pytest.raises(eh.PlayError, match=r"was killed or crashed.*With --out"),
    ):
        eh.run("kuhn", fatal, games=1, interpreted=True, scheduler=client)


def test_a_sweep_survives_a_worker_killed_midway(cluster):
    client, victim = cluster
    words = ["sweep", "kuhn", "-p", "random", "--vary", "ante=1:12", "-n", "100000", "--seed", "1"]
    words = ["-m", "evenhand", *words, "--json"]
    before = tasks_done(client)
    away = subprocess.Popen(
        [sys.executable, *words, "--scheduler", client.scheduler.address], stdout=subprocess.PIPE
    )
    while tasks_done(client) == before or not all(client.processing().values()):
        assert away.poll() is None
        time.sleep(0.02)
    victim.kill()
    assert away.poll() is None
    here = eh.sweep("kuhn", "random", vary={"ante": "1:12"}, games=100_000, seed=1)
    assert json.loads(away.communicate(timeout=300)[0]) == here.to_dict()
    assert len(client.nthreads()) == 1


def test_a_scheduler_that_goes_down_is_explained(tmp_path):
    options = ["--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "at.json"]

    def ends_the_scheduler(view, moves, rng):
        os.kill(scheduler_id, 9)
        time.sleep(600)

    with (
        dask(tmp_path, "scheduler", *options) as scheduler,
        Client(
            scheduler_file=str(tmp_path / "at.json"), set_as_default=False, timeout=30
        ) as client,
        worker(tmp_path, address := client.scheduler.address),
    ):
        scheduler_id = scheduler.pid
        client.wait_for_workers(1, 120)
        client.close()
        with pytest.raises(eh.PlayError, match="scheduler was lost"):
            eh.run("kuhn", ends_the_scheduler, games=1, interpreted=True, scheduler=address)
