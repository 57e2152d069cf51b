"""Thousands of games that are stepped in one call."""

from typing import Generic, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._types import GameState, Mask, Observation


class Step(NamedTuple):
    """What a batch shows after a step. Each array has one row for each game."""

    observations: Observation
    """What the player to move sees. Where a game has just ended, this is the next game's opening."""
    masks: Mask
    """Which actions are legal."""
    players: NDArray[np.int8]
    """Who is to move, as an index into `PLAYERS`."""
    rewards: NDArray[np.float32]
    """A column for each player. It is zero unless the step has ended the game."""
    terminated: NDArray[np.bool_]
    """Whether the step has ended the game."""
    truncated: NDArray[np.bool_]
    """Whether the game was cut short for its length."""


class Batch(Generic[GameState]):
    """Many games, as a game's `batch()` makes them. Each one that ends starts again at once."""

    def __init__(self, facts: _native.Facts, games: int, seed: int | None) -> None:
        self._batch = _native.Batch(facts.name, games, seed)
        self._games = games

    def reset(self, seed: int | None = None) -> Step:
        """Starts every game again, and returns the openings."""
        return Step(*self._batch.reset(seed))

    def step(self, actions: ArrayLike) -> Step:
        """Takes one action in each game. If any is illegal, it raises, and no game changes."""
        array = np.asarray(actions)
        if array.dtype.kind not in "iu":
            raise TypeError(f"actions are whole numbers, not {array.dtype}")
        if array.shape != (self._games,):
            raise ValueError(f"the actions' shape must be ({self._games},), and is {array.shape}")

        return Step(*self._batch.step(array.astype(np.int64, copy=False)))

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, each as likely as the others."""
        return self._batch.random_actions()

    def state(self, index: int) -> GameState:
        """The state of one game."""
        return cast(GameState, self._batch.state(range(self._games)[index]))

    def __len__(self) -> int:
        return self._games
