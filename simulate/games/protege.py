"""CIA CyberOps Protege, the children's edition of the card game CiaCyberOps.

Two seats race to put exactly 20 chips on each of their computers. A turn has three steps: Agent
Smiths add chips and Worms eat them, the player draws a card, and then plays one. A player with
nothing to play throws in the whole hand and draws a new one.

Cards add chips to your computers or take them off your rival's. A virus freezes a computer until
it is rebooted, Debug clears its Worms, and Antivirus cures both and keeps them away.
"""

from enum import IntEnum, auto
from typing import Annotated

from simulate import (
    Array,
    DrawPile,
    Game,
    GameCard,
    GameRules,
    Hand,
    Move,
    Moves,
    Pile,
    Record,
    Seats,
    Shared,
    Table,
    column,
    interpreted,
    invented,
    metric,
    stated,
)

MOST_COMPUTERS = 6
MOST_CHIPS = 1_000_000


class Effect(IntEnum):
    """What a card does. Playing one is a move of that kind."""

    ADD = auto()
    SUBTRACT = auto()
    VIRUS = auto()
    WORM = auto()
    REBOOT = auto()
    DEBUG = auto()
    ANTIVIRUS = auto()
    SMITH = auto()
    BLANK = auto()


# Sets of effects, with a bit for each.
EFFECTS = len(Effect)
ATTACKS = 1 << Effect.SUBTRACT | 1 << Effect.VIRUS | 1 << Effect.WORM
CURE_A_VIRUS = 1 << Effect.REBOOT | 1 << Effect.ANTIVIRUS
KEPT_OFF_BY_ANTIVIRUS = 1 << Effect.VIRUS | 1 << Effect.WORM | 1 << Effect.ANTIVIRUS


class Overshoot(IntEnum):
    ILLEGAL = auto()
    CLAMP = auto()
    BOUNCE = auto()
    ALLOW = auto()


class Redraw(IntEnum):
    LITERAL = auto()
    RESET = auto()


class End(IntEnum):
    SOLVED = auto()


class Card(GameCard):
    effect: Effect
    amount: int = column(0, "Chips, for add, subtract, worm and smith", 0, MOST_CHIPS)

    def check(self) -> None:
        counts_chips = self.effect in (Effect.ADD, Effect.SUBTRACT, Effect.WORM, Effect.SMITH)
        if counts_chips and not self.amount:
            raise ValueError(f"the effect {self.effect.name.lower()} needs an amount of at least 1")


class Rules(GameRules):
    target: int = stated(20, "Chips that solve a computer", 1, MOST_CHIPS)
    computers: int = stated(2, "Computers for each seat", 1, MOST_COMPUTERS)
    hand_size: int = stated(3, "Cards dealt to each seat", 0, 2048)
    overshoot: Overshoot = interpreted(
        Overshoot.ILLEGAL,
        "An add card that would pass the target cannot be played (illegal), stops there (clamp), "
        "counts back down (bounce) or leaves too many chips (allow)",
    )
    redraw: Redraw = interpreted(
        Redraw.LITERAL,
        "A stuck player draws as many cards as they threw in (literal), or hand_size (reset)",
    )
    head_start: int = invented(
        0, "Chips on seat 1's first computer at the start", 0, 999_999, compensates=True
    )
    max_turns: int = invented(400, "Turns before a game is given up as unfinished", 1, 1_000_000)
    cards: Shared[Card]


class Computer(Record):
    chips: int
    smiths: int  # Chips gained each turn,
    worms: int  # and lost.
    solved: bool
    has_virus: bool
    has_antivirus: bool
    cards: Pile


class Seat(Record):
    hand: Hand
    solved: int
    computers: Annotated[Array[Computer], MOST_COMPUTERS]


class State(Table):
    deck: DrawPile
    discards: Pile
    seats: Seats[Seat]
    redraws: int = metric("turns on which a player was stuck")


def check(rules: Rules) -> None:
    if rules.head_start >= rules.target:
        raise ValueError(f"head_start ({rules.head_start}) must be below target ({rules.target})")
    cards = sum(card.count for card in rules.cards)
    if 2 * rules.hand_size > cards:
        raise ValueError(f"hand_size {rules.hand_size} deals more than the deck's {cards} cards")


def set_up(state: State, rules: Rules) -> None:
    for seat in state.seats:
        draw(state, seat, rules.hand_size)
    state.seats[1].computers[0].chips = rules.head_start
    take_turns(state, rules, 0)


