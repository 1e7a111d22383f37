"""What a replay says: the result, the table before and after, and every move."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from reports.documents.background import framed
from reports.documents.document import Block, DataTable, Document, Picture, Plot, Section
from reports.stats.setting import UNFINISHED, Setting
from reports.text.goals import digits
from reports.text.wording import count, listed

if TYPE_CHECKING:
    from reports.charts.common import Chart


LEAST_SWING, MOST_SWINGS = 0.05, 5


def outcome(setting: Setting, game: Mapping[str, Any]) -> str:
    """How one game ended, in a sentence."""
    turns = count(game["turns"], "turn")
    if game["end"] == UNFINISHED:
        return f"The game was cut off, unfinished, after {turns}."
    winners = [str(seat) for seat, win in enumerate(game["win"]) if win]
    if setting.for_score:
        scores = [digits(score) for score in game["score"]][: 1 if setting.cooperative else None]
        result = (
            f"The score is {scores[0]}" if len(scores) == 1 else f"The scores are {listed(scores)}"
        )
    elif setting.cooperative or not winners:
        result = "The team wins" if winners else "The team loses"
    elif len(winners) == setting.seats:
        result = "Every seat wins" if min(game["win"]) == 1 else "It is a draw"
    else:
        result = f"Seat {winners[0]} wins" if len(winners) == 1 else f"Seats {listed(winners)} win"
    return f"{result} after {turns} ({game['end']})."


def replay_document(setting: Setting, game: Mapping[str, Any]) -> Document:
    played = f"game {game['index']:,}"
    return framed(setting, outcome(setting, game), [], _sections(setting, game, 0), played=played)


def play_document(setting: Setting, game: Mapping[str, Any], seat: int) -> Document:
    """Of a game that a person played in this seat."""
    moves = game["moves"]
    if not game["over"]:
        headline = f"You left the game on turn {game['turns']}, after {count(len(moves), 'move')}."
        advice = "With --out a game is kept, and the same command takes it up again."
        story = Section("The moves, as you saw them", [_story(moves, seat)], terminal=False)
        return framed(setting, headline, [advice], [story], played=f"you in seat {seat}")
    share = None if setting.for_score else game["win"][seat]
    yours = "" if share is None else "You win! " if share == 1 else "" if share else "You lose. "
    rows = [
        [
            moves[one["move"] - 1]["turn"],
            moves[one["move"] - 1]["text"],
            one["better"],
            _points(one["cost"]),
        ]
        for one in game["costly_moves"]
    ]
    costly = DataTable(
        ["Turn", "Your move", "The learned player's", "Points of chance lost"], rows, prose=True
    )
    sections = [
        *_sections(setting, game, seat),
        Section("Your costliest moves", [costly] * bool(rows)),
    ]
    return framed(
        setting, yours + outcome(setting, game), [], sections, played=f"you in seat {seat}"
    )


def _sections(setting: Setting, game: Mapping[str, Any], seat: int) -> list[Section]:
    moves, results = game["moves"], zip(game["players"], game["win"], game["score"], strict=True)
    seats = DataTable(
        ["Seat", "Player", *["Win"] * setting.has_winners, setting.score_name.capitalize()],
        [
            [number, player, *[win] * setting.has_winners, score]
            for number, (player, win, score) in enumerate(results)
        ],
    )
    caption = f"The course of the game. {outcome(setting, game)}"
    plot = Plot("course", caption, lambda: _course(setting, game))
    last = moves[-1]["picture"] if moves else None
    return [
        Section("At the start", _shown(game["opening"])),
        Section("The moves", [_story(moves, seat)]),
        Section("At the end", [*_shown(last), seats, plot]),
    ]


def _story(moves: Sequence[Mapping[str, Any]], seat: int) -> DataTable:
    """With a seat's chance of winning after each move, if that is known, and its largest swings."""
    columns, rows = (
        ["Turn", "Seat", "Move"],
        [[one["turn"], one["seat"], one["text"]] for one in moves],
    )
    if not (moves and "chance" in moves[0]):
        return DataTable(columns, rows, prose=True)
    chances = [one["chance"][seat] for one in moves]
    swings = [0.0, *(after - before for before, after in pairwise(chances))]
    least = max(LEAST_SWING, *sorted(map(abs, swings))[-MOST_SWINGS:][:1])
    for row, chance, swing in zip(rows, chances, swings, strict=True):
        mark = f"{'▲' if swing > 0 else '▼'} {_points(abs(swing))}" if abs(swing) >= least else ""
        row += [f"{chance:.0%}", mark]
    return DataTable([*columns, f"Seat {seat}'s chance", "Swing"], rows, prose=True)


def _points(share: float) -> str:
    return f"{100 * share:.0f}"


def _shown(picture: str | None) -> list[Block]:
    return [Picture(picture)] if picture else []


def _course(setting: Setting, game: Mapping[str, Any]) -> "Chart":
    """Each seat's chance of winning, or else its progress, or else the moves that it has made."""
    import numpy as np
    from matplotlib.ticker import MaxNLocator

    from reports.charts.common import chart

    moves = game["moves"]
    measured = bool(moves) and moves[0]["progress"] is not None
    label = "Progress" if measured else "Moves made"
    if moves and "chance" in moves[0]:
        lines, label = 100 * np.array([move["chance"] for move in moves]), "Chance of winning (%)"
    elif measured:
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
        axes.set(xlabel="Move", ylabel=label)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        figure.legend(loc="outside right center")
    return figure
