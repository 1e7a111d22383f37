"""Reading how near a seat is to some things: in resources that it lacks, or in steps on a map.

A network would need millions of games to work such gaps out from costs and places. An aim's terms
are the sum and the most of the things' nearness, at two rates of fading, plain and by each prize.
"""

from simulate import Array, Table
from simulate.records.raw import record_at
from strategies.learning.inputs import ROWS_A_PRIZE
from strategies.learning.readers import (
    PILE,
    AimReader,
    Found,
    Reader,
    Reading,
    add_term,
    integer_in,
    is_there,
)

FAR = 24  # So wide a gap is as bad as no way at all.
FADING = [rate**gap * (gap < FAR) for gap in range(FAR + 1) for rate in (0.5, 0.8)]
SUM_SCALE = 0.5
# The parts of `Reading.spare` on a map. Each has an item a place. The links' lengths come last.
FROM_OWN, FROM_NAMED, TOTALS, QUEUE, LENGTHS = 0, 1, 2, 3, 8


def add_aim(reading: Reading, reader: Reader, view: Table) -> None:
    aim, prizes = reading.aims[reader.column], reader.count // ROWS_A_PRIZE
    found = reading.found[0 : _find_things(reading, aim, view)]
    if found:
        _prepare(reading, aim, view)
        _find_gaps(reading, aim, found)
    for prize in range(prizes):
        quick_sum = quick_most = slow_sum = slow_most = 0.0
        for _, worth_at, gap in found:
            worth = aim.prizes[worth_at * prizes + prize]
            quick, slow = worth * aim.fading[2 * gap], worth * aim.fading[2 * gap + 1]
            quick_sum, slow_sum = quick_sum + quick, slow_sum + slow
            quick_most = quick if quick > quick_most else quick_most
            slow_most = slow if slow > slow_most else slow_most
        row = reader.row + prize * ROWS_A_PRIZE
        add_term(reading, row, SUM_SCALE * quick_sum)
        add_term(reading, row + 1, quick_most)
        add_term(reading, row + 2, SUM_SCALE * slow_sum)
        add_term(reading, row + 3, slow_most)
    reading.steps += len(aim.sources) + 4 * len(found)


def _find_things(reading: Reading, aim: AimReader, view: Table) -> int:
    """Fill `found` with the things that the view shows, and return their number."""
    found, count, things = reading.found, 0, aim.things
    for source in aim.sources:
        if count == len(found) or not is_there(view, source):
            continue
        if source.source == PILE:
            for card in record_at(view, source.offset, reading.a_pile):
                if card < things and count < len(found):
                    found[count] = Found(card, card, 0)
                    count += 1
        elif aim.most_amount:
            amount = integer_in(view, source)
            found[count] = Found(source.row, max(0, min(amount, aim.most_amount)), 0)
            count += amount > 0
        elif 0 <= (thing := integer_in(view, source)) < things:
            found[count] = Found(thing, thing, 0)
            count += 1
    return count


def _prepare(reading: Reading, aim: AimReader, view: Table) -> None:
    """Put in `spare` what the seat has of each resource, or its distance from each place."""
    spare, places = reading.spare, len(aim.arc_starts) - 1
    if not aim.arcs:
        for resource in range(len(aim.needs) // aim.things):
            spare[resource] = 0
        for holding in aim.holdings:
            if is_there(view, holding):
                spare[holding.row] += max(0, min(integer_in(view, holding), 1 << 20))
        return
    for owner in aim.owners:
        seat = integer_in(view, owner) - int(owner.low)
        spare[LENGTHS * places + owner.row] = 1 if seat < 0 else 0 if seat == aim.seat else FAR
    for place in range(places):
        spare[FROM_OWN * places + place] = 0
    for holding in aim.holdings:
        if 0 <= (own := integer_in(view, holding)) < places:
            _find_distances(reading, aim, own, FROM_OWN)


def _find_gaps(reading: Reading, aim: AimReader, found: Array[Found]) -> None:
    """The resources that are lacking, or the links that would join a thing's places to its own."""
    each, all_needs, is_cost = len(aim.needs) // aim.things, aim.needs, not aim.arcs
    held = reading.spare[0:each]
    for number, (thing, worth_at, _) in enumerate(found):
        needs, gap = all_needs[thing * each : (thing + 1) * each], 0
        if is_cost:
            for resource in range(each):
                gap += max(0, needs[resource] - held[resource])
        else:
            gap = _links_lacking(reading, aim, needs)
        found[number] = Found(thing, worth_at, min(gap, FAR))


def _links_lacking(reading: Reading, aim: AimReader, needs: Array[int]) -> int:
    spare, places = reading.spare, len(aim.arc_starts) - 1
    # With only one place still to join, the way to it is the answer.
    apart = gap = 0
    for named in needs:
        apart += spare[FROM_OWN * places + named] > 0
        gap += spare[FROM_OWN * places + named]
    if apart <= 1 and aim.holdings:
        return gap
    for place in range(places):
        spare[TOTALS * places + place] = spare[FROM_OWN * places + place]
    for named in needs:
        _find_distances(reading, aim, named, FROM_NAMED)
        for place in range(places):
            spare[TOTALS * places + place] += spare[FROM_NAMED * places + place]
    # The ways meet at the best place, which for up to three places is the shortest network.
    gap = FAR
    for place in range(places):
        gap = min(gap, spare[TOTALS * places + place])
    return gap


def _find_distances(reading: Reading, aim: AimReader, start: int, part: int) -> None:
    """A breadth-first search, in which a link of length 0 jumps the queue."""
    spare, places = reading.spare, len(aim.arc_starts) - 1
    distances = spare[part * places : (part + 1) * places]
    queue = spare[QUEUE * places : LENGTHS * places]
    for place in range(places):
        distances[place] = FAR
    head = tail = 2 * places
    distances[start], queue[tail] = 0, start
    while head <= tail:
        here = queue[head]
        head += 1
        for link, end in aim.arcs[aim.arc_starts[here] : aim.arc_starts[here + 1]]:
            length = spare[LENGTHS * places + link] if aim.owners else 1
            if distances[here] + length < distances[end]:
                distances[end] = distances[here] + length
                head, tail = head - (length == 0), tail + (length != 0)
                queue[tail if length else head] = end
    reading.steps += len(aim.arcs)
