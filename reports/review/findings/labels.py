"""Factions, secret rules and other labels of a seat that go with winning, and matchups."""

from collections.abc import Iterator
from functools import partial

from reports.review.evidence import Evidence, Matchups, Part, Repeat
from reports.review.findings.finding import Finding, Gauge, Kind, gap, graded
from reports.stats.estimates import ALPHA, Estimate
from reports.stats.tally import Tally
from reports.text.goals import change_unit
from reports.text.wording import Unit

GRAVE_GAP = 0.15
NOTABLE_EDGE, GRAVE_EDGE = 0.05, 0.12  # Of a matchup: 55 to 45, and 62 to 38.
MOST_MATCHUPS = 3


def find(evidence: Evidence) -> Iterator[Finding]:
    yield from _gaps(evidence)
    if evidence.matchups:
        yield from _lopsided(evidence, evidence.matchups)


def _lopsided(evidence: Evidence, matchups: Matchups) -> Iterator[Finding]:
    grid = matchups.grid
    unit: Unit = "change" if evidence.setting.for_score else "share"
    for entrant, rival, win, *_ in grid.uneven[:MOST_MATCHUPS]:
        read = partial(_matchup_again, entrant, rival)
        size = (win.value - grid.even) / evidence.scale
        yield Finding(
            Kind.MATCHUP,
            graded(size, NOTABLE_EDGE, GRAVE_EDGE),
            size,
            win,
            str(matchups.command),
            {"label": grid.label, "entrant": entrant, "rival": rival},
            gauge=Gauge(
                (Part.MATCHUPS,), read, low=grid.even + grid.margin, unit=unit, neutral=grid.even
            ),
        )


def _matchup_again(entrant: str, rival: str, repeat: Repeat) -> Estimate:
    matches = repeat.matchups.matches if repeat.matchups else ()
    return {(one.entrant, one.rival): one.win for one in matches}[entrant, rival]


def _gaps(evidence: Evidence) -> Iterator[Finding]:
    main, has_chosen, sign = evidence.main, False, evidence.setting.sign
    for declared in main.setting.labels:
        label, chosen = declared["name"], bool(declared.get("chosen"))
        wins = label_wins(main.tally, label)
        # What players choose shows no cause, so one such finding is enough.
        if len(wins) < 2 or (chosen and has_chosen):
            continue
        # The verdict on fairness covers the sides.
        if main.tally.undeclared_teams or (declared.get("side") and not chosen):
            continue
        best, worst = max(wins, key=lambda v: wins[v].low), min(wins, key=lambda v: wins[v].high)
        spread = gap(wins[best], wins[worst])
        if spread.low > 2 * evidence.margin:
            has_chosen |= chosen
            read = partial(_gap_again, main.number, label, best, worst)
            yield Finding(
                Kind.LABEL_GAP,
                "low" if chosen else graded(spread.value / evidence.scale, 0, GRAVE_GAP),
                spread.low / evidence.scale,
                spread,
                str(main.command),
                {"label": label, "best": best, "worst": worst, "chosen": chosen},
                {"best": wins[best].scaled(sign), "worst": wins[worst].scaled(sign)},
                run=main,
                gauge=Gauge((main,), read, low=2 * evidence.margin, unit=change_unit(main.setting)),
            )


def label_wins(tally: Tally, label: str) -> dict[str, Estimate]:
    """Each value's result, signed so that more is better, and corrected for their number."""

    def results(alpha: float) -> dict[str, Estimate]:
        own = (one for one in tally.labels(alpha) if one.label == label)
        found = {one.value: getattr(one, tally.setting.result) for one in own}
        return {value: one.scaled(tally.setting.sign) for value, one in found.items() if one.known}

    return results(ALPHA / max(len(results(ALPHA)), 1))


def _gap_again(run: int, label: str, best: str, worst: str, repeat: Repeat) -> Estimate:
    wins = label_wins(repeat.runs[run], label)
    return gap(wins[best], wins[worst])
