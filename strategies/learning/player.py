"""A trained player, and asking it about one view from Python."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from simulate import Game, Move, Stream
from simulate.errors import InputError
from simulate.model.strategy import Bot
from simulate.model.variant import Variant
from simulate.play.digests import data_digest
from simulate.play.setup import new_moves, new_referee
from simulate.records.live import new
from simulate.records.shapes import shape_of
from strategies.learning import LEARNED
from strategies.learning.cells import fields_of
from strategies.learning.columns import card_names
from strategies.learning.inputs import Inputs, Weights, carried_over, starting_weights
from strategies.learning.lookahead import choose, judge_view
from strategies.learning.minds import new_mind, new_network
from strategies.learning.settings import SETTINGS

CARELESSNESS = 2.0  # The temperature that is added at a skill of one half.


class Scale(NamedTuple):
    """As the record of the same name in `network`."""

    mean: float = 0.0
    factor: float = 0.0


NO_SCALE = Scale()
NO_MARGIN = 1e9


@dataclass(frozen=True, eq=False)
class LearnedPlayer:
    game: str
    fields: Mapping[str, str]
    """Of the state that it learned on, with their types."""
    kinds: tuple[str, ...]
    variant_digest: str
    """Of the rules and cards that it learned with."""
    inputs: Inputs
    weights: Weights
    sharpness: float = 1.0
    games: int = 0
    """Of training."""
    still_improving: bool = True
    for_score: bool = False
    lead_scale: Scale = NO_SCALE
    score_scale: Scale = NO_SCALE
    leak: float = 0.0
    margin: float = NO_MARGIN
    """A move that starts so far below the best score is not tried."""

    @classmethod
    def untrained(cls, variant: Variant) -> "LearnedPlayer":
        game, inputs = variant.game, Inputs(variant.seats, card_names(variant))
        fields, kinds = fields_of(game, variant.seats), tuple(kind.name for kind in game.kinds)
        weights = starting_weights(inputs, 0)
        return cls(
            game.name,
            fields,
            kinds,
            variant_digest(variant),
            inputs,
            weights,
            leak=SETTINGS.leak,
            margin=SETTINGS.margin,
        )

    @cached_property
    def digest(self) -> str:
        each = [(one.path, *map(float, one[1:-1]), one.aim) for one in self.inputs.each]
        scales = (self.for_score, self.leak, self.margin, *self.lead_scale, *self.score_scale)
        about = repr((self.inputs.cards, each, self.sharpness, scales)).encode()
        return hashlib.sha256(about + self.weights.tobytes()).hexdigest()[:16]

    def bot(self, game: Game, name: str = "learned") -> Bot:
        return Bot(name, LEARNED, knowledge=self)

    def with_inputs(self, inputs: Inputs) -> "LearnedPlayer":
        return replace(self, inputs=inputs, weights=carried_over(self.weights, self.inputs, inputs))

    def network(self, variant: Variant) -> Any:
        return new_network(
            variant,
            self.inputs,
            self.weights,
            for_score=self.for_score,
            leak=self.leak,
            margin=self.margin,
        )

    def workspace(self, variant: Variant, skill: float = 1.0) -> Any:
        """Less skill is a higher temperature, at which small errors are still the commonest."""
        sharpness = skill / (skill / self.sharpness + CARELESSNESS * (1 - skill))
        scales: dict[str, Any] = {"lead_scale": self.lead_scale, "score_scale": self.score_scale}
        return new_mind(_network(self, variant), sharpness=sharpness, **scales)

    def refusal(self, game: Game, seats: int | None, name: str) -> InputError:
        cause = self.misfit(game, seats)
        return InputError(f"The player {name} cannot be used, as {cause}. `learn` trains another.")

    def misfit(self, game: Game, seats: int | None = None) -> str | None:
        """Why it cannot play this game, or at a table of this size."""
        if game.name != self.game:
            return f"it learned {self.game}, not {game.name}"
        if seats not in (None, self.inputs.seats) or self.inputs.seats not in game.table_sizes:
            return f"it learned with {self.inputs.seats} seats, not {seats or game.usual_seats}"
        fields = fields_of(game, self.inputs.seats)
        for path in [*self.fields, *fields]:
            if path not in fields or path not in self.fields:
                change = "has gained" if path in fields else "no longer has"
                return f"the game's state {change} the field `{path}`"
            if fields[path] != self.fields[path]:
                return f"the field `{path}` was {self.fields[path]}, and is now {fields[path]}"
        if changed := sorted(set(self.kinds) ^ {kind.name for kind in game.kinds}):
            change = "no longer has" if changed[0] in self.kinds else "has gained"
            return f"the game {change} the kind of move `{changed[0].lower()}`"
        return None


def variant_digest(variant: Variant) -> str:
    """Hash the rules and cards by name, then all the data. Some files hold only the first."""
    rules = {name: getattr(value, "name", value) for name, value in variant.values.items()}
    rows, lists = [sorted(row.items()) for row in variant.rows], variant.lists.items()
    about = repr((variant.seats, rules, rows, {name: list(map(int, one)) for name, one in lists}))
    return hashlib.sha256(about.encode()).hexdigest()[:16] + data_digest(variant)


@lru_cache(maxsize=8)
def _network(player: LearnedPlayer, variant: Variant) -> Any:
    if player.misfit(variant.game, variant.seats):
        raise player.refusal(variant.game, variant.seats, "that was learned")
    if (cards := card_names(variant)) != player.inputs.cards:
        player = player.with_inputs(replace(player.inputs, cards=cards))
    return player.network(variant)


class Adviser:
    """What a learned player makes of a position, asked from Python. Each thread needs its own."""

    def __init__(self, player: LearnedPlayer, variant: Variant) -> None:
        self._variant, self._moves = variant, new_moves(variant.game)
        self._mind, self._referee = player.workspace(variant), new_referee(variant)

    def win_chances(self, view: Any) -> list[float]:
        """Each seat's chance of winning, from the view of the seat to move."""
        referee, seat, seats = self._referee, view.to_move, range(self._variant.seats)
        referee.deal_afresh(view, referee.dealt, new(shape_of(Stream)))
        values = judge_view(referee, self._mind, referee.dealt, seat).values
        chances = [(1 + values[(other - seat) % len(seats)]) / 2 for other in seats]
        if referee.HAS_DEALT_SIDES:  # The seat may not know who shares a side.
            return chances
        sides = self._variant.sides
        by_side = np.bincount(sides, chances) / np.bincount(sides)
        total = by_side.sum() if len(by_side) > 1 else 1.0
        return [float(by_side[side] / (total or 1.0)) for side in sides]

    def move_chances(self, view: Any, moves: Sequence[Move], deals: int = 1) -> list[float]:
        """How often it would make each of these moves, over so many imagined deals."""
        rng, total = new(shape_of(Stream)), np.zeros(len(moves))
        self._moves.clear()
        for move in moves:
            self._moves.append(move)
        for _ in range(deals):
            choose(self._referee, self._mind, view, self._moves, rng)
            total += [option.chance for option in self._mind.options[: len(moves)]]
        return [float(chance) for chance in total / deals]
