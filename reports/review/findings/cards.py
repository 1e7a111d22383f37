"""Cards that are too strong, too weak or never played."""

from collections.abc import Iterator
from functools import partial

from reports.review.evidence import Evidence, Part, Repeat
from reports.review.findings.finding import Finding, Gauge, Kind, graded
from reports.stats.cards.strength import DEAD_BELOW, CardRow
from reports.stats.estimates import Estimate
from reports.text.cards import unit_of

NOTABLE, DECISIVE = 2.5, 5  # In margins. Cards are meant to differ, so less is no finding.


def find(evidence: Evidence) -> Iterator[Finding]:
    if evidence.cards is None:
        return
    found, command = evidence.cards.strengths, str(evidence.cards.command)
    margin = found.margin
    for kind, flag in ((Kind.STRONG_CARD, "strong"), (Kind.WEAK_CARD, "weak")):
        rows = found.flagged(flag)
        if rows and (size := abs(rows[0].worth.value)) >= NOTABLE * margin:
            line = {"low": margin} if flag == "strong" else {"high": -margin}
            read = partial(_again, rows[0], "")
            yield Finding(
                kind,
                graded(size, DECISIVE * margin),
                size * (evidence.margin / margin if margin else 1) / 2,
                rows[0].worth,
                command,
                {"rows": rows},
                cards=tuple(row.name for row in rows),
                gauge=Gauge((Part.CARDS,), read, unit=unit_of(found), **line),
            )
    if dead := sorted(found.flagged("dead"), key=lambda row: row["play_rate"].value):
        read = partial(_again, dead[0], "play_rate")
        yield Finding(
            Kind.DEAD_CARD,
            "medium",
            0.03,
            dead[0]["play_rate"],
            command,
            {"rows": dead},
            cards=tuple(row.name for row in dead),
            gauge=Gauge((Part.CARDS,), read, high=DEAD_BELOW, neutral=DEAD_BELOW),
        )


def _again(row: CardRow, figure: str, repeat: Repeat) -> Estimate:
    """One figure of the same card, or with no figure its worth."""
    rows = repeat.cards.rows if repeat.cards else []
    same = {(one.name, one.group, one.deck): one for one in rows}[row.name, row.group, row.deck]
    return same[figure] if figure else same.worth
