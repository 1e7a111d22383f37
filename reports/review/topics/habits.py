"""Does a mindless habit beat honest play, or stall the game?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from reports.documents import probe as probe_document
from reports.documents.document import Block, Cell, Command, DataTable, Section
from reports.review.answer import (
    Answer,
    Telling,
    Undecided,
    at_even_odds,
    share,
    small_plot,
    why_not,
)
from reports.review.evidence import Evidence, Habits, Part, Repeat
from reports.review.finding import Finding, Gauge, graded
from reports.review.topics.players import stronger
from reports.stats.estimates import Estimate
from reports.stats.probes import Judged, Probing, judge
from reports.stats.setting import Setting
from reports.stats.tally import TOLERATED_UNFINISHED
from reports.text import goals
from reports.text.wording import Number, count, percent, roughly

QUESTION = "Does a mindless habit pay?"
MOST_GAINS = 2
GRAVE_STALLS = 0.2
GRAVE_GAIN = 0.1


def judged(probing: Probing | None, margin: float) -> list[Judged]:
    return judge(probing.trials, margin) if probing else []


def _find(evidence: Evidence) -> Iterator[Finding]:
    if (habits := evidence.habits) is None:
        return
    for one in probe_document.stallers(judged(habits.screen, evidence.margin))[:1]:
        trial, stalled, honest = (
            one.trial,
            one.trial.unfinished.share(),
            habits.screen.unfinished.share(),
        )
        rows = [("With the habit", stalled), ("Without it", honest)]
        yield Finding(
            *("habits", "stalls", graded(stalled.value, 0, GRAVE_STALLS), stalled.value, stalled),
            trial.command,
            f"One player can stall {percent(round(stalled.value, 2))} of games",
            f"It takes only a player who {probe_document.does(trial)}.",
            f"Then {share(stalled)} are unfinished, against {percent(honest.value)} when all play "
            f"{evidence.player}.",
            QUESTION,
            "Add a rule that brings the game to an end whatever one player does.",
            trial.kinds,
            plot=small_plot("Games that never end", rows, "Share of games", [rows[0][0]]),
            gauge=Gauge(("habits",), partial(_stalls_again, trial.habit), low=TOLERATED_UNFINISHED),
            subject=trial,
        )
    for one in probe_document.dominant(judged(habits.confirmed, evidence.margin))[:MOST_GAINS]:
        yield _gain(evidence, one)


def _gain(evidence: Evidence, one: Judged) -> Finding:
    """The game is blamed only if the habit also beats a player that is stronger than its own."""
    setting, trial, unit = evidence.setting, one.trial, goals.change_unit(evidence.setting)
    checks = evidence.runs_for(Part.HABIT_CHECK)
    run = next((run for run in checks if run.setting.players[0] == trial.player), None)
    verdict, against, is_game = "Either our players are weak or the game is broken.", "", False
    if run:
        edge, rival = run.tally.over_even("player0"), run.setting.strategies[1]
        is_game = edge.low > 0 and rival in stronger(evidence)
        result = goals.gets(setting, goals.result(setting, run.tally.result("player0")))
        against = f" Against {rival} it {result}."
        if is_game:
            verdict = "It beats a stronger player too, so suspect the game."
        elif edge.high < 0:
            verdict = "Another player beats it, so the fault is probably not the game's."
    size, axis = one.gain.value / evidence.scale, f"Gain, in {goals.scale_name(setting)}"
    return Finding(
        "habits",
        "breaks" if is_game else "beats",
        graded(size, 0, GRAVE_GAIN) if is_game else "low",
        *(size, one.gain, trial.command),
        f'The habit "{trial.habit}" beats honest play',
        f"A player who {probe_document.does(trial)} gains {goals.gain(setting, one.gain.value)}. "
        f"{verdict}",
        f"On fresh deals, it gains {Number(one.gain, unit)} {goals.gain_units(setting)} over "
        f"{evidence.player}.{against}{at_even_odds(evidence)}",
        QUESTION,
        about=(trial.habit, *trial.kinds),
        plot=small_plot(
            "What the habit gains",
            [(trial.habit, one.gain)],
            axis,
            [trial.habit],
            fair=0,
            unit=unit,
        ),
        gauge=Gauge(
            ("habits",),
            partial(_gain_again, trial.habit, evidence.margin),
            evidence.margin,
            unit=unit,
        ),
        subject=trial,
    )


def _gain_again(habit: str, margin: float, repeat: Repeat) -> Estimate:
    return {one.trial.habit: one.gain for one in judged(repeat.habits, margin)}[habit]


def _stalls_again(habit: str, repeat: Repeat) -> Estimate:
    trials = repeat.habits.trials if repeat.habits else []
    return {trial.habit: trial.unfinished for trial in trials}[habit].share()


def habits_answer(evidence: Evidence) -> Answer:
    habits, margin, setting = evidence.habits, evidence.margin, evidence.setting
    if habits is None:
        return Answer(QUESTION, why_not(evidence, Part.HABITS))
    screen, fresh = habits.screen, judged(habits.confirmed, margin)
    proven = probe_document.dominant(fresh)
    winners = {one.trial.player for one in fresh if one.dominant}
    every = [replace(one, dominant=one.trial.player in winners) for one in judged(screen, margin)]
    title = probe_document.gain_answer(setting, screen, proven) + " on fresh deals" * bool(proven)
    gains, stalls, pairs = probe_document.sections(setting, screen, every, margin, title)
    blocks: list[Block] = [
        f"One seat kept to each habit for {count(screen.games, 'game')}, and otherwise played "
        f"{screen.honest}, as the rest did. Its gain is the change in its "
        f"{goals.result_name(setting)}.{goals.direction_note(setting)}" + at_even_odds(evidence),
        *gains.blocks,
        *stalls.blocks,
        Command(str(habits.command)),
    ]
    if habits.confirmed:
        rows: list[list[Cell]] = [
            [one.trial.habit, probe_document.gain_number(setting, one)] for one in fresh
        ]
        blocks += [
            "The best of many habits always looks better than it is, so the likeliest played "
            f"{count(habits.confirmed.games, 'game')} more, on fresh deals. Those games decide "
            "which are dominant.",
            DataTable(
                ["Habit", f"Gain on fresh deals, in {goals.scale_name(setting, brief=True)}"], rows
            ),
            *map(Command, dict.fromkeys(trial.command for trial in habits.confirmed.trials)),
        ]
    line = probe_document.headline(setting, screen, proven, every) + at_even_odds(evidence)
    undecided = list(_undecided(setting, habits, every, fresh, margin))
    return Answer(QUESTION, line, [Section(QUESTION, blocks), pairs], undecided)


def _undecided(
    setting: Setting, habits: Habits, every: list[Judged], fresh: list[Judged], margin: float
) -> Iterator[Undecided]:
    if habits.tournament:
        text = "Whether the best habit holds up against search at full strength."
        yield Undecided(text, habits.tournament)
    # The fresh games stand in for the screen's, and one habit for those that played its games.
    screened = {one.trial.player: (one.trial.gain, one.trial.unfinished) for one in every}
    followed = {screened[one.trial.player]: one for one in fresh}
    latest = (followed.get(screened[one.trial.player], one) for one in every)
    rough = [one for one in latest if one.corrected.high > margin and not one.dominant]
    if rough and margin:
        needed = max(
            one.trial.gain.x * max((2 * one.corrected.reach / margin) ** 2, 4) for one in rough
        )
        likeliest = max(rough, key=lambda one: one.gain.value).trial.habit
        yield Undecided(
            f"Whether {count(len(rough), 'habit')} gain{'s' * (len(rough) == 1)} over "
            f'{goals.size(setting, margin)}. The likeliest is "{likeliest}".',
            str(habits.command.with_games(roughly(needed))),
        )


TELLING = Telling(lambda evidence, _: [habits_answer(evidence)], _find)
