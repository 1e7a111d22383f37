"""Giving a plan's learned bots their weights: from the user's cache, by training or by adapting.

Each training is a `TrainingTask`. Its player is the same on any cores, or on a cluster's worker.
"""

import hashlib
import math
import os
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property, lru_cache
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
from strategies.learning.watching import LEARNING

MOST_CACHED_BYTES = 1 << 29
HABIT_SHARE = 1 / 48  # Of the first training's games, to adapt to a habit.
MOST_HELD = 32  # Players that a study keeps in memory, unless more were trained together.
_RANDOM = Bot("random", RANDOM)
_held: WeakKeyDictionary[Dispatcher, dict[object, LearnedPlayer]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class TrainingTask:
    """Any lesson on any variant: all that another core or machine needs to make the player."""

    variant: Variant
    lesson: Lesson

    @cached_property
    def key(self) -> object:
        """Equal for the tasks of one study that give the same player."""
        variant = self.variant
        return variant.game, variant_digest(variant), _lists_dealt(variant), self.lesson

    @property
    def plan(self) -> Plan:
        """One that has all the bots who take part, by which their code is found."""
        others = [bot for bot in (self.lesson.rival, self.lesson.teacher) if bot]
        return Plan(
            self.variant.game, self.variant.game.name, (Bot("learned", LEARNED), *others), 0
        )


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
        task = _task_for(bot, plan, dispatcher)
        return replace(bot, knowledge=player_of(task, dispatcher))

    entrants = tuple(map(taught, plan.entrants))
    ready = replace(plan, entrants=entrants)
    vars(ready)["match"] = replace(plan.match, bots=tuple(map(taught, plan.match.bots)))
    return ready


def train_together(plans: Iterable[Plan], dispatcher: Dispatcher) -> None:
    """Train all the players that these plans need at once, so that `trained` finds them."""
    bots = [(bot, plan) for plan in plans for bot in learners(plan)]
    firsts = [_first_task(plan, _lesson_of(bot, plan, dispatcher)) for bot, plan in bots]
    train_all(firsts, dispatcher)
    train_all(firsts + [_task_for(*pair, dispatcher) for pair in bots], dispatcher)


def _task_for(bot: Bot, plan: Plan, dispatcher: Dispatcher) -> TrainingTask:
    """Where a bot adapts to its habit, it practises against the others, who stay as they are."""
    lesson, trainings = _lesson_of(bot, plan, dispatcher), plan.trainings
    if not (trainings and any(one.adapts for one in plan.entrants)):
        return _last_task(plan, lesson, dispatcher)
    task = _last_task(replace(plan, trainings=None), lesson, dispatcher)
    if not bot.adapts:
        return task
    player = player_of(task, dispatcher)
    games = math.ceil(HABIT_SHARE * player_of(_first_task(plan, lesson), dispatcher).games)
    habit, seed = with_cards_found(bot, plan.variant).habit, _seed_of(plan, lesson, trainings[0])
    rival = _rival(player, plan.game)
    further = Lesson(games, seed, rival=rival, start=player, habit=habit, is_gentle=True)
    return TrainingTask(plan.variant, further)


@lru_cache(maxsize=MOST_HELD)
def _rival(player: LearnedPlayer, game: Game) -> Bot:
    """The same bot each time, so that equal lessons are known to be equal."""
    return player.bot(game)


def _seed_of(plan: Plan, lesson: Lesson, training: int) -> int:
    """By the study's seed too, so that another seed repeats the whole of a comparison."""
    return int(np.random.SeedSequence([lesson.seed, plan.seed, training]).generate_state(1)[0])


def _lesson_of(bot: Bot, plan: Plan, dispatcher: Dispatcher) -> Lesson:
    return usual_lesson(plan, dispatcher, *map(bot.setting, ("games", "seed", "effort")))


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


def _first_task(plan: Plan, lesson: Lesson) -> TrainingTask:
    return TrainingTask(as_given(plan).variant, lesson)


def _last_task(plan: Plan, lesson: Lesson, dispatcher: Dispatcher) -> TrainingTask:
    """The task that gives this plan's player: the first training, or one that adapts its player.

    Where a plan with several trainings is not shared among them, it has the first if any.
    """
    player = player_of(task := _first_task(plan, lesson), dispatcher)
    is_as_given = player.variant_digest == variant_digest(plan.variant)
    if plan.trainings == range(0) or (is_as_given and len(plan.trainings or ()) != 1):
        return task
    further = lesson.adapting(player)
    if plan.trainings:
        further = replace(further, seed=_seed_of(plan, lesson, plan.trainings[0]))
    return TrainingTask(plan.variant, further)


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


def player_of(task: TrainingTask, dispatcher: Dispatcher) -> LearnedPlayer:
    """From memory or the cache, or else trained now on all of this machine's cores."""
    train_all([task], dispatcher)
    return _held[dispatcher][task.key]


def train_all(tasks: Sequence[TrainingTask], dispatcher: Dispatcher) -> None:
    """Hold each task's player in memory. Those not in the cache are trained side by side."""
    held = _held.setdefault(dispatcher, {})
    wanted = {task.key: task for task in tasks}
    held |= {key: held.pop(key) for key in wanted if key in held}  # The most recent come last.
    new = {key: task for key, task in wanted.items() if key not in held}
    if not new:
        return
    for key in list(held)[: max(len(held) + len(new) - max(MOST_HELD, len(wanted)), 0)]:
        del held[key]
    missing: dict[TrainingTask, Path] = {}
    for key, task in new.items():
        path = cache_path(task.variant, task.lesson, dispatcher)
        try:
            held[key] = player_from(read_kept(path), path.name)
        except InputError:
            missing[task] = path
    if not missing:
        return
    afresh = [task.variant.game.name for task in missing if not task.lesson.start]
    if afresh:
        dispatcher.progress.prepare(f"Learning {afresh[0]}")
    with dispatcher.progress.lent("Learning" if afresh else "Adapting"):
        if len(missing) == 1:
            players: Iterable[LearnedPlayer] = [_train(task, dispatcher) for task in missing]
        else:
            dispatcher.progress.expect(sum(task.lesson.games for task in missing))
            is_compiled = all(dispatcher.program(one.plan, LEARNING).is_compiled for one in missing)
            files = dispatcher.each_at_once(_train_away, [(one,) for one in missing], is_compiled)
            players = (player_from(file, "A player that was just trained") for file in files)
        # Each is kept as it comes, so a study that is broken off does not train it again.
        for (task, path), player in zip(missing.items(), players, strict=True):
            held[task.key] = player
            keep(path, player_bytes(player))


def _train(task: TrainingTask, dispatcher: Dispatcher) -> LearnedPlayer:
    training = Training(task.variant, task.lesson, Host(dispatcher, task.plan))
    for _ in training.rounds():
        show_progress(dispatcher, training)
    return training.finish()


def _train_away(dispatcher: Dispatcher, task: TrainingTask) -> bytes:
    """As its file, since a pickle would not keep the weights aligned in memory."""
    with dispatcher.progress.lent(""):
        player = _train(task, dispatcher)
    dispatcher.progress.done += player.games
    return player_bytes(player)


def show_progress(dispatcher: Dispatcher, training: Training) -> None:
    progress = dispatcher.progress
    progress.done, progress.total = training.standing.games, training.expected_games
    progress.refresh()


def cache_path(variant: Variant, lesson: Lesson, dispatcher: Dispatcher) -> Path:
    """Named by all that decides the player."""
    game, parts = variant.game, {one.name: getattr(lesson, one.name) for one in fields(lesson)}
    bots = [part for part in parts.values() if isinstance(part, Bot)]
    code = code_digest(game, [Bot("learned", LEARNED), *bots])
    # Games that run as Python are given fewer games of training.
    parts["effort"] = None if lesson.games else (lesson.effort, dispatcher._interpreted)
    taught = {name: _described(part) for name, part in parts.items()}
    played = (game.name, game.move_cost, variant_digest(variant), _lists_dealt(variant))
    name = hashlib.sha256(repr((played, code, method_digest(), taught)).encode()).hexdigest()[:32]
    return cache_folder() / "learned" / f"{name}.npz"


def _described(part: object) -> object:
    """A part of a lesson as plain data. `code_digest` covers a bot's code and weights."""
    if isinstance(part, Bot):
        return [
            (*map(bot.setting, bot.strategy.parameters), bot.mistakes, bot.skill, bot.habit)
            for bot in with_advisers([part])
        ]
    return part.digest if isinstance(part, LearnedPlayer) else part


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
