"""The AGENTS.md that `new` writes: its games and commands work, and its names exist."""

import re
import shlex
from pathlib import Path

import pytest
from quick_check import shorten_check
from typer.testing import CliRunner

import evenhand as eh
from evenhand.cli import app


@pytest.fixture
def guide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    eh.new("first")
    text = Path("AGENTS.md").read_text("utf-8")
    for code, name in re.findall(r"```python\n(# (\w+\.py)\n.*?)```", text, re.S):
        Path(name).write_text(code, "utf-8")
    shorten_check(monkeypatch)
    return text


def test_it_is_written_beside_the_game_and_never_over_another(tmp_path):
    said = eh.new(tmp_path / "box" / "first")
    assert "AGENTS.md" in repr(said) and (tmp_path / "box" / "AGENTS.md").exists()
    (tmp_path / "box" / "AGENTS.md").write_text("Mine.")
    assert "AGENTS.md" not in repr(eh.new(tmp_path / "box" / "first", force=True))
    assert (tmp_path / "box" / "AGENTS.md").read_text() == "Mine."


def test_its_commands_work_and_its_first_game_compiles(guide):
    commands = re.findall(r"evenhand (\w+ market\.py[^#`\n]*)", guide)
    assert {command.split()[0] for command in commands} >= {"check", "replay", "play"}
    for command in commands:
        # A whole review takes minutes, and has tests of its own.
        words = shlex.split(command) + ["--help"] * command.startswith("report")
        done = CliRunner().invoke(app, words, input="1\n" * 30)
        assert done.exit_code == 0, (command, done.output)
        assert "does not compile" not in " ".join(done.output.split()), done.output


def test_its_game_of_secrets_keeps_the_contract_and_has_the_odds_that_its_rules_give(guide):
    assert eh.check("plot.py", "random", seed=1).passed
    run = eh.run("plot.py", "random", games=4000, seed=1, jobs=1)
    assert not [note for note in run.to_dict()["notes"] if "does not compile" in note]
    # The spy helps twice one time in four. Otherwise both others must happen to name it.
    shares = run.games.end.value_counts(normalize=True).to_dict()
    assert shares == pytest.approx(
        {"work_done": 1 / 4, "caught": 3 / 16, "escaped": 9 / 16, "unfinished": 0}, abs=0.03
    )


def test_the_names_that_it_uses_exist(guide):
    prose = re.sub(r"```.*?```", "", guide, flags=re.S)
    for owner, pattern in [
        (eh, r"\beh\.(\w+)"),
        (eh.Table, r"\bstate\.(\w+)\("),
        (eh.Stream, r"\bchance\.(\w+)\("),
        (eh.Map, r"\bmap\.(\w+)\("),
        (eh.Seen, r"\bSeen\.(\w+)"),
    ]:
        names = set(re.findall(pattern, guide if owner is eh.Seen else prose))
        assert names and not [name for name in names if not hasattr(owner, name)]
