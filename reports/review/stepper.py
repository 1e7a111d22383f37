"""Games that can be stepped through in the page, with buttons, a slider or the keyboard."""

import math
from collections.abc import Mapping
from typing import Any

from reports.charts.palette import COLOURS
from reports.documents.document import Block, Command, Embed, Section
from reports.documents.replay import outcome
from reports.review.answer import why_not
from reports.review.evidence import Evidence, Part
from reports.stats.figures import side_name
from reports.stats.setting import Setting
from reports.text.wording import count, visible

TITLES = {
    "typical": "A typical game",
    "longest": "The longest game",
    "comeback": "The biggest comeback",
}


def stories_section(evidence: Evidence) -> Section:
    blocks: list[Block] = []
    for name, story in evidence.stories.items():
        blocks += [_stepper(name, evidence.setting, story), Command(story["command"])]
    if "comeback" not in evidence.stories:
        reason = "No winner was ever behind." if evidence.drama else why_not(evidence, Part.DRAMA)
        blocks.append(f"There is no comeback to show. {reason}")
    return Section("Step through a game", blocks)


def _stepper(name: str, setting: Setting, story: Mapping[str, Any]) -> Embed:
    from reports.render.page import render

    title, moves, ending = TITLES[name], story["moves"], outcome(setting, story)
    chances = _by_side(setting, moves, "chance")
    frames = [
        {
            "place": "Before the first move",
            "text": "",
            "chance": "",
            "turn": 0,
            "picture": _lines(story["opening"]),
        }
    ]
    for step, (before, move) in enumerate(zip([None, *moves], moves, strict=False)):
        skipped = move["number"] - (before["number"] if before else 0) - 1
        place = f"Move {move['number']:,} of {moves[-1]['number']:,} · turn {move['turn']:,}"
        frames.append(
            {
                "place": place + f" · {count(skipped, 'move')} left out" * bool(skipped),
                "text": f"Seat {move['seat']}: {visible(move['text'])}",
                "chance": " · ".join(
                    f"{side_name(setting, team[0])}: {line[step]:.0%}"
                    for team, line in zip(setting.teams, chances, strict=False)
                ),
                "turn": move["turn"],
                "picture": _lines(move["picture"]),
            }
        )
    rows = max(str(frame["picture"]).count("\n") + bool(frame["picture"]) for frame in frames)
    html = render(
        "stepper.html",
        name=name,
        title=title,
        ending=ending,
        frames=frames,
        rows=rows,
        measure="Chance of winning" if chances else "Progress",
        courses=_courses(setting, chances or _by_side(setting, moves, "progress"), bool(chances)),
    )
    return Embed(html, f"{title}, of index {story['index']:,}. {ending}", 420 + 21 * rows)


def _lines(picture: str | None) -> str:
    return "\n".join(map(visible, (picture or "").expandtabs().splitlines()))


def _by_side(setting: Setting, moves: list[dict[str, Any]], key: str) -> list[list[float]]:
    """Each side's figure after each move, or nothing unless every move has one for each seat."""
    rows = [move.get(key) or [None] for move in moves]
    if not rows or not all(v is not None and math.isfinite(v) for row in rows for v in row):
        return []
    return [[max(row[seat] for seat in team) for row in rows] for team in setting.teams]


def _courses(setting: Setting, lines: list[list[float]], are_shares: bool) -> list[dict[str, str]]:
    """Each side's figures as the points of a line, in a box of 100 by 100."""
    if not lines:
        return []
    low, high = (0, 1) if are_shares else (min(map(min, lines)), max(map(max, lines)))
    return [
        {
            "name": side_name(setting, team[0]),
            "colour": COLOURS[place % len(COLOURS)],
            "dashes": ("none", "6 3", "2 3")[place % 3],
            "points": " ".join(
                f"{100 * step / len(line):.1f},{96 - 92 * (value - low) / (high - low or 1):.1f}"
                for step, value in enumerate([line[0], *line])
            ),
        }
        for place, (team, line) in enumerate(zip(setting.teams, lines, strict=True))
    ]
