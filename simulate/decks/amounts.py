"""Reads several amounts from one cell: `2W 1S`, `2 wood + stone`, `wood: 2` or `WWS`."""

import re
from collections import Counter
from enum import Enum

from simulate.decks.cells import check_filled, is_nothing, key, quoted, tidy
from simulate.decks.schema import Amounts

_NUMBER = r"[-+]?\d+(?:\.\d+)?"
_TOKEN = re.compile(rf"{_NUMBER}|[^\W\d_]+")
_FILLER = re.compile(r"[\s:=×*(){}\[\]_'\"]*")
_BETWEEN = re.compile(r"[,;&\n]|\+(?!\d)|(?<=\w)\+|\band\b", re.IGNORECASE)


def read_amounts(amounts: Amounts, cell: str) -> dict[str, str]:
    """The cell that each part would have in a column of its own. ValueError says what is wrong."""
    text = tidy(cell.replace("\n", ",")).replace("−", "-")
    if not text:
        return {}
    check_filled(text)
    found = Counter[Enum]()
    if not (is_nothing(text) or key(text) in ("0", "free", "nothing")):
        for piece in _BETWEEN.split(text):
            try:
                found.update(_piece(piece, amounts.kind))
            except ValueError as error:
                raise ValueError(f"{quoted(text)}: {error} {how_to_write(amounts)}") from None
    return {amounts.part(member): f"{found[member]:.15g}" for member in amounts.kind}


def how_to_write(amounts: Amounts) -> str:
    names = [member.name.lower() for member in amounts.kind]
    example = " ".join(f"{number} {name}" for number, name in zip((2, 1), names, strict=False))
    return f"Write amounts of {', '.join(names)}, as in '{example}'."


def _piece(piece: str, kind: type[Enum]) -> Counter[Enum]:
    """Each number goes with the word after it or, if the piece ends in a number, before it."""
    if not _FILLER.fullmatch(stray := _TOKEN.sub("", piece)):
        raise ValueError(f"{quoted(_FILLER.sub('', stray))} has no meaning here.")
    tokens = _tokens(piece, kind)
    if tokens and isinstance(tokens[-1], float):
        tokens.reverse()
    found: Counter[Enum] = Counter()
    waiting = None
    for token in tokens:
        if isinstance(token, float):
            if waiting is not None:
                break
            waiting = token
        elif waiting is not None and len(token) > 1:
            raise ValueError("give each letter a number of its own, or give none any.")
        else:
            for member in token:
                found[member] += 1 if waiting is None else waiting  # type: ignore[assignment]
            waiting = None
    if waiting is not None:
        raise ValueError(f"the number {waiting:g} does not say of what.")
    return found


def _tokens(piece: str, kind: type[Enum]) -> list[float | list[Enum]]:
    words, tokens = _TOKEN.findall(piece), list[float | list[Enum]]()
    while words:
        word = words.pop(0)
        if re.fullmatch(_NUMBER, word):
            tokens.append(float(word))
        elif words and words[0].isalpha() and (member := _joined(word, words[0], kind)) is not None:
            tokens.append([member])  # A name of two words.
            words.pop(0)
        elif word.casefold() != "x" or _starting("x", kind):
            tokens.append(_members(word, kind))
    return tokens


def _called(word: str, kind: type[Enum]) -> Enum | None:
    names = {key(name): member for name, member in kind.__members__.items()}
    spellings = (key(word), key(word).removesuffix("s"), key(word) + "s")
    # "WS" is a W and an S, and not several of a W.
    return next((names[one] for one in spellings[: 3 if word[2:] else 1] if one in names), None)


def _starting(word: str, kind: type[Enum]) -> list[Enum]:
    if (member := _called(word, kind)) is not None:
        return [member]
    return [member for member in kind if key(member.name).startswith(key(word))]


def _members(word: str, kind: type[Enum]) -> list[Enum]:
    """What a word stands for: a member, by its name or the start of it, or one for each letter."""
    whole, by_letter = _starting(word, kind), [_starting(letter, kind) for letter in word]
    is_spelt = all(by_letter) and len(word) > 1 and _called(word, kind) is None
    if whole and is_spelt and len(word) < 4:
        raise ValueError(f"{quoted(word)} could be {whole[0].name.lower()}, or a letter for each.")
    if not (whole or is_spelt):
        raise ValueError(f"{quoted(word)} is unknown.")
    parts = [(word, whole)] if whole else list(zip(word, by_letter, strict=True))
    for text, members in parts:
        if len(members) > 1:
            names = " or ".join(member.name.lower() for member in members)
            raise ValueError(f"{quoted(text)} could be {names}.")
    return [members[0] for _, members in parts]


def _joined(first: str, second: str, kind: type[Enum]) -> Enum | None:
    names = kind.__members__.items()
    return next(
        (one for name, one in names if name.casefold() == f"{first}_{second}".casefold()), None
    )
