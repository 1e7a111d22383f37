"""Numba's errors, put as a line of the author's own file and something to try."""

import linecache
import re
from collections.abc import Sequence
from typing import Any

from simulate.errors import is_engine_file, suggest

NO_TEXT = "build text only in `describe` and `picture`, and compare enums or numbers here"
REMEDIES = {
    r"(?:no operation|>>>) print\(": "`print` needs Python; take it out after debugging",
    r"global name '(\w+)': .*(?:dict|set|Counter)'>": "`{0}` holds text, or things of different "
    "kinds; use an IntEnum in place of text, and one kind of key and one of value",
    r"global name 'defaultdict'|defaultdict'>": "give a `defaultdict` one of `int`, `float`, "
    "`list`, `set`, `dict` or `Counter`, or use a plain dict and `get`",
    r"only Python makes a `(\w+)`": "give `{0}` defaults in place of `__init__`, and no piles",
    r"'groupby'": "count with a `Counter`, or gather with a `defaultdict(list)`",
    r"(?:no operation|>>>) \w+\(.*(?:Keys|Items|Values)Of\[": "put `set(...)` round the view",
    r"(?:no operation |>>> |name '|attribute ')heap": "keep a list, and take `min` of it",
    r"global name '(\w+)': .*<class 'type'>": "`{0}` is a class that only Python can make; derive "
    "your own from `eh.Record` or `NamedTuple`, and write a loop for a library's",
    r"Untyped global name '(\w+)'": "`{0}` is not a number, enum, list, tuple, dict, set, NumPy "
    "array or plain function; keep data in those, or in the rules",
    "passes 64 bits": "compiled numbers stop at 2**63; use a smaller one, or a set for a mask",
    r"only Python can read `(\w+)`": "`{0}` is text; compare enums or numbers instead",
    r"format spec|attribute 'name' of type IntEnum|no operation (?:str|repr|format)\(": NO_TEXT,
    r"only Python calls `(\w+)`": "only Python calls `{0}`; call a method with a plain name",
    r"no operation is_\(": "compare numbers with ==, and keep `is` for None and members of an enum",
    r"(?:no operation|>>>) eq\(.*Tuple|a global list can": "compare two lists or two tuples",
    r"(?:no operation|>>>) i?xor\(.*[sS]et": "write `(a - b) | (b - a)`",
    r"(?:no operation|>>>) \w+\(.*float32": "put `float(...)` round what is read from that array",
    r"no operation (?:invert\(bool|.*truths)|truths do not add": "use `not`, or put `int(...)` "
    "round each truth",
    r"(?:no operation|>>>|global name ')\W*(isinstance|getattr|setattr|hasattr|type)\b": "`{0}` "
    "needs Python; name the field itself, or keep the values in a dict by an enum",
    r"would be cut down": "this holds another kind of thing than it is given; start it with that "
    "kind, such as `0.0` for fractions, and keep it to one",
    "its items are of different types": "the items are of different kinds; use a tuple",
    "an inner function takes": "give an inner function every argument in order, or move it out",
    "yield in a closure": "use a list, with [...] in place of (...)",
    r">>> (min|max)\(.*key=": "give `{0}` one list or tuple, with the `key` written in place",
    "Cannot capture the non-constant|make_function": "write the `lambda` in the call that uses it, "
    "or make it a plain function",
    r"float\d+ cannot be stored where a whole": "a whole number belongs here; divide with //, or "
    "use `int` or `round`",
    "STORE_GLOBAL": "keep what changes in the state, not in a global",
    "IMPORT_NAME": "import at the top of the file",
    "UNPACK_EX": "unpack with * in a statement of its own",
    r"no operation del\(": "leave out the `del` of a variable",
    "exception_match": "test with `if` instead of catching an exception",
    r"Cannot unify .* for '(\w+)": "`{0}` is given values of different types; keep it to one",
    r"Cannot unify": "this gives values of different types; keep it to one, as with `list(...)`",
    r"[Uu]nify (?:return|yield) type": "the function gives values of different types; keep it to "
    "one, as with `list(...)` round a field",
    r"attribute '(\w+)' of type Module\(<module '([\w.]+)'": "`{1}.{0}` needs Python; write a loop",
    r"Unknown attribute '(\w+)'": "`{0}` does not compile; check its spelling, or write a loop",
    r"no operation (\w+)\(.*array\(": "compiled, NumPy's `{0}` may not give the same; write a loop",
    r"(?:no operation|>>>) \w+\(.*(?:unicode|Literal\[str)": NO_TEXT,
    r"cannot be (?:changed|replaced|stored).*": "",
}
GENERAL = "use numbers, enums, records, lists, dicts, sets, loops and plain functions here"


class CannotCompile(Exception):
    """Python that the compiler does not take. The message names the line and the remedy."""


def explain(chains: Sequence[Sequence[tuple[Any, Exception]]], entry: Any) -> str:
    """A line for each place in an author's code that a chain of failures leads to."""
    found: dict[tuple[str, int], str] = {}
    for failures in chains:
        authors = [one for one in failures if not is_engine_file(one[0].__code__.co_filename)]
        # With no failure in a function of its own, the entry point returns the wrong type.
        function, error = authors[0] if authors else (entry, failures[0][1])
        file, first = function.__code__.co_filename, function.__code__.co_firstlineno
        line, cause = (line_of(error, file) if authors else None) or first, str(failures[0][1])
        found.setdefault((file, line), f"{_remedy(cause)}.{_spelling(cause, file)}")
    lines = [
        f"{file}, line {line}: `{linecache.getline(file, line).strip()}`. To make it fast: {advice}"
        for (file, line), advice in sorted(found.items())
    ]
    return lines[0] if len(lines) == 1 else "\n".join([f"these {len(lines)} lines.", *lines])


def line_of(error: Exception, file: str) -> int | None:
    if getattr(where := getattr(error, "loc", None), "filename", None) == file:
        return where.line  # type: ignore[no-any-return, union-attr]
    named = re.findall(rf"{re.escape(file)} \((\d+)", str(error))
    named = named or re.findall(r'File "[^"]*", line (\d+)', str(error))
    return int(named[-1]) if named else None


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
