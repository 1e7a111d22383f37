"""Asking batch strategies for their choices, in between turns of the lockstep loop."""

import inspect
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.model.moves import MOST_MOVES, Move
from simulate.model.strategy import Bot, illegal, legal
from simulate.play.arrays import Streams, dtype_of, views_of
from simulate.play.lockstep import EMPTY, ParkedGames
from simulate.play.match import Match
from simulate.play.players import Player
from simulate.records.live import new
from simulate.records.routine import Routine

MOST_PARKED = 2048
MOST_BYTES = 1 << 28


def arguments_for(bot: Bot, rules: Any) -> dict[str, Any]:
    """What a batch function is given by name."""
    wants_rules = bot.strategy.batch and "rules" in inspect.signature(bot.strategy.batch).parameters
    return dict(bot.settings) | ({"rules": rules} if wants_rules else {})


class Batches:
    def __init__(self, match: Match, referee: Any, players: list[list[Any]]) -> None:
        variant, game = match.variant, match.variant.game
        self._match, self._referee = match, referee
        player_size = game.shape(Player).size
        memory_size = max(player.memory_size for roles in players for player in roles)
        state_size, player_room = _padded(variant.spare_at), _padded(player_size + memory_size)
        cell_size = 2 * state_size + variant.seats * game.roles * player_room
        first_cell = _padded(game.shape(ParkedGames).size)
        self.size = cells = max(1, min(MOST_PARKED, MOST_BYTES // cell_size))
        self._cells = first_cell + cell_size * np.arange(cells)
        move = dtype_of(game.shape(Move))
        counts = ("rows", "made", "movers", "first_moves", "move_counts")
        self._arrays: dict[str, NDArray[Any]] = {name: np.zeros(cells, np.int64) for name in counts}
        self._arrays |= {"chosen": np.zeros(cells, move), "moves": np.zeros(4 * MOST_MOVES, move)}
        self._parked = new(
            game.shape(ParkedGames),
            first_cell + cell_size * cells,
            first_cell=first_cell,
            cell_size=cell_size,
            state_size=state_size,
            player_room=player_room,
            player_size=player_size,
            **self._arrays,
        )
        self._arguments = {bot.name: arguments_for(bot, variant.rules) for bot in match.bots}
        names = match.names
        self._seated = np.array(
            [[names.index(match.bots[one].name) for one in row] for row in match.lineups]
        )

    def play(self, advance: Routine, job: Any, *records: Any) -> None:
        """Play the job's rows. After a fault, `job.row` is the game at fault."""
        match, arrays, parked = self._match, self._arrays, self._parked
        arrays["rows"][:], parked.next_row = EMPTY, job.row
        bots = {bot.name: bot for bot in match.bots}.values()
        while advance(job, *records, parked):
            self._referee.answer_stop()
            cells = np.flatnonzero(arrays["rows"][: parked.reached] != EMPTY)
            rotations = (job.first_game + arrays["rows"][cells]) % match.rotations
            to_move = self._seated[rotations, arrays["movers"][cells] // job.roles]
            for code, bot in enumerate(bots):
                if len(own := cells[to_move == code]):
                    self._ask(bot, own, job)

    def _ask(self, bot: Bot, cells: NDArray[np.int64], job: Any) -> None:
        arrays, parked, rules = self._arrays, self._parked, self._match.variant.rules
        firsts, counts, at = (
            arrays["first_moves"][cells],
            arrays["move_counts"][cells],
            self._cells[cells],
        )
        places = np.arange(counts.max())
        mask = places < counts[:, None]
        # A row is padded with its own first move, so that any lookup by a field is safe.
        moves = arrays["moves"].take(firsts[:, None] + places * mask).view(np.recarray)
        words = np.frombuffer(parked._block.bytes, np.uint64)
        streams_at = (
            at + 2 * parked.state_size + arrays["movers"][cells] * parked.player_room
        ) // 8
        rng = Streams(words[streams_at])
        views = views_of(parked, self._referee.view, at + parked.state_size, rules)

        def blame(cell: int) -> None:
            job.row, job.made = int(arrays["rows"][cell]), int(arrays["made"][cell])

        blame(cells[0])
        assert bot.strategy.batch
        choices = np.asarray(
            bot.strategy.batch(views, moves, mask, rng, **self._arguments[bot.name])
        )
        if choices.shape != cells.shape or choices.dtype.kind not in "iub":
            raise illegal(
                bot,
                f"{choices.dtype} of shape {choices.shape}, and must return an index "
                f"for each of its {len(cells)} views",
            )
        for wrong in np.flatnonzero((choices < 0) | (choices >= counts)):
            blame(cells[wrong])
            legal(bot, choices[wrong].item(), counts[wrong])
        words[streams_at] = rng.positions
        arrays["chosen"][cells] = arrays["moves"].take(firsts + choices.astype(np.int64))


def _padded(size: int) -> int:
    return -(-size // 8) * 8
