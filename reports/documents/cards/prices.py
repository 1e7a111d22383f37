"""The sections on what each card should cost, and on which cards combine."""

from reports.documents.cards.tables import MOST_ROWS, plot
from reports.documents.document import Block, Cell, DataTable, Note, Section
from reports.stats.cards.strength import CardRow, Strengths
from reports.stats.setting import Setting
from reports.text import cards as findings
from reports.text import goals
from reports.text.wording import Number, count, listed


def prices_section(found: Strengths) -> Section:
    if not found.price:
        return Section("Prices", [])
    title, column, out = findings.price_headline(found), found.price, found.mispriced
    rows = [row for row in found.rows if row["break_even"].known]
    rows.sort(key=lambda row: (row not in out, -abs(row["break_even"].value - (row.price or 0))))
    blocks: list[Block] = []
    if rows:
        about = f"Each {found.noun}'s break-even {column} against today's"
        cells: list[list[Cell]] = [
            [
                row.name,
                row.price,
                Number(row["break_even"], decimals=_decimals(found)),
                _verdict(row, out),
            ]
            for row in rows[:MOST_ROWS]
        ]
        caption = f"The {MOST_ROWS} furthest out of {len(rows):,}" * (len(rows) > MOST_ROWS)
        columns = [found.noun.capitalize(), f"Today's {column}", "Break-even", "Verdict"]
        blocks += [
            plot("prices", title, about, "price_plot", rows, found),
            DataTable(columns, cells, caption, sortable=True),
        ]
    if any(not row.bought for row in rows):
        blocks.append(
            "A drawn card breaks even where drawing it is as good as drawing an average card."
        )
    if any(row.bought for row in rows):
        blocks.append(
            f"What is chosen breaks even at the first {column} at which a seat loses next to "
            "nothing by being barred from it. To be worth taking, it must stay short of that."
        )
    if dropped := [row for row in rows if findings.is_dropped(row)]:
        blocks.append(
            Note(f"At that {column}, these players no longer take {findings.named(dropped)}.")
        )
    without: dict[str, list[CardRow]] = {}
    for row in (row for row in found.rows if "break_even" in row.reasons):
        without.setdefault(row.reasons["break_even"], []).append(row)
    blocks += [
        Note(f"No break-even {column} for {findings.named(these)}. {reason}")
        for reason, these in without.items()
    ]
    return Section(
        "Prices", blocks or [f"No {found.noun} has a value to go by."], summary=f"{title}."
    )


def _decimals(found: Strengths) -> int | None:
    return 1 if found.price_step >= 1 else None


def _verdict(row: CardRow, out: list[CardRow]) -> str:
    return "" if row not in out else "could be higher" if row.mispricing > 0 else "could be lower"


def pairs_section(setting: Setting, found: Strengths) -> Section:
    if found.pairs is None:
        return Section("Pairs", [])
    title, pairs = findings.pairs_headline(setting, found), found.pairs
    unit, margin = goals.change_unit(setting), found.margin * (found.measure == setting.result)
    how = f"Pairs among {count(found.screened, found.noun)} were screened"
    if not pairs:
        lead = f"{how}, and none came together often enough to be tried."
        return Section("Pairs", [lead], summary=f"{title}.")
    about = "; ".join(f"{listed(pair.cards)}: {Number(pair.synergy, unit)}" for pair in pairs)
    rows: list[list[Cell]] = [
        [
            " + ".join(pair.cards),
            Number(pair.synergy, unit),
            *(goals.result(setting, win).value for win in pair.wins),
            "confirmed" * pair.confirmed,
        ]
        for pair in pairs
    ]
    caption = f"Synergy in {goals.scale_name(setting, brief=True)}"
    caption += f", and the {goals.result_name(setting)} with each of the two"
    columns = ["Pair", "Synergy", "Neither", "First", "Second", "Both", "Verdict"]
    blocks: list[Block] = [
        plot("pairs", title, about, "pairs_plot", pairs, margin, setting),
        DataTable(columns, rows, caption, sortable=True),
        f"{how}, and the {len(pairs)} likeliest were tried on fresh deals. Synergy is what having "
        "both gains, beyond what each gains alone. Two strong ones are no combination.",
    ]
    if any(pair.bought for pair in pairs):
        blocks.append(
            "For what is chosen, lots decided whether each seat was barred from each. One that "
            "these "
            "players seldom take was otherwise forced on them, twice at most."
        )
    blocks += [Note(f"{listed(pair.cards)}: {pair.reason}") for pair in pairs if pair.reason]
    return Section("Pairs", blocks, summary=f"{title}.")
