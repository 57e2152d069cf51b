"""The types and constants that the other modules share."""

from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._native import State

ENCODING_VERSION = 1
"""The version of the observations and actions. It is part of each environment's name."""

GameState = TypeVar("GameState", bound=State)
Observation: TypeAlias = NDArray[np.int8]
Mask: TypeAlias = NDArray[np.bool_]


class Result(NamedTuple):
    """How a game has ended."""

    winner: str | None
    """The player that has won, or None for a draw."""
    reason: str
    """Why, such as "the king is captured"."""
