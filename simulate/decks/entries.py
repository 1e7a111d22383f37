"""Lists of entries, from JSON, YAML, TOML or Python, as sheets: an entry a row, a key a column."""

import json
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from simulate.decks.cells import NESTED, key, quoted
from simulate.decks.grid import UNDER, CellGrid, as_text, check_size
from simulate.errors import InputError

_FORMATS = {
    ".json": "JSON",
    ".jsonl": "JSON Lines",
    ".ndjson": "JSON Lines",
    ".yml": "YAML",
    ".yaml": "YAML",
    ".toml": "TOML",
}
_DEEPEST = 3
_MOST_LISTS = 200
_MOST_IN_A_CELL = 1000


def format_of(text: str, suffix: str) -> str | None:
    """The format of a file of entries, by its ending, or for JSON by how it starts."""
    start = "".join(text[:200].split())
    return _FORMATS.get(suffix, "JSON" if start.startswith(('{"', '[{"')) else None)


def read_entries(text: str, form: str, origin: str) -> list[CellGrid]:
    """A sheet for each list of entries in the file, named by the key that it stands under."""
    try:
        data = _parsed(text, form)
    except (ValueError, RecursionError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>", ', "").split())
        raise InputError(f"{origin} is not valid {form}: {cause.rstrip('.')}.") from None
    if isinstance(data, Mapping) and "ObjectStates" in data:
        raise InputError(
            f"{origin} is a Tabletop Simulator save, which cannot be read. "
            "Give the sheet that its cards were made from."
        )
    lists = [one for one, _ in zip(_lists(data, "", 0), range(_MOST_LISTS), strict=False)]
    if not lists:
        raise InputError(
            f"{origin} is {form}, but holds no list of entries such as "
            '{"name": "Hut", "count": 2}.'
        )
    return [
        grid_of(entries, f"{origin}, list {name!r}" if lists[1:] else origin, name)
        for name, entries in lists
    ]


def _parsed(text: str, form: str) -> object:
    if form == "YAML":
        return _yaml(text)
    if form == "TOML":
        return tomllib.loads(text)
    if form == "JSON":
        return json.loads(text, object_pairs_hook=_once_each)
    lines = filter(str.strip, text.split("\n"))
    return [json.loads(line, object_pairs_hook=_once_each) for line in lines]


def _once_each(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """The libraries would keep the last of two entries of one name, and say nothing."""
    found: dict[Any, Any] = {}
    for name, value in pairs:
        if name in found:
            raise ValueError(f"{quoted(str(name))} is given twice in one place")
        found[name] = value
    return found


def _yaml(text: str) -> object:
    import yaml

    class Loader(yaml.SafeLoader):
        """Leaves each value as text for its column to read, or `No` and `010` would be changed."""

        def compose_mapping_node(self, anchor: Any) -> Any:
            node = super().compose_mapping_node(anchor)
            try:
                _once_each((str(name.value), None) for name, _ in node.value if name.value != "<<")
            except ValueError as error:
                raise ValueError(f"line {node.start_mark.line + 1}: {error}") from None
            return node

    Loader.yaml_implicit_resolvers = {
        letter: [one for one in resolvers if one[0].endswith((":null", ":merge"))]
        for letter, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }
    try:
        documents = [one for one in yaml.load_all(text, Loader) if one is not None]
    except yaml.YAMLError as error:
        raise ValueError(error) from None
    return documents[0] if len(documents) == 1 else documents


def _is_plain(value: object) -> bool:
    return not isinstance(value, Mapping | list | tuple | set | frozenset)


def _lists(data: object, name: str, depth: int) -> Iterator[tuple[str, list[Mapping[Any, Any]]]]:
    """Each list of entries. A mapping from names to entries, or to counts, is one too."""
    if isinstance(data, list) and (items := [item for item in data if item is not None]):
        if all(isinstance(item, Mapping) for item in items):
            yield name, [_unwrapped(item) for item in items]
        elif all(isinstance(item, list) for item in items):
            titles = list(map(_text, items[0]))
            yield name, [dict(zip(titles, item, strict=False)) for item in items[1:]]
        elif all(map(_is_plain, items)):
            yield name, [{"name": item} for item in items]
    elif isinstance(data, Mapping) and data and depth < _DEEPEST:
        values = data.values()
        if all(isinstance(one, Mapping) and _is_entry(one) for one in values) and not _wraps(data):
            yield name, [{"name": title, **entry} for title, entry in data.items()]
        elif _is_counts(data):
            yield name, [{"name": title, "count": count} for title, count in data.items()]
        else:
            for title, inner in data.items():
                yield from _lists(inner, str(title), depth + 1)


def _is_counts(data: Mapping[Any, Any]) -> bool:
    return all(_is_plain(one) and str(one).isdigit() for one in data.values())


def _is_entry(data: Mapping[Any, Any]) -> bool:
    holds_entries = any(
        isinstance(one, list) and one and isinstance(one[0], Mapping) for one in data.values()
    )
    only_mappings = len(data) > 1 and all(isinstance(one, Mapping) for one in data.values())
    return not (holds_entries or only_mappings)


def _wraps(data: Mapping[Any, Any]) -> bool:
    """Whether its keys name parts of a deck, and not cards."""
    parts = {"cards", "deck", "main", "maindeck", "mainboard", "side", "sideboard"}
    return any(key(str(title)) in parts for title in data)


def _unwrapped(entry: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """An entry that is only a name with its cells under it, as in `- Hut: {cost: 2}`."""
    (title, inner), *others = entry.items() or [("", None)]
    if not others and isinstance(inner, Mapping) and str(title)[:1].isupper():
        return {"name": title, **inner}
    return entry


def grid_of(entries: Sequence[Mapping[Any, object]], origin: str, name: str = "") -> CellGrid:
    """The entries as rows under a header. A mapping within one has a column for each key."""
    check_size(len(entries), sum(map(len, entries)), origin)
    rows = [dict(_cells(entry)) for entry in entries]
    titles = list(dict.fromkeys(title for row in rows for title in row))
    # `Cost` in one entry is `cost` in another, unless some entry has both.
    spellings: dict[str, list[str]] = {}
    for title in titles:
        alike = spellings.setdefault(key(title), [])
        clashes = alike and any(title in row and alike[0] in row for row in rows)
        (spellings.setdefault(f" {title}", []) if clashes else alike).append(title)
    check_size(len(rows), len(rows) * len(spellings), origin)
    cells = [
        tuple(next((row[one] for one in alike if one in row), "") for alike in spellings.values())
        for row in rows
    ]
    header = tuple(alike[0] for alike in spellings.values())
    return CellGrid((header, *cells), origin, name, is_listed=True)


def _cells(entry: Mapping[Any, object]) -> Iterator[tuple[str, str]]:
    for title, value in entry.items():
        if isinstance(value, Mapping):
            yield from (
                (f"{as_text(title)}{UNDER}{as_text(part)}", _text(inner))
                for part, inner in value.items()
            )
        else:
            yield as_text(title), _text(value)


def _text(value: Any) -> str:
    """A list in a cell has an item a line. Anything deeper is only marked, and never read."""
    if _is_plain(value):
        return as_text(value)
    if isinstance(value, Mapping) or len(value) > _MOST_IN_A_CELL or not all(map(_is_plain, value)):
        return NESTED
    items = map(as_text, value)
    return "\n".join(sorted(items) if isinstance(value, set | frozenset) else items)
