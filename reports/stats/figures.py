"""The named figures of a game (`seat0_win`, `turns`, ...), and their parts in each deal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reports.stats.estimates import Floats
from reports.stats.setting import Setting

Parts = tuple[Floats, Floats]
"""A figure's numerator and denominator in each deal."""
MOST_LABEL_VALUES = 100
"""A label with more values has no figures of its own."""


@dataclass(frozen=True)
class Measure:
    """What a figure means."""

    words: str
    unit: Literal["share", "number"]
    telling: bool = True
    """False where it only repeats another figure, so that a summary can leave it out."""
    is_win: bool = False
    is_score: bool = False
    """Whether it is in units of the score."""


def measures(setting: Setting) -> dict[str, Measure]:
    """Every figure of this setting, by name. `player2_win` is that of the third player given."""
    found, has_wins = {}, setting.has_winners
    for seat in range(setting.seats):
        first = has_wins and setting.sides.index(setting.sides[seat]) == seat
        found[f"seat{seat}_win"] = Measure(
            f"{side_name(setting, seat)}: wins", "share", first, True
        )
    for seat in range(setting.seats):
        found[f"seat{seat}_score"] = _score_measure(setting, f"Seat {seat}")
    for index, player in enumerate(setting.players):
        first = setting.rivalry and setting.players.index(player) == index
        found[f"player{index}_win"] = Measure(f"{player}: wins", "share", first and has_wins, True)
        if setting.for_score:
            found[f"player{index}_score"] = _score_measure(setting, player, first)
    for name, (label, value) in label_figures(setting, "win").items():
        found[name] = Measure(f"{label.capitalize()} {value}: wins", "share", has_wins, True)
    for name, (label, value) in label_figures(setting).items() if setting.for_score else ():
        found[name] = _score_measure(setting, f"{label.capitalize()} {value}")
    for holder, words in _measured_against_even(setting).items():
        words += ": better than even by"
        found[f"{holder}_over_even"] = Measure(words, "number", False, is_score=setting.for_score)
    found["turns"] = Measure("Turns", "number")
    found |= {f"end_{end}": Measure(f"Ending: {end}", "share") for end in setting.ends}
    for metric in (*setting.metrics, *setting.seat_metrics):
        found[metric] = Measure(metric, "number")
        if metric in setting.optional_metrics:
            found.setdefault(f"{metric}_happened", Measure(f"{metric}: happened", "share"))
        for holder, words in holders(setting).items() if metric in setting.seat_metrics else ():
            found.setdefault(f"{holder}_{metric}", Measure(f"{words}: {metric}", "number", False))
    return found


def _score_measure(setting: Setting, whose: str, telling: bool = True) -> Measure:
    return Measure(f"{whose}: {setting.score_name}", "number", telling, is_score=True)


def _measured_against_even(setting: Setting) -> dict[str, str]:
    """Who has a figure such as `seat0_over_even`, each in words."""
    if setting.cooperative or setting.has_even_share:
        return {}
    teams = {holder: value.capitalize() for holder, value in dealt_teams(setting).items()}
    return holders(setting) | teams


def dealt_teams(setting: Setting) -> dict[str, str]:
    """The values of the label that says the sides, by names such as `team_crew`."""
    figures = label_figures(setting, "win").items()
    return {
        name.removesuffix("_win"): value
        for name, (label, value) in figures
        if label == setting.side_label
    }


def label_figures(setting: Setting, column: str = "") -> dict[str, tuple[str, str]]:
    """The label and the value of each figure such as `faction_grave_win`.

    They are of the `win` or the `score`, and by default of whichever is the goal.
    Only a dealt label has them: the win rate of a choice shows no cause.
    """
    found = {
        f"{label['name']}_{value}_{column or setting.result}": (label["name"], value)
        for label in setting.labels
        if not label.get("chosen") and len(label.get("values", ())) <= MOST_LABEL_VALUES
        for value in label.get("values", ())
    }
    taken = {*setting.metrics, *setting.seat_metrics}
    return {name: whose for name, whose in found.items() if name not in taken}


def holders(setting: Setting) -> dict[str, str]:
    """Who has a seat's metric: `seat0` and so on, and among rivals `player0`, each in words."""
    seats = {f"seat{seat}": f"Seat {seat}" for seat in range(setting.seats)}
    players = enumerate(setting.players if len(setting.strategies) > 1 else ())
    return seats | {f"player{index}": player for index, player in players}


