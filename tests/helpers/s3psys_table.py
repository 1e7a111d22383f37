"""A game of S3PSYS, set by card name."""

from tabletop import Tabletop

from simulate.games.s3psys import play
from simulate.games.s3psys.state import Kind

FILLER = {"name": "Filler", "count": 20, "type": "script"}


def deck_of(**cards):
    """`Loop="script: +1 action"` is a row of a deck."""
    rows = [(name, *text.split(":")) for name, text in cards.items()]
    return [
        *(
            {"name": name, "count": 2, "type": kind, "effect": effect}
            for name, kind, effect in rows
        ),
        FILLER,
    ]


class Duel(Tabletop):
    """Seat 0 is to take its first action, with 2 bits. Seat 1 has no cards and no bits."""

    def __init__(self, *hand, bits=(2, 0), **rules):
        super().__init__("s3psys", **rules)
        self.me, self.rival = self.state.seats
        self.me.bits, self.rival.bits = bits
        self.put(self.me.hand, *hand)
        self.put(self.rival.hand)
        self.put(self.state.deck, *["Filler" if "deck" in rules else "Purge"] * 8)

    @classmethod
    def with_script(cls, effect, **options):
        return cls("Card", deck=deck_of(Card=f"script:{effect}"), **options)

    @property
    def bits(self):
        return self.me.bits, self.rival.bits

    def kinds(self):
        return [move.kind for move in self.moves()]

    def cards(self, kind):
        return self.names(move.card for move in self.moves(kind))

    def answer(self, *kinds):
        for kind in kinds:
            self.play(kind)

    def begin_turn(self, seat):
        play.open_turn(self.state, self.rules, seat)
        play.play_on(self.state, self.rules)

    def pass_turn(self):
        """Gain bits, uncountered, until the turn is over."""
        turn = self.state.turns
        while self.state.turns == turn and not self.state.over:
            self.play(Kind.ALLOW if Kind.ALLOW in self.kinds() else Kind.GAIN)
