"""Does it matter how the rulebook is read?"""

from collections.abc import Iterator, Sequence

from reports.documents.document import Block, Cell, DataTable, Section
from reports.review.answer import Answer, Claim, Doubt, Gauge, Severity, with_games
from reports.review.evidence import Evidence
from reports.stats.comparison import Comparison
from reports.stats.tally import TOLERATED_UNFINISHED
from reports.text.phrases import players_text, subject
from reports.text.wording import Number, capital, listed, percent

QUESTION = "Does the reading of the rules matter?"
NOTABLE = 0.1  # Of a length or a metric, or in the share of an ending.
STALLED = "end_unfinished"


def shifts_under(evidence: Evidence, gauge: Gauge) -> Iterator[tuple[str, bool, Number]]:
    """The readings that surely change a finding: whether each undoes it, and the figure then."""
    now = gauge.read(evidence)
    for name, other in evidence.readings.items():
        try:
            then = gauge.read(other)
        except LookupError:
            continue
        undone = then.high < gauge.low or then.low > gauge.high
        apart = max(then.low - now.high, now.low - then.high)
        if (undone and apart > 0) or apart > evidence.margin:
            yield name, undone, Number(then, gauge.unit)


def mark(evidence: Evidence, claim: Claim) -> str:
    """What to add to a finding that depends on a reading."""
    shifts = list(shifts_under(evidence, claim.gauge)) if claim.gauge else []
    unit = " points" if claim.gauge and claim.gauge.unit == "points" else ""
    clauses = [
        f"it goes away under {name} ({then.value}{unit})"
        if undone
        else f"it is {then.value}{unit} under {name}"
        for name, undone, then in shifts
    ]
    return f"This depends on the reading: {listed(clauses)}." if clauses else ""


def readings_answer(evidence: Evidence, claims: Sequence[Claim]) -> Answer:
    found = {
        key.removeprefix("reading "): one
        for key, one in evidence.comparisons.items()
        if key.startswith("reading ")
    }
    if not found:
        return Answer(
            QUESTION, evidence.skipped.get("readings", "No other reading could be played.")
        )
    changed: dict[str, list[str]] = {name: [] for name in found}
    for claim in claims:
        for name, undone, _ in shifts_under(evidence, claim.gauge) if claim.gauge else []:
            changed[name].append(f"{'undoes' if undone else 'changes the size of'} “{claim.title}”")
    moves = {name: _moves(one) for name, one in found.items()}
    first = next(iter(found.values()))
    length = first.base.clock or "turns"
    figures = ["seat0_win", length, *[STALLED] * any(one.stalls for one in found.values())]

    def row(name: str, one: Comparison, arm: int) -> list[Cell]:
        cells: list[Cell] = [Number(one.shifts[f][arm], one.measures[f].unit) for f in figures]
        cells.insert(2, Number(one.shifts[length].difference, "change") if arm else None)
        return [name, *cells]

    headings = [capital(first.measures[figure].words) for figure in figures]
    headings.insert(2, f"Change in {length}")

    rows = [row("As played", first, 0), *(row(name, one, 1) for name, one in found.items())]
    effects = {name: [*(words for _, words in moves[name]), *changed[name]] for name in found}
    blocks: list[Block] = [
        "The same deals were played again under each other reading of an interpreted rule, and so "
        "were the measurements behind the findings.",
        DataTable(["Reading", *headings], rows),
        DataTable(
            ["Reading", "What it does"],
            [
                [name, f"It {listed(words)}." if words else "Nothing is shown to change much."]
                for name, words in effects.items()
            ],
            prose=True,
        ),
    ]
    telling = [name for name, words in effects.items() if words]
    if telling:
        line = f"Yes: {listed(telling)} {'changes' if len(telling) == 1 else 'change'} the game."
    else:
        line = f"No other reading is shown to change much. Tried: {listed(found)}."
    doubts = [
        Doubt(
            f"Whether {name} moves a win rate.",
            with_games(one.base.command, max(10 * one.deals * one.base.rotations, 10_000)),
        )
        for name, one in found.items()
        if one.outcome == "undecided" and not effects[name]
    ]
    return Answer(QUESTION, line, [Section(QUESTION, blocks)], _claims(found, moves), doubts)


def _moves(found: Comparison) -> list[tuple[float, str]]:
    """What a reading surely changes by enough to matter, each with its weight."""
    moves, setting = [], found.base
    ends = [f"end_{end}" for end in setting.ends[:-1]] if len(setting.ends) > 2 else []
    if setting.cooperative:
        ends = []  # They only repeat the team's win rate.
    ends = sorted(ends, key=lambda name: -abs(found.pairs[name].value))[:1]
    for name in dict.fromkeys(
        [STALLED, found.foremost, setting.clock or "turns", *ends, *setting.metrics]
    ):
        base, changed, difference = found.shifts[name]
        judged, unit = found.judged(name), found.measures[name].unit
        scale = 1 if unit == "share" else abs(base.value) or 1
        least = {STALLED: TOLERATED_UNFINISHED, found.foremost: found.margin}.get(name, NOTABLE)
        if max(judged.low, -judged.high) > least * scale:
            size = min(abs(difference.value) / scale, 1)
            weight = size * (
                1 if name in (STALLED, found.foremost) else 0.05 if name in setting.metrics else 0.2
            )
            before = percent(base.value) if unit == "share" else Number(base).value
            words = f"takes {subject(setting, name)} from {before} to {Number(changed, unit)}"
            moves.append((weight, words))
    weightiest = sorted(moves, reverse=True)[:3]
    return [move for move in moves if move in weightiest]


def _claims(found: dict[str, Comparison], moves: dict[str, list[tuple[float, str]]]) -> list[Claim]:
    """One for each rule: its weightiest reading."""
    claims: dict[str, Claim] = {}
    for name in sorted((name for name in found if moves[name]), key=lambda n: -max(moves[n])[0]):
        rule, one, weight = name.partition("=")[0], found[name], max(moves[name])[0]
        if rule not in claims and weight >= one.margin:
            effects = listed(words for _, words in moves[name])
            detail = f"With {players_text(one.base)}, {name} {effects}. The rules should say which."
            severity: Severity = "medium" if weight >= 0.05 else "low"
            title = f"How {rule} is read changes the game"
            claims[rule] = Claim(severity, weight / 2, title, detail, one.base.command)
    return list(claims.values())
