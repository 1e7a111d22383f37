"""How hard is a co-operative game: as given, at other speeds, by level and by table size?"""

from collections.abc import Iterator

from reports.documents.document import Block, Cell, Command, DataTable, Note, Section
from reports.documents.run import seats_section
from reports.documents.sweep import grid_plot
from reports.review.answer import Answer, Claim, Doubt, Severity, intervals, run_gauge, with_games
from reports.review.evidence import MAIN, Evidence, Tipping
from reports.stats.grid import Grid
from reports.text import answers
from reports.text.phrases import players_text, rules_text
from reports.text.wording import Number, count, listed, percent

ONE_SIDED = 0.1
WIDE_GAP = 0.2
FIGURE = "seat0_win"


def difficulty_answer(evidence: Evidence) -> Answer:
    main, question = evidence.main, "How hard is it?"
    win, title = main.figure(FIGURE), answers.team_answer(main)
    detail = f"With {players_text(main.setting)}, the team wins {Number(win, 'share')}."
    blocks: list[Block] = [detail, *seats_section(main, None).blocks[1:]]
    claims, line, dial = [], f"{title}.", evidence.grids.get("dial")
    if win.low > 1 - ONE_SIDED or win.high < ONE_SIDED:
        easy = win.value > 0.5
        gauge = run_gauge(MAIN, FIGURE, *((1 - ONE_SIDED, 1) if easy else (0, ONE_SIDED)))
        severity: Severity = "low" if dial else "medium"
        words = f"The team {'nearly always' if easy else 'hardly ever'} wins"
        claims.append(Claim(severity, 0.2, words, detail, main.setting.command, gauge))
    if dial:
        (rule,) = dial.axes
        own = _own(evidence)
        plot = grid_plot(dial, FIGURE, "difficulty", _half_win(own) if own else "")
        blocks += [plot, Command(dial.setting.command)]
        if own:
            words = _half_win(own)
            line += f" {words}."
            if own.value.known:
                detail = (
                    f"With {players_text(dial.setting)}, the win rate passes 50% at "
                    f"{Number(own.value)}. The rules have {rule}={main.setting.rules[rule]:g}."
                )
                blocks.insert(1, detail)
                claims.append(Claim("low", 0.3, words, detail, dial.setting.command))
    elif "difficulty" in evidence.skipped:
        blocks.append(evidence.skipped["difficulty"])
    if main.setting.clock:
        blocks.append(
            Note("A win rate against a clock holds only for a team of the speed assumed.")
        )
    return Answer(question, line, [Section(question, blocks)], claims)


def _own(evidence: Evidence) -> Tipping | None:
    given = {**evidence.setting.rules, "seats": evidence.setting.seats}
    return next((one for one in evidence.tippings if one.where.items() <= given.items()), None)


def _half_win(tipping: Tipping) -> str:
    if tipping.value.known:
        return f"The team wins half of its games at {tipping.rule}={tipping.value.value:.3g}"
    if tipping.beyond:
        result = "wins" if tipping.beyond == "easy" else "loses"
        return f"The team {result} most of its games at every {tipping.rule} tried"
    return f"Too few games to find the {tipping.rule} at which the team wins half"


