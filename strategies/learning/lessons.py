"""What a training is asked to do."""

from dataclasses import dataclass, replace
from typing import Literal

from simulate.model.strategy import Bot
from strategies.learning.player import LearnedPlayer
from strategies.learning.settings import SETTINGS

FEWEST_ADAPTING_GAMES = 1000  # Or a quarter of the first training's, if that is fewer.

Goal = Literal["win", "score"]


@dataclass(frozen=True)
class Lesson:
    games: int = 0
    """With 0, as many as it takes for gains to level off, within the usual effort."""
    seed: int = 0
    effort: float = 1.0
    """Multiplies the usual effort."""
    goal: Goal | None = None
    """By default, the game's own."""
    rival: Bot | None = None
    """By default, itself."""
    start: LearnedPlayer | None = None
    """A player to adapt, in place of learning afresh."""
    teacher: Bot | None = None
    """A bot to imitate at first."""

    def adapting(self, player: LearnedPlayer) -> "Lesson":
        """The short lesson that fits this lesson's player to another variant."""
        fewest = min(player.games / 4, FEWEST_ADAPTING_GAMES)
        games = max(1, player.games * SETTINGS.adapting_share, fewest)
        return replace(self, games=int(games), start=player, teacher=None)
