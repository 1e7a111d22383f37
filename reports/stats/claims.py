"""False-discovery control over a family of claims, such as "this card is beyond the margin"."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from reports.stats.estimates import ALPHA, Estimate

T = TypeVar("T")
Claim = Callable[[T, float], bool]
"""Whether a member's interval at this level bears the claim out. A wider one must not do so more
often."""


def corrected_alpha(family: Sequence[T], claim: Claim[T]) -> float:
    """The level at which the claim holds for just Benjamini and Hochberg's discoveries.

    Their rule takes the largest k for which k of the m tests pass at the level ALPHA * k / m. The
    claim itself is the test here, so no weaker claim, such as "not zero", can stand in for it.
    """
    standing = list(family)
    while standing:
        alpha = ALPHA * len(standing) / len(family)
        passed = [member for member in standing if claim(member, alpha)]
        if len(passed) == len(standing):
            return alpha
        standing = passed
    return ALPHA / max(len(family), 1)


def discoveries(family: Sequence[T], claim: Claim[T]) -> list[bool]:
    """For each member, whether the claim stands after the correction."""
    alpha = corrected_alpha(family, claim)
    return [bool(claim(member, alpha)) for member in family]


def is_beyond(estimate: Estimate, margin: float, centre: float = 0.0) -> bool:
    """Whether the whole interval is further than the margin from the centre, on either side."""
    return bool(estimate.low > centre + margin or estimate.high < centre - margin)
