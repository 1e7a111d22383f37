"""How far can the players be trusted?"""

from collections.abc import Iterator, Sequence

from reports.documents.document import Block, Cell, DataTable, Note, Section
from reports.review.answer import Answer, Telling
from reports.review.evidence import Evidence, Part, Repeat
from reports.review.finding import Finding, less
from reports.stats.estimates import Estimate
from reports.stats.figures import player_figures
from reports.stats.setting import UNFINISHED
from reports.stats.tally import Tally
from reports.text import goals
from reports.text.answers import what_to_declare
from reports.text.wording import count, listed

QUESTION = "Who played?"
MOST_NAMED = 8


RARE_ENDING, COMMON_ENDING = 0.01, 0.1
FAR_BEHIND = 0.1  # A player that trails by more is too weak to rest a finding on.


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


def is_strong(evidence: Evidence, player: str) -> bool:
    lead = leads(evidence, evidence.player).get(player, Estimate())
    return player != "random" and lead.value >= -FAR_BEHIND * evidence.scale


def grave_warnings(evidence: Evidence) -> Iterator[str]:
    """Those that a reader must see before any finding."""
    player, players, setting = evidence.player, evidence.players, evidence.setting
    advice = " Leave out -p, and the review picks the strongest player."
    advice *= not (players and players.picked)
    if teams := evidence.main.tally.undeclared_teams:
        yield what_to_declare(setting, teams)
    found = leads(evidence, player)
    for rival in [name for name in stronger(evidence) if found[name].low > evidence.margin][:1]:
        lead = goals.change(setting, found[rival])
        does = f"does {lead} better" if setting.for_score else f"wins {lead} more"
        even = "the table's average" if setting.for_score else "an even share"
        over = player if setting.cooperative else f"{even} against {player}"
        yield (
            f"{player} is not the strongest player: {rival} {does} than {over}, so better players "
            "may find another game."
            + (advice or f" It was too slow to rest a review on: try -p {rival}.")
        )
    if players and players.is_general:
        how = "picks its moves by chance" if player == "random" else "looks one move ahead"
        how = "plans one turn ahead" if player.startswith("planner") else how
        yield f"{player} only {how}, so it may be weak in this game.{advice}"
    if players and players.learned is None:
        yield (
            "The game is too slow for this budget to train a learned player, so a better way "
            f"to play than that of {player} may have been missed."
        )


def warnings_of(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[str]:
    """Sentences on how far the main player can be trusted."""
    player, players = evidence.player, evidence.players
    yield from grave_warnings(evidence)
    if players and players.learned == player and players.still_improving:
        yield (
            f"{player} was still improving after {count(players.training_games, 'game')} of "
            "training, so a stronger player may judge the game otherwise."
        )
    if endings := " or ".join(f'"{end}"' for end in _unreached(evidence)):
        yield (
            f"The games of {player} never, or hardly ever, end as {endings}. If people's do, it "
            "does not play as they do."
        )
    untaken = evidence.cards.strengths.flagged("never taken")[::-1] if evidence.cards else []
    names = [row.name for row in untaken if not row.scores_owned]
    if names := names or [name for one in findings if one.sort == "useless" for name in one.about]:
        yield (
            f"{player} never takes {_some(names)}. It may have missed a plan that needs them, so "
            "their values are only those for its own plan."
        )
    if kinds := _unused_moves(evidence):
        yield (
            f"{player} never chooses {_some(kinds)}, though it could. Either such moves are "
            "useless or it has not found their use."
        )
    for habit in [one for one in findings if one.sort.startswith("beats")][:1]:
        yield (
            f'The mindless habit "{habit.subject.habit}" beats {player} by '
            f"{goals.size(evidence.setting, habit.figure.value)}, so {player} may be weak."
        )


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


def _some(names: Sequence[str]) -> str:
    rest = [f"{len(names) - MOST_NAMED} more"] * (len(names) > MOST_NAMED)
    return listed([*names[:MOST_NAMED], *rest])


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
    if (players := evidence.players) is None:
        return
    runs, player = evidence.runs_for(Part.PLAYERS), evidence.player
    line = f"{listed(evidence.setting.strategies)}, as asked."
    if players.picked:
        line = f"{player}, the strongest player that was fast enough."
        if players.learned not in (None, player):
            line += f" {players.learned} was not stronger."
    line += (
        f" Findings were measured again with {players.second}."
        if evidence.second != Repeat()
        else ""
    )
    rows: list[list[Cell]] = [
        [
            " against ".join(run.setting.strategies),
            goals.result(run.setting, result_of(run.tally, run.setting.players[0])),
            run.tally.games,
        ]
        for run in runs
    ]
    blocks: list[Block] = [
        line,
        *map(Note, warnings_of(evidence, findings)),
        "An interval covers the luck of the deal, and not the choice of players. A finding holds "
        "if a second player agrees on its direction, and depends on skill if the two clearly "
        "differ. Otherwise it is unchecked.",
    ]
    if players.learned:
        games = count(players.training_games, "game")
        blocks.append(f"{players.learned} learned from {games} against itself.")
    if rows:
        setting = evidence.setting
        headings = ["Team", goals.result_heading(setting)]
        headings = headings if setting.cooperative else ["Match", f"The first {setting.result}s"]
        blocks.append(DataTable([*headings, "Games"], rows))
    yield Answer(QUESTION, line, [Section(QUESTION, blocks)])


TELLING = Telling(_answers)
