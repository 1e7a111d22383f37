"""The PettingZoo side of an environment: its agents, spaces and rewards."""

from copy import deepcopy
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from evenhand.execution.packing import pack, unpack
from evenhand.execution.runner import Runner
from evenhand.interactive.env.observations import BOUND
from evenhand.interactive.env.session import Session, Survey
from evenhand.interactive.env.steps import DEAL, OVER
from evenhand.studies.play.fields import FieldWriter
from simulate.errors import InputError
from simulate.model.naming import move_words
from simulate.model.streams import LARGEST_SEED
from simulate.model.table import UNFINISHED
from simulate.model.variant import Variant
from simulate.values import Between, checked

LOSS = -1.0


class Environment(AECEnv):  # type: ignore[misc]
    """`actions` has the move that each action stands for. The few after those are for any other."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi", "human"]}

    def __init__(
        self,
        session: Session,
        survey: Survey,
        seed: int,
        render_mode: str | None,
        interpreted: bool,
    ) -> None:
        super().__init__()
        game = session.variant.game
        self.metadata = self.metadata | {"name": game.name, "is_parallelizable": False}  # type: ignore[misc]
        self.render_mode, self._survey, self._interpreted = render_mode, survey, interpreted
        self._seed, self._index, self._history = seed, -1, list[int]()
        self._join(session)
        self._agents = {
            seat + (role << 8): f"seat_{seat}" + f"_role_{role}" * (game.roles > 1)
            for seat in range(session.variant.seats)
            for role in range(game.roles)
        }
        self._codes = {agent: code for code, agent in self._agents.items()}
        self.possible_agents = list(self._codes)
        self.action_spaces = {agent: spaces.Discrete(len(self._mask)) for agent in self._codes}
        self.observation_spaces = {agent: self._observation_space() for agent in self._codes}

    def _join(self, session: Session) -> None:
        session.prepare(self._survey)
        self._session, self._variant, self._mask = session, session.variant, session.mask
        self._referee, self._state, self.actions = session.referee, session.state, session.actions
        self._action_of = {move: action for action, move in enumerate(self.actions)}

    def _plain_state(self) -> dict[str, Any]:
        """All but what `_join` makes. The game so far is in `_history`."""
        joined = ("_session", "_variant", "_mask", "_referee", "_state", "actions", "_action_of")
        return {name: value for name, value in vars(self).items() if name not in joined}

    def _restore(self, variant: Variant, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        with Runner(1, False, interpreted=self._interpreted) as runner:
            self._join(Session(variant, runner, self._interpreted))
        for made in range(len(self._history)):
            self._session.advance(self._history[: made + 1], self._seed, self._index)

    def __getstate__(self) -> tuple[bytes, dict[str, Any]]:
        """The game's code goes too, since another process may not be able to import it."""
        return pack(self._variant), self._plain_state()

    def __setstate__(self, state: tuple[bytes, dict[str, Any]]) -> None:
        self._restore(unpack(state[0]), state[1])

    def __deepcopy__(self, memo: dict[int, Any]) -> "Environment":
        copy = memo[id(self)] = object.__new__(type(self))
        copy._restore(self._variant, deepcopy(self._plain_state(), memo))
        return copy

    def __copy__(self) -> "Environment":
        return deepcopy(self)

    def _observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(-BOUND, BOUND, (self._session.observation_size,), np.float32),
            action_mask=spaces.Box(0, 1, self._mask.shape, np.int8),
        )

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._seed, self._index = checked("seed", seed, int, Between(0, LARGEST_SEED)), -1
        self._index += 1
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection, self._skip_agent_selection = self.agents[0], None
        self._history = []
        self._advance(DEAL)

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
        elif action is None or not (0 <= action < len(self._mask) and self._mask[action]):
            raise InputError(f"The action {action} is not one that the mask of {agent} allows.")
        else:
            self._advance(int(action))
            if self.render_mode == "human":
                self.render()

    def _advance(self, action: int) -> None:
        self._history.append(action)
        code = self._session.advance(self._history, self._seed, self._index)
        if code != OVER:
            self.agent_selection = self._agents[code]
            if left_out := self._session.steps.left_out:
                raise InputError(
                    f"{self.agent_selection} has {left_out} moves too many for this environment's "
                    "actions, since random games did not meet them. Make it with more: "
                    f"env(..., spare_actions={2 * (self._survey.spare + left_out)})."
                )
            return
        ended = self.truncations if self._state.end == UNFINISHED else self.terminations
        for agent, own in self._codes.items():
            ended[agent] = True
            self.rewards[agent] = self._cumulative_rewards[agent] = self._reward(own & 0xFF)
            self.infos[agent] = {"score": self._referee.score(self._state, own & 0xFF)}

    def _reward(self, seat: int) -> float:
        """A game that is cut off pays no more than the worst result, so stalling gains nothing."""
        referee, state = self._referee, self._state
        if state.end == UNFINISHED:
            is_scored = referee.seeks_score
            return float(min(self._survey.worst, referee.merit(state, seat)) if is_scored else LOSS)
        result: float = referee.result(state, seat)
        return result if referee.seeks_score else 2 * result - 1

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        role, seat = divmod(self._codes[agent], 1 << 8)
        mask = self._mask.copy() if agent == self.agent_selection else np.zeros_like(self._mask)
        return {"observation": self._session.observation(seat, role), "action_mask": mask}

    def encode(self, views: Any, moves: Any) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """For a batch strategy: each view's observation, and the action of each of its moves."""
        view, memory = self._referee.view._block.bytes, views._source.memory
        observations = np.empty((len(views), self._session.observation_size), np.float32)
        for row, (at, seat) in enumerate(
            zip(views._at.tolist(), views.to_move.tolist(), strict=True)
        ):
            size = min(len(view), len(memory) - at)
            view[:size] = memory[at : at + size]
            observations[row] = self._session.observation(seat, -1)
        actions = np.array(
            [[self._action_of.get(move, -1) for move in row] for row in moves.tolist()]
        )
        spare = len(self.actions) - 1 + np.cumsum(actions < 0, axis=1)
        return observations, np.where(actions < 0, np.minimum(spare, len(self._mask) - 1), actions)

    def render(self) -> str | None:
        """What the seat to move can see, and its moves."""
        seat, view = self._state.to_move, self._variant.new_state()
        self._referee.show(self._state, seat, view)
        lines = list(FieldWriter(self._variant, seat, has_picture=False).lines(view))
        for action in np.flatnonzero(self._mask[: len(self.actions)])[:30]:
            lines.append(f"{action:>5}. {move_words(self._variant, self.actions[action])}")
        if self.render_mode != "human":
            return "\n".join(lines)
        print(*lines, sep="\n")
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""
