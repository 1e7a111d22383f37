"""Who beats whom, and the signs that the main player is too weak to be trusted."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from reports.review.evidence import Evidence, Part
from reports.review.findings.cards import untaken
from reports.review.findings.finding import less
from reports.stats.estimates import Estimate
from reports.stats.figures import player_figures
from reports.stats.setting import UNFINISHED
from reports.stats.tally import Tally

RARE_ENDING, COMMON_ENDING = 0.01, 0.1


class Sign(Enum):
    BEATEN = auto()
    SIMPLE = auto()
    NOT_TRAINED = auto()
    STILL_IMPROVING = auto()
    ENDING_UNREACHED = auto()
    MOVES_UNUSED = auto()
    CARDS_UNTAKEN = auto()


@dataclass(frozen=True)
class Weakness:
    sign: Sign
    subjects: Mapping[str, Any] = field(default_factory=dict)
    figure: Estimate = field(default_factory=Estimate)


def result_of(tally: Tally, player: str) -> Estimate:
    """Its score, or its win rate with an unfinished game as an even share or a team's loss."""
    setting, figure = tally.setting, player_figures(tally.setting)[player]
    if setting.for_score:
        return tally.figure(figure)
    return tally.counting_unfinished(figure, setting.unfinished_win)


def leads(evidence: Evidence, player: str) -> dict[str, Estimate]:
    """By how much each player that was set against this one did better than it.

    Between rivals that is how much better than even it did. Teams are compared by their results.
    """
    runs = evidence.runs_for(Part.PLAYERS, Part.MAIN, Part.SKILL, Part.LADDER)
    tallies = sorted((run.tally for run in runs), key=lambda tally: tally.games)
    if evidence.setting.cooperative:
        teams = {t.setting.players[0]: t for t in tallies if len(t.setting.strategies) == 1}
        sign = evidence.setting.sign
        wins = {name: result_of(tally, name).scaled(sign) for name, tally in teams.items()}
        own = wins.pop(player, None)
        return {name: less(win, own) for name, win in wins.items()} if own else {}
    found = {}
    for tally in tallies:
        if len(pair := tally.setting.strategies) == 2 and player in pair:
            lead = tally.over_even("player0")
            if tally.setting.has_even_share:
                lead = less(result_of(tally, pair[0]), tally.even())
            found[pair[pair[0] == player]] = lead.scaled(-1 if pair[0] == player else 1)
    return found


def stronger(evidence: Evidence) -> list[str]:
    """The players that surely beat the main one, the strongest first."""
    found = leads(evidence, evidence.player)
    return sorted((name for name in found if found[name].low > 0), key=lambda n: -found[n].value)


def weaker(evidence: Evidence) -> list[str]:
    return [name for name, lead in leads(evidence, evidence.player).items() if lead.high < 0]


def weaknesses(evidence: Evidence) -> Iterator[Weakness]:
    player, players = evidence.player, evidence.players
    found = leads(evidence, player)
    for rival in [name for name in stronger(evidence) if found[name].low > evidence.margin][:1]:
        yield Weakness(Sign.BEATEN, {"rival": rival}, found[rival])
    if players and players.is_general:
        yield Weakness(Sign.SIMPLE)
    if players and players.learned is None:
        yield Weakness(Sign.NOT_TRAINED)
    if players and players.learned == player and players.still_improving:
        yield Weakness(Sign.STILL_IMPROVING, {"games": players.training_games})
    if endings := _unreached(evidence):
        yield Weakness(Sign.ENDING_UNREACHED, {"endings": endings})
    if rows := untaken(evidence):
        yield Weakness(Sign.CARDS_UNTAKEN, {"cards": [row.name for row in rows]})
    if kinds := _unused_moves(evidence):
        yield Weakness(Sign.MOVES_UNUSED, {"kinds": kinds})


def _unreached(evidence: Evidence) -> list[str]:
    """Endings that its games never have, or hardly ever where an able player's often do."""
    main, lesser = evidence.main.tally, weaker(evidence)
    if main.setting.cooperative and main.figure("seat0_win").value == 1:
        return []  # The endings that it misses are losses.
    others = [run.tally for run in evidence.runs_for(Part.SKILL)]
    able = [one.ends() for one in others if one.setting.players[0] not in lesser]
    return [
        end
        for end, share in main.ends().items()
        if end != UNFINISHED
        and share.high < RARE_ENDING
        and (not share.value or any(ends[end].low > COMMON_ENDING for ends in able))
    ]


def _unused_moves(evidence: Evidence) -> list[str]:
    """Kinds whose "never" habit changed no result, though their "always" habit did.

    One that it makes when forced, such as ending a turn, is left out.
    """
    made = {move["kind"] for story in evidence.stories.values() for move in story["moves"]}
    trials = evidence.habits.screen.trials if evidence.habits else []
    changed = {(trial.manner, trial.kinds): trial.gain.yy > 0 for trial in trials}
    return [
        kinds[0]
        for (manner, kinds), mattered in changed.items()
        if manner == "never"
        and not mattered
        and changed.get(("always", kinds))
        and kinds[0] not in made
    ]
