"""Finding a built-in game by name, and running a user's file afresh."""

import hashlib
import importlib
import linecache
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from threading import RLock
from types import CodeType, ModuleType

import simulate.games
from simulate.errors import InputError, PlayError, is_engine_file, located, unknown
from simulate.model.game import Game

OURS = ("evenhand", "reports", "simulate", "strategies", "__main__")
PRIVATE = "_evenhand_file_"
_lock = RLock()
_neighbours: set[str] = set()


def built_in_names() -> list[str]:
    modules = pkgutil.iter_modules(simulate.games.__path__)
    return sorted(module.name.replace("_", "-") for module in modules)


def load_game(game: str | Path | Game) -> Game:
    """A game from its name, its file or itself."""
    if isinstance(game, Game):
        return game.up_to_date()
    if not isinstance(game, str | Path):
        raise InputError(f"A game is a built-in name, a Python file or a Game, not {game!r}.")
    if str(game).endswith(".py"):
        return _game_in(load_file(game), game)
    name = str(game).strip().lower().replace("_", "-")
    if name not in built_in_names():
        raise InputError(f"{unknown('game', str(game), built_in_names())} Or give a .py file.")
    return _game_in(importlib.import_module(f"simulate.games.{name.replace('-', '_')}"), game)


def _game_in(module: ModuleType, typed: object) -> Game:
    games = {name: value for name, value in vars(module).items() if isinstance(value, Game)}
    if "GAME" in games or len(games) == 1:
        return games.get("GAME") or games.popitem()[1]
    raise InputError(
        f"{typed} must make one game, as in `GAME = Game(...)`. It makes {len(games)}."
    )


def load_file(file: str | Path) -> ModuleType:
    """Run a user's file, and the files beside it that it imports, as they are now."""
    path = Path(file).expanduser().resolve()
    if not path.is_file():
        raise InputError(f"There is no file {file}.")
    name = PRIVATE + hashlib.sha256(bytes(path)).hexdigest()[:12]
    spec = spec_from_file_location(name, path, loader=_FromSource(name, str(path)))
    assert spec and spec.loader
    with _lock, _importing_from(path.parent):
        module = sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except InputError as refusal:
            is_placed = str(refusal).startswith(str(path))
            raise InputError(str(refusal) if is_placed else f"{file}: {refusal}") from None
        except (Exception, SystemExit) as error:
            raise PlayError(located(error)) from error
    return module


class _FromSource(SourceFileLoader):
    """Skips Python's own cache, which misses an edit made within a second of the last."""

    def get_code(self, name: str | None) -> CodeType:
        linecache.cache.pop(self.path, None)
        linecache.getlines(self.path)
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class _Neighbours:
    """Imports the modules in a user's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def holds(self, name: str, file: str | None) -> bool:
        top = name.partition(".")[0]
        if not file or top in OURS or is_engine_file(file):
            return False
        if top.startswith(PRIVATE):  # As in `from . import play`, in a game's `__init__.py`.
            return name != top
        return file == str(self.folder / f"{top}.py") or Path(file).is_relative_to(
            self.folder / top
        )

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path or [str(self.folder)])
        if not (
            spec and isinstance(spec.loader, SourceFileLoader) and self.holds(name, spec.origin)
        ):
            return None
        spec.loader = _FromSource(name, str(spec.origin))
        _neighbours.add(name)
        return spec


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    finder = _Neighbours(folder)
    while _neighbours:
        sys.modules.pop(_neighbours.pop(), None)
    prefix = str(folder)
    files = {
        name: getattr(module, "__dict__", {}).get("__file__")
        for name, module in list(sys.modules.items())
    }
    # What a notebook imported earlier may be out of date. It gets its own copy back afterwards.
    theirs = {
        name: sys.modules.pop(name)
        for name, file in files.items()
        if isinstance(file, str) and file.startswith(prefix) and finder.holds(name, file)
    }
    importlib.invalidate_caches()
    sys.meta_path.insert(0, finder)
    sys.path.append(prefix)
    try:
        yield
    finally:
        sys.path.reverse()
        sys.path.remove(prefix)
        sys.path.reverse()
        sys.meta_path.remove(finder)
        sys.modules.update(theirs)
        _neighbours.difference_update(theirs)
