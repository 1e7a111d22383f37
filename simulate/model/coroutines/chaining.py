"""Letting one block run straight on into a later one of the same function.

A block otherwise returns the next one's label to `play_on`, which has to look that up. The blocks
stand one below another, each under a test of `_label_`, so to set that is enough.
"""

import ast
from collections.abc import Collection, Iterator, Mapping

from simulate.model.coroutines.syntax import Body, statements


def chained(bodies: Mapping[int, Body]) -> dict[int, Body]:
    """The blocks, with each before those that it leads to, except where they go round in a loop."""
    order = _in_order(bodies)
    return {
        label: _running_on(bodies[label], {*order[place + 1 :]})
        for place, label in enumerate(order)
    }


def _in_order(bodies: Mapping[int, Body]) -> list[int]:
    """Reverse postorder, with the function's first block kept first."""
    first, *others = bodies
    seen, finished = {first}, list[int]()

    def visit(label: int) -> None:
        if label in bodies and label not in seen:
            seen.add(label)
            for target in _targets(bodies[label]):
                visit(target)
            finished.append(label)

    for label in others:
        visit(label)
    return [first, *reversed(finished)]


def _targets(body: Body) -> Iterator[int]:
    """The labels that are returned outside any loop."""
    for node in body:
        match node:
            case ast.Return(ast.Constant(int(label))):
                yield label
            case ast.If(_, then, otherwise):
                yield from _targets(then + otherwise)


def _running_on(body: Body, later: Collection[int]) -> Body:
    """Set `_label_` in place of returning a later one. What would then follow goes in an `else`."""
    for place, node in enumerate(body):
        if not any(label in later for label in _targets([node])):
            continue
        if isinstance(node, ast.Return):
            return body[:place] + statements("_label_ = NEXT", node, NEXT=node.value)
        going_on = [branch for branch in (node.body, node.orelse) if not _ends(branch)]
        if len(going_on) < 2:
            for branch in going_on:
                branch.extend(body[place + 1 :])
            node.body, node.orelse = _running_on(node.body, later), _running_on(node.orelse, later)
            return body[: place + 1]
    return body


def _ends(body: Body) -> bool:
    """Whether every path through these statements returns or raises."""
    return any(
        isinstance(node, ast.Return | ast.Raise)
        or (isinstance(node, ast.If) and _ends(node.body) and _ends(node.orelse))
        for node in body
    )
