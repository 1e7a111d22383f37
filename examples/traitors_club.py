"""A club player of Traitors. It reasons from the missions and the votes, as anyone could."""

from traitors import Kind, Rules, State, Team

import evenhand as eh


def fit(view: State, gang: tuple[int, int, int]) -> float:
    """How well it would explain the missions so far if these seats were the traitors."""
    odds = 1.0
    for number in range(view.successes + view.failures):
        mission = view.missions[number]
        sent = sum(went and seat in gang for seat, went in enumerate(mission.party))
        odds *= 0.0 if sent < mission.sabotages else 0.1 if sent and not mission.sabotages else 1.0
        for seat, approved in enumerate(mission.approved):
            odds *= 0.6 if seat in gang and approved != (sent > 0) else 1.0
    return odds


def suspicions(view: State, rules: Rules) -> list[float]:
    """Each seat's chance of being a traitor, if the seat to move were loyal."""
    weights = [0.0] * rules.seats
    for first in range(rules.seats):
        for second in range(first, rules.seats):
            for third in range(second, rules.seats):
                gang, size = (first, second, third), 1 + (first < second) + (second < third)
                odds = fit(view, gang) if size == rules.traitors and view.to_move not in gang else 0
                for seat in range(rules.seats):
                    weights[seat] += odds * (seat in gang)
    return [rules.traitors * weight / max(sum(weights), 1e-9) for weight in weights]


def club(view: State, moves: eh.Moves, rng: eh.Stream, rules: Rules) -> int:
    """Sends those whom it suspects least. As a traitor it passes for loyal until it matters."""
    me, number = view.to_move, view.successes + view.failures
    party = [seat for seat, goes in enumerate(view.missions[number].party) if goes]
    gang = [seat for seat in party if view.seats[seat].team == Team.TRAITOR]
    is_traitor, needed = (
        view.seats[me].team == Team.TRAITOR,
        rules.fourth_takes if number == 3 else 1,
    )
    if moves[0].kind == Kind.HELP:  # The second move is to sabotage. No more do so than must.
        return int(is_traitor and number > 0 and len(gang) >= needed and me <= gang[needed - 1])
    doubts = suspicions(view, rules)
    if moves[0].kind == Kind.PROPOSE:
        risks = [sum(doubts[seat] for seat in move.party) + rng.random() / 100 for move in moves]
        return min(range(len(moves)), key=lambda index: risks[index])
    is_last = view.turned_down == rules.proposals - 1
    if is_traitor and (is_last or max(view.successes, view.failures) == 2):
        return int(is_last or len(gang) < needed)  # The second move is to reject.
    risk, least = sum(doubts[seat] for seat in party), sum(sorted(doubts)[: len(party)])
    return int(not is_last and risk > least + 0.6)
