"""Players of Side Channels. Closeness is in tenths of a standard deviation, as in the tables.

A coordinator reads only its own table and the agents only theirs: neither knows the other's mind.
"""

import math
from typing import Annotated

from simulate import Array, Between, Int8, Int16, List, Moves, Record, Referee, Strategy, Stream
from simulate.games.side_channels.state import (
    DARK,
    LARGEST_BOARD,
    NO_HINT,
    Kind,
    Rules,
    State,
)
from simulate.model.strategy import Bot

Share = Annotated[float, Between(0, 1)]
RISK, UNDERSTANDING = 0.5, 0.65

# The coordinator. A card counts for a hint if it is closer than the floor, and than every card
# that is not the team's by the margin.
FLOOR, FLOOR_AT_RISK = 32, 12
MARGIN, DARK_MARGIN = 14, 8
WORTH, CLEAR = 12, 16  # Each such card is worth this much, plus its clearance up to CLEAR.
HOPELESS = -1000
REMEMBERED = 8  # Its latest hints, which it does not repeat: they are spent, or were misunderstood.

# The agents.
NOISE = 20  # In one agent's opinion of a card, if the team has no understanding at all.
DOUBT = 12  # After the first mark, they stop at a card that is less close than this.
HUNCH = 24  # They spend an extra mark on a card that was this close to an unfinished hint.

# What `search` supposes of its agents. It is a fit to both languages' tables as a whole.
AGREEMENT, MORE_AGREEMENT, RELATED = 0.55, 0.25, 15
DISAGREEMENT = 9.0
SHORTLIST = 24
HIGHEST_NUMBER = 6
MODESTY = 0.005  # Each step up in the number must add this much to the chance of winning.
BOLD = 0.9  # The risk at which hints are shortlisted.
TEMPO = 1.0  # Cards that the next round is worth to the team that has it.
LUCK = 0.8  # How far a race strays from its course, in cards, for each root of the cards to go.


class Notes(Record):
    """What a coordinator keeps: its hints, and the uncovered words as it last sorted them."""

    given: Annotated[List[int], REMEMBERED]
    planned_number: int  # For the last of those, if `search` chose it.
    own: Annotated[List[Int16], LARGEST_BOARD]
    others: Annotated[List[Int16], LARGEST_BOARD]
    owners: Annotated[List[Int8], LARGEST_BOARD]  # Of the others.
    floor: int
    margin: int


class Opinions(Record):
    """What the agents keep, for each place on the board."""

    turn: int
    owed: int  # Cards of that turn's hint that they have yet to find.
    latest: Annotated[Array[float], LARGEST_BOARD]
    hunches: Annotated[Array[float], LARGEST_BOARD]


class Memory(Record):
    """Each role has one of its own, and uses half of it."""

    notes: Notes
    opinions: Opinions


class Trials(Record):
    """The working of `search`."""

    listed: Annotated[List[int], SHORTLIST + 1]  # Hints, the most promising first.
    promise: Annotated[List[int], SHORTLIST + 1]
    expected: Annotated[Array[float], LARGEST_BOARD * SHORTLIST]  # By hint and word, own first.
    errors: Annotated[Array[float], LARGEST_BOARD]
    stakes: Annotated[Array[Array[float]], HIGHEST_NUMBER + 1, LARGEST_BOARD + 1]
    totals: Annotated[Array[Array[float]], SHORTLIST, HIGHEST_NUMBER + 1]


def bell(rng: Stream) -> float:
    """Nearly a standard normal: four dice, which unlike logarithms agree on every machine."""
    bits = rng.bits()
    total = (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48 & 0xFFFF)
    return (total - 2 * 0xFFFF) * (math.sqrt(3) / 0xFFFF)


def noise(rules: Rules, understanding: float) -> float:
    """That of the mean of the agents' opinions, each of which has noise of its own."""
    return NOISE * (1 - understanding) / math.sqrt(rules.agents)


def sort_cards(view: State, notes: Notes, risk: float) -> None:
    notes.floor, notes.margin = FLOOR - int(FLOOR_AT_RISK * risk), int(MARGIN * (1 - risk))
    notes.own.clear()
    notes.others.clear()
    notes.owners.clear()
    for place, word in enumerate(view.words):
        if view.covered[place]:
            continue
        if view.key[place] == view.to_move:
            notes.own.append(word)
        else:
            notes.others.append(word)
            notes.owners.append(view.key[place])


def weigh(rules: Rules, notes: Notes, hint: int) -> tuple[int, int]:
    """A hint's worth and its number. With no card that counts, the worth is how near one is."""
    bar = notes.floor
    for index, word in enumerate(notes.others):
        margin = notes.margin + DARK_MARGIN * (notes.owners[index] == DARK)
        bar = max(bar, rules.to_coordinator(word, hint) + margin)
    worth, number, nearest = 0, 0, HOPELESS
    for word in notes.own:
        clearance = rules.to_coordinator(word, hint) - bar
        nearest = max(nearest, clearance)
        number += clearance > 0
        worth += (WORTH + min(clearance, CLEAR)) * (clearance > 0)
    return (worth, number) if number else (nearest, 1)


