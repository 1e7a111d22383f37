"""The `evenhand` command: it gathers the commands, and turns failures into exit statuses."""

import atexit
import errno
import gc
import os
import pkgutil
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Annotated, NoReturn

import typer

import evenhand
from evenhand.cli import commands

# Of `--help`. Any other command comes last.
ORDER = (
    "games",
    "rules",
    "deck",
    "run",
    "replay",
    "play",
    "learn",
    "cards",
    "choices",
    "matchups",
    "build",
    "compare",
    "sweep",
    "tune",
    "tournament",
    "probe",
    "playtests",
    "report",
    "new",
    "check",
)
FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141
# For the process that joblib starts to tidy up after Ctrl-C, which warns of all that it finds.
_TIDY_QUIETLY = "ignore:resource_tracker"

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"evenhand {evenhand.__version__}")
        raise typer.Exit


@app.callback()
def overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Is your game fair, how long does it run, which card is too strong, and what should change?"""


def _commands() -> dict[str, Callable[..., None]]:
    found: dict[str, Callable[..., None]] = {}
    for _, file, _ in pkgutil.iter_modules(commands.__path__):
        names = vars(import_module(f"evenhand.cli.commands.{file}"))
        found |= names.get("COMMANDS") or {file: names["command"]}
    return found


for _name, _command in sorted(
    _commands().items(), key=lambda pair: (*ORDER, pair[0]).index(pair[0])
):
    app.command(_name)(_command)


def main() -> None:
    # Imports make many objects that last, and collecting them would take a quarter of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if _TIDY_QUIETLY not in sys.warnoptions:
        sys.warnoptions.append(_TIDY_QUIETLY)
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError):
            stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="evenhand")
    except KeyboardInterrupt:
        _leave_now(INTERRUPTED)
    except SystemExit as leaving:
        if leaving.code == INTERRUPTED:
            _leave_now(INTERRUPTED)
        # Typer and Rich would give 1, which says that a check failed.
        if isinstance(leaving.__context__, BrokenPipeError):
            _leave_now(PIPE_CLOSED)
        raise
    except Exception as error:
        from simulate.errors import InputError, PlayError

        if isinstance(error, BrokenPipeError):
            _leave_now(PIPE_CLOSED)
        if not isinstance(error, InputError | PlayError | OSError | MemoryError):
            raise
        with suppress(OSError):
            print("Error:", _in_words(error), file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)


def _in_words(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory for that."
    if isinstance(error, OSError) and error.errno == errno.ENOSPC and not error.filename:
        return "The output could not be written: the disk is full."
    # A card's name may hold codes that a terminal would obey.
    return "".join(c if c.isprintable() or c == "\n" else " " for c in str(error))


def _leave_now(status: int) -> NoReturn:
    """Without waiting for a thread that is deep in the compiler, or in a user's endless loop."""
    with suppress(OSError):
        if status == INTERRUPTED:
            print("Interrupted.", file=sys.stderr, flush=True)
    os._exit(status)
