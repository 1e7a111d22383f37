"""What is asked about a game's cards, checked before anything is played."""

from typing import NamedTuple

from evenhand.plans.plan import Plan
from reports.stats.cards.strength import Outcome
from reports.stats.estimates import MARGIN
from simulate.decks import Column
from simulate.decks.cards import named
from simulate.errors import InputError, unknown

PRICE_NAMES = ("cost", "price", "mana", "energy")


class Questions(NamedTuple):
    margin: float = MARGIN
    group: bool = True
    by: str | None = None
    """A label."""
    experiments: bool = False
    blanks: bool = False
    """Whether the weakest drawn cards are barred, without the other experiments."""
    price: str | None = None
    """A column."""
    pairs: bool = False
    only: tuple[str, ...] = ()
    """The cards that experiments, prices and pairs are about. By default all."""
    trial_deals: int | None = None
    """For each arm of an experiment, and each price that is tried."""
    measure: Outcome | None = None

    @property
    def groups_cards(self) -> bool:
        return self.group and not (self.price or self.pairs or self.only)

    def covers(self, name: str) -> bool:
        return not self.only or name in self.only


VALUES_ONLY = Questions()


def need_cards(plan: Plan, purpose: str) -> None:
    if not plan.variant.rows:
        raise InputError(f"{plan.game.name} has no cards, so there are none to {purpose}.")


def cards_named(plan: Plan, names: object) -> tuple[str, ...]:
    """The names as the sheet spells them."""
    known = [str(row["name"]) for row in plan.variant.rows]
    found = []
    for typed in names if isinstance(names, list | tuple) else [names] * (names is not None):
        if (name := named(str(typed), known)) is None:
            raise unknown("card", str(typed), known)
        found.append(name)
    return tuple(dict.fromkeys(found))


def price_column(plan: Plan, typed: str) -> Column:
    """One of the game's own columns that holds numbers."""
    columns = (
        {column.name: column for column in plan.game.schema.columns} if plan.game.schema else {}
    )
    numeric = [name for name, column in columns.items() if column.kind in (int, float)]
    name = named(str(typed), [*columns, "name", "count"])
    if name is None:
        raise unknown("column", str(typed), numeric)
    if name not in numeric:
        kind = "the copies of a card" if name == "count" else "not a number"
        others = f"Choose from: {', '.join(numeric)}." if numeric else "No column here could be."
        raise InputError(f"The column {name} is {kind}, so it cannot be a price. {others}")
    return columns[name]


def likely_price(plan: Plan) -> str | None:
    """The column that by its name holds the cards' prices."""
    columns = plan.game.schema.columns if plan.game.schema else ()
    numeric = [
        column.name for column in columns if column.kind in (int, float) and not column.part_of
    ]
    return next((name for word in PRICE_NAMES for name in numeric if word in name.split("_")), None)
