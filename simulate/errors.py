"""The two ways in which a study fails, and help with wording them."""

import linecache
import sysconfig
import traceback
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path

PACKAGES = Path(__file__).parent.parent


class InputError(ValueError):
    """Something asked for cannot be done. The message names it and says what is allowed."""


class PlayError(RuntimeError):
    """A game or a strategy went wrong during play. The message says where."""


class EndlessLoop(BaseException):
    """Not an Exception, so that the loop that it stops cannot catch it by accident."""

    place: tuple[str, int] | None = None
    """The file and the first line of the loop."""


def suggest(word: str, allowed: Iterable[str]) -> str:
    """A sentence that offers the nearest allowed name, with a space before it, or nothing."""
    names = {name.casefold(): name for name in allowed}
    nearest = get_close_matches(word.casefold(), names, n=1)
    return f" Did you mean {names[nearest[0]]!r}?" if nearest else ""


def unknown(thing: str, word: str, allowed: Iterable[str]) -> InputError:
    """The refusal of a name that is not among those allowed."""
    names = list(allowed)
    shown = ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")
    choices = f"Choose from: {shown}." if names else "There are none to choose from."
    return InputError(f"Unknown {thing} {word!r}.{suggest(word, names)} {choices}")


@lru_cache(maxsize=4096)
def is_shipped(file: str) -> bool:
    """Whether a file is evenhand's own, a built-in game's included."""
    folders = (PACKAGES / name for name in ("evenhand", "simulate", "strategies"))
    return file.startswith("<evenhand") or any(map(Path(file).is_relative_to, folders))


def is_own_file(file: str) -> bool:
    """Whether a file is evenhand's own, and not one of its games."""
    return is_shipped(file) and "games" not in Path(file.removeprefix(str(PACKAGES))).parts


@lru_cache(maxsize=4096)
def is_engine_file(file: str) -> bool:
    """Whether a file is the engine's or a library's, so not where an author's mistake lies."""
    if is_shipped(file):
        return is_own_file(file)
    path = Path(file)
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return is_installed or file.startswith(("<frozen", sysconfig.get_path("stdlib")))


def located(error: BaseException) -> str:
    """An exception in words, with the last line of an author's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno, frame.line) for frame in frames]
    words = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno, error.text))
        words = error.msg
    if isinstance(error, EndlessLoop) and (place := error.place):
        places.append((place[0], place[1], linecache.getline(*place)))
    what = f"{type(error).__name__}: {words}" if words else type(error).__name__
    for file, line, code in reversed(places):
        if not is_engine_file(file):
            return f"{file}, line {line}: {what}" + (f"\n    {code.strip()}" if code else "")
    return what
