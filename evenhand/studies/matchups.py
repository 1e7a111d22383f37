"""`matchups`: which deck beats which?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd

from evenhand.execution.lifecycle import Study
from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task, added
from evenhand.plans.plan import GameName, Plan, Players
from evenhand.storage.result import Result, Saved, spread
from evenhand.storage.saving import Folder
from evenhand.studies.choices.arrays import Grouping, Packed, by_seat, grouping
from reports.documents.cards.matchups import matchups_document
from reports.documents.document import Document
from reports.stats.cards.luck import BLOCKS
from reports.stats.cards.matchups import MatchupGrid, standings
from reports.stats.estimates import MARGIN, Estimate
from reports.stats.figures import in_mirror, over_even
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting
from reports.text.phrases import players_text
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError
from simulate.model.lists import Lists

PAIR_GAMES, DEALT_GAMES = 20_000, 100_000
MOST_ENTRANTS = 40


def matchups(
    game: GameName,
    players: Players = None,
    *,
    by: str | None = None,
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
) -> Matchups:
    """Play each deck against each other, with the seats balanced.

    The decks are `lists`, or the game's own, or the values of the label `by`, which the game deals
    at random. `games` is for each pair of lists, or in all where chance makes the pairs.
    """
    with Study("matchups", locals()) as study:
        plan = study.plan
        label = _label(plan, by)
        runner = study.start({"games": study.games, "by": label})
        if is_dealt(plan, label):
            deals = study.deals(DEALT_GAMES)
        else:
            deals = -(-study.deals(PAIR_GAMES) // 2)
        grid = play_matchups(runner, plan, deals, label, study.margin)
        setting = study.setting(by=by, games=grid.games)
        return study.finish(Matchups(setting, study.asked, grid, study.notes))


def matchup_labels(plan: Plan) -> list[str]:
    """The labels whose values can be matched against each other, the seats' lists first."""
    variant = plan.variant
    labels = [one for one in variant.layout.labels.values() if not (one.chosen or one.side)]
    names = [one.name for one in labels if 1 < len(one.values) <= MOST_ENTRANTS]
    is_contest = len(set(variant.sides)) > 1
    return sorted(names * is_contest, key=lambda name: not _is_list(plan, name))


def _is_list(plan: Plan, label: str) -> bool:
    return bool(plan.variant.lists) and label == plan.variant.list_label


def is_dealt(plan: Plan, label: str) -> bool:
    """Whether chance makes the pairs. Otherwise each pair of lists plays its own games."""
    return not _is_list(plan, label) or len(set(plan.variant.sides)) > 2


def _label(plan: Plan, by: str | None) -> str:
    name, labels, usable = plan.game.name, plan.variant.layout.labels, matchup_labels(plan)
    if len(set(plan.variant.sides)) < 2:
        raise InputError(f"In {name} all seats are on one side, so there are no matchups.")
    if not labels:
        raise InputError(
            f"The seats of {name} have no decks of their own and no labels, so there is nothing to "
            "match. Give a seat an `eh.OwnDeck`, or a field that is an `eh.label(chosen=False)`."
        )
    if by is None and len(usable) > 1 and not _is_list(plan, usable[0]):
        raise InputError(f"Say with --by which label to match: {', '.join(usable)}.")
    label = labels[grouping(plan, by).name or (usable or list(labels))[0]]
    if label.chosen:
        raise InputError(
            f"Players choose their {label.name}, so its win rates would not show cause. "
            "Matchups need a label that the game deals at random."
        )
    if label.side:
        raise InputError(
            f"The {label.name} is a seat's side, so `evenhand run` says how each fares. "
            "Matchups are between decks, or the values of some other label."
        )
    if label.name not in usable:
        raise InputError(
            f"Matchups take 2 to {MOST_ENTRANTS} values of {label.name}, not {len(label.values)}."
            + " Give --list for each." * _is_list(plan, label.name)
        )
    return label.name


