"""Giving a plan's learned bots their weights: from the user's cache, by training or by adapting."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

import strategies
from evenhand.execution.cost import PYTHON_COST
from evenhand.execution.dispatcher import Dispatcher
from evenhand.execution.threads import in_threads
from evenhand.plans.plan import Plan
from simulate.compiler.cache import cache_folder
from simulate.errors import InputError
from simulate.model.game import Game
from simulate.model.strategy import Bot
from simulate.model.variant import Variant
from simulate.play.digests import code_digest
from simulate.play.match import Match
from simulate.play.program import Watcher, with_advisers
from simulate.play.worker import Worker
from strategies.card_names import with_cards_found
from strategies.catalog import RANDOM, own_strategies
from strategies.learning import LEARNED, Learned
from strategies.learning.lessons import Lesson
from strategies.learning.player import LearnedPlayer, variant_digest
from strategies.learning.saving import player_bytes, player_from
from strategies.learning.training import Training

MOST_CACHED_BYTES = 1 << 29
MOST_HELD = 32  # Players that a study keeps in memory.
_RANDOM = Bot("random", RANDOM)
_held: WeakKeyDictionary[Dispatcher, dict[object, LearnedPlayer]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Host:
    """A study's compiled code and threads, as training uses them."""

    dispatcher: Dispatcher
    plan: Plan

    def _with(self, match: Match) -> Plan:
        return replace(self.plan, entrants=match.bots)

    def threads(self, match: Match, watcher: Watcher) -> int:
        is_compiled = self.dispatcher.program(self._with(match), watcher).is_compiled
        return self.dispatcher.jobs if is_compiled else 1

    def slowness(self, match: Match) -> float:
        return 1 if self.dispatcher.program(self._with(match)).is_compiled else PYTHON_COST

    def worker(self, match: Match, watcher: Watcher) -> Worker:
        program = self.dispatcher.program(self._with(match), watcher)
        return Worker(match, program, self.dispatcher._stop)

    def run(self, calls: Sequence[Callable[[], object]]) -> None:
        list(in_threads(calls, len(calls), self.dispatcher.progress.refresh))


def learners(plan: Plan) -> list[Bot]:
    """Its bots that have to be trained for it."""
    bots = with_advisers(plan.entrants)
    return [bot for bot in bots if isinstance(bot.strategy, Learned) and not bot.knowledge]


def trained(plan: Plan, dispatcher: Dispatcher) -> Plan:
    """The plan, ready to play. A bot that has its weights already keeps them.

    `learned` learns the plan as the user gave it, and is trained further as `plan.trainings` says.
    """
    learned = [bot for bot in with_advisers(plan.entrants) if isinstance(bot.strategy, Learned)]
    for bot in learned:
        if isinstance(bot.knowledge, LearnedPlayer):
            _check_fit(plan, bot.knowledge, bot.name, dispatcher)
    if all(bot.knowledge for bot in learned) and not any(bot.pick for bot in plan.entrants):
        return plan

    @cache
    def taught(bot: Bot) -> Bot:
        if bot.actual is not bot:
            return taught(with_cards_found(bot.actual, plan.variant))
        if bot.adviser and (adviser := taught(bot.adviser)) is not bot.adviser:
            return replace(bot, adviser=adviser)
        if not isinstance(bot.strategy, Learned) or bot.knowledge:
            return bot
        lesson = usual_lesson(plan, dispatcher, *map(bot.setting, ("games", "seed", "effort")))
        return replace(bot, knowledge=player_for(plan, lesson, dispatcher))

    entrants = tuple(map(taught, plan.entrants))
    ready = replace(plan, entrants=entrants)
    vars(ready)["match"] = replace(plan.match, bots=tuple(map(taught, plan.match.bots)))
    return ready


def usual_lesson(
    plan: Plan, dispatcher: Dispatcher, games: int, seed: int, effort: float
) -> Lesson:
    """That of `learned`. It starts from the game's first own bot that is as quick as the rules."""
    for teacher in _own_bots(plan.game):
        alone, at_random = (replace(plan, entrants=(bot,)) for bot in (teacher, _RANDOM))
        if dispatcher.program(alone).is_compiled == dispatcher.program(at_random).is_compiled:
            return Lesson(games, seed, effort, teacher=teacher)
    return Lesson(games, seed, effort)


@lru_cache(maxsize=16)
def _own_bots(game: Game) -> list[Bot]:
    own = own_strategies(game).items()
    return [
        Bot(name, one) for name, one in own if one.function and not (one.batch or one.is_object)
    ]


