"""Are the seats fair: as asked, at each level of skill and at each table size? What evens them?"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from reports.charts.palette import BLUE, GREY, RED
from reports.documents.document import Block, Cell, Command, DataTable, Section
from reports.documents.run import players_section, seats_section
from reports.documents.scores import scores_section
from reports.documents.sweep import grid_plot
from reports.review.answer import (
    Answer,
    Telling,
    Undecided,
    between,
    intervals,
    seat_words,
    small_plot,
    why_not,
)
from reports.review.edges import (
    Edge,
    edge_of,
    judged,
    nearer,
    standing,
    standing_gauge,
    unevenness,
    unfair,
)
from reports.review.evidence import Evidence, Part, Remedy, Repeat, Run
from reports.review.finding import Finding, Gauge, graded
from reports.review.topics.players import is_strong
from reports.stats.estimates import Estimate
from reports.text import answers, goals
from reports.text.phrases import players_text, rule_text, rules_text
from reports.text.wording import Number, capital, count, listed

FAIR, SKILLS, SIZES = "Are the seats fair?", "At each level of skill", "At each table size"
REMEDY = "What would even the seats?"
_COLOURS = {"fair": BLUE, "unfair": RED, "undecided": GREY}


GRAVE_EDGE = 0.05
GRAVE_EDGE_ELSEWHERE = 0.15  # At a table size other than the one asked about.


def _find(evidence: Evidence) -> Iterator[Finding]:
    if evidence.setting.cooperative:
        return
    main, margin = evidence.main, evidence.margin
    skills = [run for run in evidence.runs_for(Part.SKILL) if is_strong(evidence, _who(run))]
    edges = [_edge(evidence, run) for run in unfair([main], margin) or unfair(skills, margin)[:1]]
    edges += [_edge(evidence, run) for run in unfair(evidence.runs_for(Part.SIZES), margin)]
    if edges:  # One turn order is behind them all.
        first, *others = edges
        yield replace(first, symptoms=tuple(others))
    for run in (main, *evidence.runs_for(Part.SIZES)):
        yield from filter(None, [best_remedy(evidence, run)])


def _edge(evidence: Evidence, run: Run) -> Finding:
    setting, fairness = run.setting, judged(run.tally, evidence.margin)
    side, edge = edge_of(run.tally, evidence.margin)
    who, size, is_main = (
        seat_words(setting, side),
        abs(edge.value) / evidence.scale,
        run is evidence.main,
    )
    where = {Part.SIZES: f"At a table of {setting.seats}, ", Part.SKILL: "With other players, "}
    lead = where.get(run.part, "")
    gets = goals.gets(setting, goals.level(setting, round(run.tally.result(side.holder).value, 2)))
    even = goals.level(setting, round(side.even, 2))
    line = {"low": evidence.margin} if edge.value > 0 else {"high": -evidence.margin}
    gauge = standing_gauge(run, side.holder, **line)
    if run.part is Part.SKILL:  # The main player is then the second.
        gauge = replace(gauge, needs=(), read=lambda _: standing(evidence.main.tally, side.holder))
    remedy, sides = best_remedy(evidence, run), fairness.sides if side.seats else fairness.teams
    rows = [(capital(seat_words(setting, one)), run.tally.result(one.holder)) for one in sides]
    options: dict[str, Any] = {
        "fair": side.even,
        "fair_label": "fair",
        "unit": goals.result_unit(setting),
    }
    advice = "Give the others something to make up for it, in a rule marked `compensates=True`."
    if tried := [one.rule for one in evidence.remedies if one.uneven == run.number]:
        advice = f"No other {' or '.join(tried)} is shown to be fairer, so try another remedy."
    elif Part.REMEDY not in evidence.skipped:
        advice = ""
    return Finding(
        "seats",
        f"edge at {setting.seats}",
        "low"
        if run.part is Part.SKILL or _may_be_the_players(evidence, run, side.holder)
        else graded(size, 0, GRAVE_EDGE if is_main else GRAVE_EDGE_ELSEWHERE),
        size * (1 + is_main),
        standing(run.tally, side.holder),
        str(run.command),
        capital(f"{lead}{who} {'has the edge' if edge.value > 0 else 'is at a disadvantage'}"),
        capital(
            f"{lead}{who} {gets}{' of games' * (not setting.for_score)}, where {even} is fair."
        ),
        answers.verdict_evidence(run.tally, fairness),
        {Part.SIZES: SIZES, Part.SKILL: SKILLS}.get(run.part, FAIR),
        remedy.advice if remedy else advice,
        remedy.about if remedy else (),
        plot=small_plot("Who wins", rows, goals.result_heading(setting), [capital(who)], **options),
        gauge=gauge,
        subject=Edge(side.holder) if is_main else None,
    )


def _may_be_the_players(evidence: Evidence, run: Run, holder: str) -> bool:
    """A player who learns or searches can favour a seat of a fair game, by its own ways.

    So its edge counts for little if a strong second player denies it. At another table size, which
    a second player seldom reaches, that one or random play must show it too.
    """
    if not run.setting.players[0].startswith(("learned", "search")):
        return False
    edge, second = run.tally.over_even(holder).value, evidence.players and evidence.players.second
    others = [evidence.second.runs.get(run.number)] * is_strong(evidence, second or "")
    if run.part is Part.SIZES:
        casual = evidence.runs_for(Part.RANDOM_SIZES)
        others += [one.tally for one in casual if one.setting.seats == run.setting.seats]
    shares = [one.over_even(holder).scaled(1 / edge) for one in others if one]
    if run.part is Part.SIZES:
        return not any(one.low > 0.1 for one in shares)
    return any(one.high < 0.25 for one in shares)


def remedy_changes(evidence: Evidence, remedy: Remedy) -> dict[str, tuple[Any, Any]]:
    """What it changes, from and to, if that was surely fairer on fresh deals."""
    if remedy.confirmed is None or not remedy.is_sure:
        return {}
    before, after = evidence.runs[remedy.uneven], evidence.runs[remedy.confirmed]
    if unevenness(after.tally) >= unevenness(before.tally):
        return {}
    was, now = before.setting.rules, after.setting.rules
    own = (name for name in now if name.partition("[")[0] == remedy.rule.partition("[")[0])
    return {name: (was[name], now[name]) for name in own if was[name] != now[name]}


def best_remedy(evidence: Evidence, uneven: Run) -> Finding | None:
    own = [_remedy(evidence, one) for one in evidence.remedies if one.uneven == uneven.number]
    return max(filter(None, own), key=lambda one: one.figure.value, default=None)


def _remedy(evidence: Evidence, remedy: Remedy) -> Finding | None:
    if not (changes := remedy_changes(evidence, remedy)) or remedy.confirmed is None:
        return None
    before, run, margin = (
        evidence.runs[remedy.uneven],
        evidence.runs[remedy.confirmed],
        evidence.margin,
    )
    setting, fairness = run.setting, judged(run.tally, margin)
    side, was = edge_of(before.tally, margin)
    is_over = run.tally.over_even(side.holder).value * was.value < 0
    result = {
        "fair": f"evens the {'sides' if fairness.teams else 'seats'}",
        "undecided": "comes closest to even",
        "unfair": "helps, but goes too far" if is_over else "helps, but is not enough",
    }[fairness.verdict]
    table = "" if before is evidence.main else f" at a table of {setting.seats}"
    results = [run.tally.result(one.holder) for one in fairness.teams or fairness.sides]
    then = f"every {'side' if fairness.teams else 'player'} then {between(setting, results)}"
    tries = listed(
        f"{name} {rule_text(new)}, not {rule_text(old)}" for name, (old, new) in changes.items()
    )
    after, who = goals.result(setting, run.tally.result(side.holder)), seat_words(setting, side)

    def read(repeat: Repeat) -> Estimate:
        return nearer(repeat.runs[before.number], repeat.runs[run.number], margin)

    return Finding(
        "remedy",
        f"at {setting.seats}",
        "low",
        0.05 * (1 + (before is evidence.main)),
        nearer(before.tally, run.tally, margin),
        str(run.command),
        f"{rules_text({name: new for name, (_, new) in changes.items()})} {result}{table}",
        f"{capital(then)}.",
        f"On {count(run.tally.games, 'fresh game')} with {players_text(setting)}, the "
        f"{goals.result_name(setting)} of {who} is {after}, where it was "
        f"{goals.result(setting, before.tally.result(side.holder)).value}.",
        REMEDY,
        f"Try {tries}{table}: {then}.",
        (remedy.rule,),
        gauge=Gauge((before, run), read, low=0, unit=goals.change_unit(setting)),
        subject=changes,
    )


def _result(run: Run, holder: str) -> Number:
    return goals.result(run.setting, run.tally.result(holder))


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
    if not evidence.setting.cooperative:
        yield from (fairness_answer(evidence), sizes_answer(evidence), remedy_answer(evidence))


def fairness_answer(evidence: Evidence) -> Answer:
    main, runs = evidence.main.tally, _by_skill(evidence)
    fairness = judged(main, evidence.margin)
    blocks = [
        answers.verdict_evidence(main, fairness),
        *seats_section(main, fairness).blocks,
        *players_section(main).blocks,
        *scores_section(main).blocks,
    ]
    title = _verdicts(evidence, runs, "level of skill", "with", _who)
    compared = _compared(evidence, "skills", title, "Players", {_who(run): run for run in runs})
    line = f"{answers.verdict_headline(main, fairness)[:-1]}, with {players_text(main.setting)}."
    sections = [Section(FAIR, blocks), Section(SKILLS, compared)]
    return Answer(FAIR, line, sections, list(_undecided(evidence, runs)))


def sizes_answer(evidence: Evidence) -> Answer:
    question, others = "Is it fair at every table size?", evidence.runs_for(Part.SIZES)
    if not others:
        return Answer(question, why_not(evidence, Part.SIZES))
    runs = sorted([evidence.main, *others], key=lambda run: run.setting.seats)
    title = _verdicts(evidence, runs, "table size", "for", lambda run: str(run.setting.seats))
    casual = evidence.runs_for(Part.SKILL, Part.RANDOM_SIZES)
    every = [*runs, *(run for run in casual if _who(run) == "random")]
    named = {
        f"{count(run.setting.seats, 'seat')}, {_who(run)}": run
        for run in sorted(every, key=lambda run: run.setting.seats)
    }
    section = Section(SIZES, _compared(evidence, "sizes", title, "Table", named))
    undecided = list(_undecided(evidence, others))
    if len(undecided) > 1:  # One sweep settles them all.
        wanted = {str(run.setting.seats): _games_to_settle(evidence, run) for run in others}
        sizes = [size for size, games in wanted.items() if games]
        command = f"{evidence.size_sweep} --vary seats={','.join(sizes)} -n {max(wanted.values())}"
        undecided = [Undecided(f"Whether tables of {listed(sizes)} are fair.", command)]
    return Answer(question, f"{title}.", [section], undecided)


def remedy_answer(evidence: Evidence) -> Answer:
    if not evidence.remedies:
        return Answer(REMEDY, why_not(evidence, Part.REMEDY, "No other value could be played."))
    blocks: list[Block] = []
    titles, helps, undecided = [], False, list[Undecided]()
    for place, remedy in enumerate(evidence.remedies):
        rule, grid = remedy.rule, remedy.grid
        uneven = evidence.runs[remedy.uneven]
        if finding := _remedy(evidence, remedy):
            title, detail, helps = finding.title, finding.evidence, True
        else:
            table = "" if uneven is evidence.main else f" at a table of {uneven.setting.seats}"
            title = f"No other {rule} is shown to be fairer{table}"
            detail = f"The values tried were {listed(map(str, grid.axes[rule]))}." if grid else ""
        titles.append(f"{title}.")
        blocks.append(f"{title}. {detail}")
        if grid:
            holder = edge_of(uneven.tally, evidence.margin)[0].holder
            figure = f"{'seat0' if holder.startswith('seat') else holder}_{grid.setting.result}"
            blocks += [
                grid_plot(grid, figure, f"remedy{place}", title),
                Command(grid.setting.command),
            ]
        if remedy.confirmed is not None:
            run = evidence.runs[remedy.confirmed]
            tried = {name: now for name, now in run.setting.rules.items() if name.startswith(rule)}
            undecided += _undecided(evidence, [run], f" at {rules_text(tried)}")
    if len(titles) > 1 and not helps:
        titles = ["No other value is shown to be fairer, wherever one was tried."]
    blocks.append(
        "The best of several values always looks a little better than it is, so it was played "
        "again on the deals of another seed."
    )
    return Answer(REMEDY, " ".join(titles), [Section(REMEDY, blocks)], undecided)


def _who(run: Run) -> str:
    return " and ".join(run.setting.strategies)


def _by_skill(evidence: Evidence) -> list[Run]:
    runs = evidence.runs_for(Part.MAIN, Part.SKILL)
    return sorted(runs, key=lambda run: _who(run) != "random")


def _verdicts(
    evidence: Evidence, runs: Sequence[Run], what: str, link: str, name: Callable[[Run], str]
) -> str:
    names: dict[str, list[str]] = {"unfair": [], "fair": [], "undecided": []}
    for run in runs:
        names[judged(run.tally, evidence.margin).verdict].append(name(run))
    given = {verdict: found for verdict, found in names.items() if found}
    subject = "The game is" if evidence.setting.side_label else "The seats are"
    if len(given) == 1:
        return f"{subject} {next(iter(given))} at every {what} tried"
    return f"{subject} " + ", ".join(f"{v} {link} {listed(own)}" for v, own in given.items())


def _compared(
    evidence: Evidence, plot: str, title: str, heading: str, runs: dict[str, Run]
) -> list[Block]:
    margin, edges, colours = evidence.margin, [], []
    rows: list[list[Cell]] = []
    setting = evidence.setting
    for name, run in runs.items():
        tally, fairness = run.tally, judged(run.tally, margin)
        side, is_seat_unfair = fairness.furthest, fairness.furthest.distance > margin
        group = (
            fairness.sides
            if not fairness.teams or (side.seats and is_seat_unfair)
            else fairness.teams
        )
        # Two sides mirror each other, so the first is followed.
        side = group[0] if len(group) == 2 else fairness.furthest_of(group)
        who, turns = answers.side_words(tally.setting, side)[0], Number(tally.figure("turns"))
        edges.append((f"{name}: " + who.replace(" ", "\u00a0", 1), tally.over_even(side.holder)))
        colours.append(_COLOURS[fairness.verdict])
        rows.append(
            [name, capital(who), _result(run, side.holder), turns, tally.games, fairness.verdict]
        )
    axis = f"{capital(goals.share_units(setting))} above an even share"
    axis = f"Better than even, in {setting.score_name}" if setting.for_score else axis
    band = f"even, ± {goals.size(setting, margin)}"
    options = {"fair": 0, "fair_label": band, "margin": margin, "colours": colours}
    blocks: list[Block] = [
        intervals(plot, title, edges, axis, unit=goals.change_unit(setting), **options),
        DataTable(
            [
                heading,
                "Side" if setting.side_label else "Seat",
                goals.result_heading(setting),
                "Turns",
                "Games",
                "Verdict",
            ],
            rows,
        ),
    ]
    if not setting.side_label and any(len(run.setting.teams) > 2 for run in runs.values()):
        blocks.append("Each row gives the seat that is furthest from even.")
    return blocks


def _games_to_settle(evidence: Evidence, run: Run) -> int:
    """Zero if there is a verdict, or if no number of games would give one."""
    needed, played = judged(run.tally, evidence.margin).games_needed, run.tally.games
    # The guess rests on a rough figure, so it is kept near what a truth half a margin off needs.
    enough = round((2.5 / max(evidence.margin / evidence.scale, 1e-3)) ** 2, -3) or 1000
    games = min(max(played + (needed or 0), enough), max(20 * enough, 4 * played))
    return math.ceil(games / 1000) * 1000 if needed else 0


def _undecided(evidence: Evidence, runs: Sequence[Run], under: str = "") -> Iterator[Undecided]:
    for run in runs:
        if games := _games_to_settle(evidence, run):
            side, edge = edge_of(run.tally, evidence.margin)
            yield Undecided(
                f"Whether {count(run.setting.seats, 'seat')} are fair with {_who(run)}{under}. "
                f"The edge of {answers.side_words(run.setting, side)[0]} is "
                f"{goals.change(run.setting, edge)} after {count(run.tally.games, 'game')}.",
                str(run.command.with_games(games)),
            )


TELLING = Telling(_answers, _find)
