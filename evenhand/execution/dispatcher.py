"""Where games are played: on this process's threads, in other processes, or on a cluster."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, Self, TypeVar

from evenhand.execution.chunks import Chunks
from evenhand.execution.pools import Cluster, Pool, Processes, abandon
from evenhand.execution.progress import Progress
from evenhand.execution.tables import Tables, tables_of
from evenhand.execution.threads import in_threads
from evenhand.plans.plan import Plan
from simulate.errors import InputError, PlayError
from simulate.play.columns import Columns
from simulate.play.program import Program, Watcher, with_advisers
from simulate.play.referee import Flag
from simulate.play.worker import Worker
from simulate.records.live import new
from simulate.records.shapes import shape_of
from simulate.values import Between, checked

T = TypeVar("T")
Arguments = tuple[Any, ...]
MOST_JOBS = 1024
BLOCK = 1 << 18  # The most games whose rows are held at once, where only their sums are wanted.
PROCESS_SECONDS = 4  # Python that would take longer is worth starting processes for.
TASKS_A_SLOT = 4
SMALL_WORK = 5000  # In random games: too little to be worth starting threads for.
NO_WATCHER = Watcher()


class Dispatcher:
    """Compiles a study's code and plays its games. `Runner` adds the loop that sums them."""

    def __init__(
        self,
        jobs: int | None = None,
        progress: bool | None = None,
        scheduler: object = None,
        *,
        interpreted: bool = False,
    ) -> None:
        self._scheduler = scheduler
        self._jobs = (
            None if jobs in (None, -1) else checked("jobs", jobs, int, Between(1, MOST_JOBS))
        )
        self._interpreted = interpreted
        self._programs: dict[object, Program] = {}
        self._stop = new(shape_of(Flag))
        self.progress = Progress(progress)
        self.notices: list[str] = []
        """Why any code ran slowly. A study passes these on in its result."""

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            self._cluster  # noqa: B018 (an address that is wrong is refused at once)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.raised = True
        self.progress.close()
        if "_cluster" in vars(self):
            self._cluster.close()

    @cached_property
    def _cluster(self) -> Cluster:
        return Cluster(self._scheduler)

    @property
    def jobs(self) -> int:
        if self._jobs is None:
            from joblib import cpu_count

            self._jobs = cpu_count()
        return int(self._jobs)

    @property
    def shares(self) -> int:
        """The tasks that it takes for `each` to keep every machine busy."""
        return 1 if self._scheduler is None else TASKS_A_SLOT * self._cluster.slots

    def stay_here(self, study: str, scheduler: object) -> None:
        """For a study that has no use for a cluster: say so, if one was given."""
        if scheduler is not None:
            self.notify([f"`{study}` plays on this machine, so the cluster was not used."])

    def program(self, plan: Plan, watcher: Watcher = NO_WATCHER) -> Program:
        """The plan's code, compiled now if it has to be."""
        strategies = frozenset(bot.strategy for bot in with_advisers(plan.entrants))
        key = (plan.game, strategies, watcher)
        if key not in self._programs:

            def announce(what: str) -> None:
                self.progress.prepare(f"Compiling {what}")

            program = self._programs[key] = self.in_background(
                lambda: Program(
                    plan.game,
                    plan.entrants,
                    watcher,
                    interpreted=self._interpreted,
                    announce=announce,
                )
            )
            self.notify(program.notices)
            program.notify = lambda notice: self.notify([notice])
        return self._programs[key]

    def notify(self, notices: Iterable[str]) -> None:
        """Say each once, now, and keep it for the result."""
        for notice in notices:
            if notice not in self.notices:
                self.notices.append(notice)
                self.progress.say(notice)

    def ready(self, plan: Plan) -> Plan:
        """The plan as it is played. All play passes through here."""
        return plan

    def worker(self, plan: Plan, watcher: Watcher = NO_WATCHER) -> Worker:
        """A worker for one thread, for a study that hands out the work itself."""
        return Worker(self.ready(plan).match, self.program(plan, watcher), self._stop)

    def in_background(self, work: Callable[[], T], under_way: Callable[[], int] = lambda: 0) -> T:
        """Do work on another thread, so that this one is free to draw the bar and hear Ctrl-C."""
        return next(in_threads([work], 1, lambda: self.progress.refresh(under_way())))

    def columns(
        self,
        plan: Plan,
        deals: int,
        first_deal: int = 0,
        watcher: Watcher = NO_WATCHER,
        prepare: Callable[[Worker], object] = lambda worker: None,
    ) -> Columns:
        """Play some deals. `prepare` is given each thread's worker first, to set its `notes`.

        A watcher looks on in this process. A `Task` can take one to a cluster.
        """
        plan = self.ready(plan)
        rotations = plan.match.rotations
        columns = Columns.empty(plan.variant, first_deal * rotations, deals * rotations)
        if watcher != NO_WATCHER:
            self._play_here(plan, columns, watcher, prepare)
        elif self._scheduler is not None:
            self._play_away(plan, columns, 0, self._cluster, BLOCK / plan.cost)
        elif self._interpreted or self.program(plan).is_compiled or self.jobs == 1:
            self._play_here(plan, columns)
        else:
            most_seconds = PROCESS_SECONDS if _can_be_sent(plan) else math.inf
            if (trial := self._play_here(plan, columns, most_seconds=most_seconds)).done < len(
                columns
            ):
                self._play_away(
                    plan, columns, trial.done, Processes(self.jobs), trial.games_a_second
                )
        self.progress.refresh()
        return columns

    def _play_here(
        self,
        plan: Plan,
        columns: Columns,
        watcher: Watcher = NO_WATCHER,
        prepare: Callable[[Worker], object] = lambda worker: None,
        most_seconds: float = math.inf,
    ) -> Chunks:
        shares = self.program(plan, watcher).is_compiled and len(columns) * plan.cost > SMALL_WORK
        threads = min(self.jobs, len(columns)) if shares else 1
        workers = [self.worker(plan, watcher) for _ in range(threads)]
        for worker in workers:
            prepare(worker)
        chunks = Chunks(columns, workers, most_seconds)
        calls = [partial(chunks.play, worker) for worker in workers]
        list(in_threads(calls, threads, lambda: self.progress.refresh(chunks.done)))
        chunks.finish()
        self.progress.done += chunks.done
        return chunks

    def _play_away(
        self, plan: Plan, columns: Columns, first_row: int, pool: Pool, piece: float
    ) -> None:
        """Play the rows from `first_row` on in other processes, at most `piece` in a task."""
        stop = len(columns)
        step = max(1, math.ceil(min(piece, (stop - first_row) / (TASKS_A_SLOT * pool.slots))))
        starts = range(first_row, stop, step)
        tasks = ((plan, columns.first_game + start, min(step, stop - start)) for start in starts)
        for part in self._away(pool, _play_games, tasks):
            columns.paste(part)

    def each(self, work: Callable[..., T], calls: Iterable[Arguments]) -> Iterator[T]:
        """`work(self, *call)` for each call, in order. A cluster shares them.

        Only the first item of a call, usually a plan, may hold the user's own code.
        """
        if self._scheduler is None:
            return (work(self, *call) for call in calls)
        return self._away(self._cluster, work, calls)

    def each_at_once(
        self, work: Callable[..., T], calls: Sequence[Arguments], is_compiled: bool
    ) -> Iterator[T]:
        """As `each`, for long calls. Without a cluster, this machine's cores share them."""
        if self._scheduler is None and self.jobs > 1:
            if is_compiled:
                return self.each_in_a_thread(work, calls)
            if not self._interpreted and all(_can_be_sent(first) for first, *_ in calls):
                return self._away(Processes(self.jobs), work, calls)
        return self.each(work, calls)

    def each_in_a_thread(self, work: Callable[..., T], calls: Sequence[Arguments]) -> Iterator[T]:
        """As `each`, on this machine, for calls that play compiled code.

        Each call has one core, but the last few share the cores that would be left idle.
        """
        last = len(calls) % self.jobs

        def attempt(number: int, call: Arguments) -> tuple[T, int]:
            alone = copy.copy(self)  # It shares the programs, and the flag that stops play.
            alone._jobs = 1 if number < len(calls) - last else self.jobs // last
            alone.progress = Progress(False)
            return work(alone, *call), alone.progress.done

        attempts = [partial(attempt, *numbered) for numbered in enumerate(calls)]
        for result, games in in_threads(attempts, self.jobs, self.progress.refresh):
            self.progress.advance(games)
            yield result

    def _away(self, pool: Pool, work: Callable[..., T], calls: Iterable[Arguments]) -> Iterator[T]:
        packed = lru_cache(maxsize=1)(_packed)
        remote = partial(_do, type(self), self._interpreted, work)
        # The pool reads these on its own threads, where no player can be trained.
        ready = [(self.ready(one) if isinstance(one, Plan) else one, rest) for one, *rest in calls]
        tasks = ((remote, (packed(first), rest)) for first, rest in ready)
        results = pool.results(tasks)
        while outcome := self.in_background(lambda: next(results, None)):
            result, games, notices = outcome
            self.notify(notices)
            if isinstance(result, InputError | PlayError):
                abandon(results)
                raise result
            self.progress.advance(games)
            yield result

    def tables(self, plan: Plan, deals: int, first_deal: int = 0) -> Tables:
        return tables_of(plan.match, self.columns(plan, deals, first_deal))


def _play_games(dispatcher: Dispatcher, plan: Plan, first_game: int, games: int) -> Columns:
    columns = Columns.empty(plan.variant, first_game, games)
    dispatcher._play_here(plan, columns)
    return columns


def _packed(thing: object) -> bytes:
    from evenhand.execution.packing import pack

    # Worked out here, where the user's files are, and sent with the plan.
    for plan in [thing] if isinstance(thing, Plan) else getattr(thing, "plans", ()):
        plan.setting  # noqa: B018
    return pack(thing)


def _can_be_sent(thing: object) -> bool:
    try:
        return bool(_packed(thing))
    except InputError:
        return False


def _do(
    kind: type[Dispatcher],
    interpreted: bool,
    work: Callable[..., Any],
    first: bytes,
    rest: Arguments,
) -> Any:
    """A call, in the process that it was sent to. A fault is returned, so the first is raised."""
    from evenhand.execution.packing import unpack

    with kind(1, progress=False, interpreted=interpreted) as dispatcher:
        try:
            result = work(dispatcher, unpack(first), *rest)
        except (InputError, PlayError) as fault:
            result = fault
    return result, dispatcher.progress.done, dispatcher.notices
