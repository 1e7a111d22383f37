"""`build`: what is the best deck?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import pandas as pd

from evenhand.execution.lifecycle import Study
from evenhand.plans.plan import GameName, Players
from evenhand.storage.result import Result, Saved, spread
from evenhand.storage.saving import Folder
from evenhand.studies.build.limits import Pool, conditions_of, limits_of
from evenhand.studies.build.search import best_deck
from reports.documents.cards.build import LIST_FILE, build_document
from reports.documents.document import Document
from reports.stats.cards.building import Built
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting
from simulate.decks import Deck, DeckSource, Schema, Sheets, write_deck
from simulate.model.lists import Lists

USUAL_GAMES = 400_000


def build(
    game: GameName,
    players: Players = None,
    *,
    size: int | None = None,
    max_copies: int | None = None,
    pool: Pool | None = None,
    margin: float | None = None,
    games: int | None = None,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: Sheets = None,
    lists: Lists | None = None,
    rotate: bool = True,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Build:
    """Seek the deck of `size` cards that does best against `lists`, or against the game's own.

    `pool` keeps to some cards, as "faction=grave,neutral" does. `games` is for the whole search.
    A card is only called wanted or unwanted if a copy surely gains or loses more than `margin`.
    """
    with Study("build", locals()) as study:
        limits = limits_of(study.plan, size, max_copies, pool)
        shape = {"size": limits.size, "max_copies": limits.max_copies}
        runner = study.start({"games": study.games, "pool": limits.cards, **shape})
        built = best_deck(runner, study.plan, limits, study.deals(USUAL_GAMES), study.margin)
        typed = [
            text
            for column, values in conditions_of(pool)
            for text in (values if column == "name" else [f"{column}={','.join(values)}"])
        ]
        setting = study.setting(**shape, pool=typed, games=built.games)
        return study.finish(Build(setting, study.asked, built, study.notes))


class Build(Result):
    """The best deck that was found, and what good decks make of each card."""

    _study = "build"

    def __init__(
        self, setting: Setting, options: Mapping[str, Any], built: Built, notes: Iterable[str]
    ) -> None:
        super().__init__(setting, options)
        self._built, self._notes = built, [*notes]

    @property
    def table(self) -> pd.DataFrame:
        """The list: a row a card, with its `name` and `count`."""
        return pd.DataFrame(self._built.counts.items(), columns=["name", "count"])

    @property
    def cards(self) -> pd.DataFrame:
        """A row for each card of the pool: its `count`, its `gain`, and its `verdict`."""
        return pd.DataFrame(spread(card._asdict()) for card in self._built.cards)

    @property
    def counts(self) -> dict[str, int]:
        """The list as any study takes it: `lists={"best": result.counts}`."""
        return self._built.counts

    def _json(self) -> dict[str, Any]:
        built, result = self._built, self._setting.result
        start, field = next(iter(built.starting)), built.field or built.starting
        return {
            "games": built.games,
            "list": [{"name": name, "count": count} for name, count in built.counts.items()],
            result: built.win,
            "gain": built.gain,
            "matches": [{"rival": name, result: win} for name, win in built.against.items()],
            "baseline": {"entrant": start, result: built.starting[start]},
            "field": [{"entrant": name, result: win} for name, win in field.items()],
            "wanted": [card.name for card in built.cards if card.verdict == "wanted"],
            "unwanted": [card.name for card in built.cards if card.verdict == "unwanted"],
            "cards": [card._asdict() for card in built.cards],
            "notes": self._notes,
        }

    def _document(self) -> Document:
        return build_document(self._setting, self._built, self._notes)

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.table, "cards": self.cards}

    def _write(self, folder: Path) -> None:
        super()._write(folder)
        rows = tuple({"name": name, "count": count} for name, count in self.counts.items())
        write_deck(Deck(rows), Schema(()), folder / LIST_FILE)

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        return ["table.parquet", "cards.parquet", "cards.png", LIST_FILE]

    def _state(self) -> dict[str, Any]:
        return {"built": dump(self._built), "notes": self._notes}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        return cls(setting, options, restore(Built, state["built"]), state["notes"])
