"""How often `playtests` is right about logs from bots of a known skill, and how fast it reads."""

import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import evenhand as eh
from benchmarks.timing import Measured
from evenhand.plans.plan import make_plan
from evenhand.studies.playtests import read_logs

PLAYS, LONG_LOG = 30, 100_000
SKILLS = (0.3, 0.5, 0.7, 0.9, 1.0)
FIVE_DICE = Path(__file__).parent.parent / "examples" / "five_dice"
TRIALS = (
    ("Pig", "pig", "greedy", 200, 3000),
    ("Protege", "protege", "greedy", 100, 2000),
    ("Five Dice", f"{FIVE_DICE}.py", f"{FIVE_DICE}_club.py:club", 60, 400),
)


def _calibration(title: str, game: str, player: str, logs: int, games: int) -> Iterator[Measured]:
    within, covered, differing, figures, untold = [], [], [], [], 0
    at_its_best = eh.run(game, player, games=games, seed=1, progress=False).seats.score.mean()
    for index in range(logs):
        skill = SKILLS[index % len(SKILLS)]
        true = f"{player}:skill={skill}"
        run = eh.run(game, true, games=PLAYS, seed=10_000 + index, jobs=1, progress=False)
        log = run.seats.merge(run.games.drop(columns="deal"))
        found = eh.playtests(game, log, true, games=games, seed=index, jobs=1, progress=False)
        table, fitted = found.table.set_index("figure"), found.to_dict()["skills"][0]["skill"]
        score = table.loc["score"]
        # Where every skill fits, the answer is the player that was given. Here that is the true
        # one, so take what someone who did not know the skill would have been told.
        untold += (is_open := (fitted["low"], fitted["high"]) == (0, 1))
        matched = at_its_best if is_open else score.matched
        within.append(bool(found.like) and score.people_low <= matched <= score.people_high)
        covered.append(fitted["low"] is not None and fitted["low"] <= skill <= fitted["high"])
        differing.append(not table.agrees.all())
        figures += list(~table.agrees)
    of_logs = f"of {logs} logs"
    yield Measured(
        f"{title}: the matched player's mean score is in the log's interval",
        100 * np.mean(within),
        f"% {of_logs}",
        at_least=90,
        detail=f"every skill fits {untold} of them",
    )
    yield Measured(
        f"{title}: the true skill is among those that fit",
        100 * np.mean(covered),
        f"% {of_logs}",
        at_least=90,
    )
    yield Measured(
        f"{title}: some figure falsely differs",
        100 * np.mean(differing),
        f"% {of_logs}",
        at_most=10,
        detail=f"{sum(figures)} of {len(figures):,} figures",
    )


def _long_logs() -> dict[str, str]:
    plays = [
        (play, ((1, 100 + play % 6, 1), (2, play % 100, 0))) for play in range(1, LONG_LOG + 1)
    ]
    rows = (
        f"{play},{seat},T{seat},{score},{win},{10 + play % 20}\n"
        for play, seats in plays
        for seat, score, win in seats
    )
    export = [
        {
            "uuid": str(play),
            "gameRefId": 1,
            "playerScores": [
                {"playerRefId": seat, "seatOrder": seat, "score": str(score), "winner": bool(win)}
                for seat, score, win in seats
            ],
        }
        for play, seats in plays
    ]
    player = '<player name="T{0}" startposition="{0}" score="{1}" win="{2}"/>'
    elements = (
        f'<play id="{play}"><item name="Pig"/><players>'
        + "".join(player.format(*seat) for seat in seats)
        + "</players></play>\n"
        for play, seats in plays
    )
    return {
        "csv": "play,seat,player,score,win,turns\n" + "".join(rows),
        "json": json.dumps({"games": [{"id": 1, "name": "Pig"}], "plays": export}),
        "xml": f"<plays>{''.join(elements)}</plays>",
    }


def _reading() -> Iterator[Measured]:
    with tempfile.TemporaryDirectory() as folder:
        for suffix, text in _long_logs().items():
            (file := Path(folder, f"plays.{suffix}")).write_text(text)
            began = time.process_time()
            logs = read_logs(make_plan("pig", "greedy"), file)
            yield Measured(
                f"Reading {sum(map(len, logs.plays.values())):,} plays as {suffix.upper()}",
                time.process_time() - began,
                "CPU seconds",
                at_most=10,
            )


def measure() -> Iterator[Measured]:
    yield from _reading()
    for trial in TRIALS:
        yield from _calibration(*trial)