def _check_fit(plan: Plan, player: LearnedPlayer, name: str, dispatcher: Dispatcher) -> None:
    if player.inputs.seats != plan.variant.seats:
        raise player.refusal(plan.game, plan.variant.seats, name)
    is_users = any(bot.knowledge is player for bot in (plan.original or plan).entrants)
    if is_users and not variant_digest(plan.variant).startswith(player.variant_digest):
        notice = f"{name} learned with other rules or cards, or in another release of evenhand,"
        dispatcher.notify([f"{notice} and plays as it was saved. -p learned would adapt to these."])


def player_for(plan: Plan, lesson: Lesson, dispatcher: Dispatcher) -> LearnedPlayer:
    """Where a plan with several trainings is not shared among them, it has the first if any."""
    player = _cached(plan, as_given(plan).variant, lesson, dispatcher)
    is_as_given = player.variant_digest == variant_digest(plan.variant)
    if plan.trainings == range(0) or (is_as_given and len(plan.trainings or ()) != 1):
        return player
    further = lesson.adapting(player)
    if plan.trainings:
        # By the study's seed too, so that another seed repeats the whole of a comparison.
        seeds = np.random.SeedSequence([lesson.seed, plan.seed, plan.trainings[0]])
        further = replace(further, seed=int(seeds.generate_state(1)[0]))
    return _cached(plan, plan.variant, further, dispatcher)


def as_given(plan: Plan) -> Plan:
    """The user's own rules at this plan's table size. If those cannot be played, the usual ones."""
    given, seats = plan.original or plan, plan.variant.seats
    with suppress(InputError):
        return given if given.variant.seats == seats else _seated(given, seats)
    with suppress(InputError):
        return _seated(replace(given, changes={}), seats)
    return plan


def _lists_dealt(variant: Variant) -> str:
    return repr(variant.own_decks and variant.own_decks.choices)


def _seated(plan: Plan, seats: int) -> Plan:
    plan = replace(plan, seats=seats, entrants=plan.entrants[:1])
    plan.match  # noqa: B018 (it is refused now if it cannot be played)
    return plan


def _cached(plan: Plan, variant: Variant, lesson: Lesson, dispatcher: Dispatcher) -> LearnedPlayer:
    held = _held.setdefault(dispatcher, {})
    key = (variant.game, variant_digest(variant), _lists_dealt(variant), lesson)
    if key not in held:
        path = cache_path(variant, lesson, dispatcher)
        try:
            held[key] = player_from(read_kept(path), path.name)
        except InputError:
            held[key] = _train(plan, variant, lesson, dispatcher)
            keep(path, player_bytes(held[key]))
    held[key] = held.pop(key)
    if len(held) > MOST_HELD:
        del held[next(iter(held))]
    return held[key]


def _train(plan: Plan, variant: Variant, lesson: Lesson, dispatcher: Dispatcher) -> LearnedPlayer:
    if not lesson.start:
        dispatcher.progress.say(f"Learning {variant.game.name}. This is only needed once.")
    training = Training(variant, lesson, Host(dispatcher, plan))
    with dispatcher.progress.lent("Adapting" if lesson.start else "Learning"):
        for _ in training.rounds():
            show_progress(dispatcher, training)
        return training.finish()


def show_progress(dispatcher: Dispatcher, training: Training) -> None:
    progress = dispatcher.progress
    progress.done, progress.total = training.standing.games, training.expected_games
    progress.refresh()


def cache_path(variant: Variant, lesson: Lesson, dispatcher: Dispatcher) -> Path:
    """Named by all that decides the player."""
    game = variant.game
    code = code_digest(game, [Bot("learned", LEARNED), *filter(None, [lesson.teacher])])
    # Games that run as Python are given fewer games of training.
    effort = lesson.games or (lesson.effort, dispatcher._interpreted)
    start = lesson.start and lesson.start.digest
    dealt = _lists_dealt(variant)
    about = (
        game.name,
        code,
        method_digest(),
        variant_digest(variant),
        effort,
        lesson.seed,
        lesson.goal,
    )
    name = hashlib.sha256(repr((*about, game.move_cost, start, dealt)).encode()).hexdigest()[:32]
    return cache_folder() / "learned" / f"{name}.npz"


@cache
def method_digest() -> str:
    """Of the code of the general players, and of how they are trained."""
    files = sorted(Path(strategies.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def read_kept(path: Path) -> bytes:
    """Nothing, if it is not in the cache. A missing or read-only cache only costs time."""
    content = b""
    with suppress(OSError):
        content = path.read_bytes()
        os.utime(path)
    return content


def keep(path: Path, content: bytes) -> None:
    """Put a file in the cache, and drop those that have gone longest unused."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=path.parent.parent) as drafts:
            Path(drafts, path.name).write_bytes(content)
            Path(drafts, path.name).replace(path)
        size = 0
        for file in sorted(path.parent.iterdir(), key=os.path.getmtime, reverse=True):
            if (size := size + file.stat().st_size) > MOST_CACHED_BYTES:
                file.unlink()
