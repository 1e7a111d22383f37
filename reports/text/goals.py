"""Results in the words and units of a game's goal: a win rate, or a score."""

from reports.stats.estimates import Estimate
from reports.stats.setting import Setting
from reports.text.wording import Number, Unit, capital, percent, points


def result_unit(setting: Setting) -> Unit:
    return "number" if setting.for_score else "share"


def change_unit(setting: Setting) -> Unit:
    """The unit of a difference between results."""
    return "change" if setting.for_score else "points"


def result(setting: Setting, estimate: Estimate) -> Number:
    return Number(estimate, result_unit(setting))


def result_name(setting: Setting) -> str:
    """ "win rate", or what the game calls its score."""
    return setting.score_name if setting.for_score else "win rate"


def result_heading(setting: Setting) -> str:
    """For a table's column or a plot's axis."""
    return capital(setting.score_name) if setting.for_score else "Wins"


def digits(size: float) -> str:
    """A score, or a difference of scores, to about three figures."""
    rounded = round(size) if abs(size) >= 100 else float(f"{size:.{3 if abs(size) >= 1 else 2}g}")
    return f"{rounded:z,.10g}".replace("-", "−")


def score_units(setting: Setting) -> str:
    """What follows a difference of scores: "strokes", or "in score" if they have no other name."""
    name = setting.score_name
    return f"in {name}" if name.lower().endswith("score") else name


def share_units(setting: Setting) -> str:
    """What follows a difference of shares. It is spelt out where "points" could be a score's."""
    is_ambiguous = setting.for_score or "point" in setting.score_name.lower()
    return "percentage points" if is_ambiguous else "points"


def change_units(setting: Setting) -> str:
    return score_units(setting) if setting.for_score else share_units(setting)


def scale_name(setting: Setting, *, brief: bool = False) -> str:
    """What follows "in" for a difference of results: "points of win rate", or "strokes"."""
    if setting.for_score:
        return setting.score_name
    return share_units(setting) + " of win rate" * (not brief)


def gain_units(setting: Setting) -> str:
    """What follows the number of a gain: "points of win rate", "strokes" or "in score"."""
    return score_units(setting) if setting.for_score else scale_name(setting)


def gain(setting: Setting, difference: float) -> str:
    """Such as "3.6 points of win rate", or "2 strokes"."""
    return size(setting, difference) + " of win rate" * (not setting.for_score)


def share_size(setting: Setting, difference: float) -> str:
    return points(difference).replace("point", share_units(setting).removesuffix("s"))


def size(setting: Setting, difference: float) -> str:
    """How large a difference of results is: "3.6 points", "16.8 in score" or "2 strokes"."""
    if setting.for_score:
        return f"{digits(abs(difference))} {score_units(setting)}"
    return share_size(setting, difference)


def change(setting: Setting, difference: Estimate) -> str:
    """The same with its sign and interval: "+3.6 (+3.1 to +4.1) points"."""
    return f"{Number(difference, change_unit(setting))} {change_units(setting)}"


def level(setting: Setting, value: float) -> str:
    """A result with no interval: "50%", or "254"."""
    return digits(value) if setting.for_score else percent(value)


def gets(setting: Setting, figure: object, *, plural: bool = False) -> str:
    """A verb and a result in words: "wins 53%", "averages 254" or "averages 18 strokes"."""
    if not setting.for_score:
        return f"win{'s' * (not plural)} {figure}"
    name = "" if setting.score_name == "score" else f" {score_units(setting)}"
    return f"average{'s' * (not plural)} {figure}{name}"


def direction_note(setting: Setting) -> str:
    """A sentence to add where gains are given, if a lower score is the better one."""
    return " A lower score is better, so a gain is a fall in the score." * (setting.sign < 0)
