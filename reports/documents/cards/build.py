"""The document of `build`: the best deck, and the cards that good decks want."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reports.documents.background import framed
from reports.documents.cards.tables import ends
from reports.documents.document import Block, Cell, DataTable, Document, Note, Plot, Section
from reports.stats.cards.building import Built
from reports.stats.setting import Setting
from reports.text import goals
from reports.text.wording import Number, count, listed, percent

if TYPE_CHECKING:
    from reports.charts.common import Chart

LIST_FILE = "best.csv"
MOST_NAMED = 12


def build_document(setting: Setting, built: Built, notes: Sequence[str] = ()) -> Document:
    start, start_win = next(iter(built.starting.items()))
    lead: list[Block] = [
        f"With {built.players}. In its place, the best list of the field, {start}, "
        f"{goals.gets(setting, goals.result(setting, start_win))}, so the gain is "
        f"{goals.change(setting, built.gain)}.{goals.direction_note(setting)} "
        f"These figures are from {count(built.final_games, 'game')} on fresh deals.",
        *([" ".join(_verdicts(built))] if _verdicts(built) else []),
        *map(Note, notes),
    ]
    if not built.gain.low > 0:
        lead.append(
            Note(f"It is not shown to beat {start}. A longer search, with -n, may do better.")
        )
    rivals: list[list[Cell]] = [
        [name, goals.result(setting, win)] for name, win in built.against.items()
    ]
    best: list[Block] = [
        DataTable(["Card", "Copies"], list(built.counts.items())),
        f"{count(built.size, 'card')}, at most {built.max_copies} of each. With --out, the list is "
        f"saved as {LIST_FILE}, which any command takes with --list.",
        *(
            [DataTable(["Against", goals.result_heading(setting)], rivals)]
            if len(rivals) > 1
            else []
        ),
    ]
    rivals_words = "the field" if len(built.starting) > 1 else start
    gets = goals.gets(setting, goals.result(setting, built.win))
    headline = (
        f"The best list found {gets}{f' against {rivals_words}' * (not setting.cooperative)}."
    )
    played = f"{count(built.lists_tried, 'list')} tried in {count(built.games, 'game')}"
    return framed(
        setting, headline, lead, [Section("The list", best), _pool(setting, built)], played=played
    )


def _verdicts(built: Built) -> list[str]:
    lines = []
    for verdict, words in (("wanted", "Every good deck wants"), ("unwanted", "No good deck wants")):
        cards = [card for card in built.cards if card.verdict == verdict]
        names = [card.name for card in sorted(cards, key=lambda card: -abs(card.gain.value))]
        more = [f"{len(names) - MOST_NAMED:,} more"] * (len(names) > MOST_NAMED)
        lines += [f"{words} {listed(names[:MOST_NAMED] + more)}."] if names else []
    return lines


def _pool(setting: Setting, built: Built) -> Section:
    unit, scale = goals.change_unit(setting), goals.scale_name(setting)
    cards = ends(sorted(built.cards, key=lambda card: -card.gain.value))
    title = f"A copy of {cards[0].name} does most for a deck"
    if not any(card.verdict == "wanted" for card in built.cards):
        title = "No card is shown to be one that every good deck wants"

    def draw() -> "Chart":
        from reports.charts.common import interval_plot
        from reports.charts.palette import BLUE, GREY

        return interval_plot(
            title,
            [(card.name + f" ×{card.count}" * bool(card.count), card.gain) for card in cards],
            f"Gain from a copy, in {scale} (blue: in the best list)",
            unit=unit,
            fair=0,
            fair_label="an average card",
            colours=[BLUE if card.count else GREY for card in cards],
        )

    rows: list[list[Cell]] = [
        [card.name, Number(card.gain, unit), percent(card.in_good_lists), card.verdict]
        for card in cards
    ]
    caption = f"The highest and lowest of {len(built.cards):,}" * (len(cards) < len(built.cards))
    blocks: list[Block] = [
        Plot("cards", f"{title}. Each card's gain.", draw),
        DataTable(
            ["Card", "Gain from a copy", "In good lists", "Verdict"], rows, caption, sortable=True
        ),
        f"A gain is in {scale}, for a copy in place of an average card of the pool, over "
        "all the lists that were tried. The good lists are the best tenth of the later ones.",
    ]
    return Section("The pool", blocks)
