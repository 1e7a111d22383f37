"""The figures of some plays. One function sums them for people and for bots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reports.stats.estimates import Floats, Ratio
from reports.stats.figures import MOST_LABEL_VALUES, by_deal, in_mirror
from reports.stats.playtests.results import Figure, Pace, Tester
from reports.stats.setting import Setting

BOT, PRACTISED, NEW = -1, 0, 1
MOSTLY = 0.99  # Of the bots' games, in which the best score must win for it to name a winner.
_ORDINALS = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth")

Sums = dict[Figure, Ratio]


def own(name: str) -> str:
    """The key of one of the game's labels or metrics, which may be called anything."""
    return f"game.{name}"


@dataclass(frozen=True, eq=False)
class Plays:
    """Finished plays at one table size and under one set of rules."""

    setting: Setting
    columns: dict[str, Floats]
    """Each has a row a play, and a column a seat or else one. NaN is what was not logged.

    `win` is 1 for every winner. `new` is BOT, PRACTISED or NEW. Labels and `end` are numbered.
    """

    def __len__(self) -> int:
        return len(self["win"])

    def __getitem__(self, name: str) -> Floats:
        return self.columns[name]

    def only(self, rows: NDArray[np.bool_]) -> "Plays":
        return replace(self, columns={name: one[rows] for name, one in self.columns.items()})

    @property
    def has_teams(self) -> bool:
        return len(self.setting.teams) < self.setting.seats or bool(self.setting.side_label)

    def with_whole_sides(self) -> "Plays":
        """Where anyone is marked as a winner, so is their side, and all others have lost."""
        setting, marked = self.setting, self["win"] == 1
        if setting.side_label:
            sides = self[own(setting.side_label)]
        elif setting.cooperative:
            sides = np.zeros(marked.shape)
        else:
            sides = np.append(setting.sides, np.nan)[
                np.nan_to_num(self["seat"], nan=-1).astype(int)
            ]
        won = marked | ((sides[:, :, None] == sides[:, None, :]) & marked[:, None, :]).any(axis=2)
        known = ~np.isnan(self["win"]) if setting.cooperative else marked
        return self._with_wins(np.where(known.any(axis=1, keepdims=True), won, np.nan))

    def won_by_score(self, sign: int) -> "Plays":
        """With the best score as the winner of each play that names none."""
        return self._with_wins(np.where(np.isnan(self["win"]), _best(self, sign), self["win"]))

    def _with_wins(self, wins: Floats) -> "Plays":
        return replace(self, columns=self.columns | {"win": wins})

    @property
    def shares(self) -> Floats:
        """Each seat's share of the win."""
        won = self["win"]
        if not self.setting.has_winners:
            return np.full(won.shape, np.nan)
        if self.setting.cooperative:
            return won
        winners = won.sum(axis=1, keepdims=True)
        if self.has_teams:
            return np.where(winners == self.setting.seats, self.setting.unfinished_win, won)
        shares: Floats = won / np.maximum(winners, 1)
        return shares


def _best(plays: Plays, sign: int) -> Floats:
    merits = sign * plays["score"]
    top = merits.max(axis=1, keepdims=True)
    return np.where(np.isnan(top), np.nan, merits == top)


def winning_scores(games: Sequence[Plays]) -> tuple[int, bool]:
    """From bots' games: 1 if high scores win or -1 if low ones do, and whether they always do."""
    rivals = [plays for plays in games if len(plays) and not plays.setting.cooperative]
    if not rivals or not rivals[0].setting.has_winners:
        return games[0].setting.sign, False

    def borne_out(sign: int) -> float:
        held = [(_best(plays, sign) >= plays["win"]).all(axis=1) for plays in rivals]
        return float(np.concatenate(held).mean())

    sign = max((1, -1), key=borne_out)
    return sign, borne_out(sign) >= MOSTLY and len(rivals) == len(games)


def _mean(values: Floats, among: Any = True) -> Ratio:
    return Ratio.of(*by_deal(np.where(among, values, np.nan).ravel(), values.shape[1]))


def figure_sums(plays: Plays, sign: int) -> Sums:
    """Every figure that these plays say anything of. `sign` is -1 where a low score is better."""
    return {figure: sums for figure, sums in _figures(plays, sign) if sums.deals}


