"""`rules`: which rules can I change, and where does each come from?"""

from typing import Any

from evenhand.plans.plan import GameName, rule_notes
from evenhand.storage.listing import Listing
from reports.documents.background import SOURCES
from reports.documents.document import DataTable, Document, Section
from reports.text.phrases import rule_text
from reports.text.wording import count
from simulate.loading import load_game
from simulate.model.strategy import Strategy
from simulate.model.variant import table_size
from simulate.values import plain
from strategies.catalog import all_strategies


def rules(game: GameName, *, seats: int | None = None) -> Listing:
    """A game's rules, each stated, interpreted or invented. Some defaults depend on `seats`."""
    loaded = load_game(game)
    seats = table_size(loaded, seats)
    declared = loaded.declared_rules
    rows = [
        note | {"allowed": declared[note["name"]].allowed} for note in rule_notes(loaded, seats)
    ]
    players = [_described(strategy) for strategy in all_strategies(loaded).values()]
    deck_source = loaded.deck_source if loaded.card else None
    data = {
        "game": loaded.name,
        "seats": seats,
        "rules": rows,
        "assumptions": [{"source": source, "text": text} for source, text in loaded.assumptions],
        "deck_source": deck_source,
        "strategies": players,
    }
    cells = [
        [
            row["name"],
            rule_text(row["default"]),
            row["source"],
            f"{row['meaning']}. [{row['allowed']}]",
        ]
        for row in rows
    ]
    lead = (
        [DataTable(["Rule", "Default", "Source", "Meaning"], cells, prose=True), SOURCES]
        if rows
        else []
    )
    readings = [DataTable(["Source", "Reading"], loaded.assumptions, prose=True)] * bool(
        loaded.assumptions
    )
    sections = [
        Section("Readings with no switch", readings),
        Section(
            "Deck", [f"The deck is {deck_source}. `evenhand deck` shows it."] * bool(deck_source)
        ),
        Section(
            "Strategies", [DataTable(["Strategy", "Play"], list(map(_row, players)), prose=True)]
        ),
    ]
    document = Document(
        loaded.title or loaded.name,
        count(seats, "seat"),
        f"{count(len(rows), 'rule')} can be changed with --set."
        if rows
        else "It has no rules to change.",
        lead,  # type: ignore[arg-type]
        [section for section in sections if section.blocks],
        loaded.credit,
    )
    return Listing("rules", data, document)


def _described(strategy: Strategy) -> dict[str, Any]:
    defaults = {name: plain(one.default) for name, one in strategy.parameters.items()}
    return {"name": strategy.name, "parameters": defaults, "summary": strategy.summary}


def _row(strategy: dict[str, Any]) -> list[str]:
    settings = ", ".join(
        f"{name}={rule_text(value)}" for name, value in strategy["parameters"].items()
    )
    return [strategy["name"], strategy["summary"] + (f" [{settings}]" if settings else "")]
