"""Moves and the board in words, for replays."""

import math

from simulate import Move

from .state import DARK, NEUTRAL, UNKNOWN, Kind, Rules, State

WIDTH = 96
SIGNS = {NEUTRAL: "-", DARK: "X", UNKNOWN: "?"}


def describe(state: State, rules: Rules, move: Move, after: State) -> str:
    team = state.teams[state.to_move]
    match move.kind:
        case Kind.HINT:
            return f'the coordinator hints "{rules.hints[move.target]}"'
        case Kind.NUMBER:
            ruling = ", but the hint is ruled illegal" * (after.step == Kind.COVER)
            return f'the coordinator says "{rules.hints[team.hint]} {move.amount}"{ruling}'
        case Kind.END_ROUND:
            return "the agents end the round"
    word, owner = rules.cards[move.card].name, state.key[move.target]
    last = ", and its last" * (owner >= 0 and after.teams[owner].left == 0)
    if move.kind == Kind.COVER:
        return f"for the forfeit, the coordinator covers {word}: the team's own card{last}"
    if owner == DARK:
        whose = "a dark card, so the team is out"
    elif owner == NEUTRAL:
        whose = "neutral"
    elif state.teams[owner].out:
        whose = f"neutral, as seat {owner} is out"
    elif owner == state.to_move:
        whose = f"the team's own card{last}"
    else:
        whose = f"seat {owner}'s card{last}"
    return f"the agents mark {word}: {whose}"


def picture(state: State, rules: Rules) -> str:
    cells = []
    for word, owner, covered in zip(state.words, state.key, state.covered, strict=True):
        cell = f"{SIGNS.get(owner, owner)} {rules.cards[word].name}"
        cells.append(f"[{cell}]" if covered else f" {cell} ")
    width = max(map(len, cells)) + 1
    across = max(1, min(math.ceil(math.sqrt(len(cells))), WIDTH // width))
    rows = [
        "".join(cell.ljust(width) for cell in cells[start : start + across]).rstrip()
        for start in range(0, len(cells), across)
    ]
    standing = [
        f"seat {seat} " + ("is out" if team.out else f"has {team.left} to go")
        for seat, team in enumerate(state.teams)
    ]
    legend = "A number is a team's seat, - is neutral, X is dark, and [ ] is covered."
    return "\n".join([*rows, legend, ", ".join(standing).capitalize() + "."])
