"""What the figures of the cards come to, in sentences."""

from collections.abc import Sequence

from reports.stats.cards.strength import DEAD_BELOW, NEVER_BELOW, SELDOM_BELOW, CardRow, Strengths
from reports.stats.estimates import Estimate
from reports.stats.setting import Setting
from reports.text import goals
from reports.text.wording import Number, Unit, count, listed, percent

MOST_NAMED = 5


def unit_of(found: Strengths) -> Unit:
    return "points" if found.measure == "win" else "change"


def unit_words(setting: Setting, found: Strengths) -> str:
    return goals.scale_name(setting) if found.measure == "win" else setting.score_name


def who(setting: Setting) -> str:
    if setting.cooperative:
        return "the team" if setting.seats > 1 else "the player"
    return "a side" if len(setting.teams) < setting.seats else "a seat"


def named(rows: Sequence[CardRow]) -> str:
    names = [row.name for row in rows[:MOST_NAMED]]
    return listed(names + [f"{len(rows) - MOST_NAMED:,} more"] * (len(rows) > MOST_NAMED))


def margin_words(setting: Setting, found: Strengths) -> str:
    if found.measure == "win":
        return goals.size(setting, found.margin)
    return f"{goals.digits(float(f'{found.margin:.2g}'))} {goals.score_units(setting)}"


def headline(setting: Setting, found: Strengths) -> str:
    """The card that stands out most, and by how much."""
    known = [row for row in found.rows if row.worth.known]
    if not known:
        return "No card has a value" if "bought" in found.extras else "No card has a draw value"
    strong, weak = found.flagged("strong"), found.flagged("weak")
    if not strong and not weak:
        inside = all(max(row.worth.high, -row.worth.low) <= found.margin for row in known)
        margin = margin_words(setting, found)
        if inside:
            return f"Every card is within {margin} of the average"
        return f"No card is shown to be more than {margin} from the average"
    row = next((row for row in strong if row.too_strong), (strong or weak)[0])
    size = Number(row.worth, unit_of(found)).value
    unit = goals.share_units(setting) if found.measure == "win" else goals.score_units(setting)
    verb = "being able to take it" if row.bought else "drawing it"
    rank = "too strong" if row.too_strong else f"the {'strongest' if strong else 'weakest'}"
    words = f"{row.name} is {rank}: {verb} is worth {size} {unit}"
    if "seldom offered" in row.flags:
        words += f", in the {percent(row['offered'].value)} of games in which it is on offer"
    return words


def by_headline(setting: Setting, found: Strengths) -> str:
    values: dict[str, list[str]] = {}
    for value, rows in found.by.items():
        if rows and rows[0].flag == "strong":
            values.setdefault(rows[0].name, []).append(value)
    if not values:
        return f"No {found.label} has a card that is shown to be strong"
    (name, first), *others = values.items()
    if len(first) == len(found.by) > 1:
        return f"{name} is the strongest card for every {found.label}"
    more = "".join(f", {other} for {listed(own)}" for other, own in others[:2])
    return f"{name} is the strongest card for {listed(first)}{more}"


def price_headline(found: Strengths) -> str:
    """The card whose price is furthest out."""
    if not found.has("break_even"):
        return f"No {found.noun} has a break-even {found.price}"
    if not found.mispriced:
        return f"No {found.noun}'s {found.price} is shown to be out"
    row = found.mispriced[0]
    even = f"{row['break_even'].value:.3g}" if row.bought else Number(row["break_even"]).value
    return f"{row.name} has {found.price} {row.price:g}, but breaks even at {even}"


def pairs_headline(setting: Setting, found: Strengths) -> str:
    pair = next((pair for pair in found.pairs or () if pair.confirmed), None)
    if pair is None:
        return f"No two {found.noun}s are shown to combine"
    gain = goals.size(setting, pair.synergy.value)
    return f"{listed(pair.cards)} combine: together they gain {gain} more than apart"


def summary(setting: Setting, found: Strengths) -> list[str]:
    """Who played, and which cards are flagged."""
    unit = unit_words(setting, found)
    lines = [f"With {found.players}. Values are in {unit} for {who(setting)}."]
    lines[0] += goals.direction_note(setting)
    if strong := found.flagged("strong"):
        lines.append(f"Strong: {named(strong)}.")
    if outstanding := [row for row in found.rows if row.too_strong]:
        lines.append(f"Too strong beside like cards that cost as much: {named(outstanding)}.")
    if weak := found.flagged("weak"):
        lines.append(f"Weak: {named(weak)}.")
    if dead := found.flagged("dead"):
        lines.append(f"Dead, being played under {percent(DEAD_BELOW)} of the time: {named(dead)}.")
    for flag, words in (
        (
            "no better than a blank",
            "No better than a blank, as a seat that can do nothing with it does as well",
        ),
        ("never taken", "Never taken by these players"),
        ("seldom offered", f"Seldom offered, to under {percent(SELDOM_BELOW)} of seats"),
    ):
        if rows := [row for row in found.rows if flag in row.flags and row["offered"].value != 0]:
            lines.append(f"{words}: {named(rows)}.")
    return lines


