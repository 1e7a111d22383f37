"""`compare`: what does this change do?"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from evenhand.execution.checkpoint import open_ledger
from evenhand.execution.runner import Runner
from evenhand.execution.summing import BlockSummer, Sums, added, packed, unpacked
from evenhand.plans.plan import GameName, Plan, Players, make_plan
from evenhand.plans.varying import identity, knob, player_notes, set_apart, varied
from evenhand.storage.manifest import Study
from evenhand.storage.result import Result, Saved
from evenhand.storage.saving import Folder
from reports.documents.compare import compare_document, sentence
from reports.documents.document import Document
from reports.stats.comparison import Comparison, Outcome, deciding_figures, shared_measures
from reports.stats.estimates import MARGIN, Floats, Paired
from reports.stats.figures import Parts
from reports.stats.setting import Setting
from reports.text.phrases import assigned
from reports.text.wording import listed
from simulate.decks import DeckSource
from simulate.errors import InputError, unknown
from simulate.values import Between, checked, plain

FIRST_LOOK = 400
LOOK_GROWTH = 1.25
PATIENCE = 100
"""With no `games` to cap it, play ends at this many times the usual number."""


def compare(
    game: GameName,
    players: Players = None,
    *,
    changes: Mapping[str, Any] | None = None,
    with_deck: DeckSource | None = None,
    with_sheet: str | None = None,
    until_decided: bool = False,
    figure: str | None = None,
    margin: float = MARGIN,
    games: int | None = None,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: str | None = None,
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
    in the win rates, or in `figure`, is clear or lies within `margin`.
    """
    given = make_plan(game, players, seats, seed, rules, deck, sheet, rotate)
    margin = checked("margin", margin, float, Between(0, 0.5))
    changes = _changes(changes, with_deck is not None or with_sheet is not None)
    base, changed = _arms(given, changes, with_deck, with_sheet)
    if figure is not None and figure not in (
        known := shared_measures(base.setting, changed.setting)
    ):
        raise unknown("figure", str(figure), known)
    deals = None if games is None else base.deals(games)
    asked = {
        "games": deals and deals * base.match.rotations,
        "changes": changes,
        "changed_deck": changed.setting.deck,
        "until_decided": until_decided and {"margin": margin, "figure": figure},
    }
    study = Study("compare", base.setting, asked)
    with (
        Runner(jobs, progress, scheduler, interpreted=interpreted) as runner,
        open_ledger(out, study, force, runner.progress.say) as ledger,
    ):
        given, base, changed = (replace(plan, seed=ledger.seed) for plan in (given, base, changed))
        deals = deals or runner.usual_deals(base) * (PATIENCE if until_decided else 1)
        comparison = compare_plans(
            BlockSummer(runner, ledger), base, changed, deals, margin, figure, until_decided
        )
        file = fspath(with_deck) if isinstance(with_deck, str | PathLike) else None
        command = given.command(
            "compare",
            **{"with": assigned(changes)},
            with_deck=file or (with_deck is not None and "YOUR-OTHER-DECK.csv"),
            with_sheet=with_sheet,
            until_decided=bool(until_decided),
            figure=figure,
            margin=margin != MARGIN and margin,
            games=deals * base.match.rotations,
        )
        comparison = replace(comparison, base=replace(comparison.base, command=command))
        decks = with_deck is not None or with_sheet is not None
        words = [with_sheet or (Path(file).name if file else "the other deck")] * decks
        change = listed([*words, *assigned(changes)] or ["Playing it twice"])
        notes = [*base.notes, *changed.notes, *player_notes(base, changes), *runner.notices]
        result = Compare(comparison, change, list(dict.fromkeys(notes)), asked)
        ledger.finish(result)
    return result


def compare_plans(
    summer: BlockSummer,
    base: Plan,
    changed: Plan,
    deals: int,
    margin: float = MARGIN,
    figure: str | None = None,
    until_decided: bool = False,
) -> Comparison:
    """Play two plans with one seed. The looks come at fixed counts, so the seed fixes the end."""
    deciding = [figure] if figure else deciding_figures(base.setting, changed.setting)
    identical = (
        identity(base) == identity(changed) and base.setting.digest == changed.setting.digest
    )
    comparison = Comparison(
        base.setting, changed.setting, 0, {}, deciding, margin, bool(until_decided), identical
    )
    sums: Sums = {}
    for look in _looks(deals) if until_decided else [deals]:
        more = range(comparison.deals, look)
        summer.runner.progress.expect(len(more) * (base.match.rotations + changed.match.rotations))
        sums = added(sums, summer.sums([base, changed], more, _paired_sums))
        pairs = {name: _paired(part) for name, part in sums.items()}
        comparison = replace(comparison, deals=look, pairs=pairs)
        no_results = not any(math.isfinite(pairs[name].value) for name in deciding)
        if comparison.outcome != "undecided" or no_results:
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
    plan: Plan, changes: dict[str, Any], deck: DeckSource | None, sheet: str | None
) -> tuple[Plan, Plan]:
    """The two plans. Each change is given its declared type, so that "15" and 15 are one study."""
    base = other = set_apart(plan, changes)
    if deck is not None or sheet is not None:
        if deck is None and plan.deck is None:
            raise InputError("A sheet was named, but no deck to find it in.")
        other = replace(base, deck=plan.deck if deck is None else deck, sheet=sheet)
    kinds = {name: knob(other, name).kind for name in changes}
    changed = varied(other, changes)
    for name, kind in kinds.items():
        with suppress(InputError):  # A sheet's cell may be written in more ways.
            changes[name] = plain(checked(name, changes[name], kind))
    return base, changed


def _paired_sums(first_deal: int, base: Mapping[str, Parts], changed: Mapping[str, Parts]) -> Sums:
    pairs = {name: Paired.of(base[name], changed[name]) for name in base if name in changed}
    return {
        name: np.r_[packed(pair.base), packed(pair.changed), pair.deals, pair.products.ravel()]
        for name, pair in pairs.items()
    }


def _paired(sums: Floats) -> Paired:
    return Paired(unpacked(sums[:6]), unpacked(sums[6:12]), int(sums[12]), sums[13:].reshape(4, 4))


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
            "changed": comparison.changed.to_dict(),
            "pairs": {name: pair.to_dict() for name, pair in comparison.pairs.items()},
            "judging": {
                name: getattr(comparison, name)
                for name in ("deals", "deciding", "margin", "peeked", "identical")
            },
        }

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        state = saved.state
        pairs = {name: Paired.from_dict(pair) for name, pair in state["pairs"].items()}
        changed = Setting.from_dict(state["changed"])
        comparison = Comparison(saved.setting, changed, pairs=pairs, **state["judging"])
        return cls(comparison, state["change"], state["notes"], saved.options)
