"""`choices`: which spaces, routes, tiles or other options are too strong, or never worth it?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import pandas as pd

from evenhand.execution.lifecycle import Study
from evenhand.execution.runner import Runner
from evenhand.execution.training import learners
from evenhand.plans.plan import GameName, Plan, Players
from evenhand.plans.prices import Price, prices_named
from evenhand.storage.result import Result, Saved
from evenhand.storage.saving import Folder
from evenhand.studies.choices.arrays import effect_of
from evenhand.studies.choices.barring import bar_each
from evenhand.studies.choices.measuring import MOST_SCREENED, Weighing, screening_plan
from evenhand.studies.choices.pairs import chosen_factors, find_pairs
from evenhand.studies.choices.prices import PriceSearch
from reports.documents.choices import PLOTS, choices_document
from reports.documents.document import Document
from reports.stats.cards.strength import CardRow, Strengths
from reports.stats.estimates import Estimate
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting
from simulate.decks import DeckSource, Sheets
from simulate.decks.cards import named
from simulate.errors import InputError, unknown
from simulate.model.lists import Lists
from simulate.model.strategy import Habit
from simulate.play.options import Option, options_of
from simulate.values import plain

USUAL_GAMES = 25_000
SCREEN_TIMES = 4
MOST_CONFIRMED, MOST_ADAPTED, MOST_PRICED = 20, 8, 4


def choices(
    game: GameName,
    players: Players = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: Sheets = None,
    lists: Lists | None = None,
    rotate: bool = True,
    price: str | None = None,
    pairs: bool = False,
    only: str | Sequence[str] | None = None,
    margin: float | None = None,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Choices:
    """Measure what a seat loses by being barred from each option: a move, with what it names.

    `players` is one strategy. `price` names a column of any table, in which break-even values are
    sought. `pairs` seeks options that combine. `only` names the options to confirm, price and pair,
    as `Forest`, `place:Forest` or `place`. `games` is for each option that is confirmed.
    """
    with Study("choices", locals()) as study:
        plan = study.plan
        if len(names := plan.match.names) > 1 or plan.entrants[0].habit != Habit():
            given = " and ".join(names)
            raise InputError(f"Options are weighed with one strategy and no habit, not {given}.")
        options = options_of(plan.variant)
        typed = list(map(str, only if isinstance(only, list | tuple) else filter(None, [only])))
        wanted = [option for word in typed for option in _named(plan, options, word)]
        prices = [] if price is None else _prices(plan, wanted or options, price)
        asked = {"games": study.games, "price": price, "pairs": pairs, "only": typed}
        runner = study.start(asked)
        deals, notes = study.deals(USUAL_GAMES), []
        weighing = Weighing(runner, plan, options, deals, study.margin)
        weighing.screen(screening_plan(runner, plan), SCREEN_TIMES * deals, deals)
        most = MOST_ADAPTED if learners(plan) else MOST_CONFIRMED
        asked_for = [option for option in weighing.options if option in wanted]
        weighing.confirm(plan, asked_for if wanted else weighing.candidates()[:most], deals)
        found = weighing.strengths()
        by_name = {row.name: option for option, row in weighing.rows.items()}
        for column in prices:
            rows = [row for row in found.rows if row.table == column.table]
            rows = [row for row in rows if not wanted or by_name[row.name] in wanted]
            if not wanted and len(rows) > MOST_PRICED:
                rows = sorted(rows, key=lambda row: not row.too_strong)[:MOST_PRICED]
                notes.append(
                    f"Only the {MOST_PRICED} strongest of the {column.table} were priced. "
                    "Name others with --only."
                )
            found = _priced(runner, plan, found, column, {by_name[r.name]: r for r in rows}, deals)
        if pairs:
            runner.progress.label = "Trying pairs"
            factors = chosen_factors(found.rows, {name: [one] for name, one in by_name.items()})
            among = [name for name, option in by_name.items() if option in wanted]
            found = find_pairs(runner, plan, found, factors, SCREEN_TIMES * deals, deals, among)
        if weighing.left_out:
            notes.append(
                f"Only the {MOST_SCREENED} likeliest options of those that are taken were tested, "
                f"and as many of the rest. That leaves {weighing.left_out:,} with no value."
            )
        setting = study.setting(games=deals, price=price, pairs=pairs, only=typed)
        return study.finish(Choices(setting, study.asked, found, [*notes, *study.notes]))


def _named(plan: Plan, options: Sequence[Option], word: str) -> list[Option]:
    known: dict[str, list[Option]] = {}
    for option in options:
        names = (option.name, option.typed(plan.variant), plain(plan.game.kinds(option.kind)))
        for name in filter(None, dict.fromkeys(names)):
            known.setdefault(name, []).append(option)
    if (found := named(word, known)) is None:
        raise unknown("option", word, known)
    return known[found]


def _prices(plan: Plan, options: Sequence[Option], typed: str) -> list[Price]:
    if not (tables := list(dict.fromkeys(option.table for option in options if option.table))):
        raise InputError(
            "These options name no row of a table, so they have no column to price. Keep what they "
            "name in a sheet, as `Components`."
        )
    return prices_named(plan, typed, tables)


def _priced(
    runner: Runner,
    plan: Plan,
    found: Strengths,
    price: Price,
    rows: Mapping[Option, CardRow],
    games: int,
) -> Strengths:
    options, deals = (
        {row.name: one for one, row in rows.items()},
        -(-games // len(plan.setting.teams)),
    )

    def weigh(variant: Plan, row: CardRow) -> tuple[Estimate, Estimate]:
        (sums,) = bar_each(runner, variant, range(deals), [options[row.name]])
        return effect_of(sums.loss).estimate(), sums.taken.share()

    runner.progress.label = "Trying prices"
    return PriceSearch(plan, found, price, deals, weigh).run(list(rows.values()))


class Choices(Result):
    """Each option's figures, the strongest first."""

    _study = "choices"

    def __init__(
        self, setting: Setting, options: Mapping[str, Any], found: Strengths, notes: Iterable[str]
    ) -> None:
        super().__init__(setting, options)
        self._found, self._notes = found, list(notes)

    @property
    def table(self) -> pd.DataFrame:
        """A row an option: kind, name, three columns for each figure, and its flag."""
        return self._found.table()

    def _json(self) -> dict[str, Any]:
        found = self._found
        return (
            {"games": found.games, "measure": found.measure, "choices": found.as_json(found.rows)}
            | ({} if found.pairs is None else {"pairs": [one.as_json() for one in found.pairs]})
            | {"notes": self._notes}
        )

    def _document(self) -> Document:
        return choices_document(self._setting, self._found, self._notes)

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        return ["table.parquet", *(f"{name}.png" for name in PLOTS)]

    def _state(self) -> dict[str, Any]:
        return {"found": dump(self._found), "notes": self._notes}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        found = restore(Strengths, saved.state["found"])
        return cls(saved.setting, saved.options, found, saved.state["notes"])
