"""The document of `cards`: how strong each card is. The full review reuses its sections."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from reports.documents.background import framed
from reports.documents.document import Block, Cell, Document, Note, Plot, Section, Table
from reports.stats.cards.strength import DEAD_BELOW, CardRow, Strengths
from reports.stats.setting import Setting
from reports.text import cards as findings
from reports.text.wording import Number, Unit, capital, count, percent

if TYPE_CHECKING:
    from reports.charts.common import Chart

T = TypeVar("T")
PLOTS = ("values", "played", "skill", "barred")
MOST_ROWS = 30
MOST_DISAGREEMENTS = 3
_RATES: dict[str, tuple[str, Unit]] = {
    "win_when_drawn": ("Wins when drawn", "share"),
    "win_when_played": ("Wins when played", "share"),
    "play_rate": ("Play rate", "share"),
    "turns_held": ("Turns held", "number"),
}
_TRIALS = {"one_more": "A copy more", "one_fewer": "A copy fewer", "barred": "Barred"}


def cards_document(
    setting: Setting, found: Strengths, other: Strengths | None = None, notes: Sequence[str] = ()
) -> Document:
    lead: list[Block] = [
        " ".join(findings.summary(setting, found)),
        *map(Note, [*findings.caveats(setting, found), *notes]),
    ]
    sections = [
        values_section(setting, found),
        rates_section(setting, found),
        experiments_section(setting, found),
        skill_section(setting, found, other),
        meanings_section(setting, found),
        _every_card(setting, found),
    ]
    headline = f"{findings.headline(setting, found)}."
    return framed(setting, headline, lead, sections, played=count(found.games, "game"))


def values_section(setting: Setting, found: Strengths) -> Section:
    known = [row for row in found.rows if row.worth.known]
    shown = _ends(known if len(found.rows) > MOST_ROWS and known else found.rows)
    blocks: list[Block] = [_table(shown, _value_columns(setting, found), _caption(found, shown))]
    if known:
        title, axis = findings.headline(setting, found), _axis(setting, found)
        if len(known) > MOST_ROWS:
            axis += f": the {MOST_ROWS // 2} highest and lowest of {len(known):,}"
        values = "; ".join(f"{row.name}: {_worth(found, row)}" for row in _ends(known))
        blocks.insert(0, _plot("values", title, values, "ranked_plot", _ends(known), axis, found))
    if len(known) > MOST_ROWS:
        blocks.append("Among so many cards, those at the ends owe part of their values to chance.")
    return Section("What each card causes", blocks)


def rates_section(setting: Setting, found: Strengths) -> Section:
    shown, columns = _ends(found.rows), _rate_columns(found)
    if not columns:
        return Section("Win rates and play", [])
    figure = "win_when_played" if found.has("win_when_played") else "win_when_drawn"
    misjudged = findings.disagreements(found, figure)
    blocks: list[Block] = []
    rows = [row for row in found.rows if row.worth.known and row[figure].known]
    if rows:
        rate = f"The win rate when {figure.rpartition('_')[2]}"
        title = f"{rate} tells no clearly different story"
        if misjudged:
            title = f"{rate} misjudges {findings.named(misjudged[:1])}"
        elif found.measure != "win":
            title = f"{rate} says little when the team nearly always fares alike"
        about = "Each card's value against that win rate"
        axes = (_axis(setting, found), capital(rate.removeprefix("The ")))
        blocks.append(
            _plot("played", title, about, "rate_plot", rows, figure, misjudged, axes, found)
        )
    # Two tables, as four figures with their intervals are too wide for a terminal or a phone.
    wins = {words: column for words, column in columns.items() if column[0].startswith("win")}
    use = {words: column for words, column in columns.items() if words not in wins}
    blocks += [_table(shown, wins)] if wins else []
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
    blocks += [_table(shown, use)] if use else []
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
        about = "; ".join(f"{row.name}: {Number(loss, unit)}" for row, loss in _ends(barred))
        blocks.append(_plot("barred", title, about, "change_plot", _ends(barred), axis, found))
    changes = {_TRIALS[kind]: (kind + suffix, unit) for kind in kinds if found.has(kind + suffix)}
    lengths: dict[str, tuple[str, Unit]] = {
        _TRIALS[kind]: (f"{kind}_turns", "change") for kind in kinds if found.has(f"{kind}_turns")
    }
    captions = (f"Change in {findings.unit_words(setting, found)}", "Change in turns")
    for columns, caption in zip((changes, lengths), captions, strict=True):
        if columns:
            blocks.append(_table(tested, columns, caption))
    failed: dict[tuple[str, str], list[CardRow]] = {}
    for row in tested:
        for kind, reason in row.reasons.items():
            failed.setdefault((kind, reason), []).append(row)
    blocks += [
        Note(f"{_TRIALS[kind]} has no result for {findings.named(rows)}. {reason}")
        for (kind, reason), rows in failed.items()
    ]
    if len(tested) < len(found.rows):
        blocks.append(Note(next(row for row in found.rows if row not in tested).reasons["barred"]))
    return Section("Experiments", blocks)


def skill_section(setting: Setting, found: Strengths, other: Strengths | None) -> Section:
    pairs = _ends(findings.paired_up(found, other)) if other else []
    if not other or not pairs:
        return Section("At two levels of skill", [])
    unit, gaps = findings.unit_of(found), findings.skill_gaps(found, other)
    title = "No card's value is shown to depend much on skill"
    if gaps:
        title = f"The value of {gaps[0][0].name} depends most on who plays"
    levels = (f"With {found.players}", f"With {other.players}")
    about = "Each card's value at both levels"
    rows: list[list[Cell]] = [
        [row.name, _worth(found, row), Number(theirs, unit)] for row, theirs in pairs
    ]
    blocks: list[Block] = [
        f"The cards were weighed again in {count(other.games, 'game')} with {other.players}. "
        "A card that gains with skill rewards good play, and one that loses is a beginner's card.",
        _plot("skill", title, about, "skill_plot", pairs, levels, _axis(setting, found), found),
        Table(["Card", *levels], rows),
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
            f"The change in {who}'s {gain} when it draws this card in place of an average one. "
            "The shuffle decides who draws what, so this shows cause.",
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
        "barred": (
            "Barred",
            "The change for a seat that may not play the card, or take it if it is bought or "
            "drafted, while it has any other move. This shows cause.",
        ),
    }
    rows = [words for figure, words in meanings.items() if found.has(figure)]
    rows.append(
        (
            "Flag",
            f"Strong or weak: surely more than {margin} from the average, allowing for the number "
            f"of cards. Dead: surely played under {percent(DEAD_BELOW)} of the times drawn.",
        )
    )
    if "group" in found.extras:
        rows.append(("Group", "A group's figures are those of an average card in it."))
    return Section("What the measures mean", [Table(["Measure", "Meaning"], rows, prose=True)])


def _every_card(setting: Setting, found: Strengths) -> Section:
    columns = _value_columns(setting, found) | _rate_columns(found)
    blocks = [_table(found.rows, columns)] if len(found.rows) > MOST_ROWS else []
    return Section("Every card", blocks, terminal=False)


Columns = dict[str, tuple[str, Unit | None]]
"""By heading: a figure and its unit, or a field of the row."""


def _value_columns(setting: Setting, found: Strengths) -> Columns:
    columns: Columns = {capital(name): (name, None) for name in found.extras if name != "bought"}
    columns["Copies"] = ("count", None)
    columns["Value" if "bought" in found.extras else "Draw value"] = (
        "worth",
        findings.unit_of(found),
    )
    if found.measure == "win" and setting.cooperative and found.has("draw_score"):
        columns[f"In {setting.score_name}"] = ("draw_score", "change")
    if found.has("draw_seconds"):
        columns["In seconds of play"] = ("draw_seconds", "change")
    return columns | {"Flag": ("flag", None)}


def _rate_columns(found: Strengths) -> Columns:
    return {words: (name, unit) for name, (words, unit) in _RATES.items() if found.has(name)}


def _table(rows: Sequence[CardRow], columns: Any, caption: str = "") -> Table:
    def cell(row: CardRow, name: str, unit: Unit | None) -> Cell:
        if unit is None:
            value: Cell = getattr(row, name)
            return value
        return Number(row.worth if name == "worth" else row[name], unit)

    cells = [[row.name, *(cell(row, *column) for column in columns.values())] for row in rows]
    return Table(["Card", *columns], cells, caption)


def _worth(found: Strengths, row: CardRow) -> Number:
    return Number(row.worth, findings.unit_of(found))


def _axis(setting: Setting, found: Strengths) -> str:
    value = "Value" if "bought" in found.extras else "Draw value"
    return f"{value}, in {findings.unit_words(setting, found)}"


def _ends(rows: Sequence[T]) -> Sequence[T]:
    half = MOST_ROWS // 2
    return rows if len(rows) <= MOST_ROWS else [*rows[:half], *rows[-half:]]


def _caption(found: Strengths, shown: Sequence[CardRow]) -> str:
    if len(shown) == len(found.rows):
        return ""
    return f"The highest and lowest of {len(found.rows):,}. The page and the JSON have them all."


def _plot(name: str, title: str, about: str, drawer: str, *parts: Any) -> Plot:
    def draw() -> "Chart":
        from reports.charts import cards as card_charts

        chart: Chart = getattr(card_charts, drawer)(title, *parts)
        return chart

    return Plot(name, f"{title}. {about}.", draw)
