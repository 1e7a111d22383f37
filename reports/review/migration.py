"""The saved evidence of release 0.1, whose keys were words, in today's form."""

import re
from typing import Any

from reports.review.evidence import Part, Reason

Json = dict[str, Any]

_RUNS = {
    "main": Part.MAIN,
    "skill .+": Part.SKILL,
    "rung .+": Part.LADDER,
    r"seats \d+": Part.SIZES,
    r"seats \d+ random": Part.RANDOM_SIZES,
    "remedy .+": Part.REMEDY,
    "habit-check": Part.HABIT_CHECK,
}
_SKIPPED = {
    "The game has no cards.": (Part.CARDS, Reason.NO_CARDS),
    "The game has no `progress`": (Part.DRAMA, Reason.NO_PROGRESS),
    "All seats are on one side": (Part.DRAMA, Reason.ONE_SIDE),
    "The game has one kind": (Part.HABITS, Reason.ONE_KIND_OF_MOVE),
    "The players were given": (Part.HABITS, Reason.HAS_HABIT),
    "The game has only one": (Part.SIZES, Reason.ONE_SIZE),
    "These rules allow": (Part.SIZES, Reason.ONE_SIZE_ALLOWED),
    "No rule is marked": (Part.LEVELS, Reason.NO_HARDER_RULE),
    "The game has no rule": (Part.REMEDY, Reason.NO_COMPENSATING_RULE),
    "No seat is shown": (Part.REMEDY, Reason.SEATS_EVEN),
    "No interpreted rule": (Part.READINGS, Reason.NO_READINGS),
}
_UNPLAYED = {
    "The strength of the cards()": Part.CARDS,
    "Lead changes()": Part.DRAMA,
    "The levels()": Part.LEVELS,
    "The half-win (.+) at every table": Part.HALF_WIN,
    "The win rate against (.+)": Part.DIAL,
    "The order of the levels at (.+) seats": Part.LEVEL_ORDER,
    "The habits()": Part.HABITS,
    "Pairs of habits()": Part.HABIT_PAIRS,
    "The best habit against (search)": Part.HABIT_CHECK,
    "Games of (.+)": Part.LADDER,
    "The reading (.+)": Part.READINGS,
    "(?:The search for the best|Another value of) (.+)": Part.REMEDY,
    "The game with (.+) in every seat": Part.SKILL,
    r"A table of (\d+)": Part.SIZES,
    r"A table of (\d+) random players": Part.RANDOM_SIZES,
}


def migrated(old: Json) -> Json:
    numbers = {key: number for number, key in enumerate(old["runs"])}
    commands, grids = old["commands"], old["grids"]

    def grid(key: str) -> Json | None:
        if key not in grids:
            return None
        setting, points = grids[key]
        # A point's seating was given as its differences from its grid's setting.
        points = [
            at | {"seating": setting | at["seating"]} if "seating" in at else at for at in points
        ]
        return {"setting": setting, "points": points} | margin

    def change(key: str) -> Json:
        found = old["comparisons"][key]
        return {"comparison": found | margin, "command": _command(found["base"]["command"])}

    margin = {"margin": old["margin"]}
    evidence: Json = margin | {
        "setting": {},
        "runs": [
            {
                "number": numbers[key],
                "part": _match(_RUNS, key)[0],
                "tally": sums | {"setting": setting},
                "command": _command(setting["command"]),
            }
            for key, (setting, sums) in old["runs"].items()
        ],
        "size_sweep": commands.get("sizes", ""),
        "remedies": [
            {
                "rule": key.split()[1],
                "uneven": numbers[key.split(" ", 2)[2]],
                "grid": grid(key),
                "confirmed": numbers.get(key),
            }
            for key in grids
            if key.startswith("remedy ")
        ],
        "difficulty": {
            "levels": grid("levels"),
            "dial": grid("dial"),
            "half_wins": old["tippings"],
            "orders": [
                change(key) | {"values": {key.split()[1]: key.split(" ", 3)[3]}}
                for key in old["comparisons"]
                if key.startswith("order ")
            ],
            "even_odds": old["even_odds"],
        },
        "drama": _drama(old["drama"]),
        "stories": old["stories"],
        "readings": [
            {
                "change": change(f"reading {name}") | {"values": dict([name.split("=", 1)])},
                "repeat": _repeat(again, numbers),
            }
            for name, (_, again) in old["readings"].items()
        ],
        "skipped": dict(
            skip
            for text in old["skipped"].values()
            for start, skip in _SKIPPED.items()
            if text.startswith(start)
        ),
        "unplayed": [_unplayed(*one) for one in old["unplayed"]],
    }
    if old["cards"]:
        evidence["cards"] = {
            "strengths": old["cards"]["main"],
            "command": _command(commands["cards"]),
            "casual": old["cards"].get("other"),
            "luck": old["luck"],
        }
    if old["probing"]:
        evidence["habits"] = {
            "screen": old["probing"],
            "command": _command(commands["habits"]),
            "confirmed": old["follow_up"],
            "tournament": commands.get("habit-check", ""),
        }
    return evidence


def _match(parts: dict[str, Part], text: str) -> tuple[Part, re.Match[str]]:
    for pattern, part in parts.items():
        if found := re.fullmatch(pattern, text, re.DOTALL):
            return part, found
    raise ValueError(f"No part of a review is called {text!r}.")


def _command(line: str) -> Json:
    stem, _, games = line.rpartition(" -n ")
    return {"stem": stem, "games": int(games)}


def _drama(old: Json | None) -> Json | None:
    if old is None:
        return None
    changes, steady, *stages = old["sums"]
    return {"games": old["games"], "changes": changes, "steady": steady, "leader_wins": stages}


def _repeat(old: Json, numbers: dict[str, int]) -> Json:
    return {
        "runs": {numbers[key]: sums | {"setting": own} for key, (own, sums) in old["runs"].items()},
        "cards": old["cards"].get("main"),
        "habits": old["probing"],
        "drama": _drama(old["drama"]),
    }


def _unplayed(text: str, command: str) -> Json:
    what, _, error = text.partition(" makes the game fail. ")
    part, found = _match(_UNPLAYED, what.removesuffix(": the budget had no room."))
    return {"part": part, "subject": found[1], "command": command, "error": error}
