"""Traitors, a game of hidden roles for five to seven, after The Resistance.

Two of the players, or three at a table of seven, are secretly traitors, and know each other. The
rest are loyal, and know nothing. There are five missions. For each, the leader names a party, and
everyone votes on it at once, in the open. If it has no majority, the next seat leads and tries
again. Five parties turned down in a row give the traitors the game.

Those who go on a mission each choose in secret to help it or, if they are traitors, to sabotage
it. Only the number of sabotages is shown. One fails the mission, except that the fourth mission
takes two at a table of seven. Three successes win for the loyal, and three failures for the rest.

Try `evenhand run examples/traitors.py -p examples/traitors_club.py:club`.
"""

from enum import IntEnum, auto
from typing import Annotated

import evenhand as eh

MISSIONS = 5
# By the number of seats, less five.
PARTY_SIZES = ((2, 3, 2, 3, 3), (2, 3, 4, 3, 4), (2, 3, 3, 4, 4))


class Team(IntEnum):
    LOYAL = 0
    TRAITOR = 1


class Kind(eh.Kinds):
    PROPOSE = eh.names(party=list[eh.SeatNumber])
    APPROVE = eh.names()
    REJECT = eh.names()
    HELP = eh.names()
    SABOTAGE = eh.names()


class End(IntEnum):
    THREE_SUCCESSES = auto()
    THREE_FAILURES = auto()
    DEADLOCK = auto()


class Rules(eh.GameRules):
    traitors: int = eh.stated(
        lambda rules: 3 if rules.seats == 7 else 2, "Traitors at the table", 1, 3, compensates=True
    )
    proposals: int = eh.stated(5, "Parties turned down in a row that end the game", low=1, high=10)
    fourth_takes: int = eh.stated(
        lambda rules: 2 if rules.seats == 7 else 1, "Sabotages that fail the fourth mission", 1, 3
    )


def knows_team(state: "State", viewer: int, owner: int) -> bool:
    """Traitors know each other, and so who is loyal too."""
    return state.seats[viewer].team == Team.TRAITOR


class Seat(eh.Record):
    team: Annotated[Team, eh.Seen.BY_OWNER, eh.SeenIf(knows_team)] = eh.label(
        chosen=False, side=True
    )


class Mission(eh.Record):
    """What everyone remembers of a mission."""

    leader: eh.SeatNumber = eh.NOBODY
    party: eh.Seats[bool]
    approved: eh.Seats[bool]
    sabotages: int


class State(eh.Table):
    seats: eh.Seats[Seat]
    missions: Annotated[eh.Array[Mission], MISSIONS]
    successes: int
    failures: int
    turned_down: int  # Parties for this mission.


async def play(state: State, rules: Rules) -> None:
    deal_teams(state, rules)
    for number in range(MISSIONS):
        mission = state.missions[number]
        state.turned_down = 0
        while not await propose_and_vote(
            state, rules, mission, PARTY_SIZES[rules.seats - 5][number]
        ):
            state.turned_down += 1
            if state.turned_down == rules.proposals:
                win_for(state, Team.TRAITOR, End.DEADLOCK)
                return
        await go_on(state, mission)
        if mission.sabotages >= (rules.fourth_takes if number == 3 else 1):
            state.failures += 1
        else:
            state.successes += 1
        if state.successes == 3:
            win_for(state, Team.LOYAL, End.THREE_SUCCESSES)
            return
        if state.failures == 3:
            win_for(state, Team.TRAITOR, End.THREE_FAILURES)
            return


def deal_teams(state: State, rules: Rules) -> None:
    while sum(seat.team == Team.TRAITOR for seat in state.seats) < rules.traitors:
        state.seats[state.chance.below(rules.seats)].team = Team.TRAITOR


async def propose_and_vote(state: State, rules: Rules, mission: Mission, size: int) -> bool:
    """The next leader names a party. Whether a majority approves of it."""
    mission.leader = state.turns % rules.seats
    state.begin_turn(mission.leader)
    move = await state.choose(mission.leader, Kind.PROPOSE.any_of(range(rules.seats), size, size))
    for seat in range(rules.seats):
        mission.party[seat] = seat in move.party
    votes = await state.choose_at_once(lambda seat: (Kind.APPROVE, Kind.REJECT))
    for seat in range(rules.seats):
        mission.approved[seat] = votes[seat].kind == Kind.APPROVE
    return 2 * sum(mission.approved) > rules.seats


async def go_on(state: State, mission: Mission) -> None:
    deeds = await state.choose_at_once(
        lambda seat: deeds_open_to(state, mission, seat), secret=True
    )
    mission.sabotages = sum(deed.kind == Kind.SABOTAGE for deed in deeds)


def deeds_open_to(state: State, mission: Mission, seat: int):
    """A seat that stays at home has none."""
    if mission.party[seat]:
        yield Kind.HELP
        if state.seats[seat].team == Team.TRAITOR:
            yield Kind.SABOTAGE


def win_for(state: State, team: Team, end: End) -> None:
    """To name one seat as the winner is to name its whole side."""
    for number, seat in enumerate(state.seats):
        if seat.team == team:
            state.finish(end, winner=number)


def possible(state: State, rules: Rules) -> bool:
    """Whether the teams fit what everyone saw: no mission had more sabotages than traitors."""
    for mission in state.missions:
        sent = sum(
            mission.party[number] and seat.team == Team.TRAITOR
            for number, seat in enumerate(state.seats)
        )
        if sent < mission.sabotages:
            return False
    return True


def progress(state: State, rules: Rules, seat: int) -> int:
    lead = state.successes - state.failures
    return lead if state.seats[seat].team == Team.LOYAL else -lead


GAME = eh.Game(
    name="traitors",
    title="Traitors",
    credit="After The Resistance, by Don Eskridge.",
    seats=range(5, 8),
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    play=play,
    possible=possible,
    progress=progress,
    seconds_per_turn=120,
)
