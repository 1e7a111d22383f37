"""How hard is a co-operative game: as given, at other speeds, by level and by table size?"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from reports.documents.document import Block, Cell, Command, DataTable, Note, Section
from reports.documents.run import seats_section
from reports.documents.sweep import grid_plot
from reports.review.answer import Answer, Telling, Undecided, intervals, small_plot, why_not
from reports.review.evidence import Change, Evidence, HalfWin, Part, Repeat, Run
from reports.review.finding import Finding, Gauge, gap, graded, run_gauge
from reports.stats.estimates import ALPHA, Estimate
from reports.stats.setting import Setting
from reports.stats.tally import Tally
from reports.text import answers, goals
from reports.text.phrases import players_text, rules_text
from reports.text.wording import Number, capital, count, listed, percent

GOOD_SCORE = "What is a good score?"
HARD, SIZES = "How hard is it?", "Which table size is hardest?"
LEVELS = "Do the levels get harder in order?"
ONE_SIDED = 0.1
WIDE_GAP = 0.2
TEAM_WIN = "seat0_win"


def team_figure(setting: Setting) -> str:
    return f"seat0_{setting.result}"


def merit(tally: Tally, alpha: float = ALPHA) -> Estimate:
    """The team's result, signed so that more is better."""
    return tally.result("seat0", alpha).scaled(tally.setting.sign)


def _find(evidence: Evidence) -> Iterator[Finding]:
    main, dial, setting = evidence.main, evidence.difficulty.dial, evidence.setting
    if not setting.cooperative:
        return
    win = main.tally.figure(TEAM_WIN)
    is_one_sided = win.low > 1 - ONE_SIDED or win.high < ONE_SIDED
    if is_one_sided and not (setting.for_score or setting.doubt):
        line = {"low": 1 - ONE_SIDED} if win.value > 0.5 else {"high": ONE_SIDED}
        yield Finding(
            *("difficulty", "one-sided", "low" if dial else "medium", 0.2, win, str(main.command)),
            f"The team {'nearly always' if win.value > 0.5 else 'hardly ever'} wins",
            f"A good team wins {percent(round(win.value, 2))} of its games.",
            _team_wins(evidence),
            HARD,
            plot=small_plot("Wins", [("A good team", win)], "Wins", ["A good team"], limits=(0, 1)),
            gauge=run_gauge(main, TEAM_WIN, neutral=0.5, **line),
        )
    if dial and (own := own_half_win(evidence)) and own.value.known:
        yield Finding(
            *("difficulty", "half", "low", 0.3, own.value, dial.setting.command),
            _half_win_title(own),
            f"The rules have {own.rule}={setting.rules[own.rule]:g}.",
            _half_win_detail(evidence, own),
            HARD,
            about=(own.rule,),
            plot=grid_plot(dial, TEAM_WIN, "finding", _half_win_title(own)),
        )
    yield from levels_out_of_order(evidence)
    if sizes := team_sizes(evidence):
        hard, easy, spread = hardest_size(sizes)
        if spread.low > 2 * evidence.margin:
            yield _hard_size(evidence, hard, easy, spread)


def _hard_size(evidence: Evidence, hard: Run, easy: Run, spread: Estimate) -> Finding:
    setting, size = evidence.setting, spread.low / evidence.scale

    def sentence(figure: Callable[[Estimate], object]) -> str:
        least, most = (goals.gets(setting, figure(run.tally.result())) for run in (hard, easy))
        return (
            f"{_a_team(evidence)} of {hard.setting.seats} {least}, and one of {easy.setting.seats} "
            f"{most}."
        )

    def read(again: Repeat) -> Estimate:
        return gap(*(merit(again.runs[run.number]) for run in (easy, hard)))

    rows = [
        (count(run.setting.seats, "player"), run.tally.result()) for run in team_sizes(evidence)
    ]
    worst, axis = count(hard.setting.seats, "player"), goals.result_heading(setting)
    return Finding(
        *("difficulty", "size", graded(size, WIDE_GAP), size, spread, str(hard.command)),
        f"The game is hardest for {worst}",
        sentence(lambda result: goals.level(setting, round(result.value, 2))),
        f"{sentence(partial(goals.result, setting))} That is with {players_text(hard.setting)}.",
        SIZES,
        "Try a rule that differs by the number of players.",
        plot=small_plot("By table size", rows, axis, [worst], unit=goals.result_unit(setting)),
        gauge=Gauge((hard, easy), read, low=2 * evidence.margin, unit=goals.change_unit(setting)),
    )


def levels_out_of_order(evidence: Evidence) -> Iterator[Finding]:
    for change in evidence.difficulty.orders:
        found, base = change.comparison, change.comparison.base
        *results, difference = found.shifts[team_figure(base)]
        if found.is_clear(team_figure(base)) and (gain := difference.scaled(base.sign)).value > 0:
            lower, higher, table = _levels(change)
            before, after = (goals.level(base, round(result.value, 2)) for result in results)
            dials = [one.rule for one in evidence.difficulty.half_wins[:1]]
            at = "".join(f" and {dial}={base.rules[dial]:g}" for dial in dials)
            rows, unit = list(zip((lower, higher), results, strict=True)), goals.result_unit(base)
            yield Finding(
                *("difficulty", f"{higher} {table}", "medium", gain.value / evidence.scale, gain),
                *(str(change.command), f"{higher} is easier than {lower} {table}"),
                f"The team {goals.gets(base, before)} at {lower} and {after} at {higher}.",
                f"On fresh deals with {players_text(base)}{at}, it gains "
                f"{goals.change(base, gain)}.",
                LEVELS,
                "Swap the two levels, or make the later one harder.",
                tuple(change.values),
                plot=small_plot(
                    "The two levels", rows, goals.result_heading(base), [higher], unit=unit
                ),
            )


def own_half_win(evidence: Evidence) -> HalfWin | None:
    """At the table size and level that were asked about."""
    given = {**evidence.setting.rules, "seats": evidence.setting.seats}.items()
    return next((one for one in evidence.difficulty.half_wins if one.where.items() <= given), None)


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


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
    if evidence.setting.cooperative:
        yield from (difficulty_answer(evidence), *levels_answers(evidence), sizes_answer(evidence))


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
        line = f"No: {listed(one.title for one in wrong)}."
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


TELLING = Telling(_answers, _find)
