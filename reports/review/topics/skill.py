"""Skill or luck: what each step up in play is worth, and what the draw explains."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from reports.documents.document import Block, Cell, DataTable, Section
from reports.review.answer import NO_ROOM, Answer, Telling, Undecided, intervals, share, small_plot
from reports.review.edges import standing, standing_gauge
from reports.review.evidence import Evidence, Part, Run
from reports.review.finding import Finding
from reports.review.topics.players import leads
from reports.stats.estimates import Estimate
from reports.text import goals
from reports.text.wording import Number, capital, count

QUESTION = "Is it skill or luck?"
OUTCLASSED = 0.1
ENOUGH_GAMES = 4000
LITTLE_EDGE = 0.05  # Over random play.


def against_random(evidence: Evidence) -> Run | None:
    rungs = evidence.runs_for(Part.LADDER)
    return next((run for run in rungs if "random" in run.setting.players), None)


def _find(evidence: Evidence) -> Iterator[Finding]:
    line, run = LITTLE_EDGE * evidence.scale, against_random(evidence)
    edges = [_edge(one) for one in evidence.runs_for(Part.LADDER, Part.PLAYERS)]
    if (
        run
        and not run.setting.cooperative
        and _edge(run).high < line > max(one.low for one in edges)
    ):
        setting, gauge = run.setting, standing_gauge(run, "player0", high=line)
        even, rows = round(run.tally.even(), 9), [("Good play", run.tally.result("player0"))]
        gets = goals.gets(setting, goals.level(setting, round(rows[0][1].value, 2)))
        axis, unit = goals.result_heading(setting), goals.result_unit(setting)
        yield Finding(
            *("skill", "little", "medium", 0.1, standing(run.tally, "player0"), str(run.command)),
            "Skill counts for little",
            f"Against players who choose at random, a good one {gets}, where "
            f"{goals.level(setting, even)} is even.",
            f"{_match(run)}. No other step up the ladder is shown to gain much.",
            QUESTION,
            plot=small_plot("Against random play", rows, axis, ["Good play"], fair=even, unit=unit),
            gauge=replace(gauge, neutral=gauge.high),
        )


def skill_answer(evidence: Evidence) -> Answer:
    if evidence.setting.cooperative:
        return _teams(evidence)
    rungs, setting = evidence.runs_for(Part.LADDER), evidence.setting
    if not rungs:
        return Answer(QUESTION, NO_ROOM)
    # The first rung has random play and the last the main player. Between them are the searches.
    steps = [run for run in rungs if not {"random", evidence.player} & set(run.setting.players)]
    lines = [_match(first)] if (first := against_random(evidence)) else []
    lines += _thinking(evidence, steps)
    lines += [
        f"{_match(run)}, so experts may play a different game"
        for run in rungs
        if run.setting.strategies[1] == evidence.player != "random"
        and _edge(run).low > OUTCLASSED * evidence.scale
    ]
    named = [(" against ".join(run.setting.strategies), run) for run in rungs]
    rows: list[list[Cell]] = [[name, _result(run), run.tally.games] for name, run in named]
    plotted = [
        (name.replace("search:playouts=", "search "), standing(run.tally, "player0"))
        for name, run in named
    ]
    axis = f"How much better than even the first does, in {goals.scale_name(setting)}"
    options: dict[str, Any] = {"fair": 0, "unit": goals.change_unit(setting)}
    if setting.has_even_share:
        axis, options = "Win rate of the first", {"fair": 1 / len(setting.teams)}
    title = lines[0] if lines else "Each player against a weaker one"
    blocks: list[Block] = [
        "The first player of each pair takes one side, against a table of the second, and the "
        "seats rotate. Each search has four times the playouts of the last. The more steps that "
        "pay, the more there is to learn.",
        intervals("ladder", title, plotted, axis, **options),
        DataTable(["Match", f"The first {setting.result}s", "Games"], rows),
        *_luck(evidence),
    ]
    got = "averaged {} in" if setting.for_score else "won {} of"
    undecided = [
        Undecided(
            f"Whether {' beats '.join(run.setting.strategies)}. It {got.format(_result(run))} "
            f"{count(run.tally.games, 'game')}.",
            str(run.command.with_games(ENOUGH_GAMES)),
        )
        for run in steps[-1:]
        if _edge(run).low <= 0 < _edge(run).high - evidence.margin
        and run.tally.games < ENOUGH_GAMES
    ]
    line = " ".join([*(f"{line}." for line in lines), *_luck(evidence)[:1]])
    return Answer(QUESTION, line, [Section(QUESTION, blocks)], undecided)


def _thinking(evidence: Evidence, steps: list[Run]) -> list[str]:
    """Steps among searches say nothing of the game unless the best can match the main player."""
    if not steps:
        return []
    best, honest = steps[-1].setting.players[0], evidence.player
    lead = leads(evidence, honest).get(best)
    if lead is None or lead.high < 0:
        result = "was not set against" if lead is None else "loses to"
        return [f"{best} {result} {honest}, so its steps do not show whether thinking longer pays"]
    paying = [run for run in steps if _edge(run).low > 0]
    if paying:
        return [f"Thinking longer still pays at {paying[-1].setting.players[0]}"]
    return ["Thinking longer is not shown to pay"]


def _edge(run: Run) -> Estimate:
    return run.tally.over_even("player0")


def _result(run: Run) -> Number:
    return goals.result(run.setting, run.tally.result("player0"))


def _match(run: Run) -> str:
    first, second = run.setting.strategies
    return f"Against {second}, {first} {goals.gets(run.setting, _result(run))}"


def _luck(evidence: Evidence) -> list[str]:
    if not (evidence.cards and evidence.cards.luck.known):
        return []
    return [
        f"Which cards are drawn explains {share(evidence.cards.luck)} of the result.",
        f"That is the share of the variance in {evidence.setting.result}s, when each card's draws "
        "are added up. It leaves out dice, timing and combinations, so luck counts for "
        "at least this much.",
    ]


def _teams(evidence: Evidence) -> Answer:
    runs = evidence.runs_for(Part.PLAYERS, Part.MAIN, Part.SKILL, Part.LADDER)
    # Of two runs with one team, the larger.
    tallies = sorted((run.tally for run in runs), key=lambda tally: tally.games)
    teams = {" and ".join(tally.setting.strategies): tally for tally in tallies}
    setting, wins = evidence.setting, [(name, tally.result()) for name, tally in teams.items()]
    wins.sort(key=lambda pair: setting.sign * pair[1].value if pair[1].known else -1)
    title = "No team finished a game"
    if known := [pair for pair in wins if pair[1].known]:
        (worst, least), (best, most) = known[0], known[-1]
        first, second = ("A team of ", "one of ") if setting.seats > 1 else ("", "")
        title = f"{first}{best} {goals.gets(setting, goals.level(setting, most.value))}"
        title += f", and {second}{worst} {goals.level(setting, least.value)}" * (worst != best)
    rows: list[list[Cell]] = [
        [
            name,
            *[share(tally.figure("seat0_win"))] * setting.has_winners,
            Number(tally.figure("seat0_score")),
            tally.games,
        ]
        for name, tally in ((name, teams[name]) for name, _ in wins)
    ]
    axis = capital(goals.result_name(setting)) + " of a whole team" * (setting.seats > 1)
    options: dict[str, Any] = {"unit": "number"} if setting.for_score else {"limits": (0, 1)}
    blocks: list[Block] = [
        intervals("ladder", title, wins, axis, **options),
        DataTable(
            ["Team", *["Wins"] * setting.has_winners, capital(setting.score_name), "Games"], rows
        ),
        *_luck(evidence),
    ]
    return Answer(QUESTION, f"{title}.", [Section(QUESTION, blocks)])


TELLING = Telling(lambda evidence, _: [skill_answer(evidence)], _find)
