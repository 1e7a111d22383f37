"""What a comparison of testers with bots has to say, in sentences."""

from collections.abc import Sequence

from reports.stats.playtests.results import (
    AGREE,
    CANNOT_TELL,
    DIFFER,
    Compared,
    Comparison,
    LeftOut,
    Like,
    Pace,
)
from reports.stats.setting import Setting
from reports.text.wording import Number, count, listed, percent

MOST_PLACES, MOST_NAMED = 10, 4


def some_of(places: Sequence[str]) -> str:
    more = len(places) - MOST_PLACES
    return "; ".join([*places[:MOST_PLACES], *[f"and {more:,} more"] * (more > 0)])


def left_out_text(left_out: LeftOut) -> str:
    cause, places = left_out
    return f"Left out {count(len(places), 'play')} ({some_of(places)}): {cause}."


def _named(figures: Sequence[Compared]) -> str:
    names = [f"the {one.figure.words[0].lower()}{one.figure.words[1:]}" for one in figures]
    more = len(names) - MOST_NAMED
    return listed([*names[:MOST_NAMED], f"{more} more"] if more > 1 else names)


def _with(found: Comparison, verdict: str) -> list[Compared]:
    return [one for one in found.figures if one.verdict == verdict]


def _unexplained(found: Comparison) -> list[Compared]:
    """What differs even at the matched skill. With none, that is all that differs."""
    if not found.skills[0].fits:
        return _with(found, DIFFER) or [one for one in found.figures if one.figure.shows_skill]
    return [one for one in _with(found, DIFFER) if one.matched_verdict == DIFFER]


def headline(found: Comparison) -> str:
    plays, everyone = count(found.plays, "play"), found.skills[0]
    if not any(one.bots.known for one in found.figures):
        return "The bots finished too few games to set beside the testers' plays"
    if everyone.fits and not _with(found, DIFFER):
        # A figure that never varies, such as a fixed number of turns, says little of play.
        if any(one.bots.reach for one in _with(found, AGREE)):
            return f"The bots play as your testers did, as far as {plays} can tell"
        return f"With {plays}, it is too soon to tell whether the bots play as your testers do"
    if unexplained := _unexplained(found):
        return f"Testers and bots differ in {_named(unexplained)}, and skill does not explain it"
    return f"Your testers play like {everyone.nearest}, and not like {found.player}"


def verdicts(setting: Setting, found: Comparison) -> list[str]:
    """Where they differ and what to do about it, where they agree, and what is still open."""
    said = []
    if differing := _with(found, DIFFER):
        said.append(
            f"They surely differ in {_named(differing)}. "
            + ("" if _unexplained(found) else "Skill can explain that, but so can other causes. ")
            + "A difference often means a mistake in the game's file, or a rule that the testers "
            "misread. Read a game with `evenhand replay`, and ask the testers how they played."
            + _likely_causes(setting, found)
        )
    if agreeing := _with(found, AGREE):
        said.append(f"They agree in {_named(agreeing)}.")
    if unsure := [one for one in _with(found, CANNOT_TELL) if one.plays_needed]:
        most = max(one.plays_needed or 0 for one in unsure)
        said.append(
            f"There are too few plays to tell about {_named(unsure)}. That would take "
            f"{'up to' if unsure[1:] else 'about'} {most:,} plays."
        )
    return said


def _likely_causes(setting: Setting, found: Comparison) -> str:
    unexplained = {one.figure.name: one for one in _unexplained(found)}
    causes = ""
    if (turns := unexplained.get("turns")) and setting.seats > 1:
        is_by_rounds = 0.7 < turns.people.value * setting.seats / turns.bots.value < 1.4
        causes += " The log may count rounds, where every player's turn counts." * is_by_rounds
    wider = (unexplained.get(name) for name in ("score_spread", "winning_margin"))
    if any(one and one.people.value > one.matched.value for one in wider):
        causes += " Scores also lie further apart when some testers are better than others."
    return causes


def skill_text(like: Like) -> str:
    who = {"all": "your testers", "new": "new players", "practised": "practised players"}
    if not like.fits:
        stronger = " They may play better than it does." * (like.skill.value == 1)
        return f"No skill fits {who[like.testers]}. The nearest is {like.nearest}.{stronger}"
    if like.is_open:
        return f"The log cannot tell how well {who[like.testers]} play: every skill fits."
    low, high = like.skill.low, like.skill.high
    return f"To play like {who[like.testers]}, use -p {like.nearest}." + (
        f" Skills from {low:g} to {high:g} fit." * (low < high)
    )


def pace_text(setting: Setting, pace: Pace) -> str:
    text = f"A play took {Number(pace.minutes, decimals=0)} minutes"
    if not pace.seconds.known:
        return f"{text}."
    text += f", or {Number(pace.seconds, decimals=int(pace.seconds.value < 10))} seconds a turn"
    text += "." if pace.has_turns else " if it had as many turns as the bots take."
    declared, seconds = setting.seconds_per_turn, float(f"{pace.seconds.value:.2g}")
    if declared and not (declared < pace.seconds.low or declared > pace.seconds.high):
        return f"{text} The game's file says {declared:g}, which fits."
    instead = f" in place of {declared:g}" if declared else ""
    return (
        f"{text} For true lengths in reports, give the game seconds_per_turn={seconds:g}{instead}."
    )


def caveats(found: Comparison) -> list[str]:
    notes = [*map(left_out_text, found.left_out), *found.notes]
    if found.unfinished > 0.01:
        notes.append(f"{percent(found.unfinished)} of the bots' games were cut off and left out.")
    return notes
