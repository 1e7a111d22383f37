"""The sections on how strong each card is. The full review reuses them."""

from collections.abc import Sequence

from reports.documents.cards.tables import (
    MOST_ROWS,
    Columns,
    axis_of,
    card_table,
    ends,
    plot,
    value_columns,
    worth_of,
)
from reports.documents.document import Block, Cell, DataTable, Note, Section
from reports.stats.cards.strength import DEAD_BELOW, SELDOM_BELOW, CardRow, Strengths
from reports.stats.setting import Setting
from reports.text import cards as findings
from reports.text.wording import Number, Unit, capital, count, percent

MOST_DISAGREEMENTS = 3
_RATES: dict[str, tuple[str, Unit]] = {
    "offered": ("On offer", "share"),
    "taken": ("Taken", "share"),
    "win_when_drawn": ("Wins when drawn", "share"),
    "win_when_played": ("Wins when played", "share"),
    "play_rate": ("Play rate", "share"),
    "turns_held": ("Turns held", "number"),
}
_TRIALS = {"one_more": "A copy more", "one_fewer": "A copy fewer", "barred": "Barred"}


def values_section(setting: Setting, found: Strengths) -> Section:
    known = [row for row in found.rows if row.worth.known]
    in_play = [row for row in found.rows if row.worth.known or row["offered"].value > 0]
    shown = ends(in_play if len(found.rows) > MOST_ROWS and in_play else found.rows)
    blocks: list[Block] = [
        card_table(shown, value_columns(setting, found), _caption(found, shown), setting)
    ]
    if known:
        title, axis = findings.headline(setting, found), axis_of(setting, found)
        if len(known) > MOST_ROWS:
            axis += f": the {MOST_ROWS // 2} highest and lowest of {len(known):,}"
        values = "; ".join(f"{row.name}: {worth_of(found, row)}" for row in ends(known))
        blocks.insert(0, plot("values", title, values, "ranked_plot", ends(known), axis, found))
    if len(known) > MOST_ROWS:
        blocks.append("Among so many cards, those at the ends owe part of their values to chance.")
    return Section("What each card causes", blocks)


def by_label_section(setting: Setting, found: Strengths) -> Section:
    """Each card against the other cards of the seats that have one value of a label."""
    blocks: list[Block] = []
    title, columns = findings.by_headline(setting, found), value_columns(setting, found)
    known = {value: [row for row in rows if row.worth.known] for value, rows in found.by.items()}
    if panels := {value: ends(rows, 12) for value, rows in list(known.items())[:6] if rows}:
        about = f"The cards of each {found.label}, the strongest first"
        blocks.append(
            plot("by", title, about, "panels_plot", panels, axis_of(setting, found), found)
        )
    for value, rows in found.by.items():
        shown = {words: column for words, column in columns.items() if words != "Copies"}
        blocks.append(
            card_table(ends(rows), shown, f"{capital(str(found.label))}: {value}", setting)
        )
    if any(label["name"] == found.label and label["chosen"] for label in setting.labels):
        blocks.append(
            Note(
                f"Players choose their {found.label}. If they choose after seeing their cards, "
                "these values do not show cause."
            )
        )
    return Section(f"By {found.label}", blocks, summary=f"{title}.")


