"""Telling honest ties from teams that a game does not declare, by who shares the wins."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from reports.stats.estimates import Ratio
from reports.stats.setting import Setting

FEWEST_SHARED = 8  # Games with a shared win, before anything is made of their pattern.
FEWEST_WITHOUT_LABEL = 20
MISSING_DRAWS = 7  # So many would be expected, and there are none by chance once in 1,000 times.


class UndeclaredTeams(NamedTuple):
    label: str | None
    """The label whose values are the teams, if one is."""
    wins: Mapping[str, float]
    """With a label: each value's share of the games that were not drawn."""


def winner_counts(setting: Setting, seats: pd.DataFrame) -> dict[str, Ratio]:
    """Games by their number of winners, and by the value of each label that just the winners had.

    They are kept beside the figures' sums. A game that declares sides, or has two seats, has none.
    """
    if setting.seats < 3 or len(setting.teams) < setting.seats or setting.side_label:
        return {}
    won = (seats["win"].to_numpy() > 0).reshape(-1, setting.seats)
    sizes = won.view(np.uint8) @ np.ones(setting.seats, np.uint8)
    counts = {f"winners:{size}": games for size, games in enumerate(np.bincount(sizes)) if size}
    for label in (label["name"] for label in setting.labels):
        codes = seats[label].cat.codes.to_numpy().reshape(won.shape)
        winning = codes[np.arange(len(won)), won.argmax(axis=1)]
        is_team = ((codes == winning[:, None]) == won).all(axis=1) & (winning >= 0)
        by_value = np.bincount(winning[is_team & (sizes < setting.seats)])
        for value, games in zip(seats[label].cat.categories, by_value, strict=False):
            counts[f"winners:{label}={value}"] = games
    played = len(won)
    return {
        name: Ratio(played, float(games), played, float(games), float(games), played)
        for name, games in counts.items()
        if games
    }


def undeclared_teams(setting: Setting, sums: Mapping[str, Ratio]) -> UndeclaredTeams | None:
    """What `winner_counts` show, if the seats seem to win in teams."""

    def games(key: object) -> float:
        return sums.get(f"winners:{key}", Ratio()).y

    seats = setting.seats
    decided = sum(map(games, range(1, seats)))
    shared, all_but_one = decided - games(1), games(seats - 1)
    if shared < FEWEST_SHARED:
        return None
    for label in setting.labels:
        wins = {value: games(f"{label['name']}={value}") for value in label.get("values", ())}
        if sum(wins.values()) == decided:
            return UndeclaredTeams(label["name"], {v: n / decided for v, n in wins.items() if n})
    # Honest ties get rarer as they take in more seats. A game that has only a loser has no teams.
    if not games(1):
        in_teams = all_but_one < shared
    elif seats > 3:
        in_teams = all_but_one == shared
    else:
        in_teams = not games(seats) and shared * shared / decided / seats >= MISSING_DRAWS
    return UndeclaredTeams(None, {}) if in_teams and shared >= FEWEST_WITHOUT_LABEL else None
