"""The sliders, and the figures and plot under them."""

import asyncio
import html
import math
import sys
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as widgets
import pandas as pd

from evenhand.execution.lifecycle import weak_player_notes
from evenhand.execution.runner import Runner
from evenhand.interactive.explore.follower import Follower
from evenhand.plans.axes import Axis, Steps
from evenhand.plans.space import Position, Space
from evenhand.storage.result import spread
from reports.charts.explore import glimpse_chart
from reports.documents.explore import glimpse_document, progress_text, shown_figures
from reports.render.page import fragment
from reports.stats.comparison import Glimpse
from reports.text.phrases import rule_text, rules_text
from reports.text.wording import visible

REDRAW_SECONDS = 1.5
"""Drawing takes time from play, so while the figures sharpen the plot follows only so often."""
PLOT_DPI = 80
LOOK_SECONDS = 0.1
COLAB_SECONDS = 5.0
"""Colab passes on updates only while it waits for the kernel, so a move holds it for so long."""


class Explorer(widgets.VBox):  # type: ignore[misc]
    """Sliders, with figures that follow them.

    Games are played on a background thread. Drawing is left to the notebook's own, since it
    borrows Matplotlib's global settings, and since Colab drops what other threads send.
    """

    def __init__(self, runner: Runner, space: Space, deals: int, figures: Sequence[str]) -> None:
        self._space, self._figures = space, figures
        weakness = weak_player_notes(space.typical, space.typical.entrants)
        self._notes = weakness + space.notes + runner.notices
        self._glimpse: Glimpse | None = None
        self._news = deque[Glimpse | str](maxlen=1)  # What is still to be shown.
        self._is_in_colab = "google.colab" in sys.modules
        self._loop: asyncio.AbstractEventLoop | None = None
        with suppress(RuntimeError):  # A script has no loop, and `wait` draws instead.
            self._loop = asyncio.get_running_loop()
        self._drawn: tuple[object, float] = (None, 0.0)
        self.error: str | None = None
        """Why the sliders' point cannot be played, if it cannot."""
        self.sliders = {axis.name: _slider(axis) for axis in space.axes}
        """The widget for each name. Setting its `value` moves it."""
        self._text, self._status = widgets.HTML(), widgets.Label()
        self._plot = widgets.Image(format="png", layout={"max_width": "100%", "width": "720px"})
        reset = widgets.Button(description="Back to the start")
        reset.on_click(lambda _: self._reset())
        self._more = widgets.Button(description="Update", layout={"display": "none"})
        self._more.on_click(lambda _: self._hold_for_colab())
        controls = widgets.Box([*self.sliders.values()], layout={"flex_flow": "row wrap"})
        buttons = widgets.HBox([reset, self._more, self._status])
        super().__init__([controls, buttons, self._plot, self._text])
        self._follower = Follower(runner, space, deals, self._hear)
        for slider in self.sliders.values():
            slider.observe(self._moved, "value")
            if self._is_in_colab and slider.has_trait("continuous_update"):
                slider.continuous_update = False
        self._reset()

    @property
    def values(self) -> dict[str, Any]:
        """Where the sliders stand, by name."""
        return self._space.values(self._position())

    @property
    def table(self) -> pd.DataFrame:
        """As in `compare`: a row a figure, with `base`, `changed` and `difference`, so far."""
        shifts = self._glimpse.comparison.shifts if self._glimpse else {}
        return pd.DataFrame(
            spread({"figure": name, **one._asdict()}) for name, one in shifts.items()
        )

    def wait(self, seconds: float | None = None) -> bool:
        """Until the sliders' point has had all its games. False if the time ran out first."""
        end = time.monotonic() + (math.inf if seconds is None else seconds)
        while True:
            is_done = self._follower.wait(min(LOOK_SECONDS, max(end - time.monotonic(), 0)))
            self._show_news()
            if is_done or time.monotonic() >= end:
                return is_done

    def close(self) -> None:
        """Stop playing, and remove the widget."""
        if "_follower" in vars(self):
            self._follower.ask(None)
        super().close()

    def __repr__(self) -> str:
        return f"<Sliders for {', '.join(self.sliders)}: show them in a Jupyter notebook>"

    def _position(self) -> Position:
        return tuple(_index(axis, self.sliders[axis.name]) for axis in self._space.axes)

    def _reset(self) -> None:
        self._is_resetting = True  # So that only the last point is played.
        for axis, at in zip(self._space.axes, self._space.playable, strict=True):
            self.sliders[axis.name].value = axis.values[at]
        self._is_resetting = False
        self._moved()

    def _moved(self, _: object = None) -> None:
        if not self._is_resetting:
            self._status.value = "Playing…"
            self._follower.ask(self._position())
            if self._is_in_colab:
                self._hold_for_colab()

    def _hold_for_colab(self) -> None:
        self._more.layout.display = "none" if self.wait(COLAB_SECONDS) else None

    def _hear(self, found: Glimpse | str) -> None:
        """Called on the background thread."""
        self._glimpse, self.error = (None, found) if isinstance(found, str) else (found, None)
        self._news.append(found)
        if self._loop and not self._is_in_colab:
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._show_news)

    def _show_news(self) -> None:
        try:
            found = self._news.pop()
        except IndexError:
            return
        self._show(found)

    def _show(self, found: Glimpse | str) -> None:
        if isinstance(found, str):
            self._status.value = ""
            self._drawn = (None, 0.0)
            where = rules_text(self._space.changes(self._position())) or "The game as it is"
            lines = map(
                html.escape, map(visible, f"{where} cannot be played. {found}".splitlines())
            )
            self._text.value = f'<p role="alert">{"<br>".join(lines)}</p>'
            self._plot.layout.display = "none"
            return
        self._status.value = progress_text(found)
        names = shown_figures(found, self._figures)
        self._text.value = fragment(glimpse_document(found, names, self._notes))
        point, (drawn, when) = (found.changes, found.is_adapted), self._drawn
        if point != drawn or found.is_complete or time.monotonic() - when > REDRAW_SECONDS:
            figure = glimpse_chart(found, names)
            self._plot.value = figure.png(PLOT_DPI)
            self._plot.tooltip = figure.get_suptitle()
            self._plot.layout.display = None
            self._drawn = point, time.monotonic()


def _is_even(axis: Axis) -> bool:
    """Whether its values are whole numbers at equal steps."""
    steps = axis.values
    return (
        isinstance(steps, Steps)
        and steps.kind is int
        and not (steps.last - steps.first) % steps.step
    )


def _slider(axis: Axis) -> Any:
    look = {
        "description": visible(axis.name),
        "style": {"description_width": "initial"},
        "layout": {"width": "350px"},
    }
    if isinstance(steps := axis.values, Steps) and _is_even(axis):
        first, last, step = map(int, (steps.first, steps.last, steps.step))
        return widgets.IntSlider(first, min=first, max=last, step=step, **look)
    options = [(visible(rule_text(value)), value) for value in axis]
    kind = widgets.SelectionSlider if axis.is_numeric else widgets.Dropdown
    return kind(options=options, **look)


def _index(axis: Axis, slider: Any) -> int:
    if isinstance(slider, widgets.IntSlider):
        return round(float(slider.value - slider.min) / int(slider.step))
    return int(slider.index)
