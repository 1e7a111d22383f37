"""How long does it take, how does it end, and can a seat that is behind still win?"""

from collections.abc import Iterator, Sequence
from typing import Any

from reports.documents.document import Block, Cell, DataTable, Section
from reports.documents.run import ends_section, length_section, metrics_section
from reports.documents.series import series_sections
from reports.review.answer import (
    Answer,
    Telling,
    intervals,
    share,
    small_plot,
    spelt,
    why_not,
    with_players,
)
from reports.review.evidence import Drama, Evidence, Part, Repeat, Run
from reports.review.finding import Finding, Gauge, Severity, graded, run_gauge
from reports.review.topics.players import weaker
from reports.stats.estimates import Estimate, wilson
from reports.stats.setting import UNFINISHED
from reports.stats.tally import TOLERATED_UNFINISHED
from reports.text import answers
from reports.text.phrases import players_text
from reports.text.wording import Number, capital, count, percent

LENGTH, ENDINGS = "How long does it take?", "How does it end?"
DRAMA = "Can a trailing seat come back?"
SELDOM_LED = 0.05  # A stage at which fewer games have a leader is not shown.
LONG_TAIL = 3  # Times the median.
MANY_TIES, GRAVE_TIES = 0.2, 0.5
GRAVE_STALLS = 0.05
STALLED = "end_unfinished"
LITTLE_EDGE = 0.05  # For a late leader.
HALFWAY, LATE = 5, 9  # In tenths of a game.
RUNAWAY = 0.85
USUALLY_LED = 0.25  # The share of games that must have a leader for a finding about leaders.


def _find(evidence: Evidence) -> Iterator[Finding]:
    main, tally, setting = evidence.main, evidence.main.tally, evidence.setting
    measure = answers.length_measure(tally)
    spread, unit = tally.percentiles(measure), "turn" if measure == "turns" else "second"
    if (tail := spread["p95"]).low > LONG_TAIL * spread["median"].high > 0 and not tally.stalls:
        rows = [("A typical game", spread["median"]), ("One in twenty", tail)]
        yield Finding(
            *("length", "tail", "low", 0.05, tail, str(main.command), "Some games drag on"),
            f"One game in twenty lasts {count(tail.value, unit)} or more, where a typical one "
            f"lasts {spread['median'].value:,.0f}.",
            f"{with_players(setting)}, the 95th percentile is {Number(tail, decimals=0)} {unit}s.",
            LENGTH,
            plot=small_plot("Length", rows, f"{capital(unit)}s", [rows[1][0]], unit="number"),
        )
    yield from _stalls(evidence)
    are_ties = not (setting.cooperative or setting.for_score or tally.undeclared_teams)
    if are_ties and (ties := tally.shared()).low > MANY_TIES:
        yield Finding(
            *("endings", "ties", graded(ties.value, 0, GRAVE_TIES), ties.value / 2, ties),
            str(main.command),
            "Many games are tied",
            capital(f"{percent(round(ties.value, 2))} of finished games have no sole winner."),
            f"{with_players(setting)}, {share(ties)} are tied.",
            ENDINGS,
            "Try a tie-break.",
            plot=small_plot("Ties", [("Tied", ties)], "Share of games", ["Tied"], limits=(0, 1)),
            gauge=Gauge((main,), lambda repeat: repeat.runs[main.number].shared(), low=MANY_TIES),
        )
    if evidence.drama:
        yield from _leads(evidence, evidence.drama)


def stalled_runs(evidence: Evidence) -> list[Run]:
    """The main run first, and then the worst."""
    runs = evidence.runs_for(Part.MAIN, Part.SIZES, Part.RANDOM_SIZES, Part.SKILL)
    stalled = [run for run in runs if run.tally.unfinished.low > TOLERATED_UNFINISHED]
    return sorted(stalled, key=lambda run: (run.part is not Part.MAIN, -run.tally.unfinished.low))


def _stalls(evidence: Evidence) -> Iterator[Finding]:
    """That a weaker player cannot finish a game is no fault of the game."""
    lesser = ["random", *weaker(evidence)]
    runs = stalled_runs(evidence)
    for run in [
        one for one in runs if one.part is Part.MAIN or one.setting.players[0] not in lesser
    ][:1]:
        stalled, is_main = run.tally.unfinished, run.part is Part.MAIN
        where = "" if is_main else f" with other players, at a table of {run.setting.seats}"
        rows = [(spelt(end), part) for end, part in run.tally.ends().items()]
        yield Finding(
            *("endings", "stalls", graded(stalled.value, 0, GRAVE_STALLS) if is_main else "medium"),
            *(2 * stalled.value, stalled, str(run.command)),
            capital(f"{percent(stalled.value)} of games never finish{where}"),
            "They are cut off at the limit on turns, with no result.",
            f"{with_players(run.setting)}, {share(stalled)} are cut off.",
            ENDINGS,
            "Step through the longest game, and add a rule that ends such a one.",
            plot=small_plot("How games end", rows, "Share of games", [spelt(UNFINISHED)]),
            gauge=run_gauge(run, STALLED, low=TOLERATED_UNFINISHED),
        )


