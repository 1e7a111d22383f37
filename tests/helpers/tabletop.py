"""Setting a table by card name, and checking a game against its stored replay and known figures."""

import os
from pathlib import Path

import evenhand as eh
from simulate.loading import load_game
from simulate.model.streams import deal_key
from simulate.model.variant import Variant
from simulate.play.setup import new_moves, new_referee
from simulate.records.live import set_fields

REPLAYS = Path(__file__).parent.parent / "simulate" / "games" / "replays"


class Tabletop:
    """One game, dealt and played in Python, whose state a test may arrange as it likes."""

    def __init__(self, game, seats=None, *, seed=1, deck=None, brings=None, **rules):
        self.variant = Variant(load_game(game), seats, rules, deck, brings=brings)
        self.rules, self.referee = self.variant.rules, new_referee(self.variant)
        self.state = self.variant.new_state()
        self.referee.deal(self.state, deal_key(seed, 0))

    def card(self, name):
        return [row["name"] for row in self.variant.rows].index(name)

    def names(self, pile):
        """The cards of a pile, bottom first. One that a view hides is "?"."""
        return ["?" if card >= eh.HIDDEN else self.variant.rows[card]["name"] for card in pile]

    def put(self, pile, *names):
        """Make a pile hold just these cards, the last on top. They come from nowhere."""
        set_fields(pile, _size=0)
        for name in names:
            self.state._receive(self.card(name), pile, 0, pile._seen_by)

    def moves(self, kind=None, card=None, **fields):
        """The legal moves, or those with this kind, card name, and other things named."""
        wanted = {"kind": kind, "card": None if card is None else self.card(card)} | fields
        moves = new_moves(self.variant.game)
        self.referee.list_moves(self.state, moves)
        return [
            move
            for move in moves
            if all(value is None or getattr(move, name) == value for name, value in wanted.items())
        ]

    def play(self, kind=None, card=None, **fields):
        """Make the one legal move that fits."""
        (move,) = self.moves(kind, card, **fields)
        self.referee.apply(self.state, move)

    def view(self, seat=None):
        view = self.variant.new_state()
        self.referee.show(self.state, self.state.to_move if seat is None else seat, view)
        return view

    @property
    def wins(self):
        assert self.state.over
        return [self.referee.win(self.state, seat) for seat in range(self.variant.seats)]


def assert_replay_is_as_stored(game, players="random", **options):
    """A change of rules shows as a diff. Run with UPDATE_REPLAYS=1 to accept it."""
    told = eh.replay(game, players, **{"seed": 1} | options).to_dict()
    lines = [told["opening"]]
    lines += [f"turn {move['turn']}, seat {move['seat']}: {move['text']}" for move in told["moves"]]
    lines += [told["moves"][-1]["picture"], f"{told['end']}: {told['win']}, scores {told['score']}"]
    text, stored = "\n".join(filter(None, lines)) + "\n", REPLAYS / f"{game}.txt"
    if os.environ.get("UPDATE_REPLAYS"):
        stored.write_text(text, "utf-8")
    assert text == stored.read_text("utf-8")


def assert_figures_agree(run, **known):
    """Each figure is exact, or (value, standard error). Ours must be within four of both errors."""
    figures = run.table.set_index("figure")
    for name, expected in known.items():
        value, error = expected if isinstance(expected, tuple) else (expected, 0)
        ours = figures.loc[name]
        our_error = (ours.value_high - ours.value_low) / 3.92
        assert abs(ours.value - value) <= 4 * (error**2 + our_error**2) ** 0.5, (name, ours.value)
