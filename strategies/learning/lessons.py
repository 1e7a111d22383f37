"""What a training is asked to do."""

from dataclasses import dataclass, replace
from typing import Literal

from simulate.model.piles import EVERYONE
from simulate.model.strategy import Bot, Habit
from simulate.model.variant import Variant
from strategies.learning.player import LearnedPlayer
from strategies.learning.settings import SETTINGS

# Or a quarter of the first training's, if that is fewer. The second is for a set number of games.
FEWEST_ADAPTING_GAMES = (2500, 10_000)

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
    habit: Habit = Habit()  # noqa: RUF009
    """One that it keeps to as it practises."""
    is_gentle: bool = False
    """Whether `start` keeps its ways and learns slowly. A few hasty games would only spoil it."""

    def adapting(self, player: LearnedPlayer) -> "Lesson":
        """The short lesson that fits this lesson's player to another variant."""
        fewest = min(player.games / 4, FEWEST_ADAPTING_GAMES[bool(self.games)])
        games = max(1, player.games * SETTINGS.adapting_share, fewest)
        return replace(self, games=int(games), start=player, teacher=None)


def may_have_to_bluff(variant: Variant) -> bool:
    """Whether a seat has rivals, and may know something that they do not."""
    layout, game = variant.layout, variant.game
    private = (place.seen_by not in (0, EVERYONE) for place in (*layout.piles, *layout.secrets))
    has_secrets = bool(game.hide) or game.state.HAS_SEALED or any(private)
    return has_secrets and len(set(variant.sides)) > 1
