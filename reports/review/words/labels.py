"""Does a faction, a secret rule or any other label of a seat go with winning?"""

from collections.abc import Iterator
from dataclasses import replace

from reports.documents.cards.matchups import caveats, does, headline, matchups_section, number
from reports.documents.document import Block, Command, Note, Section
from reports.documents.run import label_section
from reports.review.evidence import Evidence
from reports.review.findings.finding import Finding, Kind
from reports.review.words.answer import Answer, Teller, Told, with_players
from reports.text import answers, goals
from reports.text.wording import capital, percent, spaced

MATCHUPS = "Which beats which?"


def _question(label: str) -> str:
    return f"Does the {spaced(label)} matter?"


def _gap(evidence: Evidence, finding: Finding) -> Told:
    about, setting = finding.subjects, evidence.setting
    best, worst = (goals.result(setting, finding.figures[end]) for end in ("best", "worst"))
    size = goals.size(setting, finding.figure.value)
    title = f"The {spaced(about['label'])} goes with a gap of {size}"
    detail = (
        f"{with_players(evidence, finding)}, {spaced(about['best'])} {goals.gets(setting, best)} "
        f"and {spaced(about['worst'])} {worst}."
    )
    detail += " Players chose it, so this shows no cause." * about["chosen"]
    return Told(title, detail, _question(about["label"]))


def _matchup(evidence: Evidence, finding: Finding) -> Told:
    entrant, rival = (spaced(finding.subjects[side]) for side in ("entrant", "rival"))
    assert evidence.matchups
    setting, grid = evidence.setting, evidence.matchups.grid
    where = "against" if grid.sides == 2 else "at a table with"
    title = f"{capital(entrant)} {does(setting, finding.figure.value)} {where} {rival}"
    result = f"it wins {number(setting, finding.figure)}, where {percent(grid.even)} is even"
    if setting.for_score:
        result = (
            f"it does better than the table's average by {goals.change(setting, finding.figure)}"
        )
    detail = f"{with_players(evidence, finding)} and the seats balanced, {result}."
    return Told(title, detail, MATCHUPS)


TELLERS: dict[Kind, Teller] = {Kind.LABEL_GAP: _gap, Kind.MATCHUP: _matchup}


def label_answers(evidence: Evidence) -> Iterator[Answer]:
    main = evidence.main.tally
    for index, label in enumerate(one["name"] for one in main.setting.labels):
        section = replace(label_section(main, index), title=_question(label))
        yield Answer(_question(label), f"{answers.label_answer(main, label)}.", [section])
    if evidence.matchups:
        grid, command = evidence.matchups.grid, Command(str(evidence.matchups.command))
        blocks: list[Block] = [
            *map(Note, caveats(main.setting, grid)),
            *matchups_section(main.setting, grid).blocks,
            command,
        ]
        yield Answer(MATCHUPS, f"{headline(main.setting, grid)}.", [Section(MATCHUPS, blocks)])