def draw(state: State, seat: Seat, cards: int) -> None:
    for _ in range(cards):
        state.draw(state.deck, seat.hand, refill=state.discards)


def take_turns(state: State, rules: Rules, player: int) -> None:
    """Begin turns until one has a card to play. A stuck player has no choice to make."""
    while state.begin_turn(player):
        seat = state.seats[player]
        for computer in seat.computers[: rules.computers]:
            if not (computer.solved or computer.has_virus):
                set_chips(state, rules, player, computer, after_drift(computer, rules.target))
        if state.over:
            return
        draw(state, seat, 1)
        if not is_stuck(state, rules, seat):
            return
        thrown_in = len(seat.hand)
        state.move_all(seat.hand, state.discards)
        draw(state, seat, thrown_in if rules.redraw == Redraw.LITERAL else rules.hand_size)
        state.redraws += 1
        player = state.next_seat


def after_drift(computer: Computer, target: int) -> int:
    """Smiths add and Worms eat a chip at a time, so the count stops at the target or at 0."""
    chips = computer.chips + computer.smiths - computer.worms
    return max(chips, target) if computer.chips > target else max(0, min(chips, target))


def after_adding(chips: int, amount: int, rules: Rules) -> int:
    excess = max(0, chips + amount - rules.target)
    match rules.overshoot:
        case Overshoot.CLAMP:
            return chips + amount - excess
        case Overshoot.BOUNCE:
            return max(0, chips + amount - 2 * excess)
    return chips + amount


def set_chips(state: State, rules: Rules, owner: int, computer: Computer, chips: int) -> None:
    """Exactly the target solves a computer, however it got there."""
    computer.chips = chips
    if chips == rules.target:
        computer.solved = True
        state.seats[owner].solved += 1
        if state.seats[owner].solved == rules.computers:
            state.finish(End.SOLVED, winner=owner)


def aimed_at(state: State, effect: int) -> int:
    """The seat whose computers a card goes on."""
    return state.to_move ^ (ATTACKS >> effect & 1)


def takes(computer: Computer) -> int:
    """The effects that may go on a computer, gathered as bits, which is quicker than branching."""
    effects = (
        1 << Effect.SMITH
        | 1 << Effect.ADD
        | (computer.chips > 0) << Effect.SUBTRACT
        | (computer.worms > 0) << Effect.DEBUG
        | (not computer.has_antivirus) * KEPT_OFF_BY_ANTIVIRUS
    )
    effects = effects * (not computer.has_virus) | CURE_A_VIRUS * computer.has_virus
    return effects * (not computer.solved)


def playable_at(state: State, place: int) -> int:
    """The effects that the seat to move may play at a place, on its own side or its rival's."""
    own, rival = state.seats[state.to_move], state.seats[1 - state.to_move]
    on_either = takes(own.computers[place]) & ~ATTACKS | takes(rival.computers[place]) & ATTACKS
    return on_either | (place == 0) << Effect.BLANK


def room_on(computer: Computer, rules: Rules) -> int:
    """The most chips that a card may add."""
    return rules.target - computer.chips if rules.overshoot == Overshoot.ILLEGAL else MOST_CHIPS


def is_stuck(state: State, rules: Rules, seat: Seat) -> bool:
    held, least_added = 0, MOST_CHIPS
    for name in seat.hand:
        card = rules.cards[name]
        held |= 1 << card.effect
        least_added = min(least_added, card.amount + MOST_CHIPS * (card.effect != Effect.ADD))
    playable = 0
    for place in range(rules.computers):
        is_full = least_added > room_on(seat.computers[place], rules)
        playable |= playable_at(state, place) & ~(is_full << Effect.ADD)
    return not held & playable


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    seat, playable = state.seats[state.to_move], 0
    for place in range(rules.computers):
        playable |= playable_at(state, place) << EFFECTS * place
    for name in seat.hand.names():
        card = rules.cards[name]
        added, places = card.amount * (card.effect == Effect.ADD), playable >> card.effect
        for place in range(rules.computers):
            has_room = added <= room_on(seat.computers[place], rules)
            moves.add_if(bool(places & has_room), card.effect, name, target=place)
            places >>= EFFECTS


