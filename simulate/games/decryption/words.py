"""Moves and the table in words, for replays."""

from simulate import HIDDEN, Move, Pile

from .rules import Rules, fits
from .secret_rules import NO_RULE, in_words, size_of
from .state import Kind, Phase, Seat, State, row_points


def describe(state: State, rules: Rules, move: Move, after: State) -> str:
    words = action(state, rules, move)
    if move.kind == Kind.KEY_GENERATOR and not (state.deck or state.seats[move.target].hand):
        words += ", who has no card to answer with"
    if after.hands_played > state.hands_played:
        pairs = zip(state.seats, after.seats, strict=True)
        points = ", ".join(str(now.total - before.total) for before, now in pairs)
        bonuses = after.bonuses - state.bonuses
        included = "1 bonus" if bonuses == 1 else f"{bonuses or 'no'} bonuses"
        words += f". Hand {after.hands_played} scores {points}, with {included}"
    return words


def action(state: State, rules: Rules, move: Move) -> str:
    match move.kind:
        case Kind.RULE:
            return f'picks the secret rule "{in_words(move.amount)}"'
        case Kind.TAKE:
            return f"picks up {rules.cards[state.discards.top].name}"
        case Kind.LEAVE:
            return f"could pick up {rules.cards[state.discards.top].name}, but leaves it"
        case Kind.KEY_GENERATOR:
            return f"plays a key generator on seat {move.target}"
    card = rules.cards[move.card].name
    match move.kind:
        case Kind.START:
            return f"begins its row with {card}, then {rules.cards[move.amount].name}"
        case Kind.GUESS:
            rival = state.seats[move.target]
            correct = fits(rules, rival.secret, rival.row.top, move.card)
            return (
                f"guesses {card} after {rules.cards[rival.row.top].name} on seat {move.target}'s "
                f"row: {'correct' if correct else 'wrong'}"
            )
        case Kind.LAY:
            return f"answers the key generator by laying {card} on its row"
    if state.phase == Phase.ANSWER:
        return f"has no card that fits its row, and discards {card}"
    return f"discards {card}"


def names(pile: Pile, rules: Rules) -> str:
    return ", ".join("?" if card >= HIDDEN else rules.cards[card].name for card in pile)


def row_lines(seat: Seat, rules: Rules) -> list[str]:
    lines = [f"rule: {in_words(seat.secret)}"] if seat.secret != NO_RULE else []
    if seat.row:
        picked_up = f" ({seat.picked_up} picked up)" * bool(seat.picked_up)
        lines.append(f"row: {names(seat.row, rules)}{picked_up}")
        lines += [f"wrong: {names(seat.wrong, rules)}"] * bool(seat.wrong)
        lines += [f"key generators: {len(seat.generators)}"] * bool(seat.generators)
        lines.append(
            f"points on the row: {row_points(seat, rules)}; "
            f"rules that it could be: {size_of(seat.possible)}"
        )
    return lines


def picture(state: State, rules: Rules) -> str:
    hand = min(state.hands_played + 1, rules.hands)
    lines = [f"Hand {hand} of {rules.hands}. Cards in the draw pile: {len(state.deck)}"]
    for number, seat in enumerate(state.seats):
        held = names(seat.hand, rules) or "nothing"
        lines.append(f"Seat {number} (total {seat.total}) holds {held}")
        lines += [f"  {line}" for line in row_lines(seat, rules)]
    return "\n".join(lines)
