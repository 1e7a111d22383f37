"""What has changed since the last review in the same folder?"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from reports.review.answer import Answer, Telling
from reports.review.edges import edge_of, label_spread
from reports.review.evidence import Evidence
from reports.review.finding import Finding, apart
from reports.stats.estimates import Estimate
from reports.stats.setting import Setting
from reports.text import goals
from reports.text.phrases import rule_text
from reports.text.wording import Number, Unit, listed, spaced

QUESTION = "What changed since the last review?"
MOST_EDITS = 8


class Earlier(NamedTuple):
    """A finding of the last review."""

    key: str
    topic: str
    severity: str
    title: str
    figure: Estimate


@dataclass(frozen=True)
class LastReview:
    findings: list[Earlier]
    figures: dict[str, Estimate]
    edits: list[str]
    """What differs in the rules and the tables, in words."""


def figures_of(evidence: Evidence) -> Iterator[tuple[str, Estimate, Unit]]:
    tally, setting = evidence.main.tally, evidence.setting
    if setting.cooperative:
        yield f"The team's {goals.result_name(setting)}", tally.result(), goals.result_unit(setting)
    else:
        edge = edge_of(tally, evidence.margin)[1]
        yield (
            "The largest edge of a seat",
            edge.scaled(math.copysign(1, edge.value)),
            goals.change_unit(setting),
        )
    for label in (one["name"] for one in setting.labels if not one.get("chosen")):
        yield (
            f"The gap between the best {spaced(label)} and the worst",
            label_spread(tally, label),
            goals.change_unit(setting),
        )
    yield "The length in turns", tally.figure("turns"), "number"
    yield "The share of games that never finish", tally.unfinished, "share"


def last_review(was: Evidence, findings: Sequence[Finding], now: Setting) -> LastReview:
    earlier = [
        Earlier(one.key, one.topic, one.severity, one.title, one.figure)
        for one in findings
        if not one.is_proposal
    ]
    before, after = _cells(was.setting), _cells(now)
    edits = [
        f"{name} from {rule_text(before[name])} to {rule_text(value)}"
        for name, value in after.items()
        if before.get(name, value) != value
    ]
    return LastReview(earlier, {name: figure for name, figure, _ in figures_of(was)}, edits)


def _cells(setting: Setting) -> dict[str, Any]:
    rows = [row for table in (setting.deck or (), *setting.tables.values()) for row in table]
    cells = {f"{row['name']}.{column}": cell for row in rows for column, cell in row.items()}
    return {"seats": setting.seats, **setting.rules, **cells}


def changes(evidence: Evidence, findings: Sequence[Finding]) -> dict[str, list[str]] | None:
    """What is mended, new and moved, and what was not measured again."""
    if (last := evidence.of(LastReview)) is None:
        return None
    now = {
        one.key: one
        for whole in findings
        for one in (whole, *whole.symptoms)
        if not one.is_proposal
    }
    was, unplayed = {one.key: one for one in last.findings}, {one.part for one in evidence.unplayed}
    gone = [one for key, one in was.items() if key not in now]
    moved = [
        f"“{now[key].title}” is now {now[key].severity}, and was {one.severity}"
        for key, one in was.items()
        if key in now and now[key].severity != one.severity
    ]
    moved += [
        f"{name[0].lower()}{name[1:]} went from {Number(last.figures[name], unit).value} to "
        f"{Number(figure, unit).value}"
        for name, figure, unit in figures_of(evidence)
        if name in last.figures and apart(last.figures[name], figure) > 0
    ]
    return {
        "edits": last.edits,
        "mended": [one.title for one in gone if one.topic not in unplayed],
        "unchecked": [one.title for one in gone if one.topic in unplayed],
        "new": [one.title for one in findings if one.key in now and one.key not in was],
        "moved": moved,
    }


def changes_text(found: Mapping[str, Sequence[str]]) -> str:
    edits = [
        *found["edits"][:MOST_EDITS],
        *[f"{len(found['edits']) - MOST_EDITS} more"] * (len(found["edits"]) > MOST_EDITS),
    ]
    lines = [f"You changed {listed(edits)}."] if edits else []
    for key, words in (("mended", "Mended"), ("new", "New"), ("unchecked", "Not measured again")):
        lines += [f"{words}: {listed(f'“{title}”' for title in found[key])}."] if found[key] else []
    lines += [f"Moved: {'; '.join(found['moved'])}."] if found["moved"] else []
    is_same = not any(found[key] for key in ("mended", "new", "unchecked", "moved"))
    return " ".join([*lines, *["No finding and no headline figure has changed."] * is_same])


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
    if found := changes(evidence, findings):
        yield Answer(QUESTION, changes_text(found))


TELLING = Telling(_answers)
