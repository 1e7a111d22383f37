"""Where do points come from, for winners and for the others?"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from reports.charts.palette import BLUE, GREY
from reports.documents.document import Block, Cell, DataTable, Plot, Section
from reports.review.answer import Answer, Telling, intervals, share, with_players
from reports.review.evidence import Evidence
from reports.review.finding import Finding
from reports.stats.estimates import Ratio
from reports.stats.setting import Setting
from reports.text import goals
from reports.text.wording import Number, capital, percent, spaced

QUESTION = "Where do points come from?"
DECIDES, NEVER_MATTERS = 0.9, 0.02
FEWEST_SOURCES = 3  # For one to be said to decide the game.
ADDS_UP = 0.99


class Source(NamedTuple):
    winners: Ratio
    others: Ratio
    leader_wins: Ratio
    """Of the games in which one seat had most of it."""
    swings: Ratio
    """The games that would have had another winner without it."""


class Scoring(NamedTuple):
    sources: dict[str, Source]
    adds_up: Ratio
    """The seats whose sources add up to their scores."""


def _name(setting: Setting, metric: str) -> str:
    return capital({**setting.metrics, **setting.seat_metrics}[metric] or spaced(metric))


def _are_points(setting: Setting, scoring: Scoring) -> bool:
    return bool(setting.sources) or scoring.adds_up.value >= ADDS_UP


def _plot(setting: Setting, scoring: Scoring, title: str) -> Plot:
    rows = [
        (f"{capital(spaced(name))}: {who}", sums.mean())
        for name, source in list(scoring.sources.items())[:8]
        for who, sums in (("winners", source.winners), ("others", source.others))
    ]
    return intervals(
        "scoring", title, rows, "In a game", unit="number", colours=[BLUE, GREY] * 8, name_width=30
    )


def _find(evidence: Evidence) -> Iterator[Finding]:
    scoring, setting = evidence.of(Scoring), evidence.setting
    if not (scoring and _are_points(setting, scoring)):
        return
    for metric, source in scoring.sources.items():
        name, wins, swings = spaced(metric), source.leader_wins.share(), source.swings.share()
        if wins.low > DECIDES and len(scoring.sources) >= FEWEST_SOURCES:
            sort, figure, title = "decides", wins, f"The game is decided by {name}"
            detail = f"Whoever has the most {name} wins {percent(round(wins.value, 2))} of games."
            advice = f"If the rest is meant to matter, make it worth more beside {name}."
        elif swings.high < NEVER_MATTERS:
            sort, figure, title = "idle", swings, f"Scoring {name} hardly matters"
            detail = f"Without {name}, the winner would differ in {percent(swings.value)} of games."
            advice = f"Make {name} worth more, or spare players the counting."
        else:
            continue
        yield Finding(
            *("scoring", sort, "low", 0.04, figure, setting.command, title, detail),
            f"{with_players(setting)}, that is {share(figure)}. It shows no cause.",
            *(QUESTION, advice, (metric,)),
            plot=_plot(setting, scoring, "Winners and the others"),
        )


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
    if (scoring := evidence.of(Scoring)) is None:
        return
    setting, sources = evidence.setting, scoring.sources
    leads = {
        name: setting.sign * (one.winners.value - one.others.value) for name, one in sources.items()
    }
    known = {name: lead for name, lead in leads.items() if not math.isnan(lead)}
    title = "No game was won, or none was lost"
    if known:
        best = max(
            known,
            key=lambda name: known[name] if _are_points(setting, scoring) else abs(known[name]),
        )
        won, lost = (goals.digits(part.value) for part in sources[best][:2])
        title = f"Winners differ most in {spaced(best)}: {won} against {lost}"
    has_rivals = any(one.leader_wins.x for one in sources.values())
    rows: list[list[Cell]] = [
        [
            _name(setting, name),
            *(Number(part.mean()) for part in one[:2]),
            *(share(part.share()) for part in one[2:] if has_rivals),
        ]
        for name, one in sources.items()
    ]
    columns = ["Source", "Winners", "Others", *["Its leader wins", "Swings the game"] * has_rivals]
    blocks: list[Block] = [
        _plot(setting, scoring, title),
        DataTable(columns, rows, sortable=True),
        "This shows where winners' points come from, and not why they won."
        + " A winner here is a game in the top quarter of scores." * (not setting.has_winners)
        + " These are the game's metrics. Mark the parts of its score with `source=True`."
        * (not _are_points(setting, scoring)),
    ]
    yield Answer(QUESTION, f"{title}.", [Section(QUESTION, blocks)])


def _json(evidence: Evidence) -> dict[str, Any]:
    sources = scoring.sources if (scoring := evidence.of(Scoring)) else {}
    return {
        "scoring": [
            {"source": name, "winners": one.winners.mean(), "others": one.others.mean()}
            for name, one in sources.items()
        ]
    }


TELLING = Telling(_answers, _find, json=_json)
