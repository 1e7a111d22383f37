"""Cards that are too strong, too weak, useless or wrongly priced, and pairs that combine."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from reports.review.evidence import CardValues, Evidence, Part, Repeat
from reports.review.findings.basics import basic_cards
from reports.review.findings.finding import Finding, Gauge, Kind, Severity, graded
from reports.stats.cards.pairs import Pair
from reports.stats.cards.strength import DEAD_BELOW, NEVER_BELOW, CardRow, Flag, Strengths
from reports.stats.estimates import Estimate
from reports.text.cards import unit_of
from reports.text.goals import change_unit

# In margins: where a card is a finding, a medium one and a high one.
SHARED_DECK = (2.5, 5, float("inf"))  # Such cards are meant to differ, and favour nobody.
PRICED = (1.5, 2, 4)  # A price, or a deck of one's own, is meant to even them.
BOUGHT = (2.5, 2.5, 7.5)
PAIRS = (2, 5)
MOST_OF_A_KIND = 4


def find(evidence: Evidence) -> Iterator[Finding]:
    if (cards := evidence.cards) is None:
        return
    extremes = list(_extremes(evidence, cards))
    yield from extremes
    yield from _useless(evidence, cards)
    yield from _pairs(evidence, cards)
    if evidence.prices:
        named = {one.cards[0] for one in extremes} | basic_cards(evidence)
        mispriced = [row for row in evidence.prices.strengths.mispriced if row.name not in named]
        if rows := [row for row in mispriced if row.worth.known]:
            gauge, command = _worth_gauge(cards.strengths, rows[0], 0), str(cards.command)
            yield _about(Kind.PRICE, "low", 0.01, rows, rows[0].worth, command, gauge)


def standing_out(evidence: Evidence) -> list[CardRow]:
    """The cards that are findings by their values, the gravest first."""
    found = list(_extremes(evidence, evidence.cards)) if evidence.cards else []
    found.sort(key=lambda one: (one.severity == "low", -one.size))
    return [one.subjects["rows"][0] for one in found]


def untaken(evidence: Evidence) -> list[CardRow]:
    """But for basic cards, and those that seats would own only for their score."""
    rows = evidence.cards.strengths.flagged("never taken")[::-1] if evidence.cards else []
    basic = basic_cards(evidence)
    return [row for row in rows if row.name not in basic and not row.scores_owned]


def combining(evidence: Evidence) -> list[Pair]:
    """That money and points need each other is how the game is played, and no combination."""
    pairs, basic = evidence.cards.strengths.pairs if evidence.cards else (), basic_cards(evidence)
    return [pair for pair in pairs or () if pair.confirmed and not basic & {*pair.cards}]


def _extremes(evidence: Evidence, cards: CardValues) -> Iterator[Finding]:
    """Where cards are meant to be even, a finding for each. Otherwise one for all of a flag."""
    found = cards.strengths
    margin, is_evened = found.margin, bool(cards.price_column or found.by)
    basic = basic_cards(evidence)
    flags: dict[Flag, Kind] = {"strong": Kind.STRONG_CARD, "weak": Kind.WEAK_CARD}
    for flag, kind in flags.items():
        rows = [
            row
            for row in found.flagged(flag)
            if row.name not in basic and _is_telling(evidence, cards, row)
        ]
        for group in [[row] for row in rows[:MOST_OF_A_KIND]] if is_evened else [rows] * bool(rows):
            row, size = group[0], abs(group[0].worth.value)
            least, *lines = SHARED_DECK if not is_evened else BOUGHT if row.bought else PRICED
            severity = graded(size, *(line * margin for line in lines))
            if row.bought and _outdoes_dearer(evidence, cards, row) is False:
                severity = "low"  # Dearer cards are worth more, as they should be.
            if size >= least * margin:
                weight = size * (evidence.margin / evidence.scale / margin if margin else 1) / 2
                gauge = _worth_gauge(found, row, margin)
                yield _about(kind, severity, weight, group, row.worth, str(cards.command), gauge)


def _is_telling(evidence: Evidence, cards: CardValues, row: CardRow) -> bool:
    """Not the points that every plan must buy in the end."""
    bought = [one for one in cards.strengths.rows if one.bought]
    if row.bought and row.scores_owned and not all(one.scores_owned for one in bought):
        return bool(_outdoes_dearer(evidence, cards, row))
    return True


def _outdoes_dearer(evidence: Evidence, cards: CardValues, row: CardRow) -> bool | None:
    """Whether it is worth more than half of the dearer cards of its sort, if there are any."""
    sheet, basic = evidence.setting.deck or (), basic_cards(evidence)
    price = {card["name"]: card.get(cards.price_column or "") or 0 for card in sheet}
    found = cards.strengths
    weighed = [one for one in found.rows if one.worth.known or one.flag == "never taken"]
    dearer = [
        one.flag == "never taken" or row.worth.low > one.worth.high
        for one in (found.flagged("strong") if row.scores_owned else weighed)
        if one.scores_owned == row.scores_owned
        and (one.scores_owned or one.name not in basic)
        and price.get(one.name, 0) > price.get(row.name, 0)
    ]
    return 2 * sum(dearer) >= len(dearer) if dearer else None


def _useless(evidence: Evidence, cards: CardValues) -> Iterator[Finding]:
    found, command = cards.strengths, str(cards.command)

    def gauge(row: CardRow, figure: str, **bounds: Any) -> Gauge:
        return Gauge((Part.CARDS,), partial(_again, row, figure), **bounds)

    if rows := sorted(found.flagged("dead"), key=lambda row: row["play_rate"].value):
        held = gauge(rows[0], "play_rate", high=DEAD_BELOW, neutral=DEAD_BELOW)
        yield _about(Kind.DEAD_CARD, "medium", 0.03, rows, rows[0]["play_rate"], command, held)
    if (rows := found.flagged("no better than a blank")) and cards.experiments:
        figure = "barred" if found.measure == "win" else "barred_score"
        line = {"low": -found.margin, "neutral": -found.margin}
        held = gauge(rows[0], figure, unit=unit_of(found), **line)
        command = str(cards.experiments)
        yield _about(Kind.BLANK_CARD, "medium", 0.03, rows, _figure(rows[0], figure), command, held)
    # A card that the second player takes is only beyond the first.
    second = evidence.second.cards.rows if evidence.second.cards else ()
    taken = {row.name for row in second if row.flag != "never taken"}
    if rows := [row for row in untaken(evidence) if row.name not in taken]:
        held = gauge(rows[0], "taken", high=NEVER_BELOW, neutral=NEVER_BELOW)
        yield _about(
            Kind.UNTAKEN_CARD, "low", 0.03, rows, rows[0]["taken"], str(cards.command), held
        )


def _pairs(evidence: Evidence, cards: CardValues) -> Iterator[Finding]:
    setting = evidence.setting
    margin = cards.strengths.margin if cards.strengths.measure == setting.result else 0.02
    for pair in combining(evidence)[:MOST_OF_A_KIND]:
        yield Finding(
            Kind.PAIR,
            graded(pair.synergy.value, *(line * margin for line in PAIRS)),
            pair.synergy.value / evidence.scale / 3,
            pair.synergy,
            str(cards.command),
            {"pair": pair},
            cards=pair.cards,
            gauge=Gauge(
                (Part.PAIRS,), partial(_pair_again, pair.cards), low=0, unit=change_unit(setting)
            ),
        )


def _about(
    kind: Kind,
    severity: Severity,
    size: float,
    rows: Sequence[CardRow],
    figure: Estimate,
    command: str,
    gauge: Gauge | None = None,
) -> Finding:
    names = tuple(row.name for row in rows)
    return Finding(kind, severity, size, figure, command, {"rows": rows}, cards=names, gauge=gauge)


def _worth_gauge(found: Strengths, row: CardRow, margin: float) -> Gauge:
    line: dict[str, Any] = {"low": margin} if row.worth.value > 0 else {"high": -margin}
    return Gauge((Part.CARDS,), partial(_again, row, ""), unit=unit_of(found), **line)


def same_card(found: Strengths | None, row: CardRow) -> CardRow:
    """Raises KeyError if it was not weighed."""
    rows = {(one.name, one.group, one.deck): one for one in (found.rows if found else ())}
    return rows[row.name, row.group, row.deck]


def _again(row: CardRow, figure: str, repeat: Repeat) -> Estimate:
    return _figure(same_card(repeat.cards, row), figure)


def _figure(row: CardRow, name: str) -> Estimate:
    """With no name, its worth. Barring a card that makes no difference has no figure of its own."""
    found = row[name] if name else row.worth
    is_idle = row.flag == ("no better than a blank" if name else "never taken")
    return Estimate(0, 0, 0) if is_idle and not found.known else found


def _pair_again(cards: tuple[str, str], repeat: Repeat) -> Estimate:
    return {pair.cards: pair.synergy for pair in repeat.pairs or ()}[cards]
