"""What several versions of a text have in common, with a mark where they differ."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import reduce
from itertools import takewhile

from evenhand.studies.play.unknown import MARK


def agreed_lines(texts: Sequence[str]) -> str:
    """A picture, line by line. One mark stands for any lines that only some versions have."""
    versions = [text.split("\n") for text in texts]
    if len(set(map(len, versions))) == 1:
        return "\n".join(map(_agreed_line, zip(*versions, strict=True)))
    return "\n".join(reduce(_aligned, versions))


def _aligned(ours: list[str], theirs: list[str]) -> list[str]:
    lines: list[str] = []
    for _, start, stop, first, last in SequenceMatcher(None, ours, theirs, False).get_opcodes():
        lines += map(_agreed_line, zip(ours[start:stop], theirs[first:last], strict=False))
        if stop - start != last - first and lines[-1:] != [MARK]:
            lines.append(MARK)
    return lines


def agreed_start(texts: Sequence[str]) -> str:
    """A move's words, or nothing if its versions do not even start alike."""
    if not texts:
        return ""
    versions = [re.findall(r"\w+|\W", text) for text in texts]
    if (first := _shared_ends(versions)[0]) in versions:
        return "".join(first)  # The others only go on to tell what may follow.
    words = _agreed_line(texts)
    return "" if words.startswith(MARK) else words


def _agreed_line(lines: Sequence[str]) -> str:
    versions = [re.findall(r"\s+|\S+", line) for line in lines]
    if len(set(map(len, versions))) > 1:
        first, last = _shared_ends(versions)
        return "".join([*first, MARK, *last])
    words = [
        one[0] if len(set(one)) == 1 or all(map(str.isspace, one)) else MARK.ljust(len(one[0]))
        for one in zip(*versions, strict=True)
    ]
    line = "".join(words).rstrip()
    # Only a grid needs its columns kept in line.
    return line if "  " in lines[0].strip() else re.sub(rf"(?<=\{MARK}) +", " ", line)


def _shared_ends(versions: Sequence[list[str]]) -> tuple[list[str], list[str]]:
    """The parts that all start with, and those that all end with after that."""
    first = _shared_start(versions)
    return first, _shared_start([one[len(first) :][::-1] for one in versions])[::-1]


def _shared_start(versions: Sequence[list[str]]) -> list[str]:
    columns = zip(*versions, strict=False)
    return [one[0] for one in takewhile(lambda one: len(set(one)) == 1, columns)]
