"""Numba's errors, put as a line of the author's own file and something to try."""

import linecache
import re
from collections.abc import Sequence
from typing import Any

from simulate.errors import is_engine_file, suggest

NO_TEXT = "build text only in `describe` and `picture`, and compare enums or numbers here"
REMEDIES = {
    "global name 'print'": "`print` needs Python; take it out when you have done debugging",
    r"global name '(\w+)': .*<class 'dict'>": "`{0}` is a dict; make it a tuple that an enum or a "
    "number indexes, or a column of the deck",
    r"global name '(\w+)': .*<class 'type'>": "`{0}` is a class that only Python can make; use "
    "numbers, tuples and loops, or a Record that is a field of the state",
    r"Untyped global name '(\w+)'": "`{0}` is not a number, tuple, enum, NumPy array or plain "
    "function; keep data in those, or in the rules",
    r"only Python can read `(\w+)`": "`{0}` is text; compare enums or numbers instead",
    r"format spec|Unknown attribute 'name' of type IntEnum": NO_TEXT,
    r"Invalid use of (?:getiter with parameters \()?IntEnum class<\w+>\((\w+)\)": "put "
    "`MEMBERS = tuple({0})` at the top of the file, and index or loop over that",
    r"only Python calls `(\w+)`": "only Python calls `{0}`; call a method with a plain name",
    r"no operation is_\(": "compare numbers with ==, and keep `is` for None and members of an enum",
    r"no operation eq\(.*Tuple|a global list can": "compare two lists or two tuples, and copy a "
    "global list with `list(...)` to compare it",
    r"(?:no operation|>>>) \w+\(.*float32": "put `float(...)` round what is read from that array",
    r"no operation (?:invert\(bool|.*truths)|truths do not add": "use `not`, or put `int(...)` "
    "round each truth",
    r"(\w+) would be cut down": "this holds narrower numbers than it is given; start it as, say, "
    "`[0.0] * n`",
    "a set has no fixed order": "a set has no fixed order; loop over `pile.names()`, or a list",
    "an inner function takes": "give an inner function every argument in order, or move it out",
    "yield in a closure": "use a list, with [...] in place of (...)",
    r">>> (min|max)\(.*key=": "give `{0}` one list or tuple, with the `key` written in place",
    "Cannot capture the non-constant|make_function": "write the `lambda` in place, as the `key` of "
    "`min`, `max` or `sorted`, or make it a plain function",
    r"float\d+ cannot be stored where a whole": "a whole number belongs here; divide with //, or "
    "use `int` or `round`",
    r"variable '(\w+)', have imprecise type": "`{0}` is an empty list, of no known type; append to "
    "it in this function, or count instead",
    r"attribute 'add' of type (?:\w*iter|Cursor)": "a set cannot be built in one line; loop over "
    "`pile.names()`, or append to a list what is not in it yet",
    "STORE_GLOBAL": "keep what changes in the state, not in a global",
    "IMPORT_NAME": "import at the top of the file",
    "UNPACK_EX": "index the items instead of unpacking them with *",
    "exception_match": "test with `if` instead of catching an exception",
    r"Cannot unify .* for '(\w+)": "`{0}` is given values of different types; keep it to one",
    r"[Uu]nify return type": "the function returns values of different types; keep it to one",
    r"attribute '(\w+)' of type Module\(<module '([\w.]+)'": "`{1}.{0}` needs Python; write a loop",
    r"Unknown attribute '(\w+)'": "`{0}` does not compile; check its spelling, or write a loop",
    r"no operation (\w+)\(.*array\(": "compiled, NumPy's `{0}` may not give the same; write a loop",
    r"cannot be (?:changed|replaced|stored).*": "",
}
GENERAL = "use numbers, enums, records, tuples, loops and plain functions here"


class CannotCompile(Exception):
    """Python that the compiler does not take. The message names the line and the remedy."""


def explain(failures: Sequence[tuple[Any, Exception]], entry: Any) -> str:
    """Say where the innermost failure outside the engine is, and what to do about it."""
    authors = [one for one in failures if not is_engine_file(one[0].__code__.co_filename)]
    # With no failure in a function of its own, the entry point returns the wrong type.
    function, error = authors[0] if authors else (entry, failures[0][1])
    file, line = function.__code__.co_filename, function.__code__.co_firstlineno
    for before in ('File "[^"]*", line ', rf"{re.escape(file)} \(") if authors else ():
        if named := re.findall(rf"{before}(\d+)", str(error)):
            line = int(named[-1])
    if getattr(getattr(error, "loc", None), "filename", None) == file:
        line = error.loc.line
    code, cause = linecache.getline(file, line).strip(), str(failures[0][1])
    advice = f"{_remedy(cause)}.{_spelling(cause, file)}"
    return f"{file}, line {line}: `{code}`. To make it fast: {advice}"


def _remedy(message: str) -> str:
    for pattern, remedy in REMEDIES.items():
        if found := re.search(pattern, message):
            return remedy.format(*found.groups()) or f"this {found[0]}"
    return GENERAL


def _spelling(message: str, file: str) -> str:
    """The annotated name in the author's file that is nearest to an unknown field."""
    if not (unknown := re.search(r"Unknown attribute '(\w+)' of type \w+#", message)):
        return ""
    fields = re.findall(r"^ +(\w+): ", "".join(linecache.getlines(file)), re.MULTILINE)
    return suggest(unknown[1], set(fields) - {unknown[1]})
