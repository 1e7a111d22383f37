"""Whether the proposed patch did, on fresh deals, what it was meant to."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from reports.review.evidence import Evidence, Patch
from reports.review.findings.cards import same_card
from reports.review.findings.finding import Finding, Kind, gap, less
from reports.review.findings.labels import label_wins
from reports.stats.estimates import Estimate
from reports.stats.tally import Tally


@dataclass(frozen=True)
class Outcome:
    """A figure that would be zero in an even game, before the patch and after it."""

    about: Literal["seats", "label", "card"]
    name: str
    before: Estimate
    after: Estimate
    is_dropped: bool = False
    """Whether it is a card that seats no longer take."""

    @property
    def gain(self) -> Estimate:
        return less(*(one.scaled(-1 if one.value < 0 else 1) for one in (self.before, self.after)))


def find(evidence: Evidence) -> Iterator[Finding]:
    if (patch := evidence.patch) and is_confirmed(
        found := outcomes(evidence, patch), evidence.margin
    ):
        run = evidence.runs[patch.run]
        cells = [name.rpartition(".")[0] for name in patch.changes if "." in name]
        gain = max((one.gain for one in found if one.gain.known), key=lambda one: one.low)
        about = {"outcomes": found}
        yield Finding(
            Kind.PATCH, "low", 0, gain, str(run.command), about, cards=tuple(cells), run=run
        )


def is_confirmed(found: list[Outcome], margin: float) -> bool:
    """Something is surely better, by twice any sure harm, and no card was priced out of play."""
    best = max((one.gain.low for one in found if one.gain.low > 0), default=0)
    harms = any(one.is_dropped or -one.gain.high > max(margin, best / 2) for one in found)
    return best > 0 and not harms


def outcomes(evidence: Evidence, patch: Patch) -> list[Outcome]:
    was, now, found = evidence.main.tally, evidence.runs[patch.run].tally, []
    for label in (one["name"] for one in evidence.setting.labels if not one.get("chosen")):
        found.append(Outcome("label", label, _spread(was, label), _spread(now, label)))
    changed = {name.rpartition(".")[0] for name in patch.changes}
    for row in evidence.cards.strengths.rows if evidence.cards and patch.cards else ():
        if row.name in changed:
            after = same_card(patch.cards, row)
            found.append(
                Outcome("card", row.name, row.worth, after.worth, after.flag == "never taken")
            )
    if not evidence.setting.cooperative:
        found.append(Outcome("seats", "", was.over_even("seat0"), now.over_even("seat0")))
    return found


def _spread(tally: Tally, label: str) -> Estimate:
    wins = sorted(label_wins(tally, label).values(), key=lambda win: win.value)
    return gap(wins[-1], wins[0]) if wins else Estimate()
