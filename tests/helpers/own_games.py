"""Users' games for tests: Ferry with `list_moves` and `apply`, and edits to it."""

from pathlib import Path

TEMPLATE = (Path(__file__).parents[2] / "examples" / "ferry_by_moves.py").read_text("utf-8")
# Lines of it that edits hang on.
IN_APPLY = "    player = state.seats[state.to_move]\n"
IN_LIST_MOVES = "    for card in state.seats[state.to_move].hand.names():\n"
IN_STATE = "    ferry: eh.Pile\n"
IN_RULES = "    cards: eh.Shared[Card]"
IN_GAME = "    seconds_per_turn=10,\n"
AT_TOP = "class Kind(IntEnum):"
HERE = "# Here."


def before(line, code):
    """An edit that puts code before a line, indented as that is."""
    indent = line[: len(line) - len(line.lstrip())]
    return line, "".join(f"{indent}{one}\n" for one in code.splitlines()) + line


def write_game(folder, *edits, name="mine.py"):
    """Each edit is some text, which must be there just once, and what replaces it."""
    text = TEMPLATE
    for old, new in edits:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    (folder / name).write_text(text, "utf-8")
    return folder / name


def marked_line(file):
    """How a message should name the line that ends with HERE."""
    lines = file.read_text("utf-8").splitlines()
    (number,) = (number for number, line in enumerate(lines, 1) if line.endswith(HERE))
    return f"{file}, line {number}:"