def rates_section(setting: Setting, found: Strengths) -> Section:
    shown, columns = ends(found.rows), _rate_columns(found)
    if not columns:
        return Section("Win rates and play", [])
    figure = "win_when_played" if found.has("win_when_played") else "win_when_drawn"
    misjudged = findings.disagreements(found, figure)
    blocks: list[Block] = []
    rows = [row for row in found.rows if row["draw_value"].known and row[figure].known]
    if rows:
        rate = f"The win rate when {figure.rpartition('_')[2]}"
        title = f"{rate} tells no clearly different story"
        if misjudged:
            title = f"{rate} misjudges {findings.named(misjudged[:1])}"
        elif setting.for_score:
            title = f"{rate} is no measure of a card in a game for score"
        elif found.measure != "win":
            title = f"{rate} says little when the team nearly always fares alike"
        about = "Each card's value against that win rate"
        axes = (axis_of(setting, found), capital(rate.removeprefix("The ")))
        blocks.append(
            plot("played", title, about, "rate_plot", rows, figure, misjudged, axes, found)
        )
    # Several tables, as four figures with their intervals are too wide for a terminal or a phone.
    wins, *uses = (
        {words: column for words, column in columns.items() if column[0].startswith(starts)}
        for starts in (("win",), ("offered", "taken"), ("play", "turns"))
    )
    blocks += [card_table(shown, wins)] if wins else []
    blocks += [
        findings.disagreement_words(found, row, figure) for row in misjudged[:MOST_DISAGREEMENTS]
    ]
    if rest := misjudged[MOST_DISAGREEMENTS:]:
        blocks.append(f"The measures also disagree on {findings.named(rest)}.")
    if misjudged:
        blocks.append(
            "Trust the value. Winners and losers play different cards, and a card that nearly "
            "everyone draws in a long game has an ordinary win rate whatever it does."
        )
    blocks += [card_table(shown, use) for use in uses if use]
    return Section("Win rates and play", blocks)


def experiments_section(setting: Setting, found: Strengths) -> Section:
    kinds = [kind for kind in _TRIALS if kind in found.figures]
    if "one_more" not in kinds:
        return Section("Experiments", [])
    tested = [row for row in found.rows if "one_more" in row.figures]
    suffix, unit = "" if found.measure == "win" else "_score", findings.unit_of(found)
    first = findings.who(setting) if setting.cooperative else "seat 0"
    blocks: list[Block] = [
        f"Each change was played for {count(found.trial_games, 'game')}, on the same deals as the "
        f"unchanged game. A copy more or fewer shows the change for {first}. Barred shows it for "
        "a seat that may play the card only when forced, so a card worth playing is negative."
    ]
    barred = [(row, row[f"barred{suffix}"]) for row in tested if row[f"barred{suffix}"].known]
    if barred:
        barred.sort(key=lambda pair: pair[1].value)
        worst, loss = barred[0]
        title = "No card is shown to be missed by a seat that is barred from it"
        if loss.high < -found.margin:
            title = f"A seat misses {worst.name} most when it is barred"
        axis = f"Change when barred, in {findings.unit_words(setting, found)}"
        about = "; ".join(f"{row.name}: {Number(loss, unit)}" for row, loss in ends(barred))
        blocks.append(plot("barred", title, about, "change_plot", ends(barred), axis, found))
    changes = {_TRIALS[kind]: (kind + suffix, unit) for kind in kinds if found.has(kind + suffix)}
    lengths: dict[str, tuple[str, Unit]] = {
        _TRIALS[kind]: (f"{kind}_turns", "change") for kind in kinds if found.has(f"{kind}_turns")
    }
    what = "Change" if setting.sign > 0 else "Gain"
    captions = (f"{what} in {findings.unit_words(setting, found)}", "Change in turns")
    for columns, caption in zip((changes, lengths), captions, strict=True):
        if columns:
            blocks.append(card_table(tested, columns, caption))
    failed: dict[tuple[str, str], list[CardRow]] = {}
    for row in tested:
        for kind in (kind for kind in _TRIALS if kind in row.reasons):
            failed.setdefault((kind, row.reasons[kind]), []).append(row)
    blocks += [
        Note(f"{_TRIALS[kind]} has no result for {findings.named(rows)}. {reason}")
        for (kind, reason), rows in failed.items()
    ]
    untested = (row.reasons.get("one_more") for row in found.rows if "one_more" not in row.figures)
    blocks += map(Note, dict.fromkeys(filter(None, untested)))
    return Section("Experiments", blocks)


