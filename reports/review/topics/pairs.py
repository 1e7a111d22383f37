"""Which cards or options combine?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from reports.documents.cards import pairs_section
from reports.documents.document import Command, Section
from reports.review.answer import Answer, Telling, small_plot, with_players
from reports.review.evidence import CommandLine, Evidence, Repeat
from reports.review.finding import Finding, Gauge, graded
from reports.stats.cards.strength import Strengths
from reports.stats.estimates import Estimate
from reports.text import goals
from reports.text.cards import pairs_headline
from reports.text.wording import listed

QUESTION = "What combines?"
NOTABLE, GRAVE = 2, 5  # In margins.
MOST_FINDINGS = 3


@dataclass(frozen=True)
class Pairs:
    strengths: Strengths
    """With no rows."""
    command: CommandLine


def _find(evidence: Evidence) -> Iterator[Finding]:
    found, setting, cards = evidence.of(Pairs), evidence.setting, evidence.cards
    if found is None:
        return
    deck, unit = {card["name"] for card in setting.deck or ()}, goals.change_unit(setting)
    for pair in [one for one in found.strengths.pairs or () if one.confirmed][:MOST_FINDINGS]:
        neither, first, second, both = (
            goals.level(setting, round(one.value, 2)) for one in pair.wins
        )
        rows = list(zip(("Neither", *pair.cards, "Both"), pair.wins, strict=True))
        severity = graded(pair.synergy.value, NOTABLE * evidence.margin, GRAVE * evidence.margin)
        # In a shared deck with no prices, a good hand is meant to be one, and favours nobody.
        is_luck = not (pair.bought or (cards and (cards.price_column or cards.strengths.by)))
        severity, words = ("low", "are strong") if is_luck else (severity, "are too strong")
        axis = goals.result_heading(setting)
        yield Finding(
            "pairs",
            pair.cards[1],
            severity,
            pair.synergy.value / evidence.scale / 3,
            pair.synergy,
            *(str(found.command), f"{listed(pair.cards)} {words} together"),
            f"A player {goals.gets(setting, both)} with both, {first} with {pair.cards[0]} alone, "
            f"{second} with {pair.cards[1]} alone, and {neither} with neither.",
            f"{with_players(setting)}, together they gain {goals.change(setting, pair.synergy)} "
            "more than their separate gains.",
            QUESTION,
            f"Change what {pair.cards[0]} or {pair.cards[1]} does: a price seldom mends a pair."
            * (not is_luck),
            pair.cards,
            tuple(name for name in pair.cards if name in deck),
            plot=small_plot(
                "Alone and together", rows, axis, ["Both"], unit=goals.result_unit(setting)
            ),
            gauge=Gauge(("pairs",), partial(_again, pair.cards), low=0, unit=unit),
            subject=pair,
        )


def _again(cards: tuple[str, str], repeat: Repeat) -> Estimate:
    return {pair.cards: pair.synergy for pair in repeat.pairs or ()}[cards]


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
    found = evidence.of(Pairs) or evidence.cards  # Version 0.1 kept them with the cards.
    if found and found.strengths.pairs is not None:
        blocks = [
            *pairs_section(evidence.setting, found.strengths).blocks,
            Command(str(found.command)),
        ]
        line = f"{pairs_headline(evidence.setting, found.strengths)}."
        yield Answer(QUESTION, line, [Section(QUESTION, blocks)])


TELLING = Telling(_answers, _find)
