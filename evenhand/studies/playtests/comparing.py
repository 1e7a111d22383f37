"""Has bots play what the testers played, at several skills, and sets the two side by side."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from evenhand.execution.runner import Runner
from evenhand.execution.tables import Tables
from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import Plan, bots_for
from evenhand.studies.playtests.logs import Logs, SetUp
from reports.stats.estimates import Floats
from reports.stats.playtests import figures
from reports.stats.playtests.figures import BOT, NEW, PRACTISED, Plays, Sums, own
from reports.stats.playtests.gaps import Gap, gaps, judged
from reports.stats.playtests.results import DIFFER, Comparison, Like, Played
from reports.stats.playtests.skill import fit_skills
from reports.stats.setting import Setting
from reports.text.phrases import assigned
from simulate.model.strategy import Bot
from strategies.catalog import tuned
from strategies.habits import name_with

USUAL_GAMES, MOST_GAMES = 10_000, 200_000
FEWEST_GAMES = 30  # For a set-up that few of the plays had.
ENOUGH_FOR_PAIRS = 2000  # Games for each pair of skills, of which there are many.
_SKILL = re.compile(r"(?<=[:,]) *skill *=[^,]*,?")


class _Seating(NamedTuple):
    """Plays that bots can play as one plan."""

    set_up: SetUp
    plays: Plays
    who: tuple[int, ...]
    """BOT, PRACTISED or NEW for each seat."""
    rotates: bool = False


def compare_playtests(
    runner: Runner, plan: Plan, logs: Logs, games: int | None = None, *, names: bool = False
) -> Comparison:
    """Set the logs beside the plan's first player, who must have been picked if it is `best`.

    `games` is for each skill that is tried. Only with `names` does the result hold testers' names.
    """
    plan = replace(plan, entrants=plan.entrants[:1], trainings=None)
    player = plan.entrants[0]
    games = games or runner.usual_deals(next(iter(logs.plays)).of(plan), USUAL_GAMES)
    bots = _Bots(runner, plan, min(games, MOST_GAMES), sum(map(len, logs.plays.values())))
    seatings = [_Seating(set_up, plays, _who(set_up)) for set_up, plays in logs.plays.items()]
    given = [bots.play(seating, (player.skill,)) for seating in seatings]
    sign, decides = figures.winning_scores([plays for plays, _ in given])
    if decides:
        seatings = [one._replace(plays=one.plays.won_by_score(sign)) for one in seatings]

    gaps_at = bots.gaps(seatings, lambda plays: figures.figure_sums(plays, sign))
    found = gaps_at((player.skill,))
    (everyone,) = _fitted(player, ["all"], gaps_at)
    skill = everyone.skill.value
    compared = judged(found, gaps_at((skill,)))
    # That no skill fits is a claim too, and must stand among all the others.
    telling = [one for one in compared if one.figure.shows_skill] or compared
    if all(one.matched_verdict != DIFFER for one in telling):
        everyone = everyone._replace(fits=True)
    people = [seating.plays for seating in seatings]
    alike = [bots.play(seating, (skill,))[0] for seating in seatings]
    in_all = sum(started for _, started in given)
    return Comparison(
        plays=bots.logged,
        games=in_all,
        player=player.name,
        played=[_played(plan.setting, seating) for seating in seatings],
        figures=compared,
        skills=[everyone, *_by_experience(bots, seatings)],
        pace=figures.pace(people, alike),
        unfinished=1 - sum(len(plays) for plays, _ in given) / in_all,
        tester_count=len(logs.testers),
        testers=figures.by_tester(people, logs.testers) if names else [],
        left_out=logs.left_out,
        notes=logs.notes,
    )


def with_skill(player: Bot, skill: float) -> str:
    """The player at another skill, as `-p` takes it."""
    name = _SKILL.sub("", player.name).rstrip(":,")
    return name if skill == 1 else name_with(name, "skill", f"{skill:g}")


def _who(set_up: SetUp) -> tuple[int, ...]:
    return tuple(BOT if rival else PRACTISED for rival in set_up.rivals or [""] * set_up.seats)


def _played(usual: Setting, seating: _Seating) -> Played:
    setting = seating.plays.setting
    changed = {
        name: setting.rules.get(name, value)
        for name, value in seating.set_up.rules
        if name not in usual.rules or usual.rules[name] != setting.rules[name]
    }
    return Played(setting.seats, assigned(changed), list(seating.set_up.rivals), len(seating.plays))


def _fitted(
    player: Bot, groups: Sequence[str], gaps_at: Callable[[tuple[float, ...]], list[Gap]]
) -> list[Like]:
    skills, fits = fit_skills(gaps_at, len(groups))
    found = []
    for group, skill in zip(groups, skills, strict=True):
        if (skill.low, skill.high) == (0, 1):  # Any would do, so keep to what was asked for.
            skill = replace(skill, value=player.skill)
        found.append(Like(group, with_skill(player, skill.value), skill, fits))
    return found


def _by_experience(bots: "_Bots", seatings: Sequence[_Seating]) -> list[Like]:
    """Both skills are fitted at once, since a newcomer's score depends on who else is playing."""
    mixes = []
    for set_up, plays, *_ in seatings:
        told = plays.only(plays["new"].min(axis=1) >= PRACTISED)
        is_seated = ~np.isnan(told["seat"]).any(axis=1, keepdims=True)
        patterns = np.where(is_seated, told["new"], np.sort(told["new"], axis=1))
        kinds, kind = np.unique(np.hstack([patterns, is_seated]), axis=0, return_inverse=True)
        for index, (*who, seated) in enumerate(kinds.astype(int).tolist()):
            mixes.append(_Seating(set_up, told.only(kind.ravel() == index), tuple(who), not seated))
    if {one for mix in mixes for one in mix.who} != {PRACTISED, NEW}:
        return []
    fewer = _Bots(bots.runner, bots.plan, min(bots.games, ENOUGH_FOR_PAIRS), bots.logged)
    gaps_at = fewer.gaps(mixes, figures.sums_by_experience)
    if not gaps_at((1.0, 1.0)):
        return []
    return _fitted(bots.plan.entrants[0], ["practised", "new"], gaps_at)[::-1]


