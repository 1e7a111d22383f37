"""What a replay says: the result, the table before and after, and every move."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from reports.documents.background import framed
from reports.documents.document import Block, DataTable, Document, Picture, Plot, Section
from reports.stats.setting import UNFINISHED, Setting
from reports.text.wording import count, listed

if TYPE_CHECKING:
    from reports.charts.common import Chart


def outcome(setting: Setting, game: Mapping[str, Any]) -> str:
    """How one game ended, in a sentence."""
    turns = count(game["turns"], "turn")
    if game["end"] == UNFINISHED:
        return f"The game was cut off, unfinished, after {turns}."
    winners = [str(seat) for seat, win in enumerate(game["win"]) if win]
    if setting.cooperative:
        result = "The team wins" if winners else "The team loses"
    elif len(winners) == setting.seats:
        result = "It is a draw"
    else:
        result = f"Seat {winners[0]} wins" if len(winners) == 1 else f"Seats {listed(winners)} win"
    return f"{result} after {turns} ({game['end']})."


def replay_document(setting: Setting, game: Mapping[str, Any]) -> Document:
    moves, headline = game["moves"], outcome(setting, game)
    seats = DataTable(
        ["Seat", "Player", "Win", setting.score_name.capitalize()],
        [
            [seat, *row]
            for seat, row in enumerate(
                zip(game["players"], game["win"], game["score"], strict=True)
            )
        ],
    )
    story = DataTable(
        ["Turn", "Seat", "Move"],
        [[one["turn"], one["seat"], one["text"]] for one in moves],
        prose=True,
    )
    plot = Plot("course", f"The course of the game. {headline}", lambda: _course(setting, game))
    last = moves[-1]["picture"] if moves else None
    sections = [
        Section("At the start", _shown(game["opening"])),
        Section("The moves", [story]),
        Section("At the end", [*_shown(last), seats, plot]),
    ]
    return framed(setting, headline, [], sections, played=f"game {game['index']:,}")


def _shown(picture: str | None) -> list[Block]:
    return [Picture(picture)] if picture else []


def _course(setting: Setting, game: Mapping[str, Any]) -> "Chart":
    """Each seat's progress, or in a game with no such measure, the moves that it has made."""
    import numpy as np
    from matplotlib.ticker import MaxNLocator

    from reports.charts.common import chart

    moves = game["moves"]
    measured = bool(moves) and moves[0]["progress"] is not None
    if measured:
        lines = np.array([move["progress"] for move in moves], float)
    else:
        lines = np.eye(setting.seats)[[move["seat"] for move in moves]].cumsum(axis=0)
    names = [f"Seat {seat}" for seat in range(setting.seats)]
    if setting.cooperative and (lines == lines[:, :1]).all():
        names = ["The team"]
    with chart(outcome(setting, game).rstrip(".")) as figure:
        axes = figure.subplots()
        for seat, name in enumerate(names):
            style = ("-", "--", ":", "-.")[seat % 4]
            axes.step(range(1, len(moves) + 1), lines[:, seat], style, where="post", label=name)
        axes.set(xlabel="Move", ylabel="Progress" if measured else "Moves made")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        figure.legend(loc="outside right center")
    return figure
