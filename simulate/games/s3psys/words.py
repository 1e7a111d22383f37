"""Moves and the table in words, for replays. They name the face-down cards too."""

from collections.abc import Iterable

from simulate import Move

from .effects import Thing, counted, write_effect
from .play import counter_price, player_when_hacked
from .state import Kind, Rules, Seat, State, Step, Type


def describe(state: State, rules: Rules, move: Move, after: State) -> str:
    if move.kind == Kind.DISCARD:
        words = f"discards {rules.cards[move.card].name}"
    elif move.kind in (Kind.COUNTER, Kind.ALLOW):
        words = answer(state, rules, move, after)
    elif is_pending(after):
        words = f"announces {action_named(state, rules, move)}"
    else:
        words = action_done(state, rules, move)
    return "; ".join([words, *consequences(state, rules, after)])


def is_pending(state: State) -> bool:
    return state.step == Step.ANSWER and not state.over


def answer(state: State, rules: Rules, move: Move, after: State) -> str:
    counters = state.times_countered + (move.kind == Kind.COUNTER)
    words = "allows it" if counters % 2 == 0 else "allows the counter"
    if move.kind == Kind.COUNTER:
        words = f"counters for {counted(counter_price(state, rules), Thing.BIT)}"
        if is_pending(after):
            return words
    action = announced_in_full(state)
    if counters % 2:
        return f"{words}, which stops {action_named(state, rules, action)}"
    who = "and" if state.to_move == state.player else f"so seat {state.player}"
    return f"{words}, {who} {action_done(state, rules, action)}"


def announced_in_full(state: State) -> Move:
    seat, action = state.seats[state.player], state.announced
    if action.kind == Kind.EXECUTE:
        return action._replace(card=seat.declared[action.target])
    return action._replace(card=seat.installing.top) if action.kind == Kind.INSTALL else action


def action_named(state: State, rules: Rules, action: Move) -> str:
    if action.kind == Kind.GAIN:
        return "the gain of a bit"
    if action.kind == Kind.HACK:
        name = rules.cards[hacked(state, action)].name
        return f"a hack on face-down card {action.target + 1} ({name})"
    what = {Kind.EXECUTE: "the plot", Kind.SCRIPT: "the script", Kind.INSTALL: "the install of"}
    return f"{what[Kind(action.kind)]} {rules.cards[action.card].name}"


def action_done(state: State, rules: Rules, action: Move) -> str:
    match action.kind:
        case Kind.EXECUTE:
            return f"executes {with_effect(rules, action.card)}"
        case Kind.SCRIPT:
            return f"plays {with_effect(rules, action.card)}"
        case Kind.INSTALL:
            return f"installs {rules.cards[action.card].name} face down"
        case Kind.GAIN:
            return "gains a bit"
    card = hacked(state, action)
    if rules.cards[card].type == Type.HARDWARE:
        return f"hacks {rules.cards[card].name}, which is discarded"
    player = player_when_hacked(rules, card, state.player)
    return f"hacks {with_effect(rules, card)}, which acts for seat {player}"


def hacked(state: State, hack: Move) -> int:
    pile, slot = state.seats[1 - state.player].find(hack.target)
    return pile[slot]


def with_effect(rules: Rules, card: int) -> str:
    return f"{rules.cards[card].name} ({write_effect(rules.cards[card].effect) or 'no effect'})"


def consequences(state: State, rules: Rules, after: State) -> Iterable[str]:
    """New points and viruses, and the hardware that the next turn began by turning up."""
    for number, (was, now) in enumerate(zip(state.seats, after.seats, strict=True)):
        turned_up = [card for card in was.fresh if card in now.hardware and card not in now.fresh]
        if turned_up and after.turns > state.turns:
            yield f"seat {number} turns up {names(rules, turned_up)}"
        changed = [counted(now.points, Thing.POINT)] * (now.points != was.points)
        changed += [counted(now.viruses, Thing.VIRUS)] * (now.viruses != was.viruses)
        if changed:
            yield f"seat {number} now has {' and '.join(changed)}"
    if (skipped := after.turns - state.turns - 1) > 0:
        yield f"{skipped} {'turn passes' if skipped == 1 else 'turns pass'} with no action to take"


def names(rules: Rules, cards: Iterable[int]) -> str:
    return ", ".join(rules.cards[card].name for card in cards)


def side_of_table(number: int, seat: Seat, rules: Rules) -> Iterable[str]:
    tokens = (seat.points, Thing.POINT), (seat.viruses, Thing.VIRUS), (seat.bits, Thing.BIT)
    yield f"Seat {number}: " + ", ".join(counted(*token) for token in tokens)
    yield f"  hand: {names(rules, [*seat.hand, *seat.installing]) or 'empty'}"
    if seat.face_down:
        yield f"  face down: {names(rules, [*seat.declared, *seat.settled, *seat.fresh])}"
    if seat.hardware:
        yield f"  hardware: {names(rules, seat.hardware)}"


def picture(state: State, rules: Rules) -> str:
    lines = [line for side in enumerate(state.seats) for line in side_of_table(*side, rules)]
    return "\n".join([*lines, f"Draw pile: {len(state.deck)}. Discards: {len(state.discards)}."])
