"""The code that takes the place of a choice: it asks, lists the options and takes the answer.

`choices` says what each must do. Options that change nothing are not kept, but are worked out
whenever they are wanted, with `to_move` as it was at the `await`.
"""

import ast
from collections.abc import Collection, Iterable
from typing import Any

from simulate.model.choices import NO_OPTIONS, seat_number
from simulate.model.coroutines.answers import SEALED
from simulate.model.coroutines.blocks import Wait
from simulate.model.coroutines.callees import found_in
from simulate.model.coroutines.calls import Site
from simulate.model.coroutines.frames import SEATS
from simulate.model.coroutines.options import Options
from simulate.model.coroutines.stores import copied
from simulate.model.coroutines.syntax import Body, expression, parameters_of, renamed, statements
from simulate.model.coroutines.values import is_none, not_none
from simulate.model.kinds import things_of, written
from simulate.model.moves import NO_MOVE, Move
from simulate.model.piles import NO_CARD, NamesCard, Pile
from simulate.records.declare import Seats
from simulate.records.shapes import HEAD, Items, Number

WAITING = 0


class Asker:
    def __init__(self, writer: Any, hidden: Collection[int]) -> None:
        self._writer, self._source = writer, writer.source
        self._findings, self._name_for = writer.coroutine.findings, writer.source.name_for
        sites: dict[Wait, Site] = writer.coroutine.sites
        self.choices = {wait: site for wait, site in sites.items() if site.choice}
        self.sealed = [wait for wait, site in self.choices.items() if site.choice == SEALED]
        self.secret = [wait for wait in self.sealed if sites[wait].answer.answers]
        self.hidden = [wait for wait in self.choices if wait.to.label in hidden]
        for wait, site in self.choices.items():
            kind = found_in(site.arguments.get("kind")).literal
            things = () if kind is None else things_of(kind)
            if things and [one.of for one in things] != [NamesCard]:
                cause = (
                    f"`pick` is for a kind that names one card. Give `choose` each {written(kind)} "
                    f"and read `move.{things[0].name}`."
                )
                self._findings.refuse(self._source, wait, cause)

    def _options(self, site: Site, found: Body | None = None) -> Options:
        return Options(self._source, self._findings, found, is_pure=not site.has_effects)

    def _adding(self, wait: Wait, site: Site, given: dict[str, Any], options: Options) -> Body:
        """The code for all but a pick's `or_else`."""
        if site.choice == "pick":
            return options.cards(given["cards"], given["kind"])
        if site.choice == "choose":
            return [line for node in given.get("options", ()) for line in options.moves(node)]
        name = parameters_of(given["options"])[0].arg
        return options.moves(renamed(given["options"].body, {name: "_seat_"}))

    def listing(self, waits: Iterable[Wait], *, must_have: bool) -> Any:
        """A function that adds to `_moves_` the options of `_seat_` at one of these choices."""
        bodies = {}
        for wait in waits:
            site = self.choices[wait]
            if site.is_listed:
                body = statements("for _one_ in _paused_._offered: _moves_.append(_one_)", wait)
            else:
                options = self._options(site)
                body = self._adding(wait, site, site.arguments, options)
                body += (
                    options.moves(site.arguments["or_else"]) if "or_else" in site.arguments else []
                )
                text = "_asked_ = _state_.to_move; _state_.to_move = _paused_._turn_seat\nBODY\n"
                body = self._writer.recall(wait.to, body) + body
                body = statements(f"{text}_state_.to_move = _asked_", wait, BODY=body)
            end = f"if not _moves_: raise RuntimeError({NO_OPTIONS!r})\n" * must_have
            bodies[wait.to.label] = body + statements(f"{end}return", wait)
        return self._writer.function(
            f"{self._source.tree.name}_options", "_moves_, _seat_, _frame_", bodies
        )

    def _has_options(self, wait: Wait, site: Site) -> str:
        """The name of a function that says whether `_seat_` takes part in a sealed choice."""
        options = self._options(site, statements("return True", wait))
        body = self._adding(wait, site, site.arguments, options) + statements("return False", wait)
        bodies = {0: self._writer.recall(wait.to, body) + body}
        return str(self._name_for(self._writer.function("has_options", "_seat_, _frame_", bodies)))

    def asking(self, wait: Wait, site: Site, keeping: Body) -> Body:
        """`keeping` writes the locals into the frame."""
        label, given, first = wait.to.label, dict(site.arguments), list[Any]()
        stop = statements(f"if _state_.over: return {WAITING}", wait)
        keeping = keeping + statements("_paused_._turn_seat = _state_.to_move", wait)
        skip = statements(f"_paused_._choice = 0; return {label}", wait)
        if site.choice == SEALED:
            return stop + keeping + skip
        ask = statements(
            f"_state_.to_move = _seat_; _paused_._choice = {label}; return {WAITING}", wait
        )
        options = self._options(site)
        if site.is_listed and site.has_effects:
            pinned = {node: options.pinned(node, first) for node in site.written}
            given = {
                k: [pinned[n] for n in v] if k == "options" else pinned.get(v, v)
                for k, v in given.items()
            }
        first += statements("_seat_ = SEAT", wait, SEAT=self._seat(given["seat"]))
        may_skip = _may_skip(given, wait)
        if site.is_listed:
            offering = statements("_moves_ = _paused_._offered", wait)
            keeping = offering + self._adding(wait, site, given, options) + keeping
            if may_skip:
                keeping += statements("if not _moves_ and MAY: SKIP", wait, MAY=may_skip, SKIP=skip)
            keeping += options.moves(given["or_else"]) if "or_else" in given else []
        elif may_skip:
            ask = (
                statements("if not MAY: ASK", wait, MAY=may_skip, ASK=ask)
                + self._adding(wait, site, given, self._options(site, ask))
                + skip
            )
        return (first + stop if site.has_effects else stop + first) + keeping + ask

    def _seat(self, seat: ast.expr) -> ast.expr:
        """The number of a seat that may be given as its record."""
        value = not_none(found_in(seat))
        if all(isinstance(one.kind, Number) for one in value.variants):
            return seat
        for name, shape, *_ in self._findings.records[0].members:
            if isinstance(shape, Items) and shape.cls is Seats and shape.item is value.kind:
                return expression(
                    f"_offset_in_(_state_.{name}[0], X) // {value.kind.size}", seat, X=seat
                )
        if value.is_place:
            raise self._source.refusal(
                seat, "A choice is made by a seat's number, or by its record."
            )
        return expression(f"{self._name_for(seat_number)}(_state_, X)", seat, X=seat)

    def answered(self, wait: Wait, site: Site) -> Body:
        """What gives the value of the `await`."""
        answer = wait.to.answer
        if site.choice == SEALED:
            return statements("\n".join(self._sealed_answer(wait, site)), wait)
        lines = [f"{answer} = _move_{'.card' * (site.choice == 'pick')}"]
        if _may_skip(site.arguments, wait):
            lines = [f"{answer} = _move_.card if _paused_._choice else {NO_CARD}"]
        if site.is_listed:
            size = self._findings.shape(Move).size
            lines.append(
                f"_clear_bytes_(_paused_._offered, 0, {HEAD} + {size} * _len_(_paused_._offered))"
            )
        if wait in self.hidden:
            lines += self._following(wait, site)
        return statements("\n".join([*lines, "_state_.to_move = _paused_._turn_seat"]), wait)

    def _following(self, wait: Wait, site: Site) -> list[str]:
        """Find the pile of a hidden card that has just been chosen."""
        is_pick, chosen = site.choice == "pick", f"_paused_._chosen_{wait.to.label}"
        secrets = (site.answer if is_pick else site.answer.inner[1]).secrets
        piles = sorted({at for secret in secrets for at in self._findings.piles[secret.field]})
        kinds = {secret.move_kind for secret in secrets}
        tests = [f"_move_.kind == {int(kind)}" for kind in sorted(kinds - {None})]  # type: ignore[type-var, arg-type]
        pile = f"_place_at_(_state_, _offset_, {self._name_for(self._findings.shape(Pile))})"
        return [
            f"{chosen}.choose({wait.to.answer}{'.card' * (not is_pick)}, _state_.to_move)",
            f"if {'True' if is_pick or None in kinds else ' or '.join(tests)}:",
            f" for _offset_ in {tuple(piles)}: {chosen}.look_in({pile}, _offset_, _state_.to_move)",
        ]

    def _sealed_answer(self, wait: Wait, site: Site) -> list[str]:
        size, label = self._findings.shape(SEATS[Move]).size, wait.to.label
        # A fresh deal may need these options long after the frame has moved on.
        saving = [f"_copy_record_(_frame_, _paused_._asked_{label})"] * (wait in self.hidden)
        return [
            "_first_ = 0",
            "if _paused_._choice:",
            " _paused_._sealed[_state_.to_move] = _move_; _first_ = _state_.to_move + 1",
            " _paused_._lottery.chosen += 1; _state_.to_move = _paused_._turn_seat",
            "for _seat_ in _range_(_first_, _state_.seat_count):",
            f" if {self._has_options(wait, site)}(_state_, _rules_, 0, _seat_, _frame_):",
            f"  _state_.to_move = _seat_; _paused_._choice = {label}; return {WAITING}",
            f" _paused_._sealed[_seat_] = {self._name_for(NO_MOVE)}",
            f"{wait.to.answer} = {self._name_for(copied)}(_paused_._sealed, _paused_._spare)",
            f"_clear_bytes_(_paused_._sealed, {HEAD}, {size - HEAD}); _paused_._lottery.chosen = 0",
            *saving,
        ]


def _may_skip(given: dict[str, Any], at: ast.AST) -> ast.expr | None:
    """The test of whether nobody is asked when there is no card to pick. None if it never holds."""
    or_else, if_any, tests = given.get("or_else"), given.get("if_any"), []
    if or_else and not is_none(found := found_in(or_else)):
        tests.append("True" if isinstance(found.kind, Number) else "OR_ELSE is not None")
    if if_any and found_in(if_any).literal is not False:
        tests.append("IF_ANY")
    return expression(" or ".join(tests), at, OR_ELSE=or_else, IF_ANY=if_any) if tests else None  # type: ignore[arg-type]
