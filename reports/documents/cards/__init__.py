"""The document of `cards`. The full review reuses its sections."""

from collections.abc import Sequence

from reports.documents.background import framed
from reports.documents.cards.prices import pairs_section, prices_section
from reports.documents.cards.strength import (
    by_label_section,
    every_card_section,
    experiments_section,
    meanings_section,
    rates_section,
    skill_section,
    values_section,
)
from reports.documents.document import Block, Document, Note
from reports.stats.cards.strength import Strengths
from reports.stats.setting import Setting
from reports.text import cards as findings
from reports.text.wording import count

__all__ = [
    "PLOTS",
    "by_label_section",
    "cards_document",
    "pairs_section",
    "prices_section",
    "rates_section",
    "skill_section",
    "values_section",
]
PLOTS = ("prices", "pairs", "by", "values", "played", "skill", "barred")


def cards_document(
    setting: Setting, found: Strengths, other: Strengths | None = None, notes: Sequence[str] = ()
) -> Document:
    """What was asked for by name comes first."""
    asked = [prices_section(found), pairs_section(setting, found), by_label_section(setting, found)]
    answers = [section.summary for section in asked if section.blocks]
    headline, *others = [*answers, f"{findings.headline(setting, found)}."]
    lead: list[Block] = [
        " ".join([*others, *findings.summary(setting, found)]),
        *map(Note, [*findings.caveats(setting, found), *notes]),
    ]
    if any(not row.bought and "barred" not in row.figures for row in found.flagged("weak")):
        lead.insert(1, "With --experiments, each weak card is also tested against a blank.")
    sections = [
        *asked,
        values_section(setting, found),
        rates_section(setting, found),
        experiments_section(setting, found),
        skill_section(setting, found, other),
        meanings_section(setting, found),
        every_card_section(setting, found),
    ]
    return framed(setting, headline, lead, sections, played=count(found.games, "game"))
