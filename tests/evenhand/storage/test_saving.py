import errno
import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import made_up
import pandas as pd
import pytest

from evenhand.storage.checkpoint import Checkpoint
from evenhand.storage.loading import load
from evenhand.storage.manifest import Request
from evenhand.studies.run import Run
from reports.documents.document import Plot
from simulate.errors import InputError


@pytest.fixture(autouse=True)
def quick_plots(monkeypatch):
    monkeypatch.setattr(Plot, "png", b"picture")


def run(deals=50, **changes):
    return made_up.run(made_up.setting(**changes), deals=deals, seed=changes.get("seed", 1))


def study(games=50, **changes):
    return Request("run", made_up.setting(**changes), {"games": games})


def check_folder(folder, request, force=False):
    Checkpoint(folder, force).claim(request, print)


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_saved_run_loads_as_it_was(tmp_path):
    folder, saved = tmp_path / "my résultats" / "out", made_up.marked_up()
    assert saved.save(str(folder)) == folder / "report.html"
    expected = {"manifest.json", "report.html", "summary.csv", *Run._files(saved._setting)}
    assert set(contents(folder)) == expected
    loaded = load(folder)
    pd.testing.assert_frame_equal(loaded.games, saved.games)
    pd.testing.assert_frame_equal(loaded.seats, saved.seats)
    assert (loaded.to_dict(), str(loaded)) == (saved.to_dict(), str(saved))


def test_the_manifest_holds_enough_to_play_again(tmp_path):
    run(deck=[{"name": "Ace", "count": 4}]).save(tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert (manifest["format_version"], manifest["game"], manifest["seed"]) == (1, "duel", 1)
    assert (manifest["players"], manifest["rules"]["target"]) == (["greedy", "greedy"], 15)
    assert (manifest["deck"][0]["name"], manifest["options"]) == ("Ace", {"games": 50})
    assert manifest["package_version"]


def test_a_run_of_summaries_is_saved_without_rows(tmp_path):
    setting = made_up.setting()
    saved = Run(setting, None, None, tally=made_up.tally(setting))
    saved.save(tmp_path)
    assert not list(tmp_path.glob("*.parquet"))
    assert load(tmp_path).to_dict() == saved.to_dict()


def test_the_summary_holds_no_live_formula(tmp_path):
    made_up.marked_up().save(tmp_path)
    summary = pd.read_csv(tmp_path / "summary.csv")
    assert list(summary) == ["figure", "value", "value_low", "value_high"]
    assert summary.figure.iloc[-1] == "'=1+1"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {}),
        ({}, {"digest": "edited"}),
        ({"seed_chosen": True}, {"seed_chosen": True, "seed": 2}),
        ({"seed_chosen": True}, {}),
    ],
)
def test_the_same_command_may_be_run_again(tmp_path, first, second):
    run(**first).save(tmp_path)
    check_folder(tmp_path, study(**second))
    run(**second).save(tmp_path)
    assert load(tmp_path)._setting == made_up.setting(**second)


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"game": "other"}, "game"),
        ({"rules": {"target": 16}}, "rules"),
        ({"deck": [{"name": "Ace"}]}, "deck"),
        ({"players": ("greedy", "random")}, "players"),
        ({"seed": 2}, "seed"),
        ({"seed": 2, "seed_chosen": True}, "seed"),
    ],
)
def test_another_study_is_kept_unless_forced(tmp_path, changes, named):
    run().save(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"differs in its {named}.*--force"):
        check_folder(tmp_path, study(**changes))
    with pytest.raises(InputError, match="another study"):
        run(**changes).save(tmp_path)
    assert contents(tmp_path) == before
    run(**changes).save(tmp_path, force=True)
    assert load(tmp_path)._setting == made_up.setting(**changes)


def test_another_size_or_command_is_another_study(tmp_path):
    run().save(tmp_path)
    with pytest.raises(InputError, match="differs in its games"):
        check_folder(tmp_path, study(games=60))
    edit_manifest(tmp_path, study="sweep")
    with pytest.raises(InputError, match="differs in its command"):
        check_folder(tmp_path, study())


@pytest.mark.parametrize("name", ["report.html", "manifest.json", "games.parquet", "seats.png"])
@pytest.mark.parametrize("saved_before", [False, True])
def test_a_users_file_is_not_overwritten_and_the_refusal_is_early(tmp_path, name, saved_before):
    if saved_before:
        run().save(tmp_path)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=name):
        check_folder(tmp_path, study())
    with pytest.raises(InputError, match=name):
        run().save(tmp_path)
    assert contents(tmp_path) == before


