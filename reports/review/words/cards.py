"""Which cards are too strong, too weak, or never played?"""

from dataclasses import replace

from reports.documents.cards import rates_section, skill_section, values_section
from reports.documents.document import Block, Command, Note, Section
from reports.review.evidence import CardValues, Evidence, Part
from reports.review.findings.finding import Finding, Kind
from reports.review.words.answer import (
    Answer,
    Teller,
    Told,
    Undecided,
    at_even_odds,
    share,
    why_not,
)
from reports.text import cards as words
from reports.text.wording import Number, count, roughly

QUESTION = "Which cards stand out?"


def _extreme(evidence: Evidence, finding: Finding) -> Told:
    assert evidence.cards
    found, (row, *others) = evidence.cards.strengths, finding.subjects["rows"]
    worth = f"{Number(row.worth, words.unit_of(found))} {words.unit_words(evidence.setting, found)}"
    detail = f"With {found.players}, drawing it is worth {worth}, against an average card."
    if row.bought:
        detail = f"With {found.players}, being able to take it is worth {worth}."
    detail += f" Also {row.flag}: {words.named(others)}." if others else ""
    title = f"{row.name} is the {row.flag}est {'kind of ' * bool(row.group)}card"
    return Told(title, detail + at_even_odds(evidence), QUESTION)


def _dead(evidence: Evidence, finding: Finding) -> Told:
    assert evidence.cards
    players, (row, *others) = evidence.cards.strengths.players, finding.subjects["rows"]
    detail = f"With {players}, it is played {share(finding.figure)} of the times that it is drawn."
    detail += f" Also dead: {words.named(others)}." if others else ""
    return Told(f"{row.name} is dead weight", detail + at_even_odds(evidence), QUESTION)


TELLERS: dict[Kind, Teller] = {
    Kind.STRONG_CARD: _extreme,
    Kind.WEAK_CARD: _extreme,
    Kind.DEAD_CARD: _dead,
}


def cards_answer(evidence: Evidence) -> Answer:
    if (cards := evidence.cards) is None:
        return Answer(QUESTION, why_not(evidence, Part.CARDS))
    setting, found = evidence.setting, cards.strengths
    blocks: list[Block] = [
        " ".join(words.summary(setting, found)) + at_even_odds(evidence),
        f"A card's draw value is what {words.who(setting)} gains by drawing it in place of an "
        "average card. The shuffle decides who draws what, so this shows cause.",
        *map(Note, words.caveats(setting, found)),
        *values_section(setting, found).blocks,
        Command(str(cards.command)),
    ]
    sections = [
        Section(QUESTION, blocks),
        Section("How the cards are played", rates_section(setting, found).blocks),
    ]
    if cards.casual:
        again = skill_section(setting, found, cards.casual)
        sections.append(replace(again, title="The cards at another level of skill"))
    line = f"{words.headline(setting, found)}.{at_even_odds(evidence)}"
    return Answer(QUESTION, line, sections, _undecided(evidence, cards))


def _undecided(evidence: Evidence, cards: CardValues) -> list[Undecided]:
    found = cards.strengths
    rough = [r.worth.reach for r in found.rows if not r.flag and r.worth.reach > found.margin]
    if not rough or not found.margin:
        return []
    games = roughly(found.games * (2 * max(rough) / found.margin) ** 2)
    text = (
        f"Whether any of {count(len(rough), 'card')} is strong or weak. Their values are not known "
        f"to within {words.margin_words(evidence.setting, found)}."
    )
    return [Undecided(text, str(cards.command.with_games(games)))]
