"""Does a faction, a secret rule or any other label of a seat go with winning?"""

from collections.abc import Iterator
from dataclasses import replace

from reports.documents.run import label_section
from reports.review.evidence import Evidence
from reports.review.findings.finding import Finding, Kind
from reports.review.words.answer import Answer, Teller, Told, share, with_players
from reports.text import answers
from reports.text.wording import points, spaced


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


TELLERS: dict[Kind, Teller] = {Kind.LABEL_GAP: _gap}


def label_answers(evidence: Evidence) -> Iterator[Answer]:
    main = evidence.main.tally
    for index, label in enumerate(one["name"] for one in main.setting.labels):
        section = replace(label_section(main, index), title=_question(label))
        yield Answer(_question(label), f"{answers.label_answer(main, label)}.", [section])
