"""Does a faction, a secret rule or any other label of a seat go with winning?"""

from collections.abc import Iterator

from reports.documents.run import label_section
from reports.review.answer import Answer, Claim, Severity
from reports.review.evidence import Evidence
from reports.stats.estimates import ALPHA
from reports.text import answers
from reports.text.phrases import players_text
from reports.text.wording import Number, points, spaced


def label_answers(evidence: Evidence) -> Iterator[Answer]:
    main, has_chosen = evidence.main, False
    for index, declared in enumerate(main.setting.labels):
        name, label = declared["name"], spaced(declared["name"])
        results = [one for one in main.labels() if one.label == name and one.win.known]
        title, claims = answers.label_answer(main, name), []
        corrected = [one for one in main.labels(ALPHA / max(len(results), 1)) if one.label == name]
        if len(results) > 1:
            best = max(corrected, key=lambda one: one.win.low if one.win.known else 0)
            worst = min(corrected, key=lambda one: one.win.high if one.win.known else 1)
            if (gap := best.win.low - worst.win.high) > 2 * evidence.margin:
                rates = [Number(one.win, "share") for one in (best, worst)]
                detail = (
                    f"With {players_text(main.setting)}, {spaced(best.value)} wins {rates[0]} and "
                    f"{spaced(worst.value)} {rates[1]}."
                ) + " Players chose it, so this shows no cause." * bool(declared.get("chosen"))
                severity: Severity = "low" if declared.get("chosen") else "medium"
                words = f"The {label} goes with a gap of {points(best.win.value - worst.win.value)}"
                # What players choose shows no cause, so one such finding is enough.
                if not (declared.get("chosen") and has_chosen):
                    claims.append(Claim(severity, gap, words, detail, main.setting.command))
                has_chosen |= bool(declared.get("chosen"))
        section = label_section(main, index)
        yield Answer(f"Does the {label} matter?", f"{title}.", [section], claims)
