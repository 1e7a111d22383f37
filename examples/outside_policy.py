"""Train a policy outside evenhand, on its PettingZoo environment, and bring it back as a player.

    python examples/outside_policy.py

The policy is a matrix, trained by REINFORCE against random play. Any library could take its place.
"""

import numpy as np

import evenhand as eh


def train(env, games: int, rate: float = 0.02) -> np.ndarray:
    rng, space = np.random.default_rng(0), env.observation_space("seat_0")
    weights = np.zeros((*space["observation"].shape, *space["action_mask"].shape))
    for game in range(games):
        env.reset()
        learner, gradient = env.agents[game % len(env.agents)], np.zeros_like(weights)
        for agent in env.agent_iter():
            seen, reward, terminated, truncated, _ = env.last()
            if terminated or truncated:
                weights += rate * reward * gradient * (agent == learner)
                env.step(None)
                continue
            scores = seen["observation"] @ weights * (agent == learner)
            chances = np.exp(scores - scores.max()) * seen["action_mask"]
            chances /= chances.sum()
            action = rng.choice(len(chances), p=chances)
            chances[action] -= 1
            gradient -= np.outer(seen["observation"], chances) * (agent == learner)
            env.step(action)
    return weights


def as_player(env, weights: np.ndarray) -> eh.Strategy:
    @eh.batched
    def outside(views, moves, mask, rng):
        observations, actions = env.encode(views, moves)
        scores = np.take_along_axis(observations @ weights, actions, axis=1)
        return np.where(mask, scores, -np.inf).argmax(axis=1)

    return outside


if __name__ == "__main__":
    env = eh.env("tic-tac-toe", seed=1)
    player = as_player(env, train(env, games=5000))
    print(eh.run("tic-tac-toe", [player, "random"], games=10_000, seed=1, jobs=1))
