"""Does a faction, a secret rule or any other label of a seat go with winning?"""

from collections.abc import Iterator
from dataclasses import replace

from reports.documents.cards.matchups import caveats, headline, matchups_section
from reports.documents.document import Block, Command, Note, Section
from reports.documents.run import label_section
from reports.review.evidence import Evidence
from reports.review.findings.finding import Finding, Kind
from reports.review.words.answer import Answer, Teller, Told, share, with_players
from reports.text import answers
from reports.text.wording import capital, percent, points, spaced

MATCHUPS = "Which beats which?"


def _question(label: str) -> str:
    return f"Does the {spaced(label)} matter?"


def _gap(evidence: Evidence, finding: Finding) -> Told:
    about, figures = finding.subjects, finding.figures
    title = f"The {spaced(about['label'])} goes with a gap of {points(finding.figure.value)}"
    detail = (
        f"{with_players(evidence, finding)}, {spaced(about['best'])} wins {share(figures['best'])} "
        f"and {spaced(about['worst'])} {share(figures['worst'])}."
    )
    detail += " Players chose it, so this shows no cause." * about["chosen"]
    return Told(title, detail, _question(about["label"]))


def _matchup(evidence: Evidence, finding: Finding) -> Told:
    entrant, rival = (spaced(finding.subjects[side]) for side in ("entrant", "rival"))
    where = "against" if len(evidence.setting.teams) == 2 else "at a table with"
    title = f"{capital(entrant)} wins {percent(finding.figure.value)} {where} {rival}"
    detail = (
        f"{with_players(evidence, finding)} and the seats balanced, it wins "
        f"{share(finding.figure)}, where {percent(1 / len(evidence.setting.teams))} is even."
    )
    return Told(title, detail, MATCHUPS)


TELLERS: dict[Kind, Teller] = {Kind.LABEL_GAP: _gap, Kind.MATCHUP: _matchup}


def label_answers(evidence: Evidence) -> Iterator[Answer]:
    main = evidence.main.tally
    for index, label in enumerate(one["name"] for one in main.setting.labels):
        section = replace(label_section(main, index), title=_question(label))
        yield Answer(_question(label), f"{answers.label_answer(main, label)}.", [section])
    if evidence.matchups:
        grid, command = evidence.matchups.grid, Command(str(evidence.matchups.command))
        blocks: list[Block] = [*map(Note, caveats(grid)), *matchups_section(grid).blocks, command]
        yield Answer(MATCHUPS, f"{headline(grid)}.", [Section(MATCHUPS, blocks)])