def player_figures(setting: Setting, column: str = "") -> dict[str, str]:
    """The name of each distinct strategy's figure of `win` or `score`: by default, of the goal."""
    players, column = setting.players, column or setting.result
    return {player: f"player{players.index(player)}_{column}" for player in setting.strategies}


def side_name(setting: Setting, seat: int) -> str:
    """A seat's side in words: "Seat 1", "Seats 0 and 2" or "The team"."""
    if setting.cooperative:
        return "The team"
    *others, last = next(team for team in setting.teams if seat in team)
    return f"Seats {', '.join(map(str, others))} and {last}" if others else f"Seat {last}"


def per_deal(
    setting: Setting, games: pd.DataFrame, seats: pd.DataFrame, *, labels: bool = True
) -> dict[str, Parts]:
    """Every figure's parts, from tables of whole deals. Treat the arrays as read-only."""
    each = setting.rotations
    if len(games) % each or len(seats) != len(games) * setting.seats:
        raise ValueError("The tables must hold whole deals, with a row for every seat.")
    win = seats["win"].to_numpy(np.float64).reshape(-1, setting.seats)
    score = seats["score"].to_numpy().reshape(-1, setting.seats)

    parts = {f"seat{seat}_win": by_deal(win[:, seat], each) for seat in range(setting.seats)}
    parts |= {f"seat{seat}_score": by_deal(score[:, seat], each) for seat in range(setting.seats)}
    players = {}
    for player in setting.strategies:
        held = setting.players.count(player)
        own = (
            win if held == setting.seats else win * _is(seats["player"], player).reshape(win.shape)
        )
        players[player] = by_deal(_row_sums(own) / held, each)
    parts |= {f"player{index}_win": players[name] for index, name in enumerate(setting.players)}
    if not setting.has_even_share:
        parts |= _goal_parts(setting, seats)
    parts["turns"] = by_deal(games["turns"].to_numpy(), each)
    parts |= {f"end_{end}": by_deal(_is(games["end"], end), each) for end in setting.ends}
    if labels:
        parts |= _label_parts(setting, seats, "win")
    for metric in (*setting.metrics, *setting.seat_metrics):
        made = _metric_parts(setting, metric, games, seats)
        parts |= {name: part for name, part in made.items() if name == metric or name not in parts}
    return parts


def in_mirror(codes: NDArray[Any], teams: Sequence[Sequence[int]]) -> NDArray[np.bool_]:
    """Whether every side has a seat's value of a label. The last axis of `codes` is the seat.

    Such a game is won and lost by the same value, so it says nothing of how good that value is.
    """
    found = (codes >= 0) & (len(teams) > 1)
    for team in teams:
        found &= np.logical_or.reduce([codes == codes[..., [seat]] for seat in team])
    return found


def mirrored_seats(setting: Setting, seats: pd.DataFrame, label: str) -> NDArray[np.bool_]:
    """The rows that a label's win rates leave out. Seats that share a dealt side are no rivals."""
    if label == setting.side_label:
        return np.zeros(len(seats), np.bool_)
    codes = seats[label].cat.codes.to_numpy().reshape(-1, setting.seats)
    return in_mirror(codes, setting.teams).ravel()


def _goal_parts(setting: Setting, seats: pd.DataFrame) -> dict[str, Parts]:
    """The figures that only a game for score has, or one whose sides are dealt."""
    each, parts = setting.rotations, dict[str, Parts]()
    results = seats[setting.result].to_numpy(np.float64).reshape(-1, setting.seats)
    edges = over_even(setting, results)
    for index, player in enumerate(setting.players):
        is_own, held = (
            _is(seats["player"], player).reshape(edges.shape),
            setting.players.count(player),
        )
        parts[f"player{index}_{setting.result}"] = by_deal(_row_sums(results * is_own) / held, each)
        if setting.rivalry:
            parts[f"player{index}_over_even"] = by_deal(_row_sums(edges * is_own) / held, each)
    if setting.for_score:
        parts |= _label_parts(setting, seats, "score")
    if setting.cooperative:
        return parts
    parts |= {f"seat{seat}_over_even": by_deal(own, each) for seat, own in enumerate(edges.T)}
    if teams := dealt_teams(setting):
        label = seats[str(setting.side_label)]
        members = [_is(label, value).reshape(edges.shape) for value in teams.values()]
        with np.errstate(invalid="ignore"):  # A team is not in every game.
            means = np.array([_row_sums(results * own) / _row_sums(own) for own in members])
            even = np.nansum(means, axis=0) / np.count_nonzero(~np.isnan(means), axis=0)
        for team, own in zip(teams, means, strict=True):
            parts[f"{team}_over_even"] = by_deal(setting.sign * (own - even), each)
    return parts


