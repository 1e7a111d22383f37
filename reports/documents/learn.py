"""The document of `learn`: how strong the player is, and how it plays."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING

from reports.documents.background import framed
from reports.documents.document import Block, Cell, DataTable, Document, Note, Plot, Section
from reports.stats.estimates import Estimate, wilson
from reports.stats.learning import STAGES, Choice, Learning, Showing, Strength, Style
from reports.stats.setting import Setting
from reports.text import goals
from reports.text.wording import Number, capital, count, listed, percent, spaced

if TYPE_CHECKING:
    from reports.charts.common import Chart

MOST_NAMED = 4  # Moves in a sentence.
MOST_AVOIDED = 10
MOST_SHOWN = 16  # Rows of the plot, and of the table in a terminal.
MANY_UNFINISHED = 0.01


def learn_document(setting: Setting, learning: Learning) -> Document:
    lead: list[Block] = [*_plan(learning.style), *map(Note, _caveats(setting, learning))]
    if learning.player:
        lead.append(f"To play with it, give any command -p {learning.player}")
    sections = [
        Section("Strength", _strength(setting, learning)),
        Section("How it plays", _style(learning)),
        Section("Every choice", _every_choice(learning.style), terminal=False, folded=True),
    ]
    played = f"{count(learning.games, 'game')} of training"
    return framed(setting, _headline(setting, learning), lead, sections, played=played)


def _even(setting: Setting) -> float:
    return 1 / len(setting.teams)


def _by_score(setting: Setting, learning: Learning) -> bool:
    return setting.for_score or learning.goal == "score"


def _result(setting: Setting, learning: Learning, showing: Showing) -> Number:
    if _by_score(setting, learning):
        return Number(showing.score.mean())
    return Number(showing.win.share(), "share")


def _merit(setting: Setting, learning: Learning, showing: Showing) -> Estimate:
    """The result, signed so that more is better."""
    return _result(setting, learning, showing).estimate.scaled(setting.sign)


def _toughest(setting: Setting, learning: Learning) -> Strength:
    def toughness(one: Strength) -> float:
        theirs = _merit(setting, learning, one.rivals).value if one.rivals else 0.0
        return theirs - _merit(setting, learning, one.own).value

    return learning.strength[0] if learning.against else max(learning.strength, key=toughness)


def _headline(setting: Setting, learning: Learning) -> str:
    one, by_score = _toughest(setting, learning), _by_score(setting, learning)
    units = replace(setting, goal="high_score") if by_score else setting
    does = goals.gets(units, _result(setting, learning, one.own))
    toughest = ", the toughest of its rivals" * (len(learning.strength) > 1)
    if one.rivals is None:
        even = f" An even share is {percent(_even(setting))}." * (len(setting.teams) > 2)
        return f"The learned player {does} against {one.rival}{toughest}.{even}"
    theirs = _result(setting, learning, one.rivals)
    if setting.cooperative and setting.seats == 1:
        return f"The learned player {does}, and {one.rival} {theirs}."
    if setting.cooperative:
        return f"A learned team {does}, and a team of {one.rival} {theirs}."
    if not learning.against:
        instead = f"In its place, {one.rival} itself {goals.gets(units, theirs)}."
        return f"The learned player {does} against {one.rival}{toughest}. {instead}"
    own, usual = (_merit(setting, learning, showing) for showing in (one.own, one.rivals))
    if own.low <= usual.high:
        return f"No way to exploit {one.rival} was found: the player trained against it {does}."
    gain, reach = own.value - usual.value, math.hypot(own.reach, usual.reach)
    size, low, high = (goals.size(units, gain + step) for step in (0, -reach, reach))
    low, high = low.split()[0], high.split()[0]
    return (
        f"{one.rival} can be exploited by at least {size}{' a game' * by_score} ({low} to {high}): "
        f"a player trained against it {does}."
    )


def _caveats(setting: Setting, learning: Learning) -> list[str]:
    one, caveats = _toughest(setting, learning), list(learning.notes)
    if learning.still_improving:
        caveats.append(
            f"It may still have been improving when training ended. "
            f"Try -n {4 * learning.games} for a stronger player."
        )
    par = _merit(setting, learning, one.rivals).low if one.rivals else _even(setting)
    is_for_goal = setting.for_score or learning.goal == "win"
    if not learning.against and is_for_goal and _merit(setting, learning, one.own).high < par:
        caveats.append(
            f"{one.rival} is the stronger player here, so trust its figures more. A game that "
            "needs looking ahead may suit search:follow=learned."
        )
    unfinished = max(learning.strength, key=lambda one: one.own.unfinished.value)
    if (share := unfinished.own.unfinished.value) > MANY_UNFINISHED:
        whose = "its games" if setting.cooperative else f"its games against {unfinished.rival}"
        counted = "count as they stood" if setting.for_score else "are in no win rate"
        caveats.append(f"{percent(share)} of {whose} were unfinished, and {counted}.")
    return caveats


def _name(choice: Choice) -> str:
    return spaced(choice.kind) + (f" {choice.card}" if choice.card else "")


def _stages(style: Style) -> list[str]:
    firsts = [1, *(end + 1 for end in style.stage_ends)]
    spans = [
        f"turns {first} to {last}" if last > first else f"turn {first}"
        for first, last in zip(firsts, style.stage_ends, strict=False)
    ]
    return [*spans, f"from turn {firsts[-1]}"]


def _plan(style: Style) -> list[str]:
    """Its play in a few sentences."""
    sentences = []
    for stage, turns in enumerate(_stages(style)):
        if liked := style.favoured(stage)[:MOST_NAMED]:
            moves = [f"{_name(one)} ({style.times(one.by_stage[stage]):.1f})" for one in liked]
            sentences.append(f"{capital(STAGES[stage])} game, {turns}: {listed(moves)}.")
    if sentences:
        sentences.insert(0, "What it favours, with the times that one seat does so in a game:")
    if shunned := style.avoided():
        more = [f"{len(shunned) - MOST_AVOIDED} more"] * (len(shunned) > MOST_AVOIDED)
        sentences.append(f"It avoids: {listed([*map(_name, shunned[:MOST_AVOIDED]), *more])}.")
    return sentences


def _strength(setting: Setting, learning: Learning) -> list[Block]:
    def row(name: str, showing: Showing) -> list[Cell]:
        wins = [Number(showing.win.share(), "share")] * setting.has_winners
        return [name, *wins, Number(showing.score.mean())]

    if setting.cooperative:
        rows = [row("learned", learning.strength[0].own)]
        rows += [row(one.rival, one.rivals) for one in learning.strength if one.rivals]
    else:
        rows = [row(one.rival, one.own) for one in learning.strength]
    columns = [
        "Team" if setting.cooperative else "Against",
        *["Wins"] * setting.has_winners,
        capital(setting.score_name),
    ]
    blocks: list[Block] = [DataTable(columns, rows)]
    if learning.curve:
        blocks += _curve(setting, learning)
    if learning.mixes:
        blocks.append("It mixes its moves, since a rival could exploit a fixed choice.")
    return blocks


def _curve(setting: Setting, learning: Learning) -> list[Block]:
    curves = defaultdict[str, list[tuple[int, Estimate]]](list)
    rows = defaultdict[int, list[Cell]](list)
    for point in learning.curve:
        result = _result(setting, learning, point.own)
        name = "the team" if point.rival is None else f"against {point.rival}"
        curves[name].append((point.games, result.estimate))
        rows[point.games].append(Number(Estimate(*[result.estimate.value] * 3), result.unit))
    state = "may still have been improving" if learning.still_improving else "had levelled off"
    title = f"After {count(learning.games, 'game')} it {state}"
    is_win = not _by_score(setting, learning)
    label, even = "Wins" if is_win else capital(setting.score_name), _even(setting)

    def draw() -> "Chart":
        from reports.charts.learn import curve_plot

        fair = even if setting.has_even_share and is_win and not setting.cooperative else None
        return curve_plot(title, curves, label, "share" if is_win else "number", fair)

    table = [[games, *results] for games, results in rows.items()]
    return [
        Plot("curve", f"{label} by games of training. {title}.", draw),
        DataTable(["Games", *map(capital, curves)], table, f"{label} as it learned"),
    ]


def _by_use(style: Style) -> list[Choice]:
    return sorted(style.choices, key=lambda one: -one.taken.y)


def _table(style: Style, choices: list[Choice], caption: str = "") -> DataTable:
    rows: list[list[Cell]] = [
        [
            _name(one),
            round(style.times(one.taken), 2),
            Number(style.share(one.taken), "share"),
            *(
                Number(Estimate(*[taken.value] * 3), "share", 0) if taken.x else None
                for taken in one.by_stage
            ),
        ]
        for one in choices
    ]
    columns = ["Move", "Times a game", "Taken when offered", *map(capital, STAGES)]
    return DataTable(columns, rows, caption, sortable=True)


def _style(learning: Learning) -> list[Block]:
    style = learning.style
    if not style.choices:
        return ["It never had a choice to make."]
    shown = _by_use(style)[:MOST_SHOWN]
    firsts = [_name(liked[0]) for stage in range(len(STAGES)) if (liked := style.favoured(stage))]
    title = "It favours " + ", then ".join(dict.fromkeys(firsts)) if firsts else "What it takes"

    def draw() -> "Chart":
        from reports.charts.learn import choices_plot

        stages = [f"{capital(a)}\n{b}" for a, b in zip(STAGES, _stages(style), strict=True)]
        rows = {_name(one): [taken.value for taken in one.by_stage] for one in shown}
        return choices_plot(title, stages, rows)

    openings: list[list[Cell]] = [
        [moves, Number(wilson(times, style.seats_played), "share")]
        for moves, times in style.openings
    ]
    return [
        f"Against {learning.against or 'itself'}. Moves that were forced are not counted.",
        DataTable(["A seat's first two choices", "Share of games"], openings, "Openings"),
        Plot("choices", f"{title}.", draw),
        _table(style, shown, "Its commonest choices"),
    ]


def _every_choice(style: Style) -> list[Block]:
    return [_table(style, _by_use(style))] if len(style.choices) > MOST_SHOWN else []
