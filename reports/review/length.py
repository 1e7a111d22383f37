"""How long does it take, how does it end, and does it always?"""

from reports.documents.document import Section
from reports.documents.run import ends_section, length_section, metrics_section
from reports.review.answer import Answer, Claim, Severity, retitled, run_gauge
from reports.review.evidence import MAIN, Evidence
from reports.stats.tally import TOLERATED_UNFINISHED, Tally
from reports.text import answers
from reports.text.phrases import players_text
from reports.text.wording import Number, capital, count, percent

LONG_TAIL = 3  # Times the median.
MANY_TIES = 0.2
GRAVE_STALLS = 0.05
STALLED = "end_unfinished"


def length_answer(evidence: Evidence) -> Answer:
    main, question = evidence.main, "How long does it take?"
    measure = answers.length_measure(main)
    line = f"{answers.typical_length(main)} {answers.length_answer(main, measure)}."
    spread, unit = main.percentiles(measure), "turn" if measure == "turns" else "second"
    claims = []
    if spread["p95"].low > LONG_TAIL * spread["median"].high > 0 and not main.stalls:
        detail = (
            f"With {players_text(main.setting)}, one game in twenty lasts "
            f"{Number(spread['p95'], decimals=0)} {unit}s or more, where a typical one lasts "
            f"{count(spread['median'].value, unit)}."
        )
        claims.append(Claim("low", 0.05, "Some games drag on", detail, main.setting.command))
    return Answer(question, line, [retitled(length_section(main), question)], claims)


def endings_answer(evidence: Evidence) -> Answer:
    main, question = evidence.main, "How does it end?"
    others = evidence.runs_for("seats") | evidence.runs_for("skill")
    stalled = {
        key: run
        for key, run in ({MAIN: main} | others).items()
        if run.unfinished.low > TOLERATED_UNFINISHED
    }
    claims = []
    if stalled:
        key = MAIN if MAIN in stalled else max(stalled, key=lambda k: stalled[k].unfinished.low)
        claims.append(_stall_claim(key, stalled[key]))
    if not main.setting.cooperative and (ties := main.shared()).low > MANY_TIES:
        detail = f"With {players_text(main.setting)}, {Number(ties, 'share')} have no sole winner."
        title = capital(f"{percent(ties.value)} of finished games are tied")
        claims.append(Claim("medium", ties.value / 2, title, detail, main.setting.command))
    ends = {end: share.value for end, share in main.ends().items() if share.value}
    line = f"{answers.ends_answer(main)}."
    if len(ends) > 1:
        order = sorted(ends, key=lambda end: -ends[end])
        line = capital(", ".join(f'{percent(ends[end])} as "{end}"' for end in order)) + "."
    if not main.unfinished.value:
        line += f" None of {count(main.games, 'game')} stalled."
    blocks = [*ends_section(main).blocks, *metrics_section(main).blocks]
    return Answer(question, line, [Section(question, blocks)], claims)


def _stall_claim(key: str, run: Tally) -> Claim:
    share, setting = run.unfinished, run.setting
    severity: Severity = "high" if share.value >= GRAVE_STALLS else "medium"
    title = capital(f"{percent(share.value)} of games never finish")
    if key != MAIN:
        severity = "low" if setting.players[0] == "random" else "medium"
        title += f" with {count(setting.seats, setting.players[0] + ' player')}"
    detail = (
        f"With {players_text(setting)}, {Number(share, 'share')} are cut off at the limit, "
        "without a result."
    )
    gauge = run_gauge(key, STALLED, TOLERATED_UNFINISHED, 1)
    return Claim(severity, 2 * share.value, title, detail, setting.command, gauge)
