"""Does it matter how the rulebook is read?"""

from collections.abc import Iterator, Sequence

from reports.documents.document import Block, Cell, DataTable, Section
from reports.review.answer import Answer, Telling, Undecided, small_plot, why_not, with_players
from reports.review.evidence import Evidence, Part
from reports.review.finding import Finding, graded
from reports.review.ranking import under_readings
from reports.review.topics.course import STALLED
from reports.stats.comparison import Comparison
from reports.stats.estimates import MARGIN
from reports.stats.tally import TOLERATED_UNFINISHED
from reports.text.phrases import rules_text, subject
from reports.text.wording import Number, capital, listed, percent

QUESTION = "Does the reading of the rules matter?"
NOTABLE = 0.1  # Of a length or a metric, or in the share of an ending.
MOST_EFFECTS = 3
WEIGHTY = 0.05


def _find(evidence: Evidence) -> Iterator[Finding]:
    """One for each rule: its weightiest reading."""
    found: dict[str, Finding] = {}
    for change in (reading.change for reading in evidence.readings):
        (rule,), comparison, moved = change.values, change.comparison, effects(change.comparison)
        figure, name = max(moved, key=moved.__getitem__, default=""), rules_text(change.values)
        if not figure or moved[figure] < evidence.share_margin:
            continue
        if rule not in found or moved[figure] / 2 > found[rule].size:
            base, changed, difference = comparison.shifts[figure]
            what, unit = capital(_subject(comparison, figure)), comparison.measures[figure].unit
            found[rule] = Finding(
                *("readings", "matters", graded(moved[figure], WEIGHTY), moved[figure] / 2),
                *(difference, str(change.command), f"How {rule} is read changes the game"),
                f"Reading it as {name} {listed(_effects(comparison, plain=True))}.",
                f"{with_players(comparison.base)}, {name} {listed(_effects(comparison))}.",
                QUESTION,
                f"Say in the rulebook which {rule} is meant.",
                (rule,),
                plot=small_plot(
                    what, [("As played", base), (name, changed)], "", [name], unit=unit
                ),
            )
    yield from found.values()


def _subject(found: Comparison, figure: str) -> str:
    return subject(found.base, figure).replace("seat 0", "the first player")


def effects(found: Comparison) -> dict[str, float]:
    """The figures that a reading surely changes by enough to matter, each with its weight."""
    weights, setting = {}, found.base
    # A team's endings only repeat its win rate.
    ends = setting.ends[:-1] if len(setting.ends) > 2 and not setting.cooperative else ()
    ending = sorted((f"end_{end}" for end in ends), key=lambda name: -abs(found.pairs[name].value))
    for name in [STALLED, found.foremost, setting.clock or "turns", *ending[:1], *setting.metrics]:
        base, _, difference = found.shifts[name]
        judged = found.judged(name)
        scale = 1 if found.measures[name].unit == "share" else abs(base.value) or 1
        least = {STALLED: TOLERATED_UNFINISHED, found.foremost: found.margin}.get(name, NOTABLE)
        if name == found.foremost and setting.for_score:
            scale, least = found.margin / MARGIN or 1, MARGIN
        if max(judged.low, -judged.high) > least * scale:
            worth = (
                1 if name in (STALLED, found.foremost) else 0.05 if name in setting.metrics else 0.2
            )
            weights[name] = worth * min(abs(difference.value) / scale, 1)
    weightiest = sorted(weights, key=lambda name: -weights[name])[:MOST_EFFECTS]
    return {name: weight for name, weight in weights.items() if name in weightiest}


def readings_answer(evidence: Evidence, findings: Sequence[Finding]) -> Answer:
    changes = {rules_text(one.change.values): one.change for one in evidence.readings}
    if not changes:
        return Answer(
            QUESTION, why_not(evidence, Part.READINGS, "No other reading could be played.")
        )
    found = {name: change.comparison for name, change in changes.items()}
    does = {name: _effects(one) for name, one in found.items()}
    for finding in findings:
        for reading, undone, _ in under_readings(evidence, finding):
            verb = "undoes" if undone else "changes the size of"
            does[rules_text(reading.change.values)].append(f"{verb} “{finding.title}”")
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


def _effects(found: Comparison, *, plain: bool = False) -> list[str]:
    clauses = []
    for name in effects(found):
        (base, changed, _), unit = found.shifts[name], found.measures[name].unit
        before = percent(base.value) if unit == "share" else Number(base).value
        after = Number(changed, unit).value if plain else Number(changed, unit)
        clauses.append(f"takes {_subject(found, name)} from {before} to {after}")
    return clauses


TELLING = Telling(lambda evidence, found: [readings_answer(evidence, found)], _find)
