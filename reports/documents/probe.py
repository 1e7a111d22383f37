"""The document of a probe: which habits beat honest play, and which stall the game."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from reports.charts.palette import BLUE, RED
from reports.documents.background import framed
from reports.documents.document import (
    Block,
    Cell,
    Command,
    DataTable,
    Document,
    FindingBox,
    Note,
    Plot,
    Section,
)
from reports.stats.probes import Judged, Probing, Trial, judge
from reports.stats.setting import Setting
from reports.text import goals
from reports.text.wording import Number, count, listed, percent

if TYPE_CHECKING:
    from reports.charts.common import Chart

MOST_FINDINGS = 3  # Of each sort.
MOST_PLOTTED = 20
MOST_PAIRS = 5  # In the main table, besides those that are findings.


def probe_document(
    setting: Setting, probing: Probing, margin: float, notes: Sequence[str] = ()
) -> Document:
    judged = judge(probing.trials, margin)
    lead: list[Block] = [
        f"One seat kept to each habit, and otherwise played {probing.honest}, as the rest did. "
        f"Its gain is the change in its {goals.result_name(setting)} on the same deals."
        + goals.direction_note(setting),
        *findings(setting, probing, margin),
    ]
    if any(one.dominant for one in judged) and probing.check:
        lead += [
            f"Either {probing.honest} is weak or the game is broken. If the habit holds its own "
            "against search too, suspect the game:",
            Command(probing.check),
        ]
    lead += map(Note, [*_caveats(setting, probing, judged, margin), *notes])
    played = f"{count(probing.games, 'game')} for each of {count(len(judged), 'habit')}"
    gain = gain_answer(setting, probing, judged)
    body = sections(setting, probing, judged, margin, gain)
    return framed(setting, headline(setting, probing, judged, judged), lead, body, played=played)


def sections(
    setting: Setting, probing: Probing, judged: Sequence[Judged], margin: float, title: str
) -> list[Section]:
    pairs = [one for one in judged if len(one.trial.kinds) > 1]
    worth_showing = [*pairs[:MOST_PAIRS], *stallers(judged), *dominant(judged)]
    shown = [one for one in judged if one not in pairs or one in worth_showing]
    blocks: list[Block] = [_gains_plot(setting, title, shown, margin), _table(setting, shown)]
    if left_out := len(judged) - len(shown):
        blocks.append(f"The JSON and the report also give {count(left_out, 'other pair')}.")
    counts = "as an even share, or as a loss for a co-operative team"
    counts = "with its score as it stood" if setting.for_score else counts
    blocks.append(
        f"An unfinished game counts {counts}. "
        "A habit is dominant if its gain is surely "
        f"over {goals.size(setting, margin)}, allowing for the number of habits tried."
    )
    every_pair = [_table(setting, pairs)] if left_out else []
    return [
        Section("Habits", blocks),
        Section("Stalls", _stalls(probing, judged)),
        Section("Every pair of habits", every_pair, terminal=False),
    ]


def findings(setting: Setting, probing: Probing, margin: float) -> list[FindingBox]:
    """The habits that a designer should look into, each with the run that shows it."""
    judged, usual = judge(probing.trials, margin), percent(probing.unfinished.value)
    stalls = [
        FindingBox(
            "high",
            f"One seat that {does(one.trial)} leaves "
            f"{Number(one.trial.unfinished.share(), 'share')} of games unfinished, "
            f"against {usual} when all play {probing.honest}.",
            one.trial.command,
        )
        for one in stallers(judged)
    ]
    gains = [
        FindingBox(
            "medium",
            f"A seat that {does(one.trial)} gains {goals.gain(setting, one.gain.value)} "
            f"({Number(one.gain, goals.change_unit(setting)).interval}) over {probing.honest}.",
            one.trial.command,
        )
        for one in dominant(judged)
    ]
    return stalls + gains


def does(trial: Trial) -> str:
    moves = [f'"{move.replace(":", " ", 1)}"' if ":" in move else move for move in trial.kinds]
    if trial.manner == "never":
        return f"avoids {listed(moves)} unless forced"
    return f"chooses {' or '.join(moves)} whenever it can"


def leading(found: Sequence[Judged], size: Callable[[Judged], float]) -> list[Judged]:
    """The largest, leaving out pairs that do no more than one of their habits alone."""
    alone = {one.trial.kinds: size(one) for one in found if one.trial.manner == "always"}
    telling = [
        one
        for one in found
        if len(one.trial.kinds) == 1
        or all(size(one) > alone.get((kind,), -1) for kind in one.trial.kinds)
    ]
    # Of habits that play the very same games, the first stands for all.
    distinct = {(one.trial.gain, one.trial.unfinished): one for one in reversed(telling)}
    return sorted(distinct.values(), key=lambda one: -size(one))[:MOST_FINDINGS]


def dominant(judged: Sequence[Judged]) -> list[Judged]:
    return leading([one for one in judged if one.dominant], lambda one: one.gain.value)


def stallers(judged: Sequence[Judged]) -> list[Judged]:
    return leading([one for one in judged if one.stalls], lambda one: one.trial.unfinished.value)


def gain_answer(setting: Setting, probing: Probing, judged: Sequence[Judged]) -> str:
    if best := next(iter(dominant(judged)), None):
        size = goals.size(setting, best.gain.value)
        return f'The habit "{best.trial.habit}" beats {probing.honest} by {size}'
    return f"No habit clearly beats {probing.honest}"


def stall_answer(judged: Sequence[Judged]) -> str:
    if worst := next(iter(stallers(judged)), None):
        share = percent(worst.trial.unfinished.value)
        return f'One seat alone can stall {share} of games, by "{worst.trial.habit}"'
    return "No habit was found by which one seat stalls the game"


def headline(
    setting: Setting, probing: Probing, gains: Sequence[Judged], stalls: Sequence[Judged]
) -> str:
    gain = gain_answer(setting, probing, gains)
    if stallers(stalls):
        return f"{stall_answer(stalls)}. {gain}."
    return f"{gain}." if dominant(gains) else f"{gain}, or lets one seat stall the game."


def _caveats(
    setting: Setting, probing: Probing, judged: Sequence[Judged], margin: float
) -> list[str]:
    if len({kind for one in judged for kind in one.trial.kinds}) == 1:
        return ["This game has only one kind of move, so no habit can change its play."]
    caveats = []
    if open_ := sum(one.corrected.high > margin and not one.dominant for one in judged):
        caveats.append(
            f"For {count(open_, 'habit')}, a gain of over {goals.size(setting, margin)} is neither "
            "shown nor ruled out. More --games would help."
        )
    if probing.unfinished.value > 0.01:
        caveats.append(
            f"Even with no habit, {percent(probing.unfinished.value)} of games are unfinished. "
            "Only a rise above that counts as a stall."
        )
    return caveats


def _table(setting: Setting, judged: Sequence[Judged]) -> DataTable:
    rows: list[list[Cell]] = [
        [
            one.trial.habit,
            gain_number(setting, one),
            ", ".join(["dominant"] * one.dominant + ["stalls"] * one.stalls),
        ]
        for one in judged
    ]
    width = 3 if any(row[2] for row in rows) else 2
    columns = ["Habit", f"Gain, in {goals.scale_name(setting, brief=True)}", "Verdict"]
    return DataTable(columns[:width], [row[:width] for row in rows])


def gain_number(setting: Setting, habit: Judged) -> Number:
    return Number(habit.gain, goals.change_unit(setting), None if setting.for_score else 1)


def _gains_plot(setting: Setting, title: str, judged: Sequence[Judged], margin: float) -> Plot:
    shown = judged[:MOST_PLOTTED]

    def draw() -> "Chart":
        from reports.charts.common import interval_plot

        label = f"Gain, in {goals.scale_name(setting)}"
        return interval_plot(
            title,
            [(one.trial.habit, one.gain) for one in shown],
            label + f" (the best {len(shown)} habits)" * (len(shown) < len(judged)),
            unit=goals.change_unit(setting),
            fair=0,
            fair_label=f"no gain, ± {goals.size(setting, margin)}",
            margin=margin,
            colours=[RED if one.dominant else BLUE for one in shown],
        )

    return Plot("gains", f"Each habit's gain in {goals.result_name(setting)}. {title}.", draw)


def _stalls(probing: Probing, judged: Sequence[Judged]) -> list[Block]:
    usual = probing.unfinished.share()
    stalled = sorted(
        (one for one in judged if one.stalls or one.trial.unfinished_all.share().low > usual.high),
        key=lambda one: (-one.trial.unfinished.value, -one.trial.unfinished_all.value),
    )
    if not stalled:
        return ["No habit left clearly more games unfinished, even when every seat had it."]
    title, shown = stall_answer(judged), stalled[: MOST_PLOTTED // 2]

    def draw() -> "Chart":
        from reports.charts.common import interval_plot

        return interval_plot(
            title,
            [(one.trial.habit, one.trial.unfinished.share()) for one in shown],
            "Unfinished games, with the habit in one seat (dot) and in all (grey bar)",
            colours=[RED if one.stalls else BLUE for one in shown],
            bounds=[(0, one.trial.unfinished_all.value) for one in shown],
            limits=(0, 1),
        )

    rows: list[list[Cell]] = [
        [
            one.trial.habit,
            Number(one.trial.unfinished.share(), "share", 1),
            Number(one.trial.unfinished_all.share(), "share", 1),
        ]
        for one in shown
    ]
    caption = "Unfinished games" + f": the worst {len(shown)} habits" * (len(shown) < len(stalled))
    return [
        Plot("stalls", f"The share of games left unfinished. {title}.", draw),
        DataTable(["Habit", "In one seat", "In every seat"], rows, caption),
        "A stall that needs every seat's help is no fault by itself: any player can end it.",
    ]
