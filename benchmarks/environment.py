"""`eh.env` against PettingZoo's own connect four, in the same loop of random legal actions."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import evenhand as eh
from benchmarks.timing import Measured, rates


def stepping(env: Any, games: int) -> Callable[[], float]:
    def work() -> float:
        steps, luck = 0, iter(np.random.default_rng(1).random(50 * games).tolist())
        for seed in range(games):
            env.reset(seed=seed)
            for _ in env.agent_iter():
                seen, _, terminated, truncated, _ = env.last()
                legal = seen["action_mask"].nonzero()[0]
                env.step(None if terminated or truncated else legal[int(next(luck) * len(legal))])
                steps += 1
        return steps

    return work


def measure() -> Iterator[Measured]:
    from pettingzoo.classic import connect_four_v3

    envs = (
        eh.env("connect-four", progress=False),
        connect_four_v3.env(),
        connect_four_v3.raw_env(),
    )
    ours, theirs, unwrapped = rates(*(stepping(env, 300) for env in envs))
    detail = f"{ours:,.0f} steps a second"
    yield Measured("connect four, over PettingZoo's", ours / theirs, at_least=2, detail=detail)
    yield Measured("the same, over PettingZoo's without its wrappers", ours / unwrapped)
