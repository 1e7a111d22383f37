"""Train a policy outside evenhand, on its PettingZoo environment, and bring it back as a player.

    python examples/outside_policy.py

The policy is one matrix, trained by REINFORCE in self-play. Any other library goes in its place.
"""

import numpy as np

import evenhand as eh


def train(env, games: int, rate: float = 0.02) -> np.ndarray:
    rng, space = np.random.default_rng(0), env.observation_space("seat_0")
    weights = np.zeros((*space["observation"].shape, *space["action_mask"].shape))
    for _ in range(games):
        env.reset()
        gradients = {agent: np.zeros_like(weights) for agent in env.agents}
        for agent in env.agent_iter():
            seen, reward, terminated, truncated, _ = env.last()
            if terminated or truncated:
                weights += rate * reward * gradients[agent]
                env.step(None)
                continue
            scores = np.where(seen["action_mask"], seen["observation"] @ weights, -np.inf)
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            action = rng.choice(len(chances), p=chances)
            chances[action] -= 1
            gradients[agent] -= np.outer(seen["observation"], chances)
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
