"""Which cards are too strong, too weak, or never played? What should they cost?"""

from collections.abc import Iterator
from dataclasses import replace

from reports.documents.cards import (
    by_label_section,
    pairs_section,
    prices_section,
    rates_section,
    skill_section,
    values_section,
)
from reports.documents.cards.strength import every_card_section
from reports.documents.document import Block, Command, Note, Section
from reports.review.evidence import CardValues, Evidence, Part
from reports.review.findings.basics import basic_cards
from reports.review.findings.cards import combining
from reports.review.findings.finding import Finding, Kind
from reports.review.words.answer import (
    Answer,
    Teller,
    Told,
    Undecided,
    at_even_odds,
    share,
    why_not,
    with_players,
)
from reports.stats.cards.strength import CardRow
from reports.text import cards as words
from reports.text import goals
from reports.text.wording import Number, count, listed, roughly

QUESTION = "Which cards stand out?"
PRICES, PAIRS = "What should the cards cost?", "Which cards combine?"


def _worth(evidence: Evidence, row: CardRow) -> str:
    assert evidence.cards
    found = evidence.cards.strengths
    worth = f"{Number(row.worth, words.unit_of(found))} {words.unit_words(evidence.setting, found)}"
    if row.bought:
        return f"With {found.players}, being able to take it is worth {worth}."
    return f"With {found.players}, drawing it is worth {worth}, against an average card."


def _extreme(evidence: Evidence, finding: Finding) -> Told:
    assert evidence.cards
    found, (row, *others) = evidence.cards.strengths, finding.subjects["rows"]
    detail = _worth(evidence, row)
    detail += f" Also {row.flag}: {words.named(others)}." if others else ""
    title = f"{row.name} is the {row.flag}est {'kind of ' * bool(row.group)}card"
    if evidence.cards.price_column or found.by:
        title = f"{row.name} is {'too ' * (finding.severity != 'low')}{row.flag}"
    return Told(title, detail + _break_even(evidence, row) + at_even_odds(evidence), QUESTION)


def _break_even(evidence: Evidence, row: CardRow) -> str:
    """A sentence to add, if its price was sought."""
    if evidence.prices is None:
        return ""
    priced = evidence.prices.strengths
    if (own := next((one for one in priced.rows if one.name == row.name), None)) is None:
        return ""
    if not own["break_even"].known:
        return f" {own.reasons.get('break_even', '')}".rstrip()
    even = Number(own["break_even"], decimals=0 if own.bought and priced.price_step >= 1 else None)
    why = ", where seats stop taking it" * words.is_dropped(own)
    why += " (for players who had not adapted to the price)" * (not evidence.prices.adapted)
    return f" Its {priced.price} is {own.price:g}, and it breaks even at {even}{why}."


def _blank(evidence: Evidence, finding: Finding) -> Told:
    assert evidence.cards
    found, (row, *others) = evidence.cards.strengths, finding.subjects["rows"]
    unit = words.unit_words(evidence.setting, found)
    detail = (
        f"With {found.players}, being barred from playing it changes a seat's result by "
        f"{Number(finding.figure, words.unit_of(found))} {unit}."
    )
    if not finding.figure.reach:
        detail = f"With {found.players}, barring a seat from playing it changed no game."
    detail += f" Also no better than a blank: {words.named(others)}." if others else ""
    return Told(f"{row.name} is no better than a blank", detail + at_even_odds(evidence), QUESTION)


def _untaken(evidence: Evidence, finding: Finding) -> Told:
    rows = finding.subjects["rows"]
    title = f"{count(len(rows), 'card')} are" if len(rows) > 1 else f"{rows[0].name} is"
    detail = (
        f"{with_players(evidence, finding)}, {share(finding.figure)} of the seats that are offered "
        f"{rows[0].name} take it."
    )
    detail += f" The others are {listed(row.name for row in rows[1:])}." if rows[1:] else ""
    detail += " Such a card may be too dear, or beyond these players."
    return Told(f"{title} never taken", detail, QUESTION)


def _price(evidence: Evidence, finding: Finding) -> Told:
    row, *others = finding.subjects["rows"]
    detail = _worth(evidence, row) + _break_even(evidence, row)
    detail += f" Also out: {words.named(others)}." if others else ""
    return Told(f"The price of {row.name} is a little out", detail, PRICES)


def _pair(evidence: Evidence, finding: Finding) -> Told:
    pair, setting = finding.subjects["pair"], evidence.setting
    neither, first, second, both = (goals.level(setting, win.value) for win in pair.wins)
    detail = (
        f"{with_players(evidence, finding)}, together they gain "
        f"{goals.change(setting, pair.synergy)} more than their separate gains. A seat "
        f"{goals.gets(setting, both)} with both, {first} with {pair.cards[0]} alone, "
        f"{second} with {pair.cards[1]} alone and {neither} with neither."
    )
    size = goals.size(setting, pair.synergy.value)
    return Told(f"{listed(pair.cards)} combine, for {size}", detail, PAIRS)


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
    Kind.BLANK_CARD: _blank,
    Kind.UNTAKEN_CARD: _untaken,
    Kind.PRICE: _price,
    Kind.PAIR: _pair,
}


def cards_answers(evidence: Evidence) -> Iterator[Answer]:
    if (cards := evidence.cards) is None:
        yield Answer(QUESTION, why_not(evidence, Part.CARDS))
        return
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
        by_label_section(setting, found),
        every_card_section(setting, found),
        Section("How the cards are played", rates_section(setting, found).blocks),
    ]
    if cards.casual:
        again = skill_section(setting, found, cards.casual)
        sections.append(replace(again, title="The cards at another level of skill"))
    line = f"{words.headline(setting, found)}.{at_even_odds(evidence)}"
    if basic := basic_cards(evidence):
        others = replace(found, rows=[row for row in found.rows if row.name not in basic])
        line = (
            f"{words.headline(setting, others)}. Basic cards, which every plan needs, are left out."
        )
    yield Answer(QUESTION, line, sections, _undecided(evidence, cards))
    if prices := evidence.prices:
        section = Section(
            PRICES, [*prices_section(prices.strengths).blocks, Command(str(prices.command))]
        )
        yield Answer(PRICES, f"{words.price_headline(prices.strengths)}.", [section])
    if found.pairs is not None:
        section = Section(
            PAIRS, [*pairs_section(setting, found).blocks, Command(str(cards.command))]
        )
        line = words.pairs_headline(setting, replace(found, pairs=combining(evidence)))
        yield Answer(PAIRS, f"{line}.", [section])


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
