"""Every question's answer, and their claims ranked and marked as findings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from reports.documents.document import FindingBox
from reports.review import difficulty, fairness
from reports.review.answer import SEVERITIES, Answer, Claim, Doubt
from reports.review.cards import cards_answer
from reports.review.drama import drama_answer
from reports.review.evidence import Evidence
from reports.review.habits import habits_answer
from reports.review.labels import label_answers
from reports.review.length import endings_answer, length_answer
from reports.review.readings import mark, readings_answer
from reports.review.skill import skill_answer

INVENTED = "It rests on an invented deck."


@dataclass(frozen=True)
class Review:
    evidence: Evidence
    answers: list[Answer]
    claims: list[Claim]
    findings: list[FindingBox]
    """One for each claim, in the same order: the gravest first."""
    doubts: list[Doubt]


def reviewed(evidence: Evidence) -> Review:
    answers = list(_answers(evidence))
    answers.append(readings_answer(evidence, _ranked(answers)))
    claims = _ranked(answers)
    invented = [INVENTED] * (evidence.setting.deck_source == "invented")
    findings = [
        FindingBox(
            claim.severity,
            " ".join(
                filter(None, [f"{claim.title}.", claim.detail, mark(evidence, claim), *invented])
            ),
            claim.command,
            f"{claim.title}.",
        )
        for claim in claims
    ]
    doubts = [doubt for answer in answers for doubt in answer.doubts]
    doubts += [Doubt(*unplayed) for unplayed in evidence.unplayed]
    return Review(evidence, answers, claims, findings, doubts)


def sources(evidence: Evidence) -> list[str]:
    """The measurements that the findings rest on."""
    claims = _ranked(_answers(evidence))
    return list(dict.fromkeys(claim.gauge.source for claim in claims if claim.gauge))


def _answers(evidence: Evidence) -> Iterator[Answer]:
    if evidence.setting.cooperative:
        yield difficulty.difficulty_answer(evidence)
        yield from difficulty.levels_answers(evidence)
        yield difficulty.team_sizes_answer(evidence)
    else:
        yield fairness.fairness_answer(evidence)
        yield fairness.sizes_answer(evidence)
        yield fairness.remedy_answer(evidence)
    yield from label_answers(evidence)
    for question in (length_answer, endings_answer, cards_answer, habits_answer, skill_answer):
        yield question(evidence)
    yield drama_answer(evidence)


def _ranked(answers: Iterable[Answer]) -> list[Claim]:
    claims = [claim for answer in answers for claim in answer.claims]
    claims.sort(key=lambda claim: (SEVERITIES.index(claim.severity), -claim.size))
    # A remedy takes the severity of its fault, so that the list stays in order.
    return [
        one
        for claim in claims
        for one in (
            [claim, replace(claim.sequel, severity=claim.severity)] if claim.sequel else [claim]
        )
    ]
