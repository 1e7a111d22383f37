"""Factions, secret rules and other labels of a seat that go with winning, and matchups."""

from collections.abc import Iterator
from functools import partial

from reports.review.evidence import Evidence, Matchups, Part, Repeat
from reports.review.findings.finding import Finding, Gauge, Kind, gap, graded
from reports.stats.estimates import ALPHA, Estimate
from reports.stats.tally import Tally

GRAVE_GAP = 0.15
NOTABLE_EDGE, GRAVE_EDGE = 0.05, 0.12  # Of a matchup: 55 to 45, and 62 to 38.
MOST_MATCHUPS = 3


def find(evidence: Evidence) -> Iterator[Finding]:
    yield from _gaps(evidence)
    if evidence.matchups:
        yield from _lopsided(evidence.matchups)


def _lopsided(matchups: Matchups) -> Iterator[Finding]:
    grid = matchups.grid
    for entrant, rival, win, *_ in grid.uneven[:MOST_MATCHUPS]:
        read = partial(_matchup_again, entrant, rival)
        yield Finding(
            Kind.MATCHUP,
            graded(win.value - grid.even, NOTABLE_EDGE, GRAVE_EDGE),
            win.value - grid.even,
            win,
            str(matchups.command),
            {"label": grid.label, "entrant": entrant, "rival": rival},
            gauge=Gauge((Part.MATCHUPS,), read, low=grid.even + grid.margin, neutral=grid.even),
        )


def _matchup_again(entrant: str, rival: str, repeat: Repeat) -> Estimate:
    matches = repeat.matchups.matches if repeat.matchups else ()
    return {(one.entrant, one.rival): one.win for one in matches}[entrant, rival]


def _gaps(evidence: Evidence) -> Iterator[Finding]:
    main, has_chosen = evidence.main, False
    for declared in main.setting.labels:
        label, chosen = declared["name"], bool(declared.get("chosen"))
        wins = label_wins(main.tally, label)
        # What players choose shows no cause, so one such finding is enough.
        if len(wins) < 2 or (chosen and has_chosen):
            continue
        best, worst = max(wins, key=lambda v: wins[v].low), min(wins, key=lambda v: wins[v].high)
        spread = gap(wins[best], wins[worst])
        if spread.low > 2 * evidence.margin:
            has_chosen |= chosen
            read = partial(_gap_again, main.number, label, best, worst)
            yield Finding(
                Kind.LABEL_GAP,
                "low" if chosen else graded(spread.value, 0, GRAVE_GAP),
                spread.low,
                spread,
                str(main.command),
                {"label": label, "best": best, "worst": worst, "chosen": chosen},
                {"best": wins[best], "worst": wins[worst]},
                run=main,
                gauge=Gauge((main,), read, low=2 * evidence.margin, unit="points"),
            )


def label_wins(tally: Tally, label: str) -> dict[str, Estimate]:
    """Each value's win rate, with an interval that allows for the number of values."""
    seen = [one for one in tally.labels() if one.label == label and one.win.known]
    corrected = tally.labels(ALPHA / max(len(seen), 1))
    return {one.value: one.win for one in corrected if one.label == label and one.win.known}


def _gap_again(run: int, label: str, best: str, worst: str, repeat: Repeat) -> Estimate:
    wins = label_wins(repeat.runs[run], label)
    return gap(wins[best], wins[worst])
