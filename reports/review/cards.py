"""Which cards are too strong, too weak, or never played?"""

from collections.abc import Iterator

from reports.documents.cards import rates_section, skill_section, values_section
from reports.documents.document import Block, Command, Note, Section
from reports.review.answer import (
    Answer,
    Claim,
    Doubt,
    Gauge,
    Severity,
    at_even_odds,
    retitled,
    with_games,
)
from reports.review.evidence import MAIN, Evidence
from reports.stats.cards.strength import DEAD_BELOW, CardRow, Strengths
from reports.stats.estimates import Estimate
from reports.text import cards as words
from reports.text.wording import Number, count, roughly

QUESTION = "Which cards stand out?"
DECISIVE = 5  # Margins. Cards are meant to differ, so less than this is only worth knowing.
NOTABLE = 2.5  # Margins. Less than this is no finding.


def cards_answer(evidence: Evidence) -> Answer:
    if MAIN not in evidence.cards:
        return Answer(QUESTION, evidence.skipped["cards"])
    setting, found = evidence.setting, evidence.cards[MAIN]
    meaning = (
        f"A card's draw value is what {words.who(setting)} gains by drawing it in place of an "
        "average card. The shuffle decides who draws what, so this shows cause."
    )
    notes = [Note(note) for note in words.caveats(setting, found) if "with -n" not in note]
    summary = " ".join(words.summary(setting, found)) + at_even_odds(evidence)
    blocks: list[Block] = [summary, meaning, *notes, *values_section(setting, found).blocks]
    blocks.append(Command(evidence.commands["cards"]))
    sections = [Section(QUESTION, blocks)]
    # The further tables are long, so they are given only where they have something to tell.
    if any(row.flag for row in found.rows):
        sections.append(Section("How the cards are played", rates_section(setting, found).blocks))
    if other := evidence.cards.get("other"):
        if words.skill_gaps(found, other):
            again = skill_section(setting, found, other)
            sections.append(retitled(again, "The cards at another level of skill"))
        else:
            blocks.append(f"No card's value is shown to be much different with {other.players}.")
    line = f"{words.headline(setting, found)}.{at_even_odds(evidence)}"
    return Answer(
        QUESTION, line, sections, list(_claims(evidence, found)), _doubts(evidence, found)
    )


def _claims(evidence: Evidence, found: Strengths) -> Iterator[Claim]:
    setting, command, margin = evidence.setting, evidence.commands["cards"], found.margin
    for flag in ("strong", "weak"):
        rows = found.flagged(flag)
        if rows and abs(rows[0].worth.value) >= NOTABLE * margin:
            row, size = rows[0], abs(rows[0].worth.value)
            worth = Number(row.worth, words.unit_of(found))
            how = "being able to take it is worth" if row.bought else "drawing it is worth"
            detail = f"With {found.players}, {how} {worth} {words.unit_words(setting, found)}"
            detail += "." if row.bought else ", against an average card."
            detail += f" Also {flag}: {words.named(rows[1:])}." if rows[1:] else ""
            severity: Severity = "medium" if size >= DECISIVE * margin else "low"
            holds = (margin, float("inf")) if flag == "strong" else (-float("inf"), -margin)
            gauge = Gauge("cards", _Reader(row, ""), *holds, words.unit_of(found))
            title = f"{row.name} is the {flag}est {'kind of ' * bool(row.group)}card"
            scale = evidence.margin / margin if margin else 1
            yield Claim(
                severity, size * scale / 2, title, detail + at_even_odds(evidence), command, gauge
            )
    if dead := found.flagged("dead"):
        row = min(dead, key=lambda one: one["play_rate"].value)
        rate = Number(row["play_rate"], "share")
        detail = f"With {found.players}, it is played {rate} of the times that it is drawn."
        others = [one for one in dead if one is not row]
        detail += f" Also dead: {words.named(others)}." if others else ""
        gauge = Gauge("cards", _Reader(row, "play_rate"), 0, DEAD_BELOW)
        yield Claim(
            "medium",
            0.03,
            f"{row.name} is dead weight",
            detail + at_even_odds(evidence),
            command,
            gauge,
        )


class _Reader:
    """One figure of one card, or with no figure its worth, in any evidence."""

    def __init__(self, row: CardRow, figure: str) -> None:
        self._card, self._figure = (row.name, row.group, row.deck), figure

    def __call__(self, evidence: Evidence) -> Estimate:
        row = {(one.name, one.group, one.deck): one for one in evidence.cards[MAIN].rows}[
            self._card
        ]
        return row[self._figure] if self._figure else row.worth


def _doubts(evidence: Evidence, found: Strengths) -> list[Doubt]:
    rough = [
        row.worth.reach for row in found.rows if not row.flag and row.worth.reach > found.margin
    ]
    if not rough or not found.margin:
        return []
    games = roughly(found.games * (2 * max(rough) / found.margin) ** 2)
    text = (
        f"Whether any of {count(len(rough), 'card')} is strong or weak. Their values are not known "
        f"to within {words.margin_words(evidence.setting, found)}."
    )
    return [Doubt(text, with_games(evidence.commands["cards"], games))]
