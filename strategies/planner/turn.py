"""Planning a turn: a beam search on one fresh deal, and then a race on other deals.

A line ends when the turn does, or at the first move that needs luck, so no plan rests on a roll or
a draw that was only imagined. The race averages that last move's luck.
"""

import math
from typing import Annotated

from simulate import List, Move, Moves, Record, Referee, Stream, Table
from simulate.play.players import Player
from strategies.planner.lines import LONGEST, MOST_WIDTH, START, Line, Shortlist, Steps
from strategies.standings import Standing, Standings
from strategies.trials import luck_key, move_key, position_key, try_move

MOST_POSITIONS = 2048  # That are remembered, so that other ways to them can be dropped.
TRIES_A_ROUND = 48  # Of the race, shared among the lines that are left.
TRIES_TO_SHOW_LUCK = 24  # The race ends if so many tries give what the first deal gave.
LONGEST_FINISH = 12


def _list_moves(referee: Referee, player: Player, world: Table, moves: Moves) -> None:
    """A plan counts on no move that the player's habit will forbid when the time comes."""
    referee.list_moves(world, moves)
    if player.has_habit:
        player.keep_to_habit(moves)


class Turn(Record):
    seat: int
    role: int
    number: int
    deal: int  # The key of the deal that the beam search runs on.
    luck: Stream
    has_luck: bool  # Whether any line has needed it.
    standings: Standings
    steps: Steps
    parents: Annotated[List[int], MOST_WIDTH]  # The last steps of the lines that go on.
    going_on: Shortlist
    ended: Shortlist
    positions: Annotated[List[int], MOST_POSITIONS]
    line: Line
    moves: Moves
    later_moves: Moves

    def plan(
        self, referee: Referee, player: Player, view: Table, moves: Moves, rng: Stream, width: int
    ) -> None:
        """Leave the best line in `line`, with its first move last."""
        self.seat, self.role, self.number = view.to_move, view.role, view.turns
        self.deal, self.has_luck = rng.bits(), False
        self.steps.steps.clear()
        self.positions.clear()
        self.ended.clear(2 * width)
        self.going_on.clear(width)
        self._deal(referee, view, self.deal)
        self._extend(referee, player, START, moves, rng, False)
        for length in range(2, LONGEST + 1):
            referee.answer_stop()
            self.parents.clear()
            for rank in range(self.going_on.size):
                self.parents.append(self.going_on.at(rank).step)
            if not self.parents:
                break
            self.going_on.clear(width)
            for parent in self.parents:
                self._deal(referee, view, self.deal)
                self.steps.trace(parent, self.line)
                for place in range(len(self.line) - 1, -1, -1):
                    referee.apply(referee.dealt, self.line[place])
                _list_moves(referee, player, referee.dealt, self.moves)
                self._extend(referee, player, parent, self.moves, rng, length == LONGEST)
        if self.ended.size:
            self._race(referee, player, view, rng)
        # If every line only goes round in a circle, the first that was found will do.
        self.steps.trace(self.ended.at(0).step if self.ended.size else 0, self.line)

    def goes_on(self, world: Table) -> bool:
        """Whether the seat is to move again in the same turn."""
        is_own = world.to_move == self.seat and world.role == self.role
        return is_own and world.turns == self.number and not world.over

    def _deal(self, referee: Referee, view: Table, key: int) -> None:
        self.luck.restart(key, 0)
        referee.deal_afresh(view, referee.dealt, self.luck)
        referee.dealt._pools._tracked = 0  # Nobody will be shown a view of it.

    def _extend(
        self,
        referee: Referee,
        player: Player,
        parent: int,
        moves: Moves,
        rng: Stream,
        is_last: bool,
    ) -> None:
        """Try each move after a line, whose position is in `referee.dealt`."""
        before, world = referee.dealt, referee.world
        luck = luck_key(referee, before, self.seat)
        for move in moves:
            referee.copy(before, world)
            try_move(referee, world, move)
            is_lucky = before._is_sealed or luck_key(referee, world, self.seat) != luck
            self.has_luck |= is_lucky
            is_end = is_lucky or is_last or not self.goes_on(world)
            if is_lucky:
                self._finish(referee, player, world)
            standing, lot = self.standings.standing(referee, world, self.seat), rng.random()
            shortlist = self.ended if is_end else self.going_on
            # Two gambles that came to the same on this deal may differ on others.
            if shortlist.would_take(standing, lot) and self._is_new(referee, move, is_lucky):
                shortlist.add(standing, lot, self.steps, parent, move)

    def _is_new(self, referee: Referee, move: Move, is_lucky: bool) -> bool:
        key = position_key(referee, referee.world) ^ (move_key(0, move) if is_lucky else 0)
        if key in self.positions:
            return False
        if len(self.positions) < MOST_POSITIONS:
            self.positions.append(key)
        return True

    def _finish(self, referee: Referee, player: Player, world: Table) -> None:
        """Play out the rest of a turn greedily and without further gambles, to judge it fairly."""
        trial, moves = referee.shown, self.later_moves
        for _ in range(LONGEST_FINISH):
            if not self.goes_on(world):
                return
            _list_moves(referee, player, world, moves)
            luck = luck_key(referee, world, self.seat)
            choice, best = -1, (-math.inf, -math.inf, False)
            for index, move in enumerate(moves):
                referee.copy(world, trial)
                try_move(referee, trial, move)
                goes_on = self.goes_on(trial)
                if not goes_on or luck_key(referee, trial, self.seat) == luck:
                    outcome, lead = self.standings.standing(referee, trial, self.seat)
                    if (outcome, lead, goes_on) > best:
                        choice, best = index, (outcome, lead, goes_on)
            if choice < 0:
                return
            try_move(referee, world, moves[choice])

    def _race(self, referee: Referee, player: Player, view: Table, rng: Stream) -> None:
        """Play the lines that ended on the same new deals, dropping the worse half each round."""
        lines, tries, has_varied = self.ended, 0, False
        while lines.size > 1:
            for _ in range(max(1, TRIES_A_ROUND // lines.size)):
                self._deal(referee, view, rng.bits())
                shift = 0.0
                for rank in range(lines.size):
                    entry = lines.at(rank)
                    outcome, lead = self._replay(referee, player, entry.step)
                    entry.outcome, entry.lead = entry.outcome + outcome, entry.lead + lead
                    shift = shift if rank else lead - entry.first_lead
                    has_varied |= lead - entry.first_lead != shift or outcome != 0
                tries += lines.size
                if not has_varied and (tries >= TRIES_TO_SHOW_LUCK or not self.has_luck):
                    lines.keep_better_half()
                    return
            lines.keep_better_half()

    def _replay(self, referee: Referee, player: Player, last: int) -> Standing:
        """Play a line on `referee.dealt`, as far as this deal allows."""
        world = referee.world
        referee.copy(referee.dealt, world)
        self.steps.trace(last, self.line)
        luck = luck_key(referee, world, self.seat)
        try_move(referee, world, self.line.pop())
        while self.line and self.goes_on(world):
            _list_moves(referee, player, world, self.moves)
            move = self.line.pop()
            if move not in self.moves:
                break
            try_move(referee, world, move)
        if self.goes_on(world) and luck_key(referee, world, self.seat) != luck:
            self._finish(referee, player, world)
        return self.standings.standing(referee, world, self.seat)
