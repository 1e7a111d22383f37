"""The document of `playtests`: testers beside bots. The full review reuses its section."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from reports.documents.background import framed
from reports.documents.document import (
    Block,
    Cell,
    Command,
    DataTable,
    Document,
    Note,
    Plot,
    Section,
)
from reports.stats.estimates import Estimate
from reports.stats.playtests.results import DIFFER, Compared, Comparison
from reports.stats.setting import Setting
from reports.text.playtests import caveats, headline, pace_text, skill_text, verdicts
from reports.text.wording import Number, count, listed

if TYPE_CHECKING:
    from reports.charts.common import Chart

TITLE = "Testers beside bots"
MOST_PLOTTED, MOST_TESTERS = 10, 50


def playtests_document(setting: Setting, found: Comparison, notes: Sequence[str] = ()) -> Document:
    lead = [*_answer(setting, found), *map(Note, notes)]
    played = f"{count(found.plays, 'play')} beside {count(found.games, 'game')}"
    sections = [Section(TITLE, _evidence(found))]
    return framed(setting, f"{headline(found)}.", lead, sections, played=played)


def playtests_section(setting: Setting, found: Comparison) -> Section:
    """The whole comparison, for another study's document."""
    summary = f"{headline(found)}."
    return Section(TITLE, [summary, *_answer(setting, found), *_evidence(found)], summary=summary)


def _answer(setting: Setting, found: Comparison) -> list[Block]:
    return [
        *verdicts(setting, found),
        *map(skill_text, found.skills),
        *([pace_text(setting, found.pace)] if found.pace else []),
        *map(Note, caveats(found)),
    ]


def _evidence(found: Comparison) -> list[Block]:
    everyone = found.skills[0]
    has_match = everyone.fits and everyone.nearest != found.player
    columns = ["Figure", "Testers", "Bots", *[f"At skill {everyone.skill.value:g}"] * has_match]
    rows: list[list[Cell]] = [
        [
            one.figure.words,
            _number(one, one.people),
            *(_bare(one, bots) for bots in [one.bots, one.matched][: 1 + has_match]),
            _verdict(one, has_match),
        ]
        for one in found.figures
    ]

    def draw() -> "Chart":
        from reports.charts.playtests import playtests_plot

        first = sorted(found.figures, key=lambda one: one.verdict != DIFFER)[:MOST_PLOTTED]
        shown = [one for one in found.figures if one in first]
        players = [found.player, *[everyone.nearest] * has_match]
        return playtests_plot(headline(found), shown, players)

    testers = f", by {count(found.tester_count, 'tester')}" * bool(found.tester_count)
    return [
        Plot("playtests", f"{headline(found)}. Each figure, for testers and for bots.", draw),
        DataTable([*columns, "Verdict"], rows),
        f"The log has {count(found.plays, 'play')}{testers}. The bots are {found.player}, at the "
        "same table sizes and rules. The intervals hold for these testers: others may play "
        "differently.",
        *_set_ups(found),
        *_testers(found),
    ]


def _number(compared: Compared, estimate: Estimate) -> Number:
    if compared.figure.unit == "share":
        return Number(estimate, "share", 0)
    return Number(estimate, decimals=1 if abs(compared.people.value) >= 2 else 2)


def _bare(compared: Compared, estimate: Estimate) -> Number:
    """With its interval only if that is wide enough to matter beside the testers'."""
    is_wide = estimate.reach > compared.people.reach / 4
    return _number(compared, estimate if is_wide else Estimate(estimate.value))


def _verdict(compared: Compared, has_match: bool) -> str:
    if compared.plays_needed:
        return f"needs {compared.plays_needed:,} plays"
    if has_match and compared.verdict == DIFFER:
        return "differ at both" if compared.matched_verdict == DIFFER else "differ by skill"
    return compared.verdict


def _set_ups(found: Comparison) -> list[Block]:
    rows: list[list[Cell]] = []
    for one in found.played:
        bots = list(dict.fromkeys(filter(None, one.rivals)))
        seated = [f"the person in seat {one.rivals.index('')}, with {listed(bots)}"] if bots else []
        rows.append([one.plays, one.seats, ", ".join([*one.rules, *seated])])
    is_plain = len(rows) == 1 and not rows[0][-1]
    return [] if is_plain else [DataTable(["Plays", "Seats", "What differed"], rows)]


def _testers(found: Comparison) -> list[Block]:
    rows: list[list[Cell]] = [
        [name, plays, Number(Estimate(win), "share", 0), Number(Estimate(score), decimals=1)]
        for name, plays, win, score in found.testers[:MOST_TESTERS]
    ]
    caption = f"The {MOST_TESTERS} with the most plays" * (len(found.testers) > MOST_TESTERS)
    columns = ["Tester", "Plays", "Wins", "Mean score"]
    return [DataTable(columns, rows, caption, sortable=True)] if rows else []


def template_document(setting: Setting, file: str, meanings: Mapping[str, str]) -> Document:
    return Document(
        setting.title,
        "An empty log",
        f"Wrote {file}.",
        [
            "Fill in a row for each player of each play. Only the play and a score or a win are "
            "needed. What holds for a whole play, such as its minutes, need only be written once.",
            DataTable(["Column", "Holds"], [list(pair) for pair in meanings.items()], prose=True),
            "Then set it beside the bots:",
            Command(setting.command),
        ],
    )