class _Bots:
    """Shares `games` among seatings, as the `logged` plays are shared."""

    def __init__(self, runner: Runner, plan: Plan, games: int, logged: int) -> None:
        self.runner, self.plan, self.games, self.logged = runner, plan, games, logged
        self._played: dict[object, tuple[Plays, int]] = {}

    def play(self, seating: _Seating, skills: tuple[float, ...]) -> tuple[Plays, int]:
        """The games that were finished, and how many were started."""
        # The skill of someone who is not at the table needs no new games.
        needed = tuple(skill for at, skill in enumerate(skills) if at in seating.who)
        if (key := (seating.set_up, seating.who, seating.rotates, needed)) not in self._played:
            self._played[key] = self._play(seating, skills)
        return self._played[key]

    def _play(self, seating: _Seating, skills: tuple[float, ...]) -> tuple[Plays, int]:
        player, rivals = self.plan.entrants[0], seating.set_up.rivals
        groups = {f"{player.name} (for testers)": PRACTISED, f"{player.name} (for new ones)": NEW}
        testers = {
            at: replace(tuned(player, {"skill": skills[at]}), name=name)
            for name, at in groups.items()
            if at in seating.who
        }
        entrants = [
            bots_for(self.plan.game, rivals[seat])[0] if who == BOT else testers[who]
            for seat, who in enumerate(seating.who)
        ]
        plan = replace(
            seating.set_up.of(self.plan), entrants=tuple(entrants), rotate=seating.rotates
        )
        share = math.ceil(self.games * len(seating.plays) / self.logged)
        deals = plan.deals(max(share, min(FEWEST_GAMES, self.games), 2))
        tables, started = self.runner.rows(Task([plan], range(deals), _games))
        return _finished(seating.plays.setting, tables, groups), started

    def gaps(
        self, seatings: Sequence[_Seating], summed: Callable[[Plays], Sums]
    ) -> Callable[[tuple[float, ...]], list[Gap]]:
        """From the skills of practised and of new players to each figure's gap."""
        people = [summed(seating.plays) for seating in seatings]

        @cache
        def gaps_at(skills: tuple[float, ...]) -> list[Gap]:
            return gaps(people, [summed(self.play(one, skills)[0]) for one in seatings])

        return gaps_at


def _games(batch: Batch) -> int:
    return len(batch.columns)


def _finished(setting: Setting, tables: Tables, groups: dict[str, int]) -> Plays:
    games, seats = tables

    def by_game(values: object) -> Floats:
        return np.array(values, float).reshape(len(games), -1)

    def places(column: str, values: Sequence[str]) -> Floats:
        table = games if column == "end" else seats
        codes = by_game(table[column].cat.set_categories(list(values)).cat.codes)
        return np.where(codes < 0, np.nan, codes)

    columns = {name: by_game(seats[name]) for name in ("seat", "score")}
    columns["win"] = by_game(seats["win"] > 0)
    columns["new"] = np.nan_to_num(places("player", list(groups)), nan=BOT)
    columns |= {"turns": by_game(games["turns"]), "end": places("end", setting.ends[:-1])}
    columns |= {own(name): by_game(games[name]) for name in setting.metrics}
    columns |= {own(name): by_game(seats[name]) for name in setting.seat_metrics}
    columns |= {own(one["name"]): places(one["name"], one["values"]) for one in setting.labels}
    return Plays(setting, columns).only(~np.isnan(columns["end"][:, 0]))
