"""Rounds of random lists, a race among the best, and the winner's figures on fresh deals."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import Plan
from evenhand.studies.build.limits import Limits
from evenhand.studies.cards.variants import with_lists
from evenhand.studies.choices.arrays import by_seat, effect_of, grouping
from reports.stats.cards.building import Built, DeckSearch
from reports.stats.estimates import Estimate, Floats, Ratio
from reports.stats.figures import in_mirror
from reports.stats.scores import DEVIATIONS_A_WIN
from reports.text.phrases import players_text

ROUNDS, FINALISTS, HEATS = 10, 16, 3
LISTS_A_CARD, FEWEST_LISTS, MOST_LISTS = 4, 60, 400
SEARCH_SHARE, RACE_SHARE, FINAL_SHARE = 0.6, 0.3, 0.1
SCORE_WEIGHT = 0.02  # Where many lists always win or always lose, the score still ranks them.
Cards = dict[str, int]


class _Final(NamedTuple):
    wins: dict[int, Ratio]
    """By list, the winner first."""
    gains: dict[int, Ratio]
    """Of the winner over each list."""
    against: dict[str, Ratio]
    unmirrored: dict[int, Ratio]
    """As `wins`, without mirror matches."""


def best_deck(runner: Runner, plan: Plan, limits: Limits, deals: int, margin: float) -> Built:
    """Play about `deals` in all, and then the field's own lists for comparison."""
    table = _Table(runner, plan, limits)
    search = DeckSearch(len(limits.cards), limits.size, limits.max_copies, plan.seed)
    each = min(max(LISTS_A_CARD * len(limits.cards), FEWEST_LISTS), MOST_LISTS)
    runner.progress.expect(deals * plan.match.rotations, "Trying lists")
    for _ in range(ROUNDS):
        lists = search.draw(each)
        names = table.enter(lists.tolist())
        games, merits = table.merits([names], SEARCH_SHARE * deals / ROUNDS)
        search.learn(lists, games, merits)

    starting = filter(None, map(limits.counts_of, limits.field.values()))
    finalists = list(dict.fromkeys([*search.finalists(FINALISTS), *starting]))
    runners, totals = table.enter(finalists), np.zeros(len(finalists))
    left = list(range(len(finalists)))
    for _ in range(HEATS):
        entries = [[runners[one]] for one in left]
        games, merits = table.merits(entries, RACE_SHARE * deals / HEATS)
        totals[left] += (games * merits)[left]
        left = sorted(left, key=lambda one: -totals[one])[: -(-len(left) // 2)]

    best = finalists[left[0]]
    final = table.final(best, FINAL_SHARE * deals)
    rivals = sorted(enumerate(limits.field, 1), key=lambda one: -final.wins[one[0]].value)
    gain, setting, scale = final.gains[rivals[0][0]], plan.setting, table.scale

    def result(sums: Ratio) -> Estimate:
        return sums.mean().scaled(setting.sign) if setting.for_score else sums.share()

    pool = search.pool(limits.cards, best, margin / scale)
    return Built(
        [card._replace(gain=card.gain.scaled(scale)) for card in pool],
        result(final.wins[0]),
        {name: result(final.against[name]) for name in limits.field if name in final.against},
        {name: result(final.wins[place]) for place, name in rivals},
        effect_of(gain).estimate(),
        limits.size,
        limits.max_copies,
        len({*finalists, *(tuple(row) for one in search.rounds for row in one.lists.tolist())}),
        deals * plan.match.rotations,
        int(final.wins[0].x),
        players_text(plan.setting),
        {name: result(final.unmirrored[place]) for place, name in rivals},
    )


class _Table:
    """Plays lists against the field from every side, on deals that have not been played yet."""

    def __init__(self, runner: Runner, plan: Plan, limits: Limits) -> None:
        self._runner, self._plan, self._limits = runner, plan, limits
        self._sides, self._next_deal = plan.variant.sides, 0
        self._entered: dict[str, Cards] = {}
        self.scale = 0.0
        """What a merit of 1 is in the goal's units. The first round's spread of scores sets it."""

    def enter(self, lists: Sequence[Sequence[int]]) -> list[str]:
        """Put these lists in play. A learned player adapts once to them all."""
        self._entered = {
            f"(list {number})": dict(zip(self._limits.cards, counts, strict=True))
            for number, counts in enumerate(lists, 1)
        }
        return list(self._entered)

    def _plans(self, entries: Sequence[Sequence[str]], games: float) -> tuple[list[Plan], range]:
        """For each entry and side, a plan in which that side is dealt one of the entry's lists."""
        field, lists = list(self._limits.field), self._limits.field | self._entered
        plans = [
            with_lists(self._plan, lists, [entry if own == side else field for own in self._sides])
            for entry in entries
            for side in range(max(self._sides) + 1)
        ]
        first = self._next_deal
        self._next_deal += max(round(games / len(plans)), 2)
        return plans, range(first, self._next_deal)

    def merits(self, entries: Sequence[Sequence[str]], games: float) -> tuple[Floats, Floats]:
        """The games and the mean result of each list that is entered."""
        plans, deals = self._plans(entries, games)
        summarise = partial(_results, names=list(self._entered))
        played, wins, leads, squares = self._runner.sum(Task(plans, deals, summarise))
        spread = np.sqrt(squares.sum() / played.sum() - (leads.sum() / played.sum()) ** 2 + 1e-9)
        if self._plan.setting.for_score:
            self.scale = self.scale or DEVIATIONS_A_WIN * float(spread)
            return played, wins / self.scale / np.maximum(played, 1)
        self.scale = 1.0
        return played, (wins + SCORE_WEIGHT * leads / spread) / np.maximum(played, 1)

    def final(self, best: Sequence[int], games: float) -> _Final:
        entries = [[name] for name in (*self.enter([best]), *self._limits.field)]
        plans, deals = self._plans(entries, games * len(entries))
        return self._runner.sum(Task([plan.for_comparing() for plan in plans], deals, _final))


def _seats(batches: Sequence[Batch]) -> list[int]:
    """The first seat of the side that each batch is about."""
    teams = batches[0].setting.teams
    return [teams[place % len(teams)][0] for place in range(len(batches))]


def _brought(batch: Batch, seat: int) -> Mapping[str, np.ndarray]:
    """For each list, by deal and rotation, whether the seat brought it."""
    by = grouping(batch.plan, batch.plan.variant.list_label)
    codes = batch.columns.arrays["labels"][by.number].reshape(by_seat(batch, "win").shape)[
        ..., seat
    ]
    return {by.values[code]: codes == code for code in np.unique(codes).tolist()}


def _mirrors(batch: Batch) -> np.ndarray:
    """By deal, rotation and seat. A score is no result against rivals, so it has none."""
    lists = grouping(batch.plan, batch.plan.variant.list_label).groups(batch) - 1
    return in_mirror(lists, batch.setting.teams) & (not batch.setting.for_score)


def _results(*batches: Batch, names: Sequence[str]) -> Floats:
    """By list: its games, its results, and the sums of its leads in score and of their squares."""
    sums, place = np.zeros((4, len(names))), {name: place for place, name in enumerate(names)}
    for batch, seat in zip(batches, _seats(batches), strict=True):
        wins = by_seat(batch, batch.setting.result)[..., seat]
        scores = np.nan_to_num(by_seat(batch, "score"))
        if batch.plan.variant.lower_is_better and not batch.setting.for_score:
            scores = -scores
        leads = scores[..., seat] - scores.mean(axis=2) * (not batch.setting.cooperative)
        parts = np.stack([np.ones_like(wins), wins, leads, leads * leads])
        for name, is_own in _brought(batch, seat).items():
            sums[:, place[name]] += parts[:, is_own].sum(axis=1)
    return sums


def _final(*batches: Batch) -> _Final:
    sides, seats = len(batches[0].setting.teams), _seats(batches)
    wins = np.array(
        [
            by_seat(one, one.setting.result)[..., seat]
            for one, seat in zip(batches, seats, strict=True)
        ]
    )
    by_list = wins.reshape(-1, sides, *wins.shape[1:]).sum(axis=(1, 3))
    games = sides * wins.shape[2]
    against: dict[str, Floats] = {}
    for side in range(sides * (sides > 1)):
        for name, met in _brought(batches[side], seats[(side + 1) % sides]).items():
            sums = np.stack([(wins[side] * met).sum(axis=1), met.sum(axis=1)])
            against[name] = against.get(name, 0) + sums
    counted = ~np.array(
        [_mirrors(one)[..., seat] for one, seat in zip(batches, seats, strict=True)]
    )
    won, had = (
        part.reshape(-1, sides, *wins.shape[1:]).sum(axis=(1, 3))
        for part in (wins * counted, counted)
    )
    return _Final(
        {place: Ratio.of(own, games) for place, own in enumerate(by_list)},
        {place: Ratio.of(by_list[0] - own, games) for place, own in enumerate(by_list)},
        {name: Ratio.of(*sums) for name, sums in against.items()},
        dict(enumerate(map(Ratio.of, won, had))),
    )
