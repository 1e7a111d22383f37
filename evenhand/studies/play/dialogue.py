"""Showing a person the table, and reading their moves."""

import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from evenhand.studies.play.fields import FieldWriter
from evenhand.studies.play.sight import Sight
from evenhand.studies.play.sitting import Sitting
from simulate.errors import suggest
from simulate.model.moves import Move

MOST_SHOWN = 30
COMMANDS = ("undo", "hint", "quit", "help")
HELP = (
    "Type a move's number, or some of its words to narrow the list. `undo` takes back your last "
    "move, `hint` asks a bot, and `quit` leaves."
)


def say(text: str = "") -> None:
    # A card's name may hold codes that a terminal would obey.
    print("".join(c if c.isprintable() or c == "\n" else " " for c in text), flush=True)


class Dialogue:
    """`keep` is called after each move. `told` has each move as the person saw it, or None."""

    def __init__(self, sitting: Sitting, keep: Callable[[], object]) -> None:
        self._sitting, self._keep = sitting, keep
        self._sight = Sight(sitting.plan.variant, sitting.seat)
        self.told: list[str | None] = []

    def play(self) -> None:
        """Until the game is over, or the person leaves."""
        sitting = self._sitting
        say(HELP)
        while True:
            self._tell_new_moves()
            if sitting.state.over:
                return
            if not sitting.is_your_move:
                sitting.let_bot_move()
            elif not self._take_turn():
                return
            self._keep()

    def _tell_new_moves(self) -> None:
        sitting = self._sitting
        del self.told[len(sitting.made) :]
        afters = [*(one.before for one in sitting.made[1:]), sitting.state]
        for at in range(len(self.told), len(sitting.made)):
            before, move, is_yours = sitting.made[at]
            if before._is_secret_choice and not is_yours:
                self.told.append(None)  # Even that the seat was asked may be a secret.
            else:
                self.told.append(self._sight.witnessed(before, move, afters[at], sitting.role))
                say(f"{'You' if is_yours else f'Seat {before.to_move}'}: {self.told[-1]}")
            if before._is_secret_choice and not afters[at]._sealed_so_far:
                say("The secret choices have been made.")

    def _take_turn(self) -> bool:
        """False if the person leaves."""
        sitting, moves = self._sitting, self._sitting.moves()
        self._sight.offered(moves)
        self._show_table()
        self._list(moves, range(len(moves)))
        while (typed := _read()) not in (None, "quit"):
            if typed == "undo":
                if sitting.undo():
                    say("Taken back.")
                    return True
                say("You have made no move yet.")
            elif typed == "hint":
                move, name = sitting.hint(), sitting.plan.match.bots[sitting.seat].name
                say(f"{name} would choose {moves.index(move) + 1}: {self._sight.option(move)}")
            elif typed == "help":
                say(HELP)
            elif (index := self._chosen(typed or "", moves)) is not None:
                sitting.make(moves[index])
                return True
        return False

    def _show_table(self) -> None:
        sitting, sight = self._sitting, self._sight
        view = sight.view_of(sitting.state)
        sight.look_at(view)
        picture = sight.picture()
        role = f", role {view.role}" * (sight.variant.game.roles > 1)
        say(f"\n── Turn {view.turns}: you are seat {sitting.seat}{role} ──")
        fields = FieldWriter(sight.variant, sitting.seat, has_picture=picture is not None)
        say("\n".join([*filter(None, [picture]), *fields.lines(view)]))

    def _list(self, moves: Sequence[Move], indexes: Sequence[int]) -> None:
        say()
        words = [self._sight.option(moves[index]) for index in indexes[:MOST_SHOWN]]
        for index, text in zip(indexes, words, strict=False):
            # The game's words may leave out what tells two moves apart.
            detail = f" [{self._sight.in_full(moves[index])}]" * (words.count(text) > 1)
            say(f"{index + 1:>5}. {text}{detail}")
        if len(indexes) > MOST_SHOWN:
            say(f"       and {len(indexes) - MOST_SHOWN:,} more. Type some words to narrow them.")

    def _chosen(self, typed: str, moves: Sequence[Move]) -> int | None:
        if not typed and len(moves) == 1:
            return 0
        if not typed or typed.isdecimal():
            if typed and len(typed) < 10 and 1 <= int(typed) <= len(moves):
                return int(typed) - 1
            say(f"Type a number from 1 to {len(moves):,}, or some of a move's words.")
            return None
        sight, is_short = self._sight, len(moves) <= MOST_SHOWN
        texts = [
            f"{sight.option(move)} {sight.in_full(move)}" if is_short else sight.search_text(move)
            for move in moves
        ]
        found = _matching(typed, texts)
        exact = [at for at in found[:MOST_SHOWN] if sight.option(moves[at]).casefold() == typed]
        if len(exact or found) == 1:
            return (exact or found)[0]
        if found:
            self._list(moves, found)
        else:
            say(f"No move matches {typed!r}.{suggest(typed, COMMANDS)}")
        return None


def _matching(typed: str, texts: Sequence[str]) -> list[int]:
    """The texts that have all the typed words, or failing that, words that start so."""
    wanted = _words(typed)
    for fits in (str.__eq__, str.startswith):
        found = [
            at
            for at, words in enumerate(map(_words, texts))
            if wanted and all(any(fits(word, one) for word in words) for one in wanted)
        ]
        if found:
            break
    return found


def _words(text: str) -> list[str]:
    return "".join(c if c.isalnum() else " " for c in text.casefold()).split()


def _read() -> str | None:
    """None at the end of the input."""
    with suppress(EOFError):
        typed = input("> ")
        # A terminal shows what is typed, and so does a notebook, which has its own `input`.
        if inspect.isbuiltin(input) and not sys.stdin.isatty():
            say(typed)
        return typed.strip("\ufeff \t\r").casefold()
    say()
    return None
