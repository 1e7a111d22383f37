"""The document of a review: findings first, then each question, then games to step through."""

from collections.abc import Sequence
from dataclasses import replace

from reports.documents.background import framed
from reports.documents.document import Block, Command, DataTable, Document, Note, Section
from reports.review.findings import Review
from reports.review.stepper import stories_section
from reports.text.phrases import players_text
from reports.text.wording import count

PLOTS = (
    *("seats", "skills", "sizes", "remedy0", "difficulty", "levels", "length", "endings"),
    *("values", "played", "skill", "gains", "stalls", "ladder", "leader"),
)


def review_document(review: Review, games: int, quick: bool, notes: Sequence[str]) -> Document:
    setting = review.evidence.setting
    grave = [claim for claim in review.claims if claim.severity != "low"]
    if grave:
        headline = f"{grave[0].title}."
    elif review.doubts:
        headline = "Nothing serious was found, but some questions stay open."
    else:
        headline = "Nothing serious was found."
    found = count(len(review.findings), "finding") if review.findings else "No finding"
    lead: list[Block] = [
        f"{found}, from {count(games, 'game')}. Unless it says otherwise, a figure is with "
        f"{players_text(setting)}."
        + " Each finding has the command that shows it again."
        * bool(review.findings),
        *review.findings,
        *map(Note, notes),
    ]
    glance = [[answer.question, answer.line] for answer in review.answers]
    doubts: list[Block] = [
        block for doubt in review.doubts for block in (doubt.text, Command(doubt.command))
    ]
    details = [section for answer in review.answers for section in answer.sections]
    sections = [
        Section("At a glance", [DataTable(["Question", "Answer"], glance, prose=True)]),
        Section("Still undecided", doubts),
        *(replace(one, terminal=False) for one in (*details, stories_section(review.evidence))),
    ]
    return framed(setting, headline, lead, sections, played="quick review" if quick else "review")
