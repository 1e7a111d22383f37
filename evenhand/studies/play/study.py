"""Seating a person among the bots, keeping the game, and telling it afterwards."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any, Self

import pandas as pd

from evenhand.execution.lifecycle import Study
from evenhand.execution.transcript import MoveWriter, Transcript, chances_for
from evenhand.plans.plan import GameName, Plan, Players, bots_for
from evenhand.storage.checkpoint import MOVES
from evenhand.storage.result import Result, Saved
from evenhand.storage.saving import Folder
from evenhand.studies.play.coaching import costly_moves
from evenhand.studies.play.dialogue import Dialogue, say
from evenhand.studies.play.sitting import Sitting
from reports.documents.document import Document
from reports.documents.replay import play_document
from reports.stats.setting import UNFINISHED, Setting
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError
from simulate.model.lists import Lists
from simulate.model.moves import Move
from simulate.model.table import UNFINISHED as CUT_OFF
from simulate.values import Between, checked, plain
from strategies.catalog import RANDOM, quick_strategy


def play(
    game: GameName,
    players: Players = None,
    *,
    seat: int = 0,
    role: int | None = None,
    seed: int | None = None,
    games: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: Sheets = None,
    lists: Lists | None = None,
    rotate: bool = True,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Play:
    """Play one game yourself, in `seat`, by typing your moves.

    `players` is one strategy for all other seats, or one for each. With `role`, you play only that
    role of your seat. With `out`, the game is kept after every move, and the same call goes on.
    """
    with Study(
        "play",
        locals(),
        playable=False,
        keeps_checkpoint=True,
        uses_cluster=False,
        quick_player=True,
    ) as study:
        if study.games not in (None, 1):
            raise InputError("`play` plays one game. For another, give another --seed.")
        plan, seat = _seated(study.plan, seat)
        if role is not None:
            role = checked("role", role, int, Between(0, plan.game.roles - 1))
        runner = study.start({"seat": seat, "role": role}, plan)
        sitting, checkpoint = Sitting(runner, plan, seat, role), runner.checkpoint
        saved = checkpoint.get(MOVES) or ()
        sitting.go_through([Move(plan.game.kinds(kind), *rest) for kind, *rest in saved])
        dialogue = Dialogue(
            sitting,
            lambda: checkpoint.put(MOVES, [list(map(int, one.move)) for one in sitting.made]),
        )
        for doubt in plan.doubts:
            say(f"Note: {doubt}")
        dialogue.play()
        setting = study.setting(seat=seat or None, role=role)
        story = _whole_game(sitting) if sitting.state.over else _so_far(sitting, dialogue.told)
        return study.finish(Play(setting, study.asked, story))


def _seated(plan: Plan, seat: object) -> tuple[Plan, int]:
    """The plan with a bot in the person's seat too, for hints and for its other roles."""
    rivals = list(plan.entrants)
    seats = plan.seats or (len(rivals) + 1 if len(rivals) > 1 else plan.game.usual_seats)
    seats = replace(plan, seats=seats, entrants=plan.entrants[:1]).variant.seats
    at: int = checked("seat", seat, int, Between(0, seats - 1))
    if len(rivals) not in (1, seats - 1):
        raise InputError(
            f"{len(rivals)} players were given for the {seats - 1} other seats. "
            "Give one for all, or one for each."
        )
    helper = rivals[0]
    if helper.strategy is RANDOM:
        name = quick_strategy(plan.game)
        name = "search" if name == "random" else name
        helper = bots_for(plan.game, name)[0]
    rivals = rivals * (seats - 1) if len(rivals) == 1 else rivals
    return replace(plan, entrants=(*rivals[:at], helper, *rivals[at:]), rotate=False), at


def _players(sitting: Sitting) -> list[str]:
    bots = enumerate(sitting.plan.match.bots)
    return ["you" if seat == sitting.seat else bot.name for seat, bot in bots]


def _whole_game(sitting: Sitting) -> dict[str, Any]:
    """With the secrets open."""
    plan, state, referee = sitting.plan, sitting.state, sitting.worker.referee
    chances = chances_for(plan)
    writer = MoveWriter(plan.variant, chances)
    for before, move, _ in sitting.made:
        writer.note(referee, before, move)
    writer.note(referee, state, None)
    seats, is_cut_off = range(plan.variant.seats), state.end == CUT_OFF
    transcript = Transcript(
        0,
        _players(sitting),
        writer.opening,
        writer.moves,
        state.turns,
        UNFINISHED if is_cut_off else plain(plan.game.ends(state.end)),
        [None if is_cut_off else referee.win(state, seat) for seat in seats],
        [referee.score(state, seat) for seat in seats],
    )
    costly = costly_moves(sitting, chances) if chances else []
    return {"over": True, **asdict(transcript), "costly_moves": costly}


def _so_far(sitting: Sitting, told: list[str | None]) -> dict[str, Any]:
    """Only what the person saw, as the game may be taken up again."""
    moves = [
        {"seat": one.before.to_move, "text": text, "turn": one.before.turns}
        for one, text in zip(sitting.made, told, strict=True)
        if text is not None
    ]
    return {
        "over": False,
        "players": _players(sitting),
        "moves": moves,
        "turns": sitting.state.turns,
    }


class Play(Result):
    """A game that a person played, to its end or not."""

    _study = "play"

    def __init__(self, setting: Setting, options: Mapping[str, Any], story: dict[str, Any]) -> None:
        super().__init__(setting, options)
        self._story = story

    @property
    def table(self) -> pd.DataFrame:
        """A row a move: turn, seat, text."""
        return pd.DataFrame(self._story["moves"], columns=["turn", "seat", "text"])

    def _json(self) -> dict[str, Any]:
        return {"games": 1, "seat": self._options["seat"], **self._story}

    def _document(self) -> Document:
        return play_document(self._setting, self._story, self._options["seat"])

    def _state(self) -> dict[str, Any]:
        return self._story

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        story = saved.state | {"moves": list(saved.state["moves"])}
        return cls(saved.setting, saved.options, story)
