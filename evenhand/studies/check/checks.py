"""What the engine asks of a game, and the checks of it. One file holds each family."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from evenhand.studies.check import play, repeats, rules, secrets
from evenhand.studies.check.blame import start_of
from evenhand.studies.check.facts import is_engines, quoted
from evenhand.studies.check.trial import Breach, EndlessLoop, Trial
from reports.text.wording import count
from simulate.model.piles import EVERYONE
from simulate.records.routine import NativeFault

__all__ = ["CHECKS", "Outcome", "Trial", "examine"]


class Outcome(NamedTuple):
    name: str
    passed: bool
    detail: str
    blocked: bool = False
    """Whether another failure kept it from being tried."""


def _each(check: Callable[[Trial], None]) -> Callable[[Sequence[Trial]], None]:
    def on_all(trials: Sequence[Trial]) -> None:
        for trial in trials:
            trial.watch(partial(check, trial))

    return on_all


# Each check, and what is true if it passes.
CHECKS: dict[str, tuple[Callable[[Sequence[Trial]], None], str]] = {
    "no_errors": (_each(Trial.play), "Nothing raised an error in {games}."),
    "legal_moves": (_each(play.legal_moves), "The seat to move always has a move."),
    "games_end": (_each(play.games_end), "Games reach an end."),
    "cards_conserved": (_each(play.cards_conserved), "No card is made or lost."),
    "results_add_up": (_each(play.results_add_up), "Ends, scores and wins make sense."),
    "seeds_repeat": (_each(repeats.seeds_repeat), "A game replays alone from its seed and index."),
    "views_leak_nothing": (
        _each(secrets.views_leak_nothing),
        "What a seat cannot see changes none of its views, moves or choices. {hidden}",
    ),
    "views_drop_nothing": (_each(secrets.views_drop_nothing), "A seat sees all that it may."),
    "fresh_deals_work": (
        _each(secrets.fresh_deals_work),
        "A deal made from a view looks the same, and can be played on.",
    ),
    "modes_agree": (_each(repeats.modes_agree), "{modes}"),
    "rules_matter": (rules.rules_matter, "{rules}"),
    "describe_works": (_each(play.describe_works), "{words}"),
}
# What would only repeat another check's failure waits for that one to pass.
NEEDS = {
    "views_leak_nothing": ("cards_conserved", "seeds_repeat"),
    "fresh_deals_work": ("cards_conserved",),
    "modes_agree": ("seeds_repeat",),
    "rules_matter": ("games_end", "seeds_repeat"),
}


def examine(trials: Sequence[Trial], names: Sequence[str] = tuple(CHECKS)) -> list[Outcome]:
    """Run checks on the trials of one game."""
    playable, failures = _play_all(trials)
    blocker = next(iter(failures), "")
    outcomes = []
    for name in names:
        check, promise = CHECKS[name]
        unmet = (need for need in NEEDS.get(name, ()) if need in failures)
        waits_for = next(unmet, "") if playable else blocker
        if name not in failures and waits_for:
            outcomes.append(Outcome(name, False, f"Not tried until {waits_for} passes.", True))
            continue
        try:
            if name not in failures:
                check(playable)
        except Breach as breach:
            failures[name] = str(breach)
        detail = failures.get(name) or promise.format_map(_particulars(playable))
        outcomes.append(Outcome(name, name not in failures, detail))
    return outcomes


def _play_all(trials: Sequence[Trial]) -> tuple[list[Trial], dict[str, str]]:
    """The trials that can be played, and what stops the others, by the check that it fails."""
    playable, failures = [], dict[str, str]()
    for trial in trials:
        try:
            trial.watch(trial.play)
            playable.append(trial)
        except Breach as breach:
            cause, detail = breach.__cause__, str(breach)
            if isinstance(cause, EndlessLoop):
                return [], failures | {"games_end": detail}
            name = "modes_agree" if isinstance(cause, NativeFault) else "no_errors"
            if isinstance(cause, RuntimeError) and "has no move" in str(cause):
                name = "legal_moves"
                detail = (
                    "The game is not over, but the seat to move has no move. Add one, such as a "
                    "pass, or have `apply` skip that seat or finish the game.\n"
                    f"See {start_of(trial.game.list_moves)}\n{detail.partition(chr(10))[2]}"
                )
            elif isinstance(cause, ValueError) and "the box has no copy" in str(cause):
                name = "cards_conserved"
            failures.setdefault(name, detail)
    return playable, failures


def _particulars(trials: Sequence[Trial]) -> dict[str, str]:
    first = trials[0]
    game, places = first.game, first.variant.layout.places
    hidden = [one.path for one in places if one.seen_by != EVERYONE and not is_engines(one.path)]
    hidden += ["hide"] * bool(game.hide)
    return {
        "games": count(sum(trial.games for trial in trials), "game"),
        "hidden": f"Hidden: {quoted(hidden)}." if hidden else "Nothing is hidden.",
        "modes": "Compiled play and Python give the same games."
        if first.runner.program(first.plan).loop
        else "The game runs only as Python, so there is nothing to compare.",
        "rules": "Each rule changes some result." if game.declared_rules else "There are no rules.",
        "words": "Moves can be put in words."
        if game.describe
        else "There is no `describe`, so replays name each move's kind and card.",
    }
