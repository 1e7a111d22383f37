"""Which spaces, routes, bought cards or other options are too good, or never worth taking?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from shlex import quote

from reports.documents.cards.tables import worth_of
from reports.documents.choices import choices_sections, headline, summary
from reports.documents.document import Command, Section
from reports.review.answer import Answer, Telling, at_even_odds, share, small_plot
from reports.review.evidence import CommandLine, Evidence
from reports.review.finding import Finding, Gauge, graded
from reports.review.topics.cards import takes, worth_plot
from reports.stats.cards.strength import CardRow, Strengths
from reports.stats.estimates import Estimate
from reports.text import cards as words
from reports.text.wording import Number, capital, percent, spaced

QUESTION = "Which choices stand out?"
NOTABLE, GRAVE = 2.5, 7.5  # In margins, over what its like are worth.
MOST_FINDINGS = 4


@dataclass(frozen=True)
class Options:
    strengths: Strengths
    command: CommandLine
    nouns: dict[str, str]
    """What a row of each table is called."""


def called(name: str, noun: str) -> str:
    """In mid-sentence: "the Alder-Moor route". A card, or what is no row, has just its name."""
    return f"the {name} {noun}" if noun not in ("", "card") else name


def _find(evidence: Evidence) -> Iterator[Finding]:
    if (options := evidence.of(Options)) is None:
        return
    found, named = options.strengths, set()
    for row in sorted(found.flagged("strong"), key=lambda row: row.usual - row.worth.value):
        if (own := (row.table, row.subject) if row.table else row.name) not in named:
            named.add(own)
            yield from [_too_good(evidence, options, row)] * (len(named) <= MOST_FINDINGS)
    is_often = [row for row in found.flagged("never worth it") if row["offered"].value >= 0.25]
    taken = {(row.table, row.subject) for row in found.rows if row["taken"].value > 0.1}
    if rows := [row for row in is_often if row.table and (row.table, row.subject) not in taken]:
        first, names = rows[0], tuple(row.subject for row in rows)
        by_kind = [
            f"{words.named([row for row in rows if row.kind == kind])} ({spaced(kind)})"
            for kind in dict.fromkeys(row.kind for row in rows)
        ]
        shunned = (
            words.named(rows)
            if first.table == "cards" and len(by_kind) == 1
            else "; ".join(by_kind)
        )
        rates = [
            (row.name, row["taken"]) for row in (*rows[:3], *found.rows) if row.kind == first.kind
        ]
        name = called(first.subject, options.nouns[first.table])
        yield Finding(
            "cards" if first.table == "cards" else "choices",
            "useless",
            "low",
            0.03,
            first["taken"],
            str(options.command),
            capital(f"{name} is" if len(rows) == 1 else f"{len(rows)} options are")
            + " never worth taking",
            f"Good players pass over {shunned}, and gain nothing when made to take "
            f"{'it' if len(rows) == 1 else 'them'}.",
            f"With {found.players}, {share(first['taken'])} of those who are offered {first.name} "
            "take it.",
            QUESTION,
            f"Make {shunned.partition(';')[0]} cheaper or better, unless people know a use for "
            f"{'it' if len(rows) == 1 else 'them'}.",
            names,
            tuple(row.subject for row in rows if row.table == "cards"),
            plot=small_plot(
                "How often each is taken",
                list(dict(rates).items()),
                "Of those offered it",
                [row.name for row in rows[:3]],
            ),
        )


def _too_good(evidence: Evidence, options: Options, row: CardRow) -> Finding:
    found, setting, noun = options.strengths, evidence.setting, options.nouns.get(row.table, "")
    name = called(row.subject, noun) if row.table else f'the choice "{row.name}"'
    excess, is_card = row.worth.value - row.usual, row.table == "cards"
    severity = graded(excess, NOTABLE * found.margin, GRAVE * found.margin)
    degree = "a little " * (severity == "low") + ("too strong" if is_card else "too good")
    first, ever = (round(row[name].value, 2) for name in ("at_first_chance", "taken"))
    eagerly = f"Of those who can take it, {percent(ever)} do"
    eagerly += f", and {percent(first)} at their first chance" * (first > 0.5)
    finding = Finding(
        "cards" if is_card else "choices",
        "strong",
        severity,
        excess / evidence.scale,
        row.worth,
        f"{options.command} --only {quote(row.typed)}",
        capital(f"{name} is {degree}"),
        f"{eagerly}. Having to do without it {takes(evidence, found, -row.worth.value)}.",
        f"With {found.players}, it is worth {worth_of(found, row)} "
        f"{words.unit_words(setting, found)}, where nearly all of its like are worth under "
        f"{Number(Estimate(*[row.usual] * 3), words.unit_of(found))}. It is taken at the first "
        "chance "
        f"{share(row['at_first_chance'])} of the time.{at_even_odds(evidence)}",
        QUESTION,
        f"Make {name} cost more, or give less.",
        (row.subject or row.kind,),
        (row.subject,) * is_card,
        plot=worth_plot(
            setting,
            found,
            row,
            [one for one in found.rows if one.kind == row.kind or not (one.subject or row.subject)],
        ),
        subject=row,
    )
    key, unit = finding.key, words.unit_of(found)
    return replace(
        finding,
        gauge=Gauge(
            ("choices",),
            lambda again: again.figures[key],
            row.usual + found.margin,
            unit=unit,
            neutral=row.usual,
        ),
    )


def _answers(evidence: Evidence, findings: Sequence[Finding]) -> Iterator[Answer]:
    if options := evidence.of(Options):
        setting, found = evidence.setting, options.strengths
        first, *rest = choices_sections(setting, found) or [Section(QUESTION, [])]
        lead = " ".join(summary(setting, found)) + at_even_odds(evidence)
        section = Section(QUESTION, [lead, *first.blocks, Command(str(options.command))])
        yield Answer(QUESTION, f"{headline(setting, found)}.", [section, *rest])


TELLING = Telling(_answers, _find)
