"""Skill or luck: what each step up in play is worth, and what the draw explains."""

from reports.documents.document import Block, Cell, DataTable, Section
from reports.review.answer import Answer, Claim, Doubt, intervals, run_gauge, with_games
from reports.review.evidence import MAIN, Evidence
from reports.stats.tally import Tally
from reports.text.wording import Number, count, percent

QUESTION = "Is it skill or luck?"
LITTLE = 0.05  # An edge over random play that hardly rewards thought.
OUTCLASSED = 0.1
ENOUGH_GAMES = 4000


def skill_answer(evidence: Evidence) -> Answer:
    if evidence.setting.cooperative:
        return _teams(evidence)
    rungs = evidence.runs_for("rung")
    if not rungs:
        return Answer(QUESTION, "The budget had no room for it.")
    even = 1 / len(evidence.setting.teams)
    wins = {key: run.figure("player0_win") for key, run in rungs.items()}
    names = {key: " against ".join(run.setting.strategies) for key, run in rungs.items()}
    key = next((key for key, run in rungs.items() if "random" in run.setting.players), None)
    lines = [_match(rungs[key])] if key else []
    steps = [key for key, run in rungs.items() if all("search" in p for p in run.setting.players)]
    paying = [key for key in steps if wins[key].low > even]
    if paying:
        lines.append(f"Thinking longer still pays at {rungs[paying[-1]].setting.players[0]}")
    elif steps:
        lines.append("Thinking longer is not shown to pay")
    honest = evidence.setting.players[0]
    for rung, run in rungs.items():
        if run.setting.strategies[1] == honest != "random" and wins[rung].low > even + OUTCLASSED:
            lines.append(f"{_match(run)}, so experts may play a different game")
    title = lines[0] if lines else "Each player against a weaker one"
    rows: list[list[Cell]] = [[names[k], Number(wins[k], "share"), rungs[k].games] for k in rungs]
    plotted = [(names[k].replace("search:playouts=", "search "), wins[k]) for k in rungs]
    blocks: list[Block] = [
        "The first player of each pair takes one side, against a table of the second, and the "
        "seats rotate. Each search has four times the playouts of the last. The more steps that "
        "pay, the more there is to learn.",
        intervals("ladder", title, plotted, "Win rate of the first", fair=even),
        DataTable(["Match", "The first wins", "Games"], rows),
        *_luck(evidence),
    ]
    claims = []
    if key and wins[key].high < even + LITTLE and all(w.low < even + LITTLE for w in wins.values()):
        detail = (
            f"{_match(rungs[key])}, where {percent(even)} is even. No other step up the ladder "
            "is shown to gain much."
        )
        gauge = run_gauge(key, "player0_win", 0, even + LITTLE)
        command = rungs[key].setting.command
        claims.append(Claim("medium", 0.1, "Skill counts for little", detail, command, gauge))
    doubts = [
        Doubt(
            f"Whether {names[k].replace(' against ', ' beats ')}. It won "
            f"{Number(wins[k], 'share')} of {count(rungs[k].games, 'game')}.",
            with_games(rungs[k].setting.command, ENOUGH_GAMES),
        )
        for k in steps[-1:]
        if wins[k].low <= even < wins[k].high - evidence.margin and rungs[k].games < ENOUGH_GAMES
    ]
    line = " ".join([*(f"{line}." for line in lines), *_luck(evidence, short=True)])
    return Answer(QUESTION, line, [Section(QUESTION, blocks)], claims, doubts)


def _match(run: Tally) -> str:
    first, second = run.setting.strategies
    return f"Against {second}, {first} wins {Number(run.figure('player0_win'), 'share')}"


def _luck(evidence: Evidence, *, short: bool = False) -> list[str]:
    if not evidence.luck.known:
        return []
    text = f"Which cards are drawn explains {Number(evidence.luck, 'share')} of the result."
    more = (
        " That is the share of the variance in wins, when each card's draws are added up. It "
        "leaves out dice, timing and combinations, so luck counts for at least this much."
    )
    return [text if short else text + more]


def _teams(evidence: Evidence) -> Answer:
    runs = [evidence.runs[MAIN], *evidence.runs_for("skill").values()]
    runs += evidence.runs_for("rung").values()
    # Of two runs with one team, the larger.
    teams = {" and ".join(r.setting.strategies): r for r in sorted(runs, key=lambda r: r.games)}
    order = sorted(teams, key=lambda name: (name != "random", "search" in name, len(name), name))
    wins = [(name, teams[name].figure("seat0_win")) for name in order]
    known = sorted((pair for pair in wins if pair[1].known), key=lambda pair: pair[1].value)
    title = "No team finished a game"
    if known:
        (worst, least), (best, most) = known[0], known[-1]
        title = f"A team of {best} wins {percent(most.value)}"
        title += f", and one of {worst} {percent(least.value)}" if worst != best else ""
    rows: list[list[Cell]] = [
        [name, Number(win, "share"), Number(teams[name].figure("seat0_score")), teams[name].games]
        for name, win in wins
    ]
    blocks: list[Block] = [
        intervals("ladder", title, wins, "Win rate of a whole team", limits=(0, 1)),
        DataTable(["Team", "Wins", evidence.setting.score_name.capitalize(), "Games"], rows),
        *_luck(evidence),
    ]
    return Answer(QUESTION, f"{title}.", [Section(QUESTION, blocks)])
