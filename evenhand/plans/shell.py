"""Command lines that the user can paste into their own shell."""

import re
import shlex
import sys
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, words))


def _for_windows(word: str) -> str:
    """Double quotes are the only ones that both Command Prompt and PowerShell know."""
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    # Backslashes are doubled only before a quote, which is itself doubled.
    return '"' + re.sub(r'(\\+)("|\Z)', r"\1\1\2", word).replace('"', '""') + '"'