def apply(state: State, rules: Rules, move: Move) -> None:
    card = rules.cards[move.card]
    owner = aimed_at(state, card.effect)
    computer = state.seats[owner].computers[move.target]
    goes_to = state.discards
    match card.effect:
        case Effect.ADD:
            set_chips(
                state, rules, owner, computer, after_adding(computer.chips, card.amount, rules)
            )
        case Effect.SUBTRACT:
            set_chips(state, rules, owner, computer, max(0, computer.chips - card.amount))
        case Effect.VIRUS:
            computer.has_virus, goes_to = True, computer.cards
        case Effect.WORM:
            computer.worms, goes_to = computer.worms + card.amount, computer.cards
        case Effect.SMITH:
            computer.smiths, goes_to = computer.smiths + card.amount, computer.cards
        case Effect.REBOOT:
            cure(state, rules, computer, virus=True, worms=False)
        case Effect.DEBUG:
            cure(state, rules, computer, virus=False, worms=True)
        case Effect.ANTIVIRUS:
            cure(state, rules, computer, virus=True, worms=True)
            computer.has_antivirus, goes_to = True, computer.cards
    state.play_card(state.seats[state.to_move].hand, move.card, goes_to)
    take_turns(state, rules, state.next_seat)


def cure(state: State, rules: Rules, computer: Computer, virus: bool, worms: bool) -> None:
    for slot in range(len(computer.cards) - 1, -1, -1):
        effect = rules.cards[computer.cards[slot]].effect
        if (virus and effect == Effect.VIRUS) or (worms and effect == Effect.WORM):
            state.move_slot(computer.cards, slot, state.discards)
    if virus:
        computer.has_virus = False
    if worms:
        computer.worms = 0


def score(state: State, rules: Rules, seat: int) -> int:
    return state.seats[seat].solved


def progress(state: State, rules: Rules, seat: int) -> float:
    """The share of the way to solving every computer."""
    computers = state.seats[seat].computers[: rules.computers]
    to_go = sum(min(rules.target, abs(rules.target - computer.chips)) for computer in computers)
    return 1 - to_go / (rules.target * rules.computers)


def describe(state: State, rules: Rules, move: Move, after: State) -> str:
    card = rules.cards[move.card]
    owner = aimed_at(state, card.effect)
    chips = state.seats[owner].computers[move.target].chips
    whose = "its" if owner == state.to_move else "the rival's"
    words = f"plays {card.name}"
    if card.effect != Effect.BLANK:
        words += f" on {whose} computer {move.target + 1}"
    if card.effect in (Effect.ADD, Effect.SUBTRACT):
        added = after_adding(chips, card.amount, rules)
        now = added if card.effect == Effect.ADD else max(0, chips - card.amount)
        words += f": {chips} to {now} chips" + (", solved" if now == rules.target else "")
    for turn in range(after.redraws - state.redraws):
        if turn == 2:
            return f"{words}; and so on, for {after.redraws - state.redraws} stuck turns"
        words += f"; seat {(state.to_move + 1 + turn) % 2} is stuck and draws a new hand"
    return words


def picture(state: State, rules: Rules) -> str:
    def names(pile: Pile) -> str:
        return ", ".join(rules.cards[card].name for card in pile)

    lines = []
    for number, seat in enumerate(state.seats):
        lines.append(f"Seat {number} holds {names(seat.hand) or 'nothing'}")
        for place, computer in enumerate(seat.computers[: rules.computers], 1):
            extras = (
                ", solved"
                if computer.solved
                else f", with {names(computer.cards)}" * bool(computer.cards)
            )
            lines.append(f"  computer {place}: {computer.chips} chips{extras}")
    return "\n".join(lines)


GAME = Game(
    name="protege",
    title="CIA CyberOps Protege",
    credit="The children's edition of CiaCyberOps, by its makers. The deck is our stand-in.",
    state=State,
    rules=Rules,
    kinds=Effect,
    ends=End,
    deck="protege.csv",
    deck_source="invented",
    check=check,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    score=score,
    score_name="solved computers",
    progress=progress,
    describe=describe,
    picture=picture,
    seconds_per_turn=15,
    assumptions=(
        (
            "interpreted",
            "Smiths and Worms act as one net change, which stops at the target or at 0.",
        ),
        (
            "interpreted",
            "Nobody passes: a card that can be played must be, and a stuck player must redraw.",
        ),
        (
            "interpreted",
            "Discards are reshuffled when a card is needed. With none left, nothing is drawn.",
        ),
        ("interpreted", "A virus pauses Worms as well as Smiths."),
        ("interpreted", "A subtract card needs a chip to take, and never goes below 0."),
        ("interpreted", "Smiths and Worms stack. A computer takes one Antivirus."),
        ("interpreted", "Cards on a solved computer stay there."),
        (
            "invented",
            "How many copies each card has, and the amounts of the add and subtract cards.",
        ),
    ),
)
