"""Does a faction, a secret rule or any other label of a seat go with winning?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Any

from reports.documents.cards.matchups import caveats, does, headline, matchups_section, number
from reports.documents.document import Cell, Command, DataTable, Note, Section
from reports.documents.run import label_section
from reports.review.answer import Answer, Telling, small_plot, spelt, with_players
from reports.review.edges import Edge, label_results
from reports.review.evidence import Evidence, Matchups, Repeat
from reports.review.finding import Finding, Gauge, gap, graded
from reports.stats.estimates import ALPHA, Estimate
from reports.stats.tally import Tally
from reports.text import answers, goals
from reports.text.wording import Number, Unit, capital, spaced

MATCHUPS = "Which beats which?"


GRAVE_GAP = 0.15
NOTABLE_EDGE, GRAVE_EDGE = 0.05, 0.12  # Of a matchup: 55 to 45, and 62 to 38.
MOST_MATCHUPS = 3


def _question(label: str) -> str:
    return f"Does the {spaced(label)} matter?"


def _find(evidence: Evidence) -> Iterator[Finding]:
    """A lopsided matchup of the value that stands out is a symptom of that."""
    gaps = list(_gaps(evidence))
    matches = list(_lopsided(evidence, evidence.matchups)) if evidence.matchups else []
    for one in gaps:
        is_label = (
            evidence.matchups and one.subject and one.subject.label == evidence.matchups.grid.label
        )
        own = [match for match in matches if is_label and one.about[0] in match.about]
        matches = [match for match in matches if match not in own]
        yield replace(one, symptoms=tuple(own))
    yield from matches


def _gaps(evidence: Evidence) -> Iterator[Finding]:
    main, has_chosen = evidence.main, False
    for declared in () if main.tally.undeclared_teams else main.setting.labels:
        label, chosen = declared["name"], bool(declared.get("chosen"))
        results = _corrected(main.tally, label)
        # What players choose shows no cause, so one such finding is enough. The verdict on
        # fairness covers the sides.
        if len(results) < 2 or (has_chosen if chosen else declared.get("side")):
            continue
        best = max(results, key=lambda value: results[value].low)
        worst = min(results, key=lambda value: results[value].high)
        if gap(results[best], results[worst]).low > 2 * evidence.margin:
            has_chosen |= chosen
            yield _gap(evidence, label, best, worst, chosen)


def _corrected(tally: Tally, label: str) -> dict[str, Estimate]:
    return label_results(tally, label, ALPHA / max(len(label_results(tally, label)), 1))


def _gap(evidence: Evidence, label: str, best: str, worst: str, chosen: bool) -> Finding:
    main, setting = evidence.main, evidence.setting
    results = _corrected(main.tally, label)
    spread, middle = (
        gap(results[best], results[worst]),
        median(one.value for one in results.values()),
    )
    # The one that is further from the rest is at fault, and the stronger if there is little in it.
    is_weak = middle - results[worst].value > 1.5 * (results[best].value - middle) + 1e-9
    own, other = (worst, best) if is_weak else (best, worst)
    shown = {
        value: one.scaled(setting.sign) for value, one in label_results(main.tally, label).items()
    }
    first, second = (goals.level(setting, round(shown[value].value, 2)) for value in (own, other))
    who = "A team with" if setting.cooperative else "A player with"
    detail = (
        f"{who} {spelt(own)} {goals.gets(setting, first)}, and one with {spelt(other)} {second}."
    )
    rows = sorted(
        shown.items(), key=lambda row: -row[1].value * setting.sign * (-1 if is_weak else 1)
    )
    options: dict[str, Any] = {"unit": goals.result_unit(setting)}
    if setting.has_even_share and not setting.cooperative:
        options |= {"fair": main.tally.even(), "fair_label": "fair"}

    def read(repeat: Repeat) -> Estimate:
        again = _corrected(repeat.runs[main.number], label)
        return gap(again[best], again[worst])

    title = f"The {spelt(own)} {spaced(label)} is too {'weak' if is_weak else 'strong'}"
    return Finding(
        "labels",
        label,
        "low" if chosen else graded(spread.value / evidence.scale, 0, GRAVE_GAP),
        spread.low / evidence.scale,
        spread,
        str(main.command),
        f"The choice of {spaced(label)} goes with winning" if chosen else title,
        detail + " Players chose it, so this shows no cause." * chosen,
        f"{with_players(setting)}, {spelt(own)} "
        f"{goals.gets(setting, goals.result(setting, shown[own]))} "
        f"and {spelt(other)} {goals.result(setting, shown[other])}.",
        _question(label),
        "" if chosen else f"Make {spelt(own)} {'stronger' if is_weak else 'weaker'}.",
        about=(own,),
        plot=small_plot(
            f"By {spaced(label)}",
            [(spelt(value), result) for value, result in rows],
            goals.result_heading(setting),
            [spelt(own)],
            **options,
        ),
        gauge=Gauge((main,), read, low=2 * evidence.margin, unit=goals.change_unit(setting)),
        subject=None if chosen else Edge(label=label, value=own),
    )


def _lopsided(evidence: Evidence, matchups: Matchups) -> Iterator[Finding]:
    grid, setting = matchups.grid, evidence.setting
    unit: Unit = "change" if setting.for_score else "share"
    for entrant, rival, win, *_ in grid.uneven[:MOST_MATCHUPS]:
        size, where = (
            (win.value - grid.even) / evidence.scale,
            "against" if grid.sides == 2 else "at a table with",
        )
        read = partial(_matchup_again, entrant, rival)
        detail = f"{spelt(entrant)} {does(setting, round(win.value, 2))} {where} {spelt(rival)}."
        rows = [
            (spelt(one.rival), one.win)
            for one in grid.matches
            if one.entrant == entrant != one.rival
        ]
        options: dict[str, Any] = {"unit": unit, "fair": grid.even, "fair_label": "fair"}
        yield Finding(
            "matchups",
            f"against {rival}",
            graded(size, NOTABLE_EDGE, GRAVE_EDGE),
            size,
            win,
            str(matchups.command),
            f"{spelt(entrant)} beats {spelt(rival)}",
            detail,
            f"{with_players(setting)} and the seats balanced, it is {number(setting, win)}.",
            MATCHUPS,
            about=(entrant, rival),
            plot=small_plot(
                f"{spelt(entrant)} {where} each",
                rows,
                goals.result_heading(setting),
                [spelt(rival)],
                **options,
            ),
            gauge=Gauge(("labels",), read, grid.even + grid.margin, unit=unit, neutral=grid.even),
        )


def _matchup_again(entrant: str, rival: str, repeat: Repeat) -> Estimate:
    matches = repeat.matchups.matches if repeat.matchups else ()
    return {(one.entrant, one.rival): one.win for one in matches}[entrant, rival]


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
    main, setting = evidence.main.tally, evidence.setting
    for index, label in enumerate(one["name"] for one in setting.labels):
        blocks = list(label_section(main, index).blocks)
        if setting.cooperative and len(values := label_results(main, label)) > 1:
            unit, heading = goals.change_unit(setting), capital(spaced(label))
            rows: list[list[Cell]] = [
                [spelt(one), Number(Edge(label=label, value=one).size(main), unit)]
                for one in values
            ]
            caption = (
                f"What each is worth to a team, over the average, in {goals.scale_name(setting)}"
            )
            blocks.append(DataTable([heading, "Worth"], rows, caption, sortable=True))
        section = Section(_question(label), blocks)
        yield Answer(_question(label), f"{answers.label_answer(main, label)}.", [section])
    if evidence.matchups:
        grid, command = evidence.matchups.grid, Command(str(evidence.matchups.command))
        blocks = [
            *map(Note, caveats(main.setting, grid)),
            *matchups_section(main.setting, grid).blocks,
            command,
        ]
        yield Answer(MATCHUPS, f"{headline(main.setting, grid)}.", [Section(MATCHUPS, blocks)])


TELLING = Telling(_answers, _find)
