"""How hard is a co-operative game: as given, at other speeds, by level and by table size?"""

from collections.abc import Iterator

from reports.documents.document import Block, Cell, Command, DataTable, Note, Section
from reports.documents.run import seats_section
from reports.documents.sweep import grid_plot
from reports.review.evidence import Change, Evidence, HalfWin, Part
from reports.review.findings.difficulty import (
    TEAM_WIN,
    hardest_size,
    levels_out_of_order,
    own_half_win,
    team_figure,
    team_sizes,
)
from reports.review.findings.finding import Finding, Kind
from reports.review.words.answer import (
    Answer,
    Teller,
    Told,
    Undecided,
    intervals,
    why_not,
    with_players,
)
from reports.text import answers, goals
from reports.text.phrases import players_text, rules_text
from reports.text.wording import Number, capital, count, listed

GOOD_SCORE = "What is a good score?"
HARD, SIZES = "How hard is it?", "Which table size is hardest?"
LEVELS = "Do the levels get harder in order?"


def _one_sided(evidence: Evidence, finding: Finding) -> Told:
    title = f"The team {'nearly always' if finding.figure.value > 0.5 else 'hardly ever'} wins"
    return Told(title, _team_wins(evidence), HARD)


def _half_win(evidence: Evidence, finding: Finding) -> Told:
    half = finding.subjects["half"]
    return Told(_half_win_title(half), _half_win_detail(evidence, half), HARD)


def _hard_size(evidence: Evidence, finding: Finding) -> Told:
    about, setting = finding.subjects, evidence.setting
    hard, easy = (
        goals.gets(setting, goals.result(setting, finding.figures[size]))
        for size in ("hard", "easy")
    )
    detail = (
        f"{_a_team(evidence)} of {about['hard']} {hard} and one of "
        f"{about['easy']} {easy}, w{with_players(evidence, finding)[1:]}."
    )
    return Told(f"The game is hardest for {count(about['hard'], 'seat')}", detail, SIZES)


def _level_order(evidence: Evidence, finding: Finding) -> Told:
    base, figures = finding.subjects["change"].comparison.base, finding.figures
    lower, higher, table = _levels(finding.subjects["change"])
    dials = [one.rule for one in evidence.difficulty.half_wins[:1]]
    at = "".join(f" and {dial}={base.rules[dial]:g}" for dial in dials)
    before, after = (goals.level(base, figures[level].value) for level in ("lower", "higher"))
    detail = (
        f"On fresh deals with {players_text(base)}{at}, {answers.the_team(base)} "
        f"{goals.gets(base, before)} at {lower} and {after} at {higher}: "
        f"{goals.change(base, finding.figure)} {'better' if base.for_score else 'more'}."
    )
    return Told(f"{higher} is easier than {lower} {table}", detail, LEVELS)


TELLERS: dict[Kind, Teller] = {
    Kind.ONE_SIDED: _one_sided,
    Kind.HALF_WIN: _half_win,
    Kind.HARD_SIZE: _hard_size,
    Kind.LEVEL_ORDER: _level_order,
}


def difficulty_answer(evidence: Evidence) -> Answer:
    main, own = evidence.main.tally, own_half_win(evidence)
    if main.setting.for_score:
        line = f"{answers.team_answer(main)}. {answers.mark_answer(main)}."
        section = Section(GOOD_SCORE, [_team_wins(evidence), *seats_section(main, None).blocks])
        return Answer(GOOD_SCORE, line, [section])
    blocks: list[Block] = [_team_wins(evidence), *seats_section(main, None).blocks[1:]]
    line = f"{answers.team_answer(main)}."
    if dial := evidence.difficulty.dial:
        title = _half_win_title(own) if own else ""
        blocks += [grid_plot(dial, TEAM_WIN, "difficulty", title), Command(dial.setting.command)]
        line += f" {title}." if own else ""
        if own and own.value.known:
            blocks.insert(1, _half_win_detail(evidence, own))
    elif Part.LEVELS in evidence.skipped:
        blocks.append(why_not(evidence, Part.LEVELS))
    if main.setting.clock:
        blocks.append(
            Note("A win rate against a clock holds only for a team of the speed assumed.")
        )
    return Answer(HARD, line, [Section(HARD, blocks)])


