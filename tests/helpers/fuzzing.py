"""Runs random programs as Python and compiled, and compares them: `fuzzing.py COUNT [FIRST]`."""

import linecache
import sys
import warnings
from collections import Counter
from dataclasses import dataclass, field

from numba.core.errors import TypingError
from random_programs import PREAMBLE, random_program

from simulate.compiler import link, native
from simulate.compiler.operations.kinds import type_of
from simulate.model.variant import Variant
from simulate.play.setup import new_referee
from simulate.records.routine import NativeFault

DEALS, STARTS = 6, 47  # Each program is tried on so many deals, out of so many.
BATCH = 200
# Optimising is most of the cost, so only one batch in so many is compiled as a game is.
OPTIMISED_EVERY = 10


@dataclass
class Findings:
    counts: Counter = field(default_factory=Counter)
    wrong: list[str] = field(default_factory=list)
    refused: list[tuple[str, str]] = field(default_factory=list)
    replayed: list[str] = field(default_factory=list)
    answered: set[str] = field(default_factory=set)


def defined(source, scope, file):
    linecache.cache[file] = (len(source), None, source.splitlines(True), file)
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        exec(compile(source, file, "exec"), scope)
        return scope


def compile_together(sources, scope, findings, is_draft):
    """A routine that runs the program whose seed is in `case`, and the seeds that it knows."""
    kinds, seeds = (type_of(scope["GAME"].shape(scope["State"])),), []
    with link.building("fuzzing") as build:
        for seed, source in sources.items():
            try:
                build.unit(scope[f"program_{seed}"], kinds)
                seeds.append(seed)
            except TypingError as error:
                findings.refused.append((source, str(next(build.failures_behind(error))[0].error)))
        cases = "".join(f" if s.case == {seed}: program_{seed}(s)\n" for seed in seeds)
        defined(f"def entry(s):\n{cases} return 0", scope, "<entry>")
        return native.load(
            link.object_code(build.unit(scope["entry"], kinds), is_draft=is_draft), 1
        ), seeds


def outcome(function, state, start, seed):
    """The state's bytes afterwards, or Python's error, or None if compiled code raised."""
    state._block.bytes[:] = start
    state.case = seed
    try:
        function(state)
    except NativeFault:
        return None
    except Exception as error:
        return error
    return bytes(state._block.bytes)


def in_words(state, found):
    if not isinstance(found, bytes):
        return repr(found)
    state._block.bytes[:] = found
    # A variable that may hold a float keeps a whole 0 as one, and only a float's 0 has a sign.
    return f"{state} {state.chance.bits()}".replace("-0.0,", "0.0,").replace("-0.0]", "0.0]")


def dealt(referee, state, key):
    referee.deal(state, key)
    return bytes(state._block.bytes)


def compare(sources, is_draft=False, findings=None, helpers=""):
    """`sources` are by seed. A program may be refused, or left to Python, but never differ."""
    findings = findings or Findings()
    scope = defined(PREAMBLE + helpers, {"__name__": "fuzz"}, "<preamble>")
    for seed, source in sources.items():
        defined(source, scope, f"<program {seed}>")
    routine, seeds = compile_together(sources, scope, findings, is_draft)
    variant = Variant(scope["GAME"])
    referee, state = new_referee(variant), variant.new_state()
    findings.counts.update(programs=len(sources), compiled=len(seeds))
    starts = [dealt(referee, state, key) for key in range(STARTS)]
    for seed, deal in ((seed, deal) for seed in seeds for deal in range(DEALS)):
        start = starts[(seed * DEALS + deal) % STARTS]
        right = outcome(scope[f"program_{seed}"], state, start, seed)
        found = outcome(routine, state, start, seed)
        if found is None and isinstance(right, bytes):
            findings.replayed.append(sources[seed])
        elif found in (None, right) or in_words(state, found) == in_words(state, right):
            findings.counts["same answer" if found else "same error"] += 1
            findings.answered.update([sources[seed]] if found else [])
        else:
            both = f"Python: {in_words(state, right)}\nCompiled: {in_words(state, found)}"
            findings.wrong.append(sources[seed] + both)
    return findings


def main(count, first=0):
    findings = Findings()
    for start in range(first, first + count, BATCH):
        seeds = range(start, min(start + BATCH, first + count))
        is_draft, known = start // BATCH % OPTIMISED_EVERY > 0, len(findings.wrong)
        compare({seed: random_program(seed) for seed in seeds}, is_draft, findings)
        print(*findings.wrong[known : known + 1], sep="", end="\n" * (len(findings.wrong) > known))
        others = {"left to Python": len(findings.replayed), "wrong": len(findings.wrong)}
        print(dict(findings.counts) | others, flush=True)
    return bool(findings.wrong)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