def best_hint_for(view: State, rules: Rules, notes: Notes, word: int) -> tuple[int, int]:
    """The best of a word's closest hints, and its worth."""
    best, most = NO_HINT, HOPELESS
    for hint in rules.closest_hints(word):
        if most > 0 and rules.to_coordinator(word, hint) <= notes.floor:
            break  # The word would count for none of the rest.
        if view.allows(hint) and hint not in notes.given:
            worth, _ = weigh(rules, notes, hint)
            if worth > most:
                best, most = hint, worth
    return best, most


def choose_hint(view: State, rules: Rules, notes: Notes) -> int:
    best, most = NO_HINT, HOPELESS
    for word in notes.own:
        hint, worth = best_hint_for(view, rules, notes, word)
        if worth > most:
            best, most = hint, worth
    return best


def give(moves: Moves, notes: Notes, hint: int) -> int:
    """The index of a hint's move, as they are listed in order. For NO_HINT, the first."""
    if len(notes.given) == REMEMBERED:
        notes.given.pop(0)
    notes.given.append(hint)
    low, high = 0, len(moves) - 1
    while low < high:
        middle = (low + high) // 2
        if moves[middle].target < hint:
            low = middle + 1
        else:
            high = middle
    return low


def choose_cover(view: State, moves: Moves, rules: Rules, notes: Notes) -> int:
    """The card that would be hardest to hint at."""
    choice, least = 0, -HOPELESS * LARGEST_BOARD
    for index, move in enumerate(moves):
        _, worth = best_hint_for(view, rules, notes, move.card)
        if worth < least:
            choice, least = index, worth
    return choice


def coordinate(view: State, moves: Moves, rules: Rules, notes: Notes, risk: float) -> int:
    sort_cards(view, notes, risk)
    if view.step == Kind.HINT:
        return give(moves, notes, choose_hint(view, rules, notes))
    if view.step == Kind.NUMBER:
        return weigh(rules, notes, view.teams[view.to_move].hint)[1] - 1
    return choose_cover(view, moves, rules, notes)


def form_opinions(
    view: State, rng: Stream, rules: Rules, opinions: Opinions, spread: float
) -> None:
    """Once a round. What they made of a hint that they did not finish is kept as hunches."""
    team = view.teams[view.to_move]
    for place, word in enumerate(view.words):
        if opinions.owed > 0:
            opinions.hunches[place] = max(opinions.hunches[place], opinions.latest[place])
        opinions.latest[place] = rules.to_agents(word, team.hint) + spread * bell(rng)
    opinions.turn = view.turns


def likeliest(moves: Moves, closeness: Array[float]) -> tuple[int, float]:
    choice, most = 0, -math.inf
    for index, move in enumerate(moves):
        if move.kind == Kind.MARK and closeness[move.target] > most:
            choice, most = index, closeness[move.target]
    return choice, most


def choose_mark(
    view: State, moves: Moves, rng: Stream, rules: Rules, opinions: Opinions, understanding: float
) -> int:
    if opinions.turn != view.turns:
        form_opinions(view, rng, rules, opinions, noise(rules, understanding))
    # Every mark so far this round was right. After a miss they are not asked again.
    opinions.owed = view.teams[view.to_move].number - view.round_marks
    choice, opinion = likeliest(moves, opinions.latest)
    if opinions.owed > 0 and (view.round_marks == 0 or opinion >= DOUBT):
        return choice
    earlier, hunch = likeliest(moves, opinions.hunches)
    if hunch >= HUNCH:
        return earlier
    return len(moves) - 1 if moves[-1].kind == Kind.END_ROUND else choice


def greedy(
    view: State,
    moves: Moves,
    rng: Stream,
    rules: Rules,
    memory: Memory,
    risk: Share = RISK,
    understanding: Share = UNDERSTANDING,
) -> int:
    """Hints at as many of its cards as seems safe, and marks the cards closest to the hint."""
    if view.step == Kind.MARK:
        return choose_mark(view, moves, rng, rules, memory.opinions, understanding)
    return coordinate(view, moves, rules, memory.notes, risk)


def shortlist(view: State, rules: Rules, notes: Notes, trials: Trials) -> None:
    listed, promise = trials.listed, trials.promise
    listed.clear()
    promise.clear()
    for word in notes.own:
        for hint in rules.closest_hints(word):
            if not view.allows(hint) or hint in listed or hint in notes.given:
                continue
            worth, at = weigh(rules, notes, hint)[0], len(listed)
            listed.append(hint)
            promise.append(worth)
            while at and promise[at - 1] < worth:
                listed[at], promise[at] = listed[at - 1], promise[at - 1]
                at -= 1
            listed[at], promise[at] = hint, worth
            if len(listed) > SHORTLIST:
                listed.pop()
                promise.pop()


