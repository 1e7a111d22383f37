"""Are the seats fair: as asked, at each level of skill and at each table size? What evens them?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reports.charts.palette import BLUE, GREY, RED
from reports.documents.document import Block, Cell, Command, DataTable, Section
from reports.documents.run import players_section, seats_section
from reports.documents.sweep import grid_plot
from reports.review.answer import (
    Answer,
    Claim,
    Doubt,
    Severity,
    intervals,
    run_gauge,
    with_games,
)
from reports.review.evidence import MAIN, Evidence
from reports.stats.estimates import Estimate
from reports.stats.fairness import Fairness, judge
from reports.stats.figures import side_name
from reports.stats.grid import Grid
from reports.stats.tally import Tally
from reports.text import answers
from reports.text.phrases import players_text, rules_text
from reports.text.wording import Number, count, listed, percent, points

GRAVE_EDGE = 0.05
_COLOURS = {"fair": BLUE, "unfair": RED, "undecided": GREY}


def judged(run: Tally, margin: float) -> Fairness:
    fairness = judge(run, margin)
    assert fairness, "A co-operative game has no fairness."
    return fairness


def unevenness(run: Tally) -> float:
    """The furthest that a side could be from an even share, however the stalled games went."""
    teams = run.setting.teams
    ends = [end.value for team in teams for end in run.span(f"seat{team[0]}_win")]
    return max(abs(end - 1 / len(teams)) if end == end else 1.0 for end in ends)


def is_uneven(run: Tally, margin: float) -> bool:
    """Whether some seat surely has an edge, which is not shown to be too small to matter."""
    fairness = judged(run, margin)
    side = fairness.furthest
    clear = side.worst.low > fairness.even or side.best.high < fairness.even
    return clear and fairness.verdict != "fair"


def fairness_answer(evidence: Evidence) -> Answer:
    main, margin = evidence.main, evidence.margin
    fairness = judged(main, margin)
    skills = _by_skill(evidence)
    claims = []
    if fairness.verdict == "unfair":
        others = [run for key, run in skills.items() if key != MAIN]
        claim = _claim(evidence, MAIN, "", _at_other_skills(main, fairness, others))
        claims.append(claim)
    elif remedy := _remedy_claim(evidence, MAIN):
        claims.append(remedy)
    if fairness.verdict != "unfair" and (worst := _unfair(evidence, list(skills))):
        where = "At another level of skill, "
        claims.append(replace(_claim(evidence, worst[0], where), severity="low"))
    title = _spread_title(evidence, skills, "level of skill")
    names = {key: " and ".join(run.setting.strategies) for key, run in skills.items()}
    blocks = [
        answers.verdict_evidence(main, fairness),
        *seats_section(main, fairness).blocks,
        *players_section(main).blocks,
    ]
    sections = [
        Section("Are the seats fair?", blocks),
        Section("At each level of skill", _compared(evidence, "skills", title, "Players", names)),
    ]
    line = f"{answers.verdict_headline(main, fairness)[:-1]}, with {players_text(main.setting)}."
    return Answer("Are the seats fair?", line, sections, claims, list(_doubts(evidence, skills)))


def _by_skill(evidence: Evidence) -> dict[str, Tally]:
    runs = {MAIN: evidence.main} | evidence.runs_for("skill")

    def rank(key: str) -> int:
        player = runs[key].setting.players[0]
        return (player != "random") + player.startswith("search")

    return {key: runs[key] for key in sorted(runs, key=rank)}


def sizes_answer(evidence: Evidence) -> Answer:
    question = "Is it fair at every table size?"
    runs = evidence.runs_for("seats")
    if not any(key.count(" ") == 1 for key in runs):
        return Answer(question, evidence.skipped.get("seats", "The budget had no room for it."))
    honest = {MAIN: evidence.main} | {key: run for key, run in runs.items() if key.count(" ") == 1}
    honest = dict(sorted(honest.items(), key=lambda item: item[1].setting.seats))
    unfair = _unfair(evidence, [key for key in honest if key != MAIN])
    claims: list[Claim] = []
    for key in unfair:
        if key == unfair[0] or _remedy_claim(evidence, key):
            sizes = [
                str(size) for size in sorted(runs[other].setting.seats for other in unfair[1:])
            ]
            more = f" It is unfair for {listed(sizes)} too." if sizes and not claims else ""
            claims.append(_claim(evidence, key, f"At a table of {runs[key].setting.seats}, ", more))
    title = _spread_title(evidence, honest, "table size")
    every = honest | runs | {k: r for k, r in evidence.runs.items() if k == "skill random"}
    names = {
        key: f"{count(run.setting.seats, 'seat')}, {' and '.join(run.setting.strategies)}"
        for key, run in sorted(every.items(), key=lambda item: item[1].setting.seats)
    }
    section = Section("At each table size", _compared(evidence, "sizes", title, "Table", names))
    others = {key: run for key, run in honest.items() if key != MAIN}
    return Answer(question, f"{title}.", [section], claims, _size_doubts(evidence, others))


def _size_doubts(evidence: Evidence, runs: dict[str, Tally]) -> list[Doubt]:
    """Several sizes are settled by one sweep."""
    wanted = {run.setting.seats: _games_to_settle(run, evidence.margin) for run in runs.values()}
    sizes = [str(size) for size, games in wanted.items() if games]
    if len(sizes) < 2:
        return list(_doubts(evidence, runs))
    command = (
        f"{evidence.commands['sizes']} --vary seats={','.join(sizes)} -n {max(wanted.values())}"
    )
    return [Doubt(f"Whether tables of {listed(sizes)} are fair.", command)]


def _unfair(evidence: Evidence, keys: Sequence[str]) -> list[str]:
    """The worst first."""
    found = [key for key in keys if judged(evidence.runs[key], evidence.margin).verdict == "unfair"]
    return sorted(found, key=lambda key: -unevenness(evidence.runs[key]))


def _edge(run: Tally, fairness: Fairness) -> tuple[int, Estimate]:
    """The seat that is furthest from an even share, and by how much."""
    seat = fairness.furthest.seats[0]
    win = run.figure(f"seat{seat}_win")
    return seat, Estimate(*(end - fairness.even for end in vars(win).values()))


def _claim(evidence: Evidence, key: str, where: str, more: str = "") -> Claim:
    run = evidence.runs[key]
    fairness = judged(run, evidence.margin)
    seat, edge = _edge(run, fairness)
    title = answers.edge(run, fairness)
    even, margin = fairness.even, fairness.margin
    holds = (even + margin, 1.0) if edge.value > 0 else (0.0, even - margin)
    severity: Severity = "high" if abs(edge.value) >= GRAVE_EDGE and key == MAIN else "medium"
    remedy = _remedy_claim(evidence, key)
    if not remedy and (tried := [next(iter(one[1].axes)) for one in _remedies(evidence, key)]):
        more += f" No other value of {' or '.join(tried)} is shown to be fairer."
    return Claim(
        severity,
        abs(edge.value) * (4 if key == MAIN else 1),
        where + title[0].lower() + title[1:] if where else title,
        answers.verdict_evidence(run, fairness) + more,
        run.setting.command,
        run_gauge(key, f"seat{seat}_win", *holds),
        remedy,
    )


def _at_other_skills(main: Tally, fairness: Fairness, others: Sequence[Tally]) -> str:
    figure = f"seat{fairness.furthest.seats[0]}_win"
    rates = [
        f"{Number(run.figure(figure), 'share')} with {run.setting.players[0]}" for run in others
    ]
    return f" The same figure is {listed(rates)}." if rates else ""


def _spread_title(evidence: Evidence, runs: dict[str, Tally], what: str) -> str:
    verdicts = {key: judged(run, evidence.margin).verdict for key, run in runs.items()}
    if len(set(verdicts.values())) == 1:
        return f"The seats are {verdicts[MAIN]} at every {what} tried"
    clauses = []
    for verdict in ("unfair", "fair", "undecided"):
        if found := [runs[key].setting for key in runs if verdicts[key] == verdict]:
            if what == "table size":
                clauses.append(f"{verdict} for {listed(str(one.seats) for one in found)}")
            else:
                clauses.append(f"{verdict} with {listed(one.players[0] for one in found)}")
    return f"The seats are {', '.join(clauses)}"


def _compared(
    evidence: Evidence, plot: str, title: str, heading: str, names: dict[str, str]
) -> list[Block]:
    margin, edges, colours = evidence.margin, [], []
    rows: list[list[Cell]] = []
    for key, name in names.items():
        run = evidence.runs[key]
        fairness = judged(run, margin)
        seat, edge = _edge(run, fairness)
        if len(run.setting.teams) == 2 and seat:  # Two sides mirror each other: follow the first.
            seat, edge = 0, edge.scaled(-1)
        side = side_name(run.setting, seat)
        edges.append((f"{name}: " + side.lower().replace(" ", "\u00a0", 1), edge))
        colours.append(_COLOURS[fairness.verdict])
        win = Number(run.figure(f"seat{seat}_win"), "share")
        rows.append([name, side, win, Number(run.figure("turns")), run.games, fairness.verdict])
    axis, band = "Points above an even share", f"even, ± {points(margin)}"
    options = {"fair": 0, "fair_label": band, "margin": margin, "colours": colours}
    return [
        intervals(plot, title, edges, axis, unit="points", **options),
        DataTable([heading, "Seat", "Wins", "Turns", "Games", "Verdict"], rows),
        *["Each row gives the seat that is furthest from an even share."]
        * any(len(evidence.runs[key].setting.teams) > 2 for key in names),
    ]


def _games_to_settle(run: Tally, margin: float) -> int:
    """Zero if there is a verdict, or if no number of games would give one."""
    needed = judged(run, margin).games_needed
    # The guess rests on a rough figure, so it is kept near what a truth half a margin off needs.
    enough = round((2.5 / max(margin, 1e-3)) ** 2, -3) or 1000
    games = min(max(run.games + (needed or 0), enough), max(20 * enough, 4 * run.games))
    return math.ceil(games / 1000) * 1000 if needed else 0


def _doubts(evidence: Evidence, runs: dict[str, Tally], under: str = "") -> Iterator[Doubt]:
    for run in runs.values():
        fairness = judged(run, evidence.margin)
        if games := _games_to_settle(run, evidence.margin):
            seat, edge = _edge(run, fairness)
            yield Doubt(
                f"Whether {count(run.setting.seats, 'seat')} are fair with "
                f"{listed(run.setting.strategies)}{under}. The edge of "
                f"{side_name(run.setting, seat).lower()} is "
                f"{Number(edge, 'points')} points after {count(run.games, 'game')}.",
                with_games(run.setting.command, games),
            )


def _remedies(evidence: Evidence, uneven: str = "") -> Iterator[tuple[str, Grid, Tally | None]]:
    """Of one uneven run or all: the key, the values tried, and the best one on fresh deals."""
    for key, grid in evidence.grids.items():
        if key.startswith("remedy ") and uneven in ("", key.split(" ", 2)[2]):
            yield key, grid, evidence.runs.get(key)


def _remedy_words(evidence: Evidence, key: str, grid: Grid, fresh: Tally | None) -> tuple[str, str]:
    (rule,), uneven = grid.axes, key.split(" ", 2)[2]
    table = "" if uneven == MAIN else f" at a table of {grid.setting.seats}"
    before = evidence.runs[uneven]
    if fresh is None or unevenness(fresh) >= unevenness(before):
        tried = listed(f"{value}" for value in grid.axes[rule])
        return f"No other {rule} is shown to be fairer{table}", f"The values tried were {tried}."
    fairness, change = judged(fresh, evidence.margin), rules_text({rule: fresh.setting.rules[rule]})
    seat, _ = _edge(before, judged(before, evidence.margin))
    was, now = (Number(run.figure(f"seat{seat}_win"), "share") for run in (before, fresh))
    title, closing = {
        "fair": (f"{change} evens the seats", "Every seat is then"),
        "undecided": (f"{change} comes closest to even", "It is not yet sure that every seat is"),
        "unfair": (f"{change} helps, but is not enough", "Some seat is still not"),
    }[fairness.verdict]
    return title + table, (
        f"On {count(fresh.games, 'fresh game')} with {players_text(fresh.setting)}, the win rate "
        f"of {side_name(fresh.setting, seat).lower()} is {now}, where it was {was.value}. "
        f"{closing} within {points(fairness.margin)} of {percent(fairness.even)}."
    )


def _remedy_claim(evidence: Evidence, uneven: str) -> Claim | None:
    own = list(_remedies(evidence, uneven))
    if not own:
        return None
    key, grid, fresh = min(own, key=lambda one: unevenness(one[2]) if one[2] else 1)
    title, detail = _remedy_words(evidence, key, grid, fresh)
    if fresh is None or unevenness(fresh) >= unevenness(evidence.runs[uneven]):
        return None
    fairness = judged(fresh, evidence.margin)
    band = (fairness.even - fairness.margin, fairness.even + fairness.margin)
    gauge = run_gauge(key, "seat0_win", *band) if fairness.verdict == "fair" else None
    return Claim("low", 0.05, title, detail, fresh.setting.command, gauge)


def remedy_answer(evidence: Evidence) -> Answer:
    question = "What would even the seats?"
    blocks: list[Block] = []
    titles, doubts = [], list[Doubt]()
    for place, (key, grid, fresh) in enumerate(_remedies(evidence)):
        title, detail = _remedy_words(evidence, key, grid, fresh)
        titles.append(f"{title}.")
        blocks += [f"{title}. {detail}", grid_plot(grid, "seat0_win", f"remedy{place}", title)]
        blocks.append(Command(grid.setting.command))
        if fresh:
            change = rules_text({rule: fresh.setting.rules[rule] for rule in grid.axes})
            doubts += _doubts(evidence, {key: fresh}, f" at {change}")
    if len(titles) > 1 and all(title.startswith("No other") for title in titles):
        titles = ["No other value is shown to be fairer, wherever one was tried."]
    if not blocks:
        return Answer(question, evidence.skipped.get("remedy", "No other value could be played."))
    blocks.append(
        "The best of several values always looks a little better than it is, so it was played "
        "again on the deals of another seed."
    )
    return Answer(question, " ".join(titles), [Section(question, blocks)], [], doubts)
