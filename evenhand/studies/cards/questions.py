"""What is asked about a game's cards, checked before anything is played."""

from typing import NamedTuple

from evenhand.plans.plan import Plan
from evenhand.plans.prices import Price
from reports.stats.cards.strength import Outcome
from reports.stats.estimates import MARGIN
from simulate.decks.cards import named
from simulate.errors import InputError, unknown


class Questions(NamedTuple):
    margin: float = MARGIN
    group: bool = True
    by: str | None = None
    """A label."""
    experiments: bool = False
    blanks: bool = False
    """Whether the weakest drawn cards are barred, without the other experiments."""
    bought: bool = True
    """Whether the cards that are bought or drafted are barred, to weigh them."""
    price: Price | None = None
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
