"""The PettingZoo side of an environment: its agents, spaces and rewards."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from evenhand.execution.runner import Runner
from evenhand.execution.transcript import blaming_rules, in_plain_words
from evenhand.interactive.env.steps import DEAL, FREE, Steps, observer_for, step, survey
from evenhand.plans.plan import Plan
from evenhand.studies.play.fields import FieldWriter
from simulate.compiler import CannotCompile, compiled
from simulate.errors import InputError
from simulate.model.moves import Move
from simulate.model.streams import LARGEST_SEED, deal_key
from simulate.model.table import UNFINISHED
from simulate.play.setup import new_moves, new_referee
from simulate.records.live import new, set_fields
from simulate.values import Between, checked
from strategies.learning.player import Adviser

SURVEY_GAMES, SURVEY_MOVES = 300, 2_000_000  # It ends at either, the second being moves listed.
SLOTS = 1 << 17
FEWEST_SPARE = 4
LOWEST, HIGHEST = -4.0, 8.0


class Environment(AECEnv):  # type: ignore[misc]
    """`actions` has the move that each action stands for. The few after those are for any other."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi", "human"]}

    def __init__(
        self, plan: Plan, runner: Runner, render_mode: str | None, interpreted: bool
    ) -> None:
        super().__init__()
        variant, game = plan.variant, plan.game
        self.metadata = self.metadata | {"name": game.name, "is_parallelizable": False}  # type: ignore[misc]
        self.render_mode, self._variant, self._seed, self._index = (
            render_mode,
            variant,
            plan.seed,
            -1,
        )
        known: Any = plan.entrants[0].knowledge
        adviser = Adviser(known, variant)
        self._observation = np.zeros(adviser.input_count, np.float32)
        self._steps = new(
            game.shape(Steps), first_row=adviser._rows.start, observation=self._observation
        )
        self._referee, self._state = new_referee(variant), variant.new_state()
        playing = (self._steps, self._referee, self._state, new_moves(game))
        self._step = self._call(step, playing, runner, interpreted)
        self._observe = self._call(
            observer_for(game), (*playing[:3], adviser._mind), runner, interpreted
        )
        self._in_python: Callable[[], int] = lambda: step(*playing)
        self._number_moves(self._call(survey, playing, runner, interpreted))

        self._agents = {
            seat + (role << 8): f"seat_{seat}" + f"_role_{role}" * (game.roles > 1)
            for seat in range(variant.seats)
            for role in range(game.roles)
        }
        self._codes = {agent: code for code, agent in self._agents.items()}
        self.possible_agents = list(self._codes)
        self.action_spaces = {agent: spaces.Discrete(len(self._mask)) for agent in self._codes}
        self.observation_spaces = {agent: self._observation_space() for agent in self._codes}

    def _call(
        self, function: Any, records: Any, runner: Runner, interpreted: bool
    ) -> Callable[[], int]:
        def announce() -> None:
            runner.progress.say("Compiling the environment. This is only needed once.")

        if not interpreted:
            try:
                function = compiled(function, [record._shape for record in records], announce)
            except CannotCompile as reason:
                runner.notify(
                    [f"The environment runs as Python, which is slow. The cause: {reason}"]
                )
        return lambda: int(function(*records))

    def _number_moves(self, survey_one: Callable[[], int]) -> None:
        """Give an action to each move of some random games, the same ones for every seed."""
        steps, listed, halfway = self._steps, 0, 0
        self._enter_moves([], SLOTS)
        for games in range(SURVEY_GAMES):
            if listed < SURVEY_MOVES:
                is_early = listed < SURVEY_MOVES / 2 and games < SURVEY_GAMES / 2
                steps.key = deal_key(0, games)
                listed += survey_one()
                halfway = steps.known if is_early else halfway
        table = self._table[self._table["action"] != FREE]
        kinds = self._variant.game.kinds
        self.actions = [Move(kinds(kind), *rest) for kind, *rest, _ in sorted(table.tolist())]
        self._action_of = {move: action for action, move in enumerate(self.actions)}
        # New moves that kept coming show that there are more.
        spare = max(FEWEST_SPARE, steps.most_listed * (steps.known > halfway))
        self._mask = np.zeros(len(self.actions) + spare, np.int8)
        self._enter_moves(self.actions, 4 << len(self.actions).bit_length())
        set_fields(steps, mask=self._mask, listed=np.zeros(len(self._mask), np.int64))

    def _enter_moves(self, moves: list[Move], slots: int) -> None:
        names = [*Move._fields, "action"]
        self._table = np.zeros(
            slots, np.dtype({"names": names, "formats": list("hHiiq")}, align=True)
        )
        self._table["action"] = FREE
        set_fields(self._steps, slots=self._table, known=len(moves))
        for action, move in enumerate(moves):
            slot = self._steps.slot_of(move)
            slot.move, slot.action = move, action

    def _observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(LOWEST, HIGHEST, self._observation.shape, np.float32),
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
        self._steps.key, self._history = deal_key(self._seed, self._index), list[int]()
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
        self._steps.action = action
        self._history.append(action)
        try:
            code = self._step()
        except Exception:
            code = self._again_in_python()
        if code >= 0:
            self.agent_selection = self._agents[code]
            return
        is_cut_off = self._state.end == UNFINISHED
        for agent, own in self._codes.items():
            (self.truncations if is_cut_off else self.terminations)[agent] = True
            result = self._referee.result(self._state, own & 0xFF)
            reward = 0.0 if is_cut_off else result if self._referee.seeks_score else 2 * result - 1
            self.rewards[agent] = self._cumulative_rewards[agent] = reward
            self.infos[agent] = {"score": self._referee.score(self._state, own & 0xFF)}

    def _again_in_python(self) -> int:
        """Where an error has its line, or compiled code could not give Python's answer."""
        for made, action in enumerate(self._history):
            self._steps.action = action
            with blaming_rules(self._variant.game, self._seed, self._index, max(made - 1, 0)):
                code = self._in_python()
        return code

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        self._steps.role, self._steps.seat = divmod(self._codes[agent], 1 << 8)
        self._observe()
        mask = self._mask.copy() if agent == self.agent_selection else np.zeros_like(self._mask)
        return {"observation": self._observation.copy(), "action_mask": mask}

    def encode(self, views: Any, moves: Any) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """For a batch strategy: each view's observation, and the action of each of its moves."""
        view, memory = self._referee.view._block.bytes, views._source.memory
        observations = np.empty((len(views), len(self._observation)), np.float32)
        for row, (at, seat) in enumerate(
            zip(views._at.tolist(), views.to_move.tolist(), strict=True)
        ):
            size = min(len(view), len(memory) - at)
            view[:size] = memory[at : at + size]
            self._steps.role, self._steps.seat = -1, seat
            self._observe()
            observations[row] = self._observation
        spare = len(self.actions)
        actions = [[self._action_of.get(move, spare) for move in row] for row in moves.tolist()]
        return observations, np.array(actions)

    def render(self) -> str | None:
        """What the seat to move can see, and its moves."""
        seat, view = self._state.to_move, self._variant.new_state()
        self._referee.show(self._state, seat, view)
        lines = list(FieldWriter(self._variant, seat, has_picture=False).lines(view))
        for action in np.flatnonzero(self._mask[: len(self.actions)])[:30]:
            lines.append(f"{action:>5}. {in_plain_words(self._variant, self.actions[action])}")
        if self.render_mode != "human":
            return "\n".join(lines)
        print(*lines, sep="\n")
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""
