"""The cost of `learned`, its play in Kuhn poker, and searches that follow it.

Its strength in other games is measured as that of `best`, in `shelf`.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.timing import Measured, peak_megabytes, playing, rates
from evenhand.execution.runner import Runner
from evenhand.execution.training import Host
from evenhand.plans.plan import make_plan
from reports.stats.estimates import Estimate, Ratio
from reports.stats.figures import by_deal
from reports.text.wording import Number
from simulate.model.variant import Variant
from simulate.play.columns import Columns
from simulate.play.setup import new_moves, new_referee
from strategies.catalog import bot_for
from strategies.learning.lessons import Lesson
from strategies.learning.player import Adviser, LearnedPlayer
from strategies.learning.training import Training

EXAMPLES = Path(__file__).parents[1] / "examples"
GAMES, SEARCH_GAMES = 20_000, 400


def measure() -> Iterator[Measured]:
    yield from kuhn()
    yield from searches()
    yield tried_move()
    yield from speed()
    yield from memory()


def _file(name: str) -> str:
    return str(EXAMPLES / name) if name.endswith(".py") else name


def train(name: str, lesson: Lesson, jobs: int | None = None) -> LearnedPlayer:
    """Afresh, whatever the cache holds."""
    plan = make_plan(_file(name), "learned", seed=1)
    with Runner(jobs, progress=False) as runner:
        training = Training(plan.variant, lesson, Host(runner, plan))
        list(training.rounds())
        return training.finish()


@cache
def usual_player(name: str) -> LearnedPlayer:
    return train(name, Lesson())


def result(name: str, player: Any, rival: str, figure: str = "win") -> Estimate:
    """One side of the player at a table of the rival. An unfinished game is left out."""
    plan = make_plan(_file(name), "random", seed=1)
    own = player.bot(plan.game) if isinstance(player, LearnedPlayer) else bot_for(plan.game, player)
    if own.adviser and own.adviser.name == "learned":
        own = replace(own, adviser=usual_player(name).bot(plan.game))
    other = bot_for(plan.game, rival)
    plan = replace(plan, entrants=tuple(other if side else own for side in plan.variant.sides))
    with Runner(progress=False) as runner:
        games = SEARCH_GAMES if plan.cost > 50 else GAMES
        columns = runner.columns(plan, plan.deals(games * (10 if name in ("pig", "kuhn") else 1)))
    values = columns.arrays[figure][columns.arrays["player"] == 0].reshape(len(columns), -1)
    sums = Ratio.of(*by_deal(np.mean(values, axis=1), plan.match.rotations))
    return sums.share() if figure == "win" else sums.mean()


def _wins(what: str, win: Estimate, at_least: float | None = None) -> Measured:
    return Measured(what, 100 * win.value, "% wins", at_least, detail=Number(win, "share").interval)


def kuhn() -> Iterator[Measured]:
    plan = make_plan("kuhn", "random")
    reply = train("kuhn", Lesson(goal="score", rival=plan.entrants[0]))
    chips = result("kuhn", reply, "random", "score").value
    yield Measured("Kuhn, its reply to random", chips, "chips a hand", at_least=0.44)
    chips = best_reply(plan.variant, train("kuhn", Lesson(goal="score")))
    yield Measured("Kuhn, the exact best reply to it", chips, "chips a hand", at_most=0.05)


def best_reply(variant: Variant, player: LearnedPlayer) -> float:
    """What the best reply to a player of Kuhn poker wins, over both seats and all six deals."""
    referee, state, moves = new_referee(variant), variant.new_state(), new_moves(variant.game)
    adviser, deals = Adviser(player, variant), {}
    for key in range(200):
        referee.deal(state, key)
        deals[tuple(seat.hand.top for seat in state.seats)] = key

    def look(seat: int, key: int, line: Sequence[int]) -> Any:
        """The seat's chips after these moves, or else the player's chances for the next."""
        referee.deal(state, key)
        for index in line:
            referee.list_moves(state, moves)
            referee.apply(state, moves[index])
        if state.over:
            return referee.score(state, seat)
        referee.list_moves(state, moves)
        referee.show(state, state.to_move, referee.view)
        return adviser.move_chances(referee.view, list(moves))

    def worth(seat: int, line: Sequence[int], odds: dict[int, float]) -> float:
        found = {key: look(seat, key, line) for key in odds}
        if state.over:
            return float(sum(odds[key] * found[key] for key in odds))
        if state.to_move == seat:
            return max(worth(seat, [*line, index], odds) for index in (0, 1))
        return sum(
            worth(seat, [*line, index], {key: odds[key] * found[key][index] for key in odds})
            for index in (0, 1)
        )

    return sum(
        worth(seat, [], {key: 1 / 12 for hands, key in deals.items() if hands[seat] == card})
        for seat in (0, 1)
        for card in range(3)
    )


def searches() -> Iterator[Measured]:
    """A search is no weaker than the player that it follows, within the interval."""
    guided = "search:follow=learned"
    yield _wins(
        f"connect-four, {guided} against search", result("connect-four", guided, "search"), 65
    )
    for name, player, even in (
        ("pig", "search", 0.5),
        ("for_sale.py", "search", 0.25),
        ("xcode", "search", result("xcode", "greedy", "greedy").low),
    ):
        win = result(name, player, "greedy")
        yield _wins(f"{name}, search following greedy", win, round(100 * (even - win.reach)))


def tried_move() -> Measured:
    """All the time of the player's games counts, so each move bears a share of its decision."""
    jewels, player = _file("jewels.py"), train("jewels.py", Lesson(1000))
    plan = make_plan(jewels, "random", seed=1)
    plan = replace(plan, entrants=(player.bot(plan.game),))
    with Runner(1, progress=False) as runner:
        worker, columns = runner.worker(plan), Columns.empty(plan.variant, 0, 100)

        def trying() -> float:
            before = worker.referee.work.tried
            worker.play(columns)
            return float(worker.referee.work.tried - before)

        random, tried = rates(playing(jewels, "random", 3000, in_moves=True), trying)
    what = "Jewels, a move tried and judged by the network"
    detail = f"{1e9 / tried:,.0f} ns and {1e9 / random:,.0f} ns"
    return Measured(what, random / tried, "random moves", at_most=4, detail=detail)


def speed() -> Iterator[Measured]:
    player, games = usual_player("protege"), 20_000
    bot = player.bot(make_plan("protege").game)

    def training(jobs: int) -> Any:
        return lambda: train("protege", Lesson(games), jobs).games

    random, play, learning = rates(
        playing("protege", "random", games), playing("protege", bot, games), training(1), rounds=2
    )
    yield Measured("Protege, a game of training", random / learning, "random games")
    yield Measured("Protege, a game of play", random / play, "random games")
    one, two = rates(training(1), training(2), rounds=2, clock=time.perf_counter)
    yield Measured("Training on two cores, over one", two / one, at_least=1.8)


def memory() -> Iterator[Measured]:
    code = "import evenhand; evenhand.learn({!r}, 'random', games={}, progress=False)"
    few, many = (peak_megabytes(code.format(_file("dominion.py"), n)) for n in (2000, 20_000))
    yield Measured("Memory to learn Dominion", many, "MB", at_most=1000)
    yield Measured("Memory for 20,000 games, over that for 2,000", many - few, "MB", at_most=50)
