"""How far can the players be trusted?"""

from collections.abc import Iterator, Sequence

from reports.documents.document import Block, Cell, DataTable, Section
from reports.review.evidence import Evidence, Part
from reports.review.findings.finding import Finding, Kind
from reports.review.findings.players import Sign, Weakness, result_of, weaknesses
from reports.review.words.answer import Answer
from reports.text import goals
from reports.text.answers import what_to_declare
from reports.text.wording import count, listed

QUESTION = "Who played?"
MOST_NAMED = 8


def warnings_of(evidence: Evidence, findings: Sequence[Finding]) -> list[str]:
    """Sentences on how far the main player can be trusted."""
    found = [_weakness(evidence, one) for one in weaknesses(evidence)]
    if teams := evidence.main.tally.undeclared_teams:
        found.insert(0, what_to_declare(evidence.setting, teams))
    for habit in [one for one in findings if one.kind is Kind.HABIT_GAIN][:1]:
        if habit.subjects["fault"] != "game":
            found.append(
                f'The mindless habit "{habit.subjects["trial"].habit}" beats {evidence.player} by '
                f"{goals.size(evidence.setting, habit.figure.value)}, so {evidence.player} may be "
                "weak."
            )
    return found


def _weakness(evidence: Evidence, one: Weakness) -> str:
    player, about = evidence.player, one.subjects
    picked = bool(evidence.players and evidence.players.picked)
    advice = "" if picked else " Leave out -p, and the review picks the strongest player."
    match one.sign:
        case Sign.BEATEN:
            setting, lead = evidence.setting, goals.change(evidence.setting, one.figure)
            does = f"does {lead} better" if setting.for_score else f"wins {lead} more"
            even = "the table's average" if setting.for_score else "an even share"
            over = player if setting.cooperative else f"{even} against {player}"
            advice = advice or f" It was too slow to rest a review on: try -p {about['rival']}."
            return (
                f"{player} is not the strongest player: {about['rival']} {does} "
                f"than {over}, so better players may find another game.{advice}"
            )
        case Sign.SIMPLE:
            how = "picks its moves by chance" if player == "random" else "looks one move ahead"
            return f"{player} only {how}, so it may be weak in this game.{advice}"
        case Sign.NOT_TRAINED:
            return (
                "The game is too slow for this budget to train a learned player, so a better way "
                f"to play than that of {player} may have been missed."
            )
        case Sign.STILL_IMPROVING:
            return (
                f"{player} was still improving after {count(about['games'], 'game')} of training, "
                "so a stronger player may judge the game otherwise."
            )
        case Sign.ENDING_UNREACHED:
            endings = " or ".join(f'"{end}"' for end in about["endings"])
            return (
                f"The games of {player} never, or hardly ever, end as {endings}. If people's do, "
                "it does not play as they do."
            )
        case Sign.MOVES_UNUSED:
            return (
                f"{player} never chooses {_some(about['kinds'])}, though it could. Either such "
                "moves are useless or it has not found their use."
            )
        case Sign.CARDS_UNTAKEN:
            return (
                f"{player} never takes {_some(about['cards'])}. It may have missed a plan that "
                "needs them, so their values are only those for its own plan."
            )


def _some(names: Sequence[str]) -> str:
    rest = [f"{len(names) - MOST_NAMED} more"] * (len(names) > MOST_NAMED)
    return listed([*names[:MOST_NAMED], *rest])


def players_answers(evidence: Evidence) -> Iterator[Answer]:
    if (players := evidence.players) is None:
        return
    runs, player = evidence.runs_for(Part.PLAYERS), evidence.player
    line = f"{listed(evidence.setting.strategies)}, as asked."
    if players.picked:
        line = f"{player}, the strongest player that was fast enough."
        if players.learned not in (None, player):
            line += f" {players.learned} was not stronger."
    line += f" Findings were measured again with {players.second}." if players.second else ""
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
