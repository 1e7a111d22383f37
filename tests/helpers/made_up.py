"""Made-up tables with known answers, shaped as the engine gives them."""

import numpy as np
import pandas as pd

from evenhand.studies.run import Run
from reports.stats.setting import Setting
from reports.stats.tally import Tally

MARKUP = "<script>window.ran=1</script>[bold]$x^$ \x1b[31m 龍"


def setting(**changes):
    seats = changes.get("seats", len(changes.get("players", "ab")))
    fields = {
        "game": "duel",
        "title": "Duel",
        "credit": "Duel is a made-up game.",
        "seats": seats,
        "players": ("greedy",) * seats,
        "seed": 1,
        "rules": {"target": 15, "overshoot": "illegal"},
        "rule_notes": [
            {"name": "target", "default": 20, "source": "stated", "meaning": "Chips to win."},
            {
                "name": "overshoot",
                "default": "illegal",
                "source": "interpreted",
                "meaning": "What happens to a card that would take a pile past the target.",
            },
        ],
        "assumptions": [{"source": "invented", "text": "An empty deck is shuffled again."}],
        "ends": ("points", "knockout"),
        "metrics": {"redraws": "Turns on which a seat was stuck."},
        "command": "evenhand run duel -n 1000 --seed 1 --set target=15",
    }
    return Setting(**fields | changes)


def tables(setting, deals=1000, chances=None, unfinished=0.0, ties=0.0, luck=0.0, seed=1):
    """Sides win by `chances`. A share `luck` of deals go to one side in every rotation."""
    rng = np.random.default_rng(seed)
    each, sides = setting.rotations, np.array(setting.sides)
    count, teams = deals * each, len(setting.teams)
    if setting.cooperative:
        win = np.repeat(rng.random((count, 1)) < (chances or 0.5), setting.seats, 1).astype(float)
    else:
        fated = np.repeat(rng.choice(teams, deals, p=chances), each)
        fresh = rng.choice(teams, count, p=chances)
        winner = np.where(np.repeat(rng.random(deals) < luck, each), fated, fresh)
        win = (winner[:, None] == sides).astype(float)
        win[rng.random(count) < ties] = 1 / teams
    cut = rng.random(count) < unfinished
    score = rng.poisson(2 + win[:, :1] if setting.cooperative else 2 + win) + np.zeros_like(win)
    win[cut] = np.nan
    end = np.where(cut, len(setting.ends) - 1, rng.random(count) < 0.3)
    games = pd.DataFrame(
        {
            "game": np.arange(count),
            "deal": np.arange(count) // each,
            "turns": np.where(cut, 200, 8 + rng.negative_binomial(6, 0.2, count)),
            "end": pd.Categorical.from_codes(end, setting.ends),
            **{name: rng.gamma(9, 20, count) for name in setting.metrics},
        }
    )
    order = np.array([setting.strategies.index(player) for player in setting.players])
    players = np.tile(np.concatenate([np.roll(order, turn) for turn in range(each)]), deals)
    seats = pd.DataFrame(
        {
            "game": np.repeat(np.arange(count), setting.seats),
            "seat": np.tile(np.arange(setting.seats), count),
            "player": pd.Categorical.from_codes(players, setting.strategies),
            "win": win.ravel(),
            "score": score.ravel(),
        }
    )
    for label in setting.labels:
        codes = rng.integers(-1, 3, len(seats))
        seats[label["name"]] = pd.Categorical.from_codes(codes, ["red", "blue", "green", "unused"])
    return games, seats


def tally(setting, **options):
    return Tally.of(setting, *tables(setting, **options))


def run(setting, **options):
    return Run(setting, *tables(setting, **options))


def marked_up():
    """A run with markup, mathematics and control codes wherever a user's text can go."""
    odd = setting(
        title=MARKUP,
        credit=MARKUP,
        players=(MARKUP, "W" * 90),
        rotations=2,
        ends=(MARKUP, "other"),
        metrics={"=1+1": MARKUP},
        labels=[{"name": MARKUP, "chosen": True}],
        assumptions=[{"source": "invented", "text": MARKUP}],
        score_name=MARKUP,
        command=f"evenhand run {MARKUP} {'x' * 200}",
    )
    return run(odd, deals=200)
