"""What the life cycle gives every study that plays."""

from contextlib import chdir
from itertools import count

import pytest
import toys
from library_game import GAME as LIBRARY
from pandas.testing import assert_frame_equal
from small_studies import SAVED, STUDIES, played, study_of

import evenhand as eh
from evenhand.execution.dispatcher import Dispatcher
from evenhand.storage.checkpoint import Checkpoint
from reports.documents.document import Plot

QUICK = {"games": 20, "seed": 1, "interpreted": True}


@pytest.fixture(autouse=True)
def quick_plots(monkeypatch):
    monkeypatch.setattr(Plot, "png", b"picture")


@pytest.fixture
def games_played(monkeypatch):
    games, columns = [], Dispatcher.columns

    def counted(*arguments, **named):
        games.append(len(found := columns(*arguments, **named)))
        return found

    monkeypatch.setattr(Dispatcher, "columns", counted)
    return games


def break_off(monkeypatch, study, lines=1):
    """Press Ctrl-C once the checkpoint has taken so many lines."""
    put, written = Checkpoint.put, count(1)

    def interrupting(*arguments):
        size = put(*arguments)
        if next(written) == lines:
            raise KeyboardInterrupt
        return size

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoint, "put", interrupting)
        study()


@pytest.mark.parametrize("name", sorted(STUDIES.keys() - {"check", "play", "replay"}))
def test_a_broken_study_goes_on_to_the_same_result(name, monkeypatch, tmp_path, capsys):
    def study():
        with chdir(SAVED.parent.parent):
            return getattr(eh, study_of(name))(**STUDIES[name], seed=1, out=tmp_path)

    break_off(monkeypatch, study, 2)
    assert study().to_dict() == played(name).to_dict() == eh.load(tmp_path).to_dict()
    assert "Going on from the work saved" in capsys.readouterr().err


@pytest.mark.parametrize("options", [{"games": 1500}, {"precision": 0.03}], ids=str)
@pytest.mark.parametrize("damaged", [False, True])
def test_a_broken_run_keeps_its_rows_and_its_chosen_seed(
    options, damaged, monkeypatch, tmp_path, games_played
):
    def run(**more):
        return eh.run(toys.ROSHAMBO, ["random", "rock"], interpreted=True, **options, **more)

    monkeypatch.setattr("evenhand.execution.runner.Runner._batch_size", lambda *_: 64)
    break_off(monkeypatch, lambda: run(out=tmp_path), 2)
    for file in (tmp_path / "checkpoint" / "files").iterdir() if damaged else ():
        file.write_bytes(file.read_bytes()[:-1])
    games_played.clear()
    resumed = run(out=tmp_path)
    assert sum(games_played) == len(resumed.games) - (0 if damaged else 128)
    unbroken = run(seed=resumed.to_dict()["seed"])
    assert_frame_equal(resumed.seats, unbroken.seats)
    assert resumed.to_dict() == unbroken.to_dict()
    assert not (tmp_path / "checkpoint").exists()


def test_work_that_ended_in_a_fault_does_not_block_the_mended_code(tmp_path):
    calls = count()

    def player(view, moves, rng):
        return 0 if next(calls) < 1500 else 7

    with pytest.raises(eh.PlayError, match="illegal move"):
        eh.run(toys.ROSHAMBO, player, games=2000, interpreted=True, out=tmp_path)
    mended = eh.Strategy(toys.rock, "player")
    assert len(eh.run(toys.ROSHAMBO, mended, games=2000, interpreted=True, out=tmp_path).games)


def test_a_checkpoint_of_the_first_release_gives_its_seed_to_the_same_command(tmp_path, capsys):
    (tmp_path / "checkpoint").mkdir()
    (tmp_path / "checkpoint" / "ledger.jsonl").write_bytes((SAVED / "sweep.jsonl").read_bytes())
    options = {"vary": {"goal": "5:7"}, "games": 40, "interpreted": True}
    with pytest.raises(eh.InputError, match="unfinished sweep of pig, which differs in its games"):
        eh.sweep("pig", "hold", out=tmp_path, **options | {"games": 41})
    resumed = eh.sweep("pig", "hold", out=tmp_path, **options).to_dict()
    assert f"with seed {resumed['seed']}" in capsys.readouterr().err
    assert f'"seed":{resumed["seed"]},' in (SAVED / "sweep.jsonl").read_text()
    assert resumed == eh.sweep("pig", "hold", seed=resumed["seed"], **options).to_dict()


@pytest.mark.parametrize(
    ("study", "options"),
    [
        (eh.run, {}),
        (eh.compare, {"changes": {"Ghoul.power": 2}}),
        (eh.sweep, {"vary": {"Ghoul.power": [1, 2]}}),
        (eh.tune, {"vary": {"Ghoul.power": [1, 2]}, "aim": {"turns": 4}, "games": 2}),
        (eh.cards, {}),
        (eh.probe, {"games": 2}),
        (eh.tournament, {"players": ["greedy", "random"]}),
    ],
)
def test_every_study_says_once_that_the_general_greedy_may_be_weak(study, options):
    result = study(LIBRARY, **QUICK | options)
    (note,) = [note for note in result.to_dict()["notes"] if "may be weak" in note]
    assert "-p best" in note
    assert "may be weak" in " ".join(repr(result).split())


@pytest.mark.parametrize(
    ("game", "player", "said"),
    [
        (toys.ROSHAMBO, None, "Random players are weak"),
        (toys.RACE, ["greedy", "runner"], ""),
        ("pig", "random", ""),
    ],
)
def test_only_general_players_are_called_weak(game, player, said):
    notes = eh.run(game, player, **QUICK).to_dict()["notes"]
    assert [note.partition(",")[0] for note in notes] == [said] * bool(said)


def test_a_list_is_in_the_command_and_an_edited_one_is_another_study(tmp_path):
    def run():
        return eh.run(LIBRARY, lists=[mine], out=tmp_path / "out", **QUICK)

    (mine := tmp_path / "mine.txt").write_text("6 Ghoul\n")
    assert f"--list {mine}" in run().to_dict()["command"]
    mine.write_text("6 Lich\n")
    with pytest.raises(eh.InputError, match="differs in its lists"):
        run()
