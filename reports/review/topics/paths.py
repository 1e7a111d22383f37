"""Are there several ways to win, and does one dominate?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from reports.documents.document import Block, Cell, Command, DataTable, Plot, Section
from reports.review.answer import Answer, Telling, share, small_plot, with_players
from reports.review.evidence import Evidence
from reports.review.finding import Finding, less
from reports.stats.estimates import Estimate
from reports.stats.setting import Setting
from reports.text import goals
from reports.text.wording import listed

QUESTION = "Are there several ways to win?"
VIABLE, DOMINANT = 0.075, 0.15  # Behind the best, in wins.


@dataclass(frozen=True)
class Path:
    name: str
    options: list[str]
    """What it takes more than the others do."""
    share: Estimate
    seen: Estimate
    """The result of the seats that happened to follow it."""
    committed: Estimate = field(default_factory=Estimate)
    """That of a seat that gave up what marks the other paths, and adapted to that."""
    command: str = ""

    @property
    def win(self) -> Estimate:
        return self.committed if self.committed.known else self.seen


@dataclass(frozen=True)
class Paths:
    paths: list[Path]


def _behind(evidence: Evidence, paths: Sequence[Path]) -> tuple[Path | None, dict[str, Estimate]]:
    """The best of those that were tested, and how far each trails it, in wins."""
    sign, tested = evidence.setting.sign, [path for path in paths if path.committed.known]
    if len(tested) < 2:
        return None, {}
    best = max(tested, key=lambda path: sign * path.committed.value)
    others = (path for path in tested if path is not best)
    return best, {
        one.name: less(best.committed, one.committed).scaled(sign / evidence.scale)
        for one in others
    }


def _plot(setting: Setting, paths: Sequence[Path], title: str, marked: Sequence[str]) -> Plot:
    rows, axis = [(path.name, path.win) for path in paths], goals.result_heading(setting)
    return small_plot(
        title, rows, f"{axis} of a player who commits", marked, unit=goals.result_unit(setting)
    )


def _find(evidence: Evidence) -> Iterator[Finding]:
    paths, setting = (evidence.of(Paths) or Paths([])).paths, evidence.setting
    best, behind = _behind(evidence, paths)
    if (
        best
        and len(behind) == len(paths) - 1
        and all(one.low > DOMINANT for one in behind.values())
    ):
        second = min(
            (path for path in paths if path is not best), key=lambda one: behind[one.name].value
        )
        most, next_most = (goals.level(setting, round(one.win.value, 2)) for one in (best, second))
        yield Finding(
            *("paths", "dominates", "low", behind[second.name].value, best.win, best.command),
            f"One way to win dominates: {best.name}",
            f"A player who commits to it {goals.gets(setting, most)}, and one who commits to "
            f"{second.name}, the next best, {next_most}.",
            f"{with_players(setting)}, they get {goals.result(setting, best.win)} and "
            f"{goals.result(setting, second.win)}.",
            QUESTION,
            f"If {second.name} is meant to be a way to win, make it pay more.",
            tuple(best.options),
            plot=_plot(setting, paths, "Each way to win", [best.name]),
        )


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
    if (found := evidence.of(Paths)) is None:
        return
    setting, paths = evidence.setting, found.paths
    if len(paths) < 2:
        yield Answer(QUESTION, f"Good players all take much the same path: {paths[0].name}.")
        return
    best, behind = _behind(evidence, paths)
    weak = [name for name, lag in behind.items() if lag.low > VIABLE]
    line = f"Good players take {len(paths)} paths: {'; '.join(path.name for path in paths)}."
    if weak:
        line += f" It does not pay to commit to {listed(weak)}."
    elif best:
        line += " None is shown to be much worse than another."
    rows: list[list[Cell]] = [
        [
            path.name,
            share(path.share),
            *(goals.result(setting, one) for one in (path.seen, path.committed)),
        ]
        for path in paths
    ]
    blocks: list[Block] = [
        line,
        replace(_plot(setting, paths, "Each way to win", weak), name="paths"),
        DataTable(["Path", "Share of players", "Those who took it", "One who commits"], rows),
        "Players were grouped by what they took and scored. A group that wins may only have been "
        "lucky early, so one player then gave up what marks the other paths, from the start and "
        "against a table that was free. Giving anything up costs a little.",
        *(Command(path.command) for path in paths if path.command),
    ]
    yield Answer(QUESTION, line, [Section(QUESTION, blocks)])


def _json(evidence: Evidence) -> dict[str, Any]:
    return {
        "paths": [
            {"name": one.name, "share": one.share, "win": one.win, "tested": one.committed.known}
            for one in (evidence.of(Paths) or Paths([])).paths
        ]
    }


TELLING = Telling(_answers, _find, json=_json)
