"""Which drawn cards are too strong, too weak, or never played?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from reports.documents.cards import (
    by_label_section,
    prices_section,
    rates_section,
    skill_section,
    values_section,
)
from reports.documents.cards.strength import every_card_section
from reports.documents.cards.tables import axis_of, worth_of
from reports.documents.document import Block, Command, Note, Plot, Section
from reports.review.answer import (
    Answer,
    Telling,
    Undecided,
    at_even_odds,
    share,
    small_plot,
    why_not,
)
from reports.review.evidence import CardValues, Evidence, Part, Repeat
from reports.review.finding import Finding, Gauge, Severity, graded
from reports.stats.cards.strength import DEAD_BELOW, CardRow, Flag, Strengths
from reports.stats.estimates import Estimate
from reports.stats.setting import Setting
from reports.text import cards as words
from reports.text import goals
from reports.text.wording import Number, count, percent, roughly

QUESTION, PRICES = "Which cards stand out?", "What should the cards cost?"
# In margins: where a card is a finding, a medium one and a high one.
SHARED_DECK = (2.5, 5, math.inf)  # Such cards are meant to differ, and favour nobody.
PRICED = (1.5, 2, 4)  # A price, or a deck of one's own, is meant to even them.
MOST_OF_A_KIND = 4


def _find(evidence: Evidence) -> Iterator[Finding]:
    """Where cards are meant to be even, a finding for each. Otherwise one for all of a flag."""
    if (cards := evidence.cards) is None:
        return
    found, is_evened = cards.strengths, bool(cards.price_column or cards.strengths.by)
    least, *lines = (line * found.margin for line in (PRICED if is_evened else SHARED_DECK))
    blanks = found.flagged("no better than a blank")
    flags: tuple[Flag, ...] = ("strong", "weak")
    for flag in flags:
        rows = [
            row for row in found.flagged(flag) if abs(row.worth.value) >= least and not row.bought
        ]
        for group in [[row] for row in rows[:MOST_OF_A_KIND]] if is_evened else [rows] * bool(rows):
            yield _extreme(
                evidence, cards, group, graded(abs(group[0].worth.value), *lines), is_evened
            )
    for row in blanks[:MOST_OF_A_KIND] if cards.experiments else ():
        figure = "barred" if found.measure == "win" else "barred_score"
        change, read = _figure(row, figure), partial(_again, row, figure)
        yield Finding(
            *("cards", "blank", "medium", 0.03, change, str(cards.experiments)),
            f"{row.name} is no better than a blank",
            "A player who can do nothing with it does as well as one who can.",
            f"With {found.players}, being barred from it changes a result by "
            f"{Number(change, words.unit_of(found))} {words.unit_words(evidence.setting, found)}."
            + at_even_odds(evidence),
            *(QUESTION, f"Give {row.name} a use, or cut it.", (row.name,), (row.name,)),
            plot=worth_plot(evidence.setting, found, row, found.rows),
            gauge=Gauge(
                ("cards",), read, -found.margin, unit=words.unit_of(found), neutral=-found.margin
            ),
        )
    if rows := sorted(found.flagged("dead"), key=lambda row: row["play_rate"].value):
        (row, *others), names = rows, tuple(row.name for row in rows)
        rates = [(one.name, one["play_rate"]) for one in (*rows, *found.rows)]
        yield Finding(
            *("cards", "dead", "medium", 0.03, row["play_rate"], str(cards.command)),
            f"{row.name} is dead weight",
            f"It is played {percent(round(row['play_rate'].value, 2))} of the times that it is "
            "drawn." + (f" So is {words.named(others)}." if others else ""),
            f"With {found.players}, that is {share(row['play_rate'])}.{at_even_odds(evidence)}",
            *(QUESTION, f"Make {row.name} easier to play, or cut it.", names, names),
            plot=small_plot(
                "How often each is played",
                list(dict(rates).items()),
                "Of the times drawn",
                names[:3],
            ),
            gauge=Gauge(
                ("cards",), partial(_again, row, "play_rate"), high=DEAD_BELOW, neutral=DEAD_BELOW
            ),
        )


def _extreme(
    evidence: Evidence,
    cards: CardValues,
    rows: Sequence[CardRow],
    severity: Severity,
    is_evened: bool,
) -> Finding:
    (row, *others), found, setting = rows, cards.strengths, evidence.setting
    title = f"{row.name} is the {row.flag}est {'kind of ' * bool(row.group)}card"
    if is_evened:
        title = f"{row.name} is {'too' if severity != 'low' else 'a little'} {row.flag}"
    line: dict[str, Any] = {"low": found.margin} if row.worth.value > 0 else {"high": -found.margin}
    names, size = tuple(one.name for one in rows), abs(row.worth.value)
    return Finding(
        "cards",
        str(row.flag),
        severity,
        size * evidence.margin / evidence.scale / (found.margin or 1) / 2,
        *(row.worth, str(cards.command), title),
        f"Drawing it in place of an average card {takes(evidence, found, row.worth.value)}."
        + (f" Also {row.flag}: {words.named(others)}." if others else ""),
        f"With {found.players}, its draw value is {worth_of(found, row)} "
        f"{words.unit_words(setting, found)}.{at_even_odds(evidence)}",
        QUESTION,
        f"Make {row.name} {'weaker' if row.worth.value > 0 else 'stronger'}." * is_evened,
        about=names,
        cards=names,
        plot=worth_plot(setting, found, row, found.rows),
        gauge=Gauge(("cards",), partial(_again, row, ""), unit=words.unit_of(found), **line),
        subject=replace(row, table="cards", subject=row.name)
        if is_evened and not row.group
        else None,
    )


def takes(evidence: Evidence, found: Strengths, change: float) -> str:
    """What a change in results comes to: "takes a player's chance of winning from 50% to 58%"."""
    setting = evidence.setting
    who = "the team" if setting.cooperative and setting.seats > 1 else "a player"
    if found.measure != "win":
        return (
            f"{'gains' if change > 0 else 'costs'} {who} {goals.digits(abs(change))} "
            f"{goals.score_units(setting)}"
        )
    usual = found.win.value if found.win.known else evidence.main.tally.result().value
    usual = usual if setting.cooperative or setting.side_label else 1 / len(setting.teams)
    ends = (percent(round(min(max(usual + step, 0), 1), 2)) for step in (0, change))
    return f"takes {who}'s chance of winning from {' to '.join(ends)}"


def worth_plot(setting: Setting, found: Strengths, row: CardRow, among: Sequence[CardRow]) -> Plot:
    rows = [(one.name, one.worth) for one in among if one.worth.known]
    options: dict[str, Any] = {"fair": 0, "fair_label": "", "unit": words.unit_of(found)}
    return small_plot(
        f"{row.name} beside the best of its kind",
        rows,
        axis_of(setting, found),
        [row.name],
        **options,
    )


def same_card(found: Strengths | None, row: CardRow) -> CardRow:
    """Raises KeyError if it was not weighed."""
    rows = {(one.name, one.group, one.deck): one for one in (found.rows if found else ())}
    return rows[row.name, row.group, row.deck]


def _again(row: CardRow, figure: str, repeat: Repeat) -> Estimate:
    return _figure(same_card(repeat.cards, row), figure)


def _figure(row: CardRow, name: str) -> Estimate:
    """With no name, its worth. Barring a card that makes no difference has no figure of its own."""
    found = row[name] if name else row.worth
    is_idle = name and row.flag == "no better than a blank"
    return Estimate(0, 0, 0) if is_idle and not found.known else found


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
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
    yield Answer(QUESTION, line, sections, _undecided(evidence, cards))
    if prices := evidence.prices:
        section = Section(
            PRICES, [*prices_section(prices.strengths).blocks, Command(str(prices.command))]
        )
        yield Answer(PRICES, f"{words.price_headline(prices.strengths)}.", [section])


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


TELLING = Telling(_answers, _find)
