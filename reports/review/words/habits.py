"""Does a mindless habit beat honest play, or stall the game?"""

from collections.abc import Iterator
from dataclasses import replace

from reports.documents import probe as probe_document
from reports.documents.document import Block, Cell, Command, DataTable, Section
from reports.review.evidence import Evidence, Habits, Part
from reports.review.findings.finding import Finding, Kind
from reports.review.findings.habits import judged
from reports.review.words.answer import (
    Answer,
    Teller,
    Told,
    Undecided,
    at_even_odds,
    share,
    why_not,
)
from reports.stats.probes import Judged
from reports.stats.setting import Setting
from reports.text import goals
from reports.text.wording import Number, count, percent, roughly

QUESTION = "Does a mindless habit pay?"


def _stall(evidence: Evidence, finding: Finding) -> Told:
    detail = (
        f"If it {probe_document.does(finding.subjects['trial'])}, {share(finding.figure)} are "
        f"unfinished, against {percent(finding.figures['honest'].value)} when all play "
        f"{evidence.player}."
    )
    return Told(f"One seat can stall {percent(finding.figure.value)} of games", detail, QUESTION)


def _gain(evidence: Evidence, finding: Finding) -> Told:
    trial, honest, setting = finding.subjects["trial"], evidence.player, evidence.setting
    verdict = f"Either {honest} is weak or the game is broken."
    if finding.run:
        rival = finding.run.setting.strategies[1]
        result = goals.result(setting, finding.figures["against"])
        verdict = (
            f"Against {rival} it {goals.gets(setting, result)}"
            + {
                "player": f", so the fault is probably {honest}'s and not the game's.",
                "game": f" too, and {rival} is stronger than {honest}, so suspect the game.",
                None: ", which does not tell a weak player from a broken game.",
            }[finding.subjects["fault"]]
        )
    detail = (
        f"On fresh deals, a seat that {probe_document.does(trial)} gains "
        f"{Number(finding.figure, goals.change_unit(setting))} {goals.gain_units(setting)}. "
        f"{verdict}{at_even_odds(evidence)}"
    )
    title = (
        f'The habit "{trial.habit}" beats {honest} by {goals.size(setting, finding.figure.value)}'
    )
    return Told(title, detail, QUESTION)


TELLERS: dict[Kind, Teller] = {Kind.HABIT_STALL: _stall, Kind.HABIT_GAIN: _gain}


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
