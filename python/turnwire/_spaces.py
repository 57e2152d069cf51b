"""What the two kinds of environment share. It needs Gymnasium, as PettingZoo itself does."""

import numpy as np
from gymnasium.spaces import Box

from ._native import Facts, State

RENDER_MODES = ["ansi", "human"]


def observation_box(facts: Facts) -> Box:
    return Box(0, facts.highest_value, tuple(facts.observation_shape), np.int8)


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"the render modes are {' and '.join(RENDER_MODES)}, not {mode!r}")
    return mode


def render(state: State, mode: str | None) -> str | None:
    if mode == "human":
        print(state)
    return str(state) if mode == "ansi" else None


def draw_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**63))
