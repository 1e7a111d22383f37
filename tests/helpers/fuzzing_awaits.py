"""Plays random games with `await` in the engine and as Python's own coroutines, and compares them.

Run as `fuzzing_awaits.py COUNT [FIRST [EVERY]]`. One game in EVERY is also compiled.
"""

import gc
import linecache
import sys
from collections import Counter
from random import Random

from random_coroutines import PREAMBLE, random_game

import evenhand as eh
from evenhand.studies.check.native import NativeGame
from simulate.model.coroutines.frames import PAUSED
from simulate.model.variant import Variant
from simulate.play.setup import new_moves, new_referee

DEALS, MOST_MOVES = 3, 60
OVER = "an error after the end"  # A NativeGame lets it pass.


def defined(source, scope, file):
    linecache.cache[file] = (len(source), None, source.splitlines(True), file)
    exec(compile(source, file, "exec"), scope)
    return scope


def game_of(play, scope):
    """With the records of the PREAMBLE. The score is the trace of all that was noted."""
    parts = {name.lower(): scope[name] for name in ("State", "Rules", "DECK")}
    kinds, ends, score = scope["Kind"], scope["End"], scope["score"]
    return eh.Game(name="random", seats=3, kinds=kinds, ends=ends, play=play, score=score, **parts)


def preamble():
    score = "\ndef score(state, rules, seat):\n    return state.trace\n"
    return defined(PREAMBLE + score, {"__name__": "fuzz"}, "<preamble of games>")


def course(variant, referee, state, key, spare=None):
    """The moves and the table at each choice, and then the class of any error.

    With a `spare` state each move is made on a copy, so all that matters must be in the bytes.
    """
    rng, steps, moves = Random(key), [], new_moves(variant.game)
    paused = variant.layout.shape.fields[PAUSED]
    try:
        referee.deal(state, key)
        while len(steps) < MOST_MOVES:
            moves.clear()
            if not state.over:
                referee.list_moves(state, moves)
            table = state._block.bytes[: variant.layout.size]
            fields = (
                bytes(table[: paused.offset]),
                bytes(table[paused.offset + paused.shape.size :]),
            )
            steps.append((tuple(moves), list(map(list, variant.piles(state))), fields))
            if state.over:
                break
            if spare:
                referee.copy(state, spare)
                state, spare = spare, state
            referee.apply(state, rng.choice(moves))
    except Exception as error:
        steps.append(
            OVER if state.over else NameError if isinstance(error, NameError) else type(error)
        )
    return steps


def compared(game, deals=DEALS):
    """How a game went in both forms: "same", "same error", or "WRONG" and where."""
    variant, verdict = Variant(game), "same"
    native, referee = NativeGame(variant), new_referee(variant)
    for key in range(deals):
        right = course(variant, native.referee, native.state, key)
        found = course(variant, referee, variant.new_state(), key, variant.new_state())
        if found[-1] is OVER:
            right[-1] = OVER
        if found != right:
            at = next(n for n in range(MOST_MOVES + 1) if right[n : n + 1] != found[n : n + 1])
            both = (f"{steps[at : at + 1]!s:.200}" for steps in (right, found))
            return f"WRONG in deal {key}, at move {at}: {' against '.join(both)}"
        verdict = verdict if isinstance(right[-1], tuple) else "same error"
    return verdict


def compiled(game):
    """Whether compiled play gives the same scores as interpreted play."""
    fast, slow = (
        eh.run(game, games=20, seed=1, jobs=1, interpreted=mode) for mode in (False, True)
    )
    if not fast.seats.equals(slow.seats):
        return "WRONG when compiled"
    notes = [note for note in fast.to_dict()["notes"] if "compile" in note]
    return f"left to Python: {notes[0]}" if notes else "compiled"


def verdicts(seeds, compile_every=0):
    """Each seed and a verdict. A game may be refused, but must never differ."""
    shared = preamble()
    for seed in seeds:
        scope = defined(random_game(seed), dict(shared), file := f"<game {seed}>")
        try:
            game = game_of(scope[f"play_{seed}"], scope)
        except eh.InputError as refusal:
            yield seed, f"refused: {refusal}"
            continue
        yield seed, (verdict := compared(game))
        if compile_every and seed % compile_every == 0 and verdict == "same":
            try:
                yield seed, compiled(game)
            except eh.PlayError:
                yield seed, "same error"
        del linecache.cache[file]


def main(count, first=0, compile_every=250):
    counts = Counter()
    for seed, verdict in verdicts(range(first, first + count), compile_every):
        counts[verdict.partition(":")[0].partition(" in ")[0]] += 1
        gc.collect()
        gc.freeze()  # Each game's layouts stay cached, and need not be searched again.
        if not verdict.startswith("same") and verdict != "compiled":
            print(f"Game {seed}: {verdict}", flush=True)
        if (seed + 1) % 500 == 0:
            print(dict(counts), flush=True)
    print(dict(counts))
    return any(name.startswith("WRONG") for name in counts)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
