"""Are the seats fair: as asked, at each level of skill and at each table size? What evens them?"""

import math
from collections.abc import Callable, Iterator, Sequence

from reports.charts.palette import BLUE, GREY, RED
from reports.documents.document import Block, Cell, Command, DataTable, Section
from reports.documents.run import players_section, seats_section
from reports.documents.scores import scores_section
from reports.documents.sweep import grid_plot
from reports.review.evidence import Evidence, Part, Run
from reports.review.findings.finding import Finding, Kind
from reports.review.findings.seats import edge_of, judged, remedy_finding
from reports.review.words.answer import Answer, Teller, Told, Undecided, intervals, why_not
from reports.text import answers, goals
from reports.text.phrases import players_text, rules_text
from reports.text.wording import Number, capital, count, listed

FAIR, SKILLS, SIZES = "Are the seats fair?", "At each level of skill", "At each table size"
REMEDY = "What would even the seats?"
_COLOURS = {"fair": BLUE, "unfair": RED, "undecided": GREY}


def _edge(evidence: Evidence, finding: Finding) -> Told:
    run, about = finding.run or evidence.main, finding.subjects
    fairness = judged(run.tally, evidence.margin)
    title, detail = answers.edge(run.tally, fairness), answers.verdict_evidence(run.tally, fairness)
    section, holder = FAIR, about["side"].holder
    if run.part is Part.SKILL:
        title, section = f"At another level of skill, {title.lower()}", SKILLS
    elif run.part is Part.SIZES:
        title, section = f"At a table of {run.setting.seats}, {title.lower()}", SIZES
    elif others := [one for one in _by_skill(evidence) if one is not run]:
        rates = (f"{_result(one, holder)} with {_who(one)}" for one in others)
        detail += f" The same figure is {listed(rates)}."
    if about["other_sizes"]:
        detail += f" It is unfair for {listed(map(str, about['other_sizes']))} too."
    if about["rules_tried"] and not finding.remedy:
        detail += f" No other value of {' or '.join(about['rules_tried'])} is shown to be fairer."
    return Told(title, detail, section)


def _remedy(evidence: Evidence, finding: Finding) -> Told:
    run, about, figures = finding.run or evidence.main, finding.subjects, finding.figures
    fairness = judged(run.tally, evidence.margin)
    result, closing = {
        "fair": ("evens the seats", "Every seat is then"),
        "undecided": ("comes closest to even", "It is not yet sure that every seat is"),
        "unfair": ("helps, but is not enough", "Some seat is still not"),
    }[fairness.verdict]
    table = f" at a table of {about['seats']}" if about["seats"] else ""
    setting, (who, _) = run.setting, answers.side_words(run.setting, about["side"])
    before, after = (goals.result(setting, figures[when]) for when in ("before", "after"))
    even = goals.level(setting, fairness.even) if setting.has_even_share else "even"
    if fairness.teams:
        result, closing = result.replace("seats", "sides"), closing.replace("seat", "seat and side")
    detail = (
        f"On {count(run.tally.games, 'fresh game')} with {players_text(setting)}, the "
        f"{goals.result_name(setting)} of {who} is {after}, where it was {before.value}: "
        f"{goals.size(setting, finding.figure.value)} nearer to even. "
        f"{closing} within {goals.size(setting, fairness.margin)} of {even}."
    )
    return Told(f"{rules_text(about['change'])} {result}{table}", detail, REMEDY)


def _result(run: Run, holder: str) -> Number:
    return goals.result(run.setting, run.tally.result(holder))


TELLERS: dict[Kind, Teller] = {Kind.SEAT_EDGE: _edge, Kind.REMEDY: _remedy}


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
        if finding := remedy_finding(evidence, remedy):
            (title, detail, _), helps = _remedy(evidence, finding), True
        else:
            is_main = remedy.uneven == evidence.main.number
            table = "" if is_main else f" at a table of {grid.setting.seats}"
            title = f"No other {rule} is shown to be fairer{table}"
            detail = f"The values tried were {listed(map(str, grid.axes[rule]))}."
        titles.append(f"{title}.")
        holder = edge_of(evidence.runs[remedy.uneven].tally, evidence.margin)[0].holder
        holder = "seat0" if holder.startswith("seat") else holder
        plot = grid_plot(grid, f"{holder}_{grid.setting.result}", f"remedy{place}", title)
        blocks += [f"{title}. {detail}", plot, Command(grid.setting.command)]
        if remedy.confirmed is not None:
            run = evidence.runs[remedy.confirmed]
            change = rules_text({rule: run.setting.rules[rule]})
            undecided += _undecided(evidence, [run], f" at {change}")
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
