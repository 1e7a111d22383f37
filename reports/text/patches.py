"""Words for aims, and for the changes that meet them."""

from collections.abc import Mapping
from typing import Any

from reports.stats.aims import Aim, Tuning
from reports.text.phrases import rule_text, rules_text
from reports.text.wording import listed, percent


def aim_text(aim: Aim) -> str:
    """Such as "50%", "20 to 30" or "max"."""
    ends = dict.fromkeys((aim.low, aim.high))
    is_share = aim.margin and not aim.is_score
    return aim.extreme or " to ".join(percent(end) if is_share else f"{end:,g}" for end in ends)


def patch_text(tuning: Tuning, changes: Mapping[str, Any]) -> str:
    """Such as "Witch.cost from 5 to 6 and Moat.cost from 2 to 1"."""
    if not changes:
        return "the game as it is"
    if not tuning.is_patch or any(tuning.today.get(name) is None for name in changes):
        return rules_text(changes)
    return listed(
        f"{name} from {rule_text(tuning.today[name])} to {rule_text(to)}"
        for name, to in changes.items()
    )
