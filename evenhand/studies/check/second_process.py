"""The check that a seed gives the same games in another process, whose sets have another order."""

import ast
import linecache
import os
import pickle
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from evenhand.execution.packing import pack, unpack
from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan
from evenhand.studies.check.played import RECORDED_MOVES, PlayedGames, Position
from evenhand.studies.check.repeats import first_difference, first_split
from evenhand.studies.check.tracing import Line, start_of
from simulate.errors import InputError
from simulate.play.columns import Columns

# A set of two has the same order in half of all processes, so code with a set gets more tries.
PROCESSES, PROCESSES_IF_SETS = 1, 6
BATCHES, BATCHES_IN_PYTHON = 12, 4
START = "import sys; sys.path[:] = sys.argv[2:]; import {0}; {0}.answer(sys.argv[1])"


def repeats_elsewhere(all_played: Sequence[PlayedGames], options: Mapping[str, Any]) -> None:
    """`options` are those of `make_plan`, so that the other process reads each file afresh."""
    first = all_played[0]
    all_played = [one for one in all_played if one.variant.seats == first.variant.seats]
    sets = _lines_with_sets(first)
    requests = [
        (
            {**options, "seed": one.plan.seed, "seats": one.variant.seats}
            | ({} if options["players"] else {"players": one.plan.entrants[0].name}),
            one.results[: BATCHES if one.is_compiled else BATCHES_IN_PYTHON],
            not one.runner.program(one.plan).loop,
        )
        for one in all_played
    ]
    seeds = [str(seed) for seed in range(1, 9) if str(seed) != os.environ.get("PYTHONHASHSEED")]
    for hash_seed in seeds[: PROCESSES_IF_SETS if sets else PROCESSES]:
        try:
            answers = _ask(requests, hash_seed)
        except InputError as reason:
            first.warn(f"The games were not repeated in a second process. {reason}")
            return
        for played, theirs in zip(all_played, answers, strict=True):
            if theirs:
                _fail(played, theirs, sets)


def _ask(requests: object, hash_seed: str) -> list[list[Position]]:
    with TemporaryDirectory() as folder:
        file = Path(folder, "games")
        file.write_bytes(pack(requests))
        done = subprocess.run(
            [sys.executable, "-c", START.format(__name__), file, *sys.path],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        if done.returncode:
            last_line = done.stderr.strip().rpartition("\n")[2]
            raise InputError(f"It stopped with status {done.returncode}. {last_line}")
        return pickle.loads(file.read_bytes())  # type: ignore[no-any-return]


def answer(file: str) -> None:
    """In the second process: write down, for each plan, the first game that ends otherwise."""
    answers = [_first_other_game(*request) for request in unpack(Path(file).read_bytes())]
    Path(file).write_bytes(pickle.dumps(answers))


def _first_other_game(
    options: dict[str, Any], batches: list[Columns], interpreted: bool
) -> list[Position]:
    with Runner(1, False, interpreted=interpreted) as runner:
        played = PlayedGames(runner, make_plan(**options))
        worker = played.worker()
        for batch in batches:
            index = first_difference(batch, played.batch(worker, batch.first_game, len(batch)))
            if index is not None:
                positions = played.record([index], RECORDED_MOVES)
                for position in positions:
                    position.before = None  # Too long a chain to pickle.
                return positions
    return []


def _fail(played: PlayedGames, theirs: list[Position], sets: list[Line]) -> None:
    ours = played.record([theirs[0].index], RECORDED_MOVES)
    split = None
    if len(ours[0].table) == len(theirs[0].table):
        split = first_split(played, ours, theirs, "here", "there")
    what = "The same seed gave another game in a second process"
    what += f": {split[0]}." if split else "."
    advice = (
        "The order of a set of text changes from one process to the next: sort it, or use a list."
        if sets
        else "Does the game depend on a set's order, `hash`, the time, or luck drawn on import?"
    )
    raise played.failure(f"{what} {advice}", split[1] if split else ours[0].index, *sets[:1])


def _lines_with_sets(played: PlayedGames) -> list[Line]:
    """Where the files of the game and its players make a set, other than to ask what is in it."""
    game = played.game
    functions = [game.play or game.set_up, game.play or game.apply, game.prepare]
    functions += [bot.strategy.function for bot in played.plan.entrants]
    found = []
    for file in dict.fromkeys(line.file for line in map(start_of, functions) if line):
        nodes = list(ast.walk(ast.parse("".join(linecache.getlines(file)))))
        asked = [one for node in nodes if isinstance(node, ast.Compare) for one in node.comparators]
        numbers = {
            node.lineno
            for node in nodes
            if isinstance(node, ast.Set | ast.SetComp | ast.Call) and node not in asked
            if not isinstance(node, ast.Call) or ast.unparse(node.func) in ("set", "frozenset")
        }
        found += [Line(file, number) for number in sorted(numbers)]
    return found