def play_matchups(
    runner: Runner, plan: Plan, deals: int, label: str, margin: float = MARGIN
) -> MatchupGrid:
    """Play `deals` in all if the label `is_dealt`, and otherwise in each order of each pair."""
    by, sides, dealt = grouping(plan, label), plan.variant.sides, is_dealt(plan, label)
    names, blocks = list(by.values.values()), min(BLOCKS, deals)
    plan, seatings = runner.ready(plan), [[plan]]
    if not dealt:
        seatings = [
            [plan.bringing([order[side] for side in sides]) for order in (pair, pair[::-1])]
            for pair in combinations(names, 2)
        ]
    summarise = partial(_meetings, by=by, blocks=blocks)
    sums = np.zeros((3, blocks, len(names), len(names), max(sides) + 1))
    for meetings in runner.sums(Task(plans, range(deals), summarise) for plans in seatings):
        for cell, part in meetings.items():
            sums[:, :, *divmod(cell, len(names))] += part
    (wins, games, unfinished), setting, average = sums, plan.setting, None
    if not setting.has_even_share:
        in_all = [np.trace(part, axis1=1, axis2=2).sum() for part in (wins, games)]
        average = 0.0 if setting.for_score else float(in_all[0] / max(in_all[1], 1))
    return MatchupGrid(
        label,
        *standings(names, wins, games, margin, average, setting.for_score),
        max(sides) + 1,
        deals * plan.match.rotations * len(seatings[0]),
        dealt,
        float(unfinished.sum() / max(games.sum(), 1)),
        margin,
        players_text(setting),
        average,
    )


def _meetings(*batches: Batch, by: Grouping, blocks: int) -> dict[int, Packed]:
    """By entrant and rival in one number: wins, games and unfinished games, by block and side.

    With itself as the rival, an entrant has all its games that are not mirror matches.
    """
    found: dict[int, Packed] = {}
    for batch in batches:
        captains = [team[0] for team in batch.setting.teams]
        values, wins = by.groups(batch) - 1, by_seat(batch, batch.setting.result)
        if batch.setting.for_score:
            wins = over_even(batch.setting, batch.setting.sign * wins)
        entrants = values[..., captains]
        unfinished = np.isnan(batch.columns.arrays["win"]).reshape(wins.shape)
        parts = np.stack([wins, np.ones_like(wins), unfinished])[..., captains]
        places = np.array(batch.deals)[:, None, None] % blocks * len(captains)
        places = np.broadcast_to(places + np.arange(len(captains)), entrants.shape)
        meetings = {None: ~in_mirror(values, batch.setting.teams)[..., captains]} | {
            rival: (entrants == rival).any(axis=2, keepdims=True) & (entrants != rival)
            for rival in np.unique(entrants[entrants >= 0]).tolist()
        }
        for rival, is_there in meetings.items():
            for entrant in np.unique(entrants[is_there & (entrants >= 0)]).tolist():
                met = is_there & (entrants == entrant)
                sums = [np.bincount(places[met], one[met], blocks * len(captains)) for one in parts]
                cell = entrant * len(by.values) + (entrant if rival is None else rival)
                found[cell] = added(found.get(cell), np.reshape(sums, (3, blocks, -1)))
    return found


class Matchups(Result):
    """Each deck against each other."""

    _study = "matchups"

    def __init__(
        self, setting: Setting, options: Mapping[str, Any], grid: MatchupGrid, notes: Iterable[str]
    ) -> None:
        super().__init__(setting, options)
        self._grid, self._notes = grid, list(notes)
        self._figure = "over_even" if setting.for_score else "win"

    @property
    def table(self) -> pd.DataFrame:
        """A row a deck, the best first: its `win` against the field, and its `share` of the mix.

        Where the goal is a score, `over_even` takes the place of `win`, here and in `matches`.
        """
        columns = ["entrant", *Estimate().columns(self._figure), "share", "share_low", "share_high"]
        return pd.DataFrame(map(spread, self._field()), columns=columns)

    @property
    def matches(self) -> pd.DataFrame:
        """A row an entrant and rival: `win`, `games`, and whether it is surely `uneven`."""
        columns = ["entrant", "rival", *Estimate().columns(self._figure), "games", "uneven"]
        return pd.DataFrame(map(spread, self._matches()), columns=columns)

    def _field(self) -> list[dict[str, Any]]:
        return [
            {"entrant": one.name, self._figure: one.win} | one.mix.columns("share")
            for one in self._grid.field
        ]

    def _matches(self) -> list[dict[str, Any]]:
        keys = ("entrant", "rival", self._figure, "games", "uneven")
        return [dict(zip(keys, one, strict=False)) for one in self._grid.matches]

    def _json(self) -> dict[str, Any]:
        grid = self._grid
        found = {"label": grid.label, "matches": self._matches(), "field": self._field()}
        return {"games": grid.games, **found, "notes": self._notes}

    def _document(self) -> Document:
        return matchups_document(self._setting, self._grid, self._notes)

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.table, "matches": self.matches}

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        return ["table.parquet", "matches.parquet", "matchups.png"]

    def _state(self) -> dict[str, Any]:
        return {"grid": dump(self._grid), "notes": self._notes}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        return cls(setting, options, restore(MatchupGrid, state["grid"]), state["notes"])
