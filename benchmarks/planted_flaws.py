"""Whether quick reviews name the causes of flaws that were planted at random, and mend them.

A flaw is named if a medium or high finding accuses it first. It is mended if the proposed patch
takes away over half of its harm, as a player measures it who trained from another seed.

All of it takes about two hours of one core. `python -m benchmarks.planted_flaws 0 3 sound even`
runs only those cases and parts, and `--names` leaves out the measuring of patches.
"""

import random
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import evenhand as eh
from benchmarks.timing import Measured

EXAMPLES = Path(__file__).parent.parent / "examples"
GAMES = {name: str(EXAMPLES / f"{name}.py") for name in ("railways", "duel", "dominion", "plague")}
GAMES |= {"stalls": str(Path(__file__).with_name("games") / "stalls.py"), "pig": "pig"}
EVEN = [(GAMES["stalls"], 2 + seed % 2, seed) for seed in range(6)]
EVEN += [(str(EXAMPLES / "sealed_bids.py"), None, seed) for seed in range(4)]
BALANCE = ("seats", "labels", "matchups", "choices", "cards", "pairs", "paths")
OTHER_PLAYER = "learned:seed=5,effort=0.2"
OPTIONS: dict[str, Any] = {"jobs": 1, "progress": False}

Rules = dict[str, Any]


class Flaw(NamedTuple):
    name: str
    rules: Rules
    harm: Callable[[str, Rules], float]
    """From a game and its rules."""


def _barred(option: str) -> Callable[[str, Rules], float]:
    def harm(game: str, rules: Rules) -> float:
        seats = eh.run(game, "random", games=1, **OPTIONS).to_dict()["seats"]
        players = [f"{OTHER_PLAYER},never={option}", *[OTHER_PLAYER] * (seats - 1)]
        wins = eh.run(game, players, games=3000, seed=9, rules=rules, **OPTIONS).seats
        return float(1 / seats - wins[wins.player == players[0]].win.mean())

    return harm


def _drawn(card: str) -> Callable[[str, Rules], float]:
    def harm(game: str, rules: Rules) -> float:
        table = eh.cards(game, OTHER_PLAYER, games=20_000, seed=9, rules=rules, **OPTIONS).table
        return float(table.set_index("name").value[card])

    return harm


def _spread(column: str) -> Callable[[str, Rules], float]:
    def harm(game: str, rules: Rules) -> float:
        seats = eh.run(game, OTHER_PLAYER, games=6000, seed=9, rules=rules, **OPTIONS).seats
        wins = seats.groupby(column, observed=True).win.mean()
        return float(wins.max() - wins.min())

    return harm


def _sheet(name: str) -> pd.DataFrame:
    return pd.read_csv(EXAMPLES / f"{name}.csv")


def space_and_route(rng: random.Random) -> list[Flaw]:
    spaces, routes = _sheet("railways_spaces"), _sheet("railways_routes")
    cells = [(row, goods) for row in spaces.itertuples() for goods in ("timber", "iron")]
    space, goods = rng.choice([cell for cell in cells if getattr(*cell) > 1 and cell[0].room == 1])
    route = rng.choice(list(routes.itertuples()))
    name = f"{route.start}-{route.end}"
    return [
        Flaw(
            space.name,
            {f"{space.name}.{goods}": getattr(space, goods) + 5},
            _barred(f"place:{space.name}"),
        ),
        Flaw(name, {f"{name}.points": route.points + 10}, _barred(f"route:{name}")),
    ]


def _cheap_drawn(rng: random.Random) -> list[Flaw]:
    cards = rng.sample(list(_sheet("duel").query("cost >= 4").itertuples()), 2)
    return [Flaw(one.name, {f"{one.name}.cost": one.cost - 3}, _drawn(one.name)) for one in cards]


def _cheap_bought(rng: random.Random) -> list[Flaw]:
    name, cost = rng.choice([("Gold", 3), ("Laboratory", 2), ("Market", 2), ("Militia", 1)])
    return [Flaw(name, {f"{name}.cost": cost}, _barred(f"buy:{name}"))]


def _role(rng: random.Random) -> list[Flaw]:
    role = rng.choice(list(_sheet("plague_roles").itertuples()))
    return [Flaw(role.name, {f"{role.name}.actions": role.actions + 4}, _spread("job"))]


def _stall(rng: random.Random) -> list[Flaw]:
    name = f"Stall {(best := rng.randrange(8)) + 1}"
    return [Flaw(name, {"best": best, "bonus": rng.randint(1, 3)}, _barred(f"take:{name}"))]


