"""The life cycle of every study: check the options, choose a seed, claim the folder, play, save.

def example(game, players=None, *, games=None, seed=None, ...) -> Example:
    with Study("example", locals()) as study:
        study.start({"games": study.games})
        found = study.runner.sum(Task([study.plan], range(study.deals()), summarise))
        return study.finish(Example(study.setting(), study.asked, found, study.notes))
"""

import inspect
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

from evenhand.execution.best import pick_players
from evenhand.execution.cost import USUAL_GAMES
from evenhand.execution.pools import WorkerLost
from evenhand.execution.runner import Runner
from evenhand.plans.decoding import decoded
from evenhand.plans.plan import MOST_GAMES, Plan, make_plan
from evenhand.storage.checkpoint import GO_ON, Checkpoint
from evenhand.storage.manifest import Request
from evenhand.storage.result import Result
from evenhand.storage.saving import locked
from reports.stats.estimates import MARGIN
from reports.stats.scores import usual_margin
from reports.stats.setting import Setting
from simulate.errors import InputError, PlayError
from simulate.model.goals import Goal
from simulate.model.strategy import Bot
from simulate.values import Between, checked
from strategies.catalog import RANDOM, strategies_of
from strategies.look_ahead import LOOK_AHEAD

R = TypeVar("R", bound=Result)
MARGIN_GAMES, FEWEST_MARGIN_GAMES = 1000, 20


