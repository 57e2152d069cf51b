"""A game as a Gymnasium environment, in which one agent plays against an opponent."""

from collections.abc import Callable
from typing import Any, SupportsIndex, cast

import numpy as np
from gymnasium import Env
from gymnasium.spaces import Discrete, Space

from ._native import Episode, Facts, State
from ._serving import Choice
from ._spaces import RENDER_MODES, checked_render_mode, draw_seed, observation_box, render
from ._types import ENCODING_VERSION, Mask, Observation

Opponent = Callable[[Any], str | Choice]


class VersusEnv(Env[Observation, SupportsIndex]):
    """The opponent has all the other seats, and moves within `reset` and `step`."""

    def __init__(
        self,
        facts: Facts,
        opening: Callable[..., State],
        opponent_for_seed: Callable[[int], Opponent],
        player: str | None,
        render_mode: str | None,
    ) -> None:
        self._players = facts.players if player is None else [player.strip().lower()]
        if self._players[0] not in facts.players:
            raise ValueError(f"the players are {', '.join(facts.players)}, not {player!r}")

        self.metadata = {
            "name": f"{facts.name}_v{ENCODING_VERSION}",
            "render_modes": RENDER_MODES,
            "render_fps": 1,
        }
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = cast(Space[Observation], observation_box(facts))
        self.action_space = Discrete(facts.actions)
        self._opening = opening
        self._opponent_for_seed = opponent_for_seed
        self.reset()

    @property
    def game_state(self) -> State:
        """The `State` before the move that is being made."""
        return self._episode.state

    def action_masks(self) -> Mask:
        """Which actions are legal. sb3-contrib looks for this name."""
        return self._episode.mask()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._player = self._players[self.np_random.integers(len(self._players))]
        self._opponent = self._opponent_for_seed(draw_seed(self.np_random))
        self._episode = Episode(self._opening(seed=draw_seed(self.np_random)))
        self._let_opponent_move()
        return self._episode.observe(self._player), self._info()

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._episode.is_truncated:
            raise RuntimeError("the game was cut short for its length, so call reset()")
        # If the opponent has raised an exception, its move is still due.
        self._let_opponent_move()
        self._episode.step(action)
        self._let_opponent_move()
        if self.render_mode == "human":
            self.render()

        episode = self._episode
        observation = episode.observe(self._player)
        is_over = episode.player is None
        return (
            observation,
            episode.reward(self._player),
            is_over,
            episode.is_truncated,
            self._info(),
        )

    def render(self) -> Any:
        return render(self._episode.state, self.render_mode)

    def _let_opponent_move(self) -> None:
        episode = self._episode
        while episode.player not in (None, self._player) and not episode.is_truncated:
            chosen = self._opponent(episode.state)
            episode.play(chosen.move if isinstance(chosen, Choice) else chosen)

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks().astype(np.int8), "player": self._player}
