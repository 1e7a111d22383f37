"""The frame of every document: what was played, by which rules, and the command."""

from collections.abc import Sequence

from reports.documents.document import Block, Command, DataTable, Document, Note, Section
from reports.stats.setting import Setting
from reports.text.phrases import rule_text
from reports.text.players import CANNOT_TELL, picks_in_words
from reports.text.wording import count

SOURCES = (
    "A stated rule is in the rulebook. An interpreted one is our reading where the rulebook allows "
    "several. An invented one is our stand-in where it is silent."
)
_DECKS = {
    "stated": "The deck is the rulebook's.",
    "interpreted": "The deck is our reading of the rulebook.",
    "invented": "The deck is invented.",
    "yours": "The deck is yours.",
}


def framed(
    setting: Setting,
    headline: str,
    lead: Sequence[Block],
    sections: Sequence[Section],
    *,
    played: str,
) -> Document:
    """A study's answer and sections, with the rules and the command after them.

    `played` opens the subtitle, as in "20,000 games at each of 5 points".
    """
    caveats = []
    if setting.deck_source == "invented":
        loadable = setting.deck and not setting.deck_follows_rules
        advice = " Load the real cards with --deck." if loadable else ""
        caveats = [Note(f"The deck is invented, so these results are about a stand-in.{advice}")]
    said = [*lead, *(block for section in sections for block in section.blocks)]
    caveats += [note for note in map(Note, setting.doubts) if note not in said]
    if setting.picks:
        caveats.append(Note(picks_in_words(setting.picks)))
    if setting.doubt:
        headline, lead = CANNOT_TELL, [setting.doubt, f"With that player: {headline}", *lead]
    closing = [_rules(setting), Section("To make this again", [Command(setting.command)])]
    closing = closing if setting.command else closing[:1]
    facts = [played, count(setting.seats, "seat"), *_changes(setting), f"seed {setting.seed}"]
    return Document(
        setting.title,
        " · ".join(facts),
        headline,
        [*lead, *caveats],
        [section for section in (*sections, *closing) if section.blocks],
        setting.credit,
    )


def _changes(setting: Setting) -> list[str]:
    defaults = {note["name"]: note["default"] for note in setting.rule_notes}
    return [
        f"{name}={rule_text(value)}"
        for name, value in setting.rules.items()
        if name not in defaults or value != defaults[name]
    ]


def _rules(setting: Setting) -> Section:
    blocks: list[Block] = []
    rows = []
    for note in setting.rule_notes:
        value = setting.rules.get(note["name"], note["default"])
        text = rule_text(value)
        if value != note["default"]:
            text += f" (default\u00a0{rule_text(note['default'])})"
        rows.append([note["name"], text, note["source"], note["meaning"]])
    if rows:
        blocks.append(DataTable(["Rule", "Value", "Source", "Meaning"], rows, prose=True))
    if setting.assumptions:
        readings = [[reading["source"], reading["text"]] for reading in setting.assumptions]
        blocks.append(
            DataTable(["Source", "Reading"], readings, "Readings with no switch", prose=True)
        )
    if blocks:
        blocks.insert(0, SOURCES)
    if setting.deck_source in _DECKS:
        blocks.append(_DECKS[setting.deck_source])
    return Section("The rules played", blocks, terminal=False)
