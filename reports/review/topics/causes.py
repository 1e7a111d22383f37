"""What is behind an edge? One cause is one finding, with its symptoms under it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from reports.documents.document import Block, Cell, Command, DataTable, Section
from reports.review.answer import Answer, Telling
from reports.review.edges import Edge, nearer_to_zero
from reports.review.evidence import Evidence
from reports.review.finding import SEVERITIES, Finding
from reports.review.topics.choices import called
from reports.stats.cards.pairs import Pair
from reports.stats.estimates import Estimate
from reports.text import goals
from reports.text.wording import Number, capital, spaced

QUESTION = "What is behind the edges?"
MOST_LEFT = 0.6  # Of an edge, once its cause is taken away.


@dataclass(frozen=True)
class Suspect:
    """A card, option, component or rule, and the edge that was left once it was taken away."""

    name: str
    noun: str
    table: str
    """Empty for a rule, and for an option that names no row."""
    how: str = ""
    """What was done to it, in words."""
    left: Estimate = field(default_factory=Estimate)
    command: str = ""
    is_accused: bool = False
    """Whether it stands out in itself. To take it away whole may then turn the edge round."""
    ordinary: Any = None
    """For a rule, the value that it was given."""


@dataclass(frozen=True)
class Inquiry:
    finding: str
    """The key of the symptom."""
    title: str
    edge: Edge
    size: Estimate
    suspects: list[Suspect]

    def explains(self, suspect: Suspect) -> bool:
        if suspect.is_accused and suspect.left.value * self.size.value < 0:
            return True
        is_small = abs(suspect.left.value) <= MOST_LEFT * abs(self.size.value)
        return is_small and nearer_to_zero(self.size, suspect.left).low > 0

    @property
    def cause(self) -> Suspect | None:
        """Only the first suspect was tried again on fresh deals."""
        return next(filter(self.explains, self.suspects[:1]), None)


@dataclass(frozen=True)
class Causes:
    inquiries: list[Inquiry]


@dataclass(frozen=True)
class Explained:
    """The subject of a finding that names a cause."""

    edge: Edge
    cause: Suspect
    is_strong: bool
    row: Any = None
    """The cause's own figures, if it was a finding already."""


def _revise(evidence: Evidence, findings: list[Finding]) -> list[Finding]:
    for inquiry in (evidence.of(Causes) or Causes([])).inquiries:
        symptom = next((one for one in findings if one.key == inquiry.finding), None)
        if symptom and (cause := inquiry.cause):
            accused = [
                one
                for one in findings
                if one.about[:1] == (cause.name,) and one.sort in ("strong", "weak")
            ]
            accused = accused or [
                one
                for one in findings
                if isinstance(one.subject, Explained) and one.subject.cause.name == cause.name
            ]
            gone = [symptom, *accused[:1]]
            # A head start would only hide an edge that has another cause.
            gone += [
                one for one in findings if one.topic == "remedy" and one.about == symptom.about
            ]
            findings = [one for one in findings if one not in gone]
            findings.append(
                _explained(evidence, inquiry, cause, symptom, next(iter(accused), None))
            )
    return _with_echoes(findings)


def _explained(
    evidence: Evidence, inquiry: Inquiry, cause: Suspect, symptom: Finding, accused: Finding | None
) -> Finding:
    setting, is_own = (
        evidence.setting,
        cause.name.casefold() == spaced(inquiry.edge.value).casefold(),
    )
    why = f"It is why {symptom.detail[0].lower()}{symptom.detail[1:]}"
    why = f"{symptom.detail} Its own numbers are why." if is_own else why
    proof = (
        f"{symptom.evidence} With {cause.how}, its edge goes from "
        f"{Number(inquiry.size, goals.change_unit(setting))} to "
        f"{goals.change(setting, cause.left)}."
    )
    symptoms = symptom.symptoms if is_own else (replace(symptom, symptoms=()), *symptom.symptoms)
    if accused and isinstance(accused.subject, Explained):  # It has explained another edge already.
        return replace(
            accused, symptoms=accused.symptoms + symptoms, evidence=f"{accused.evidence} {proof}"
        )
    is_good = accused.sort == "strong" if accused else not is_own or inquiry.size.value > 0
    title = capital(f"{called(cause.name, cause.noun)} is too {'good' if is_good else 'weak'}")
    advice = f"Make {called(cause.name, cause.noun)} {'weaker' if is_good else 'stronger'}."
    if cause.ordinary is not None:
        title, advice = f"The rule {cause.name} makes the game unfair", f"Reconsider {cause.name}."
    topic = (
        "cards"
        if cause.table == "cards"
        else "choices"
        if cause.ordinary is None
        else symptom.topic
    )
    finding = accused or replace(
        symptom, topic=symptom.topic if is_own else topic, title=symptom.title if is_own else title
    )
    return replace(
        finding,
        sort=finding.sort if accused or is_own else "strong" if is_good else "weak",
        severity=min(finding.severity, symptom.severity, key=SEVERITIES.index),
        size=max(finding.size, symptom.size),
        detail=why,
        evidence=f"{proof} {accused.evidence}" if accused else proof,
        advice=(accused and accused.advice) or (symptom.advice if is_own else advice),
        about=tuple(
            dict.fromkeys(
                [
                    cause.name,
                    cause.name.partition("[")[0],
                    *[inquiry.edge.value] * bool(inquiry.edge.value),
                ]
            )
        ),
        cards=(cause.name,) * (cause.table == "cards"),
        plot=symptom.plot,
        subject=Explained(inquiry.edge, cause, is_good, accused and accused.subject),
        symptoms=symptoms,
    )


def _with_echoes(findings: list[Finding]) -> list[Finding]:
    """Fold in the findings that only say again that something is too strong.

    A pair whose halves do little alone is why each is worth much. Otherwise a half comes first.
    """
    for echo in [one for one in findings if one.topic in ("paths", "pairs")]:
        strong = [one for one in findings if one.sort == "strong" and one.about[0] in echo.about]
        if echo.topic == "pairs" and _is_joint(echo.subject):
            whole, parts = (
                replace(
                    echo,
                    severity=min((one.severity for one in (echo, *strong)), key=SEVERITIES.index),
                ),
                strong,
            )
        elif strong:
            whole, parts = strong[0], [echo]
        else:
            continue
        findings = [one for one in findings if one not in (whole, echo, *parts)]
        findings.append(replace(whole, symptoms=(*whole.symptoms, *parts)))
    return findings


def _is_joint(pair: Pair) -> bool:
    neither, *alone, _ = pair.wins
    return all(abs(one.value - neither.value) < pair.synergy.value / 2 for one in alone)


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
    setting, lines, blocks = evidence.setting, [], list[Block]()
    for inquiry in (evidence.of(Causes) or Causes([])).inquiries:
        cause, unit = inquiry.cause, goals.change_unit(setting)
        found = called(cause.name, cause.noun) if cause else "no single cause was found"
        lines.append(f"{inquiry.title}: {found}.")
        rows: list[list[Cell]] = [["Nothing changed", Number(inquiry.size, unit)]]
        rows += [[capital(one.how), Number(one.left, unit)] for one in inquiry.suspects]
        blocks.append(
            DataTable(["With", f"The edge, in {goals.scale_name(setting)}"], rows, inquiry.title)
        )
        blocks += [Command(cause.command)] if cause else []
    if lines:
        lead = (
            "Each suspect was taken away from all players in turn, to see how much of the edge "
            "goes."
        )
        yield Answer(QUESTION, " ".join(lines), [Section(QUESTION, [lead, *blocks])])


TELLING = Telling(_answers, revise=_revise)
