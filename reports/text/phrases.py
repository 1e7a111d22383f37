"""Words for named figures and for changed rules, shared by the studies that change rules."""

import math
from collections.abc import Mapping
from typing import Any

from reports.stats.figures import label_figures, side_name
from reports.stats.setting import UNFINISHED, Setting
from reports.text.wording import Number, listed, spaced


class Brief(Number):
    """An estimate for a crowded table: "53.6% (±0.3)", by its interval's longer arm."""

    @property
    def interval(self) -> str:
        reach = self.estimate.reach
        return "±" + self._digits(reach).lstrip("+") if 0 < reach < math.inf else ""


def subject(setting: Setting, name: str) -> str:
    """A figure as part of a sentence: "seat 0's win rate"."""
    score = setting.score_name
    mean_of = "the mean of " * (setting.for_score and not score.endswith("score"))  # Of a plural.
    for seat in range(setting.seats):
        if name == f"seat{seat}_win":
            side = side_name(setting, seat).lower()
            return f"the win rate of {side}" if side.startswith("seats") else f"{side}'s win rate"
        if name == f"seat{seat}_score":
            if setting.for_score and setting.cooperative:
                return f"the mean {score}" if not mean_of else f"the mean of the {score}"
            return f"{mean_of}seat {seat}'s {score}"
        if name == f"player{seat}_win":
            return f"the win rate of {setting.players[seat]}"
        if name == f"player{seat}_score":
            return f"{mean_of}the {score} of {setting.players[seat]}"
        if name == f"seat{seat}_over_even":
            return f"the edge of {side_name(setting, seat).lower()}"
    for column, words in (("win", "the win rate"), ("score", f"{mean_of}the {score}")):
        if whose := label_figures(setting, column).get(name):
            return f"{words} of {spaced(whose[0])} {whose[1]}"
    if name == f"end_{UNFINISHED}":
        return "the share of unfinished games"
    if name in setting.metrics or name in setting.seat_metrics:
        return f"the mean of {name}"
    if (metric := name.removesuffix("_happened")) in setting.optional_metrics:
        whole = "seats" if metric in setting.seat_metrics else "games"
        return f"the share of {whole} that have a {metric}"
    if name.startswith("end_") and name[4:] in setting.ends:
        return f"the share of {name[4:]} endings"
    return "the length in turns" if name == "turns" else f"the mean of {name}"


def assigned(values: Mapping[str, Any]) -> list[str]:
    """Each value as it would be typed: "target=15"."""
    return [f"{name}={rule_text(value)}" for name, value in values.items()]


def rules_text(values: Mapping[str, Any]) -> str:
    return ", ".join(assigned(values))


def players_text(setting: Setting) -> str:
    """Who played: "greedy in every seat", or "greedy and random"."""
    if len(setting.strategies) > 1:
        return listed(setting.strategies)
    return setting.players[0] + (" in every seat" if setting.seats > 1 else "")


def rule_text(value: Any) -> str:
    """A rule's value as it would be typed after `--set`."""
    if isinstance(value, list | tuple):
        return ",".join(map(rule_text, value))
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