def skill_section(setting: Setting, found: Strengths, other: Strengths | None) -> Section:
    pairs = ends(findings.paired_up(found, other)) if other else []
    if not other or not pairs:
        return Section("At two levels of skill", [])
    unit, gaps = findings.unit_of(found), findings.skill_gaps(found, other)
    title = "No card's value is shown to depend much on skill"
    if gaps:
        title = f"The value of {gaps[0][0].name} depends most on who plays"
    levels = (f"With {found.players}", f"With {other.players}")
    about = "Each card's value at both levels"
    rows: list[list[Cell]] = [
        [row.name, worth_of(found, row), Number(theirs, unit)] for row, theirs in pairs
    ]
    blocks: list[Block] = [
        f"The cards were weighed again in {count(other.games, 'game')} with {other.players}. "
        "A card that gains with skill rewards good play, and one that loses is a beginner's card.",
        plot("skill", title, about, "skill_plot", pairs, levels, axis_of(setting, found), found),
        DataTable(["Card", *levels], rows),
    ]
    if gaps:
        blocks.append(f"The levels disagree on {findings.named([row for row, _ in gaps])}.")
    return Section("At two levels of skill", blocks, terminal=False)


def meanings_section(setting: Setting, found: Strengths) -> Section:
    who, margin = findings.who(setting), findings.margin_words(setting, found)
    gain = "chance of winning" if found.measure == "win" else setting.score_name
    meanings = {
        "draw_value": (
            "Draw value",
            f"The {'change' if setting.sign > 0 else 'fall'} in {who}'s {gain} when it draws "
            "this card in place of an average one. The shuffle decides who draws what, so this "
            "shows cause.",
        ),
        "win_when_drawn": (
            "Wins when drawn",
            f"How often {who} won if it drew the card at least once. It shows no cause: long "
            "games draw more of every card.",
        ),
        "win_when_played": (
            "Wins when played",
            f"How often {who} won if it played the card at least once. It shows no cause: a cure "
            "is played by those in trouble, and a finishing move by those ahead.",
        ),
        "play_rate": ("Play rate", "The share of the times drawn that it was then played."),
        "turns_held": (
            "Turns held",
            "How long it stays in a hand, counting every seat's turns, up to the end of the game.",
        ),
        "offered": ("On offer", "The share of seats that could have taken it at some time."),
        "taken": ("Taken", "The share of those that did."),
        "barred": (
            "Barred",
            "The change for a seat that may not play the card, or take it if it is bought or "
            "drafted, while it has any other move. For a bought card, only games in which it was "
            "on offer count. This shows cause.",
        ),
    }
    rows = [words for figure, words in meanings.items() if found.has(figure)]
    rows.append(
        (
            "Flag",
            f"Strong or weak: surely more than {margin} from the average, allowing for the number "
            f"of cards. Dead: surely played under {percent(DEAD_BELOW)} of the times drawn, and "
            "not seen to score by being owned. No better than a blank: a seat that can neither "
            "play "
            f"nor spend it surely loses less than {margin}. Never taken: by under 1% of the seats "
            "that could "
            f"have. Seldom offered: to under {percent(SELDOM_BELOW)} of seats.",
        )
    )
    if "group" in found.extras:
        rows.append(("Group", "A group's figures are those of an average card in it."))
    return Section("What the measures mean", [DataTable(["Measure", "Meaning"], rows, prose=True)])


def every_card_section(setting: Setting, found: Strengths) -> Section:
    columns = value_columns(setting, found) | _rate_columns(found)
    blocks = [card_table(found.rows, columns, "", setting)] if len(found.rows) > MOST_ROWS else []
    return Section("Every card", blocks, terminal=False)


def _rate_columns(found: Strengths) -> Columns:
    return {words: (name, unit) for name, (words, unit) in _RATES.items() if found.has(name)}


def _caption(found: Strengths, shown: Sequence[CardRow]) -> str:
    if len(shown) == len(found.rows):
        return ""
    return f"The highest and lowest of {len(found.rows):,}. The page and the JSON have them all."
