"""Who plays which variant, from which seed: all that decides the games."""

from dataclasses import dataclass
from functools import cached_property

from simulate.model.strategy import Bot
from simulate.model.variant import Variant


@dataclass(frozen=True, eq=False)
class Match:
    """Game number g is rotation `g % rotations` of deal `g // rotations`."""

    variant: Variant
    bots: tuple[Bot, ...]
    """One for each seat."""
    seed: int
    rotate: bool = True

    @property
    def names(self) -> list[str]:
        """The distinct players."""
        return list(dict.fromkeys(bot.name for bot in self.bots))

    @cached_property
    def lineups(self) -> list[list[int]]:
        """For each rotation and seat, the index of the bot that sits there."""
        sides, seats = self.variant.sides, range(self.variant.seats)
        if not self.rotate or len(self.names) == 1:
            return [list(seats)]
        teams = [[seat for seat in seats if sides[seat] == side] for side in sorted(set(sides))]
        if len({len(team) for team in teams}) > 1:
            teams = [[seat] for seat in seats]  # Sides of different sizes cannot change places.
        place = {
            seat: (side, rank) for side, team in enumerate(teams) for rank, seat in enumerate(team)
        }
        return [
            [teams[place[seat][0] - turn][place[seat][1]] for seat in seats]
            for turn in range(len(teams))
        ]

    @property
    def rotations(self) -> int:
        return len(self.lineups)
