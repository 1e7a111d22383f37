"""Which changes mend the findings, and do no harm?"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from reports.documents.document import Block, Cell, Command, DataTable, Section
from reports.review.answer import Answer, Telling, between, spelt, why_not
from reports.review.edges import Edge, edge_of, label_results, label_spread, nearer_to_zero
from reports.review.evidence import Edit, Evidence, Part, Patch
from reports.review.finding import Finding, less
from reports.review.topics.causes import Explained
from reports.review.topics.course import STALLED
from reports.stats.estimates import Estimate
from reports.stats.tally import Tally
from reports.text import answers, goals
from reports.text.phrases import rule_text
from reports.text.wording import Number, Unit, capital, count, duration, listed, spaced

QUESTION = "What patch would help?"
MOST_LEFT = 0.5  # Of a flaw, after a change that earns its place.
LENGTH_CHANGE = 0.2
MORE_STALLS, MORE_TIES = 0.01, 0.1


class Headline(NamedTuple):
    """A figure of the whole game, before the patch and after it."""

    name: str
    before: Estimate
    after: Estimate
    unit: Unit
    is_harmed: bool = False


def earns_its_place(edit: Edit) -> bool:
    is_small = abs(edit.after.value) <= MOST_LEFT * abs(edit.before.value)
    return is_small and nearer_to_zero(edit.before, edit.after).low > 0 and not edit.is_dropped


def headlines(evidence: Evidence, patch: Patch) -> Iterator[Headline]:
    setting, was, now = evidence.setting, evidence.main.tally, evidence.runs[patch.run].tally
    gains = [nearer_to_zero(edit.before, edit.after).value for edit in patch.edits]
    allowed = max(evidence.margin, max(gains, default=0) / 4)

    def gap_figure(name: str, of: Callable[[Tally], Estimate]) -> Headline:
        is_harmed = nearer_to_zero(of(was), of(now)).high < -allowed
        return Headline(name, of(was), of(now), goals.change_unit(setting), is_harmed)

    def share_figure(name: str, of: Callable[[Tally], Estimate], most: float) -> Headline:
        return Headline(name, of(was), of(now), "share", less(of(now), of(was)).low > most)

    if setting.cooperative:
        yield Headline(
            f"The team's {goals.result_name(setting)}",
            was.result(),
            now.result(),
            goals.result_unit(setting),
        )
    else:
        yield gap_figure(
            "The largest edge of a seat", lambda tally: edge_of(tally, evidence.margin)[1]
        )
        yield share_figure("Ties", Tally.shared, MORE_TIES)
    for label in (
        one["name"] for one in setting.labels if not (one.get("chosen") or one.get("side"))
    ):
        yield gap_figure(
            f"From the best {spaced(label)} to the worst", partial(label_spread, label=label)
        )
    measure = answers.length_measure(was)
    before, after = was.figure(measure), now.figure(measure)
    is_longer = abs(after.value - before.value) > LENGTH_CHANGE * before.value
    yield Headline(
        "Length, in " + ("turns" if measure == "turns" else "seconds"),
        before,
        after,
        "number",
        is_longer,
    )
    if pace := setting.seconds_per_turn:
        before, after = (tally.figure("turns").scaled(pace / 60) for tally in (was, now))
        yield Headline("Length, in minutes", before, after, "number")
    yield share_figure("Games that never finish", lambda tally: tally.figure(STALLED), MORE_STALLS)


def is_proposed(evidence: Evidence, patch: Patch) -> bool:
    is_harmless = not any(one.is_harmed for one in headlines(evidence, patch))
    return bool(patch.edits) and all(map(earns_its_place, patch.edits)) and is_harmless


def _tried(edit: Edit) -> str:
    what = f"{spaced(edit.column)} {rule_text(edit.new)}"
    if edit.column != edit.name and isinstance(edit.new, int) and re.search("[^su]s$", edit.column):
        what = count(edit.new, spaced(edit.column[:-1]))
    return f"{what} for {edit.name}" if edit.column != edit.name else what


def _changes(patch: Patch) -> str:
    return ", ".join(
        f"{name} from {rule_text(old)} to {rule_text(new)}"
        for name, (old, new) in patch.changes.items()
    )


def _length(evidence: Evidence, patch: Patch) -> str:
    was, now = (
        run.tally.figure("turns").value for run in (evidence.main, evidence.runs[patch.run])
    )
    pace = evidence.setting.seconds_per_turn
    before, after = (
        duration(turns * pace) if pace else count(turns, "turn") for turns in (was, now)
    )
    return (
        f"A game still lasts {after}."
        if before == after
        else f"A game goes from {before} to {after}."
    )


def _find(evidence: Evidence) -> Iterator[Finding]:
    if (patch := evidence.patch) and is_proposed(evidence, patch):
        run, names = evidence.runs[patch.run], tuple(dict.fromkeys(one.name for one in patch.edits))
        deck = {card["name"] for card in evidence.setting.deck or ()}
        yield Finding(
            "patch",
            "proposed",
            "low",
            0,
            nearer_to_zero(patch.edits[0].before, patch.edits[0].after),
            *(str(run.command), f"Proposed patch: {_changes(patch)}"),
            "Each change takes away most of its flaw, and no other figure gets much worse. "
            f"{_length(evidence, patch)}",
            _method(evidence, patch),
            QUESTION,
            about=names,
            cards=tuple(name for name in names if name in deck),
        )


def _method(evidence: Evidence, patch: Patch) -> str:
    run = evidence.runs[patch.run]
    player = run.setting.players[0] + ", newly trained on the patched game" * patch.is_new_player
    turns = Number(run.tally.figure("turns"))
    return (
        f"It was tried on {count(run.tally.games, 'fresh game')} with {player}, which lasted "
        f"{turns} turns."
    )


def _revise(evidence: Evidence, findings: list[Finding]) -> list[Finding]:
    """Each finding that the patch mends says so. One whose change failed says that."""
    if (patch := evidence.patch) is None:
        return findings
    setting, after = evidence.setting, evidence.runs[patch.run].tally
    edits = {edit.finding: edit for edit in patch.edits if is_proposed(evidence, patch)}
    failed = {edit.finding: edit for edit in (*patch.edits, *patch.rejected)}

    def advised(finding: Finding) -> Finding:
        if finding.topic == "seats" and not isinstance(finding.subject, Explained):
            return finding  # Its remedy has said it.
        if edit := edits.get(finding.key):
            then = "it then no longer stands out"
            edge = (
                finding.subject.edge if isinstance(finding.subject, Explained) else finding.subject
            )
            is_even = isinstance(edge, Edge) and abs(edge.size(after).value) <= MOST_LEFT * abs(
                edge.size(evidence.main.tally).value
            )
            if is_even and (label := edge.label):
                results = [one.scaled(setting.sign) for one in label_results(after, label).values()]
                then = f"every {spaced(label)} then {between(setting, results)}"
                if (
                    label_spread(after, label).value
                    > label_spread(evidence.main.tally, label).value / 3
                ):
                    own = label_results(after, label)[edge.value].scaled(setting.sign)
                    then = f"{spelt(edge.value)} then {between(setting, [own])}"
            elif is_even:
                results = [after.result(f"seat{seat}") for seat in range(setting.seats)]
                then = f"every player then {between(setting, results)}"
            elif abs(edit.after.value) > 2 * evidence.margin:
                then = "it then stands out far less"
            return replace(
                finding, advice=f"Try {_tried(edit)}, not {rule_text(edit.old)}: {then}."
            )
        if edit := failed.get(finding.key):
            outcome = "took it out of play" if edit.is_dropped else "did not mend it"
            if earns_its_place(edit):
                harmed = [one.name.lower() for one in headlines(evidence, patch) if one.is_harmed]
                outcome = "mends it, but the patch as a whole failed"
                outcome = f"mends it, but upsets {listed(harmed)}" if harmed else outcome
                if any(name.startswith("length") for name in harmed):
                    outcome = f"mends it, but changes the length. {_length(evidence, patch)[:-1]}"
            return replace(
                finding, advice=f"{finding.advice} Trying {_tried(edit)} {outcome}.".strip()
            )
        return finding

    return list(map(advised, findings))


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
    if (patch := evidence.patch) is None:
        if Part.PATCH in {*evidence.skipped, *(one.part for one in evidence.unplayed)}:
            yield Answer(QUESTION, why_not(evidence, Part.PATCH))
        return
    line, unit = f"{_changes(patch)}.", goals.change_unit(evidence.setting)
    if not any(one.topic == "patch" for one in findings):
        line = f"None was confirmed. The best that was tried is {line}"
    flaws: list[list[Cell]] = [
        [
            capital(_tried(edit)),
            Number(edit.before, unit),
            Number(edit.after, unit),
            "kept" * earns_its_place(edit) or "dropped",
        ]
        for edit in (*patch.edits, *patch.rejected)
    ]
    figures: list[list[Cell]] = [
        [
            one.name,
            Number(one.before, one.unit),
            Number(one.after, one.unit),
            "much worse" * one.is_harmed,
        ]
        for one in headlines(evidence, patch)
    ]
    caption = f"The flaw that each change is for, in {goals.scale_name(evidence.setting)}"
    blocks: list[Block] = [
        f"{line} {_method(evidence, patch)}",
        *[DataTable(["Change", "As it is", "With the patch", "Verdict"], flaws, caption)]
        * bool(flaws),
        DataTable(["Figure", "As it is", "With the patch", "Verdict"], figures, "The whole game"),
        "A change is kept if it surely takes away over half of its flaw, and leaves what it "
        "changes "
        "in play. No patch is proposed that changes the length by over a fifth, or that makes "
        "another figure much worse.",
        *map(Command, [str(evidence.runs[patch.run].command), *patch.searches]),
    ]
    yield Answer(QUESTION, line, [Section(QUESTION, blocks)])


def _json(evidence: Evidence) -> dict[str, Any]:
    """The proposed changes, as `rules` takes them."""
    patch = evidence.patch
    changes = patch.changes if patch and is_proposed(evidence, patch) else {}
    return {"patch": {name: new for name, (_, new) in changes.items()}}


TELLING = Telling(_answers, _find, _revise, _json)
