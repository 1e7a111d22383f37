"""The commands that play the game as it is, or with one change."""

from functools import partial
from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Margin, pairs, plays


@plays
def run(
    game: GameArgument,
    precision: Annotated[
        float | None, Option(help="Play until every result is known this closely, or to --games.")
    ] = None,
    margin: Margin = None,
    **shared: Any,
) -> object:
    """Who wins, how, and how long does it take?"""
    return evenhand.run(game, precision=precision, margin=margin, **shared)


@plays
def replay(
    game: GameArgument,
    index: Annotated[int, Option(help="The game's number in its run, from 0.")] = 0,
    **shared: Any,
) -> object:
    """What happened in one game, move by move?"""
    return evenhand.replay(game, index=index, **shared)


@partial(plays, talks=True)
def play(
    game: GameArgument,
    seat: Annotated[int, Option(help="Your seat, from 0. -p gives the others.")] = 0,
    role: Annotated[
        int | None, Option(help="Where a seat has several roles, play only this one.")
    ] = None,
    **shared: Any,
) -> object:
    """What is it like to play? Take a seat against the bots."""
    return evenhand.play(game, seat=seat, role=role, **shared)


@plays
def compare(
    game: GameArgument,
    changes: Annotated[
        list[str] | None,
        Option("--with", metavar="NAME=VALUE", help="The change: a rule, a cell or player0.NAME."),
    ] = None,
    with_deck: Annotated[
        str | None, Option(metavar="FILE", help="The deck after the change.")
    ] = None,
    with_sheet: Annotated[
        list[str] | None, Option(metavar="NAME", help="The workbook's sheet after the change.")
    ] = None,
    until_decided: Annotated[
        bool,
        Option("--until-decided", help="Stop once the difference is clear, or within --margin."),
    ] = False,
    figure: Annotated[
        str | None, Option(metavar="NAME", help="What to judge by. By default the win rates.")
    ] = None,
    margin: Margin = None,
    **shared: Any,
) -> object:
    """What does this change do?"""
    return evenhand.compare(
        game,
        changes=pairs(changes, "--with") or None,
        with_deck=with_deck,
        with_sheet=with_sheet,
        until_decided=until_decided,
        figure=figure,
        margin=margin,
        **shared,
    )


COMMANDS = {"run": run, "replay": replay, "play": play, "compare": compare}
