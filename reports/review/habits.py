"""Does a mindless habit beat honest play, or stall the game?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from reports.documents import probe as probe_document
from reports.documents.document import Block, Cell, Command, DataTable, Section
from reports.review.answer import Answer, Claim, Doubt, Gauge, Severity, at_even_odds, with_games
from reports.review.evidence import Evidence
from reports.stats.estimates import Estimate
from reports.stats.probes import Judged, Probing, judge
from reports.stats.tally import TOLERATED_UNFINISHED
from reports.text.wording import Number, count, percent, points, roughly

QUESTION = "Does a mindless habit pay?"
MOST_CLAIMS = 2  # Of each sort.


def habits_answer(evidence: Evidence) -> Answer:
    probing, margin = evidence.probing, evidence.margin
    if probing is None:
        return Answer(QUESTION, evidence.skipped["habits"])
    fresh = _judged(evidence.follow_up, margin)
    proven = probe_document.dominant(fresh)
    players = {one.trial.player for one in fresh if one.dominant}
    judged = [
        replace(one, dominant=one.trial.player in players) for one in judge(probing.trials, margin)
    ]
    title = probe_document.gain_answer(probing, proven) + " on fresh deals" * bool(proven)
    gains, stalls, _ = probe_document.sections(probing, judged, margin, title)
    lead = (
        f"One seat kept to each habit for {count(probing.games, 'game')}, and otherwise played "
        f"{probing.honest}, as the rest did. Its gain is the change in its win rate."
    )
    shown = [block for block in gains.blocks if not str(block).startswith("The JSON")]
    blocks: list[Block] = [
        lead + at_even_odds(evidence),
        *shown,
        *stalls.blocks,
        Command(evidence.commands["habits"]),
        *_follow_up(evidence.follow_up, fresh),
    ]
    claims = [*_stalls(evidence, probing, judged), *_gains(evidence, probing, proven)]
    line = probe_document.headline(probing, proven, judged) + at_even_odds(evidence)
    doubts = list(_doubts(evidence, judged, fresh))
    return Answer(QUESTION, line, [Section(QUESTION, blocks)], claims, doubts)


def _judged(probing: Probing | None, margin: float) -> list[Judged]:
    return judge(probing.trials, margin) if probing else []


def _follow_up(probing: Probing | None, fresh: list[Judged]) -> list[Block]:
    if probing is None:
        return []
    rows: list[list[Cell]] = [[one.trial.habit, Number(one.gain, "points", 1)] for one in fresh]
    return [
        "The best of many habits always looks better than it is, so the likeliest played "
        f"{count(probing.games, 'game')} more, on fresh deals. Those games decide "
        "which are dominant.",
        DataTable(["Habit", "Gain on fresh deals, in points"], rows),
        *map(Command, dict.fromkeys(trial.command for trial in probing.trials)),
    ]


def _again(evidence: Evidence, player: str, figure: str) -> Estimate:
    # Another reading has no screen, and keeps the habits that it tried as its `probing`.
    probing = evidence.follow_up if evidence.follow_up and figure == "gain" else evidence.probing
    one = {one.trial.player: one for one in _judged(probing, evidence.margin)}[player]
    return one.gain if figure == "gain" else one.trial.unfinished.share()


def _stalls(evidence: Evidence, probing: Probing, judged: list[Judged]) -> Iterator[Claim]:
    for one in probe_document.stallers(judged)[:1]:
        trial, share = one.trial, one.trial.unfinished.share()
        title = f"One seat can stall {percent(share.value)} of games"
        detail = (
            f"If it {probe_document.does(trial)}, {Number(share, 'share')} are unfinished, "
            f"against {percent(probing.unfinished.value)} when all play {probing.honest}."
        )
        read = partial(_again, player=trial.player, figure="unfinished")
        gauge = Gauge(f"habit {trial.player}", read, TOLERATED_UNFINISHED, 1)
        severity: Severity = "high" if share.value >= 0.2 else "medium"
        yield Claim(severity, share.value, title, detail, trial.command, gauge)


def _gains(evidence: Evidence, probing: Probing, proven: list[Judged]) -> Iterator[Claim]:
    for one in proven[:MOST_CLAIMS]:
        trial = one.trial
        title = f'The habit "{trial.habit}" beats {probing.honest} by {points(one.gain.value)}'
        detail = (
            f"On fresh deals, a seat that {probe_document.does(trial)} gains "
            f"{Number(one.gain, 'points')} points of win rate. "
        )
        severity, verdict = _against_search(evidence, trial.player, probing.honest)
        read = partial(_again, player=trial.player, figure="gain")
        gauge = Gauge(f"habit {trial.player}", read, evidence.margin, 1, "points")
        detail += verdict + at_even_odds(evidence)
        yield Claim(severity, one.gain.value, title, detail, trial.command, gauge)


def _against_search(evidence: Evidence, player: str, honest: str) -> tuple[Severity, str]:
    run = evidence.runs.get("habit-check")
    if run is None or run.setting.players[0] != player:
        return "medium", f"Either {honest} is weak or the game is broken."
    win, even = run.figure("player0_win"), 1 / len(run.setting.teams)
    text = f"Against {run.setting.strategies[1]} it wins {Number(win, 'share')}"
    if win.high < even:
        return "low", f"{text}, so the fault is probably {honest}'s and not the game's."
    if win.low > even:
        return "medium", f"{text} too, so suspect the game."
    return "medium", f"{text}, which does not tell a weak player from a broken game."


def _doubts(evidence: Evidence, judged: list[Judged], fresh: list[Judged]) -> Iterator[Doubt]:
    margin = evidence.margin
    if check := evidence.commands.get("habit-check"):
        yield Doubt("Whether the best habit holds up against search at full strength.", check)
    # The fresh games stand in for the screen's, and one habit for those that played its games.
    screened = {one.trial.player: (one.trial.gain, one.trial.unfinished) for one in judged}
    followed = {screened[one.trial.player]: one for one in fresh}
    latest = (followed.get(screened[one.trial.player], one) for one in judged)
    rough = [one for one in latest if one.corrected.high > margin and not one.dominant]
    rough.sort(key=lambda one: -one.gain.value)
    if rough and margin:
        needed = max(
            one.trial.gain.x * max((2 * one.corrected.reach / margin) ** 2, 4) for one in rough
        )
        games = roughly(needed)
        text = f"Whether {count(len(rough), 'habit')} gain over {points(margin)}"
        text = text.replace(" gain ", " gains ") if len(rough) == 1 else text
        yield Doubt(
            f'{text}. The likeliest is "{rough[0].trial.habit}".',
            with_games(evidence.commands["habits"], games),
        )
