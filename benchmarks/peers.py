"""Random play on one core against OpenSpiel and Pgx, each on its fastest path.

Our side is a whole call of `eh.run` that takes under a second, and all go by the clock.
"""

import os
import random
import time
from collections.abc import Callable, Iterator
from typing import Any

import evenhand as eh
from benchmarks.timing import Measured, playing, rates

Work = Callable[[], float]
PGX_BATCHES = (1024, 16_384)
# Our game, theirs, games a round, and the least ratio.
RACES = (
    ("connect-four", "connect_four", 600_000, 8),
    ("kuhn", "kuhn_poker", 6_000_000, 2),
    ("tic-tac-toe", "tic_tac_toe", 4_000_000, 3),
)


def whole_run(game: str, games: int) -> Work:
    return lambda: len(eh.run(game, "random", games=games, seed=1, jobs=1, progress=False).games)


def open_spiel(name: str, games: int, units: float = 1) -> Work:
    """All in C++: many rollouts in one call."""
    import pyspiel

    game, evaluator = pyspiel.load_game(name), pyspiel.RandomRolloutEvaluator(games, 1)
    # Python reaches the evaluator through a search, whose one simulation evaluates the start.
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 1, False)
    start = game.new_initial_state()
    while start.is_chance_node():  # A search cannot start there, so it is spared the deal.
        start.apply_action(start.legal_actions()[0])

    def work() -> float:
        bot.mcts_search(start)
        return games * units

    return work


def open_spiel_moves(name: str) -> float:
    """The mean length of a random game. Rolls of the die count as moves, in its favour."""
    import pyspiel

    game, choose, lengths = pyspiel.load_game(name), random.Random(1).choice, []
    for _ in range(2000):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choose(state.legal_actions()))
        lengths.append(len(state.history()))
    return sum(lengths) / len(lengths)


def pgx(name: str, games: int, batch: int) -> Work:
    """Under `jit` and `vmap`, with one uniform draw against the running sum of the mask."""
    os.environ.setdefault("XLA_FLAGS", "--xla_cpu_multi_thread_eigen=false")
    import jax
    import pgx

    env = pgx.make(name)

    def step(carried: Any) -> Any:
        state, key, rewards = carried
        key, draw = jax.random.split(key)
        running = state.legal_action_mask.cumsum(axis=1)
        pick = jax.random.uniform(draw, (batch, 1)) * running[:, -1:]
        state = jax.vmap(env.step)(state, (running <= pick).sum(axis=1))
        return state, key, rewards + state.rewards

    @jax.jit
    def play(key: Any) -> Any:
        state = jax.vmap(env.init)(jax.random.split(key, batch))
        carried = (state, key, state.rewards)
        return jax.lax.while_loop(lambda now: ~now[0].terminated.all(), step, carried)[2]

    keys = list(jax.random.split(jax.random.PRNGKey(1), max(1, games // batch)))

    def work() -> float:
        for key in keys:
            play(key).block_until_ready()
        return len(keys) * batch

    return work


def measure() -> Iterator[Measured]:
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    if cores:
        os.sched_setaffinity(0, {min(cores)})
    try:
        yield from _races()
    finally:
        if cores:
            os.sched_setaffinity(0, cores)


def _races() -> Iterator[Measured]:
    for ours, theirs, games, least in RACES:
        own, spiel, *batches = rates(
            whole_run(ours, games),
            open_spiel(theirs, games // 20),
            *(pgx(theirs, games // 8, batch) for batch in PGX_BATCHES),
            clock=time.perf_counter,
        )
        detail = f"games a second: {own:,.0f}; Pgx {max(batches):,.0f}; OpenSpiel {spiel:,.0f}"
        yield Measured(
            f"{ours} over the fastest peer",
            own / max(spiel, *batches),
            at_least=least,
            detail=detail,
        )
    own, spiel = rates(
        playing("pig", "random", 200_000, in_moves=True),
        open_spiel("pig", 10_000, open_spiel_moves("pig")),
    )
    detail = f"moves a second: {own:,.0f}; OpenSpiel {spiel:,.0f}"
    yield Measured("pig over OpenSpiel", own / spiel, at_least=1.5, detail=detail)
