"""`new`: a small working game to start from."""

import json
import os
import re
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from evenhand.plans.shell import command_line
from evenhand.storage.listing import Listing
from reports.documents.document import Command, Document, Section
from reports.text.wording import listed
from simulate.errors import InputError, unknown
from simulate.loading import OURS

STARTERS = {
    "card-game": "ferry.py",
    "deck-builder": "deck_builder.py",
    "duel": "duel.py",
    "board": "board.py",
    "co-op": "co_op.py",
    "dice": "dice.py",
}
GUIDE = "AGENTS.md"  # The name that coding assistants look for.
LONGEST_NAME = 60
# A file of such a name would be imported in the library's place by any script beside it.
LIBRARIES = ("jinja2", "joblib", "matplotlib", "numba", "numpy", "pandas", "rich", "scipy")


def new(name: str | os.PathLike[str], *, like: str | None = None, force: bool = False) -> Listing:
    """Write `name`.py, a small working card game, or one `like` another kind.

    The kinds are "deck-builder", "duel", "co-op", "dice" and "board", whose sheets go beside it.
    Only `force` overwrites a file. A guide for coding assistants, AGENTS.md, is added if missing.
    """
    file = _file_for(name)
    texts = _files_from(_starter(like), file)
    try:
        for one in texts:
            _refuse_to_replace(one, force)
        if not os.path.lexists(guide := file.with_name(GUIDE)):
            texts[guide] = (files(__name__) / "guide.md").read_text("utf-8")
        for one, text in texts.items():
            _write(one, text)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror or error}.") from None
    commands = [
        command_line(["evenhand", study, str(file)]) for study in ("run", "replay", "check")
    ]
    document = Document(
        file.stem,
        "a new game",
        f"Wrote {listed(map(str, texts))}.",
        ["It is a small game that works as it stands. Edit it, and check it as you go."],
        [Section("Next", list(map(Command, commands)))],
    )
    data = {"game": file.stem, "file": str(file), "next": [{"command": one} for one in commands]}
    return Listing("next", data, document)


def _starter(like: object) -> str:
    kind = re.sub(r"[ _]", "-", str(like or "card-game").strip().lower())
    if kind not in STARTERS:
        raise unknown("kind of game", str(like), STARTERS)
    return (files(__name__) / "starters" / STARTERS[kind]).read_text("utf-8")


def _files_from(template: str, file: Path) -> dict[Path, str]:
    """The text of the game's file and of each of its sheets, all under the game's name."""
    named = f"name={json.dumps(file.stem, ensure_ascii=False)},"
    texts = {file: re.sub(r'(?m)(?<=^    )name="\w+",', lambda _: named, template)}
    for sheet in re.findall(r'sheet\("(\w+\.csv)"\)', template):
        own = file.with_name(f"{file.stem}_{sheet.rpartition('_')[2]}")
        texts[file] = texts[file].replace(f'"{sheet}"', json.dumps(own.name, ensure_ascii=False))
        texts[own] = (files(__name__) / "starters" / sheet).read_text("utf-8")
    return texts


def _file_for(name: object) -> Path:
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"A game's name is text, such as 'my_game', not {name!r}.")
    folder, last = os.path.split(os.path.expanduser(name))  # noqa: PTH111 (never raises)
    stem = last.removesuffix(".py")
    if not re.fullmatch(r"\w[\w -]*", stem) or len(stem) > LONGEST_NAME or "\0" in folder:
        raise InputError(
            f"A game's name is up to {LONGEST_NAME} letters, digits, spaces, _ and -, such as "
            f"my_game, not {os.fspath(name)!r}."
        )
    if stem in {*OURS, *LIBRARIES, *sys.stdlib_module_names}:
        raise InputError(
            f"A file {stem}.py would hide Python's own module {stem}. Try {stem}_game instead."
        )
    return Path(folder, f"{stem}.py")


def _refuse_to_replace(file: Path, force: bool) -> None:
    if file.is_dir():
        raise InputError(f"Cannot write {file}: a folder has that name.")
    if os.path.lexists(file) and not force:
        raise InputError(
            f"{file} exists already. Choose another name, or overwrite it with --force "
            "(force=True in Python)."
        )


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".evenhand-") as drafts:
        draft = Path(drafts, file.name)
        draft.write_text(text, "utf-8")
        draft.replace(file)