def chance_to_win(view: State, found: int, missed: int) -> float:
    """Roughly, after a round that finds so many cards, and then covers one of this owner's."""
    to_go, rival = view.teams[view.to_move].left - found, LARGEST_BOARD
    if to_go <= 0:
        return 1.0
    for seat, team in enumerate(view.teams):
        if seat != view.to_move and not team.out:
            rival = min(rival, team.left - (seat == missed))
    if missed == DARK or rival == 0:
        return 0.0
    lead = (rival - to_go - TEMPO) / (LUCK * math.sqrt(rival + to_go))
    return 0.5 + 0.5 * lead / math.sqrt(1 + lead * lead)


def set_out_trials(view: State, rules: Rules, notes: Notes, trials: Trials) -> None:
    own, others = len(notes.own), len(notes.others)
    for index, hint in enumerate(trials.listed):
        trials.totals[index].fill(0.0)
        for card in range(own + others):
            word = notes.own[card] if card < own else notes.others[card - own]
            close = rules.to_coordinator(word, hint)
            expected = AGREEMENT * close + MORE_AGREEMENT * max(0, close - RELATED)
            trials.expected[index * LARGEST_BOARD + card] = expected
    for found, stakes in enumerate(trials.stakes):
        for miss, owner in enumerate(notes.owners):
            stakes[miss] = chance_to_win(view, found, owner)
        stakes[others] = chance_to_win(view, found, view.to_move)  # With no miss.


def try_hint(notes: Notes, trials: Trials, index: int) -> None:
    """Add what the imagined agents make of one hint, for each number that could go with it."""
    own, others = len(notes.own), len(notes.others)
    expected = trials.expected[index * LARGEST_BOARD : (index + 1) * LARGEST_BOARD]
    miss, lure = 0, -math.inf
    for other in range(others):
        opinion = expected[own + other] + trials.errors[own + other]
        miss, lure = other if opinion > lure else miss, max(lure, opinion)
    found, first = 0, False
    for card in range(own):
        opinion = expected[card] + trials.errors[card]
        found += opinion > max(lure, DOUBT)
        first |= opinion > lure
    found = max(found, int(first))
    if found and lure < DOUBT:
        miss = others  # They stop in time.
    for number in range(1, HIGHEST_NUMBER + 1):
        stakes = trials.stakes[min(number, found)]
        trials.totals[index][number] += stakes[others if number <= found else miss]


def plan(notes: Notes, trials: Trials, playouts: int) -> int:
    """The hint that did best. Its number is kept for the next move."""
    best, most = NO_HINT, -math.inf
    notes.planned_number = 1
    for index, hint in enumerate(trials.listed):
        for number in range(1, min(HIGHEST_NUMBER, len(notes.own)) + 1):
            chance = trials.totals[index][number] / playouts - MODESTY * number
            if chance > most:
                best, most, notes.planned_number = hint, chance, number
    return best


def search(
    view: State,
    moves: Moves,
    rng: Stream,
    rules: Rules,
    referee: Referee,
    memory: Memory,
    workspace: Trials,
    playouts: Annotated[int, Between(1, 10**8)] = 200,
    understanding: Share = UNDERSTANDING,
) -> int:
    """Tries its most promising hints on imagined agents, and gives the likeliest to win."""
    notes = memory.notes
    if view.step == Kind.MARK:
        return choose_mark(view, moves, rng, rules, memory.opinions, understanding)
    if (
        view.step == Kind.NUMBER
        and notes.given
        and notes.given[-1] == view.teams[view.to_move].hint
    ):
        return min(notes.planned_number, len(moves)) - 1
    if view.step != Kind.HINT:
        return coordinate(view, moves, rules, notes, RISK)
    sort_cards(view, notes, BOLD)
    shortlist(view, rules, notes, workspace)
    set_out_trials(view, rules, notes, workspace)
    spread = math.sqrt(DISAGREEMENT * DISAGREEMENT + noise(rules, understanding) ** 2)
    for _ in range(playouts):
        referee.answer_stop()
        # Every hint meets the same agents, so that the hints differ by less luck.
        for card in range(len(notes.own) + len(notes.others)):
            workspace.errors[card] = spread * bell(rng)
        for index in range(len(workspace.listed)):
            try_hint(notes, workspace, index)
    return give(moves, notes, plan(notes, workspace, playouts))


def search_cost(bot: Bot) -> float:
    return float(3 + bot.setting("playouts") / 4)


STRATEGIES = (Strategy(greedy, cost=3), Strategy(search, cost=search_cost))
