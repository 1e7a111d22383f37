"""What a player seeks, and what a game's rules show of that when its author does not say."""

import ast
from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from types import FunctionType
from typing import Any

from simulate.compiler.definitions import definition_of
from simulate.compiler.reach import functions_reached, names_in, reached_by
from simulate.model.table import HIGHEST_SCORE, LOWEST_SCORE, NOBODY, UNFINISHED


class Goal(StrEnum):
    """What a player seeks, and so what every result is measured in."""

    WIN = "win"
    HIGH_SCORE = "high_score"
    LOW_SCORE = "low_score"


class Winner(Enum):
    """Whom a call of `finish` or `share_win` names as the winner."""

    NOBODY = auto()
    A_SEAT = auto()
    HIGHEST = auto()
    LOWEST = auto()
    PICKED = auto()  # A seat that is worked out in play.
    UNKNOWN = auto()  # The same, or else nobody.


_CONSTANTS = {NOBODY: Winner.NOBODY, HIGHEST_SCORE: Winner.HIGHEST, LOWEST_SCORE: Winner.LOWEST}


def winners_named(*rules: object) -> frozenset[Winner]:
    """Every kind of winner that these functions, and those that they reach, can name."""
    own = [one for one in functions_reached(*rules) if not _is_engines(one)]
    ending = [one for one in own if {"finish", "share_win"} & {*names_in(one.__code__)}]
    found = {winner for function in ending for winner in _winners_in(function)}
    if Winner.PICKED in found and any(map(_may_mean_nobody, own)):
        found.add(Winner.UNKNOWN)
    return frozenset(found)


def _is_engines(function: FunctionType) -> bool:
    home = function.__module__ or ""
    return home.startswith("simulate.") and not home.startswith("simulate.games.")


def _may_mean_nobody(function: FunctionType) -> bool:
    numbers = [*function.__code__.co_consts, *reached_by(function).values()]
    return "NOBODY" in names_in(function.__code__) or any(
        isinstance(number, int) and number == NOBODY for number in numbers
    )


def _winners_in(function: FunctionType) -> Iterator[Winner]:
    tree, scope = definition_of(function), reached_by(function)
    if tree is None:
        yield Winner.UNKNOWN
        return
    for call in ast.walk(tree):
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)):
            continue
        if call.func.attr == "share_win":
            yield Winner.UNKNOWN
        elif call.func.attr == "finish":
            given = dict(zip(("end", "winner"), call.args, strict=False))
            given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
            if _constant(given.get("end"), scope) != UNFINISHED:
                yield from _winners_of(given.get("winner", ast.Constant(NOBODY)), scope)


def _winners_of(winner: ast.expr, scope: dict[str, object]) -> Iterator[Winner]:
    if isinstance(winner, ast.IfExp):
        yield from _winners_of(winner.body, scope)
        yield from _winners_of(winner.orelse, scope)
    elif isinstance(value := _constant(winner, scope), int):
        yield _CONSTANTS.get(value, Winner.A_SEAT)
    elif isinstance(winner, ast.Attribute) and winner.attr in ("to_move", "next_seat"):
        yield Winner.A_SEAT
    elif isinstance(winner, ast.Name | ast.Call):
        yield Winner.PICKED
    else:
        yield Winner.UNKNOWN


def _constant(node: ast.expr | None, scope: dict[str, object]) -> Any:
    """The value of a number, a global or a module's attribute. Otherwise None."""
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return -value
        case ast.Name(name):
            return scope.get(name)
        case ast.Attribute(owner, name):
            return getattr(_constant(owner, scope), name, None)
    return None


def implied_goal(winners: frozenset[Winner]) -> Goal:
    """The goal of a solitaire with a score: the score, if it is always won or never."""
    if may_win_or_lose(winners):
        return Goal.WIN
    return Goal.LOW_SCORE if lowest_wins(winners) else Goal.HIGH_SCORE


def may_win_or_lose(winners: frozenset[Winner]) -> bool:
    """Of a game with no rivals."""
    return Winner.UNKNOWN in winners or (Winner.NOBODY in winners and len(winners) > 1)


def lowest_wins(winners: frozenset[Winner]) -> bool:
    return Winner.LOWEST in winners and Winner.HIGHEST not in winners
