"""What a user sees while waiting: notices and a bar, in a terminal or in Jupyter."""

import html
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

QUIET_SECONDS = 0.3
REFRESH_SECONDS = 0.1


def in_notebook() -> bool:
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    return hasattr(shell, "kernel")


class Progress:
    """`shown=None` draws a bar only where someone is watching, and False silences it all."""

    def __init__(self, shown: bool | None = None) -> None:
        self._silent = shown is False
        watched = in_notebook() or (sys.stderr is not None and sys.stderr.isatty())
        self._has_bar = watched if shown is None else shown
        self._bar: _TerminalBar | _NotebookBar | None = None
        self._due = time.monotonic() + QUIET_SECONDS
        self.label, self.done, self.total = "Playing", 0, 0
        self.only_preparing: str | None = None
        """If set, this is said once in place of every notice of compiling or learning."""
        self._held: str | None = None

    def expect(self, games: int, label: str | None = None) -> None:
        """Add to the games that the bar is counting towards."""
        self.total += games
        self.label = label or self.label

    def expect_at_least(self, games: int) -> None:
        """Make room for games that are about to be played, unless they were expected."""
        self.total = max(self.total, self.done + games)

    @contextmanager
    def lent(self, label: str) -> Iterator[None]:
        """Count other games for a while, such as those of training, and then go on as before."""
        before = self.label, self.done, self.total
        self.label, self.done, self.total = label, 0, 0
        try:
            yield
        finally:
            self.label, self.done, self.total = before

    @contextmanager
    def held(self, label: str) -> Iterator[None]:
        """Show this label, whatever the parts of a long study call their own work."""
        self._held = label
        try:
            yield
        finally:
            self._held = None

    def prepare(self, notice: str) -> None:
        """Say why there is a wait that will not come again."""
        if self.only_preparing is None:
            self.say(f"{notice}. This is only needed once.")
        elif self.only_preparing:
            self.say(self.only_preparing)
            self.only_preparing = ""

    def advance(self, games: int) -> None:
        self.done += games
        self.refresh()

    def say(self, text: str) -> None:
        if not self._silent:
            self.close()
            print(text, file=sys.stderr, flush=True)

    def refresh(self, under_way: int = 0) -> None:
        if self._has_bar and time.monotonic() >= self._due and (done := self.done + under_way):
            self._due = time.monotonic() + REFRESH_SECONDS
            self._bar = self._bar or (_NotebookBar() if in_notebook() else _TerminalBar())
            self._bar.show(self._held or self.label, done, max(self.total, done))

    def close(self) -> None:
        if self._bar:
            self._bar.close()
        self._bar = None


class _TerminalBar:
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.completed:,} of {task.total:,} games"),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task("")
        self._bar.start()

    def show(self, label: str, done: int, total: int) -> None:
        self._bar.update(self._task, description=label, completed=done, total=total, refresh=True)

    def close(self) -> None:
        self._bar.stop()


class _NotebookBar:
    """Plain HTML, so that no widget extension is needed."""

    def __init__(self) -> None:
        from IPython.display import display

        self._handle: Any = display({"text/plain": ""}, raw=True, display_id=True)

    def show(self, label: str, done: int, total: int) -> None:
        count = f"{done:,} of {total:,} games"
        bar = f'{html.escape(label)} <progress value="{done}" max="{total}"></progress> {count}'
        self._handle.update({"text/html": bar, "text/plain": f"{label}: {count}"}, raw=True)

    def close(self) -> None:
        self._handle.update({"text/html": "", "text/plain": ""}, raw=True)
