"""The state's methods that leave the secrets of a game that waits out of views, and imagine them.

Only the seat that is asked sees the locals. Even that seat is not shown a card that another chose
and that is still face down, or the moves of a secret `choose_at_once`.
"""

from collections.abc import Sequence
from typing import Any

from simulate.model.coroutines.frames import PAUSED
from simulate.model.coroutines.stores import Lines, indented
from simulate.model.coroutines.syntax import Namer
from simulate.model.coroutines.writer import Writer
from simulate.model.moves import NO_MOVE
from simulate.model.piles import HIDDEN, Pile


class Hider:
    """Writes them as source. `name_for` puts a value in the scope that they will have."""

    def __init__(self, writers: Sequence[Writer], name_for: Namer, shape: Any) -> None:
        self._writers, self._name_for = writers, name_for
        self._pile = f"place_at(state, chosen._pile, {name_for(shape(Pile))})"
        hidden = [(one, wait) for one in writers for wait in one.asker.hidden]
        self._cards = [wait.to.label for one, wait in hidden if wait not in one.asker.sealed]
        self._votes = [(one, wait.to.label) for one, wait in hidden if wait in one.asker.sealed]
        self._listings = {
            one: name_for(one.asker.listing(one.asker.sealed, must_have=False))
            for one in writers
            if one.asker.sealed
        }

    def _holders(self, label: int) -> list[tuple[str, str]]:
        """The code for each field that may hold a choice's answer, and for whether it does."""
        return [
            (f"paused.{one.name}.{cell.field}", f"paused.{one.name}.{mark.field}")
            for one in self._writers
            for own, cell, mark in one.frame.marks
            if own == label
        ]

    def methods(self, spares: tuple[int, int]) -> str:
        """`spares` are where the spare fields start and end. The frames come before them."""
        functions = {"_hide_locals(state, seat)": self._hiding(*spares)}
        if guessing := self._guessing():
            functions["_guess_sealed(state, rules, rng)"] = guessing
        if self._cards:
            arguments = "card, offset_in(state, pile), to, offset_in(state, to)"
            lines = [f"paused._chosen_{label}.follow({arguments})" for label in self._cards]
            functions["_follow_card(state, card, pile, to)"] = lines
        if self._listings:
            labels = tuple(wait.to.label for one in self._writers for wait in one.asker.sealed)
            functions["_is_sealed(state)"] = [f"return paused._choice + 0 in {labels}"]
            secret = tuple(wait.to.label for one in self._writers for wait in one.asker.secret)
            test = f"paused._choice + 0 in {secret}" if secret else "False"
            functions["_is_secret_choice(state)"] = [f"return {test}"]
            functions["_sealed_so_far(state)"] = ["return paused._lottery.chosen"]
        return "\n".join(
            "\n".join([f"def {head}:", *indented([f"paused = state.{PAUSED}", *lines])])
            for head, lines in functions.items()
        )

    def _hiding(self, start: int, end: int) -> Lines:
        lines = ["if seat != state.to_move:", f" clear_bytes(paused, 0, {end})", " return"]
        lines += [f"clear_bytes(paused, {start}, {end - start})"] * (end > start)
        for label in self._cards:
            lines += [
                f"chosen = paused._chosen_{label}",
                f"if chosen._pile and chosen.is_hidden({self._pile}, seat):",
                *(
                    f" if {is_held} and {field} == chosen._card: {field} = {HIDDEN}"
                    for field, is_held in self._holders(label)
                ),
                f" chosen._card = {HIDDEN}",
            ]
        for field, is_held in (one for _, label in self._votes for one in self._holders(label)):
            lines += [
                f"for other in range(state.seat_count if {is_held} else 0):",
                f" if other != seat: {field}[other] = {self._name_for(NO_MOVE)}",
            ]
        return lines

    def _guessing(self) -> Lines:
        lines = []
        for label in self._cards:
            lines += [
                f"chosen = paused._chosen_{label}",
                f"if chosen._pile and chosen._card == {HIDDEN}:",
                f" chosen.imagine({self._pile}, state.to_move, len(rules.cards), rng)",
                *(
                    f" if {is_held} and {field} == {HIDDEN}: {field} = chosen._card"
                    for field, is_held in self._holders(label)
                ),
            ]
        for one, label in self._votes:
            holders = self._holders(label)
            is_wanted = " or ".join(held for _, held in holders)
            lines += [
                f"for seat in range(state.seat_count if {is_wanted} else 0):",
                " if seat == state.to_move: continue",
                *indented(self._drawing(one, label, f"_asked_{label}")),
                *(f" if {held}: {field}[seat] = paused._lottery.move" for field, held in holders),
            ]
        lines += ["paused._lottery.chosen = 0"] * bool(self._listings)
        for one in self._listings:
            labels = tuple(wait.to.label for wait in one.asker.sealed)
            lines += [
                f"for seat in range(state.to_move if paused._choice + 0 in {labels} else 0):",
                *indented(self._drawing(one, "paused._choice + 0", one.name)),
                " paused._sealed[seat] = paused._lottery.move",
                " paused._lottery.chosen += paused._lottery.count > 0",
            ]
        return lines

    def _drawing(self, writer: Writer, label: object, frame: str) -> Lines:
        """Put one of a seat's options, each as likely, in the lottery."""
        arguments = f"state, rules, {label}, paused._lottery, seat, paused.{frame}"
        return ["paused._lottery.start(rng)", f"{self._listings[writer]}({arguments})"]
