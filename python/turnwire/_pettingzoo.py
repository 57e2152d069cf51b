"""A game as a PettingZoo environment, in which every player is an agent."""

from collections.abc import Callable
from typing import Any, SupportsIndex, cast

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv

from ._native import Episode, Facts, State
from ._spaces import RENDER_MODES, checked_render_mode, draw_seed, observation_box, render
from ._types import ENCODING_VERSION, Observation


class GameEnv(AECEnv[str, dict[str, Observation], SupportsIndex | None]):  # type: ignore[misc]
    """An agent keeps the turn for as long as its move takes more actions."""

    def __init__(
        self, facts: Facts, opening: Callable[..., State], render_mode: str | None
    ) -> None:
        super().__init__()
        self.metadata = {
            "name": f"{facts.name}_v{ENCODING_VERSION}",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = facts.players
        self.action_spaces = {agent: Discrete(facts.actions) for agent in facts.players}
        self.observation_spaces = {agent: _observation_space(facts) for agent in facts.players}
        self._opening = opening
        self._random = np.random.default_rng()
        self.reset()

    @property
    def game_state(self) -> State:
        """The `State` before the move that is being made."""
        return self._episode.state

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._episode = Episode(self._opening(seed=draw_seed(self._random)))

        self.agents = list(self.possible_agents)
        self.agent_selection = cast(str, self._episode.player)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Observation]:
        mask = self._episode.mask().astype(np.int8)
        if agent != self._episode.player:
            mask[:] = 0
        return {"observation": self._episode.observe(agent), "action_mask": mask}

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise RuntimeError("the game is over, so call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(f"{agent} is to move, so its action is a number and not None")

        self._episode.step(action)
        if self._episode.player is None:
            self._end_game()
        else:
            self.agent_selection = self._episode.player
            self.truncations = dict.fromkeys(self.agents, self._episode.is_truncated)
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return render(self._episode.state, self.render_mode)

    def close(self) -> None:
        """It holds nothing that must be released."""

    def _end_game(self) -> None:
        self.terminations = dict.fromkeys(self.agents, True)
        self.rewards = {agent: self._episode.reward(agent) for agent in self.agents}
        self._accumulate_rewards()


def _observation_space(facts: Facts) -> Dict:
    mask = Box(0, 1, (facts.actions,), np.int8)
    return Dict({"observation": observation_box(facts), "action_mask": mask})