def sizes_answer(evidence: Evidence) -> Answer:
    if not (runs := team_sizes(evidence)):
        return Answer(SIZES, why_not(evidence, Part.SIZES))
    setting = evidence.setting
    (hard, easy, gap), title = hardest_size(runs), "No table size is clearly the hardest"
    if gap.low > 0:
        least, most = (goals.level(setting, run.tally.result().value) for run in (hard, easy))
        worst, best = ("scores worst", "best") if setting.for_score else ("wins least", "most")
        title = (
            f"{_a_team(evidence)} of {hard.setting.seats} {worst}, {least}, "
            f"and one of {easy.setting.seats} {best}, {most}"
        )
    line, own = f"{title}.", own_half_win(evidence)
    level = {name: value for name, value in own.where.items() if name != "seats"} if own else {}
    halves = [one for one in evidence.difficulty.half_wins if level.items() <= one.where.items()]
    if len(halves := [one for one in halves if one.value.known]) > 1:
        low, *_, high = sorted(halves, key=lambda one: one.value.value)
        line += (
            f" The half-win {low.rule} runs from {low.value.value:.3g} for {low.where['seats']} "
            f"seats to {high.value.value:.3g} for {high.where['seats']}."
        )
    rows = [(count(run.setting.seats, "seat"), run.tally.result()) for run in runs]
    axis = f"{capital(goals.result_name(setting))} of the team"
    plot = intervals("sizes", title, rows, axis, unit=goals.result_unit(setting))
    return Answer(SIZES, line, [Section(SIZES, [line, plot])])


def levels_answers(evidence: Evidence) -> Iterator[Answer]:
    grid, halves = evidence.difficulty.levels, evidence.difficulty.half_wins
    if grid is None:
        if len(halves) > 1:
            section = Section(f"The half-win {halves[0].rule}", _half_wins(halves, "", [None]))
            yield Answer("How does size shift it?", "See the table.", [section])
        return
    rule, undecided, figure = next(iter(grid.axes)), [], team_figure(evidence.setting)
    wrong = list(levels_out_of_order(evidence))
    for change in evidence.difficulty.orders:
        found = change.comparison
        gain = found.shifts[figure].difference.scaled(evidence.setting.sign)
        if gain.high > 0 and not found.is_clear(figure):
            lower, higher, table = _levels(change)
            command = change.command.with_games(10 * found.deals * found.base.rotations)
            text = f"Whether {higher} is harder than {lower} {table}."
            undecided.append(Undecided(text, str(command)))
    line = f"No {rule} is shown to be easier than the one before it, at any table size."
    if wrong:
        line = f"No: {listed(_level_order(evidence, one).title for one in wrong)}."
    blocks: list[Block] = [line, grid_plot(grid, figure, "levels"), Command(grid.setting.command)]
    blocks += _half_wins(halves, rule, grid.axes[rule]) if halves else []
    yield Answer(LEVELS, line, [Section(LEVELS, blocks)], undecided)


def _team_wins(evidence: Evidence) -> str:
    setting = evidence.setting
    gets = goals.gets(setting, goals.result(setting, evidence.main.tally.result()))
    return f"With {players_text(setting)}, {answers.the_team(setting)} {gets}."


def _a_team(evidence: Evidence) -> str:
    rules = rules_text(evidence.difficulty.even_odds)
    return f"At {rules}, a team" if rules else "A team"


def _levels(change: Change) -> tuple[str, str, str]:
    (rule,), found = change.values, change.comparison
    lower, higher = (f"{rule}={arm.rules[rule]}" for arm in (found.base, found.changed))
    return lower, higher, f"at a table of {found.base.seats}"


def _half_win_title(half: HalfWin) -> str:
    if half.value.known:
        return f"The team wins half of its games at {half.rule}={half.value.value:.3g}"
    if half.beyond:
        result = "wins" if half.beyond == "easy" else "loses"
        return f"The team {result} most of its games at every {half.rule} tried"
    return f"Too few games to find the {half.rule} at which the team wins half"


def _half_win_detail(evidence: Evidence, half: HalfWin) -> str:
    setting = evidence.difficulty.dial.setting if evidence.difficulty.dial else evidence.setting
    return (
        f"With {players_text(setting)}, the win rate passes 50% at {Number(half.value)}. "
        f"The rules have {half.rule}={evidence.setting.rules[half.rule]:g}."
    )


def _half_wins(halves: list[HalfWin], rule: str, levels: list[object]) -> list[Block]:
    dial, found = halves[0].rule, {(one.where.get(rule), one.where["seats"]): one for one in halves}

    def cell(one: HalfWin | None) -> Cell:
        if one and one.beyond:
            return "always wins" if one.beyond == "easy" else "never"
        return Number(one.value, decimals=2) if one else None

    rows: list[list[Cell]] = [
        [str(seats), *(cell(found.get((level, seats))) for level in levels)]
        for seats in sorted({seats for _, seats in found})
    ]
    columns = ["Seats", *(f"{rule} {level}" if rule else dial for level in levels)]
    return [
        f"A win rate near 0 or 100% hides how far apart two games are, and the {dial} at which the "
        "team wins half does not. The lower it is, the harder the game.",
        DataTable(columns, rows, f"The half-win {dial}"),
    ]
