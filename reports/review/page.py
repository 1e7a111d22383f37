"""A whole review as a document: the verdict, what to do, the findings, and the rest folded away."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from reports.documents.background import framed
from reports.documents.choices import board_plots
from reports.documents.document import (
    Block,
    Command,
    DataTable,
    Document,
    FindingBox,
    Note,
    Plot,
    Section,
    Steps,
)
from reports.review.answer import Answer, Telling, Undecided, unplayed
from reports.review.evidence import Evidence
from reports.review.finding import Finding, Skill
from reports.review.ranking import findings_of, under_readings, with_second_player
from reports.review.stepper import stories_section
from reports.review.topics import playtests, since
from reports.review.topics.choices import Options
from reports.review.topics.patch import is_proposed
from reports.review.topics.players import grave_warnings, is_strong, warnings_of
from reports.stats.estimates import Estimate
from reports.text import answers, goals
from reports.text.phrases import rules_text
from reports.text.playtests import headline
from reports.text.wording import Number, count

PLOTS = (
    *(
        "overview",
        "seats",
        "skills",
        "sizes",
        "remedy0",
        "difficulty",
        "levels",
        "scores",
        "length",
    ),
    *("endings", "matchups", "by", "pairs", "values", "played", "skill", "gains", "stalls"),
    *("ladder", "leader", "board", "choices", "scoring", "playtests", "paths"),
)
MOST_STEPS, MOST_PLOTTED = 3, 30
MOST_IN_FULL, MOST_IN_A_TERMINAL = 4, 9
UNANSWERED = "Not answered"


@dataclass(frozen=True)
class Entry:
    """A finding with how sure it is."""

    finding: Finding
    skill: Skill
    sure: str = ""
    evidence: str = ""
    with_testers: Skill | None = None

    @property
    def text(self) -> str:
        one = self.finding
        advice = "" if one.is_proposal else one.advice
        return " ".join(filter(None, [f"{one.title}.", one.detail, advice, self.sure]))


@dataclass(frozen=True)
class Review:
    evidence: Evidence
    warnings: list[str]
    entries: list[Entry]
    answers: list[Answer]
    undecided: list[Undecided]
    changes: dict[str, list[str]] | None


def reviewed(
    evidence: Evidence, tellings: Sequence[Telling], told: Sequence[Mapping[str, Any]] | None = None
) -> Review:
    """`told` is the findings as an earlier version saved them, which then stand."""
    findings = findings_of(evidence, tellings)
    entries = [_entry(evidence, finding) for finding in findings]
    if told is not None:
        entries = [_as_told(row, entries) for row in told]
        findings += [one.finding for one in entries if one.finding.topic == "patch"]
    found = [answer for telling in tellings for answer in telling.answers(evidence, findings)]
    undecided = [one for answer in found for one in answer.undecided]
    undecided += map(unplayed, evidence.unplayed if told else dict.fromkeys(evidence.unplayed))
    warnings = list(warnings_of(evidence, findings))
    return Review(evidence, warnings, entries, found, undecided, since.changes(evidence, findings))


def _as_told(row: Mapping[str, Any], entries: Sequence[Entry]) -> Entry:
    title, _, detail = row["text"].partition(". ")
    like = [one.finding for one in entries if one.finding.command == row["command"]]
    names = tuple(filter(None, row.get("cards", "").split(", ")))
    topic, section = (
        row.get("topic") or (like[0].topic if like else ""),
        like[0].section if like else "",
    )
    finding = Finding(
        topic, "", row["severity"], 0, Estimate(), row["command"], title, detail, "", section
    )
    return Entry(replace(finding, about=names, cards=names), row.get("skill", "unchecked"))


def _entry(evidence: Evidence, finding: Finding) -> Entry:
    setting, unit = evidence.setting, finding.gauge.unit if finding.gauge else "share"
    mark, again = with_second_player(evidence, finding)
    second = (evidence.players and evidence.players.second) or ""
    suffix = f" {goals.share_units(setting)}" * (unit == "points")
    suffix += f" {goals.score_units(setting)}" * (unit == "change" and setting.for_score)
    is_peer = is_strong(evidence, second)
    sure = {
        "holds": "Sure: two strong players agree."
        if is_peer
        else "Sure: a weaker player sees it too.",
        "depends": (
            f"It depends on skill: {'another' if is_peer else 'a weaker'} player sees it otherwise."
        ),
        "unchecked": "A second player leaves it open." if again.known else "Seen with one player.",
    }[mark]
    patch = evidence.patch
    is_mended = (
        patch and patch.is_new_player and finding.key in [edit.finding for edit in patch.edits]
    )
    if mark == "unchecked" and patch and is_mended and is_proposed(evidence, patch):
        sure = "A newly trained player confirmed that this mends it."
    if finding.topic == "patch":
        sure = (
            "Sure: a newly trained player confirmed it."
            if mark == "holds"
            else "Confirmed on fresh deals."
        )
    proof = [finding.evidence]
    if again.known:
        who = second if finding.gauge and finding.gauge.needs else evidence.player
        proof.append(f"With {who} it is {Number(again, unit)}{suffix}.")
    for reading, undone, then in under_readings(evidence, finding):
        name, figure = rules_text(reading.change.values), Number(then, unit).value + suffix
        proof.append(f"It is {figure} under {name}.")
        sure += f" It goes away under {name}." * undone
    testers = evidence.of(playtests.Testers)
    at_skill = testers.mark(evidence, finding) if testers and not finding.is_proposal else None
    sure += f" {playtests.MARKS[at_skill]}" if at_skill else ""
    return Entry(finding, mark, sure, " ".join(proof), at_skill)


def verdict(review: Review) -> str:
    grave = [
        one.finding
        for one in review.entries
        if one.finding.severity != "low" and not one.finding.is_proposal
    ]
    if not grave:
        return (
            "Nothing serious was found"
            + ", but some questions stay open" * bool(review.undecided)
            + "."
        )
    more = f", and {count(len(grave) - 1, 'more thing')} need{'s' * (len(grave) == 2)} work" * (
        len(grave) > 1
    )
    return f"{grave[0].title}{more}."


def review_document(review: Review, games: int, quick: bool, notes: Sequence[str]) -> Document:
    evidence, setting = review.evidence, review.evidence.setting
    # A remedy is told with the edge that it is for.
    advised = {one.finding.advice for one in review.entries if not one.finding.is_proposal}
    entries = [
        one
        for one in review.entries
        if one.finding.topic != "remedy" or one.finding.advice not in advised - {""}
    ]
    steps = [one.finding for one in entries if one.finding.advice][:MOST_STEPS]
    details = [section for answer in review.answers for section in answer.sections]
    lead: list[Block] = [
        *map(Note, grave_warnings(evidence)),
        *[Steps("What to do", [one.advice for one in steps])] * bool(steps),
        *_overview(review, details),
        *([since.changes_text(review.changes)] if review.changes else []),
    ]
    closing = [answers.typical_length(evidence.main.tally)]
    if len(entries) > MOST_IN_A_TERMINAL:
        closing.insert(0, f"There are {len(entries)} findings in all.")
    if review.undecided:
        closing.append(f"{count(len(review.undecided), 'question')} could not be answered.")
    if testers := evidence.of(playtests.Testers):
        closing.append(headline(testers.comparison))
    closing.append("The page that --out saves has the evidence, and all that was measured.")
    glance = [[answer.question, answer.line] for answer in review.answers]
    undecided = [block for one in review.undecided for block in (one.text, Command(one.command))]
    sections = [
        Section("Findings", [_box(place, one) for place, one in enumerate(entries)]),
        Section(
            "In brief", [" ".join(closing), *map(Note, notes), Command(setting.command)], page=False
        ),
        Section(
            "At a glance",
            [DataTable(["Question", "Answer"], glance, prose=True), *map(Note, notes)],
            False,
        ),
        *(
            replace(one, terminal=False, folded=True)
            for one in (Section(UNANSWERED, undecided), *details, stories_section(evidence))
        ),
    ]
    played = f"{'quick review' if quick else 'review'} of {count(games, 'game')}"
    document = framed(setting, verdict(review), lead, sections, played=played)
    rest = [replace(one, terminal=False, folded=True) for one in document.sections[-2:]]
    return replace(document, sections=[*document.sections[:-2], *rest])


def _overview(review: Review, details: Sequence[Section]) -> Iterator[Plot]:
    """The board if a grave finding lies on it, or else the picture of who wins."""
    evidence = review.evidence
    options, plots = (
        evidence.of(Options),
        [one for part in details for one in part.blocks if isinstance(one, Plot)],
    )
    accused = {
        name
        for one in review.entries
        if one.finding.severity != "low"
        for name in one.finding.about[:1]
    }
    if options and any(accused & {*one.names, *one.link_names} for one in options.strengths.boards):
        plots = [*board_plots(evidence.setting, options.strengths), *plots]
    else:
        wanted = {"choices": "choices", "cards": "values", "difficulty": "levels"}
        first = wanted.get(review.entries[0].finding.topic) if accused else "levels"
        plots.sort(key=lambda plot: plot.name != first)
    yield from (replace(plot, name="overview") for plot in plots[:1])


def _box(place: int, entry: Entry) -> FindingBox:
    one = entry.finding
    is_brief = not one.is_proposal and (
        place >= MOST_IN_FULL or (one.severity == "low" and place >= MOST_STEPS)
    )
    return FindingBox(
        "patch" if one.is_proposal else one.severity,
        f"{one.title}. {one.detail}",
        one.command,
        f"{one.title}.",
        section=one.section,
        advice="" if one.is_proposal else one.advice,
        sure=entry.sure,
        symptoms=[
            symptom.as_symptom for symptom in one.symptoms if symptom.detail[1:] not in one.detail
        ],
        evidence=entry.evidence,
        plot=one.plot and replace(one.plot, name=f"finding{place + 1}"),
        terminal="none"
        if is_brief and place >= MOST_IN_A_TERMINAL
        else "title"
        if is_brief
        else "whole",
    )
