"""A whole game can be pasted into one cell of a notebook."""

import subprocess
import sys
from pathlib import Path

import evenhand as eh
from evenhand.studies.new.starters import duel

EXAMPLES = Path(eh.__file__).parent.parent / "examples"
SESSION = """
import sys
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
for file in sys.argv[1:]:
    for cell in (
        "from __future__ import annotations\\n" * ("duel" in file) + Path(file).read_text("utf-8"),
        "game = eh.start(GAME, seed=1)\\nfor _ in range(20): game.apply(0)\\nprint(game)",
    ):
        shell.run_cell(cell, store_history=True).raise_error()
"""


def test_a_game_in_one_cell_plays_as_its_file_does(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    files, expected = [str(EXAMPLES / "dominion.py"), duel.__file__], []
    for file in files:
        game = eh.start(file, seed=1)
        for _ in range(20):
            game.apply(0)
        expected.append(repr(game))
    command = [sys.executable, "-c", SESSION, *files]
    done = subprocess.run(command, cwd=EXAMPLES, capture_output=True, text=True, check=False)
    assert done.stdout.splitlines() == expected, done.stderr
