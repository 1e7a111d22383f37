"""What to print on the box of a solo or co-operative game: the levels, and how teams lose."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from reports.documents.document import Block, Cell, Command, DataTable, Section
from reports.review.answer import Answer, Telling, share, small_plot, spelt, with_players
from reports.review.evidence import Evidence
from reports.review.finding import Finding
from reports.stats.estimates import Estimate, wilson
from reports.stats.grid import Grid
from reports.stats.setting import Setting
from reports.text import goals
from reports.text.phrases import rule_text
from reports.text.wording import capital, listed, percent, spaced

QUESTION, LOSSES = "Which levels should the box offer?", "How and when do teams lose?"
SKILL = "player0.skill"
SKILLS = {"Newcomers": 0.5, "Practised": 0.8, "Experts": 1.0}
LEVELS = {"easy": ("Newcomers", 0.6), "normal": ("Practised", 0.5), "hard": ("Experts", 0.4)}
"""Whom each is for, and how often they should win."""
FAR_OFF, ROUGH = 0.1, 0.07

Results = dict[tuple[int, Any], dict[str, Estimate]]
"""By table size and level, and then by skill."""


def _results(grid: Grid) -> tuple[str, Results]:
    rule = next((name for name in grid.axes if name not in (SKILL, "seats")), "")
    names, found = {skill: name for name, skill in SKILLS.items()}, Results()
    for point in grid.played:
        assert point.tally
        where = point.tally.setting.seats, point.rules.get(rule)
        found.setdefault(where, {})[names[point.rules[SKILL]]] = point.tally.result()
    return rule, found


def _is_rough(results: Results, seats: int) -> bool:
    cells = (own.values() for (size, _), own in results.items() if size == seats)
    return any(win.reach > ROUGH for own in cells for win in own)


def recommended(results: Results, seats: int) -> dict[str, Any]:
    """The three levels, in order, at which those whom they are for come nearest to their aims."""
    from scipy.special import expit, logit

    levels = [level for size, level in results if size == seats]

    wins = np.array([[results[seats, level][who].value for who in SKILLS] for level in levels])
    if len(levels) >= len(LEVELS) and _is_rough(results, seats):
        # Few games are pooled: each level is taken to cost the same odds at every skill.
        odds, steps = (
            logit(np.nan_to_num(wins).clip(0.03, 0.97)),
            np.arange(len(levels)) - (len(levels) - 1) / 2,
        )
        slope = steps @ odds.mean(axis=1) / (steps @ steps)
        wins = expit(odds.mean(axis=0) + slope * steps[:, None])

    def miss(chosen: Sequence[Any]) -> float:
        pairs = enumerate(zip(chosen, LEVELS.values(), strict=True))
        return float(
            sum((wins[levels.index(level), at] - aim) ** 2 for at, (level, (_, aim)) in pairs)
        )

    best = min(combinations(levels, len(LEVELS)), key=miss, default=())
    return dict(zip(LEVELS, best, strict=False))


def _find(evidence: Evidence) -> Iterator[Finding]:
    grid, setting = evidence.difficulty.skills, evidence.setting
    if grid is None or setting.for_score or setting.doubt:
        return
    rule, results = _results(grid)
    if not (levels := recommended(results, setting.seats)):
        return
    rows = [
        (f"{capital(name)}: {who.lower()}", results[setting.seats, levels[name]][who])
        for name, (who, _) in LEVELS.items()
    ]
    easy, normal, hard = (percent(round(win.value, 2)) for _, win in rows)
    is_hard, is_easy = (
        rows[0][1].high < LEVELS["easy"][1] - FAR_OFF,
        rows[-1][1].low > LEVELS["hard"][1] + FAR_OFF,
    )
    tried = [level for size, level in results if size == setting.seats]
    more = " Even the easiest is hard for newcomers: add an easier level." * (
        is_hard and levels["easy"] == tried[0]
    )
    more += " Even the hardest is easy for experts: add a harder level." * (
        is_easy and levels["hard"] == tried[-1]
    )
    rough = " These figures are rough, as few games were played." * _is_rough(
        results, setting.seats
    )
    values = listed(map(rule_text, levels.values()))
    yield Finding(
        *("difficulty", "levels", "low", 0.4, rows[1][1], grid.setting.command),
        f"{capital(spaced(rule))} {values} make good levels"
        if not more
        else "The levels do not suit everyone",
        f"At a table of {setting.seats}, newcomers win {easy} on easy, a practised team {normal} "
        "on "
        f"normal, and experts {hard} on hard.{rough}",
        f"{with_players(grid.setting)}, at a skill of {listed(map(str, SKILLS.values()))}: "
        f"{listed(str(share(win)) for _, win in rows)}.",
        QUESTION,
        f"Print {spaced(rule)} {values} as easy, normal and hard.{more}",
        (rule,),
        plot=small_plot(
            "Who wins each level", rows, "Wins", [name for name, _ in rows], limits=(0, 1)
        ),
    )


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
    if grid := evidence.difficulty.skills:
        yield _levels_answer(evidence.setting, grid)
    if losses := {end: own for end, own in evidence.difficulty.losses.items() if own.counts}:
        lost = {end: sum(own.counts.values()) for end, own in losses.items()}
        order, total = sorted(lost, key=lambda end: -lost[end]), sum(lost.values())
        rows: list[list[Cell]] = [
            [
                spelt(end),
                share(wilson(lost[end], total)),
                *map(losses[end].quantile, (0.05, 0.5, 0.95)),
            ]
            for end in order
        ]
        line = (
            f"{percent(round(lost[order[0]] / total, 2))} of the games that are lost end as "
            f'"{spaced(order[0])}", typically on turn {losses[order[0]].quantile(0.5):g}.'
        )
        columns = ["Ending", "Share of losses", "An early turn", "Typical", "A late one"]
        yield Answer(LOSSES, capital(line), [Section(LOSSES, [DataTable(columns, rows)])])


def _levels_answer(setting: Setting, grid: Grid) -> Answer:
    rule, results = _results(grid)
    sizes = dict.fromkeys(seats for seats, _ in results)
    levels = {seats: {} if setting.for_score else recommended(results, seats) for seats in sizes}
    rows: list[list[Cell]] = [
        [
            seats,
            *[rule_text(level)] * bool(rule),
            *(goals.result(setting, own[who]) for who in SKILLS),
            next((name for name, value in levels[seats].items() if value == level), ""),
        ]
        for (seats, level), own in results.items()
    ]
    line = " ".join(
        f"For {seats}: {rule} {listed(map(rule_text, own.values()))} as easy, normal and hard."
        for seats, own in levels.items()
        if own
    )
    given = results.get((setting.seats, setting.rules.get(rule))) or next(iter(results.values()))
    ends = [goals.level(setting, round(given[who].value, 2)) for who in SKILLS]
    line = line or f"Newcomers {goals.gets(setting, ends[0], plural=True)}, and experts {ends[-1]}."
    blocks: list[Block] = [
        line,
        DataTable(["Players", *[capital(spaced(rule))] * bool(rule), *SKILLS, "Print as"], rows),
        "Newcomers and practised players are the same player as the experts, made to err at a "
        f"skill of {listed(map(str, list(SKILLS.values())[:-1]))}. `playtests` finds the skill "
        "that plays like your own testers.",
        Command(grid.setting.command),
    ]
    return Answer(QUESTION, line, [Section(QUESTION, blocks)])


TELLING = Telling(_answers, _find)