def _leads(evidence: Evidence, drama: Drama) -> Iterator[Finding]:
    even, setting = evidence.setting.unfinished_win, evidence.setting

    def finding(tenths: int, severity: Severity, title: str, detail: str, **line: Any) -> Finding:
        def read(again: Repeat) -> Estimate | None:
            return again.drama.leader(tenths) if again.drama else None

        win = drama.leader(tenths)
        rows = [(f"{10 * at}% played", drama.leader(at)) for at in (3, HALFWAY, 7, LATE)]
        return Finding(
            *("drama", f"at {tenths}", severity, max(win.value - 0.8, 0.05), win, setting.command),
            title,
            detail.format(percent(round(win.value, 2))),
            f"{with_players(setting)}, the leader then wins {share(win)}.",
            DRAMA,
            plot=small_plot(
                "How often the leader wins", rows, "Wins", [f"{10 * tenths}% played"], fair=even
            ),
            gauge=Gauge(("course",), read, **line),
        )

    is_usual = {
        at: drama.leader_wins[at - 1].x >= USUALLY_LED * drama.games for at in (HALFWAY, LATE)
    }
    if drama.leader(HALFWAY).low > RUNAWAY and is_usual[HALFWAY]:
        detail = "Whoever leads at halfway wins {} of games."
        yield finding(
            HALFWAY, "medium", "The game is decided by halfway", detail, low=RUNAWAY, neutral=even
        )
    elif drama.leader(LATE).high < (line := even + LITTLE_EDGE) and is_usual[LATE]:
        detail = (
            "Whoever leads with a tenth of the game to go wins only {}. Either the end outweighs "
            "all before it, or `progress` misses what matters."
        )
        yield finding(LATE, "low", "A late lead means little", detail, high=line, neutral=line)


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> list[Answer]:
    return [length_answer(evidence), endings_answer(evidence), drama_answer(evidence)]


def length_answer(evidence: Evidence) -> Answer:
    main = evidence.main.tally
    spread = answers.length_answer(main, answers.length_measure(main))
    line = f"{answers.typical_length(main)} {spread}."
    sections = [Section(LENGTH, length_section(main).blocks), *series_sections(main)]
    return Answer(LENGTH, line, sections)


def endings_answer(evidence: Evidence) -> Answer:
    main = evidence.main.tally
    ends = {end: found.value for end, found in main.ends().items() if found.value}
    line = f"{answers.ends_answer(main)}."
    if len(ends) > 1:
        order = sorted(ends, key=lambda end: -ends[end])
        line = capital(", ".join(f'{percent(ends[end])} as "{end}"' for end in order)) + "."
    if not main.unfinished.value:
        line += f" None of {count(main.games, 'game')} stalled."
    elsewhere = [
        f"With {players_text(run.setting)} at a table of {run.setting.seats}, "
        f"{share(run.tally.unfinished)} of games are cut off."
        for run in stalled_runs(evidence)
        if run.part is not Part.MAIN
    ]
    blocks = [*ends_section(main).blocks, *elsewhere, *metrics_section(main).blocks]
    return Answer(ENDINGS, line, [Section(ENDINGS, blocks)])


def drama_answer(evidence: Evidence) -> Answer:
    drama, setting = evidence.drama, evidence.setting
    if drama is None:
        return Answer(DRAMA, why_not(evidence, Part.DRAMA))
    stages = [
        (f"{10 * tenths}% played", led.share())
        for tenths, led in enumerate(drama.leader_wins, 1)
        if led.x >= SELDOM_LED * drama.games
    ]
    if not stages:
        return Answer(DRAMA, "By the game's `progress`, no seat is ever ahead between rounds.")
    even, halfway, changes = setting.unfinished_win, drama.leader(HALFWAY), drama.changes.mean()
    title = "Nobody is ahead at halfway"
    if halfway.known:
        title = f"The leader at halfway wins {percent(halfway.value)} of games"
    comebacks = Estimate(1 - halfway.value, 1 - halfway.high, 1 - halfway.low)
    led = wilson(drama.leader_wins[HALFWAY - 1].x, drama.games)
    rows: list[list[Cell]] = [
        ["Lead changes in a game", Number(changes)],
        ["Games in which the lead never changes", share(drama.steady.share())],
        ["Games with a leader at halfway", share(led)],
        ["Comebacks: the leader at halfway loses", share(comebacks)],
    ]
    blocks: list[Block] = [
        f"In {count(drama.games, 'game')} with {players_text(setting)}, the lead was read from the "
        "game's own measure of progress after each round, when every seat has had as many turns. "
        "Unfinished games are left out, and so is a stage at which the lead is shared."
        + " To win here means to end with the best score."
        * setting.for_score,
        intervals("leader", title, stages, "Win rate of the leader", fair=even, limits=(0, 1)),
        DataTable(["Measure", "Value"], rows),
    ]
    line = f"{title}. The lead changes {Number(changes).value} times in an average game."
    return Answer(DRAMA, line, [Section(DRAMA, blocks)])


TELLING = Telling(_answers, _find)
