"""Skill or luck: what each step up in play is worth, and what the draw explains."""

from reports.documents.document import Block, Cell, DataTable, Section
from reports.review.evidence import Evidence, Part, Run
from reports.review.findings.course import against_random
from reports.review.findings.finding import Finding, Kind
from reports.review.findings.players import leads
from reports.review.words.answer import NO_ROOM, Answer, Teller, Told, Undecided, intervals, share
from reports.stats.estimates import Estimate
from reports.text.wording import Number, count, percent

QUESTION = "Is it skill or luck?"
OUTCLASSED = 0.1
ENOUGH_GAMES = 4000


def _little(evidence: Evidence, finding: Finding) -> Told:
    detail = (
        f"{_match(finding.run or evidence.main)}, where {percent(1 / len(evidence.setting.teams))} "
        "is even. No other step up the ladder is shown to gain much."
    )
    return Told("Skill counts for little", detail, QUESTION)


TELLERS: dict[Kind, Teller] = {Kind.LITTLE_SKILL: _little}


def skill_answer(evidence: Evidence) -> Answer:
    if evidence.setting.cooperative:
        return _teams(evidence)
    rungs, even = evidence.runs_for(Part.LADDER), 1 / len(evidence.setting.teams)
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
        and _win(run).low > even + OUTCLASSED
    ]
    named = [(" against ".join(run.setting.strategies), run) for run in rungs]
    rows: list[list[Cell]] = [[name, share(_win(run)), run.tally.games] for name, run in named]
    plotted = [(name.replace("search:playouts=", "search "), _win(run)) for name, run in named]
    title = lines[0] if lines else "Each player against a weaker one"
    blocks: list[Block] = [
        "The first player of each pair takes one side, against a table of the second, and the "
        "seats rotate. Each search has four times the playouts of the last. The more steps that "
        "pay, the more there is to learn.",
        intervals("ladder", title, plotted, "Win rate of the first", fair=even),
        DataTable(["Match", "The first wins", "Games"], rows),
        *_luck(evidence),
    ]
    undecided = [
        Undecided(
            f"Whether {' beats '.join(run.setting.strategies)}. It won {share(_win(run))} of "
            f"{count(run.tally.games, 'game')}.",
            str(run.command.with_games(ENOUGH_GAMES)),
        )
        for run in steps[-1:]
        if _win(run).low <= even < _win(run).high - evidence.margin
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
    paying = [run for run in steps if _win(run).low > 1 / len(evidence.setting.teams)]
    if paying:
        return [f"Thinking longer still pays at {paying[-1].setting.players[0]}"]
    return ["Thinking longer is not shown to pay"]


def _win(run: Run) -> Estimate:
    return run.tally.figure("player0_win")


def _match(run: Run) -> str:
    first, second = run.setting.strategies
    return f"Against {second}, {first} wins {share(_win(run))}"


def _luck(evidence: Evidence) -> list[str]:
    if not (evidence.cards and evidence.cards.luck.known):
        return []
    return [
        f"Which cards are drawn explains {share(evidence.cards.luck)} of the result.",
        "That is the share of the variance in wins, when each card's draws are added up. It "
        "leaves out dice, timing and combinations, so luck counts for at least this much.",
    ]


def _teams(evidence: Evidence) -> Answer:
    runs = evidence.runs_for(Part.PLAYERS, Part.MAIN, Part.SKILL, Part.LADDER)
    # Of two runs with one team, the larger.
    tallies = sorted((run.tally for run in runs), key=lambda tally: tally.games)
    teams = {" and ".join(tally.setting.strategies): tally for tally in tallies}
    wins = [(name, tally.figure("seat0_win")) for name, tally in teams.items()]
    wins.sort(key=lambda pair: pair[1].value if pair[1].known else -1)
    title = "No team finished a game"
    if known := [pair for pair in wins if pair[1].known]:
        (worst, least), (best, most) = known[0], known[-1]
        title = f"A team of {best} wins {percent(most.value)}"
        title += f", and one of {worst} {percent(least.value)}" if worst != best else ""
    rows: list[list[Cell]] = [
        [name, share(win), Number(teams[name].figure("seat0_score")), teams[name].games]
        for name, win in wins
    ]
    blocks: list[Block] = [
        intervals("ladder", title, wins, "Win rate of a whole team", limits=(0, 1)),
        DataTable(["Team", "Wins", evidence.setting.score_name.capitalize(), "Games"], rows),
        *_luck(evidence),
    ]
    return Answer(QUESTION, f"{title}.", [Section(QUESTION, blocks)])
