"""What a choice gives, and which secrets are in that."""

from collections.abc import Iterator
from typing import Any

from simulate.model.coroutines.callees import found_in
from simulate.model.coroutines.findings import Findings
from simulate.model.coroutines.shapes import ANY_OWNER, as_collection, item_of, read_from
from simulate.model.coroutines.values import (
    CHOICE,
    PUBLIC,
    WHOLE,
    Many,
    Parts,
    Secret,
    Secrets,
    Value,
    indirect,
    is_none,
    many,
    opened,
)
from simulate.model.moves import Move
from simulate.records.declare import Seats

SEALED = "choose_at_once"


def answer_of(site: Any, label: int, findings: Findings) -> Value:
    move, given = read_from(findings.shape(Move)), site.arguments

    def card(secrets: Secrets) -> Value:
        is_in_pile = secrets and all(secret.field in findings.piles for secret in secrets)
        answers = frozenset([label] if is_in_pile else [])
        return Value(WHOLE, secrets, seat=site.chooser if answers else None, answers=answers)

    if site.choice == SEALED:
        if not found_in(given.get("secret")).literal:
            return many(Seats, move)
        votes = many(Seats, move.tainted(frozenset([Secret(SEALED, ANY_OWNER)])))
        return votes._replace(answers=frozenset([label]))
    if site.choice == "pick":
        return card(_direct(item_of(found_in(given["cards"]))))
    starred = (
        getattr(one, "value", one) if not hasattr(one, "found") else one
        for one in given.get("options", ())
    )
    options = [leaf for node in starred for leaf in _options_in(found_in(node))]
    moves = [one for one in options if isinstance(one.kind, Parts)]
    fields = [PUBLIC.union(*(_direct(one.inner[at]) for one in moves)) for at in (1, 2, 3)]
    if not all(map(_direct, options)):  # The move that is made may well be one with no secret.
        fields = list(map(indirect, fields))
    kind = move.inner[0]
    target, amount = (part._replace(source=CHOICE) for part in move.inner[2:])
    return move.with_inner(
        [kind, card(fields[0]), target.tainted(fields[1]), amount.tainted(fields[2])]
    )


def _direct(value: Value) -> Secrets:
    """Which moves a seat has may depend on its secrets, but the one that it makes is seen."""
    return frozenset(secret for secret in value.known if not secret.is_indirect)


def _options_in(value: Value) -> Iterator[Value]:
    for one in map(opened, value.variants):
        if isinstance(one.kind, Parts) and one.kind.cls is not Move:
            yield from (leaf for part in one.inner for leaf in _options_in(part))
        elif not isinstance(one.kind, Parts) and isinstance(as_collection(one).kind, Many):
            item = as_collection(one).kind.item
            if isinstance(item.kind, Parts) and one.is_place:
                item = item.with_inner([part.tainted(item.secrets) for part in item.inner])
            yield from _options_in(item)
        elif not is_none(one):
            yield one