class Study:
    """One call of a study's function. Use it in a `with` block."""

    def __init__(
        self,
        name: str,
        options: Mapping[str, Any],
        *,
        playable: bool = True,
        keeps_checkpoint: bool = False,
        uses_cluster: bool = True,
        quick_player: bool = False,
    ) -> None:
        """`options` is the function's `locals()`, of which the shared ones are read here.

        Without `playable`, the plan as given need not be one that can be played. With
        `keeps_checkpoint`, asking again for a finished study plays nothing. With `quick_player`,
        the default player is one that needs no training.
        """
        self.name, self._options, self._keeps_checkpoint = name, dict(options), keeps_checkpoint
        given, known = self._options, inspect.signature(make_plan).parameters
        self.plan = make_plan(
            **{key: given[key] for key in known if key in given},
            playable=playable,
            quick_player=quick_player,
        )
        self.given_margin: float | None = None
        if given.get("margin") is not None:
            self.given_margin = checked("margin", given["margin"], float, Between(0))
        if playable:
            self._check_margin()
        self.games: int | None = given.get("games")
        """As asked for. In whole deals, if the plan is playable."""
        if self.games is not None:
            self.games = checked("games", self.games, int, Between(1, MOST_GAMES))
            if playable:
                self.games = self.plan.deals(self.games) * self.plan.match.rotations
        self._folder = None if given["out"] is None else Path(given["out"]).expanduser()
        scheduler = given["scheduler"] if uses_cluster else None
        self.runner = Runner(
            given["jobs"], given["progress"], scheduler, interpreted=given["interpreted"]
        )
        if not uses_cluster:
            self.runner.stay_here(name, given["scheduler"])
        self.asked: dict[str, Any] = {}
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        """Lock the folder, and take the seed of the work in it. Make other plans after this."""
        with ExitStack() as exits:
            runner, folder = self.runner, self._folder
            if folder is not None:
                waiting = f"Another run is using {folder}. Waiting for it to end."
                exits.enter_context(locked(folder, lambda: runner.progress.say(waiting)))
                runner.checkpoint = Checkpoint(folder, self._options["force"])
                seed = runner.checkpoint.chosen_seed(self.name, decoded(self.plan.typed))
                if self.plan.seed_chosen and seed is not None:
                    self.plan = self.plan.seeded(seed)
            self._exits = exits.pop_all()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        with self._exits:
            # The user's code has to change, so this work must not stand in the next run's way.
            if isinstance(error, PlayError) and self.asked:
                self.runner.checkpoint.close(self._keeps_checkpoint)
        if isinstance(error, WorkerLost):
            advice = GO_ON if self._folder else "With --out, a broken run keeps its finished work."
            raise PlayError(f"{error} {advice}") from error

    def start(
        self, asked: Mapping[str, Any], plan: Plan | None = None, players: Sequence[Bot] = ()
    ) -> Runner:
        """Claim the folder, once the study's own options are checked and before anything is played.

        `asked` is those of them that change what is played. `plan` is the one whose setting the
        result will have, if that is not the plan as given, and `players` is all who play,
        if those are not the plan's.
        """
        self.plan = plan or self.plan
        self._check_margin()
        self._setting, self._players = self.plan.setting, players or self.plan.entrants
        if players:
            self._setting = replace(self._setting, digest=self.plan.digest(players))
        request = Request(self.name, self._setting, asked)
        self.runner.checkpoint.claim(request, self.runner.progress.say)
        self.asked = dict(asked)
        runner = self._exits.enter_context(self.runner)
        picks = pick_players(runner, self.plan, self._players)
        self._setting = replace(
            self._setting,
            picks={name: picked.name for name, picked in picks.items()},
            doubt=next((picked.doubt for picked in picks.values() if picked.doubt), ""),
        )
        return runner

    def _check_margin(self) -> None:
        if self.given_margin is not None and self.plan.variant.goal is Goal.WIN:
            checked("margin", self.given_margin, float, Between(0, 0.5))

    @cached_property
    def margin(self) -> float:
        """The difference in results that is too small to matter, in the units of the goal.

        The usual one for a score follows the spread of some games, so read it after `start`.
        """
        if self.given_margin is not None:
            return self.given_margin
        if self.plan.variant.goal is Goal.WIN:
            return MARGIN
        games = min(max(self.games or MARGIN_GAMES, FEWEST_MARGIN_GAMES), MARGIN_GAMES)
        deals = self.runner.usual_deals(self.plan, games)
        self.runner.progress.expect(deals * self.plan.match.rotations)
        return usual_margin(self.runner.tally(self.plan, deals).scores)

    def deals(self, usual_games: int = USUAL_GAMES) -> int:
        """As many as were asked for, or else as suit the cost of the game."""
        if self.games is None:
            return self.runner.usual_deals(self.plan, usual_games)
        return self.plan.deals(self.games)

    def setting(self, *files: str, **options: object) -> Setting:
        """The plan's setting, with the command that makes this study again with these options."""
        is_usual = self.given_margin == MARGIN and not self._setting.for_score
        margin = None if is_usual else self.given_margin
        given = self.plan.original or self.plan
        command = given.command(self.name, *files, **options, margin=margin)
        return replace(self._setting, command=command)

    @property
    def notes(self) -> list[str]:
        """What the result should say about the deck, the players and slow code."""
        weakness = weak_player_notes(self.plan, self._players)
        return list(dict.fromkeys([*weakness, *self.plan.notes, *self.runner.notices]))

    def finish(self, result: R) -> R:
        """Save the result, if there is a folder."""
        if self._folder is not None:
            self.runner.progress.close()
            try:
                result.save(self._folder, self._options["force"])
            except InputError as error:
                raise InputError(f"{error} {GO_ON}") from error
            self.runner.checkpoint.close(self._keeps_checkpoint)
        return result


def weak_player_notes(plan: Plan, players: Sequence[Bot]) -> list[str]:
    """A line if all who play are random or the general `greedy`.

    Someone who asks for random players in a game with a `greedy` of its own needs no telling.
    """
    playing = {bot.strategy for bot in players}
    has_own = strategies_of(plan.game).get("greedy", LOOK_AHEAD) is not LOOK_AHEAD
    if has_own or not playing <= {RANDOM, LOOK_AHEAD}:
        return []
    who = (
        "The general greedy player looks only one move ahead and may be weak"
        if LOOK_AHEAD in playing
        else "Random players are weak"
    )
    return [f"{who}, so good play may give other figures. For the strongest player, use -p best."]