def _figures(plays: Plays, sign: int) -> Iterator[tuple[Figure, Ratio]]:
    setting, scores, shares = plays.setting, plays["score"], plays.shares
    is_tester = plays["new"] != BOT
    mean = _mean(scores, is_tester)
    yield Figure("score", f"Mean {setting.score_name}", shows_skill=True), mean
    if mean.deals > 1:
        # The second term makes up for measuring from these plays' own mean.
        squares = (scores - mean.value) ** 2 + mean.error**2
        spread = Figure("score_spread", f"Spread of {setting.score_name}", "spread")
        yield spread, _mean(squares, is_tester)
    if not setting.cooperative and (len(setting.teams) == 2 or not plays.has_teams):
        ranked = np.sort(-sign * scores, axis=1)
        behind = ranked[:, [-1 if plays.has_teams else 1]] - ranked[:, :1]
        yield Figure("winning_margin", "Winning margin"), _mean(behind, ~np.isnan(ranked[:, -1:]))
    yield Figure("turns", "Turns", shows_skill=True), _mean(plays["turns"])
    for place, end in enumerate(setting.ends[:-1] if setting.ends[2:] else ()):
        ended = _mean((plays["end"] == place).astype(float), ~np.isnan(plays["end"]))
        yield Figure(f"end_{end}", f"'{_words(end)}' endings", "share"), ended
    if setting.cooperative or not is_tester.all():
        yield Figure("win", "Testers' wins", "share", True), _mean(shares, is_tester)
    for name, words, among, counts in _holders(plays):
        yield Figure(f"{name}_win", f"{words}'s wins", "share"), _mean(shares, among & counts)
        if setting.for_score:
            yield Figure(f"{name}_score", f"{words}'s {setting.score_name}"), _mean(scores, among)
    for name in setting.seat_metrics:
        yield Figure(name, _words(name).capitalize()), _mean(plays[own(name)], is_tester)
    for name in setting.metrics:
        yield Figure(name, _words(name).capitalize()), _mean(plays[own(name)])


def _words(name: str) -> str:
    return name.replace("_", " ")


def _holders(plays: Plays) -> Iterator[tuple[str, str, Any, Any]]:
    """Each seat and each value of a label: its name, words, testers, and whose wins count."""
    setting, is_tester = plays.setting, plays["new"] != BOT
    for seat in range(0 if setting.cooperative else setting.seats):
        words = f"{_ORDINALS[seat]} player" if seat < len(_ORDINALS) else f"Player {seat + 1}"
        yield f"seat{seat}", words, is_tester & (plays["seat"] == seat), True
    for label in setting.labels:
        codes = np.nan_to_num(plays[own(label["name"])], nan=-1)
        counts = plays.has_teams or ~in_mirror(codes, setting.teams)
        for place, value in enumerate(label["values"][:MOST_LABEL_VALUES]):
            words = f"{_words(label['name']).capitalize()} {_words(value)}"
            yield f"{label['name']}_{value}", words, is_tester & (codes == place), counts


def sums_by_experience(plays: Plays) -> Sums:
    """The figures that tell the skill of new players from that of practised ones."""
    found = {Figure("turns", ""): _mean(plays["turns"])}
    for name, group in (("new", NEW), ("practised", PRACTISED)):
        among = plays["new"] == group
        found[Figure(f"{name}_score", "")] = _mean(plays["score"], among)
        # Among rivals, one group's wins are the other's losses, and say nothing where it is alone.
        if plays.setting.cooperative or (group == NEW and not among.all()):
            found[Figure(f"{name}_win", "", "share")] = _mean(plays.shares, among)
    return {figure: sums for figure, sums in found.items() if sums.deals}


def pace(people: Sequence[Plays], bots: Sequence[Plays]) -> Pace | None:
    """From the plays that have both minutes and turns, or failing those by the bots' turns."""
    minutes = np.concatenate([plays["minutes"] for plays in people])
    turns = np.concatenate([plays["turns"] for plays in people])
    if np.isnan(minutes).all():
        return None
    if not (has_turns := bool((minutes * turns > 0).any())):
        means = [_mean(games["turns"]).value for games in bots]
        turns = np.repeat(means, [len(plays) for plays in people])[:, None]
    timed = minutes * turns > 0
    return Pace(
        _mean(minutes).mean(), Ratio.of(60 * minutes[timed], turns[timed]).mean(), has_turns
    )


def by_tester(people: Sequence[Plays], names: Sequence[str]) -> list[Tester]:
    """Those with the most plays first."""
    players = np.concatenate([plays["player"].ravel() for plays in people])

    def totals(values: Floats) -> tuple[Floats, Any]:
        known = ~np.isnan(players + values)
        who = players[known].astype(int)
        counts = np.bincount(who, minlength=len(names))
        return np.bincount(who, values[known], len(names)) / np.where(
            counts, counts, np.nan
        ), counts

    wins, _ = totals(np.concatenate([plays.shares.ravel() for plays in people]))
    scores, _ = totals(np.concatenate([plays["score"].ravel() for plays in people]))
    rows = zip(names, totals(players)[1].tolist(), wins.tolist(), scores.tolist(), strict=True)
    return sorted(map(Tester._make, rows), key=lambda tester: -tester.plays)
