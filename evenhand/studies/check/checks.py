"""What the engine asks of a game, and the checks of it. One file holds each family."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from evenhand.studies.check import play, repeats, rules, secrets
from evenhand.studies.check.facts import is_engines, quoted
from evenhand.studies.check.imagined import imagined_deals_are_possible
from evenhand.studies.check.native import awaits_mean_the_same
from evenhand.studies.check.played import CheckFailed, PlayedGames
from evenhand.studies.check.second_process import repeats_elsewhere
from evenhand.studies.check.tracing import start_of
from reports.text.wording import count
from simulate.errors import EndlessLoop
from simulate.model.piles import EVERYONE

__all__ = ["CHECKS", "Outcome", "PlayedGames", "examine"]


class Outcome(NamedTuple):
    name: str
    passed: bool
    detail: str
    blocked: bool = False
    """Whether another failure kept it from being tried."""


def _each(check: Callable[[PlayedGames], None]) -> Callable[[Sequence[PlayedGames]], None]:
    def on_all(all_played: Sequence[PlayedGames]) -> None:
        for played in all_played:
            played.watch(partial(check, played))

    return on_all


def _fresh_deals_work(all_played: Sequence[PlayedGames]) -> None:
    _each(secrets.fresh_deals_work)(all_played)
    imagined_deals_are_possible(all_played[0])


def _modes_agree(all_played: Sequence[PlayedGames]) -> None:
    _each(awaits_mean_the_same)(all_played)
    _each(repeats.modes_agree)(all_played)


# Each check, and what is true if it passes.
CHECKS: dict[str, tuple[Callable[[Sequence[PlayedGames]], None], str]] = {
    "no_errors": (_each(PlayedGames.play), "Nothing raised an error in {games}."),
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
        _fresh_deals_work,
        "A deal made from a view looks the same, could be true, and can be played on.",
    ),
    "modes_agree": (_modes_agree, "{modes}"),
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


def examine(
    all_played: Sequence[PlayedGames],
    names: Sequence[str] = tuple(CHECKS),
    options: Mapping[str, Any] | None = None,
) -> list[Outcome]:
    """Run checks on the plans of one game. A second process needs the `options` that made them."""
    playable, failures = _play_all(all_played)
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
            if name == "seeds_repeat" and options:
                repeats_elsewhere(playable, options)
        except CheckFailed as failure:
            failures[name] = str(failure)
        detail = failures.get(name) or promise.format_map(_particulars(playable))
        outcomes.append(Outcome(name, name not in failures, detail))
    return outcomes


def _play_all(all_played: Sequence[PlayedGames]) -> tuple[list[PlayedGames], dict[str, str]]:
    """The plans that can be played, and what stops the others, by the check that it fails."""
    playable, failures = [], dict[str, str]()
    for played in all_played:
        try:
            played.watch(played.play)
            playable.append(played)
        except CheckFailed as failure:
            cause, detail = failure.__cause__, str(failure)
            if isinstance(cause, EndlessLoop):
                return [], failures | {"games_end": detail}
            name = "no_errors"
            if isinstance(cause, RuntimeError) and "has no move" in str(cause):
                name, where = "legal_moves", detail.partition("\n")[2]
                line = start_of(played.game.play or played.game.list_moves)
                detail = (
                    "The game is not over, but the seat to move has no move. Add one, such as a "
                    "pass, or have `apply` skip that seat or finish the game.\n"
                    f"See {line}\n{where}"
                )
            elif isinstance(cause, ValueError) and "the box has no copy" in str(cause):
                name = "cards_conserved"
            failures.setdefault(name, detail)
    return playable, failures


def _modes_in_words(played: PlayedGames) -> str:
    native = "`play` does just what it would as a coroutine of Python's."
    if played.runner.program(played.plan).loop:
        same = "Compiled play and Python give the same games."
        return f"{same} {native}" if played.game.play else same
    only = "The game runs only as Python"
    return f"{only}. {native}" if played.game.play else f"{only}, so there is nothing to compare."


def _particulars(all_played: Sequence[PlayedGames]) -> dict[str, str]:
    first = all_played[0]
    game, places = first.game, first.variant.layout.places
    hidden = [one.path for one in places if one.seen_by != EVERYONE and not is_engines(one.path)]
    hidden += ["hide"] * bool(game.hide)
    return {
        "games": count(sum(played.games for played in all_played), "game"),
        "hidden": f"Hidden: {quoted(hidden)}." if hidden else "Nothing is hidden.",
        "modes": _modes_in_words(first),
        "rules": "Each rule changes some result." if game.declared_rules else "There are no rules.",
        "words": "Moves can be put in words."
        if game.describe
        else "There is no `describe`, so replays tell each move by its kind and what it names.",
    }
