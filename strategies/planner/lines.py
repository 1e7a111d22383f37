"""Lines of moves within one turn, and shortlists of the best of them."""

from typing import Annotated

from simulate import Array, List, Move, Record
from simulate.records.raw import resize
from strategies.standings import Standing

LONGEST = 32  # Moves in a line. A longer turn is planned in parts.
MOST_WIDTH = 256
MOST_LISTED = 2 * MOST_WIDTH
START = -1

Line = Annotated[List[Move], LONGEST]


class Step(Record):
    """The last move of a line, and the step before it."""

    before: int
    move: Move


class Steps(Record):
    steps: Annotated[List[Step], LONGEST * MOST_WIDTH + MOST_LISTED]

    def trace(self, last: int, line: Line) -> None:
        """Fill `line` with the moves up to a step, the last move first."""
        line.clear()
        while last != START:
            line.append(self.steps[last].move)
            last = self.steps[last].before


class Entry(Record):
    """A line, by its last step. In a race, its standing is summed over the deals."""

    outcome: float
    lead: float
    lot: float  # Settles ties.
    step: int
    first_lead: float  # On the deal that it was found on.

    def beats(self, outcome: float, lead: float, lot: float) -> bool:
        if self.outcome != outcome:
            return self.outcome > outcome
        return self.lead > lead if self.lead != lead else self.lot > lot


class Shortlist(Record):
    """The best `room` lines that have been offered, in order from the best."""

    room: int
    size: int
    order: Annotated[Array[int], MOST_LISTED]
    entries: Annotated[Array[Entry], MOST_LISTED]

    def clear(self, room: int) -> None:
        self.room, self.size = room, 0

    def at(self, rank: int) -> Entry:
        return self.entries[self.order[rank]]

    def would_take(self, standing: Standing, lot: float) -> bool:
        if self.size < self.room:
            return True
        return not self.at(self.size - 1).beats(standing.outcome, standing.lead, lot)

    def add(self, standing: Standing, lot: float, steps: Steps, before: int, move: Move) -> None:
        """Add a line that `would_take`. If the list is full, it takes the worst line's step."""
        if self.size < self.room:
            self.order[self.size] = self.size
            self.entries[self.size].step = len(steps.steps)
            resize(steps.steps, len(steps.steps) + 1)
            self.size += 1
        entry = self.at(self.size - 1)
        entry.outcome, entry.lead, entry.lot = standing.outcome, standing.lead, lot
        entry.first_lead = standing.lead
        steps.steps[entry.step].before, steps.steps[entry.step].move = before, move
        self._raise(self.size - 1)

    def keep_better_half(self) -> None:
        for rank in range(1, self.size):
            self._raise(rank)
        self.size = (self.size + 1) // 2

    def _raise(self, rank: int) -> None:
        entry, order = self.at(rank), self.order
        while rank and not self.at(rank - 1).beats(entry.outcome, entry.lead, entry.lot):
            order[rank - 1], order[rank] = order[rank], order[rank - 1]
            rank -= 1
