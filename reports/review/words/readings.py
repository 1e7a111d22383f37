"""Does it matter how the rulebook is read?"""

from collections.abc import Sequence

from reports.documents.document import Block, Cell, DataTable, Section
from reports.review.evidence import Evidence, Part
from reports.review.findings.course import STALLED
from reports.review.findings.finding import Finding, Kind
from reports.review.findings.ranking import under_readings
from reports.review.findings.readings import effects
from reports.review.words.answer import Answer, Teller, Told, Undecided, why_not
from reports.stats.comparison import Comparison
from reports.text.phrases import players_text, rules_text, subject
from reports.text.wording import Number, capital, listed, percent

QUESTION = "Does the reading of the rules matter?"


def _matters(evidence: Evidence, finding: Finding) -> Told:
    change = finding.subjects["change"]
    detail = (
        f"With {players_text(change.comparison.base)}, {rules_text(change.values)} "
        f"{listed(_effects(change.comparison))}. The rules should say which."
    )
    return Told(f"How {next(iter(change.values))} is read changes the game", detail, QUESTION)


TELLERS: dict[Kind, Teller] = {Kind.READING: _matters}


def readings_answer(evidence: Evidence, findings: Sequence[tuple[Finding, Told]]) -> Answer:
    changes = {rules_text(one.change.values): one.change for one in evidence.readings}
    if not changes:
        return Answer(
            QUESTION, why_not(evidence, Part.READINGS, "No other reading could be played.")
        )
    found = {name: change.comparison for name, change in changes.items()}
    does = {name: _effects(one) for name, one in found.items()}
    for finding, told in findings:
        for reading, undone, _ in under_readings(evidence, finding):
            verb = "undoes" if undone else "changes the size of"
            does[rules_text(reading.change.values)].append(f"{verb} “{told.title}”")
    rows = [
        [name, f"It {listed(words)}." if words else "Nothing is shown to change much."]
        for name, words in does.items()
    ]
    blocks: list[Block] = [
        "The same deals were played again under each other reading of an interpreted rule, and so "
        "were the measurements behind the findings.",
        _figures(found),
        DataTable(["Reading", "What it does"], rows, prose=True),
    ]
    line = f"No other reading is shown to change much. Tried: {listed(found)}."
    if telling := [name for name, words in does.items() if words]:
        line = f"Yes: {listed(telling)} {'changes' if len(telling) == 1 else 'change'} the game."
    undecided = [
        Undecided(
            f"Whether {name} moves a {'mean score' if one.base.for_score else 'win rate'}.",
            str(changes[name].command.with_games(max(10 * one.deals * one.base.rotations, 10_000))),
        )
        for name, one in found.items()
        if one.outcome == "undecided" and not does[name]
    ]
    return Answer(QUESTION, line, [Section(QUESTION, blocks)], undecided)


def _figures(found: dict[str, Comparison]) -> DataTable:
    first = next(iter(found.values()))
    length = first.base.clock or "turns"
    figures = [
        first.foremost if first.base.side_label else f"seat0_{first.base.result}",
        length,
        *[STALLED] * any(one.stalls for one in found.values()),
    ]

    def row(name: str, one: Comparison, arm: int) -> list[Cell]:
        cells: list[Cell] = [Number(one.shifts[f][arm], one.measures[f].unit) for f in figures]
        cells.insert(2, Number(one.shifts[length].difference, "change") if arm else None)
        return [name, *cells]

    headings = [capital(first.measures[figure].words) for figure in figures]
    headings.insert(2, f"Change in {length}")
    rows = [row("As played", first, 0), *(row(name, one, 1) for name, one in found.items())]
    return DataTable(["Reading", *headings], rows)


def _effects(found: Comparison) -> list[str]:
    clauses = []
    for name in effects(found):
        (base, changed, _), unit = found.shifts[name], found.measures[name].unit
        before = percent(base.value) if unit == "share" else Number(base).value
        clauses.append(
            f"takes {subject(found.base, name)} from {before} to {Number(changed, unit)}"
        )
    return clauses
