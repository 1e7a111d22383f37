"""How long does it take, how does it end, and can a seat that is behind still win?"""

from reports.documents.document import Block, Cell, DataTable, Section
from reports.documents.run import ends_section, length_section, metrics_section
from reports.documents.series import series_sections
from reports.review.evidence import Evidence, Part
from reports.review.findings.course import HALFWAY, stalled_runs
from reports.review.findings.finding import Finding, Kind
from reports.review.words.answer import (
    Answer,
    Teller,
    Told,
    intervals,
    share,
    why_not,
    with_players,
)
from reports.stats.estimates import Estimate, wilson
from reports.text import answers
from reports.text.phrases import players_text
from reports.text.wording import Number, capital, count, percent

LENGTH, ENDINGS = "How long does it take?", "How does it end?"
DRAMA = "Can a trailing seat come back?"
SELDOM_LED = 0.05  # A stage at which fewer games have a leader is not shown.


def _long_games(evidence: Evidence, finding: Finding) -> Told:
    unit = "turn" if finding.subjects["measure"] == "turns" else "second"
    detail = (
        f"{with_players(evidence, finding)}, one game in twenty lasts "
        f"{Number(finding.figure, decimals=0)} {unit}s or more, where a typical one lasts "
        f"{count(finding.figures['median'].value, unit)}."
    )
    return Told("Some games drag on", detail, LENGTH)


def _stalls(evidence: Evidence, finding: Finding) -> Told:
    title = capital(f"{percent(finding.figure.value)} of games never finish")
    if (run := finding.run) and run.part is not Part.MAIN:
        title += f" with {count(run.setting.seats, run.setting.players[0] + ' player')}"
    who, stalled = with_players(evidence, finding), share(finding.figure)
    return Told(title, f"{who}, {stalled} are cut off at the limit, without a result.", ENDINGS)


def _ties(evidence: Evidence, finding: Finding) -> Told:
    title = capital(f"{percent(finding.figure.value)} of finished games are tied")
    detail = f"{with_players(evidence, finding)}, {share(finding.figure)} have no sole winner."
    return Told(title, detail, ENDINGS)


def _runaway(evidence: Evidence, finding: Finding) -> Told:
    who, win = with_players(evidence, finding), share(finding.figure)
    detail = f"{who}, the seat that leads at halfway wins {win} of games."
    return Told("The game is decided by halfway", detail, DRAMA)


def _late_lead(evidence: Evidence, finding: Finding) -> Told:
    detail = (
        f"{with_players(evidence, finding)}, the seat that leads with a tenth of the game to go "
        f"wins only {share(finding.figure)}. Either the end outweighs all before it, or "
        "`progress` misses what matters."
    )
    return Told("A late lead means little", detail, DRAMA)


TELLERS: dict[Kind, Teller] = {
    Kind.LONG_GAMES: _long_games,
    Kind.STALLS: _stalls,
    Kind.TIES: _ties,
    Kind.RUNAWAY: _runaway,
    Kind.LATE_LEAD: _late_lead,
}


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
