"""Has an engine play against itself, for games to learn from."""

import random
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._engine import Engine
from ._types import Mask, Observation


class SelfPlay(NamedTuple):
    """Positions from an engine's games. Each array has one row for each action that it took."""

    observations: Observation
    masks: Mask
    actions: NDArray[np.int64]
    scores: NDArray[np.float32]
    """The mover's chance of winning, as the search saw it."""
    results: NDArray[np.float32]
    """The reward that the mover got in the end."""
    games: NDArray[np.int64]
    """Which game the row is from, counted from 0."""


def play_itself(
    opening: Callable[..., _native.State],
    engine: Engine,
    games: int,
    random_moves: int,
    seed: int | None,
) -> SelfPlay:
    if games < 1:
        raise ValueError(f"games is 1 or more, not {games}")
    choices = random.Random(seed)
    rows = []
    for number in range(games):
        start = _random_start(opening, random_moves, choices)
        rows += [(*row, number) for row in _rows_of_game(start, engine)]

    types = [np.int8, np.bool_, np.int64, np.float32, np.float32, np.int64]
    columns = zip(zip(*rows, strict=True), types, strict=True)
    arrays: list[NDArray[Any]] = [np.array(column, dtype) for column, dtype in columns]
    return SelfPlay(*arrays)


def _random_start(
    opening: Callable[..., _native.State], moves: int, choices: random.Random
) -> _native.State:
    """The state after some random moves, or after fewer if the next would end the game."""
    state = opening(seed=choices.getrandbits(64))
    for _ in range(moves):
        after = state.play(choices.choice(state.legal_moves()))
        if after.result is not None:
            break
        state = after
    return state


def _rows_of_game(
    start: _native.State, engine: Engine
) -> list[tuple[Observation, Mask, int, float, float]]:
    episode = _native.Episode(start)
    taken = []
    while (player := episode.player) is not None and not episode.is_truncated:
        [best] = engine.analyze(episode.state, 1)
        for action in episode.actions_of(best.move):
            taken.append((player, (episode.observe(player), episode.mask(), action, best.chance)))
            episode.step(action)
    return [(*row, episode.reward(player)) for player, row in taken]
