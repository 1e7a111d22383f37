"""The command in a real process, on a machine that is not as it should be, and under Ctrl-C."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import evenhand as eh
from simulate.compiler.cache import cache_folder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Uses /proc and /dev/full.")

PROJECT = Path(__file__).parents[3]
EVENHAND = [sys.executable, "-m", "evenhand"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
KUHN = ["run", "kuhn", "-p", "random", "-n", "100", "--seed", "1"]


def test_a_read_only_install_home_and_folder(tmp_path):
    # Root may write anywhere, unless it gives that right up.
    humble = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] * (os.geteuid() == 0)
    install, home, results = tmp_path / "install", tmp_path / "home", tmp_path / "results"
    for package in ("evenhand", "reports", "simulate", "strategies"):
        shutil.copytree(PROJECT / package, install / package)
    home.mkdir()
    files = [install, home, *install.rglob("*")]
    bare = {"PATH": os.environ["PATH"], "HOME": str(home)}

    def run(*words):
        return subprocess.run([*humble, *words], cwd=install, env=bare, **PIPES)

    try:
        for file in files:
            file.chmod(0o555)
        if not shutil.which([*humble, "touch"][0]) or "denied" not in run("touch", "x").stderr:
            pytest.skip("Nothing can be made read-only for this user.")
        saved = run(*EVENHAND, *KUHN, "--interpreted", "--json", "--out", results)
        refused = run(*EVENHAND, *KUHN, "--out", "here")
    finally:
        for file in files:
            file.chmod(0o755)
    assert (saved.returncode, "Traceback" in saved.stderr) == (0, False)
    assert eh.load(results).to_dict() == json.loads(saved.stdout)
    assert (refused.returncode, "no permission to write" in refused.stderr) == (2, True)


def test_output_on_a_full_disk_is_a_failure_in_plain_words():
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run([*EVENHAND, "rules", "pig", "--json"], **PIPES | {"stdout": full})
    assert ran.returncode == 1
    assert ran.stderr == "Error: The output could not be written: the disk is full.\n"


def test_accents_and_spaces_in_an_ascii_locale_and_a_strategies_file_beside_the_game(tmp_path):
    folder, kuhn = tmp_path / "dé jà", PROJECT / "simulate" / "games" / "kuhn"
    folder.mkdir()
    shutil.copy(kuhn.with_suffix(".py"), folder / "mön jeu.py")
    cards = Path(shutil.copy(kuhn.with_suffix(".csv"), folder)).read_text("utf-8")
    (folder / "cärtes 1.csv").write_text(cards.replace("King", "König 王"), "utf-8")
    (folder / "strategies.py").write_text("def first(view, moves, rng):\n    return 0\n")
    words = ["run", "dé jà/mön jeu.py", "-p", "dé jà/strategies.py:first", "-n", "20"]
    words += ["--deck", "dé jà/cärtes 1.csv", "--set", "König 王.count=2", "--out", "dé jà/ré s"]
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    ran = subprocess.run(
        [*EVENHAND, *words, "--interpreted"], cwd=tmp_path, env=ascii_only, **PIPES
    )
    assert (ran.returncode, "showdown" in ran.stdout) == (0, True), ran.stderr
    saved = eh.load(folder / "ré s")
    assert set(saved.seats["player"]) == {"dé jà/strategies.py:first"}
    assert "'König 王.count=2' --deck 'dé jà/cärtes 1.csv'" in saved.to_dict()["command"]


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


def alive_in(group):
    """The command lines of a process group."""
    lines = []
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, its_group = file.read_text().rpartition(")")[2].split()[:3]
            if int(its_group) == group and state != "Z":
                lines.append(file.with_name("cmdline").read_text())
    return lines


@contextmanager
def ctrl_c_after(folder, words, cache=None):
    """Start the command, and once the block is done, press Ctrl-C as a terminal does."""
    with subprocess.Popen(
        [*EVENHAND, *words, "--out", "results"],
        cwd=folder,
        env=os.environ | {"EVENHAND_CACHE": str(cache or cache_folder())},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **PIPES,
    ) as process:
        try:
            yield process
            os.killpg(process.pid, signal.SIGINT)
            assert process.wait(30) == 130
            until(lambda: not alive_in(process.pid), 30)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        said = process.stderr.read()
    assert said.endswith("Interrupted.\n"), said
    assert "Traceback" not in said
    assert {path.name for path in folder.glob("results/*")} <= {"checkpoint"}


def test_ctrl_c_while_compiling(tmp_path):
    with ctrl_c_after(tmp_path, ["run", "protege"], tmp_path / "cache") as process:
        assert "Compiling" in process.stderr.readline()
        time.sleep(0.5)


@pytest.mark.parametrize("moment", ["starting", "playing"])
def test_ctrl_c_while_python_players_are_on_several_processes(tmp_path, moment):
    (tmp_path / "bots.py").write_text(
        "import os, pathlib, time\n\n"
        "class Slow:\n"
        "    def __call__(self, view, moves, rng):\n"
        "        pathlib.Path(f'{os.getpid()}.seen').touch()\n"
        "        time.sleep(0.001)\n"
        "        return 0\n"
    )
    words = ["run", "kuhn", "-p", "bots.py:Slow", "-n", "999999", "--jobs", "2"]
    with ctrl_c_after(tmp_path, words) as process:
        until(lambda: any("LokyProcess" in line for line in alive_in(process.pid)))
        time.sleep(0.3)
        until(lambda: moment == "starting" or len(list(tmp_path.glob("*.seen"))) > 1)


def test_ctrl_c_while_saving(tmp_path):
    with ctrl_c_after(tmp_path, KUHN):
        until(lambda: any(tmp_path.glob("results/*/*.parquet")))
