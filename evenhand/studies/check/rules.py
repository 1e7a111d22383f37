"""The check that each rule changes something."""

import inspect
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

from evenhand.plans.plan import Plan
from evenhand.studies.check.played import CheckFailed, PlayedGames
from evenhand.studies.check.repeats import first_difference
from evenhand.studies.check.tracing import Line
from reports.text.phrases import rule_text
from reports.text.wording import count, listed
from simulate.compiler.reach import functions_reached, names_in
from simulate.errors import InputError, PlayError, is_engine_file
from simulate.model.game import Game
from simulate.model.rules import Rule
from simulate.play.columns import Columns
from simulate.values import plain

CUT_OFF = "max_turns"  # The engine reads it, and a healthy game never reaches it.
NOT_IN_PLAY = ("describe", "picture", "check", "strategies")
FIRST_BATCHES = 6  # Batches: 32 games show what most rules do.


def other_values(rule: Rule, value: Any) -> list[Any]:
    """Values to try, the nearest first. Nothing can be guessed for text."""
    if rule.choices or rule.kind is bool:
        return [one for one in rule.choices or (False, True) if one != plain(value)]
    if rule.kind is str:
        return []
    low = -math.inf if rule.bounds.low is None else rule.bounds.low
    high = math.inf if rule.bounds.high is None else rule.bounds.high
    near = [value + 1, value - 1, value / 2, 2 * value, 1, 0, value + 10, 10 * value + 100]
    within = (rule.kind(min(max(one, low), high)) for one in near)
    return [one for one in dict.fromkeys(within) if one != value]


def _variants(plan: Plan, name: str) -> Iterator[Plan]:
    """The plan under other values of a rule, as far as they make a game."""
    for value in other_values(plan.game.declared_rules[name], plan.variant.values[name]):
        changed = plan.changed({name: value})
        with suppress(InputError):
            changed.match  # noqa: B018
            yield changed


def _differs(played: PlayedGames, changed: Plan, batches: Sequence[Columns]) -> bool:
    worker = played.worker(changed)
    for batch in batches:
        theirs = played.batch(worker, batch.first_game, len(batch))
        if theirs.moves != batch.moves or first_difference(batch, theirs) is not None:
            return True
    return False


def _matters(played: PlayedGames, name: str, batches: slice) -> bool:
    tried = False
    for changed in _variants(played.plan, name):
        tried = True
        try:
            if _differs(played, changed, played.results[batches]):
                return True
        except PlayError as error:
            value = rule_text(changed.changes[name])
            raise CheckFailed(
                f"The game fails with {name}={value}. Mend it, narrow the rule's bounds, or refuse "
                f"that value in the game's `check`.\n{error}"
            ) from None
    return not tried  # With no other value to take, it cannot be faulted.


def _matters_with_a_switch(played: PlayedGames, name: str) -> bool:
    """A rule may apply only under another reading of the rules."""
    for other, rule in played.game.declared_rules.items():
        if other != name and (rule.choices or rule.kind is bool):
            for switched in _variants(played.plan, other):
                worker = played.worker(switched)
                batches = [
                    played.batch(worker, batch.first_game, len(batch))
                    for batch in played.results[: FIRST_BATCHES + 3]
                ]
                if any(_differs(played, changed, batches) for changed in _variants(switched, name)):
                    return True
    return False


def idle_rules(all_played: Sequence[PlayedGames]) -> list[str]:
    """The rules that change no result in any of these games. Cheap ways to tell come first."""
    idle = list(all_played[0].game.declared_rules)
    ways: list[Callable[[PlayedGames, str], bool]] = [
        partial(_matters, batches=slice(0, FIRST_BATCHES)),
        partial(_matters, batches=slice(FIRST_BATCHES, None)),
        _matters_with_a_switch,
    ]
    for way, played in product(ways, all_played):
        idle = [name for name in idle if not played.watch(partial(way, played, name))]
    return idle


def rules_matter(all_played: Sequence[PlayedGames]) -> None:
    sizes = sorted({played.variant.seats for played in all_played})
    idle = {
        size: idle_rules([played for played in all_played if played.variant.seats == size])
        for size in sizes
    }
    first, games = all_played[0], count(sum(played.games for played in all_played), "game")
    never = [name for name in idle[sizes[0]] if all(name in names for names in idle.values())]
    for name in first.game.declared_rules:
        if name not in (*never, CUT_OFF) and (
            where := [str(size) for size in sizes if name in idle[size]]
        ):
            first.warn(
                f"The rule {name} changed nothing with {listed(where)} seats, in {games} in all."
            )
    read = _names_read(first.game)
    for name in [name for name in never if name in read]:
        never.remove(name)
        if name != CUT_OFF:
            first.warn(
                f"The rule {name} changed nothing in {games}. These players may never get to "
                "where it applies: try a better one with -p, or more --games."
            )
    if never:
        rule = first.game.declared_rules[never[0]]
        values = ", ".join(map(rule_text, other_values(rule, first.variant.values[rule.name])))
        more = f" Nor did {listed(never[1:])}." if never[1:] else ""
        line = _declaration(first.game.rules, rule.name)
        raise CheckFailed(
            f"The rule {rule.name} changed no result in {games} from seed {first.plan.seed}, when "
            f"set to {values}.{more} Nothing in play reads `rules.{rule.name}`."
            + (f"\nSee {line}" if line else "")
        )


def _names_read(game: Game) -> set[str]:
    """Every name in the code that can sway a result."""
    hooks = [hook for name, hook in game._as_written().items() if name not in NOT_IN_PLAY]
    defaults = [rule.default for rule in game.declared_rules.values()]
    functions = functions_reached(*hooks, *filter(callable, defaults))
    own = [one for one in functions if not is_engine_file(one.__code__.co_filename)]
    return {CUT_OFF, *(name for function in own for name in names_in(function.__code__))}


def _declaration(rules: type, name: str) -> Line | None:
    for cls in rules.__mro__:
        if name in vars(cls):
            with suppress(OSError, TypeError):
                lines, first = inspect.getsourcelines(cls)
                for number, text in enumerate(lines, first):
                    if re.match(rf"\s*{name}\s*:", text):
                        return Line(inspect.getfile(cls), number)
    return None
