"""The settings of the learning method.

A `Schedule` holds its first value until half-way through training, and then falls to its second.
"""

from dataclasses import dataclass

Schedule = tuple[float, float]


@dataclass(frozen=True)
class Settings:
    learning_rate: Schedule = (0.002, 0.0001)
    hidden_rate: float = 0.5
    output_rate: float = 0.5
    """These two multiply the learning rate, which is that of the first layer."""
    critic_rate: float = 1.5
    """Multiplies the critic's rates."""
    entropy_bonus: Schedule = (0.035, 0.003)
    reward_shaping: Schedule = (0.75, 0.0)
    """The share of the reward that is the final lead, and not the win."""
    random_moves: Schedule = (1.0, 0.1)
    """In a game, so that the critic also meets the positions that good play avoids."""
    leak: float = 0.15
    """The slope of the first layer's leaky ReLUs."""
    td_lambda: float = 0.85
    policy_lambda: float = 0.9
    """The weight of how the game really went on, beside the critic's judgement of a move."""
    least_chance: float = 0.03
    """Of a move that is tried on the real state in training, unless there are very many."""
    margin: float = 7.0
    """A move that the policy at first scores so far below the best is not tried."""
    revival: float = 0.1
    """The weight in the policy gradient of one move picked evenly, beside those of the policy."""
    batch_decisions: int = 600
    batch_games: tuple[int, int, int] = (2, 8, 1024)
    """The fewest in a short training, the fewest in a long one, and the most."""
    fewest_steps: tuple[int, int] = (2500, 1000)
    """Batches shrink to give the first number of steps. With under the second, the rate rises."""
    short_game: int = 12
    """Choices a seat. In a game of bluff with no more, the player tries no moves on imagined deals,
    which there say little, and it is kept near an earlier policy, so that self-play settles."""
    kl_weight: float = 0.2
    anchor_steps: int = 120
    """The penalty for straying from that policy, and the steps after which it is renewed."""
    bluffing_entropy_bonus: Schedule = (0.035, 0.012)
    bluffing_revival: float = 0.4
    """In such a game, rare moves and the replies to them must stay in practice."""
    imitation: float = 0.1
    """The share of training that copies the game's own bot, if it has one."""
    averaging: float = 0.4
    """The weights are averaged over this last share of training, since self-play cycles."""
    sharpness: tuple[float, ...] = (4.0, 2.0)
    """Inverse temperatures to try for play, in turn. If none is safe, it plays as it trained."""
    collapse: float = 0.2
    """A fall in the win rate that is neither noise nor a cycle. Training then goes back."""
    plateau: float = 0.004
    """A smaller gain from doubling the games, found twice, ends the training early."""
    adapting_share: float = 1 / 16
    """Of the first training's games, to adapt to other rules."""
    adapting_heat: float = 0.7
    """Where on the schedules adapting starts."""
    adapting_softness: float = 0.4
    """Multiplies the scores, or a settled player would never try what new rules have made good."""


SETTINGS = Settings()