def _turn_order(rule: str, values: Sequence[int]) -> Callable[[random.Random], list[Flaw]]:
    return lambda rng: [Flaw(rule.partition("[")[0], {rule: rng.choice(values)}, _spread("seat"))]


CASES = [
    *[("railways", space_and_route)] * 3,
    *[("duel", _cheap_drawn)] * 3,
    *[("dominion", _cheap_bought)] * 3,
    *[("plague", _role)] * 3,
    *[("stalls", _stall)] * 2,
    ("duel", _turn_order("extra_cards", (5, 6, 7))),
    ("pig", _turn_order("head_start", (20, 25, 30))),
    ("stalls", _turn_order("purse[0]", (2, 3))),
    ("stalls", _turn_order("purse[1]", (2, 3))),
]


def flaws_in(case: int) -> list[Flaw]:
    return CASES[case][1](random.Random(case))


def _accused(findings: Sequence[dict[str, Any]]) -> set[str]:
    grave = [one for one in findings if one["severity"] != "low"]
    return {one["about"][0].partition("[")[0] for one in grave if one["about"]}


def _review(game: str, seed: int = 1, **options: Any) -> dict[str, Any]:
    return dict(eh.report(game, quick=True, seed=seed, **options, **OPTIONS).to_dict())


@cache
def _turns(game: str, *rules: tuple[str, Any]) -> float:
    played = eh.run(game, OTHER_PLAYER, games=1000, seed=9, rules=dict(rules), **OPTIONS)
    return float(played.games.turns.mean())


def _planted(cases: Sequence[int], names_only: bool) -> Iterator[Measured]:
    named, mended, lengths = list[bool](), list[bool](), [0.0]
    for case in cases:
        game, flaws = GAMES[CASES[case][0]], flaws_in(case)
        rules = {name: value for flaw in flaws for name, value in flaw.rules.items()}
        found = _review(game, rules=rules)
        findings, changes = found["findings"], found["patch"]
        named += (own := [flaw.name in _accused(findings) for flaw in flaws])
        detail = f"{CASES[case][0]}, {rules}; accused {sorted(_accused(findings))}; patch {changes}"
        yield Measured(f"Case {case}", sum(own), f"of {len(flaws)} named", detail=detail)
        if changes and not names_only:
            sizes = [
                [flaw.harm(game, one) for one in ({}, rules, rules | changes)] for flaw in flaws
            ]
            harm, left = (sum(max(size[at] - size[0], 0) for size in sizes) for at in (1, 2))
            mended.append(left < harm / 2)
            lengths.append(
                abs(_turns(game, *(rules | changes).items()) / _turns(game, *rules.items()) - 1)
            )
            yield Measured("Its harm that the patch leaves", left / (harm or 1), "of it")
    is_whole = len(cases) == len(CASES)
    yield Measured("Causes named", sum(named), f"of {len(named)}", 20 if is_whole else None)
    if mended:
        yield Measured("Patches that mend", sum(mended), f"of {len(mended)}", 0.8 * len(mended))
        yield Measured("The most that one changes the length", max(lengths), "of it", at_most=0.2)


def _sound() -> Iterator[Measured]:
    """Each game without any flaw that was planted in it."""
    for name, game in GAMES.items():
        cases = [case for case, (own, _) in enumerate(CASES) if own == name]
        planted = {flaw.name for case in cases for flaw in flaws_in(case)}
        accused = _accused(_review(game)["findings"])
        detail = f"accused {sorted(accused)}"
        yield Measured(
            f"Still accused in {name}",
            len(planted & accused),
            f"of {len(planted)}",
            at_most=0,
            detail=detail,
        )


def _even() -> Iterator[Measured]:
    alarms = [
        [
            one["text"]
            for one in _review(game, seed, seats=seats)["findings"]
            if one["topic"] in BALANCE and one["severity"] != "low"
        ]
        for game, seats, seed in EVEN
    ]
    detail = " ".join(texts[0] for texts in alarms if texts)
    yield Measured(
        "Even games with an alarm",
        sum(map(bool, alarms)),
        f"of {len(EVEN)}",
        at_most=1,
        detail=detail,
    )


def measure(words: Sequence[str] = ()) -> Iterator[Measured]:
    is_all = not {*words} - {"--names"}
    if cases := range(len(CASES)) if is_all else [int(word) for word in words if word.isdigit()]:
        yield from _planted(cases, "--names" in words)
    for name, part in (("sound", _sound), ("even", _even)):
        yield from part() if is_all or name in words else ()


if __name__ == "__main__":
    for row in measure(sys.argv[1:]):
        print(f"{row.what}: {row.value:.3g} {row.unit}  {row.detail}", flush=True)