def test_unrelated_files_stay_while_our_outdated_ones_go(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "checkpoints").mkdir()
    run(players="ab").save(tmp_path)
    assert "players.png" in contents(tmp_path)
    run().save(tmp_path, force=True)
    assert contents(tmp_path).keys() >= {"notes.txt", "checkpoints"}
    assert "players.png" not in contents(tmp_path)


def test_checking_writes_nothing_and_refuses_a_file_for_a_folder(tmp_path):
    check_folder(tmp_path / "new" / "out", study())
    assert not contents(tmp_path)
    (tmp_path / "new").touch()
    with pytest.raises(InputError, match="is a file"):
        check_folder(tmp_path / "new" / "out", study(), force=True)


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), InputError)],
)
def test_a_save_that_is_cut_short_changes_nothing(tmp_path, monkeypatch, fault, raised):
    run().save(tmp_path)
    before = contents(tmp_path)

    def fail(path, *_):
        path.write_bytes(b"half")
        raise fault

    monkeypatch.setattr(Path, "write_text", fail)
    for folder in (tmp_path, tmp_path / "new" / "out"):
        with pytest.raises(raised):
            run(seed=2).save(folder, force=True)
    assert contents(tmp_path) == before


def test_ctrl_c_waits_while_finished_files_are_moved_in(tmp_path, monkeypatch):
    replace = Path.replace

    def interrupted(path, target):
        signal.raise_signal(signal.SIGINT)
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run().save(tmp_path)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert len(load(tmp_path).games) == 50


def test_what_a_killed_save_leaves_does_not_block_the_next(tmp_path):
    run().save(tmp_path)
    (tmp_path / ".evenhand-saving").mkdir()
    (tmp_path / "seats.parquet").rename(tmp_path / ".evenhand-saving" / "seats.parquet")
    run().save(tmp_path)
    assert len(load(tmp_path).seats) == 100
    assert ".evenhand-saving" not in contents(tmp_path)


def test_saves_aimed_at_one_folder_take_turns(tmp_path):
    runs = [run(seed=seed, seed_chosen=True) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda each: each.save(tmp_path), runs))
    loaded = load(tmp_path)
    assert loaded.seats.equals(runs[loaded.to_dict()["seed"]].seats)


@pytest.mark.parametrize("name", ["manifest.json", "games.parquet"])
def test_a_truncated_or_missing_file_is_named(tmp_path, name):
    run().save(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:200])
    with pytest.raises(InputError, match=f"{name} is damaged"):
        load(tmp_path)
    (tmp_path / name).unlink()
    with pytest.raises(InputError, match=name):
        load(tmp_path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format_version": 2}, "newer evenhand"),
        ({"format": "npm"}, "not written by evenhand"),
        ({"study": "horoscope"}, "no study 'horoscope'"),
        ({"state": {}}, "damaged"),
        ({"players": 3}, "damaged"),
        ({"files": {"../games.parquet": ""}}, "damaged"),
    ],
)
def test_a_manifest_that_is_newer_foreign_or_damaged_is_explained(tmp_path, changes, message):
    run().save(tmp_path)
    edit_manifest(tmp_path, **changes)
    with pytest.raises(InputError, match=message):
        load(tmp_path)


@pytest.mark.parametrize("name", ["manifest.json", "summary.csv", "seats.parquet", "report.html"])
@pytest.mark.parametrize("refused", [("unlink", "replace", "rename"), ("replace",)], ids=str)
def test_a_file_that_cannot_be_replaced_loses_neither_result(tmp_path, monkeypatch, name, refused):
    def refusing(real):
        def call(*paths, **named):
            if tmp_path / name in map(Path, paths):
                raise PermissionError(errno.EACCES, "Permission denied")
            return real(*paths, **named)

        return call

    run(players="ab").save(tmp_path)
    before = contents(tmp_path)
    for function in refused:  # As Windows does with a file that a spreadsheet has open.
        monkeypatch.setattr(os, function, refusing(getattr(os, function)))
    with pytest.raises(InputError, match=f"Cannot replace .*{name}.* are in .*new-results-1"):
        run(seed=2).save(tmp_path, force=True)
    assert contents(tmp_path) == before | {"new-results-1": False}
    assert load(tmp_path / "new-results-1").to_dict() == run(seed=2).to_dict()
