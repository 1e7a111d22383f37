"""A club player of Jewels. It saves for the card that gives most for the turns that it takes."""

from jewels import Card, Gem, Kind, Player, Rules, State

import evenhand as eh

# Tuned in matches against itself. A discount is worth less as the end nears.
DISCOUNT, DEMAND, PATRON, SPENDING, DELAY, SECOND_AIM, GOLD = 1.1, 0.03, 0.4, 0.2, 0.54, 0.3, 0.45


def worth(view: State, rules: Rules, me: Player, card: Card) -> float:
    """What a card brings in points, less the gems that it takes."""
    early = max(0.0, 1 - max(player.points for player in view.players) / rules.goal)
    owned, value = me.discounts[card.colour], card.points + DISCOUNT * early
    for row in view.rows:
        value += (
            DEMAND
            * early
            * sum(max(0, rules.cards[c].cost.get(card.colour, 0) - owned) for c in row)
        )
    for patron in view.patrons:
        if owned < patron.wishes.get(card.colour, 0):
            missing = sum(max(0, n - me.discounts[gem]) for gem, n in patron.wishes.items())
            value += PATRON * patron.points / missing if missing > 1 else patron.points
    return value - SPENDING * sum(max(0, n - me.discounts[gem]) for gem, n in card.cost.items())


def turns_to_buy(me: Player, card: Card, taken: list[Gem], gold: int) -> float:
    short = [
        max(0, n - me.discounts[g] - me.gems[g] - taken.count(g)) for g, n in card.cost.items()
    ]
    return max(0.0, (sum(short) - gold) / 2.5, max(short, default=0) - gold + 0.0)


def club(view: State, moves: eh.Moves, rng: eh.Stream, rules: Rules) -> int:
    """Makes the move that leaves its two best aims nearest, and buys whatever is worth a turn."""
    me = view.players[view.to_move]
    in_reach = [card for pile in (*view.rows, me.reserved) for card in pile]
    worths = {card: worth(view, rules, me, rules.cards[card]) for card in in_reach}

    def prospects(taken: list[Gem], gold: int) -> float:
        turns = {card: turns_to_buy(me, rules.cards[card], taken, gold) for card in worths}
        *_, second, best = sorted(
            [0.0, 0.0, *(worths[c] * DELAY ** (1 + turns[c]) for c in worths)]
        )
        return best + SECOND_AIM * second

    values = [0.0] * len(moves)
    for index, move in enumerate(moves):
        room = rules.most_gems - me.held
        if move.kind == Kind.BUY:
            wins = me.points + rules.cards[move.card].points >= rules.goal
            values[index] = worths[move.card] + 100 * wins
        elif move.kind == Kind.TAKE:
            gems = move.gems
            values[index] = prospects(gems, me.gold) * min(1, (room + 1) / len(gems)) + 0.01 * len(
                gems
            )
        elif move.kind == Kind.RESERVE and view.gold:
            turns = turns_to_buy(me, rules.cards[move.card], [], me.gold + 1)
            values[index] = GOLD * worths[move.card] * DELAY ** (1 + turns)
        elif move.kind == Kind.RETURN:
            me.gems[move.gem] -= 1
            values[index] = 1 + prospects([], me.gold)
            me.gems[move.gem] += 1
    if me.held == rules.most_gems:  # Two full hands could swap the same gems for ever.
        values = [value + 0.3 * rng.random() for value in values]
    return values.index(max(values))