def team_sizes_answer(evidence: Evidence) -> Answer:
    question = "Which table size is hardest?"
    others = evidence.runs_for("seats")
    if not others:
        return Answer(question, evidence.skipped.get("seats", "The budget had no room for it."))
    main = [] if evidence.even_odds else [evidence.main]
    runs = sorted([*main, *others.values()], key=lambda run: run.setting.seats)
    at = f"At {rules_text(evidence.even_odds)}, a" if evidence.even_odds else "A"
    wins = {run.setting.seats: run.figure(FIGURE, 0.05 / len(runs)) for run in runs}
    known = [run for run in runs if wins[run.setting.seats].known] or runs
    hard, *_, easy = sorted([*known, known[0]], key=lambda run: run.figure(FIGURE).value)
    gap = wins[easy.setting.seats].low - wins[hard.setting.seats].high
    title, claims = "No table size is clearly the hardest", []
    if gap > 0:
        title = (
            f"{at} team of {hard.setting.seats} wins least, {percent(hard.figure(FIGURE).value)}, "
            f"and one of {easy.setting.seats} most, {percent(easy.figure(FIGURE).value)}"
        )
    if gap > 2 * evidence.margin:
        detail = (
            f"{at} team of {hard.setting.seats} wins {Number(hard.figure(FIGURE), 'share')} and "
            f"one of {easy.setting.seats} wins {Number(easy.figure(FIGURE), 'share')}, with "
            f"{players_text(hard.setting)}."
        )
        key = next(key for key, run in evidence.runs.items() if run is hard)
        gauge = run_gauge(key, FIGURE, 0, easy.figure(FIGURE).value - 2 * evidence.margin)
        words = f"The game is hardest for {count(hard.setting.seats, 'seat')}"
        severity: Severity = "medium" if gap > WIDE_GAP else "low"
        claims.append(Claim(severity, gap, words, detail, hard.setting.command, gauge))
    line = f"{title}."
    own = _own(evidence)
    level = {name: value for name, value in own.where.items() if name != "seats"} if own else {}
    halves = [t for t in evidence.tippings if level.items() <= t.where.items() and t.value.known]
    if len(halves) > 1:
        low, *_, high = sorted(halves, key=lambda one: one.value.value)
        line += (
            f" The half-win {low.rule} runs from {low.value.value:.3g} for {low.where['seats']} "
            f"seats to {high.value.value:.3g} for {high.where['seats']}."
        )
    rows = [(count(run.setting.seats, "seat"), run.figure(FIGURE)) for run in runs]
    plot = intervals("sizes", title, rows, "Win rate of the team")
    return Answer(question, line, [Section(question, [line, plot])], claims)


def levels_answers(evidence: Evidence) -> Iterator[Answer]:
    question, grid = "Do the levels get harder in order?", evidence.grids.get("levels")
    if grid is None:
        if len(evidence.tippings) > 1:
            yield Answer("How does size shift it?", "See the table.", [_halves(evidence, None)])
        return
    rule = next(iter(grid.axes))
    claims, doubts = [], []
    for key, found in evidence.comparisons.items():
        if key.startswith("order "):
            low, high = (f"{rule}={arm.rules[rule]}" for arm in (found.base, found.changed))
            table, shift = f"at a table of {found.base.seats}", found.shifts[FIGURE]
            if found.is_clear(FIGURE) and shift.difference.value > 0:
                dial = evidence.tippings[0].rule if evidence.tippings else None
                at = f" and {dial}={found.base.rules[dial]:g}" if dial else ""
                detail = (
                    f"On fresh deals with {players_text(found.base)}{at}, the team wins "
                    f"{percent(shift.base.value)} at {low} and {percent(shift.changed.value)} at "
                    f"{high}: {Number(shift.difference, 'points')} points more."
                )
                title = f"{high} is easier than {low} {table}"
                claims.append(
                    Claim("medium", shift.difference.value, title, detail, found.base.command)
                )
            elif shift.difference.high > 0:
                games = 10 * found.deals * found.base.rotations
                text = f"Whether {high} is harder than {low} {table}."
                doubts.append(Doubt(text, with_games(found.base.command, games)))
    line = f"No {rule} is shown to be easier than the one before it, at any table size."
    if claims:
        line = f"No: {listed(claim.title for claim in claims)}."
    blocks: list[Block] = [line, grid_plot(grid, FIGURE, "levels"), Command(grid.setting.command)]
    blocks += _halves(evidence, grid).blocks
    yield Answer(question, line, [Section(question, blocks)], claims, doubts)


def _halves(evidence: Evidence, grid: Grid | None) -> Section:
    if not evidence.tippings:
        return Section("", [])
    dial, rule = evidence.tippings[0].rule, next(iter(grid.axes)) if grid else None
    levels = grid.axes[rule] if grid and rule else [None]
    found = {(one.where.get(rule or ""), one.where["seats"]): one for one in evidence.tippings}

    def cell(one: Tipping | None) -> Cell:
        if one and one.beyond:
            return "always wins" if one.beyond == "easy" else "never"
        return Number(one.value, decimals=2) if one else None

    rows: list[list[Cell]] = [
        [str(seats), *(cell(found.get((level, seats))) for level in levels)]
        for seats in sorted({seats for _, seats in found})
    ]
    columns = ["Seats", *(f"{rule} {level}" if rule else dial for level in levels)]
    about = (
        f"A win rate near 0 or 100% hides how far apart two games are, and the {dial} at which the "
        f"team wins half does not. The lower it is, the harder the game."
    )
    return Section(
        f"The half-win {dial}", [about, DataTable(columns, rows, f"The half-win {dial}")]
    )
