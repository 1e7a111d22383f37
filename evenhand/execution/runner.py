"""Playing plans on all cores or on a cluster, with a progress bar, and stopping when told to."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, Self, TypeVar

from evenhand.execution.chunks import Chunks
from evenhand.execution.pools import Cluster, Pool, Processes, abandon
from evenhand.execution.progress import Progress
from evenhand.execution.tables import Tables, tables_of
from evenhand.plans.plan import Plan
from reports.stats.tally import Tally
from reports.text.wording import roughly
from simulate.errors import InputError, PlayError
from simulate.play.columns import Columns
from simulate.play.program import Program, Watcher, with_advisers
from simulate.play.referee import Flag
from simulate.play.worker import Worker
from simulate.records.live import new
from simulate.records.shapes import shape_of
from simulate.values import Between, checked

T = TypeVar("T")
Task = tuple[Any, ...]
MOST_JOBS = 1024
BLOCK = 1 << 18  # Deals that are summed together. Fixed, or sums would depend on the machine.
PATIENCE_SECONDS = 4  # Python that would take longer is worth starting processes for.
TASKS_A_SLOT = 4
SMALL_WORK = 5000  # In random games: too little to be worth starting threads for.
POLL_SECONDS = 0.05
NO_WATCHER = Watcher()
USUAL_GAMES = 100_000
FEWEST_USUAL_GAMES = 200
USUAL_COST = 10  # Up to this cost of a move, a study plays its usual number of games.
PYTHON_COST = 300


class Runner:
    """Use it in a `with` block, one for a whole study. No result depends on `jobs`."""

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
            self._notify([f"`{study}` plays on this machine, so the cluster was not used."])

    def program(self, plan: Plan, watcher: Watcher = NO_WATCHER) -> Program:
        """The plan's code, compiled now if it has to be."""
        strategies = frozenset(bot.strategy for bot in with_advisers(plan.entrants))
        key = (plan.game, strategies, watcher)
        if key not in self._programs:

            def announce(what: str) -> None:
                self.progress.say(f"Compiling {what}. This is only needed once.")

            program = self._programs[key] = self.patiently(
                lambda: Program(
                    plan.game,
                    plan.entrants,
                    watcher,
                    interpreted=self._interpreted,
                    announce=announce,
                )
            )
            self._notify(program.notices)
        return self._programs[key]

    def _notify(self, notices: Iterable[str]) -> None:
        for notice in notices:
            if notice not in self.notices:
                self.notices.append(notice)
                self.progress.say(notice)

    def usual_deals(self, plan: Plan, games: int = USUAL_GAMES) -> int:
        """The deals to play when nobody says: fewer for slow strategies, or for plain Python."""
        cost = plan.cost * (1 if self.program(plan).is_compiled else PYTHON_COST)
        if cost > USUAL_COST:
            games = min(games, max(FEWEST_USUAL_GAMES, roughly(games * USUAL_COST / cost)))
        return plan.deals(games)

    def worker(self, plan: Plan, watcher: Watcher = NO_WATCHER) -> Worker:
        """A table for one thread, for a study that hands out the work itself."""
        return Worker(plan.match, self.program(plan, watcher), self._stop)

    def patiently(self, work: Callable[[], T], under_way: Callable[[], int] = lambda: 0) -> T:
        """Do work on another thread, so that this one is free to draw the bar and hear Ctrl-C."""
        future: Future[T] = Future()

        def attempt() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        # A daemon, as a user's game may loop for ever.
        threading.Thread(target=attempt, daemon=True).start()
        while not wait([future], POLL_SECONDS).done:
            self.progress.refresh(under_way())
        return future.result()

    def columns(
        self,
        plan: Plan,
        deals: int,
        first_deal: int = 0,
        watcher: Watcher = NO_WATCHER,
        prepare: Callable[[Worker], object] = lambda worker: None,
    ) -> Columns:
        """Play some deals. `prepare` is given each thread's worker first, to set its `notes`.

        A watcher looks on in this process. To send one to a cluster, call this from `each`.
        """
        rotations = plan.match.rotations
        columns = Columns.empty(plan.variant, first_deal * rotations, deals * rotations)
        if watcher != NO_WATCHER:
            self._play_here(plan, columns, watcher, prepare)
        elif self._scheduler is not None:
            self._play_away(plan, columns, 0, self._cluster, BLOCK / plan.cost)
        elif self._interpreted or self.program(plan).is_compiled or self.jobs == 1:
            self._play_here(plan, columns)
        else:
            patience = PATIENCE_SECONDS if _can_be_sent(plan) else math.inf
            if (trial := self._play_here(plan, columns, patience=patience)).done < len(columns):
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
        patience: float = math.inf,
    ) -> Chunks:
        shares = self.program(plan, watcher).is_compiled and len(columns) * plan.cost > SMALL_WORK
        threads = min(self.jobs, len(columns)) if shares else 1
        workers = [self.worker(plan, watcher) for _ in range(threads)]
        for worker in workers:
            prepare(worker)
        chunks = Chunks(columns, workers, patience)
        self.patiently(chunks.play, lambda: chunks.done)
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

    def each(self, work: Callable[..., T], tasks: Iterable[Task]) -> Iterator[T]:
        """`work(runner, plan, *rest)` for each `(plan, *rest)`, in order. A cluster shares them."""
        if self._scheduler is None:
            return (work(self, *task) for task in tasks)
        return self._away(self._cluster, work, tasks)

    def _away(self, pool: Pool, work: Callable[..., T], tasks: Iterable[Task]) -> Iterator[T]:
        parcel_of = lru_cache(maxsize=1)(_parcel_of)
        calls = ((_do, (work, parcel_of(plan), rest, self._interpreted)) for plan, *rest in tasks)
        results = pool.results(calls)
        while outcome := self.patiently(lambda: next(results, None)):
            result, games, notices = outcome
            self._notify(notices)
            if isinstance(result, InputError | PlayError):
                abandon(results)
                raise result
            self.progress.done += games
            self.progress.refresh()
            yield result

    def tables(self, plan: Plan, deals: int, first_deal: int = 0) -> Tables:
        return tables_of(plan.match, self.columns(plan, deals, first_deal))

    def blocks(self, plan: Plan, deals: int, first_deal: int = 0) -> Iterator[Tables]:
        """The tables, a fixed number of deals at a time, so that memory does not grow."""
        return (self.tables(*block) for block in _blocks(plan, deals, first_deal))

    def tally(self, plan: Plan, deals: int, first_deal: int = 0) -> Tally:
        return next(self.tallies([(plan, deals, first_deal)]))

    def tallies(self, wanted: Sequence[tuple[Plan, int, int]]) -> Iterator[Tally]:
        """A tally for each `(plan, deals, first_deal)`. A cluster works on many at once."""
        blocks = (block for one in wanted for block in _blocks(*one))
        counts = [-(-deals // _block_size(plan)) for plan, deals, _ in wanted]
        if self._scheduler is not None and sum(counts) >= self._cluster.slots:
            sums = self.each(_tally_block, blocks)
        else:
            sums = (_tally_block(self, *block) for block in blocks)
        for (plan, _, _), count in zip(wanted, counts, strict=True):
            yield sum(islice(sums, count), Tally(plan.setting))
        next(sums, None)


def _block_size(plan: Plan) -> int:
    return max(1, BLOCK // plan.match.rotations)


def _blocks(plan: Plan, deals: int, first_deal: int) -> Iterator[tuple[Plan, int, int]]:
    step = _block_size(plan)
    return ((plan, min(step, deals - start), first_deal + start) for start in range(0, deals, step))


def _tally_block(runner: Runner, plan: Plan, deals: int, first_deal: int) -> Tally:
    return Tally.of(plan.setting, *runner.tables(plan, deals, first_deal))


def _play_games(runner: Runner, plan: Plan, first_game: int, games: int) -> Columns:
    columns = Columns.empty(plan.variant, first_game, games)
    runner._play_here(plan, columns)
    return columns


def _parcel_of(plan: Plan) -> bytes:
    from evenhand.execution.packing import pack

    # Worked out here, where the user's files are, and sent with the plan.
    plan.setting  # noqa: B018
    return pack(plan)


def _can_be_sent(plan: Plan) -> bool:
    try:
        return bool(_parcel_of(plan))
    except InputError:
        return False


def _do(work: Callable[..., Any], parcel: bytes, rest: list[Any], interpreted: bool) -> Any:
    """A task, in the process that it was sent to. A fault is returned, so the first is raised."""
    from evenhand.execution.packing import unpack

    with Runner(1, progress=False, interpreted=interpreted) as runner:
        try:
            result = work(runner, unpack(parcel), *rest)
        except (InputError, PlayError) as fault:
            result = fault
    return result, runner.progress.done, runner.notices
