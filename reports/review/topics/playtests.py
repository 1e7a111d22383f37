"""Do the bots play as the testers did, and do the findings hold at the testers' skill?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from reports.documents.playtests import playtests_section
from reports.review.answer import Answer, Telling
from reports.review.evidence import Evidence, Repeat
from reports.review.finding import Finding, Skill
from reports.review.ranking import repeated
from reports.stats.playtests.results import Comparison
from reports.text.playtests import headline

QUESTION = "Do the bots play as the testers did?"
MARKS = {
    "holds": "It holds at your testers' skill.",
    "depends": "At your testers' skill it looks otherwise.",
    "unchecked": "It is not settled at your testers' skill.",
}


@dataclass(frozen=True)
class Testers:
    comparison: Comparison
    repeat: Repeat
    are_alike: bool
    """Whether they play like the main player, so that nothing had to be repeated."""

    def mark(self, evidence: Evidence, finding: Finding) -> Skill:
        return "holds" if self.are_alike else repeated(evidence, finding, self.repeat)[0]


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
    if testers := evidence.of(Testers):
        section = replace(playtests_section(evidence.setting, testers.comparison), title=QUESTION)
        yield Answer(QUESTION, headline(testers.comparison), [section])


TELLING = Telling(_answers)
