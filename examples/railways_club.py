"""A club player of Railways. It builds towards its goals, and gathers what it is short of.

Its numbers were tuned one at a time, in matches against itself.
"""

from railways import Goal, Kind, Route, Rules, State, may_use, network

import evenhand as eh

TIMBER, IRON, COIN = 1.2, 1.56, 0.8  # What each is worth in points, until the last rounds.


def to_build(view: State, rules: Rules, goal: Goal) -> list[Route]:
    """The free routes of a cheap way from home to both towns of a goal. Empty if it is blocked."""

    def is_usable(route):
        return view.owner[route] == eh.NOBODY or may_use(view, view.to_move, route)

    def cost(route):
        return 2 + route.timber + route.iron if view.owner[route] == eh.NOBODY else 0

    home = view.players[view.to_move].home
    far = rules.map.distances(home, is_usable, cost)
    way = rules.map.path(goal.start, goal.end, is_usable, cost)
    nearer = goal.start if far[goal.start] < far[goal.end] else goal.end
    way += [one for one in rules.map.path(home, nearer, is_usable, cost) if way and one not in way]
    return [route for route in way if cost(route)]


def club(view: State, moves: eh.Moves, rng: eh.Stream, rules: Rules) -> int:
    me, towns = view.players[view.to_move], network(view, rules, view.to_move)
    use = max(0.28, min(0.75 * (rules.rounds - view.round), 1))
    gains = [one.points - use * (TIMBER * one.timber + IRON * one.iron) for one in rules.routes]
    ways = [to_build(view, rules, rules.cards[card]) for card in me.goals]
    for slot, card in enumerate(me.goals):
        prize = rules.cards[card].points + rules.penalty
        for route in ways[slot]:
            gains[route] += 1.5 * prize / (len(ways[slot]) + 1)
    free = [route for route in rules.routes if view.owner[route] == eh.NOBODY]
    near = [route for route in free if route.start in towns or route.end in towns]
    for route in near:
        new = route.end if route.start in towns else route.start
        gains[route] += (new not in towns) * (rules.port_points * new.port + 0.1 * new.station)
    near = sorted(near, key=lambda route: -gains[route])

    def value(move):
        if move.kind == Kind.KEEP:
            goal = rules.cards[move.card]
            steps = len(to_build(view, rules, goal))
            is_met = goal.start in towns and goal.end in towns
            return goal.points - 1.5 * steps if steps or is_met else -99
        if move.kind == Kind.ROUTE:
            return gains[move.route]
        if move.kind != Kind.PLACE:
            return move.town.station if move.kind == Kind.STATION else 0
        space = move.space
        goods = TIMBER * space.timber / (1 + me.timber / 9) + IRON * space.iron / (1 + me.iron / 9)
        worth = use * (goods + COIN * space.coins / (1 + me.coins / 9))
        timber, iron, builds = me.timber + space.timber, me.iron + space.iron, space.routes
        for plan in near:
            if builds and plan.timber <= timber and plan.iron <= iron and gains[plan] > 0:
                timber, iron, builds = timber - plan.timber, iron - plan.iron, builds - 1
                worth += gains[plan]
        worth += space.stations * max(t.station * (view.station[t] == eh.NOBODY) for t in towns)
        return worth + 4.5 * (space.goals > 0 and not any(ways))

    return max(range(len(moves)), key=lambda index: value(moves[index]))
