"""What is the smallest patch?"""

from collections.abc import Iterator

from reports.documents.document import Block, Cell, Command, DataTable, Section
from reports.review.evidence import Evidence, Part, Patch
from reports.review.findings.finding import Finding, Kind
from reports.review.findings.patch import Outcome, is_confirmed, outcomes
from reports.review.words.answer import Answer, Teller, Told, why_not
from reports.text.cards import unit_of
from reports.text.goals import change_unit, share_units
from reports.text.phrases import rule_text
from reports.text.wording import Number, capital, count, listed, spaced

QUESTION = "What patch would help?"


def _proposed(evidence: Evidence, finding: Finding) -> Told:
    assert evidence.patch
    detail = _detail(evidence, evidence.patch, finding.subjects["outcomes"])
    return Told(f"Proposed patch: {_changes(evidence.patch)}", detail, QUESTION)


TELLERS: dict[Kind, Teller] = {Kind.PATCH: _proposed}


def patch_answers(evidence: Evidence) -> Iterator[Answer]:
    if (patch := evidence.patch) is None:
        if Part.PATCH in {*evidence.skipped, *(one.part for one in evidence.unplayed)}:
            yield Answer(QUESTION, why_not(evidence, Part.PATCH))
        return
    found = outcomes(evidence, patch)
    line = f"{_changes(patch)}."
    if not is_confirmed(found, evidence.margin):
        line = f"None was confirmed. The best that was tried is {line}"
    rows: list[list[Cell]] = [[capital(_subject(one)), *_figures(evidence, one)] for one in found]
    blocks: list[Block] = [
        f"{line} {_detail(evidence, patch, found)}",
        DataTable(["Figure", "As it is", "With the patch"], rows),
        "A patch is confirmed if it surely brings one of these nearer to zero, takes none half "
        "as far from it, and leaves each card that it changes in play.",
        Command(str(evidence.runs[patch.run].command)),
    ]
    if patch.searches:
        blocks += ["The search for changes that even the labels:", *map(Command, patch.searches)]
    yield Answer(QUESTION, line, [Section(QUESTION, blocks)])


def _changes(patch: Patch) -> str:
    return ", ".join(
        f"{name} from {rule_text(old)} to {rule_text(new)}"
        for name, (old, new) in patch.changes.items()
    )


def _subject(one: Outcome) -> str:
    if one.about == "label":
        return f"the gap between the best and the worst {spaced(one.name)}"
    return f"the value of {one.name}" if one.about == "card" else "the edge of seat 0"


def _figures(evidence: Evidence, one: Outcome) -> list[Number]:
    unit = (
        unit_of(evidence.cards.strengths)
        if evidence.cards and one.about == "card"
        else change_unit(evidence.setting)
    )
    return [Number(one.before, unit), Number(one.after, unit)]


def _detail(evidence: Evidence, patch: Patch, found: list[Outcome]) -> str:
    run, clauses = evidence.runs[patch.run], []
    for one in found:
        before, after = _figures(evidence, one)
        unit = f" {share_units(evidence.setting)}" * (after.unit == "points")
        if one.is_dropped:
            clauses.append(f"{one.name} is no longer taken")
        else:
            clauses.append(f"{_subject(one)} goes from {before.value} to {after}{unit}")
    player = run.setting.players[0] + ", newly trained on the patched game" * patch.is_new_player
    opening = f"On {count(run.tally.games, 'fresh game')} with {player}"
    return f"{opening}, {listed(clauses)}." if clauses else f"{opening}, nothing could be measured."
