"""X-Code's moves and table in words, for replays."""

from collections.abc import Iterable

from simulate import NO_CARD, Move

from .cards import CODES, SYMBOLS
from .state import Kind, Rules, State, TimeSet


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def names(rules: Rules, cards: Iterable[int]) -> str:
    return ", ".join(rules.cards[card].name for card in cards)


def describe(state: State, rules: Rules, move: Move, after: State) -> str:
    moment = f"[{clock(state.seconds)}, {clock(state.sand)} left]"
    return f"{moment} {_deed(state, rules, move, after)}"


def _deed(state: State, rules: Rules, move: Move, after: State) -> str:
    card = "" if move.card == NO_CARD else f'"{rules.cards[move.card].name}"'
    match move.kind:
        case Kind.DRAW:
            hand = after.seats[state.to_move].hand
            if not hand:
                return "draws one card too many, and must discard its whole hand"
            shuffles = "" if state.deck else "shuffles the discards and "
            return f'{shuffles}draws "{rules.cards[hand.top].name}"'
        case Kind.DISCARD:
            return "will discard three cards"
        case Kind.PICK:
            return f"discards {card}"
        case Kind.OFFER:
            return f"offers {card} to seat {after.to_move}"
        case Kind.ACCEPT:
            return f"accepts, and gives seat {state.offered_by} {card}"
        case Kind.REFUSE:
            return "refuses the swap"
        case Kind.LAY | Kind.LAY_TIME:
            cards = names(rules, list(after.laid)[len(state.laid) :])
            if move.kind == Kind.LAY:
                solved = f"{after.symbols_solved} of {CODES} solved"
                return f"lays the set for {SYMBOLS[move.target]} ({cards}): {solved}"
            does = "turns" if rules.time_set == TimeSet.FLIP else "refills"
            sand = clock(after.runs_out_at - state.seconds)
            return f"lays a time set ({cards}) and {does} the hourglass: {sand} left"
    return "waits"


def picture(state: State, rules: Rules) -> str:
    solved = [SYMBOLS[symbol] for symbol in range(CODES) if state.is_solved(symbol)]
    unsolved = [symbol for symbol in SYMBOLS[:CODES] if symbol not in solved]
    lines = [
        f"Clock {clock(state.seconds)}, with {clock(state.sand)} left in the hourglass",
        f"Solved: {' '.join(solved) or 'nothing'}. To solve: {' '.join(unsolved) or 'nothing'}",
        f"Draw pile {len(state.deck)}, discards {len(state.discards)}, time sets {state.time_sets}",
    ]
    for number, seat in enumerate(state.seats):
        line = f"Seat {number} holds {names(rules, sorted(seat.hand)) or 'nothing'}"
        if state.offered != NO_CARD and number == state.offered_by:
            line += f"; offers {names(rules, [state.offered])}"
        lines.append(line)
    return "\n".join(lines)
