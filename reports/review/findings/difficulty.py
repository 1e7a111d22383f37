"""A co-operative game that is too easy or too hard, at some table size or level."""

from collections.abc import Iterator

from reports.review.evidence import Evidence, HalfWin, Part, Run
from reports.review.findings.finding import Finding, Gauge, Kind, gap, graded, run_gauge
from reports.stats.estimates import ALPHA, Estimate
from reports.stats.setting import Setting
from reports.stats.tally import Tally
from reports.text.goals import change_unit

ONE_SIDED = 0.1
WIDE_GAP = 0.2
TEAM_WIN = "seat0_win"


def team_figure(setting: Setting) -> str:
    return f"seat0_{setting.result}"


def merit(tally: Tally, alpha: float = ALPHA) -> Estimate:
    """The team's result, signed so that more is better."""
    return tally.result("seat0", alpha).scaled(tally.setting.sign)


def find(evidence: Evidence) -> Iterator[Finding]:
    main, dial = evidence.main, evidence.difficulty.dial
    win = main.tally.figure(TEAM_WIN)
    if not main.setting.for_score and (win.low > 1 - ONE_SIDED or win.high < ONE_SIDED):
        line = {"low": 1 - ONE_SIDED} if win.value > 0.5 else {"high": ONE_SIDED}
        gauge = run_gauge(main, TEAM_WIN, neutral=0.5, **line)
        yield Finding(
            Kind.ONE_SIDED, "low" if dial else "medium", 0.2, win, str(main.command), gauge=gauge
        )
    if dial and (own := own_half_win(evidence)) and own.value.known:
        yield Finding(Kind.HALF_WIN, "low", 0.3, own.value, dial.setting.command, {"half": own})
    yield from levels_out_of_order(evidence)
    if sizes := team_sizes(evidence):
        hard, easy, spread = hardest_size(sizes)
        if spread.low > 2 * evidence.margin:
            gauge = Gauge(
                (hard, easy),
                lambda again: gap(*(merit(again.runs[run.number]) for run in (easy, hard))),
                low=2 * evidence.margin,
                unit=change_unit(main.setting),
            )
            yield Finding(
                Kind.HARD_SIZE,
                graded(spread.low / evidence.scale, WIDE_GAP),
                spread.low / evidence.scale,
                spread,
                str(hard.command),
                {"hard": hard.setting.seats, "easy": easy.setting.seats},
                {"hard": hard.tally.result(), "easy": easy.tally.result()},
                run=hard,
                gauge=gauge,
            )


def own_half_win(evidence: Evidence) -> HalfWin | None:
    """At the table size and level that were asked about."""
    given = {**evidence.setting.rules, "seats": evidence.setting.seats}.items()
    return next((one for one in evidence.difficulty.half_wins if one.where.items() <= given), None)


def levels_out_of_order(evidence: Evidence) -> Iterator[Finding]:
    for change in evidence.difficulty.orders:
        found = change.comparison
        lower, higher, change_in_result = found.shifts[team_figure(found.base)]
        gain = change_in_result.scaled(found.base.sign)
        if found.is_clear(team_figure(found.base)) and gain.value > 0:
            figures = {"lower": lower, "higher": higher}
            command, about = str(change.command), {"change": change}
            size = gain.value / evidence.scale
            yield Finding(Kind.LEVEL_ORDER, "medium", size, gain, command, about, figures)


def team_sizes(evidence: Evidence) -> list[Run]:
    """A run for each table size under the same rules, or none if only one size was played."""
    runs = evidence.runs_for(Part.SIZES)
    is_replayed = any(run.setting.seats == evidence.setting.seats for run in runs)
    if runs and not (is_replayed or evidence.difficulty.even_odds):
        runs.append(evidence.main)
    return sorted(runs, key=lambda run: run.setting.seats)


def hardest_size(runs: list[Run]) -> tuple[Run, Run, Estimate]:
    """The hardest, the easiest, and the gap between them, allowing for the number of sizes."""
    known = [run for run in runs if run.tally.result().known] or runs
    hard, *_, easy = sorted([*known, known[0]], key=lambda run: merit(run.tally).value)
    return hard, easy, gap(*(merit(run.tally, ALPHA / len(runs)) for run in (easy, hard)))
