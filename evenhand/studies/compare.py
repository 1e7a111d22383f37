"""`compare`: what does this change do?"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

import pandas as pd

from evenhand.execution.lifecycle import Study
from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task, added
from evenhand.plans.plan import GameName, Plan, Players
from evenhand.plans.varying import for_varying, identity, player_notes, variable, varied
from evenhand.storage.result import Result, Saved
from evenhand.storage.saving import Folder
from reports.documents.compare import compare_document, sentence
from reports.documents.document import Document
from reports.stats.comparison import Comparison, Outcome, deciding_figures, shared_measures
from reports.stats.estimates import MARGIN, Paired
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting
from reports.text.phrases import assigned
from reports.text.wording import listed
from simulate.decks import DeckSource, Sheets
from simulate.decks.files import sheet_names
from simulate.errors import InputError, unknown
from simulate.model.lists import Lists
from simulate.values import checked, plain

FIRST_LOOK = 400
LOOK_GROWTH = 1.25
MOST_TIMES = 100
"""With no `games` to cap it, play ends at this many times the usual number."""


def compare(
    game: GameName,
    players: Players = None,
    *,
    changes: Mapping[str, Any] | None = None,
    with_deck: DeckSource | None = None,
    with_sheet: Sheets = None,
    until_decided: bool = False,
    figure: str | None = None,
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
) -> Compare:
    """Play the same deals before and after `changes`, or with another deck.

    `games` is for each arm. With `until_decided` it is a cap, and play stops once the difference
    in the results, or in `figure`, is clear or lies within `margin`.
    """
    with Study("compare", locals(), keeps_checkpoint=True) as study:
        has_deck = with_deck is not None or bool(with_sheet)
        changes = _changes(changes, has_deck)
        base, changed = _arms(study.plan, changes, with_deck, with_sheet)
        known = shared_measures(base.setting, changed.setting)
        if figure is not None and figure not in known:
            raise unknown("figure", str(figure), known)
        margin = study.given_margin if base.setting.for_score else study.margin
        asked = {
            "games": games and base.deals(games) * base.match.rotations,
            "changes": changes,
            "changed_deck": changed.setting.deck,
            "until_decided": until_decided and {"margin": margin, "figure": figure},
        }
        runner = study.start(asked, base)
        deals = base.deals(games) if games else study.deals() * (MOST_TIMES if until_decided else 1)
        comparison = compare_plans(
            runner, base, changed, deals, study.margin, figure, until_decided
        )
        file = fspath(with_deck) if isinstance(with_deck, str | PathLike) else None
        setting = study.setting(
            **{"with": assigned(changes)},
            with_deck=file or (with_deck is not None and "YOUR-OTHER-DECK.csv"),
            with_sheet=with_sheet,
            until_decided=bool(until_decided),
            figure=figure,
            games=deals * base.match.rotations,
        )
        sheets = " + ".join(sheet_names(with_sheet))
        words = [sheets or (Path(file).name if file else "the other deck")] * has_deck
        change = listed([*words, *assigned(changes)] or ["Playing it twice"])
        notes = dict.fromkeys([*changed.notes, *player_notes(base, changes), *study.notes])
        return study.finish(Compare(replace(comparison, base=setting), change, [*notes], asked))


def compare_plans(
    runner: Runner,
    base: Plan,
    changed: Plan,
    deals: int,
    margin: float = MARGIN,
    figure: str | None = None,
    until_decided: bool = False,
) -> Comparison:
    """Play two plans with one seed. The looks come at fixed counts, so the seed fixes the end.

    If their rules differ, both should be made from one that is `for_comparing`.
    """
    deciding = [figure] if figure else deciding_figures(base.setting, changed.setting)
    identical = (
        identity(base) == identity(changed) and base.setting.digest == changed.setting.digest
    )
    comparison = Comparison(
        base.setting, changed.setting, 0, {}, deciding, margin, bool(until_decided), identical
    )
    for look in _looks(deals) if until_decided else [deals]:
        more = runner.sum(Task([base, changed], range(comparison.deals, look), paired))
        pairs = added(dict(comparison.pairs), more)
        comparison = replace(comparison, deals=look, pairs=pairs)
        no_results = not any(math.isfinite(pairs[name].value) for name in deciding)
        if comparison.outcome != "undecided" or no_results or comparison.is_limited_by_training:
            break
    return comparison


def _looks(most: int) -> Iterator[int]:
    look = FIRST_LOOK
    while look < most:
        yield look
        look = math.ceil(look * LOOK_GROWTH)
    yield most


def _changes(changes: Mapping[str, Any] | None, has_deck: bool) -> dict[str, Any]:
    if changes is None:
        if has_deck:
            return {}
        raise InputError(
            "Say what to compare with: --with NAME=VALUE or --with-deck FILE "
            "(changes= or with_deck= in Python)."
        )
    return {name: plain(value) for name, value in changes.items()}


def _arms(
    plan: Plan, changes: dict[str, Any], deck: DeckSource | None, sheet: Sheets
) -> tuple[Plan, Plan]:
    """The two plans. Each change is given its declared type, so that "15" and 15 are one study."""
    base = other = for_varying(plan, changes)
    if deck is not None or sheet:
        if deck is None and plan.deck is None:
            raise InputError("A sheet was named, but no deck to find it in.")
        base = base.for_comparing()
        other = replace(base, deck=plan.deck if deck is None else deck, sheet=sheet)
    kinds = {name: variable(other, name).kind for name in changes}
    changed = varied(other, changes)
    for name, kind in kinds.items():
        with suppress(InputError):  # A sheet's cell may be written in more ways.
            changes[name] = plain(checked(name, changes[name], kind))
    return base, changed


def paired(base: Batch, changed: Batch) -> dict[str, Paired]:
    """The summariser for every figure that two plans share."""
    shared = [name for name in base.parts if name in changed.parts]
    return {name: Paired.of(base.parts[name], changed.parts[name]) for name in shared}


class Compare(Result):
    """Every figure before and after a change, and the difference on the same deals."""

    _study = "compare"

    def __init__(
        self, comparison: Comparison, change: str, notes: Sequence[str], options: Mapping[str, Any]
    ) -> None:
        super().__init__(comparison.base, options)
        self._comparison, self._change, self._notes = comparison, change, list(notes)

    @property
    def table(self) -> pd.DataFrame:
        """A row a figure: figure, and the estimates base, changed and difference."""
        return pd.DataFrame(
            {"figure": name}
            | shift.base.columns("base")
            | shift.changed.columns("changed")
            | shift.difference.columns("difference")
            for name, shift in self._comparison.shifts.items()
        )

    @property
    def outcome(self) -> Outcome:
        """`small` if within the margin, else `different` if clear of zero, else `undecided`."""
        return self._comparison.outcome

    @property
    def sentence(self) -> str:
        """What the change does, how surely, and with which players."""
        return sentence(self._comparison, self._change)

    def _json(self) -> dict[str, Any]:
        comparison = self._comparison
        return {
            "games": comparison.deals * comparison.base.rotations,
            "deals": comparison.deals,
            "changes": self._options["changes"],
            "changed_rules": comparison.changed.rules,
            "outcome": self.outcome,
            "sentence": self.sentence,
            "figures": {name: shift._asdict() for name, shift in comparison.shifts.items()},
            "notes": self._notes,
        }

    def _document(self) -> Document:
        return compare_document(self._comparison, self._change, self._notes)

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        return ["table.parquet", "differences.png", "before-after.png"]

    def _state(self) -> dict[str, Any]:
        comparison = self._comparison
        return {
            "change": self._change,
            "notes": self._notes,
            "changed": dump(comparison.changed),
            "pairs": dump(comparison.pairs, kind=dict[str, Paired]),
            "judging": {
                name: getattr(comparison, name)
                for name in ("deals", "deciding", "margin", "peeked", "identical")
            },
        }

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        state = saved.state
        pairs = restore(dict[str, Paired], state["pairs"])
        changed = restore(Setting, state["changed"])
        comparison = Comparison(saved.setting, changed, pairs=pairs, **state["judging"])
        return cls(comparison, state["change"], state["notes"], saved.options)
