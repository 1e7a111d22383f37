"""Users' text in plots: never mathematics, and in a font that has its characters if any does."""

import textwrap
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from reports.text.wording import visible

FONT = "DejaVu Sans"
_NO_GLYPH = "□"


def wrapped(text: str, width: int = 22, lines: int = 2) -> str:
    """A name or title broken into lines, and cut short if it needs more of them."""
    text = visible(text)
    if any(character > "\u2e7f" for character in text):  # East Asian scripts are twice as wide.
        width = width * 3 // 5
    parts = textwrap.wrap(text, width)
    return "\n".join(parts[:lines]) + ("…" if len(parts) > lines else "")


def letter(figure: Figure) -> bool:
    """Make every text in the figure safe to draw. Returns whether all its characters could be."""
    axes = [axis for panel in figure.axes for axis in (panel.xaxis, panel.yaxis)]
    ticks = [[label.get_text() for label in axis.get_ticklabels()] for axis in axes]
    texts = figure.findobj(Text)
    characters = {character for text in texts for character in text.get_text()} - {"\n"}
    fonts = {character: _font_with(character) for character in characters}
    missing = {ord(character): _NO_GLYPH for character, font in fonts.items() if font is None}
    families = [FONT, *sorted({font for font in fonts.values() if font and font != FONT})]

    for axis, labels in zip(axes, ticks, strict=True):
        drawable = [label.translate(missing) for label in labels]
        if drawable != labels:  # A tick's text is made anew at each drawing.
            axis.set_ticks(axis.get_ticklocs(), drawable)
    for text in texts:
        text.set(text=text.get_text().translate(missing), parse_math=False, fontfamily=families)
    return not missing


@cache
def _font_with(character: str) -> str | None:
    if character.isascii() and character.isprintable():
        return FONT
    fonts = (pair for afresh in (False, True) for pair in _fonts(afresh))
    return next((name for name, font in fonts if font.get_char_index(ord(character))), None)


@cache
def _fonts(afresh: bool) -> list[tuple[str, FT2Font]]:
    """The most regular face of each installed family, ours first.

    Matplotlib lists the fonts once and for all. `afresh` adds those installed since, which is slow.
    """
    known = {entry.fname for entry in font_manager.fontManager.ttflist}
    for file in sorted({*font_manager.findSystemFonts()} - known) if afresh else ():
        with suppress(OSError, RuntimeError, ValueError):
            font_manager.fontManager.addfont(file)
    entries = [
        entry
        for entry in font_manager.fontManager.ttflist
        if entry.style == "normal"
        # These hold placeholders, bitmaps, or symbols in the place of letters.
        and not entry.name.replace(" ", "").lstrip(".").startswith(("LastResort", "cm", "STIX"))
        and "Emoji" not in entry.name
    ]
    entries.sort(
        key=lambda one: (_oddness(one), one.name != FONT, "Sans" not in one.name, one.name)
    )
    fonts: dict[str, FT2Font] = {}
    for entry in entries:
        if entry.name not in fonts:
            try:
                fonts[entry.name] = FT2Font(entry.fname)
            except (OSError, RuntimeError):  # Removed or damaged since Matplotlib listed it.
                continue
    return list(fonts.items())


def _oddness(entry: font_manager.FontEntry) -> int:
    """How far a face is from regular weight. Many Chinese and Japanese fonts have no such face."""
    weight = entry.weight
    return abs((font_manager.weight_dict[weight] if isinstance(weight, str) else weight) - 400)
