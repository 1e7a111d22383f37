"""Finding where a game that waits would show a seat what it may not know.

The seat that is asked sees the locals, and where play has paused. The answer of a secret choice is
left out of its view, by `hiding`. Any other secret there is refused.
"""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from simulate.model.coroutines.answers import SEALED
from simulate.model.coroutines.blocks import waits
from simulate.model.coroutines.callees import found_in
from simulate.model.coroutines.calls import Calls, Coroutine, Site
from simulate.model.coroutines.loops import position
from simulate.model.coroutines.syntax import Body, bodies_of, walk
from simulate.model.coroutines.values import Many, Secret, Value
from simulate.model.moves import Move

IN_A_LOCAL = (
    "{} keeps a secret from `{}` over this `await`, where a seat that may not know it could read "
    "it. Work it out after the `await`, or keep it in a Hand or in a field marked Seen.BY_OWNER. "
    "If all have seen it, annotate it as `Annotated[int, Seen.BY_ALL]`."
)
IN_THE_PLACE = (
    "A secret from `{}` decides which of two like choices is asked, and the seat that is asked "
    "could tell them apart. Ask once, and test the secret afterwards. If all know it, put it in a "
    "local first, annotated as `Annotated[bool, Seen.BY_ALL]`."
)


def find_leaks(calls: Calls) -> set[int]:
    """Note a refusal for each leak. Gives the labels of the choices whose answers need hiding."""
    hidden: set[int] = set()
    for coroutine in calls.coroutines:
        refused = set[str]()
        for wait, site in coroutine.sites.items():
            shown = site.callee.effects.reveals if site.callee else set()
            is_stacked = calls.is_recursive(coroutine, site)
            for name, value in site.kept.items():
                for one, can_hide in _exposed(value, can_hide=not is_stacked):
                    if can_hide and one.answers:
                        hidden |= one.answers if site.asked - {one.seat or ""} else set()
                        continue
                    for secret in sorted(one.secrets, key=lambda secret: secret.field):
                        if (
                            secret.field not in shown
                            and _is_news(secret, site)
                            and name not in refused
                        ):
                            cause = IN_A_LOCAL.format(coroutine.what(name), secret.field)
                            calls.findings.refuse(coroutine.source, wait, cause)
                            refused.add(name)
        _Branches(coroutine).refuse_look_alikes()
    return hidden


def _is_news(secret: Secret, site: Site) -> bool:
    return bool(site.asked - {secret.owner or ""})


def _exposed(value: Value, *, can_hide: bool) -> Iterator[tuple[Value, bool]]:
    """A value and its parts, and whether each has a field of its own that a view can blank."""
    yield value, can_hide
    for part in () if can_hide and value.answers else value.inner:
        yield from _exposed(part, can_hide=can_hide and not isinstance(value.kind, Many))


class _Branches:
    """Compares the branches of each condition on a secret, as the author wrote them."""

    def __init__(self, coroutine: Coroutine) -> None:
        self._coroutine = coroutine
        self._sites = {position(wait): site for wait, site in coroutine.sites.items()}
        nodes = walk([line for block in coroutine.at for line in block.body])
        tests = (getattr(node, "test", getattr(node, "subject", None)) for node in nodes)
        self._secrets = {position(test): found_in(test).known for test in tests if test}

    def refuse_look_alikes(self) -> None:
        source = self._coroutine.source
        if not any(self._secrets.values()):
            return
        for test, branches in _conditions(source.tree.body):
            for secret in sorted(self._secrets.get(position(test), ()), key=lambda one: one.field):
                if any(self._are_alike(secret, *pair) for pair in combinations(branches, 2)):
                    self._coroutine.findings.refuse(source, test, IN_THE_PLACE.format(secret.field))
                    break

    def _are_alike(self, secret: Secret, one: Body, other: Body) -> bool:
        """Whether they look the same until a seat that may not know the secret is asked."""
        for (sign, site), (other_sign, _) in zip(
            self._signs(one), self._signs(other), strict=False
        ):
            if sign != other_sign:
                return False
            if site and _is_news(secret, site):
                return True
        return False

    def _signs(self, body: Body) -> Iterator[tuple[object, Site | None]]:
        """What the table would see of some statements, in order."""
        for line in body:
            inner = bodies_of(line)
            own = [part for part in ast.iter_child_nodes(line) if isinstance(part, ast.expr)]
            for node in walk(own if inner else line):
                if isinstance(node, ast.Await) and (site := self._sites.get(position(node))):
                    yield (frozenset(site.asked), _kinds_asked(site, set())), site
            if not inner and position(line) in self._coroutine.acting:
                yield ast.unparse(line), None
            for branch in inner:
                yield from self._signs(branch)


def _kinds_asked(site: Site, seen: set[Coroutine]) -> frozenset[object]:
    if callee := site.callee:
        sites = [] if callee in seen else callee.sites.values()
        seen.add(callee)
        return frozenset[object]().union(*(_kinds_asked(inner, seen) for inner in sites))
    given = [site.arguments.get(name) for name in ("kind", "or_else")]
    options = site.arguments.get("options", ())
    nodes: Any = [*filter(None, given), *([options.body] if site.choice == SEALED else options)]
    values = (part for node in nodes for one in walk(node) for part in found_in(one).within())
    kinds = (one.inner[0] if getattr(one.kind, "cls", 0) is Move else one for one in values)
    return frozenset(one.literal for one in kinds if getattr(one.kind, "enum", None))


def _conditions(body: Body) -> Iterator[tuple[ast.expr, list[Body]]]:
    """The test and the branches of each condition that has an `await` in it."""
    for at, line in enumerate(body):
        if not waits(line):
            continue
        branches = bodies_of(line)
        for branch in branches:
            yield from _conditions(branch)
        if isinstance(line, ast.If):
            leaves = isinstance(line.body[-1], ast.Return | ast.Continue | ast.Break)
            yield line.test, [line.body, line.orelse + body[at + 1 :] * leaves]
        elif isinstance(line, ast.Match):
            yield line.subject, branches
        for node in walk(line) if not branches else ():
            if isinstance(node, ast.IfExp):
                yield node.test, [[node.body], [node.orelse]]
