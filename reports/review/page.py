"""A whole review in words, and its document: warnings, findings, and the detail folded away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from reports.documents.background import framed
from reports.documents.document import (
    Block,
    Command,
    DataTable,
    Document,
    FindingBox,
    Note,
    Section,
)
from reports.review.evidence import Evidence
from reports.review.findings.finding import Finding, Kind, Skill
from reports.review.findings.ranking import findings_of, under_readings, with_second_player
from reports.review.stepper import stories_section
from reports.review.words import (
    cards,
    course,
    difficulty,
    habits,
    labels,
    patch,
    readings,
    seats,
    skill,
)
from reports.review.words.answer import Answer, Told, Undecided, left_out, unplayed
from reports.review.words.players import players_answers, warnings_of
from reports.text import goals
from reports.text.phrases import players_text, rules_text
from reports.text.wording import Number, count, listed

PLOTS = (
    *("seats", "skills", "sizes", "remedy0", "difficulty", "levels", "scores", "length", "endings"),
    *(
        "matchups",
        "by",
        "prices",
        "pairs",
        "values",
        "played",
        "skill",
        "gains",
        "stalls",
        "ladder",
        "leader",
    ),
)
_TELLERS = {
    kind: teller
    for module in (cards, course, difficulty, habits, labels, patch, readings, seats, skill)
    for kind, teller in module.TELLERS.items()
}
_MARKS = {
    "holds": "It holds",
    "depends": "It depends on skill",
    "unchecked": "A second player leaves it open",
}
_BADGES = {"holds": "holds", "depends": "depends on skill", "unchecked": "unchecked"}


@dataclass(frozen=True)
class Entry:
    """A finding with its words and its mark."""

    finding: Finding
    told: Told
    skill: Skill
    text: str


@dataclass(frozen=True)
class Review:
    evidence: Evidence
    warnings: list[str]
    entries: list[Entry]
    answers: list[Answer]
    undecided: list[Undecided]


def reviewed(evidence: Evidence) -> Review:
    findings = findings_of(evidence)
    entries = [_entry(evidence, finding) for finding in findings]
    answers = list(_answers(evidence, entries))
    undecided = [one for answer in answers for one in answer.undecided]
    undecided += map(unplayed, evidence.unplayed)
    return Review(evidence, warnings_of(evidence, findings), entries, answers, undecided)


def _answers(evidence: Evidence, entries: Sequence[Entry]) -> Iterator[Answer]:
    yield from players_answers(evidence)
    if evidence.setting.cooperative:
        yield difficulty.difficulty_answer(evidence)
        yield from difficulty.levels_answers(evidence)
        yield difficulty.sizes_answer(evidence)
    else:
        yield seats.fairness_answer(evidence)
        yield seats.sizes_answer(evidence)
        yield seats.remedy_answer(evidence)
    yield from labels.label_answers(evidence)
    yield course.length_answer(evidence)
    yield course.endings_answer(evidence)
    yield from cards.cards_answers(evidence)
    yield habits.habits_answer(evidence)
    yield skill.skill_answer(evidence)
    yield course.drama_answer(evidence)
    yield readings.readings_answer(evidence, [(one.finding, one.told) for one in entries])
    yield from patch.patch_answers(evidence)


def _entry(evidence: Evidence, finding: Finding) -> Entry:
    told = _TELLERS[finding.kind](evidence, finding)
    mark, again = with_second_player(evidence, finding)
    unit = finding.gauge.unit if finding.gauge else "share"
    setting, sentences = evidence.setting, [f"{told.title}.", told.detail]
    suffix = f" {goals.share_units(setting)}" * (unit == "points")
    suffix += f" {goals.score_units(setting)}" * (unit == "change" and setting.for_score)
    if again.known:
        second = evidence.players and evidence.players.second
        who = evidence.player if "main" in finding.figures else second
        sentences.append(f"{_MARKS[mark]}: with {who} it is {Number(again, unit)}{suffix}.")
    clauses = []
    for reading, undone, then in under_readings(evidence, finding):
        name, figure = rules_text(reading.change.values), Number(then, unit).value + suffix
        clauses.append(
            f"it goes away under {name} ({figure})" if undone else f"it is {figure} under {name}"
        )
    if clauses:
        sentences.append(f"This depends on the reading: {listed(clauses)}.")
    if evidence.setting.deck_source == "invented":
        sentences.append("It rests on an invented deck.")
    return Entry(finding, told, mark, " ".join(sentences))


def review_document(review: Review, games: int, quick: bool, notes: Sequence[str]) -> Document:
    setting, entries = review.evidence.setting, review.entries
    grave = [e for e in entries if e.finding.severity != "low" and e.finding.kind is not Kind.PATCH]
    headline = "Nothing serious was found" + ", but some questions stay open" * bool(
        review.undecided
    )
    found = count(len(entries), "finding") if entries else "No finding"
    lead: list[Block] = [
        f"{found}, from {count(games, 'game')}. Unless it says otherwise, a figure is with "
        f"{players_text(setting)}."
        + " Each finding has the command that shows it again."
        * bool(entries),
        *map(Note, review.warnings),
        *(
            FindingBox(
                one.finding.severity,
                one.text,
                one.finding.command,
                f"{one.told.title}.",
                _BADGES[one.skill],
                one.told.section,
            )
            for one in entries
        ),
        *map(Note, [*left_out(review.evidence), *notes]),
    ]
    glance = [[answer.question, answer.line] for answer in review.answers]
    undecided = [block for one in review.undecided for block in (one.text, Command(one.command))]
    details = [section for answer in review.answers for section in answer.sections]
    sections = [
        Section("At a glance", [DataTable(["Question", "Answer"], glance, prose=True)]),
        Section("Still undecided", undecided),
        *(replace(one, terminal=False) for one in (*details, stories_section(review.evidence))),
    ]
    headline = grave[0].told.title if grave else headline
    played = "quick review" if quick else "review"
    document = framed(setting, f"{headline}.", lead, sections, played=played)
    glance_section, *rest = document.sections
    return replace(document, sections=[glance_section, *(replace(s, folded=True) for s in rest)])