def over_even(setting: Setting, results: Floats) -> Floats:
    """How much better each seat's side did than the average side. The last axis is the seats."""
    sides = np.stack([results[..., list(team)].mean(axis=-1) for team in setting.teams], axis=-1)
    edges: Floats = setting.sign * (sides - sides.mean(axis=-1, keepdims=True))
    return edges[..., [list(dict.fromkeys(setting.sides)).index(side) for side in setting.sides]]


def later_teammates(setting: Setting, seats: pd.DataFrame, label: str) -> NDArray[np.bool_]:
    """Where the label is a side, all its seats but the first. A team's win counts only once."""
    if label != setting.side_label:
        return np.zeros(len(seats), np.bool_)
    codes = seats[label].cat.codes.to_numpy().reshape(-1, setting.seats)
    follows = [(codes[:, :seat] == codes[:, [seat]]).any(axis=1) for seat in range(setting.seats)]
    return np.column_stack(follows).ravel()


def _label_parts(setting: Setting, seats: pd.DataFrame, column: str) -> dict[str, Parts]:
    figures, each = label_figures(setting, column), setting.rotations * setting.seats
    by_value: dict[tuple[str, str], Parts] = {}
    for label in dict.fromkeys(label for label, _ in figures.values()):
        values, deals = seats[label].cat.categories, len(seats) // each
        # A seat that has none of the values has the code -1, and goes in a first row of its own.
        codes = seats[label].cat.codes.to_numpy(np.int64) + 1
        cells = codes * deals + np.arange(len(seats)) // each
        left_out = mirrored_seats(setting, seats, label) | later_teammates(setting, seats, label)
        results = np.where(left_out & (column == "win"), np.nan, seats[column])
        won, finished = (
            np.bincount(cells, part, (len(values) + 1) * deals).reshape(-1, deals)[1:]
            for part in (np.nan_to_num(results), ~np.isnan(results))
        )
        by_value |= {(label, value): (won[row], finished[row]) for row, value in enumerate(values)}
    nobody = np.zeros(len(seats) // each)
    return {name: by_value.get(whose, (nobody, nobody)) for name, whose in figures.items()}


def _metric_parts(
    setting: Setting, metric: str, games: pd.DataFrame, seats: pd.DataFrame
) -> dict[str, Parts]:
    """A metric's mean and how often it happened, and each seat's and player's if they have it."""
    is_seats = metric in setting.seat_metrics
    values = (seats if is_seats else games)[metric].to_numpy()
    each = setting.rotations * (setting.seats if is_seats else 1)
    parts = {metric: by_deal(values, each)}
    if metric in setting.optional_metrics:
        parts[f"{metric}_happened"] = by_deal(~np.isnan(values), each)
    if is_seats:
        for seat in range(setting.seats):
            parts[f"seat{seat}_{metric}"] = by_deal(
                values[seat :: setting.seats], setting.rotations
            )
        for index, player in enumerate(setting.players if len(setting.strategies) > 1 else ()):
            own = np.where(_is(seats["player"], player), values, np.nan)
            parts[f"player{index}_{metric}"] = by_deal(own, each)
    return parts


def by_deal(values: NDArray[Any], rotations: int) -> Parts:
    """The sum and the count of the values that are not missing, in each deal."""
    rows = values.reshape(-1, rotations)
    sums = _row_sums(rows)
    if values.dtype.kind != "f" or not np.isnan(sums).any():
        return sums, np.broadcast_to(np.float64(rotations), sums.shape)
    missing = np.isnan(rows)
    rows = rows.copy()
    rows[missing] = 0
    return _row_sums(rows), _row_sums(~missing)


def _row_sums(rows: NDArray[Any]) -> Floats:
    # Several times faster than `sum(axis=1)` on rows this short.
    sums = rows[:, 0].astype(np.float64)
    for column in rows.T[1:]:
        sums += column
    return sums


def _is(column: "pd.Series[Any]", category: str) -> NDArray[np.bool_]:
    return np.asarray(column.array == category, np.bool_)