def caveats(setting: Setting, found: Strengths) -> list[str]:
    notes = []
    if found.measure == "score" and not setting.for_score:
        notes.append(
            f"The team wins {Number(found.win, 'share')} of its games, so wins can say little "
            f"about a card, and values are in {setting.score_name}."
            + " Harder rules would tell the cards further apart."
            * (found.win.value > 0.5)
        )
    if found.unfinished > 0.01:
        counted = "with their scores as they stood" if setting.for_score else "as an even share"
        notes.append(
            f"{percent(found.unfinished)} of games were cut off unfinished. They count {counted} "
            "in draw values, and are left out of the win rates."
        )
    if bought := [row for row in found.rows if row.bought]:
        notes.append(
            f"Bought or drafted, not drawn: {named(bought)}. The value of such a card is what "
            f"{who(setting)} loses when barred from taking it, in games in which it is on offer."
        )
    unbarred: dict[str, list[CardRow]] = {}
    for row in (row for row in bought if "barred" in row.reasons and row.flag != "never taken"):
        unbarred.setdefault(row.reasons["barred"], []).append(row)
    for reason, rows in unbarred.items():
        notes.append(f"No value, as {reason[0].lower()}{reason[1:-1]}: {named(rows)}.")
    if found.flagged("never taken"):
        notes.append(
            "A card that is never taken has no value to measure. It may be too dear, or beyond "
            "these players."
        )
    if missing := [row for row in found.rows if not row.worth.known and not row.bought]:
        notes.append(f"Too seldom drawn from a shuffled pile to have a value: {named(missing)}.")
    doubtful = [row for row in found.rows if not row.flag and row.worth.reach > found.margin > 0]
    if doubtful:
        notes.append(
            f"The values of {count(len(doubtful), 'card')} are not known to within "
            f"{margin_words(setting, found)}, so a strong or weak one may have been missed. "
            "Play more games with -n."
        )
    return notes


def disagreements(found: Strengths, figure: str) -> list[CardRow]:
    """The cards that a win rate misjudges by more than the margin, the worst first.

    It is on the wrong side of the average, or beyond the margin where the card's value is not,
    or the other way round.
    """

    def gap(row: CardRow) -> float:
        rate, worth = row[figure], row.worth
        return max(rate.low - usual - worth.high, worth.low - (rate.high - usual))

    def side(value: float) -> int:
        return (value > found.margin) - (value < -found.margin)

    usual = found.win.value
    rows = [
        row
        for row in found.rows
        if found.measure == "win"
        and not row.bought
        and gap(row) > found.margin
        and side(row[figure].value - usual) != side(row.worth.value)
    ]
    return sorted(rows, key=gap, reverse=True)


def disagreement_words(found: Strengths, row: CardRow, figure: str) -> str:
    rate, did = row[figure], figure.rpartition("_")[2]
    looks = "better" if rate.value - found.win.value > row.worth.value else "worse"
    return (
        f"{row.name} looks {looks} than it is. When it is {did} the win rate is "
        f"{Number(rate, 'share')}, against a usual {percent(found.win.value)}, yet it is worth "
        f"{Number(row.worth, 'points')} points."
    )


def skill_gaps(found: Strengths, other: Strengths) -> list[tuple[CardRow, Estimate]]:
    """The cards whose two intervals are more than the margin apart, the furthest first."""

    def gap(pair: tuple[CardRow, Estimate]) -> float:
        row, theirs = pair
        return max(row.worth.low - theirs.high, theirs.low - row.worth.high)

    pairs = [pair for pair in paired_up(found, other) if gap(pair) > found.margin]
    return sorted(pairs, key=gap, reverse=True)


def paired_up(found: Strengths, other: Strengths) -> list[tuple[CardRow, Estimate]]:
    """Each card that has a value at both levels of skill, and its value at the other."""
    theirs = {(row.name, row.group, row.deck): row.worth for row in other.rows}
    pairs = [(row, theirs.get((row.name, row.group, row.deck), Estimate())) for row in found.rows]
    return [(row, worth) for row, worth in pairs if row.worth.known and worth.known]


def is_dropped(row: CardRow) -> bool:
    """Whether a bought card breaks even only as players stop taking it."""
    even = row["break_even"].value
    there = [point for point in row.curve if point.price == even != row.price]
    return row.bought and any(not point.taken.value >= NEVER_BELOW for point in there)
